"""Find room on a map of regions for their names, without knowing how large it will be drawn."""

import textwrap
from functools import lru_cache
from html import unescape
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import distance_transform_edt, minimum_filter

from mdp_core.arrays import Bools, Floats, Ints
from mdp_plots.colours import CELL_INK, REGIONS

TEXT_SIZE = "0.032u"
#: The map is cut into cells. A column holds a letter, and `LINE` rows hold a line of text.
COLUMNS, ROWS, LINE = 52, 48, 4
#: The numbers of letters to a line that are tried, in this order.
WRAPS = 22, 30, 15, 11
#: In cells: the longest line from a region to the middle of its tag.
REACH = 26
#: How many points of a region that line may start from, and how many short lines are tried.
MOST_SPOTS, MOST_LINES = 5, 300


class RegionLabels:
    """Plotly's annotations. Each takes room that later ones must leave free."""

    def __init__(self, x: list[float], y: list[float], regions: Ints, dot: complex) -> None:
        self.x, self.y, self.regions = np.array(x), np.array(y), regions
        self.cell_x, self.cell_y = _middles(x, COLUMNS), _middles(y, ROWS)
        self.cells = regions[np.ix_(_nearest(y, self.cell_y), _nearest(x, self.cell_x))]
        #: The cells under words, and those that words should not cover.
        self.written, self.reserved = np.zeros((2, ROWS, COLUMNS), dtype=bool)
        self.reserved[_box(self._cells_at([dot.real], [dot.imag])[0], (5, 3))] = True
        self.annotations: list[dict[str, Any]] = []

    def write_inside(self, region: int, text: str) -> bool:
        """Write in the middle of the region, if there is room."""
        for wrap in WRAPS:
            lines = _wrapped(text, wrap)
            if (fits := _fits(lines, (self.cells == region) & ~self.reserved)).any():
                self._write(lines, _deepest(fits, 1)[0], showarrow=False)
                return True
        return False

    def keep_clear(self, region: int) -> None:
        self.reserved |= self.cells == region

    def write_beside(self, region: int, text: str) -> bool:
        """Write on a tag of the region's colour, with a line to the region, if there is room."""
        x, y = self._spots(region, MOST_SPOTS)
        spots, places = self._cells_at(x, y), []
        for lines in dict.fromkeys(_wrapped(text, wrap) for wrap in WRAPS):
            cells = np.argwhere(_fits(lines, ~self.written, 4) & _fits(lines, ~self.reserved))
            lengths = np.linalg.norm(cells[:, np.newaxis] - spots, axis=2).ravel()
            tried = lengths.argsort(kind="stable")[:MOST_LINES]
            cell, spot = np.divmod(tried, len(spots))
            paths = np.linspace(cells[cell], spots[spot], REACH, axis=1).round().astype(int)
            is_clear = ~self.written[paths[..., 0], paths[..., 1]].any(axis=1)
            for best in np.flatnonzero(is_clear & (lengths[tried] <= REACH))[:1]:
                # A tag of many short lines could stand nearer, but is harder to read.
                cost = lengths[tried[best]] + LINE * len(lines)
                places.append((cost, lines, paths[best], spot[best]))
        if not places:
            return False
        _, lines, path, chosen = min(places, key=itemgetter(0))
        self.reserved[path[:, 0], path[:, 1]] = True
        tag = {
            "x": float(x[chosen]), "ax": float(self.cell_x[path[0, 1]]), "axref": "x",
            "y": float(y[chosen]), "ay": float(self.cell_y[path[0, 0]]), "ayref": "y",
            "arrowhead": 6, "arrowwidth": 1, "arrowcolor": CELL_INK,
            "bgcolor": REGIONS[region], "bordercolor": CELL_INK,
        }  # fmt: skip
        self._write(lines, path[0], **tag)
        return True

    def write_over(self, region: int, text: str) -> None:
        """Write on the region, whether there is room or not."""
        self._write((text,), self._cells_at(*self._spots(region, 1))[0], showarrow=False)

    def _spots(self, region: int, most: int) -> tuple[Floats, Floats]:
        """The x and y of points that surely lie in the region, however narrow it is."""
        rows, columns = _deepest(self.regions == region, most).T
        return self.x[columns], self.y[rows]

    def _cells_at(self, x: ArrayLike, y: ArrayLike) -> Ints:
        return np.column_stack([_nearest(self.cell_y, y), _nearest(self.cell_x, x)])

    def _write(self, lines: tuple[str, ...], cell: Ints, **more: Any) -> None:
        self.written[_box(cell, _size(lines))] = True
        place = {"x": float(self.cell_x[cell[1]]), "y": float(self.cell_y[cell[0]])}
        font = {"color": CELL_INK, "size": TEXT_SIZE}
        self.annotations.append({"text": "<br>".join(lines), "font": font} | place | more)


def _middles(points: list[float], count: int) -> Floats:
    return points[0] + (np.arange(count) + 0.5) / count * (points[-1] - points[0])


def _nearest(points: ArrayLike, wanted: ArrayLike) -> Ints:
    return np.asarray(np.abs(np.reshape(wanted, (-1, 1)) - np.asarray(points)).argmin(axis=1))


@lru_cache(maxsize=500)
def _wrapped(text: str, letters: int) -> tuple[str, ...]:
    """Lines of about equal length, as few as there can be."""
    count = len(textwrap.wrap(text, letters, break_long_words=False))
    widths = range(min(len(text) // count - 1, letters), letters + 1)
    tried = (textwrap.wrap(text, max(width, 1), break_long_words=False) for width in widths)
    return next(tuple(lines) for lines in tried if len(lines) <= count)


def _size(lines: tuple[str, ...], margin: int = 0) -> tuple[int, int]:
    """In rows and columns. Both are odd, so that the box has a middle."""
    letters = max(len(unescape(line)) for line in lines)
    return LINE * len(lines) - 1 + margin, (letters + margin) | 1


def _box(middle: Ints, size: tuple[int, int]) -> tuple[slice, ...]:
    sides = zip(middle, size, strict=True)
    return tuple(slice(max(at - length // 2, 0), at + length // 2 + 1) for at, length in sides)


def _fits(lines: tuple[str, ...], room: Bools, margin: int = 0) -> Bools:
    """Mark the cells on which the text can be centred."""
    return minimum_filter(room, _size(lines, margin), mode="constant", cval=False)


def _deepest(area: Bools, count: int) -> Ints:
    """The rows and columns of places that lie deepest inside, spread evenly among all such."""
    depth = distance_transform_edt(np.pad(area, 1))[1:-1, 1:-1]
    places = np.argwhere(depth == depth.max())
    return places[np.arange(1, count + 1) * len(places) // (count + 1)]
