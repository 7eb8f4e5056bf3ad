"""Policies that may be many rounds of policy iteration ahead of the present one."""

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import best_of, first_best, q_values
from mdp_core.errors import check_time
from mdp_core.model import MDP
from mdp_core.numerics.graphs import progress
from mdp_core.ties import TIE, nearly_best, size_of_terms


def swept(model: MDP, gamma: float, values: Floats, effort: int = 1) -> Floats:
    """Sweeps of value iteration: for each unit of `effort`, about the cost of a linear solve."""
    for _ in range(effort * max(40, int(model.size**0.5) // 2)):
        check_time()
        values = best_of(model, q_values(model, gamma, values))
    return values


def roughly_best(model: MDP, gamma: float, values: Floats) -> Bools:
    """Like `greedy`, with ties wide enough to cover the rounding of many sweeps."""
    width = TIE * size_of_terms(model, gamma, values)
    return nearly_best(model, q_values(model, gamma, values), width)


def towards(model: MDP, goal: Bools, policy: Ints) -> Ints:
    """Head for the `goal` states. They, and states that can't reach them, keep `policy`."""
    steps, chance = progress(model, goal, np.ones(len(model.reward), dtype=bool))
    return np.where((steps > 0) & (steps < np.inf), first_best(model, chance), policy)
