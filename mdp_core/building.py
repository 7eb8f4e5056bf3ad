"""Lay out rows as the fields of a model, checking them on the way."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from mdp_core.arrays import Floats, Ints, offsets
from mdp_core.errors import ModelError
from mdp_core.remarks import some

SUM_TOLERANCE = 0.005
FLOAT_ROUNDING = 1e-9
LARGEST_REWARD = 1e100

Row = tuple[Hashable, Hashable, Hashable, float, float]
#: The arguments of `MDP`.
Fields = dict[str, Any]
#: What to call the row at each position in a message. None if the caller never saw any rows.
RowNumber = Callable[[int], int] | None


def fields_from_rows(
    rows: Iterable[Sequence[Any]],
    start: Hashable | None = None,
    row_number: RowNumber = lambda position: position + 1,
    listed_first: Iterable[Hashable] = (),
) -> Fields:
    """See `MDP.from_rows`."""

    def fault(problem: str, *positions: int) -> ModelError:
        if row_number is None:
            return ModelError(f"In the model, {problem}.")
        numbers = [row_number(position) for position in positions]
        rows = "Row" if len(numbers) == 1 else "Rows"
        return ModelError(f"{rows} {some(numbers, len(numbers))}: {problem}.", numbers[0])

    def move(position: int) -> str:
        return (
            f"state {list(states)[codes[3 * position]]}, action "
            f"{list(actions)[codes[3 * position + 1]]}"
        )

    states = {name: state for state, name in enumerate(listed_first)}
    actions: dict[Hashable, int] = {}
    # Typed arrays keep a table of millions of rows to a few bytes a cell.
    codes, numbers = array("q"), array("d")
    fixed_order = bool(states)
    for position, row in enumerate(rows):
        try:
            state, action, next_state, probability, reward = row
            numbers.extend((float(probability), float(reward)))
            codes.append(states.setdefault(state, len(states)))
            codes.append(actions.setdefault(action, len(actions)))
            codes.append(states.setdefault(next_state, len(states)))
        except (TypeError, ValueError, OverflowError):
            raise fault(
                "expected three names and two numbers (state, action, next_state, probability, "
                f"reward), but found {row!r:.80}",
                position,
            ) from None
    if not codes:
        raise ModelError("The table has no rows of transitions.")
    source, action_code, target = np.frombuffer(codes, np.int64).reshape(-1, 3).T
    probabilities, rewards = np.frombuffer(numbers).reshape(-1, 2).T
    _check_numbers(probabilities, rewards, fault, move)

    names = tuple(states)
    if not fixed_order:
        order = np.argsort(_first_row(source, len(names)), kind="stable")
        rank = np.argsort(order)
        names, source, target = tuple(names[s] for s in order), rank[source], rank[target]
    if start is not None and start not in states:
        raise ModelError(f"The start state {start} is not in the table.")

    # Group rows by state, then by action in the order that the state lists them.
    keys, pair_code = np.unique(source * len(actions) + action_code, return_inverse=True)
    pair_row = _first_row(pair_code, len(keys))[pair_code]
    order = np.lexsort((pair_row, source))
    pair_start = np.flatnonzero(np.diff(pair_row[order], prepend=-1))
    first_rows, probabilities = order[pair_start], probabilities[order]
    sizes = np.diff(pair_start, append=len(order))

    sums = np.add.reduceat(probabilities, pair_start)
    for pair in np.flatnonzero(np.abs(sums - 1) > SUM_TOLERANCE + FLOAT_ROUNDING)[:1]:
        at = order[pair_start[pair] :][: sizes[pair]].tolist()
        total = f"{sums[pair]:.6g}"
        raise fault(f"the probabilities for {move(at[0])} sum to {total}, not 1", *at)
    # Sums that are 1 to the last few bits stay untouched, so a saved model reloads bit for bit.
    probabilities /= np.repeat(np.where(np.abs(sums - 1) > 1e-14, sums, 1), sizes)
    possible = probabilities > 0
    noticeable = np.flatnonzero(np.abs(sums - 1) > FLOAT_ROUNDING)
    return {
        "states": names,
        "actions": tuple(actions),
        "first_pair": offsets(np.bincount(source[first_rows], minlength=len(names))),
        "pair_action": action_code[first_rows],
        "first_outcome": offsets(np.add.reduceat(possible.astype(np.intp), pair_start)),
        "next_state": target[order[possible]],
        "probability": probabilities[possible],
        "reward": rewards[order[possible]],
        "start": 0 if start is None else names.index(start),
        "rescaled": tuple(zip(noticeable.tolist(), sums[noticeable].tolist(), strict=True)),
    }


def _first_row(codes: Ints, count: int) -> Ints:
    first = np.full(count, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first


def _check_numbers(
    probability: Floats,
    reward: Floats,
    fault: Callable[[str, int], ModelError],
    move: Callable[[int], str],
) -> None:
    checks = (
        (
            probability,
            (probability >= 0) & (probability <= 1 + SUM_TOLERANCE),
            "the probability for {} must be between 0 and 1",
        ),
        (
            reward,
            np.abs(reward) <= LARGEST_REWARD,
            f"the reward for {{}} must be a finite number, at most {LARGEST_REWARD:g} in size",
        ),
    )
    for column, valid, rule in checks:
        if not valid.all():
            position = int(valid.argmin())
            raise fault(f"{rule.format(move(position))}, not {column[position]:g}", position)
