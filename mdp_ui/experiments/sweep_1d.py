"""A parameter sweep along one dial: the start's value, and where the best policy changes."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Ints
from mdp_ui.cache import cached
from mdp_ui.experiments.batch_solve import BatchSolver, Solved, affordable
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

POINTS = 51
#: One point in so many is solved first, to give the others a good first guess.
COARSE = 8
MOST_FLIPS, MOST_CHANGES = 6, 60
LARGE = 2_000


class ValueCurve(NamedTuple):
    points: list[float]
    found: list[Solved]

    @property
    def starts(self) -> list[float]:
        return [each.start_value for each in self.found]


def value_curve(setting: Setting, name: str, low: float, high: float) -> ValueCurve:
    """The start's value as one dial goes from `low` to `high`, whatever that dial is now."""
    return _value_curve(setting.but(**{name: setting.world.dial(name).default}), name, low, high)


@cached
def _value_curve(setting: Setting, name: str, low: float, high: float) -> ValueCurve:
    count = int(np.clip(affordable(setting.model) // 4, 5, POINTS))
    points = np.linspace(low, high, count).round(10).tolist()
    solver, variants = BatchSolver(setting), [{name: point} for point in points]
    coarse = solver.solve(variants[::COARSE], classify=False)
    near = [coarse[place // COARSE] for place in range(count)]
    return ValueCurve(points, solver.solve(variants, near))


class Change(NamedTuple):
    at: float
    before: Ints
    after: Ints

    @property
    def states(self) -> list[int]:
        return list(np.flatnonzero(self.before != self.after).tolist())


class Changes(NamedTuple):
    #: Where the behaviour flips, and whether it does so at more places than these.
    flips: list[float]
    has_more_flips: bool
    #: The ends of the range that behave unlike the settings just inside them.
    special: list[float]
    #: Every change of policy. Empty, and not complete, if there are too many to place.
    of_policy: list[Change]
    is_complete: bool
    #: The decimals to which all these are known.
    digits: int

    @property
    def stops(self) -> list[float]:
        """Settings with that many decimals: just before the first change, and just past each."""
        scale = 10**self.digits
        before = [math.floor(change.at * scale - 0.2) for change in self.of_policy[:1]]
        past = [math.ceil(change.at * scale + 0.2) for change in self.of_policy]
        return [stop / scale for stop in (*before, *past)]


def changes(setting: Setting, name: str, is_draft: bool = False) -> Changes:
    dial = setting.world.dial(name).reaching(setting.dials[name])
    return _changes(setting.but(**{name: dial.default}), dial, is_draft)


def _behave_apart(one: Solved, other: Solved) -> bool:
    return one.behaviour != other.behaviour


def _act_apart(one: Solved, other: Solved) -> bool:
    have_answers = math.isfinite(one.start_value + other.start_value)
    return have_answers and one.policy.tobytes() != other.policy.tobytes()


@cached
def _changes(setting: Setting, dial: Parameter, is_draft: bool) -> Changes:
    name = dial.name
    points, found = value_curve(setting, name, dial.low, dial.high)
    is_rough = is_draft or len(setting.model.reward) >= LARGE
    digits, tolerance = (2, 2e-3) if is_rough else (4, 1e-5)
    # What happens only at the very end of the range is a special case, not a change.
    inside = [points[0] + tolerance, points[-1] - tolerance]
    solver = BatchSolver(setting)
    near_ends = solver.solve([{name: point} for point in inside], [found[0], found[-1]])
    known = dict(zip([*inside, *points[1:-1]], [*near_ends, *found[1:-1]], strict=True))
    special = [points[end] for end in (0, -1) if _behave_apart(found[end], near_ends[end])]

    def bisect(differ: Callable[[Solved, Solved], bool], most: int) -> list[tuple[float, float]]:
        """Halve the first `most` gaps whose ends differ, all at once. Returns every such gap."""
        while True:
            gaps = [(a, b) for a, b in pairwise(sorted(known)) if differ(known[a], known[b])]
            wide = [(a, b) for a, b in gaps[:most] if b - a > tolerance]
            if not wide or (differ is _act_apart and len(gaps) > most):
                return gaps
            middles = [(a + b) / 2 for a, b in wide]
            near = [known[a] for a, _ in wide]
            solved = solver.solve([{name: x} for x in middles], near, differ is _behave_apart)
            known.update(zip(middles, solved, strict=True))

    room = min(MOST_CHANGES, affordable(setting.model) // 12)
    classified = dict(known)
    gaps = bisect(_act_apart, room)
    ends = {x: known[x] for gap in gaps for x in gap if x not in classified}
    solved = solver.solve([{name: x} for x in ends], list(ends.values()))
    known = classified | dict(zip(ends, solved, strict=True))
    flips = [(a + b) / 2 for a, b in bisect(_behave_apart, MOST_FLIPS)]
    placed = [Change((a + b) / 2, known[a].policy, known[b].policy) for a, b in gaps]
    is_complete = len(placed) <= room
    # Just off an end, what broke a tie there is too small to see at first.
    placed = [each for each in placed if dial.low < round(each.at, digits) < dial.high]
    return Changes(
        flips[:MOST_FLIPS],
        len(flips) > MOST_FLIPS,
        special,
        placed if is_complete else [],
        is_complete,
        digits,
    )


def window(dial: Parameter, zoom: int, centre: float) -> Parameter:
    """The same dial over a part of its range, in finer steps."""
    width, step = (dial.high - dial.low) / zoom, dial.step / zoom
    low = min(max(round((centre - width / 2) / step) * step, dial.low), dial.high - width)
    return replace(
        dial,
        low=round(low, 10),
        high=round(low + width, 10),
        step=round(step, 10),
        typed=dial.limits,
    )
