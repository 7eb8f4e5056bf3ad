"""Value iteration: apply the Bellman optimality equation until it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.bellman import best_of, greedy, q_values
from mdp_core.convergence import MAX_SWEEPS, Run, constant_values, run_sweeps
from mdp_core.errors import NotConvergedError, check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.graphs import looping
from mdp_core.numerics.undiscounted import finite_policy, resting_pairs
from mdp_core.solver import Estimate, solve
from mdp_core.ties import ACCURACY


@dataclass(frozen=True, eq=False, repr=False)
class ValueIteration(Estimate):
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
            tol * gamma / (1 - gamma).
        initial: the first guess, for every state that is not terminal. At gamma 1 a loop that pays
            nothing can keep a wrong guess alive, and such a guess is refused. By default it is 0
            or, where 0 is such a guess, the values of a policy that ends.
    """
    check_gamma(gamma)
    start = constant_values(model, 0.0 if initial is None else initial)
    if gamma == 1 and (misled := _misled_state(model, start)) is not None:
        if initial is not None:
            raise NotConvergedError(
                f"At gamma 1, sweeps from {initial:g} never reach the value of state "
                f"{model.states[misled]}: a loop that pays nothing keeps the guess alive. "
                "Leave out `initial`, or use a discount below 1."
            )
        start = _guess_from_below(model)
    run = run_sweeps(partial(value_sweeps, model, gamma), start, tol)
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
    turns = [(state, model.pairs(state)) for state in model.live[::order].tolist()]
    for _ in range(MAX_SWEEPS):
        for state, pairs in turns:
            now[state] = max(
                reward[pair] + sum([weight * now[there] for weight, there in outcomes[pair]])
                for pair in pairs
            )
        yield np.array(now)


def _misled_state(model: MDP, start: Floats) -> int | None:
    """A state that sweeps from `start` get wrong at gamma 1. Raises if there is no V* to find."""
    exact = solve(model, 1).values
    if not looping(model, greedy(model, 1, exact)).any():
        return None
    rests = model.pair_state[resting_pairs(model)]
    if (start <= exact).all() and (start[rests] >= 0).all():
        return None
    scale = np.maximum(np.abs(exact), 1)
    trial = run_sweeps(
        partial(value_sweeps, model, 1), start, 1e-13 * scale.max(), MAX_SWEEPS // 10
    )
    error = np.abs(trial.values - exact) / scale
    return int(error.argmax()) if error.max() > ACCURACY else None


def _guess_from_below(model: MDP) -> Floats:
    """From below, sweeps always climb to V*, if every state that can rest starts at 0 or more."""
    below = policy_values(model, 1, finite_policy(model))
    rests = model.pair_state[resting_pairs(model)]
    below[rests] = below[rests].clip(0)
    return below
