"""From a table's cells to its model. Every row and column is used, reported or refused."""

import math
from array import array
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any

from mdp_core.building import Row, SumError, fields_from_rows
from mdp_core.errors import ModelError
from mdp_core.files.columns import (
    COLUMNS,
    FORMAT_COLUMN,
    IMPLIED,
    NEWEST_FORMAT,
    columns_named,
    filled,
)
from mdp_core.files.matrices import corner_action, next_state_titles, one_row_per_outcome
from mdp_core.files.names import PADDING, Names
from mdp_core.files.numbers import Numbers
from mdp_core.files.rows import Table, check_no_spill, check_not_short, could_be_transition, is_note
from mdp_core.files.sources import Cells
from mdp_core.files.states import Ended, settle_states
from mdp_core.files.workbooks import Unreadable
from mdp_core.model import MDP
from mdp_core.remarks import Tally, quoted, some

_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "x", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", ""), False),
}


def read_model(table: Table, start: Hashable | None = None) -> MDP:
    reader = _Reader(one_row_per_outcome(table) if table.layout.next_states else table)
    try:
        fields = fields_from_rows(reader.transitions(), row_number=reader.row_numbers.__getitem__)
    except SumError as error:
        raise ModelError(" ".join([str(error), *_how_summed(table)]), error.row) from None
    model, about_states = settle_states(MDP(**fields), reader.table)
    if start is not None:
        if str(start) not in model.index:
            raise ModelError(f"The start state {start} is not in the table.")
        model = replace(model, start=model.index[str(start)])
    remarks = (*reader.table.remarks, *reader.remarks(), *model.file_remarks, *about_states)
    return replace(model, file_remarks=remarks, about=table.about)


def _how_summed(table: Table) -> Iterator[str]:
    """What in the shape of a table may be why its probabilities don't sum to 1."""
    if table.layout.next_states:
        titles = next_state_titles(table.layout)
        yield f"Each row holds the probabilities of going to {titles}."
        if "action" in table.left_out and corner_action(table.layout) == IMPLIED["action"]:
            yield "Put the action's name in a matrix's top left cell, or in an action column."
    elif "probability" in table.left_out:
        yield "With no probability column, a state can have only one row for each action."
    elif "action" in table.left_out:
        yield "With no action column, all of a state's rows are outcomes of one action."


class _Reader:
    """One pass over a table, which records what it skips, ignores or fills in."""

    def __init__(self, table: Table) -> None:
        self.table, self.places = table, table.layout.places
        self.readers = _cell_readers(table)
        self.row_numbers = array("q")
        self.skipped, self.repeated = Tally(), Tally()
        unused = set(range(table.width)) - {*self.places.values()}
        #: Columns that mean nothing: those with something in them, and those that are still empty.
        self.ignored = {place for place in unused if table.layout.header[place]}
        self.unseen = unused - self.ignored

    def transitions(self) -> Iterator[Row]:
        table, header_row, width = self.table, self.table.layout.header_row, self.table.width
        five = (*COLUMNS[:4], table.amount_column)
        # The reader of a column that is left out takes no notice of its cell.
        pick = itemgetter(*(self.places.get(column, 0) for column in five))
        name, action, _, chance, amount = (self.readers[column] for column in five)
        is_plain = not self.places.keys() & {"cost", "done"}
        above: Row | None = None
        for number, row in table.rows():
            if number <= header_row:
                self._pass_title(number, row)
                continue
            try:
                s, a, s2, p, r = pick(row)
                transition = name(s), action(a), name(s2), chance(p), amount(r)
            except ValueError, IndexError:
                if not any(row) or not filled(row) or self._skips(number, row):
                    above = None
                    continue
                transition = self._completed(number, row, five, above)
            if len(row) > width or self.unseen:
                self._notice_other_cells(number, row)
            above = transition
            self.row_numbers.append(number)
            yield transition if is_plain else self._with_cost_and_done(number, row, transition)

    def _pass_title(self, number: int, row: Cells) -> None:
        is_header = number == self.table.layout.header_row
        if is_header and columns_named(row) < len(COLUMNS) - len(self.table.left_out):
            self.skipped.add(f"the header in row {number}", row)
        if is_header or not filled(row):
            return
        if could_be_transition(self.table, row):
            raise ModelError(
                f"Row {number} looks like a transition, but is above the header. Move it below "
                "the header, or delete it."
            )
        self.skipped.add(f"row {number}", row)

    def _skips(self, number: int, row: Cells) -> bool:
        if skips := is_note(self.table, row):
            self.skipped.add(f"row {number}", row)
        return skips

    def _completed(self, number: int, row: Cells, five: tuple[str, ...], above: Row | None) -> Any:
        """Fill in what a row may leave empty, or else say what is wrong with it."""
        check_not_short(self.table, number, row)
        check_no_spill(self.table, number, row)
        empty = {column for column in five if not self.table.cell(row, column).strip(PADDING)}
        known: dict[str, Hashable] = {}
        # A table laid out for the eye names each state, and each of its actions, only once.
        if above and empty & {"state", "action"}:
            known["state"] = above[0] if "state" in empty else self._read(number, row, "state")
            if "action" in empty and known["state"] == above[0]:
                known["action"] = above[1]
            self.repeated.add(f"row {number}")
        if "next_state" in empty and "done" in self.places and self._read(number, row, "done"):
            known["next_state"] = ""
        elif {"action", "next_state"} <= {*empty, *self.table.left_out} and "state" not in empty:
            cell = "action" if "action" in empty else "next_state"
            message = f"Row {number}: the {cell} is empty. Terminal states and totals need no row."
            raise ModelError(message, number)
        return tuple(known[c] if c in known else self._read(number, row, c) for c in five)

    def _read(self, number: int, row: Cells, column: str) -> Any:
        try:
            return self.readers[column](self.table.cell(row, column))
        except ValueError as error:
            raise ModelError(f"Row {number}: the {column} {error}.", number) from None

    def _with_cost_and_done(self, number: int, row: Cells, transition: Row) -> Row:
        state, action, next_state, probability, reward = transition
        if "reward" not in self.places:
            reward = 0.0 - reward
        elif "cost" in self.places and self.table.cell(row, "cost").strip(PADDING):
            reward -= self._read(number, row, "cost")
        if "done" in self.places and self._read(number, row, "done"):
            next_state = Ended(str(next_state))
        return state, action, next_state, probability, reward

    def _notice_other_cells(self, number: int, row: Cells) -> None:
        check_no_spill(self.table, number, row)
        seen = {place for place, cell in enumerate(row) if cell.strip(PADDING)}
        self.ignored |= seen - {*self.places.values()}
        self.unseen -= seen

    def remarks(self) -> Iterator[str]:
        title = self.table.layout.title
        if self.skipped:
            yield f"Skipped {self.skipped}."
        if self.table.discount is not None:
            yield (
                f"These are results for a discount of {self.table.discount:g}. Only their five "
                "columns of transitions were read, which already take in any other settings."
            )
        elif self.ignored:
            yield f"Ignored {some(map(title, sorted(self.ignored)), len(self.ignored))}."
        if "action" in self.table.left_out:
            yield f"With no action column, each state has one action, {quoted(IMPLIED['action'])}."
        if "probability" in self.table.left_out:
            yield "With no probability column, every outcome was read as certain."
        if self.repeated:
            yield f"An empty state or action was taken from the row above, in {self.repeated}."
        if "cost" in self.places and "reward" in self.places:
            yield f"The costs in {title(self.places['cost'])} were taken off the rewards."
        elif "cost" in self.places:
            yield f"The costs in {title(self.places['cost'])} were read as negative rewards."


def _cell_readers(table: Table) -> dict[str, Callable[[str], Any]]:
    """A reader for each column. Its `ValueError` completes a sentence such as "The reward ..."."""

    def remembered(read: Callable[[str], Any]) -> Callable[[str], Any]:
        def checked(cell: str) -> Any:
            if isinstance(cell, Unreadable):
                raise ValueError(cell.cause)
            return read(cell)

        # Most cells repeat. A workbook's also differ by their type.
        return lru_cache(2**17, typed=not table.separator)(checked)

    numbers = Numbers(
        lambda: (
            table.cell(row, name) for _, row in table.body() for name in table.numeric_columns
        ),
        table.separator,
    )
    readers = {
        **dict.fromkeys(COLUMNS[:3], remembered(Names(_format(table)).read)),
        "probability": remembered(partial(numbers.read, is_probability=True)),
        "reward": remembered(partial(numbers.read_amount, worst=-math.inf)),
        "cost": remembered(partial(numbers.read_amount, worst=math.inf)),
        "done": remembered(_read_flag),
    }
    implied = {"action": lambda _: IMPLIED["action"], "probability": lambda _: 1.0}
    return readers | {name: implied[name] for name in table.left_out}


def _read_flag(cell: str) -> bool:
    word = cell.strip(PADDING).lower()
    if word not in _FLAGS:
        raise ValueError(f"mark {quoted(cell)} is neither true nor false. Write 1 or 0")
    return _FLAGS[word]


def _format(table: Table) -> int:
    if FORMAT_COLUMN not in table.layout.places:
        return 1
    for number, row in table.body():
        mark = table.cell(row, FORMAT_COLUMN).strip(PADDING)
        if mark.isdecimal() and mark != str(NEWEST_FORMAT):
            raise ModelError(
                f"Row {number}: format {quoted(mark)} needs a newer Cliffside.", number
            )
    return NEWEST_FORMAT
