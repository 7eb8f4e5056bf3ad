"""`solve`: the quick way to the answer, for when the rounds themselves are of no interest."""

from functools import cached_property

from mdp_core.arrays import Bools
from mdp_core.errors import check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.exact import optimal_values
from mdp_core.numerics.large import approach
from mdp_core.numerics.linear import DENSE_STATES
from mdp_core.solution import Solution


class Estimate(Solution):
    """Values that are close but not exact. Ties need exact ones, which are found on demand."""

    @cached_property
    def exact(self) -> Solution:
        return Solution(self.model, self.gamma, optimal_values(self.model, self.gamma, self.values))

    @cached_property
    def best(self) -> Bools:
        return self.exact.best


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
    values, is_accurate = approach(model, gamma)
    estimate = Estimate(model, gamma, values)
    return estimate if is_accurate else estimate.exact
