"""Value iteration, run for showing: capped, and with what the lessons report."""

from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, greedy
from mdp_core.arrays import Bools, Floats
from mdp_core.convergence import Run, constant_values, run_sweeps
from mdp_core.value_iteration import value_sweeps
from mdp_ui.cache import cached
from mdp_ui.studies import films
from mdp_ui.worlds.setting import Setting

TOLERANCE = 1e-6
ROUNDS_IF_ENDLESS = 40


def round_cap(model: MDP) -> int:
    return int(np.clip(1e8 // len(model.reward), 300, 3000))


def iterate_values(setting: Setting, tol: float = TOLERANCE, initial: float = 0) -> Run:
    model = setting.model
    cap = round_cap(model) if setting.has_answer else ROUNDS_IF_ENDLESS
    return run_sweeps(
        partial(value_sweeps, model, setting.gamma), constant_values(model, initial), tol, cap
    )


class Snapshot(NamedTuple):
    """One round, and the round before, which it reads."""

    values: Floats
    best: Bools
    values_before: Floats
    best_before: Bools


class Convergence(NamedTuple):
    #: By round, from round 1: the largest change, and the largest distance to V* (if V* exists).
    changes: Floats
    errors: Floats | None
    converged: bool
    #: The last round whose best actions differ from the round before. Later rounds, had there been
    #: any, might have changed them again.
    settled: int
    #: Whether every action that is best in the last round is optimal.
    ends_optimal: bool
    #: The rounds that a film has room for.
    kept: dict[int, Snapshot]

    @property
    def rounds(self) -> int:
        return len(self.changes)


@cached
def convergence(setting: Setting, tol: float = TOLERANCE) -> Convergence:
    model, gamma, run = setting.model, setting.gamma, iterate_values(setting, tol)
    exact = setting.solution.values if setting.has_answer else None
    wanted = set(films.thinned(run.rounds, films.room(model)))
    nothing = np.zeros(model.pair_count, bool)
    now = last_change = Snapshot(run.initial, nothing, run.initial, nothing)
    kept, errors, settled = {0: now}, [], 0
    for number, (old, new) in enumerate(pairwise(run.replay()), 1):
        now = Snapshot(new, greedy(model, gamma, old), old, now.best)
        if not np.array_equal(now.best, now.best_before):
            settled, last_change = number, now
        if number in wanted:
            kept[number] = now
        if exact is not None:
            errors.append(np.abs(new - exact).max())
    kept[settled] = last_change
    if exact is None:
        return Convergence(run.changes, None, run.converged, settled, False, kept)
    ends_optimal = not (now.best & ~greedy(model, gamma, exact)).any()
    return Convergence(run.changes, np.array(errors), run.converged, settled, ends_optimal, kept)


def snapshots(setting: Setting, also: int) -> dict[int, Snapshot]:
    """Those of the film, in order, with one more round if the film would skip it."""
    model, gamma, run = setting.model, setting.gamma, convergence(setting)
    kept = dict(run.kept)
    if also not in kept and also < run.rounds:
        earlier = max(number for number in kept if number < also)
        old = kept[earlier].values_before
        later = islice(value_sweeps(model, gamma, old), also - earlier + 1)
        *_, two_before, before, values = [old, *later]
        best, best_before = greedy(model, gamma, before), greedy(model, gamma, two_before)
        kept[also] = Snapshot(values, best, before, best_before)
    return dict(sorted(kept.items()))
