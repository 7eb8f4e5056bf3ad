"""Value iteration, run for showing: capped, and with what the lessons report."""

from collections.abc import Iterable
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, greedy, q_values
from mdp_core.arrays import Bools, Floats
from mdp_core.convergence import Convergence, Run, Sweeps, constant_values, run_sweeps
from mdp_core.value_iteration import in_place_sweeps, value_sweeps
from mdp_ui.cache import cached
from mdp_ui.worlds.setting import Setting

TOLERANCE = 1e-6
ROUNDS_IF_ENDLESS = 40
#: In a table of rounds.
MOST_NUMBERS = 1_000_000
#: Outcomes to back up in place. A large model may take three times as many, to reach round 200.
IN_PLACE_WORK = 1_500_000


class Method(NamedTuple):
    tolerance: float = TOLERANCE
    initial: float = 0
    is_in_place: bool = False
    is_backwards: bool = False

    def sweeps(self, setting: Setting) -> Sweeps:
        if self.is_in_place:
            order = -1 if self.is_backwards else 1
            return partial(in_place_sweeps, setting.model, setting.gamma, order=order)
        return partial(value_sweeps, setting.model, setting.gamma)


def round_cap(model: MDP) -> int:
    return int(np.clip(1e8 // len(model.reward), 300, 3000))


def iterate_values(setting: Setting, method: Method) -> Run:
    model = setting.model
    cap = round_cap(model) if setting.has_answer else ROUNDS_IF_ENDLESS
    if method.is_in_place:  # One state at a time is some ten times slower.
        affordable = IN_PLACE_WORK // len(model.reward)
        cap = min(cap, max(affordable, min(3 * affordable, 200), 3))
    return run_sweeps(
        method.sweeps(setting), constant_values(model, method.initial), method.tolerance, cap
    )


class Rounds(NamedTuple):
    #: By round, from round 1: the largest change.
    changes: Floats
    converged: bool
    #: The largest distance to V* at the end, if V* exists; and the largest value in any round.
    error: float | None
    scale: float

    @property
    def last(self) -> int:
        return len(self.changes)


@cached
def rounds(setting: Setting, method: Method) -> Rounds:
    run = iterate_values(setting, method)
    error = np.abs(run.values - setting.solution.values).max() if setting.has_answer else None
    scale = max(np.abs(run.values).max(), abs(method.initial)) or 1.0
    return Rounds(run.changes, run.converged, error, scale)


def values_at(setting: Setting, method: Method, numbers: Iterable[int]) -> dict[int, Floats]:
    """V_k for each of these k."""
    wanted, first = set(numbers), constant_values(setting.model, method.initial)
    later = enumerate(islice(method.sweeps(setting)(first), max(wanted)), 1)
    return {0: first} | {number: values for number, values in later if number in wanted}


class Snapshot(NamedTuple):
    """One round, and the round before, which it reads."""

    values: Floats
    best: Bools
    values_before: Floats
    best_before: Bools


def snapshots(setting: Setting, method: Method, numbers: Iterable[int]) -> dict[int, Snapshot]:
    model, numbers = setting.model, list(numbers)
    known = values_at(setting, method, (max(k - back, 0) for k in numbers for back in range(3)))

    def best(number: int) -> Bools:
        if number < 1:
            return np.zeros(model.pair_count, bool)
        return greedy(model, setting.gamma, known[number - 1])

    return {k: Snapshot(known[k], best(k), known[max(k - 1, 0)], best(k - 1)) for k in numbers}


def room_in_table(model: MDP) -> int:
    """How many rounds a table of all V and Q can hold."""
    return max(MOST_NUMBERS // (model.size + model.pair_count), 2)


def every_round(setting: Setting, method: Method) -> tuple[list[Floats], list[Floats]]:
    """V_k from round 0, and Q_k from round 1."""
    last = min(rounds(setting, method).last, room_in_table(setting.model))
    values = list(values_at(setting, method, range(last + 1)).values())
    return values, [q_values(setting.model, setting.gamma, each) for each in values[:-1]]


@cached
def convergence(setting: Setting, tolerance: float) -> Convergence:
    model, gamma, run = setting.model, setting.gamma, iterate_values(setting, Method(tolerance))
    exact = setting.solution.values if setting.has_answer else None
    errors, settled, best = [], 0, np.zeros(model.pair_count, bool)
    for number, (old, new) in enumerate(pairwise(run.replay()), 1):
        before, best = best, greedy(model, gamma, old)
        if not np.array_equal(best, before):
            settled = number
        if exact is not None:
            errors.append(np.abs(new - exact).max())
    if exact is None:
        return Convergence(run.changes, None, run.converged, settled, False)
    ends_optimal = not (best & ~greedy(model, gamma, exact)).any()
    return Convergence(run.changes, np.array(errors), run.converged, settled, ends_optimal)
