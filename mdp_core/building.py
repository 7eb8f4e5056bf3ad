"""Check rows of transitions, and turn them into the arrays of an `MDP`."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.errors import ModelError
from mdp_core.remarks import quoted, some

SUM_TOLERANCE = 0.005
FLOAT_ROUNDING = 1e-9
LARGEST_REWARD = 1e100

Row = tuple[Hashable, Hashable, Hashable, float, float]
#: The arguments of `MDP`.
Fields = dict[str, Any]
#: What to call the row at each position in a message. None if the caller never saw any rows.
RowNumber = Callable[[int], int] | None


class SumError(ModelError):
    """An action's probabilities don't sum to 1."""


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
        numbers = list(dict.fromkeys(map(row_number, positions)))
        rows = "Row" if len(numbers) == 1 else "Rows"
        return ModelError(f"{rows} {some(numbers, len(numbers))}: {problem}.", numbers[0])

    def move(position: int) -> str:
        return "state {}, action {}".format(*pair_names(position))

    states = {name: state for state, name in enumerate(listed_first)}
    actions: dict[Hashable, int] = {}
    # Typed arrays keep a table of millions of rows to a few bytes a cell.
    codes, numbers = array("q"), array("d")
    listed_count = len(states)
    for position, row in enumerate(rows):
        try:
            state, action, next_state, probability, reward = row
            numbers.extend((float(probability), float(reward)))
            codes.append(states.setdefault(state, len(states)))
            codes.append(actions.setdefault(action, len(actions)))
            codes.append(states.setdefault(next_state, len(states)))
        except TypeError, ValueError, OverflowError:
            raise fault(
                "expected three names and two numbers (state, action, next_state, probability, "
                f"reward), but found {row!r:.80}",
                position,
            ) from None
    if not codes:
        raise ModelError("The table has no rows of transitions.")
    source, action_code, target = np.frombuffer(codes, np.int64).reshape(-1, 3).T
    probabilities, rewards = np.frombuffer(numbers).reshape(-1, 2).T
    names = listed = tuple(states)
    action_names = tuple(actions)

    def pair_names(position: int) -> tuple[Hashable, Hashable]:
        return listed[codes[3 * position]], action_names[codes[3 * position + 1]]

    if np.isneginf(rewards).any():
        is_kept, barred = _offered(source * len(actions) + action_code, probabilities, rewards)
        for position in np.flatnonzero(~np.isin(source, source[is_kept]))[:1].tolist():
            state = pair_names(position)[0]
            problem = f"every action of state {state} has a reward of -inf, so it offers none"
            raise fault(problem, position)
        kept = np.flatnonzero(is_kept).tolist()
        fields = fields_from_rows(
            ((*pair_names(p), names[target[p]], probabilities[p], rewards[p]) for p in kept),
            names[0] if start is None else start,
            row_number and (lambda position: row_number(kept[position])),
            names[:listed_count],
        )
        pairs = ("{} / {}".format(*pair_names(position)) for position in barred)
        remark = f"Left out, having a reward of -inf: {some(pairs, len(barred))}."
        return fields | {"file_remarks": (remark,) if barred else ()}
    _check_numbers(probabilities, rewards, fault, move)

    if not listed_count:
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
    for pair in np.flatnonzero(np.abs(sums - 1) > SUM_TOLERANCE + FLOAT_ROUNDING)[:1].tolist():
        at = order[pair_start[pair] :][: sizes[pair]].tolist()
        error = fault(f"the probabilities for {move(at[0])} sum to {sums[pair]:.6g}, not 1", *at)
        question = ""
        if twin := _near_duplicate(list(map(pair_names, first_rows.tolist())), sums, pair):
            other, spelt, meant = twin
            where = f" in row {row_number(int(first_rows[other]))}" if row_number else ""
            question = f" Is {quoted(spelt)}{where} meant to be the same as {quoted(meant)}?"
        raise SumError(f"{error}{question}", error.row)
    # Sums that are 1 to the last few bits stay untouched, so a saved model reloads bit for bit.
    probabilities /= np.repeat(np.where(np.abs(sums - 1) > 1e-14, sums, 1), sizes)
    possible = probabilities > 0
    noticeable = np.flatnonzero(np.abs(sums - 1) > FLOAT_ROUNDING)
    return {
        "states": names,
        "actions": action_names,
        "first_pair": offsets(np.bincount(source[first_rows], minlength=len(names))),
        "pair_action": action_code[first_rows],
        "first_outcome": offsets(np.add.reduceat(possible.astype(np.intp), pair_start)),
        "next_state": target[order[possible]],
        "probability": probabilities[possible],
        "reward": rewards[order[possible]],
        "start": 0 if start is None else names.index(start),
        "rescaled": tuple(zip(noticeable.tolist(), sums[noticeable].tolist(), strict=True)),
    }


def _offered(pair_key: Ints, probability: Floats, reward: Floats) -> tuple[Bools, list[int]]:
    """Which rows to keep, and the first row of each action that a reward of -inf rules out."""
    is_marked = np.isneginf(reward)
    _, first, pair = np.unique(pair_key, return_index=True, return_inverse=True)
    # On an outcome that can't happen, -inf rules out nothing, unless the action has no others.
    is_barred = np.bincount(pair, is_marked & (probability != 0)) > 0
    is_barred |= np.bincount(pair, ~is_marked) == 0
    return ~is_marked & ~is_barred[pair], sorted(first[is_barred].tolist())


def _near_duplicate(
    pairs: list[tuple[Hashable, Hashable]], sums: Floats, faulty: int
) -> tuple[int, Hashable, Hashable] | None:
    """Another pair that may be the faulty one misspelt, with its name and the faulty one's.

    Its names differ only in letter case; or a little, and it holds the missing probability.
    """
    completing = np.flatnonzero(np.abs(sums + sums[faulty] - 1) <= SUM_TOLERANCE)
    suspects = {*completing[completing != faulty][:100].tolist()}
    for other, pair in enumerate(pairs):
        differing = [(a, b) for a, b in zip(pair, pairs[faulty], strict=True) if a != b]
        texts = [(str(a).casefold(), str(b).casefold()) for a, b in differing]
        if texts and all(a == b or (other in suspects and _is_typo(a, b)) for a, b in texts):
            return other, *differing[0]
    return None


def _is_typo(one: str, other: str) -> bool:
    """Names that differ in their digits, as s1 and s2 do, are meant to differ."""
    same_digits = [*filter(str.isdigit, one)] == [*filter(str.isdigit, other)]
    return same_digits and SequenceMatcher(None, one[:200], other[:200]).ratio() > 0.6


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
