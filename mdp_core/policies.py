"""Policies. A deterministic one is an integer array: the pair that each state takes, or -1 in a
terminal state. A random one is a float array: the probability of each pair."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdp_core.errors import MDPError
from mdp_core.model import MDP, Bools, Floats, Ints

Policy = NDArray[Any]


def first_actions(model: MDP) -> Ints:
    """Take the first action everywhere. On a grid, that is "up"."""
    return np.where(model.terminal, -1, model.first_pair[:-1])


def uniform_policy(model: MDP) -> Floats:
    """Choose among each state's actions at random, every time."""
    return 1 / model.action_count[model.pair_state]


def drawn_policy(model: MDP, seed: int) -> Ints:
    """A deterministic policy whose actions were drawn at random, once."""
    draws = np.random.default_rng(seed).random(model.size)
    return first_actions(model) + (draws * model.action_count).astype(np.intp)


def named_policy(model: MDP, actions: Mapping[Hashable, Hashable]) -> Ints:
    """The policy that `actions` spells out as {state: action}. Other states take their first."""
    policy = first_actions(model)
    for state, action in actions.items():
        pair = model.pair(state, action)
        policy[model.pair_state[pair]] = pair
    return policy


def pair_weights(model: MDP, policy: Policy) -> Floats:
    """Either kind of policy as the probability of each pair."""
    if policy.dtype.kind == "f":
        return policy
    weights = np.zeros(model.pair_count)
    weights[policy[model.live]] = 1
    return weights


def chosen_by(model: MDP, q: Floats, policy: Policy) -> Floats:
    """The Q-value of the policy's action in each state; their average if it chooses at random."""
    chosen = np.bincount(model.pair_state, pair_weights(model, policy) * q, model.size)
    return np.asarray(chosen, dtype=float)


def check_policy(model: MDP, policy: Policy) -> None:
    live = model.live
    if policy.dtype.kind == "f" and policy.shape == (model.pair_count,):
        sums = np.add.reduceat(policy, model.first_pair[live])
        valid = (np.abs(sums - 1) < 1e-9) & (policy >= 0).all()
    elif policy.dtype.kind == "i" and policy.shape == (model.size,):
        valid = (model.first_pair[live] <= policy[live]) & (
            policy[live] < model.first_pair[live + 1]
        )
    else:
        raise MDPError("A policy holds a pair for each state, or a probability for each pair.")
    if not valid.all():
        state = model.states[live[valid.argmin()]]
        raise MDPError(f"The policy does not choose among the actions of state {state}.")


def marks(model: MDP, policy: Policy) -> Bools:
    """Mark the pairs that a policy may take."""
    return pair_weights(model, policy) > 0
