"""A table's rows, and how to tell a note from a transition, however damaged."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from mdp_core.about import About
from mdp_core.errors import ModelError
from mdp_core.files.columns import (
    COLUMNS,
    DISCOUNT_COLUMN,
    Layout,
    filled,
    looks_like_transition,
    meaning,
)
from mdp_core.files.names import COMMENT_MARKS, PADDING
from mdp_core.files.numbers import looks_like_chance, looks_numeric
from mdp_core.files.sources import (
    Cells,
    Line,
    check_reading_time,
    split_line,
    split_rows,
    text_lines,
)
from mdp_core.files.workbooks import Unreadable
from mdp_core.remarks import quoted

_RULING = PADDING + "-:=+|_─\x1a"
_OTHER_SEPARATOR = re.compile(r"[,;|\t，；、]")
_REMEDIES = {
    ",": " A name or number with a comma in it needs quotation marks, or write decimals with a "
    "point.",
    " ": " A name or number with a space in it needs quotation marks.",
}


@dataclass(frozen=True)
class Table:
    """Cells, and what their columns mean."""

    #: Text, which is split as it is read, or else the rows themselves.
    source: str | list[Line]
    layout: Layout
    separator: str = ""
    remarks: tuple[str, ...] = ()
    #: Whether Cliffside wrote it. Then no name stands for any other.
    is_saved: bool = False
    about: About = field(default_factory=About)

    def rows(self) -> Iterator[Line]:
        source, separator = self.source, self.separator
        lines = split_rows(source, separator, self.is_saved) if isinstance(source, str) else source
        for line in lines:
            if not line[0] % 256:
                check_reading_time()
            yield line

    def rows_as_typed(self) -> Iterator[Line]:
        """For showing a faulty table: from a quotation mark left open on, each line is a row."""
        number = lines_used = 0
        try:
            for number, row in self.rows():
                lines_used += 1 + sum(cell.count("\n") for cell in row)
                yield number, row
        except ModelError:
            lines = islice(text_lines(str(self.source)), lines_used, None)
            yield from enumerate((split_line(line, self.separator) for line in lines), number + 1)

    def body(self) -> Iterator[Line]:
        return (line for line in self.rows() if line[0] > self.layout.header_row)

    def cell(self, row: Cells, column: str) -> str:
        place = self.layout.places[column]
        return row[place] if place < len(row) else ""

    @cached_property
    def numeric_columns(self) -> list[str]:
        return [name for name in ("probability", "reward", "cost") if name in self.layout.places]

    @cached_property
    def discount(self) -> float | None:
        """If these are results that Cliffside wrote, the discount that they are for."""
        if self.is_saved and DISCOUNT_COLUMN in self.layout.header:
            with suppress(ValueError, IndexError, StopIteration):
                gamma = float(next(self.body())[1][self.layout.header.index(DISCOUNT_COLUMN)])
                return gamma if 0 <= gamma <= 1 else None
        return None

    @cached_property
    def width(self) -> int:
        """Spreadsheets pad a header with empty cells, and those are no columns."""
        header = self.layout.header
        if not self.layout.header_row:
            return len(header)
        titled = [place for place, title in enumerate(header) if title]
        return max(*titled, *self.layout.places.values()) + 1


def is_note(table: Table, row: Cells) -> bool:
    """Whether a row that can't be read was never meant as a transition."""
    texts, layout = filled(row), table.layout
    cells = {name: table.cell(row, name) for name in (*COLUMNS[:3], *table.numeric_columns)}
    if any(isinstance(cell, Unreadable) for cell in cells.values()):
        return False
    if not any(cell.strip(_RULING) for cell in cells.values()):
        return not looks_like_transition(row)  # A ruled line, or a note in the margin.
    if all(
        meaning(cell) == name or cell.strip(PADDING) == layout.header[layout.places[name]] != ""
        for name, cell in cells.items()
    ):
        return True  # The header over again.
    has_numbers = any(looks_numeric(cells[name]) for name in table.numeric_columns)
    if texts[0] in COMMENT_MARKS and table.separator == " ":
        return not (len(texts) == table.width and looks_like_transition(row))
    if texts[0].startswith((*COMMENT_MARKS, "```")):
        is_prose = len(texts) < 3 or " " in texts[0] or not texts[0].strip("#/")
        return is_prose and not has_numbers
    # One cell of words, or one merged across the table, unless another separator makes it a row.
    text = texts[0][:1000]
    words = text.split()
    is_row = len(_OTHER_SEPARATOR.findall(text)) >= 3 or (
        len(words) >= len(COLUMNS) - 1 and any(map(looks_like_chance, words[-2:]))
    )
    return len(set(texts)) == 1 and not (has_numbers or looks_numeric(text) or is_row)


def could_be_transition(table: Table, row: Cells) -> bool:
    """For a row above the header, where anything else is a title."""
    texts = filled(row)
    if len(set(texts)) < 3 or len(texts) < len(COLUMNS) - 1 or texts[0].startswith(COMMENT_MARKS):
        return False
    is_chance = looks_like_chance(table.cell(row, "probability"))
    is_amount = looks_numeric(table.cell(row, table.numeric_columns[1]))
    if table.separator == " ":  # "Exercise 3 of week 2" has a number here or there.
        return is_chance and is_amount
    return is_chance or (is_amount and len(texts) >= len(COLUMNS))


def check_no_spill(table: Table, number: int, row: Cells) -> None:
    """Just past the last column, a cell may be the rest of one that a separator has cut."""
    extra = "".join(filled(row[table.width : table.width + 1]))
    if not (extra and table.separator) or extra.startswith("#"):
        return
    last = table.width - 1
    ends_in_words = last not in table.layout.places.values() and not looks_numeric(row[last])
    if looks_numeric(extra) or (table.separator in _REMEDIES and not ends_in_words):
        raise ModelError(
            f"Row {number} has more cells than the table has columns: {quoted(extra)} is left "
            f"over.{_REMEDIES.get(table.separator, '')}",
            number,
        )


def check_not_short(table: Table, number: int, row: Cells) -> None:
    """In a line of text that is too short, there is no telling which cell is the missing one."""
    needed = max(table.layout.places[name] for name in (*COLUMNS[:3], *table.numeric_columns)) + 1
    if table.separator and len(row) < needed:
        raise ModelError(
            f"Row {number} has only {len(row)} of the {needed} cells that it needs. Is a cell or "
            "a separator missing? If it is a note, begin it with #.",
            number,
        )
