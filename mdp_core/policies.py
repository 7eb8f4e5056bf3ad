"""Policies: by name for people, and as arrays for the algorithms.

As an array, a deterministic policy holds integers: the pair that each state takes, or -1 in a
terminal state. A random one holds floats: the probability of each pair.
"""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import first_marked
from mdp_core.errors import MDPError
from mdp_core.model import MDP

Policy = NDArray[Any]
#: Any of the forms that `as_policy` takes.
PolicyLike = Policy | Mapping[Any, Any] | Sequence[Any]


def first_actions(model: MDP) -> Ints:
    """Take the first action everywhere. On a grid, that is "up"."""
    return np.where(model.terminal, -1, model.first_pair[:-1])


def last_actions(model: MDP) -> Ints:
    return np.where(model.terminal, -1, model.first_pair[1:] - 1)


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

    - {state: action}. States with no choice to make may be left out;
    - a list of actions, in the order of `model.states`;
    - an array of pairs, such as a solution's `policy`.

    To choose at random, give in place of an action {action: probability}, a list of equally likely
    actions, or a row of floats: the probability of each of the state's actions.
    """
    if isinstance(policy, Mapping):
        return _from_names(model, policy)
    if not isinstance(policy, Sequence | np.ndarray):
        raise MDPError(f"Give the policy as {{state: action}}, not as {policy!r:.40}.")
    if isinstance(policy, np.ndarray) and policy.ndim == 1 and policy.dtype.kind in "if":
        return _checked(model, policy)

    # A list of numbers may be an array's `tolist()`.
    pairs = None
    with suppress(MDPError, ValueError):
        pairs = _checked(model, np.asarray(policy))
    try:
        named = _from_names(model, _by_state(model, policy))
    except MDPError:
        if pairs is None:
            raise
        return pairs
    if pairs is not None and (pair_weights(model, pairs) != pair_weights(model, named)).any():
        raise MDPError("These numbers could be actions or pairs. Give {state: action} or an array.")
    return named


def _by_state(model: MDP, choices: Policy | Sequence[Any]) -> dict[Hashable, Any]:
    if len(choices) not in (model.size, len(model.live)):
        raise MDPError(f"The policy lists {len(choices)} actions for {model.size} states.")
    states = range(model.size) if len(choices) == model.size else model.live.tolist()
    return dict(zip((model.states[state] for state in states), choices, strict=True))


def _from_names(model: MDP, choices: Mapping[Any, Any]) -> Policy:
    weights = np.where(model.action_count[model.pair_state] == 1, 1.0, 0.0)
    for name, choice in choices.items():
        if not model.terminal[state := model.position(name)]:
            for action, chance in _chances(model, state, choice).items():
                weights[model.pair(name, action)] = chance
    _checked(model, weights)
    return weights if ((weights > 0) & (weights < 1)).any() else first_marked(model, weights > 0)


def _chances(model: MDP, state: int, choice: Any) -> Mapping[Any, Any]:
    """One state's choice as {action: probability}."""
    if isinstance(choice, Mapping):
        return choice
    if not isinstance(choice, list | np.ndarray):
        return {choice: 1}
    actions = [model.action_of(pair) for pair in model.pairs(state)]
    is_row = len(choice) == len(actions) and all(isinstance(entry, Real) for entry in choice)
    are_names = all(entry in actions and not isinstance(entry, float) for entry in choice)
    if is_row and not are_names:
        return dict(zip(actions, choice, strict=True))
    if is_row and len(actions) > 1 and sum(choice) == 1:
        raise MDPError(
            f"In state {model.states[state]}, {choice} could be actions or their probabilities. "
            "Give {action: probability}."
        )
    return {action: 1 / len(choice) for action in choice}


def _checked(model: MDP, policy: Policy) -> Policy:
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
    return policy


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
