"""A model with two states that are not terminal. All its values are then one point of a plane.

A point is an array of two numbers, in the order of `model.live`.
"""

from itertools import islice, product
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.model import MDP
from mdp_core.numerics.merging import free_loops
from mdp_core.value_iteration import value_sweeps


def values_of(model: MDP, point: Floats) -> Floats:
    values = np.zeros(model.size)
    values[model.live] = point
    return values


def iterates(model: MDP, gamma: float, guess: Floats, rounds: int) -> Floats:
    """Row k is the point after k rounds of value iteration."""
    first = values_of(model, guess)
    return np.array([first, *islice(value_sweeps(model, gamma, first), rounds)])[:, model.live]


def every_policy(model: MDP) -> list[Ints]:
    policies = np.full((model.action_count[model.live].prod(), model.size), -1)
    policies[:, model.live] = list(product(*map(model.pairs, model.live)))
    return list(policies)


class Constraint(NamedTuple):
    """V(state) >= reward + weights @ point: one half-plane of the linear program."""

    state: int
    #: The action whose Q-value that is. None stands for resting for ever, at gamma 1.
    pair: int | None
    reward: float
    weights: Floats
    #: The same half-plane is normal @ point >= reward.
    normal: Floats

    def slack(self, point: Floats) -> float:
        """V(state) - Q. It is 0 on the line, rounding apart, and below 0 on its wrong side."""
        slack = float(self.normal @ point - self.reward)
        return slack if abs(slack) > 1e-11 * (np.abs(point).max() + abs(self.reward)) else 0.0


def constraints(model: MDP, gamma: float) -> list[Constraint]:
    def constraint(state: int, pair: int | None, reward: float, weights: Floats) -> Constraint:
        return Constraint(state, pair, reward, weights, (model.live == state) - weights)

    weights = gamma * model.transition[:, model.live].toarray()
    rows = zip(model.pair_state.tolist(), model.expected_reward.tolist(), weights, strict=True)
    found = [constraint(state, pair, *q) for pair, (state, *q) in enumerate(rows)]
    resting = np.unique(model.pair_state[free_loops(model)]).tolist() if gamma == 1 else []
    return found + [constraint(state, None, 0.0, np.zeros(2)) for state in resting]
