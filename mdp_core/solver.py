"""`solve`: the quick way to the answer, for when the rounds themselves are of no interest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdp_core.arrays import Bools, Floats
from mdp_core.bellman import best_of
from mdp_core.errors import check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.high_precision import finish_in_decimals
from mdp_core.numerics.large import Bounded, sweep_to_a_bound
from mdp_core.numerics.merging import free_loops, merge_loops, unmerged_policy
from mdp_core.numerics.rounds import is_large, iterate_policies
from mdp_core.numerics.undiscounted import check_has_limit
from mdp_core.numerics.upper_bound import is_proven_optimal
from mdp_core.solution import ExactSolution, Solution
from mdp_core.ties import TIE, has_roundoff, needs_precision


def solve(model: MDP, gamma: float) -> Solution:
    """Solve V(s) = max over a of sum over s' of P(s' | s, a) [R(s, a, s') + gamma V(s')].

    This is the Bellman optimality equation. Sutton and Barto, section 3.6.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.

    Returns:
        V*, accurate to 1e-6 (relative, for values above 1), with the best actions.

    Raises:
        UnboundedError: at gamma 1, the best total is infinite or has no limit.
        NotConvergedError: that accuracy is out of reach.
    """
    check_gamma(gamma)
    if gamma == 1 or not is_large(model):
        return solve_exactly(model, gamma)
    # On a large model, sweeps are much cheaper than linear solves.
    swept = sweep_to_a_bound(model, gamma)
    if swept.error == np.inf:
        return solve_exactly(model, gamma, swept.values)
    return BoundedSolution(model, gamma, swept.values, swept)


def solve_exactly(model: MDP, gamma: float, guess: Floats | None = None) -> ExactSolution:
    """Policy iteration, as accurate as floats allow. A good `guess` at V* saves rounds."""
    if gamma == 1 and (loops := free_loops(model)).any():
        merged = merge_loops(model, loops)
        smaller = solve_exactly(merged.model, gamma)
        policy = unmerged_policy(model, loops, merged, smaller.optimal_policy)
        return ExactSolution(model, gamma, smaller.values[merged.state], policy)

    policy, values = iterate_policies(model, gamma, guess)
    if needs_precision(model, gamma) and not is_proven_optimal(model, gamma, values):
        policy, values = finish_in_decimals(model, gamma, policy)
    if gamma == 1:
        check_has_limit(model, values)
    return ExactSolution(model, gamma, values, policy)


class ApproximateSolution(Solution):
    """Values that are close to V*. Ties need exact ones, which are found when first asked for."""

    @cached_property
    def exact(self) -> Solution:
        return solve_exactly(self.model, self.gamma, self.values)

    @cached_property
    def best(self) -> Bools:
        return self.exact.best


@dataclass(frozen=True, eq=False, repr=False)
class BoundedSolution(Solution):
    """Values with a bound on their error, which often settles the best actions at once."""

    swept: Bounded

    @cached_property
    def exact(self) -> Solution:
        model, gamma, sweeps = self.model, self.gamma, self.swept.sweeps
        if sweeps and not needs_precision(model, gamma):
            values = sweeps.to_the_last_digit()
            if values is not None and not has_roundoff(model, gamma, values):
                return Solution(model, gamma, values)
        return solve_exactly(model, gamma, self.values)

    @cached_property
    def best(self) -> Bools:
        """Exact values are needed unless every state has one action that is clearly ahead."""
        model, q = self.model, self.q
        doubt = 2 * self.swept.error + TIE * (model.reward_bound + np.abs(self.values).max())
        may_be_best = q >= best_of(model, q)[model.pair_state] - doubt
        return may_be_best if np.count_nonzero(may_be_best) == len(model.live) else self.exact.best
