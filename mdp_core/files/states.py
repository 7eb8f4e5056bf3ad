"""A last pass over a table's states: merge look-alike names, and route the rows marked done."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from mdp_core.errors import ModelError
from mdp_core.files.names import COMMENT_MARKS, PADDING, float_twins, hash_twins
from mdp_core.files.rows import Table
from mdp_core.model import MDP
from mdp_core.remarks import quoted, some


class Ended(NamedTuple):
    """The next state of a row marked done, until it is known whether that state has actions."""

    name: str


def settle_states(model: MDP, table: Table) -> tuple[MDP, list[str]]:
    """The model with its final states, and remarks on them."""
    names = [state.name if isinstance(state, Ended) else str(state) for state in model.states]
    with_rows, remarks = set(names[: len(model.live)]), list[str]()
    if not table.is_saved:
        remarks += _about_hashes(model, table)
        same = _same_numbers(dict.fromkeys(names), with_rows, remarks)
        names = [same.get(name, name) for name in names]

    if ended := [place for place, state in enumerate(model.states) if isinstance(state, Ended)]:
        column = table.layout.title(table.layout.places["done"])
        remarks.append(f"The rows marked in {column} end the episode.")
    # An episode that ends in a state with actions must not go on from there.
    if diverted := [place for place in ended if names[place] in with_rows or not names[place]]:
        end = next(
            name for name in chain(["end"], map("end {}".format, count(2))) if name not in with_rows
        )
        remarks.append(f"Unless their next state is terminal, they lead to {quoted(end)}.")
        model = replace(model, final_states=frozenset(names[place] for place in diverted))
        for place in diverted:
            names[place] = end
    return (model if tuple(names) == model.states else _renamed(model, names)), remarks


def _same_numbers(
    names: dict[str, None], with_rows: set[str], remarks: list[str]
) -> dict[str, str]:
    """Map 1.0 to 1, or 1 to 1.0, whichever has rows. If both have rows, they stay two states."""
    same, joined, apart = {}, list[str](), list[str]()
    for whole, decimal in float_twins(names):
        are_two = whole in with_rows and decimal in with_rows
        (apart if are_two else joined).append(f"{quoted(whole)} and {quoted(decimal)}")
        if decimal not in with_rows:
            same[decimal] = whole
        elif whole not in with_rows:
            same[whole] = decimal
    if joined:
        remarks.append(f"Read as one state, written in two ways: {some(joined, len(joined))}.")
    if apart:
        remarks.append(f"Read as two states, since both have rows: {some(apart, len(apart))}.")
    return same


def _renamed(model: MDP, names: list[str]) -> MDP:
    """Rename terminal states, merging any that then share a name. They come last in `states`."""
    index: dict[Hashable, int] = {name: state for state, name in enumerate(dict.fromkeys(names))}
    return replace(
        model,
        states=tuple(index),
        first_pair=model.first_pair[: len(index) + 1],
        next_state=np.array([index[name] for name in names])[model.next_state],
    )


def _about_hashes(model: MDP, table: Table) -> Iterator[str]:
    """Remark on states named like comments, and refuse #A beside A if nothing leads to it."""
    is_hashed = np.array([str(state).startswith(COMMENT_MARKS) for state in model.states])
    suspects = np.flatnonzero(is_hashed & ~model.terminal)
    if not len(suspects):
        return
    entered = model.next_state[~is_hashed[model.outcome_state]]
    doubtful = dict.fromkeys(model.states[state] for state in np.setdiff1d(suspects, entered))
    for plain, hashed in hash_twins(dict.fromkeys(map(str, model.states))):
        if hashed in doubtful:
            rows = (
                n for n, row in table.body() if table.cell(row, "state").strip(PADDING) == hashed
            )
            number = next(rows, table.layout.header_row + 1)
            raise ModelError(
                f"Row {number}: {quoted(hashed)} may be a state, or {quoted(plain)} in a row that "
                "is commented out. Delete the row, or rename the state.",
                number,
            )
    if doubtful:
        yield f"Read as states, not as comments: {some(doubtful, len(doubtful))}."
