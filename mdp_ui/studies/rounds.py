"""Value iteration and policy iteration, run for showing: capped, and with what the pages report."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, UnboundedError, evaluate_by_sweeps, greedy, policy_iteration
from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.convergence import Run, constant_values, run_sweeps
from mdp_core.policies import drawn_policy, first_actions
from mdp_core.policy_iteration import Round
from mdp_core.value_iteration import value_sweeps
from mdp_ui.cache import cached
from mdp_ui.plot import thinned
from mdp_ui.setting import Setting

TOLERANCE = 1e-6
EVALUATION_TOLERANCE = 1e-9
ROUNDS_IF_ENDLESS = 40


def round_cap(model: MDP) -> int:
    return int(np.clip(1e8 // len(model.reward), 300, 3000))


def optimum(setting: Setting) -> Floats | None:
    try:
        return setting.solution.values
    except UnboundedError:
        return None


def iterate_values(setting: Setting, tol: float = TOLERANCE, initial: float = 0) -> Run:
    model = setting.model
    cap = ROUNDS_IF_ENDLESS if optimum(setting) is None else round_cap(model)
    return run_sweeps(
        partial(value_sweeps, model, setting.gamma), constant_values(model, initial), tol, cap
    )


class Convergence(NamedTuple):
    #: By round, from round 1: the largest change, and the largest distance to V* (if V* exists).
    changes: Floats
    errors: Floats | None
    converged: bool
    #: The last round whose best actions differ from the round before.
    settled: int
    #: The values and best actions of the rounds that a film has room for.
    kept: dict[int, tuple[Floats, Bools]]

    @property
    def rounds(self) -> int:
        return len(self.changes)


@cached
def convergence(setting: Setting, tol: float = TOLERANCE) -> Convergence:
    model, exact, run = setting.model, optimum(setting), iterate_values(setting, tol)
    wanted = set(thinned(run.rounds, model.size))
    kept: dict[int, tuple[Floats, Bools]] = {0: (run.initial, np.zeros(model.pair_count, bool))}
    errors, before, settled = [], b"", 0
    for number, (old, new) in enumerate(pairwise(run.replay()), 1):
        best = greedy(model, setting.gamma, old)
        if best.tobytes() != before:
            before, settled, last_change = best.tobytes(), number, (new, best)
        if number in wanted:
            kept[number] = new, best
        if exact is not None:
            errors.append(np.abs(new - exact).max())
    kept[settled] = last_change
    distance = None if exact is None else np.array(errors)
    return Convergence(run.changes, distance, run.converged, settled, dict(sorted(kept.items())))


class Improvement(NamedTuple):
    history: tuple[Round, ...]
    #: What each evaluation takes by sweeps from zero. None where they don't settle within the cap.
    sweeps: list[int | None]
    cap: int


@cached
def improvement(setting: Setting, seed: int | None) -> Improvement:
    """From the first action everywhere or, with a seed, from a policy drawn at random."""
    model, gamma = setting.model, setting.gamma
    _ = setting.solution  # Raises at once, and says why, if there is nothing to converge to.
    start: Ints = first_actions(model) if seed is None else drawn_policy(model, seed)
    history = policy_iteration(model, gamma, start).history
    cap = max(300, round_cap(model) * 4 // max(len(history), 4))

    def sweeps_for(done: Round) -> int | None:
        if not np.isfinite(done.values).all():
            return None
        run = evaluate_by_sweeps(model, gamma, done.policy, EVALUATION_TOLERANCE, cap=cap)
        return run.rounds if run.converged else None

    return Improvement(history, list(map(sweeps_for, history)), cap)
