"""Hand a model's linear program to SciPy."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mdp_core.arrays import Floats
from mdp_core.errors import time_left
from mdp_core.model import MDP
from mdp_core.numerics.graphs import owners
from mdp_core.numerics.merging import free_loops


class Corner(NamedTuple):
    #: A number for each state, and the dual variable of each pair's constraint.
    values: Floats
    visits: Floats


def lowest_corner(
    model: MDP, gamma: float, weights: Floats, seconds: float = np.inf, tolerance: float = 1e-7
) -> Corner | None:
    """Minimise `weights` @ V, where V(s) >= Q(s, a) for every pair. None if that fails.

    A constraint may be missed by `tolerance` times the largest expected reward.
    """
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    pairs = np.arange(model.pair_count)
    own = sparse.csr_array((np.ones(len(pairs)), (pairs, model.pair_state)), model.transition.shape)
    # At gamma 1, a loop that pays nothing is worth 0, though its constraint says only V >= V.
    can_rest = owners(model, free_loops(model)) if gamma == 1 else np.zeros(model.size, bool)
    least = np.where(can_rest, 0, -np.inf)[model.live]
    unit = np.abs(model.expected_reward).max() or 1
    result = linprog(
        weights[model.live],
        (gamma * model.transition - own)[:, model.live],
        -model.expected_reward / unit,
        bounds=np.column_stack([least, np.full(len(least), np.inf)]),
        options={
            "time_limit": max(0, min(seconds, time_left())),
            "primal_feasibility_tolerance": tolerance,
            "dual_feasibility_tolerance": tolerance,
        },
    )
    if not result.success:
        return None
    values = np.zeros(model.size)
    values[model.live] = unit * result.x + 0.0
    return Corner(values, np.abs(result.ineqlin.marginals))
