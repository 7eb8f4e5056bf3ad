"""A parameter sweep over two dials: a map of the best policy's behaviours."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from mdp_plots.region_grid import RegionGrid
from mdp_plots.regions import MOST_NAMED, RegionMap, draw_regions
from mdp_ui.cache import cached
from mdp_ui.experiments.batch_solve import affordable, solve_each, solve_grid
from mdp_ui.experiments.episode_outcomes import optimal_behaviour
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

MOST_POINTS = 41
HALVINGS = 3
#: Near γ = 1 behaviours change quickly, so an axis of γ has these settings too.
PATIENT = (0.97, 0.99)


class Axis(NamedTuple):
    name: str
    points: tuple[float, ...]


def region_map(setting: Setting, across: Parameter, up: Parameter) -> RegionMap:
    """The map, which at its dot always shows the behaviour of the setting itself."""
    area = extent(setting, across, up)
    dot = complex(setting.dials[across.name], setting.dials[up.name])
    agrees = with_borders(*area).shown_at(dot) == [optimal_behaviour(setting)]
    drawn = _drawn(*area, None if agrees else dot)
    return drawn._replace(figure=drawn.figure | {"marker": [dot.real, dot.imag]})


@cached
def _drawn(setting: Setting, across: Axis, up: Axis, dot: complex | None) -> RegionMap:
    usual, world = with_borders(setting, across, up), setting.world
    found = usual if dot is None else through(setting, across, up, dot)
    # The usual map comes first, so that its regions keep their colours.
    sizes: Counter[Any] = Counter(behaviour for row in usual.behaviours for behaviour in row)
    sizes.update({each: 0 for row in found.behaviours for each in row})
    commonest = dict(sizes.most_common(MOST_NAMED))
    named = {
        each: world.behaviour_words(setting.model, each) for each in sizes if each in commonest
    }
    return draw_regions(found, named, *(world.dial(name).label.lower() for name, _ in (across, up)))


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
def solved(setting: Setting, across: Axis, up: Axis) -> RegionGrid:
    x, y = list(across.points), list(up.points)
    if across.name == "gamma":
        rows = list(zip(*solve_grid(setting, [{up.name: b} for b in y], x), strict=True))
    else:
        rows = [tuple(solve_each(setting, [{across.name: a, up.name: b} for a in x])) for b in y]
    return RegionGrid(x, y, [[found.behaviour for found in row] for row in rows], {})


@cached
def with_borders(setting: Setting, across: Axis, up: Axis) -> RegionGrid:
    return _bisected(setting, across, up, solved(setting, across, up), {})


def through(setting: Setting, across: Axis, up: Axis, dot: complex) -> RegionGrid:
    """The map with one more row and column, which cross at the dot. Only these are solved."""
    old = with_borders(setting, across, up)
    known = {old.at((r, c)): old.behaviours[r][c] for r, c in np.ndindex(len(old.y), len(old.x))}
    known[dot] = optimal_behaviour(setting.but(**{across.name: dot.real, up.name: dot.imag}))
    x, y = sorted({*old.x, dot.real}), sorted({*old.y, dot.imag})
    new = [at for b in y for a in x if (at := complex(a, b)) not in known]
    known |= zip(new, _behaviours(setting, across, up, new), strict=True)
    grid = RegionGrid(x, y, [[known[complex(a, b)] for a in x] for b in y], {})
    borders = {(old.at(one), old.at(other)): at for (one, other), at in old.borders.items()}
    return _bisected(setting, across, up, grid, borders)


def _behaviours(
    setting: Setting, across: Axis, up: Axis, points: list[complex]
) -> list[Behaviour | None]:
    variants = [{across.name: at.real, up.name: at.imag} for at in points]
    return [found.behaviour for found in solve_each(setting, variants)]


def _bisected(
    setting: Setting,
    across: Axis,
    up: Axis,
    grid: RegionGrid,
    known: dict[tuple[complex, complex], complex],
) -> RegionGrid:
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
