"""Policies that may be many rounds of policy iteration ahead of the present one."""

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import best_of, first_best, q_values
from mdp_core.errors import check_time
from mdp_core.model import MDP
from mdp_core.numerics.graphs import progress
from mdp_core.numerics.programs import lowest_corner
from mdp_core.ties import TIE, nearly_best, size_of_terms


def swept(model: MDP, gamma: float, values: Floats) -> Floats:
    """Sweeps of value iteration, for about the cost of one linear solve."""
    for _ in range(max(40, int(model.size**0.5) // 2)):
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


def by_linear_program(model: MDP, gamma: float, seconds: float) -> Ints | None:
    """The policy behind the smallest V with V(s) >= Q(s, a) for all pairs; None if time ran out."""
    corner = lowest_corner(model, gamma, np.ones(model.size), seconds)
    return first_best(model, corner.visits) if corner else None
