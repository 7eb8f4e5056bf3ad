"""Backward induction: the best values and actions when only so many moves are left."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Integral

import numpy as np

from mdp_core.arrays import Bools, Floats
from mdp_core.bellman import q_values
from mdp_core.convergence import MAX_SWEEPS
from mdp_core.errors import MDPError, check_gamma, check_time
from mdp_core.model import MDP
from mdp_core.solution import Solution
from mdp_core.ties import greedy
from mdp_core.value_iteration import value_sweeps


@dataclass(frozen=True, eq=False, repr=False)
class TimeLimited(Solution):
    """The values, Q-values and best actions with `horizon` moves left."""

    horizon: int
    #: The values with one move fewer.
    later: Floats

    @cached_property
    def q(self) -> Floats:
        return q_values(self.model, self.gamma, self.later)

    @cached_property
    def best(self) -> Bools:
        return greedy(self.model, self.gamma, self.later)

    def with_one_more(self) -> TimeLimited:
        values = next(value_sweeps(self.model, self.gamma, self.values))
        return TimeLimited(self.model, self.gamma, values, self.horizon + 1, self.values)

    @cached_property
    def stages(self) -> dict[int, TimeLimited]:
        """{moves left: the solution then}, from 1 up to `horizon`. This is the whole policy."""
        stages = {1: finite_horizon(self.model, self.gamma, 1)}
        for left in range(1, self.horizon):
            check_time()
            stages[left + 1] = stages[left].with_one_more()
        return stages


def finite_horizon(model: MDP, gamma: float, horizon: int) -> TimeLimited:
    """V_k(s) = max over a of sum over s' of P(s' | s, a) [R(s, a, s') + gamma V_(k-1)(s')].

    V_0 is 0, so V_k is round k of value iteration from 0. It is finite at any discount.
    Puterman, section 4.5.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.
        horizon: how many moves are left.
    """
    check_gamma(gamma)
    if not (isinstance(horizon, Integral) and 1 <= horizon <= MAX_SWEEPS):
        raise MDPError(
            f"The horizon must be a whole number from 1 to {MAX_SWEEPS:,}, not {horizon}."
        )
    later = values = np.zeros(model.size)
    for new_values in islice(value_sweeps(model, gamma, values), horizon):
        check_time()
        later, values = values, new_values
        if np.array_equal(later, values):  # More time changes nothing.
            break
    return TimeLimited(model, gamma, values, int(horizon), later)
