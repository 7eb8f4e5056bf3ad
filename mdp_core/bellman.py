"""The Bellman backup, and reading the best actions off its result."""

from typing import NamedTuple

import numpy as np

from mdp_core.model import MDP, Bools, Floats, Ints

#: Two Q-values tie when they differ by less than this share of the numbers summed to get them.
TIE = 1e-11


def q_values(model: MDP, gamma: float, values: Floats) -> Floats:
    """Q(s, a) = sum over s' of P(s' | s, a) [R(s, a, s') + gamma V(s')], for every pair."""
    return model.expected_reward + model.transition @ (gamma * values)


def best_of(model: MDP, q: Floats) -> Floats:
    """The largest Q-value in each state. Terminal states are worth 0."""
    values = np.zeros(model.size)
    values[model.live] = np.maximum.reduceat(q, model.first_pair[model.live])
    return values


class Term(NamedTuple):
    """One outcome's part in a Q-value."""

    next_state: int
    probability: float
    reward: float
    next_value: float


def terms(model: MDP, values: Floats, pair: int) -> list[Term]:
    """The terms that `q_values` adds up for one pair."""
    return [
        Term(
            int(model.next_state[outcome]),
            float(model.probability[outcome]),
            float(model.reward[outcome]),
            float(values[model.next_state[outcome]]),
        )
        for outcome in model.outcomes(pair)
    ]


def greedy(model: MDP, gamma: float, values: Floats) -> Bools:
    """Mark every pair whose Q-value is the largest in its state, ties included.

    Ties are judged against the size of each pair's own terms, so values of 1e-20 are still
    told apart.
    """
    q = q_values(model, gamma, values)
    size = np.abs(model.expected_reward) + model.transition @ (gamma * np.abs(values))
    slack = np.where(size < np.inf, TIE / 2 * size, 0)
    return q + slack >= best_of(model, q - slack)[model.pair_state]


def first_marked(model: MDP, marked: Bools) -> Ints:
    """The policy that takes each state's first marked pair; -1 where there is none."""
    pairs = np.flatnonzero(marked)[::-1]
    policy = np.full(model.size, -1)
    policy[model.pair_state[pairs]] = pairs
    return policy


def first_best(model: MDP, scores: Floats) -> Ints:
    """The policy that takes each state's highest-scoring pair, with no allowance for near-ties."""
    return first_marked(model, scores >= best_of(model, scores)[model.pair_state])


def greedy_policy(model: MDP, gamma: float, values: Floats) -> Ints:
    return first_best(model, q_values(model, gamma, values))
