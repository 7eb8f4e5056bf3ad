"""Policies that may be far better than the present one, for when improvement only creeps along.

On a long chain, each round of policy iteration can put right just one more state.
"""

import numpy as np
from scipy import sparse

from mdp_core.arrays import Ints
from mdp_core.bellman import first_best
from mdp_core.errors import time_left
from mdp_core.model import MDP
from mdp_core.numerics.graphs import owners, progress
from mdp_core.numerics.undiscounted import resting_pairs


def towards_the_best_reward(model: MDP, policy: Ints) -> Ints:
    """Make straight for the largest reward. States that can't get there keep to `policy`."""
    largest = model.expected_reward == model.expected_reward.max()
    goal = owners(model, largest)
    steps, chance = progress(model, goal, np.ones(len(model.reward), dtype=bool))
    return np.where(steps < np.inf, first_best(model, chance + largest), policy)


def by_linear_program(model: MDP, gamma: float, seconds: float) -> Ints | None:
    """The policy behind the smallest V with V(s) >= Q(s, a) for all pairs; None if time ran out."""
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    pairs = np.arange(model.pair_count)
    own = sparse.csr_array((np.ones(len(pairs)), (pairs, model.pair_state)), model.transition.shape)
    resting = resting_pairs(model) if gamma == 1 else np.zeros(len(pairs), dtype=bool)
    lowest = np.full(model.size, -np.inf)
    lowest[model.pair_state[resting]] = 0
    result = linprog(
        np.ones(len(model.live)),
        (gamma * model.transition - own)[:, model.live],
        -model.expected_reward / (np.abs(model.expected_reward).max() or 1),
        bounds=np.column_stack([lowest, np.full(model.size, np.inf)])[model.live],
        options={"time_limit": max(0, min(seconds, time_left()))},
    )
    if not result.success:
        return None
    # The dual solution counts how often each pair is taken: at least once, unless its state rests.
    return first_best(model, np.maximum(-result.ineqlin.marginals, resting / 2))
