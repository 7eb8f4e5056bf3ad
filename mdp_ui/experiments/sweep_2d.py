"""A parameter sweep over two dials: a map of the best policy's behaviours."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from mdp_core.arrays import Bools, Floats
from mdp_plots.region_grid import RegionGrid
from mdp_plots.regions import MOST_NAMED, RegionMap, draw_regions
from mdp_ui.cache import cached
from mdp_ui.experiments.batch_solve import BatchSolver, Solved, affordable
from mdp_ui.experiments.episode_outcomes import optimal_behaviour
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

#: Along an axis: of the map, of a draft, and of the first pass over either.
MOST_POINTS, DRAFT_POINTS, COARSE_POINTS = 41, 9, 10
HALVINGS = 3
#: Near γ = 1 behaviours change quickly, so an axis of γ has these settings too.
PATIENT = (0.97, 0.99)

#: By the two points on either side, where a border runs. A point is x + yj.
Borders = dict[tuple[complex, complex], complex]


class Axis(NamedTuple):
    name: str
    points: tuple[float, ...]


def region_map(
    setting: Setting, across: Parameter, up: Parameter, is_draft: bool = False
) -> RegionMap:
    """The map, which at its dot always shows the behaviour of the setting itself.

    A draft is coarser. It is for while another dial turns, which needs a new map each time.
    """
    area = extent(setting, across, up, DRAFT_POINTS if is_draft else MOST_POINTS)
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
    x, y = (world.dial(axis.name) for axis in (across, up))
    default = complex(x.default, y.default)
    return draw_regions(found, named, default, x.label.lower(), y.label.lower())


def extent(
    setting: Setting, across: Parameter, up: Parameter, most: int = MOST_POINTS
) -> tuple[Setting, Axis, Axis]:
    """The setting with both dials at their defaults, and axes that include their values now."""

    def axis(dial: Parameter) -> Axis:
        low, high = dial.swept or (dial.low, dial.high)
        if not low <= setting.dials[dial.name] <= high:
            dial = dial.reaching(setting.dials[dial.name])
            low, high = dial.low, dial.high
        count = int(np.clip(affordable(setting.model) ** 0.5, 5, most))
        points = {*dial.spread(low, high, count), *(PATIENT if dial.name == "gamma" else ())}
        return Axis(dial.name, tuple(sorted(points)))

    anywhere = setting.but(**{across.name: across.default, up.name: up.default})
    return anywhere, axis(across), axis(up)


class _Search:
    """Solves points of the map, each starting from the values of the nearest that is solved."""

    def __init__(self, setting: Setting, across: Axis, up: Axis) -> None:
        self.solver, self.names = BatchSolver(setting), (across.name, up.name)
        self.spans = [np.ptp(axis.points) for axis in (across, up)]
        self.budget = affordable(setting.model)
        self.known: dict[complex, Solved] = {}

    def behaviours(self, points: Sequence[complex]) -> list[Behaviour | None]:
        near = []
        if self.known and points:
            solved, tree = list(self.known.values()), KDTree(self._scaled(list(self.known)))
            near = [solved[place] for place in tree.query(self._scaled(points))[1]]
        variants = [dict(zip(self.names, (at.real, at.imag), strict=True)) for at in points]
        self.known.update(zip(points, self.solver.solve(variants, near), strict=True))
        return [self.known[at].behaviour for at in points]

    def _scaled(self, points: Sequence[complex]) -> Floats:
        return np.column_stack([np.real(points), np.imag(points)]) / self.spans

    def grid(self, x: list[float], y: list[float]) -> RegionGrid:
        """Solve a coarse grid, and then every point that lies beside a border.

        Each other point takes the behaviour of the nearest that was solved. So an island that
        fits between the coarse grid's points is missed.
        """
        points = np.add.outer(1j * np.array(y), x)
        numbers: dict[Behaviour | None, int] = {}
        region = np.full(points.shape, -1)
        wanted = np.outer(_coarse(len(y)), _coarse(len(x)))
        while wanted.any():
            found = self.behaviours(points[wanted].tolist())
            region[wanted] = [numbers.setdefault(each, len(numbers)) for each in found]
            nearest = ndimage.distance_transform_edt(
                region < 0, return_distances=False, return_indices=True
            )
            filled = region[tuple(nearest)]
            wanted = (region < 0) & (ndimage.morphological_gradient(filled, size=3) > 0)
        behaviours = list(numbers)
        return RegionGrid(x, y, [[behaviours[n] for n in row] for row in filled.tolist()], {})

    def bisected(self, grid: RegionGrid, known: Borders) -> RegionGrid:
        """Find the border between each two neighbours that differ, unless it is `known`."""
        x, y = grid.x, grid.y
        sides = {
            ((row, column), (r, c)): (grid.at((row, column)), grid.at((r, c)))
            for row, column in product(range(len(y)), range(len(x)))
            for r, c in ((row + 1, column), (row, column + 1))
            if r < len(y) and c < len(x) and grid.behaviours[r][c] != grid.behaviours[row][column]
        }
        gaps = {side: list(ends) for side, ends in sides.items() if ends not in known}
        for _ in range(min(HALVINGS, self.budget // (4 * len(gaps) + 1))):
            middles = [sum(ends) / 2 for ends in gaps.values()]
            # A third behaviour counts with the lower end, or "no answer" would spread from γ = 1.
            for (_, (row, column)), ends, middle, there in zip(
                gaps, gaps.values(), middles, self.behaviours(middles), strict=True
            ):
                ends[1 if there == grid.behaviours[row][column] else 0] = middle
        borders = {s: sum(gaps[s]) / 2 if s in gaps else known[ends] for s, ends in sides.items()}
        return grid._replace(borders=borders)


def _coarse(count: int) -> Bools:
    """Mark about `COARSE_POINTS` of an axis's points, and the two at each of its ends."""
    places = np.arange(count)
    return (
        (places % max(round(count / COARSE_POINTS), 1) == 0) | (places < 2) | (places >= count - 2)
    )


@cached
def solved(setting: Setting, across: Axis, up: Axis) -> RegionGrid:
    return _Search(setting, across, up).grid(list(across.points), list(up.points))


@cached
def with_borders(setting: Setting, across: Axis, up: Axis) -> RegionGrid:
    search = _Search(setting, across, up)
    return search.bisected(search.grid(list(across.points), list(up.points)), {})


def through(setting: Setting, across: Axis, up: Axis, dot: complex) -> RegionGrid:
    """The map with one more row and column, which cross at the dot. Only these are solved."""
    old, search = with_borders(setting, across, up), _Search(setting, across, up)
    known = {old.at((r, c)): old.behaviours[r][c] for r, c in np.ndindex(len(old.y), len(old.x))}
    known[dot] = optimal_behaviour(setting.but(**{across.name: dot.real, up.name: dot.imag}))
    x, y = sorted({*old.x, dot.real}), sorted({*old.y, dot.imag})
    new = [at for b in y for a in x if (at := complex(a, b)) not in known]
    known |= zip(new, search.behaviours(new), strict=True)
    grid = RegionGrid(x, y, [[known[complex(a, b)] for a in x] for b in y], {})
    borders = {(old.at(one), old.at(other)): at for (one, other), at in old.borders.items()}
    return search.bisected(grid, borders)
