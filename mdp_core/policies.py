"""Policies: by name for people, and as arrays for the algorithms.

As an array, a deterministic policy holds integers: the pair that each state takes, or -1 in a
terminal state. A random one holds floats: the probability of each pair.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdp_core.errors import MDPError
from mdp_core.model import MDP, Bools, Floats, Ints

Policy = NDArray[Any]
#: Any of the forms that `as_policy` takes.
PolicyLike = Policy | Mapping[Any, Any] | Sequence[Any]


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


def as_policy(model: MDP, policy: PolicyLike) -> Policy:
    """Check a policy, and give it as an array. It may be:

    - {state: action}, with {action: probability} or a list of equally likely actions wherever it
      chooses at random. States with no choice to make may be left out;
    - a list of actions, in the order of `model.states`;
    - an array, such as a solution's `policy`.
    """
    if isinstance(policy, Mapping):
        array = _from_names(model, policy)
    elif not isinstance(policy, Sequence | np.ndarray):
        raise MDPError(f"Give the policy as {{state: action}}, not as {policy!r:.40}.")
    elif _holds_names(model, policy):
        if len(policy) not in (model.size, len(model.live)):
            raise MDPError(f"The policy lists {len(policy)} actions for {model.size} states.")
        states = range(model.size) if len(policy) == model.size else model.live.tolist()
        array = _from_names(
            model, dict(zip((model.states[s] for s in states), policy, strict=True))
        )
    else:
        array = np.asarray(policy)
    _check(model, array)
    return array


def _holds_names(model: MDP, policy: Policy | Sequence[Any]) -> bool:
    """An array of numbers holds pairs. A list of numbers does too, unless they name actions."""
    if not all(isinstance(entry, int | float | np.number) for entry in policy[:1]):
        return True
    return not isinstance(policy, np.ndarray) and set(policy[: len(model.live)]) <= {*model.actions}


def _from_names(model: MDP, choices: Mapping[Any, Any]) -> Policy:
    weights, named = np.zeros(model.pair_count), np.zeros(model.size, dtype=bool)
    for name, choice in choices.items():
        state = model.position(name)
        if model.terminal[state]:
            continue
        if isinstance(choice, list):
            choice = {action: 1 / len(choice) for action in choice}
        for action, chance in choice.items() if isinstance(choice, Mapping) else [(choice, 1)]:
            weights[model.pair(name, action)] = chance
        named[state] = True
    weights[model.first_pair[:-1][~named & (model.action_count == 1)]] = 1
    taken = np.flatnonzero(weights)
    if not (np.array_equal(model.pair_state[taken], model.live) and (weights[taken] == 1).all()):
        return weights
    policy = first_actions(model)
    policy[model.live] = taken
    return policy


def _check(model: MDP, policy: Policy) -> None:
    live, first = model.live, model.first_pair
    if policy.dtype.kind == "f" and policy.shape == (model.pair_count,):
        sums, least = (way.reduceat(policy, first[live]) for way in (np.add, np.minimum))
        valid = (np.abs(sums - 1) < 1e-9) & (least >= 0)
        rule = "Name one of them, or give them probabilities that sum to 1."
    elif policy.dtype.kind == "i" and policy.shape == (model.size,):
        valid = (first[live] <= policy[live]) & (policy[live] < first[live + 1])
        rule = "An array holds pairs: for action numbers, pass a list or {state: action}."
    else:
        raise MDPError(
            "Give the policy as {state: action}, as a list of actions, or as an array with a pair "
            "for each state or a probability for each pair."
        )
    if not valid.all():
        state = model.states[live[valid.argmin()]]
        raise MDPError(f"The policy does not choose among the actions of state {state}. {rule}")


def policy_by_name(model: MDP, policy: PolicyLike) -> dict[Hashable, Any]:
    """{state: action} or, if it is random, {state: {action: probability}}. No terminal states."""
    policy = as_policy(model, policy)
    if policy.dtype.kind == "i":
        return {model.states[s]: model.action_of(policy[s]) for s in model.live.tolist()}
    return {
        state: {action: chance for action, chance in chances.items() if chance}
        for state, chances in model.by_pair(policy).items()
    }


def pair_weights(model: MDP, policy: Policy) -> Floats:
    """Either kind of array as the probability of each pair."""
    if policy.dtype.kind == "f":
        return policy
    weights = np.zeros(model.pair_count)
    weights[policy[model.live]] = 1
    return weights


def chosen_by(model: MDP, q: Floats, policy: Policy) -> Floats:
    """The Q-value of the policy's action in each state; their average if it chooses at random."""
    chosen = np.bincount(model.pair_state, pair_weights(model, policy) * q, model.size)
    return np.asarray(chosen, dtype=float)


def marks(model: MDP, policy: Policy) -> Bools:
    """Mark the pairs that a policy may take."""
    return pair_weights(model, policy) > 0
