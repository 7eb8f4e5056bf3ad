"""A table's rows, and the tests that tell a note from a faulty transition."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from mdp_core.about import About
from mdp_core.errors import ModelError
from mdp_core.files.columns import (
    AMOUNTS,
    COLUMNS,
    DISCOUNT_COLUMN,
    IMPLIED,
    ColumnLayout,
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

RULING = PADDING + "-:=+|_─\x1a"
_OTHER_SEPARATOR = re.compile(r"[,;|\t，；、]")
_REMEDIES = {
    ",": " A name or number with a comma in it needs quotation marks, or write decimals with a "
    "point.",
    " ": " A name or number with a space in it needs quotation marks.",
}


@dataclass(frozen=True)
class Table:
    """Cells, and what their columns mean."""

    #: Text, which is split as it is read; or the rows; or a function that gives them.
    source: str | list[Line] | Callable[[], Iterator[Line]]
    layout: ColumnLayout
    separator: str = ""
    remarks: tuple[str, ...] = ()
    #: Whether Cliffside wrote it. Then look-alike names, such as 1 and 1.0, are never merged.
    is_saved: bool = False
    about: About = field(default_factory=About)

    def rows(self) -> Iterator[Line]:
        if isinstance(self.source, str):
            width = min(len(self.columns) + len(self.layout.next_states), len(COLUMNS))
            lines = split_rows(self.source, self.separator, self.is_saved, width)
        else:
            lines = self.source() if callable(self.source) else iter(self.source)
        for count, line in enumerate(lines, 1):
            if not count % 256:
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
        place = self.layout.places.get(column)
        if place is None:
            return IMPLIED[column]
        return row[place] if place < len(row) else ""

    @cached_property
    def columns(self) -> list[str]:
        """Those of the table's columns that make up a transition."""
        return [name for name in (*COLUMNS, "cost") if name in self.layout.places]

    @cached_property
    def amount_column(self) -> str:
        """The reward or, if the table has none, the cost."""
        return next(name for name in AMOUNTS if name in self.layout.places)

    @cached_property
    def left_out(self) -> list[str]:
        return [name for name in IMPLIED if name not in self.layout.places]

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
        """The number of columns, without the empty cells that a spreadsheet pads a header with."""
        header = self.layout.header
        if not self.layout.header_row:
            return len(header)
        titled = [place for place, title in enumerate(header) if title]
        return max(*titled, *self.layout.places.values()) + 1


def is_note(table: Table, row: Cells) -> bool:
    """Whether a row that can't be read was never meant as a transition."""
    texts, layout = filled(row), table.layout
    cells = {name: table.cell(row, name) for name in table.columns}
    if any(isinstance(cell, Unreadable) for cell in cells.values()):
        return False
    if not any(cell.strip(RULING) for cell in cells.values()):
        return not looks_like_transition(row)  # A ruled line, or a note in the margin.
    if all(
        meaning(cell) == name or cell.strip(PADDING) == layout.header[layout.places[name]] != ""
        for name, cell in cells.items()
    ):
        return True  # The header over again.
    has_numbers = any(looks_numeric(cells[name]) for name in table.numeric_columns)
    if texts[0] in COMMENT_MARKS and table.separator == " ":
        is_whole = has_numbers if table.left_out else looks_like_transition(row)
        return not (len(texts) == table.width and is_whole)
    if texts[0].startswith((*COMMENT_MARKS, "```")):
        is_prose = len(texts) < 3 or " " in texts[0] or not texts[0].strip("#/")
        return is_prose and not has_numbers
    # One cell of words, or one merged across the table, unless another separator makes it a row.
    text = texts[0][:1000]
    words, least = text.split(), len(COLUMNS) - 1 - len(table.left_out)
    is_number = looks_numeric if "probability" in table.left_out else looks_like_chance
    is_row = len(_OTHER_SEPARATOR.findall(text)) >= max(least - 1, 2) or (
        len(words) >= least + bool(table.left_out) and any(map(is_number, words[-2:]))
    )
    return len(set(texts)) == 1 and not (has_numbers or looks_numeric(text) or is_row)


def could_be_transition(table: Table, row: Cells) -> bool:
    """Whether a row above the header could be a transition, and not a title."""
    texts, least = filled(row), len(COLUMNS) - max(len(table.left_out), 1)
    if len(set(texts)) < 3 or len(texts) < least or texts[0].startswith(COMMENT_MARKS):
        return False
    is_amount = looks_numeric(table.cell(row, table.amount_column))
    if "probability" in table.left_out:
        return is_amount
    is_chance = looks_like_chance(table.cell(row, "probability"))
    if table.separator == " ":  # "Exercise 3 of week 2" has a number here or there.
        return is_chance and is_amount
    return is_chance or (is_amount and len(texts) >= len(COLUMNS))


def check_no_spill(table: Table, number: int, row: Cells) -> None:
    """Refuse a cell just past the last column: an unquoted separator may have split a cell."""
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
    """Refuse a line of text with too few cells, since any one of them could be the missing one."""
    needed = max(table.layout.places[name] for name in table.columns) + 1
    if table.separator and len(row) < needed:
        raise ModelError(
            f"Row {number} has only {len(row)} of the {needed} cells that it needs. Is a cell or "
            "a separator missing? If it is a note, begin it with #.",
            number,
        )
