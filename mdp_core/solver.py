"""`solve`: the quick way to the answer, for when the rounds themselves are of no interest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdp_core.arrays import Bools, Floats
from mdp_core.bellman import best_of, q_values
from mdp_core.errors import check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.exact import optimal_values
from mdp_core.numerics.large import Approach, approach, rounding
from mdp_core.numerics.linear import DENSE_STATES
from mdp_core.solution import Solution
from mdp_core.ties import TIE, has_dust, needs_precision


class Estimate(Solution):
    """Values that are close but not exact. Ties need exact ones, which are found on demand."""

    @cached_property
    def exact(self) -> Solution:
        return Solution(self.model, self.gamma, optimal_values(self.model, self.gamma, self.values))

    @cached_property
    def best(self) -> Bools:
        return self.exact.best


@dataclass(frozen=True, eq=False, repr=False)
class Approached(Estimate):
    """Values with a bound on their error, which often settles the best actions at once."""

    approach: Approach

    @cached_property
    def _closer(self) -> tuple[Floats, float]:
        assert self.approach.go_on
        return self.approach.go_on()

    @cached_property
    def exact(self) -> Solution:
        model, gamma, (values, error) = self.model, self.gamma, self._closer
        if error or has_dust(model, gamma, values):
            values = optimal_values(model, gamma, values)
        return Solution(model, gamma, values)

    @cached_property
    def best(self) -> Bools:
        best = self._clear_winners(self.values, self.approach.error)
        if best is None and self._closer[1]:
            best = self._clear_winners(*self._closer)
        return self.exact.best if best is None else best

    def _clear_winners(self, values: Floats, error: float) -> Bools | None:
        """None unless, in every state, one action leads by more than the error and a tie allow."""
        model, gamma = self.model, self.gamma
        q = q_values(model, gamma, values)
        doubt = 2 * (error + rounding(values, gamma)) + TIE * (
            model.reward_bound + np.abs(values).max()
        )
        in_doubt = q >= best_of(model, q)[model.pair_state] - doubt
        return in_doubt if np.count_nonzero(in_doubt) == len(model.live) else None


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
    if gamma == 1 or model.size <= DENSE_STATES:
        return Solution(model, gamma, optimal_values(model, gamma))
    found = approach(model, gamma)
    if found.error == np.inf:
        return Estimate(model, gamma, found.values).exact
    if needs_precision(model, gamma):
        return Estimate(model, gamma, found.values)
    return Approached(model, gamma, found.values, found)
