"""The map of behaviours over two dials."""

import textwrap
from collections import Counter, defaultdict
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

import numpy as np
from scipy.ndimage import distance_transform_edt

from mdp_core.arrays import Ints
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import CELL_ACCENT, CELL_INK, REGIONS
from mdp_ui.pictures.scene import Figure
from mdp_ui.studies.atlas import Atlas
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

OTHER = "something else"
#: A region carries its own words if it has this much room, as a share of the map's height.
ROOM_FOR_WORDS = 0.1


def region_map(
    setting: Setting, atlas: Atlas, across: Parameter, up: Parameter
) -> tuple[Figure, dict[str, str]]:
    """The figure, and a key to the regions that had room only for a letter."""
    here = setting.dials[across.name], setting.dials[up.name]
    sizes = Counter(behaviour for row in atlas.behaviours for behaviour in row)
    words = {each: setting.world.behaviour_words(setting.model, each) for each in sizes}
    commonest = dict(sizes.most_common(len(REGIONS) - 1))
    shown = [behaviour for behaviour in sizes if behaviour in commonest]
    number = {behaviour: position for position, behaviour in enumerate(shown)}
    regions = np.array([[number.get(each, len(shown)) for each in row] for row in atlas.behaviours])
    hover = [[words[each] for each in row] for row in atlas.behaviours]
    heatmap = {
        "type": "heatmap", "x": atlas.x, "y": atlas.y, "z": regions, "text": hover,
        "zmin": 0, "zmax": len(REGIONS) - 1, "showscale": False,
        "colorscale": [[i / (len(REGIONS) - 1), colour] for i, colour in enumerate(REGIONS)],
        "hovertemplate": f"{across.word} %{{x}}, {up.word} %{{y}}<br>%{{text}}<extra></extra>",
    }  # fmt: skip
    key: dict[str, str] = {}
    spots = []
    clear = np.ones(regions.shape, dtype=bool)  # Words keep away from the dot.
    clear[
        np.abs(np.subtract(atlas.y, here[1])).argmin(),
        np.abs(np.subtract(atlas.x, here[0])).argmin(),
    ] = False
    for position, name in enumerate(
        [*(words[behaviour] for behaviour in shown), OTHER][: regions.max() + 1]
    ):
        # Words are wider than they are tall, so room to the sides counts for less.
        room = distance_transform_edt(np.pad((regions == position) & clear, 1), sampling=(1, 0.55))[
            1:-1, 1:-1
        ]
        row, column = np.unravel_index((room + (regions == position)).argmax(), room.shape)
        text = "<br>".join(textwrap.wrap(name, 20, break_long_words=False))
        if room.max() - 0.5 < ROOM_FOR_WORDS * len(atlas.y):
            text = ascii_uppercase[len(key)]
            key[text] = name
        spots.append((atlas.x[column], atlas.y[row], text))
    x, y, captions = zip(*spots, strict=True)
    marker = charts.dots(
        [here[0]], [here[1]], CELL_ACCENT, "1.1em", line={"color": "#ffffff", "width": 2}
    )
    traces = [
        heatmap,
        *_borders(atlas, regions),
        charts.labels(x, y, captions, CELL_INK, "0.027u"),
        marker,
    ]
    x_axis, y_axis = (
        charts.axis(
            dial.label.lower(), range=[points[0], points[-1]], showgrid=False, zeroline=False
        )
        for dial, points in ((across, atlas.x), (up, atlas.y))
    )
    targets = [(a, b, [a, b]) for b in atlas.y for a in atlas.x]
    return charts.chart(traces, x_axis, y_axis) | {"targets": targets}, key


def _borders(atlas: Atlas, regions: Ints) -> list[charts.Trace]:
    """Paint over the heatmap's stairs, and draw a line where one region meets the next.

    Each square of four settings that aren't all alike is cut from its middle to the borders on its
    sides, and each piece takes the colour of its corner.
    """
    gap = complex(np.nan, np.nan)
    pieces: dict[int, list[complex]] = defaultdict(list)
    lines: list[complex] = []
    is_mixed = (np.diff(regions, axis=0) != 0)[:, :-1] | (np.diff(regions, axis=0) != 0)[:, 1:]
    for row, column in np.argwhere(is_mixed | (np.diff(regions, axis=1) != 0)[:-1]).tolist():
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        places = [complex(atlas.x[c], atlas.y[r]) for r, c in corners]
        sides = list(pairwise([*corners, corners[0]]))
        cuts = [atlas.border_between(*side) for side in sides]
        borders = [cut for cut, (a, b) in zip(cuts, sides, strict=True) if regions[a] != regions[b]]
        middle = sum(borders) / len(borders)
        for i, corner in enumerate(corners):
            pieces[regions[corner]] += [places[i], cuts[i], middle, cuts[i - 1], gap]
        lines += [point for cut in borders for point in (cut, middle, gap)]

    def path(points: list[complex], colour: str, **more: Any) -> charts.Trace:
        both = np.array(points, complex).round(5)
        return charts.line(both.real.copy(), both.imag.copy(), colour, width=1, **more)

    fills = [
        path(points, REGIONS[region], fill="toself", fillcolor=REGIONS[region])
        for region, points in pieces.items()
    ]
    return [*fills, path(lines, CELL_INK)]
