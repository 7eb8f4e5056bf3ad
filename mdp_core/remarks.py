"""What the author of a model should check about it, in sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

if TYPE_CHECKING:
    from mdp_core.model import MDP

MOST_LISTED = 20


def quoted(text: object) -> str:
    """Someone's text within a message: on one line, and not too much of it."""
    text = str(text)
    shown = "".join(c if c.isprintable() else " " for c in text[:40])
    return f"“{shown}”" if len(text) <= 40 else f"“{shown}…”"


def some(items: Iterable[object], count: int) -> str:
    """The first few of `count` items."""
    shown = ", ".join(map(str, islice(items, MOST_LISTED)))
    return shown if count <= MOST_LISTED else f"{shown} and {count - MOST_LISTED:,} more"


class Tally:
    """Counts places in a file, such as skipped lines, and remembers the first few."""

    def __init__(self) -> None:
        self._count, self._first = 0, list[str]()

    def add(self, place: str, cells: Sequence[str] = ()) -> None:
        self._count += 1
        if self._count <= MOST_LISTED:
            text = " ".join(cell.strip() for cell, _ in groupby(cells[:50]) if cell.strip())
            self._first.append(f"{place} ({quoted(text)})" if text else place)

    def __bool__(self) -> bool:
        return self._count > 0

    def __str__(self) -> str:
        return some(self._first, self._count)


def terminal_states(model: MDP) -> list[str]:
    states = np.flatnonzero(model.terminal)
    names = some((model.states[state] for state in states), len(states))
    return [f"Terminal, having no actions: {names}."] if len(states) else []


def unreachable_states(model: MDP) -> list[str]:
    parts = model.probability, model.next_state, model.first_outcome[model.first_pair]
    links = sparse.csr_array(parts, shape=(model.size, model.size), copy=True)
    reached = csgraph.breadth_first_order(links, model.start, return_predecessors=False)
    states = np.setdiff1d(np.arange(model.size), reached, assume_unique=True)
    names = some((model.states[state] for state in states), len(states))
    start = model.states[model.start]
    return [f"Out of reach from the start, {start}: {names}."] if len(states) else []


def rescaled_actions(model: MDP) -> list[str]:
    actions = (
        f"{model.states[model.pair_state[pair]]} / {model.action_of(pair)} (was {total:.10g})"
        for pair, total in model.rescaled
    )
    names = some(actions, len(model.rescaled))
    return [f"Probabilities rescaled to sum to 1: {names}."] if model.rescaled else []
