"""The linear program: V* is the least V that is at least every Q-value."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.errors import NotConvergedError, check_time
from mdp_core.model import MDP
from mdp_core.numerics.programs import Corner, lowest_corner
from mdp_core.solver import ApproximateSolution, solve
from mdp_core.ties import allowance

#: SciPy's finest tolerance, and then its usual one, with which it gives up less often.
TOLERANCES = 1e-10, 1e-7


@dataclass(frozen=True, eq=False, repr=False)
class LinearProgram(ApproximateSolution):
    @cached_property
    def visits(self) -> Floats:
        """For each pair, the sum over t of gamma^t times the chance of taking it at step t.

        These are the dual variables when the program minimises V(start) alone. They belong to one
        optimal policy, so `visits @ model.expected_reward` is V*(start). At gamma 1 they leave out
        the time spent resting for ever in a loop that pays nothing.
        """
        weights = np.zeros(self.model.size)
        weights[self.model.start] = 1
        return _checked_corner(self.model, self.gamma, weights, self.values).visits

    @cached_property
    def visits_by_name(self) -> dict[Hashable, dict[Hashable, float]]:
        """{state: {action: discounted visits}}."""
        return self.model.by_pair(self.visits)


def linear_program(model: MDP, gamma: float) -> LinearProgram:
    """Minimise the sum of V(s), subject to V(s) >= Q(s, a) for every state s and action a.

    Each Q(s, a) is linear in V, so SciPy's `linprog` can solve this. Puterman, section 6.9.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.

    Returns:
        V*, accurate to 1e-6 (relative, for values above 1), with the best actions and `visits`.

    Raises:
        UnboundedError: at gamma 1, the best total is infinite or has no limit.
        NotConvergedError: that accuracy is out of reach.
    """
    # A constraint that is missed by a little can put a value off by much over a long horizon, and
    # `linprog` can't tell. Nor can it name a state whose total is unbounded. `solve` does both.
    exact = solve(model, gamma).exact.values
    corner = _checked_corner(model, gamma, np.ones(model.size), exact)
    return LinearProgram(model, gamma, corner.values)


def _checked_corner(model: MDP, gamma: float, weights: Floats, exact: Floats) -> Corner:
    """The program's solution, if it agrees with `exact` in every state that has weight."""
    for tolerance in TOLERANCES:
        corner = lowest_corner(model, gamma, weights, tolerance=tolerance)
        if corner and (np.abs(corner.values - exact) <= 4 * allowance(exact))[weights > 0].all():
            return corner
        check_time()
    raise NotConvergedError(
        "Rounding spoils the linear program of this model, as very rare outcomes or a discount "
        "very near 1 can. Use solve."
    )
