"""What the author of a model should check about it, in sentences."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, islice

MOST_LISTED = 20


def quoted(text: object) -> str:
    """A user's text for a message: in quotation marks, on one line, and cut to 40 characters."""
    text = str(text)
    shown = "".join(c if c.isprintable() else " " for c in text[:40])
    return f"“{shown}”" if len(text) <= 40 else f"“{shown}…”"


def some(items: Iterable[object], count: int) -> str:
    """The first few of `count` items, joined by commas, and how many more there are."""
    shown = ", ".join(map(str, islice(items, MOST_LISTED)))
    return shown if count <= MOST_LISTED else f"{shown} and {count - MOST_LISTED:,} more"


class Tally:
    """Counts places in a file, such as skipped lines, and remembers the first few."""

    def __init__(self) -> None:
        self._count, self._first, self._last = 0, list[str](), ""

    def add(self, place: str, cells: Sequence[str] = ()) -> None:
        if place == self._last:  # A row of a matrix is read once for each of its outcomes.
            return
        self._last = place
        self._count += 1
        if self._count <= MOST_LISTED:
            text = " ".join(cell.strip() for cell, _ in groupby(cells[:50]) if cell.strip())
            self._first.append(f"{place} ({quoted(text)})" if text else place)

    def __bool__(self) -> bool:
        return self._count > 0

    def __str__(self) -> str:
        return some(self._first, self._count)


def terminal_states(names: Sequence[Hashable]) -> list[str]:
    return [f"Terminal, having no actions: {some(names, len(names))}."] if names else []


def unreachable_states(names: Sequence[Hashable], start: Hashable) -> list[str]:
    return [f"Out of reach from the start, {start}: {some(names, len(names))}."] if names else []


def rescaled_actions(sums: Sequence[tuple[Hashable, Hashable, float]]) -> list[str]:
    actions = (f"{state} / {action} (was {total:.10g})" for state, action, total in sums)
    return [f"Probabilities rescaled to sum to 1: {some(actions, len(sums))}."] if sums else []
