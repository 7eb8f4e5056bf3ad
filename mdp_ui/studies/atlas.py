"""A parameter sweep over two dials: a map of the best policy's behaviours."""

from typing import NamedTuple

import numpy as np

from mdp_ui.cache import cached
from mdp_ui.studies.surveys import affordable, survey, survey_grid
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

MOST_POINTS = 41
HALVINGS = 3

#: A row and a column of the map.
Place = tuple[int, int]


class Atlas(NamedTuple):
    x: list[float]
    y: list[float]
    #: Indexed by [y][x]. None where there is no answer.
    behaviours: list[list[Behaviour | None]]
    #: For neighbouring places that behave differently, where the border runs, as x + yj.
    borders: dict[tuple[Place, Place], complex]

    def at(self, place: Place) -> complex:
        return complex(self.x[place[1]], self.y[place[0]])

    def border_between(self, one: Place, other: Place) -> complex:
        """Half way, unless it is known better."""
        halfway = (self.at(one) + self.at(other)) / 2
        return self.borders.get((min(one, other), max(one, other)), halfway)


class Axis(NamedTuple):
    name: str
    points: tuple[float, ...]


def extent(setting: Setting, across: Parameter, up: Parameter) -> tuple[Setting, Axis, Axis]:
    """Axes that take in the setting. The map is the same wherever on it the reader stands."""

    def axis(dial: Parameter) -> Axis:
        low, high = dial.swept or (dial.low, dial.high)
        if not low <= setting.dials[dial.name] <= high:
            dial = dial.reaching(setting.dials[dial.name])
            low, high = dial.low, dial.high
        count = int(np.clip(affordable(setting.model) ** 0.5, 5, MOST_POINTS))
        return Axis(dial.name, tuple(dial.spread(low, high, count)))

    anywhere = setting.but(**{across.name: across.default, up.name: up.default})
    return anywhere, axis(across), axis(up)


@cached
def solved(setting: Setting, across: Axis, up: Axis) -> Atlas:
    x, y = list(across.points), list(up.points)
    if across.name == "gamma":
        rows = list(zip(*survey_grid(setting, [{up.name: b} for b in y], x), strict=True))
    else:
        rows = [tuple(survey(setting, [{across.name: a, up.name: b} for a in x])) for b in y]
    return Atlas(x, y, [[found.behaviour for found in row] for row in rows], {})


def with_borders(setting: Setting, across: Axis, up: Axis) -> Atlas:
    """Bisect between neighbours that differ."""
    grid = solved(setting, across, up)
    x, y = grid.x, grid.y
    gaps = {
        ((row, column), (r, c)): [grid.at((row, column)), grid.at((r, c))]
        for row, column in np.ndindex(len(y), len(x))
        for r, c in ((row + 1, column), (row, column + 1))
        if r < len(y) and c < len(x) and grid.behaviours[r][c] != grid.behaviours[row][column]
    }
    for _ in range(min(HALVINGS, affordable(setting.model) // (4 * len(gaps) + 1))):
        middles = [sum(ends) / 2 for ends in gaps.values()]
        found = survey(setting, [{across.name: at.real, up.name: at.imag} for at in middles])
        # A third behaviour counts with the lower end, or "no answer" would spread from γ = 1.
        for (_, (row, column)), ends, middle, there in zip(
            gaps, gaps.values(), middles, found, strict=True
        ):
            ends[1 if there.behaviour == grid.behaviours[row][column] else 0] = middle
    return grid._replace(borders={side: sum(ends) / 2 for side, ends in gaps.items()})
