"""A parameter sweep over two dials: a map of the best policy's behaviours."""

from bisect import bisect
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from mdp_ui.cache import cached
from mdp_ui.experiments.batch_solve import affordable, survey, survey_grid
from mdp_ui.experiments.episode_outcomes import optimal_behaviour
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

MOST_POINTS = 41
HALVINGS = 3
#: Near γ = 1 behaviours change quickly, so an axis of γ has these settings too.
PATIENT = (0.97, 0.99)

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

    def square(self, row: int, column: int) -> "Square":
        """Cut the square between four settings from its middle to the borders on its sides."""
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        alike = [self.behaviours[r][c] for r, c in corners]
        is_border = [one != other for one, other in pairwise([*alike, alike[0]])]
        cuts = [self.border_between(*side) for side in pairwise([*corners, corners[0]])]
        borders = list(compress(cuts, is_border))
        middle = sum(borders or cuts) / len(borders or cuts)
        if len(borders) == 3:  # One border runs past two like corners, and the other ends on it.
            side = is_border.index(False)
            middle = (cuts[side - 1] + cuts[side - 3]) / 2
        pieces = {at: [self.at(at), cuts[i], middle, cuts[i - 1]] for i, at in enumerate(corners)}
        return Square(pieces, [(cut, middle) for cut in borders])

    def shown_at(self, point: complex) -> list[Behaviour | None]:
        """The behaviour of the piece that a point lies in. On a cut, there may be none."""
        column = min(bisect(self.x, point.real), len(self.x) - 1) - 1
        row = min(bisect(self.y, point.imag), len(self.y) - 1) - 1
        centre = (self.at((row, column)) + self.at((row + 1, column + 1))) / 2
        point += 1e-6 * (centre - point) + 1e-12j  # Off the square's sides.

        def is_around(piece: list[complex]) -> bool:
            rays = np.array(piece) - point
            return bool(abs(np.angle(np.roll(rays, 1) * rays.conj()).sum()) > 4)

        pieces = self.square(row, column).pieces
        return [self.behaviours[r][c] for (r, c), piece in pieces.items() if is_around(piece)]


class Square(NamedTuple):
    #: For each corner, the polygon that takes its behaviour.
    pieces: dict[Place, list[complex]]
    #: The ends of each straight stretch of border.
    lines: list[tuple[complex, complex]]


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
        points = {*dial.spread(low, high, count), *(PATIENT if dial.name == "gamma" else ())}
        return Axis(dial.name, tuple(sorted(points)))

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


@cached
def with_borders(setting: Setting, across: Axis, up: Axis) -> Atlas:
    return _bisected(setting, across, up, solved(setting, across, up), {})


def through(setting: Setting, across: Axis, up: Axis, dot: complex) -> Atlas:
    """The map with one more row and column, which cross at the dot. Only these are solved."""
    old = with_borders(setting, across, up)
    known = {old.at((r, c)): old.behaviours[r][c] for r, c in np.ndindex(len(old.y), len(old.x))}
    known[dot] = optimal_behaviour(setting.but(**{across.name: dot.real, up.name: dot.imag}))
    x, y = sorted({*old.x, dot.real}), sorted({*old.y, dot.imag})
    new = [at for b in y for a in x if (at := complex(a, b)) not in known]
    known |= zip(new, _behaviours(setting, across, up, new), strict=True)
    grid = Atlas(x, y, [[known[complex(a, b)] for a in x] for b in y], {})
    borders = {(old.at(one), old.at(other)): at for (one, other), at in old.borders.items()}
    return _bisected(setting, across, up, grid, borders)


def _behaviours(
    setting: Setting, across: Axis, up: Axis, points: list[complex]
) -> list[Behaviour | None]:
    variants = [{across.name: at.real, up.name: at.imag} for at in points]
    return [found.behaviour for found in survey(setting, variants)]


def _bisected(
    setting: Setting,
    across: Axis,
    up: Axis,
    grid: Atlas,
    known: dict[tuple[complex, complex], complex],
) -> Atlas:
    """Find the border between each two neighbours that differ, unless it is `known`."""
    x, y = grid.x, grid.y
    sides = {
        ((row, column), (r, c)): (grid.at((row, column)), grid.at((r, c)))
        for row, column in np.ndindex(len(y), len(x))
        for r, c in ((row + 1, column), (row, column + 1))
        if r < len(y) and c < len(x) and grid.behaviours[r][c] != grid.behaviours[row][column]
    }
    gaps = {side: list(ends) for side, ends in sides.items() if ends not in known}
    for _ in range(min(HALVINGS, affordable(setting.model) // (4 * len(gaps) + 1))):
        middles = [sum(ends) / 2 for ends in gaps.values()]
        found = _behaviours(setting, across, up, middles)
        # A third behaviour counts with the lower end, or "no answer" would spread from γ = 1.
        for (_, (row, column)), ends, middle, there in zip(
            gaps, gaps.values(), middles, found, strict=True
        ):
            ends[1 if there == grid.behaviours[row][column] else 0] = middle
    borders = {s: sum(gaps[s]) / 2 if s in gaps else known[ends] for s, ends in sides.items()}
    return grid._replace(borders=borders)
