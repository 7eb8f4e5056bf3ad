"""Value iteration: apply the Bellman optimality equation until it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.bellman import best_of, q_values
from mdp_core.convergence import MAX_SWEEPS, Run, constant_values, run_sweeps
from mdp_core.errors import NotConvergedError, check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.graphs import looping
from mdp_core.numerics.merging import free_loops
from mdp_core.numerics.undiscounted import finite_policy
from mdp_core.solver import ApproximateSolution, solve
from mdp_core.ties import ACCURACY, greedy

#: The largest error to leave, as a multiple of the tolerance.
MOST_TOLERANCES = 1000


@dataclass(frozen=True, eq=False, repr=False)
class ValueIteration(ApproximateSolution):
    run: Run

    @property
    def rounds(self) -> int:
        return self.run.rounds

    @cached_property
    def history(self) -> Floats:
        """Row k holds the values after k rounds. Row 0 is the first guess."""
        return np.array(list(self.run.replay()))


def value_iteration(
    model: MDP, gamma: float, tol: float = 1e-6, initial: float | None = None
) -> ValueIteration:
    """Repeat V(s) <- max over a of sum over s' of P(s' | s, a) [R(s, a, s') + gamma V(s')].

    Each round backs up all states from the round before. Sutton and Barto, section 4.4.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.
        tol: stop when no value changes by as much as this. That can leave an error of
            tol * gamma / (1 - gamma). Above gamma 0.999 it goes on until the error is at most
            1000 * tol (relative, for values above 1).
        initial: the first guess, for every state that is not terminal. At gamma 1 a loop that pays
            nothing can keep a wrong guess alive, and such a guess is refused. By default it is 0
            or, where 0 is such a guess, the values of a policy that ends.
    """
    check_gamma(gamma)
    start = constant_values(model, 0.0 if initial is None else initial)
    exact = solve(model, gamma).values if gamma > 1 - 1 / MOST_TOLERANCES else None
    if exact is not None and gamma == 1:
        start = _sound_guess(model, start, exact, may_replace=initial is None)
    sweeps = partial(value_sweeps, model, gamma)
    run = run_sweeps(sweeps, start, tol)
    # Where values move very slowly, a small change doesn't mean that they are near their limit.
    while run.converged and exact is not None:
        error = np.abs(run.values - exact) / np.maximum(np.abs(exact), 1)
        if error.max() <= max(MOST_TOLERANCES * tol, ACCURACY):
            break
        if error.max() > MAX_SWEEPS * run.changes[-1]:  # No later change is larger.
            raise NotConvergedError(
                f"Sweeps move the value of state {model.states[error.argmax()]} too slowly to "
                "reach its limit. Use solve or policy_iteration."
            )
        run = run_sweeps(sweeps, start, run.changes[-1] / 10)
    if not run.converged:
        raise NotConvergedError(f"The values were still changing after {run.rounds} rounds.")
    return ValueIteration(model, gamma, run.values, run)


def value_sweeps(model: MDP, gamma: float, values: Floats) -> Iterator[Floats]:
    for _ in range(MAX_SWEEPS):
        q = q_values(model, gamma, values)
        values = best_of(model, q)
        yield values


def in_place_sweeps(model: MDP, gamma: float, values: Floats, order: int = 1) -> Iterator[Floats]:
    """Each backup reads the newest values, so the states take their turns one by one.

    With an `order` of −1, the last state goes first.
    """
    now, reward = values.tolist(), model.expected_reward.tolist()
    onward = list(zip((gamma * model.probability).tolist(), model.next_state.tolist(), strict=True))
    outcomes = [onward[first:stop] for first, stop in pairwise(model.first_outcome.tolist())]
    turns = [
        (state, [(reward[pair], outcomes[pair]) for pair in model.pairs(state)])
        for state in model.live[::order].tolist()
    ]
    for _ in range(MAX_SWEEPS):
        for state, actions in turns:
            best = -np.inf
            for paid, landings in actions:  # Plain loops are three times as quick as max and sum.
                later = 0.0
                for weight, there in landings:
                    later += weight * now[there]
                if paid + later > best:
                    best = paid + later
            now[state] = best
        yield np.array(now)


def _sound_guess(model: MDP, start: Floats, exact: Floats, may_replace: bool) -> Floats:
    """At gamma 1, a first guess from which sweeps reach V*: `start` itself, if it is one."""
    if not looping(model, greedy(model, 1, exact)).any():
        return start
    # From below, sweeps always climb to V*, if every state that can rest starts at 0 or more.
    rests = model.pair_state[free_loops(model)]
    if (start <= exact).all() and (start[rests] >= 0).all():
        return start
    scale = np.maximum(np.abs(exact), 1)
    sweeps = partial(value_sweeps, model, 1)
    trial = run_sweeps(sweeps, start, 1e-13 * scale.max(), MAX_SWEEPS // 10)
    error = np.abs(trial.values - exact) / scale
    if error.max() <= ACCURACY:
        return start
    if not may_replace:
        raise NotConvergedError(
            f"At gamma 1, sweeps from {start[model.live[0]]:g} never reach the value of state "
            f"{model.states[error.argmax()]}: a loop that pays nothing keeps the guess alive. "
            "Leave out `initial`, or use a discount below 1."
        )
    below = policy_values(model, 1, finite_policy(model))
    below[rests] = below[rests].clip(0)
    return below
