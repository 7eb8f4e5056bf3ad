"""The map of behaviours over two dials."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from mdp_core.arrays import Ints
from mdp_plots import charts
from mdp_plots.colours import CELL_INK, REGIONS
from mdp_plots.region_grid import RegionGrid
from mdp_plots.region_labels import RegionLabels
from mdp_plots.scene import Figure

#: How many behaviours can have a colour of their own.
MOST_NAMED = len(REGIONS) - 1
OTHER = "something else"


class RegionMap(NamedTuple):
    figure: Figure
    #: The words for each region that had room only for a letter.
    key: dict[str, str]
    #: That letter, by the region's behaviour.
    letters: dict[Hashable, str]
    found: RegionGrid


def draw_regions(
    found: RegionGrid, named: Mapping[Hashable, str], usual: complex, x_title: str, y_title: str
) -> RegionMap:
    """The `named` behaviours take the colours in order. All others share the next one.

    No name is written at `usual`, the point x + yj where the reader's dot stands at first.
    """
    shown = list(named)
    number = {behaviour: position for position, behaviour in enumerate(shown)}
    regions = np.array([[number.get(each, len(shown)) for each in row] for row in found.behaviours])
    heatmap = {
        "type": "heatmap", "x": found.x, "y": found.y, "z": regions, "hoverinfo": "skip",
        "zmin": 0, "zmax": len(REGIONS) - 1, "showscale": False,
        "colorscale": [[i / (len(REGIONS) - 1), colour] for i, colour in enumerate(REGIONS)],
    }  # fmt: skip
    names = dict(enumerate([*named.values(), OTHER]))
    labels = RegionLabels(found.x, found.y, regions, usual)
    largest_first = [region for region, _ in Counter(regions.ravel().tolist()).most_common()]
    narrow = [r for r in largest_first if not labels.write_inside(r, names[r])]
    for region in narrow:
        labels.keep_clear(region)
    key: dict[str, str] = {}
    letters: dict[Hashable, str] = {}
    for region in narrow:
        if not labels.write_beside(region, names[region]):
            letter = f"({ascii_lowercase[len(key)]})"  # A capital may be a name in the world.
            if not labels.write_beside(region, letter):
                labels.write_over(region, letter)
            key[letter] = names[region]
            letters |= dict.fromkeys(shown[region : region + 1], letter)
    traces = [heatmap, *_borders(found, regions)]
    x_axis, y_axis = (
        charts.axis(
            title,
            range=[points[0], points[-1]],
            showgrid=False,
            zeroline=False,
        )
        for title, points in ((x_title, found.x), (y_title, found.y))
    )
    figure = charts.chart(traces, x_axis, y_axis, annotations=labels.annotations)
    figure["lattice"] = [found.x, found.y]
    figure["key"] = [f"{letter} {name}" for letter, name in key.items()]
    return RegionMap(figure, key, letters, found)


def _borders(found: RegionGrid, regions: Ints) -> list[charts.Trace]:
    """Paint over the heatmap's stairs, and draw a line where one region meets the next."""
    pieces: dict[int, list[complex]] = defaultdict(list)
    lines: list[complex] = []
    is_mixed = (np.diff(regions, axis=0) != 0)[:, :-1] | (np.diff(regions, axis=0) != 0)[:, 1:]
    for row, column in np.argwhere(is_mixed | (np.diff(regions, axis=1) != 0)[:-1]).tolist():
        square = found.square(row, column)
        for corner, piece in square.pieces.items():
            pieces[regions[corner]] += [*piece, charts.GAP]
        lines += [point for line in square.lines for point in (*line, charts.GAP)]

    def path(points: list[complex], colour: str, **more: Any) -> charts.Trace:
        both = np.array(points, complex).round(5)
        return charts.line(both.real.copy(), both.imag.copy(), colour, width=1, **more)

    fills = [
        path(points, REGIONS[region], fill="toself", fillcolor=REGIONS[region])
        for region, points in pieces.items()
    ]
    return [*fills, path(lines, CELL_INK)]
