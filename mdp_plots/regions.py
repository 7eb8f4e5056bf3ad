"""The map of behaviours over two dials."""

import textwrap
from collections import defaultdict
from collections.abc import Hashable, Mapping
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt

from mdp_core.arrays import Ints
from mdp_plots import charts
from mdp_plots.colours import CELL_INK, REGIONS
from mdp_plots.region_grid import RegionGrid
from mdp_plots.scene import Figure

#: How many behaviours can have a colour of their own.
MOST_NAMED = len(REGIONS) - 1
OTHER = "something else"
#: A region carries its own words if it has this much room, as a share of the map's height.
ROOM_FOR_WORDS = 0.13


class RegionMap(NamedTuple):
    figure: Figure
    #: The words for each region that had room only for a letter.
    key: dict[str, str]
    #: That letter, by the region's behaviour.
    letters: dict[Hashable, str]
    found: RegionGrid


def draw_regions(
    found: RegionGrid, named: Mapping[Hashable, str], x_title: str, y_title: str
) -> RegionMap:
    """The `named` behaviours take the colours in order. All others share the next one."""
    shown = list(named)
    number = {behaviour: position for position, behaviour in enumerate(shown)}
    regions = np.array([[number.get(each, len(shown)) for each in row] for row in found.behaviours])
    heatmap = {
        "type": "heatmap", "x": found.x, "y": found.y, "z": regions, "hoverinfo": "skip",
        "zmin": 0, "zmax": len(REGIONS) - 1, "showscale": False,
        "colorscale": [[i / (len(REGIONS) - 1), colour] for i, colour in enumerate(REGIONS)],
    }  # fmt: skip
    names = [*named.values(), OTHER]
    key: dict[str, str] = {}
    letters: dict[Hashable, str] = {}
    spots = []
    for position, name in enumerate(names[: regions.max() + 1]):
        # Words are wider than they are tall, so room to the sides counts for less.
        room = distance_transform_edt(np.pad(regions == position, 1), (1, 0.55))[1:-1, 1:-1]
        roomiest = np.argwhere(room == room.max())
        row, column = roomiest[np.abs(roomiest - roomiest.mean(axis=0)).sum(axis=1).argmin()]
        text = "<br>".join(textwrap.wrap(name, 20, break_long_words=False))
        if room.max() - 0.5 < ROOM_FOR_WORDS * len(found.y):
            text = f"({ascii_lowercase[len(key)]})"  # A capital may be a name in the world.
            key[text] = name
            letters |= dict.fromkeys(shown[position : position + 1], text)
        spots.append(
            (found.x[column], found.y[row], *_kept_inside(text, int(row), int(column), regions))
        )
    x, y, captions, sides = zip(*spots, strict=True)
    words = charts.labels(x, y, captions, CELL_INK, "0.027u", sides)
    traces = [heatmap, *_borders(found, regions), words]
    x_axis, y_axis = (
        charts.axis(
            title,
            range=[points[0], points[-1]],
            showgrid=False,
            zeroline=False,
        )
        for title, points in ((x_title, found.x), (y_title, found.y))
    )
    figure = charts.chart(traces, x_axis, y_axis)
    figure["lattice"] = [found.x, found.y]
    figure["key"] = [f"{letter} {name}" for letter, name in key.items()]
    return RegionMap(figure, key, letters, found)


def _kept_inside(text: str, row: int, column: int, regions: Ints) -> tuple[str, str]:
    """A label, and its side of its spot. A sliver along an edge is pointed at."""
    if column == len(regions[0]) - 1:
        return f"{text} →", "middle left"
    if column == 0:
        return f"← {text}", "middle right"
    if row == len(regions) - 1:
        return f"↑ {text}", "bottom center"
    if row == 0:
        return f"↓ {text}", "top center"
    return text, "middle center"


def _borders(found: RegionGrid, regions: Ints) -> list[charts.Trace]:
    """Paint over the heatmap's stairs, and draw a line where one region meets the next."""
    gap = complex(np.nan, np.nan)
    pieces: dict[int, list[complex]] = defaultdict(list)
    lines: list[complex] = []
    is_mixed = (np.diff(regions, axis=0) != 0)[:, :-1] | (np.diff(regions, axis=0) != 0)[:, 1:]
    for row, column in np.argwhere(is_mixed | (np.diff(regions, axis=1) != 0)[:-1]).tolist():
        square = found.square(row, column)
        for corner, piece in square.pieces.items():
            pieces[regions[corner]] += [*piece, gap]
        lines += [point for line in square.lines for point in (*line, gap)]

    def path(points: list[complex], colour: str, **more: Any) -> charts.Trace:
        both = np.array(points, complex).round(5)
        return charts.line(both.real.copy(), both.imag.copy(), colour, width=1, **more)

    fills = [
        path(points, REGIONS[region], fill="toself", fillcolor=REGIONS[region])
        for region, points in pieces.items()
    ]
    return [*fills, path(lines, CELL_INK)]
