"""Policies: by name for people, and as arrays for the algorithms.

As an array, a deterministic policy holds integers: the pair that each state takes, or -1 in a
terminal state. A random one holds floats: the probability of each pair.
"""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import first_marked
from mdp_core.errors import MDPError
from mdp_core.model import MDP

#: How far from 1 a state's probabilities may sum. float32 is good to about 1e-7.
SUM_TOLERANCE = 1e-5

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
    - a list or an array of actions, in the order of `model.states`, such as `Q.argmax(axis=1)`. If
      all states offer the same actions, these may be given by position, from 0;
    - an array of pairs, such as a solution's `policy`.

    To choose at random, give in place of an action {action: probability}, a list of equally likely
    actions, or a row of floats: the probability of each of the state's actions.
    """
    if isinstance(policy, Mapping):
        return _from_names(model, policy)
    if not isinstance(policy, Sequence | np.ndarray):
        raise MDPError(f"Give the policy as {{state: action}}, not as {policy!r:.40}.")
    is_array = isinstance(policy, np.ndarray)
    if isinstance(policy, np.ndarray) and policy.ndim == 2 and policy.dtype.kind in "biu":
        policy = policy.astype(float) if (policy.sum(axis=1) == 1).all() else policy

    by_pairs = _by_pairs(model, policy)
    if is_array and by_pairs is not None and not _could_be_actions(model, by_pairs):
        return by_pairs
    by_position = _by_position(model, policy)
    try:
        named = _from_names(model, _by_state(model, policy))
    except MDPError:
        if by_pairs is not None or by_position is not None:
            return next(each for each in (by_pairs, by_position) if each is not None)
        if is_array and np.shape(policy) == (model.pair_count,) != (model.size,):
            return _normalised(model, np.asarray(policy, float))  # To say which state is at fault.
        raise

    def differs(other: Policy | None) -> bool:
        weights = pair_weights(model, named)
        return other is not None and not np.array_equal(pair_weights(model, other), weights)

    if by_pairs is not None and differs(by_pairs):
        if not is_array or model.terminal.any():
            raise MDPError("These numbers could be actions or pairs. Give {state: action}.")
        # Only in a tiny model. It may well be a solution's `policy`, which must never be refused.
        warnings.warn(
            "This array was read as pairs. For actions, give {state: action}.", stacklevel=3
        )
        return by_pairs
    if is_array and differs(by_position):
        raise MDPError("These numbers could be actions or their positions. Give {state: action}.")
    return named


def _by_pairs(model: MDP, policy: Policy | Sequence[Any]) -> Policy | None:
    """The policy as an array, if it has a pair for each state or a probability for each pair."""
    with suppress(ValueError):
        array, live, first = np.asarray(policy), model.live, model.first_pair
        if array.dtype.kind == "f" and array.shape == (model.pair_count,):
            return _normalised(model, array)
        if array.dtype.kind == "i" and array.shape == (model.size,):
            is_valid = (first[live] <= array[live]) & (array[live] < first[live + 1])
            return array if is_valid.all() else None
    return None


def _could_be_actions(model: MDP, pairs: Policy) -> bool:
    """A quick test: pairs hold -1 for a terminal state, and their numbers outgrow the actions'."""
    return pairs.dtype.kind == "i" and pairs.min() >= 0 and int(pairs.max()) in model.actions


def _by_position(model: MDP, policy: Policy | Sequence[Any]) -> Ints | None:
    """Numbers as positions among the actions, if all states offer the same ones in one order."""
    count = len(model.actions)
    is_uniform = np.array_equal(model.pair_action, np.arange(len(model.live) * count) % count)
    with suppress(ValueError):
        array = np.asarray(policy)
        if is_uniform and array.dtype.kind in "iuf":
            positions = array[model.live] if array.shape == (model.size,) else array
            if positions.shape == model.live.shape and np.isin(positions, range(count)).all():
                pairs = first_actions(model)
                pairs[model.live] += positions.astype(np.intp)
                return pairs
    return None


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
    weights = _normalised(model, weights)
    return weights if ((weights > 0) & (weights < 1)).any() else first_marked(model, weights > 0)


def _chances(model: MDP, state: int, choice: Any) -> Mapping[Any, Any]:
    """One state's choice as {action: probability}."""
    if isinstance(choice, Mapping):
        return choice
    if isinstance(choice, np.ndarray | np.generic):
        choice = choice.tolist()
    if not isinstance(choice, list):
        return {choice: 1}
    actions = [model.action_of(pair) for pair in model.pairs(state)]
    is_numbered = all(isinstance(action, Integral) for action in actions)
    if is_numbered and len(choice) > len(actions) and any(type(p) is float for p in choice):
        # A row with a column for every action, including those that this state doesn't offer.
        return {action: chance for action, chance in enumerate(choice) if chance}
    is_row = len(choice) == len(actions) and all(isinstance(entry, Real) for entry in choice)
    are_names = all(
        entry in actions and not isinstance(entry, float | np.floating) for entry in choice
    )
    if is_row and not are_names:
        return dict(zip(actions, choice, strict=True))
    if is_row and len(actions) > 1 and sum(choice) == 1:
        raise MDPError(
            f"In state {model.states[state]}, {choice} could be actions or their probabilities. "
            "Give {action: probability}."
        )
    return {action: 1 / len(choice) for action in choice}


def _normalised(model: MDP, weights: NDArray[Any]) -> Floats:
    """Check that each state's probabilities sum to 1, and take out any rounding to float32."""
    weights, first = np.asarray(weights, float), model.first_pair[model.live]
    sums, least = (way.reduceat(weights, first) for way in (np.add, np.minimum))
    is_valid = (np.abs(sums - 1) < SUM_TOLERANCE) & (least >= 0)
    if not is_valid.all():
        state = model.states[model.live[is_valid.argmin()]]
        raise MDPError(
            f"The policy does not choose among the actions of state {state}. Name one of them, or "
            f"give them probabilities that sum to 1, not {sums[is_valid.argmin()]:.6g}."
        )
    return weights / np.repeat(sums, model.action_count[model.live])


def policy_by_name(model: MDP, policy: PolicyLike) -> dict[Hashable, Any]:
    """{state: action} or, if it is random, {state: {action: probability}}. No terminal states."""
    # Solutions name their own policies here, so an array of pairs is taken with no warning.
    pairs = _by_pairs(model, policy) if isinstance(policy, np.ndarray) else None
    policy = as_policy(model, policy) if pairs is None or model.terminal.any() else pairs
    if policy.dtype.kind == "i":
        return {model.states[s]: model.action_of(policy[s]) for s in model.live.tolist()}
    return {
        state: {action: chance for action, chance in chances.items() if chance}
        for state, chances in model.by_pair(policy).items()
    }


def pair_weights(model: MDP, policy: Policy) -> Floats:
    """The probability with which a policy, deterministic or random, takes each pair."""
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
