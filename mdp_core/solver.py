"""`solve`: the quick way to the answer, for when the rounds themselves are of no interest."""

from collections import deque
from functools import cached_property

import numpy as np

from mdp_core.bellman import best_of, greedy_policy, q_values
from mdp_core.errors import NotConvergedError, check_gamma
from mdp_core.evaluation import policy_values
from mdp_core.improvement import MAX_ROUNDS, improve, policy_rounds, starting_policy
from mdp_core.large import approach
from mdp_core.linear import DENSE_STATES
from mdp_core.model import MDP, Bools, Floats
from mdp_core.solution import Solution

ACCURACY = 1e-6


class Estimate(Solution):
    """Values that are close but not exact. Ties need exact ones, which are found on demand."""

    @cached_property
    def exact(self) -> Solution:
        return solve_exactly(self.model, self.gamma, self.values)

    @cached_property
    def best(self) -> Bools:
        return self.exact.best


def solve(model: MDP, gamma: float) -> Solution:
    """The optimal values, accurate to 1e-6 (relative, for values above 1), or an `MDPError`."""
    check_gamma(gamma)
    if gamma == 1 or model.size <= DENSE_STATES:
        return solve_exactly(model, gamma)
    values, error = approach(model, gamma, 0.9 * ACCURACY)
    # The bound knows nothing of rounding, which a discount very near 1 magnifies.
    if error <= 0.9 * ACCURACY and gamma < 1 - 1e-7:
        return Estimate(model, gamma, values)
    return solve_exactly(model, gamma, values)


def solve_exactly(model: MDP, gamma: float, guess: Floats | None = None) -> Solution:
    """Policy iteration. On a large model it looks further ahead, to need fewer linear solves."""
    policy = starting_policy(model, gamma)
    if model.size <= DENSE_STATES:
        return Solution(model, gamma, deque(policy_rounds(model, gamma, policy), 1)[0].values)
    if guess is not None and gamma < 1:
        policy = greedy_policy(model, gamma, guess)
    values = np.full(model.size, -np.inf)
    for _ in range(MAX_ROUNDS):
        previous, values = values, policy_values(model, gamma, policy)
        improved = improve(model, gamma, values, policy)
        if np.array_equal(improved, policy) or _only_noise(previous, values):
            return Solution(model, gamma, values if gamma == 1 else _polished(model, gamma, values))
        if gamma < 1:
            improved = improve(model, gamma, _swept(model, gamma, values), improved)
        policy = improved
    raise NotConvergedError(f"The policy was still changing after {MAX_ROUNDS} rounds.")


def _only_noise(previous: Floats, values: Floats) -> bool:
    """A true improvement lowers no value. Steps that do, and are tiny, chase rounding error."""
    gain = values - previous
    tiny = np.abs(gain).max() < 1e-13 * np.abs(values).max()
    return bool(tiny and (gain < -1e-12 * np.abs(values)).any())


def _swept(model: MDP, gamma: float, values: Floats) -> Floats:
    for _ in range(max(40, int(model.size**0.5) // 2)):  # About the cost of one linear solve.
        values = best_of(model, q_values(model, gamma, values))
    return values


def _polished(model: MDP, gamma: float, values: Floats) -> Floats:
    """Near-ties that improvement let stand add up along a long route, enough to hide a true tie."""
    return policy_values(model, gamma, greedy_policy(model, gamma, _swept(model, gamma, values)))
