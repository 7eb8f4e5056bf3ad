"""Models from other libraries: Gymnasium's tables and the MDP Toolbox's arrays."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from mdp_core.building import Fields, Row, fields_from_rows
from mdp_core.errors import ModelError

END = "end"
_GYMNASIUM_FORM = "P[state][action] must list (probability, next_state, reward, terminated)"


def fields_from_gymnasium(source: Any, start: Hashable | None = None) -> Fields:
    """See `MDP.from_gymnasium`."""
    environment = getattr(source, "unwrapped", source)
    table = getattr(environment, "P", source)
    chances = getattr(environment, "initial_state_distrib", None)
    if start is None and chances is not None:
        start = int(np.argmax(chances))
    states = dict(_entries(table))
    if isinstance(start, tuple) and isinstance(start[-1], dict):
        start = start[0]  # What env.reset() returns: the state, and some notes.
    # JSON turns keys into text, but leaves the next states as they were.
    by_text = {str(state): state for state in states}

    def rows() -> Iterator[Row]:
        for state, actions in states.items():
            for action, outcomes in _entries(actions):
                try:
                    for probability, target, reward, terminated in outcomes:
                        yield (
                            state,
                            action,
                            END if terminated else known(target),
                            probability,
                            reward,
                        )
                except (TypeError, ValueError):
                    raise ModelError(
                        f"State {state}, action {action}: {_GYMNASIUM_FORM}."
                    ) from None

    def known(state: Any) -> Hashable:
        return state if state in states else by_text.get(str(state), _key(state))

    if states.get(END):
        raise ModelError(f"The state {END} has actions, but that is where terminated steps lead.")
    return fields_from_rows(
        rows(), None if start is None else known(start), None, listed_first=states
    )


def _entries(container: Any) -> Iterable[tuple[Hashable, Any]]:
    if isinstance(container, Mapping):
        return ((_key(key), entry) for key, entry in container.items())
    if isinstance(container, list | tuple):
        return enumerate(container)
    raise ModelError(f"This has no table P of transitions. {_GYMNASIUM_FORM}.")


def _key(key: Any) -> Hashable:
    """A number that JSON has turned into text is that number again."""
    is_number = isinstance(key, str) and key.isdecimal() and len(key) < 19 and str(int(key)) == key
    return int(key) if is_number else key


def fields_from_arrays(transitions: Any, rewards: Any) -> Fields:
    """See `MDP.from_arrays`."""
    try:
        matrices = [sparse.coo_array(matrix, dtype=float) for matrix in transitions]
    except (TypeError, ValueError):
        matrices = []
    size = matrices[0].shape[0] if matrices else 0
    if not size or any(matrix.shape != (size, size) for matrix in matrices):
        raise ModelError("P must hold one square matrix for each action, all of the same size.")
    paid = _rewards_by_action(rewards, size, len(matrices))

    def rows() -> Iterator[Row]:
        for action, (matrix, pays) in enumerate(zip(matrices, paid, strict=True)):
            here, there = matrix.coords
            for state in np.setdiff1d(np.arange(size), here)[:1]:
                raise ModelError(f"Row {state} of P[{action}] sums to 0, not 1.")
            reward = pays[here] if pays.ndim == 1 else sparse.csr_array(pays)[here, there]
            columns = here.tolist(), [action] * len(here), there.tolist(), matrix.data, reward
            yield from zip(*columns, strict=True)

    return fields_from_rows(rows(), row_number=None, listed_first=range(size))


def _rewards_by_action(rewards: Any, states: int, actions: int) -> list[Any]:
    """For each action, a vector by state or a matrix by state and next state."""
    if sparse.issparse(rewards):
        rewards = rewards.toarray()
    elif hasattr(rewards, "__array__"):
        rewards = np.asarray(rewards)
    rule = (
        f"R must have the shape (S,), (S, A) or (A, S, S), where S is {states} and A is {actions}"
    )
    if isinstance(rewards, Mapping):
        raise ModelError(f"{rule}, and be an array or a list.")
    try:
        parts = [part if sparse.issparse(part) else np.array(part, float) for part in rewards]
        (inner,) = {part.shape for part in parts}
    except (TypeError, ValueError):
        raise ModelError(f"{rule}.") from None
    shape = (len(parts), *inner)
    is_list = not isinstance(rewards, np.ndarray) or rewards.dtype == object
    if shape == (states,):
        return [np.array(parts)] * actions
    if shape == (states, actions):
        table = np.array(parts)
        of_vectors = is_list and isinstance(rewards[0], np.ndarray)
        if of_vectors and states == actions and not np.array_equal(table, table.T):
            raise ModelError(
                "With as many states as actions, R could list either. Pass np.array(R) if it has a "
                "vector for each state, or np.array(R).T if it has one for each action."
            )
        return list(table.T)
    if shape == (actions, states, states):
        return parts
    if is_list and shape in ((actions, states), (actions, states, 1), (actions, 1, states)):
        return [sparse.coo_array(part).toarray().ravel() for part in parts]
    advice = " To transpose it, pass R.T." if shape == (actions, states) else ""
    raise ModelError(f"{rule}, not {shape}.{advice}")
