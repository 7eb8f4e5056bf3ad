"""The Bellman backup, and reading the best actions off its result."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.model import MDP


def backup(reward: Floats, transition: sparse.csr_array, values: Floats) -> Floats:
    """r + P V, with a row for each pair. Either `transition` or `values` includes the discount."""
    q = transition @ values
    q += reward
    return q


def q_values(model: MDP, gamma: float, values: Floats) -> Floats:
    """Q(s, a) = sum over s' of P(s' | s, a) [R(s, a, s') + gamma V(s')].

    `values` is V, in the order of `model.states`. The result has a number for each pair, and
    `model.by_pair` puts names to them. Russell and Norvig call this Q-VALUE.
    """
    return backup(model.expected_reward, model.transition, gamma * values)


def td_errors(reward: Any, gamma: Any, here: Any, there: Any) -> Any:
    """r + gamma V(s') - V(s), on floats or Decimals. Averaged over outcomes, it is Q(s, a) - V(s).

    The values are subtracted first, so that a small step between huge values keeps its digits.
    """
    return reward + gamma * (there - here) - (1 - gamma) * here


def best_of(model: MDP, q: Floats) -> Floats:
    """The largest Q-value in each state. Terminal states are worth 0."""
    values = np.zeros(model.size)
    if model.size > 200 and 0 < (width := model.actions_everywhere) <= 8:
        # The same, five times as fast: each state's first action, then its second, and so on.
        values[model.live] = reduce(np.maximum, q.reshape(-1, width).T)
    else:
        values[model.live] = np.maximum.reduceat(q, model.first_pair[model.live])
    return values


class Term(NamedTuple):
    """One outcome's part in a Q-value."""

    next_state: int
    probability: float
    reward: float
    next_value: float


def terms(model: MDP, values: Floats, pair: int) -> list[Term]:
    """The terms that `q_values` adds up for `model.pair(state, action)`, given V as `values`."""
    return [
        Term(
            int(model.next_state[outcome]),
            float(model.probability[outcome]),
            float(model.reward[outcome]),
            float(values[model.next_state[outcome]]),
        )
        for outcome in model.outcomes(pair)
    ]


def first_marked(model: MDP, marked: Bools) -> Ints:
    """The policy that takes each state's first marked pair; -1 where there is none."""
    pairs = np.flatnonzero(marked)[::-1]
    policy = np.full(model.size, -1)
    policy[model.pair_state[pairs]] = pairs
    return policy


def switched_to(model: MDP, policy: Ints, marked: Bools) -> Ints:
    """Keep the policy's pair where it is marked. Elsewhere take the first one that is."""
    return np.where(marked[policy] | model.terminal, policy, first_marked(model, marked))


def first_best(model: MDP, scores: Floats) -> Ints:
    """The policy that takes each state's highest-scoring pair, with no allowance for near-ties."""
    return first_marked(model, scores >= best_of(model, scores)[model.pair_state])


def greedy_policy(model: MDP, gamma: float, values: Floats) -> Ints:
    """pi(s) = arg max over a of Q(s, a)."""
    return first_best(model, q_values(model, gamma, values))
