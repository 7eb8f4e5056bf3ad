"""Models from other libraries: Gymnasium's tables, and arrays as in MDP Toolbox or QuantEcon."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from mdp_core.arrays import Floats, Ints
from mdp_core.building import Fields, SumError, fields_from_rows
from mdp_core.errors import ModelError

END = "end"
_GYMNASIUM_FORM = "P[state][action] must list (probability, next_state, reward, terminated)"
#: Wrappers whose `step` and `reset` only check, record, draw or count.
_PASSIVE_WRAPPERS = {
    *("Wrapper", "OrderEnforcing", "PassiveEnvChecker", "TimeLimit", "Autoreset"),
    *("RecordEpisodeStatistics", "RecordVideo", "RenderCollection", "HumanRendering"),
}
#: For each layout of P, which of its axes are the action, the state and the next state.
_AXES = {"ASS": (0, 1, 2), "SAS": (1, 0, 2), "SSA": (2, 0, 1)}
_LAYOUTS = 'layout="ASS" (MDP Toolbox), "SAS" (QuantEcon) or "SSA"'


def fields_from_gymnasium(source: Any, start: Hashable | None = None) -> Fields:
    """See `MDP.from_gymnasium`."""
    environment = getattr(source, "unwrapped", source)
    table = getattr(environment, "P", source)
    states = dict(_entries(table))
    remarks = [] if table is source else [*_check_wrappers(source), *_check_rules(environment)]
    chances = getattr(environment, "initial_state_distrib", None)
    if start is None and chances is not None:
        start = int(np.argmax(chances))
        if (count := np.count_nonzero(chances)) > 1:
            remarks.append(f"The environment starts in any of {count} states. Here it is {start}.")
    if isinstance(start, tuple) and isinstance(start[-1], dict):
        start = start[0]  # What env.reset() returns: the state, and some notes.
    # JSON turns keys into text, but leaves the next states as they were.
    by_text = {str(state): state for state in states}

    def known(state: Any) -> Hashable:
        return state if state in states else by_text.get(str(state), _key(state))

    if states.get(END):
        raise ModelError(f"The state {END} has actions, but that is where terminated steps lead.")
    rows, final = [], set()
    for state, action, target, probability, reward, terminated in gymnasium_outcomes(states):
        try:
            rows.append((state, action, END if terminated else known(target), probability, reward))
        except TypeError:
            raise _malformed(state, action) from None
        if terminated and probability and str(target) != str(state):
            final.add(by_text.get(str(target)))
    fields = fields_from_rows(rows, None if start is None else known(start), None, states)
    return _remarked(fields, remarks) | {"final_states": frozenset(final)}


def gymnasium_outcomes(table: Any) -> Iterator[tuple[Any, ...]]:
    """P as rows of (state, action, next_state, probability, reward, terminated)."""
    for state, actions in _entries(table):
        for action, outcomes in _entries(actions):
            try:
                for probability, target, reward, terminated in outcomes:
                    yield state, action, target, probability, reward, terminated
            except TypeError, ValueError:
                raise _malformed(state, action) from None


def _malformed(state: Hashable, action: Hashable) -> ModelError:
    return ModelError(f"State {state!s:.40}, action {action!s:.40}: {_GYMNASIUM_FORM}.")


def _check_wrappers(wrapper: Any) -> Iterator[str]:
    """Refuse a wrapper that can change what the agent sees, does or earns. Remark on a limit."""
    limits = []
    while wrapper is not getattr(wrapper, "unwrapped", wrapper):
        owners = {method.__qualname__.split(".")[0] for method in (wrapper.step, wrapper.reset)}
        if not owners <= _PASSIVE_WRAPPERS:
            raise ModelError(
                f"The wrapper {type(wrapper).__name__} changes the environment, and the table P "
                "doesn't hold that change. To import it without, pass env.unwrapped."
            )
        if "TimeLimit" in owners:
            limits.append(wrapper._max_episode_steps)
        wrapper = wrapper.env
    if limits:
        yield (
            f"The environment cuts episodes off after {min(limits)} steps, and the model doesn't. "
            f"For values under that limit, use finite_horizon with horizon={min(limits)}."
        )


def _check_rules(environment: Any) -> Iterator[str]:
    """Refuse a rule that `step` adds to P. Remark on a `step` that isn't Gymnasium's own."""
    without = "To import it without, pass env.unwrapped.P."
    is_fickle = getattr(environment, "fickle_passenger", False)
    if is_fickle and getattr(environment, "fickle_probability", 1):
        raise ModelError(f"The table P doesn't hold the rule fickle_passenger. {without}")
    owners = [kind for kind in type(environment).__mro__ if "step" in vars(kind)]
    is_builtin = [".envs.toy_text." in kind.__module__ for kind in owners]
    if any(is_builtin[1:]) and not is_builtin[0]:
        raise ModelError(
            f"{owners[0].__name__} has a step method of its own, and the table P may not hold its "
            f"rules. {without}"
        )
    if owners and not is_builtin[0]:
        yield f"Only the table P was read, and no rule that {owners[0].__name__}.step adds to it."


def _entries(container: Any) -> Iterable[tuple[Hashable, Any]]:
    if isinstance(container, Mapping):
        return ((_key(key), entry) for key, entry in container.items())
    if isinstance(container, list | tuple):
        return enumerate(container)
    raise ModelError(f"This has no table P of transitions. {_GYMNASIUM_FORM}.")


def _key(key: Any) -> Hashable:
    """Undo what JSON does to an integer key: "3" becomes 3."""
    is_number = isinstance(key, str) and key.isdecimal() and len(key) < 19 and str(int(key)) == key
    return int(key) if is_number else key


def _remarked(fields: Fields, remarks: list[str]) -> Fields:
    return fields | {"file_remarks": (*remarks, *fields.get("file_remarks", ()))}


def fields_from_arrays(transitions: Any, rewards: Any, layout: str | None = None) -> Fields:
    """See `MDP.from_arrays`."""
    try:
        slices = [sparse.coo_array(matrix, dtype=float) for matrix in transitions]
        ((height, width),) = {matrix.shape for matrix in slices}
    except TypeError, ValueError:
        raise ModelError(
            "P must have three axes, such as one square matrix for each action, all of one size."
        ) from None
    shape = (len(slices), height, width)
    fitting = _layouts_that_fit(shape, layout)
    axes = _AXES[fitting[0]]
    actions, states = shape[axes[0]], shape[axes[1]]

    firsts = np.repeat(np.arange(len(slices)), [matrix.nnz for matrix in slices])
    index = np.vstack([firsts, np.hstack([matrix.coords for matrix in slices])])
    action, state, target = index[list(axes)]
    # An action with no outcomes gets one of probability 0, so that its reward or sum is checked.
    empty = np.setdiff1d(np.arange(actions * states), action * states + state)
    action, state, target = np.hstack(
        [[action, state, target], [empty // states, empty % states, empty % states]]
    )
    probability = np.concatenate([*(matrix.data for matrix in slices), np.zeros(len(empty))])
    reward = _rewards_at(rewards, shape, axes, np.array([action, state, target]))

    order = np.argsort(action, kind="stable")
    columns = (column[order].tolist() for column in (state, action, target, probability, reward))
    assumed = (
        f"With as many states as actions, the shape of P doesn't tell its layout. It was read as "
        f"(A, S, S). To say which it is, pass {_LAYOUTS}."
    )
    remarks = [assumed] if len(fitting) > 1 and states > 1 else []
    try:
        fields = fields_from_rows(zip(*columns, strict=True), None, None, range(states))
    except SumError as error:
        read_as = remarks[0] if remarks else f"P was read as ({', '.join(fitting[0])})."
        raise ModelError(f"{error} {read_as}") from None
    return _remarked(fields, remarks)


def _layouts_that_fit(shape: tuple[int, int, int], layout: str | None) -> list[str]:
    """Those in which the two axes of states are equally long. "(S, A, S)" may stand for "SAS"."""
    named = [*_AXES] if layout is None else ["".join(filter(str.isalpha, str(layout).upper()))]
    if named[0] not in _AXES:
        raise ModelError(f"There is no layout {layout!r}. Pass {_LAYOUTS}.")
    fitting = [name for name in named if shape[_AXES[name][1]] == shape[_AXES[name][2]]]
    if not fitting or 0 in shape:
        wanted = " or ".join(f"({', '.join(name)})" for name in named)
        raise ModelError(f"P has the shape {shape}, which is not {wanted}.")
    return fitting


def _rewards_at(rewards: Any, full: tuple[int, ...], axes: tuple[int, ...], moves: Ints) -> Floats:
    """The reward of each move, a column of (action, state, next state). `full` is P's shape."""
    actions, states = full[axes[0]], full[axes[1]]
    action, state, _ = moves
    if sparse.issparse(rewards):
        rewards = rewards.toarray()
    elif hasattr(rewards, "__array__"):
        rewards = np.asarray(rewards)
    rule = (
        f"R must have the shape (S,), (S, A) or that of P, where S is {states} and A is {actions}"
    )
    if isinstance(rewards, Mapping):
        raise ModelError(f"{rule}, and be an array or a list.")
    try:
        parts = [part if sparse.issparse(part) else np.array(part, float) for part in rewards]
        (inner,) = {part.shape for part in parts}
    except TypeError, ValueError:
        raise ModelError(f"{rule}.") from None
    shape = (len(parts), *inner)
    is_list = not isinstance(rewards, np.ndarray) or rewards.dtype == object
    if shape == (states,):
        return np.array(parts)[state]
    if shape == (states, actions):
        table = np.array(parts)
        of_vectors = is_list and isinstance(rewards[0], np.ndarray)
        if of_vectors and states == actions and not np.array_equal(table, table.T):
            raise ModelError(
                "With as many states as actions, R could list either. Pass np.array(R) if it has a "
                "vector for each state, or np.array(R).T if it has one for each action."
            )
        return table[state, action]
    if shape == full:
        first, row, column = moves[np.argsort(axes)]
        if not any(map(sparse.issparse, parts)):
            return np.array(parts)[first, row, column]
        stacked = sparse.vstack([sparse.csr_array(part) for part in parts], format="csr")
        return stacked[first * full[1] + row, column]
    if is_list and shape in ((actions, states), (actions, states, 1), (actions, 1, states)):
        return np.array([sparse.coo_array(part).toarray().ravel() for part in parts])[action, state]
    advice = " To transpose it, pass R.T." if shape == (actions, states) else ""
    raise ModelError(f"{rule}, not {shape}.{advice}")
