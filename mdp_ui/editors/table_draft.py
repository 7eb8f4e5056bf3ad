"""What the table editor shows for a version of the table, whether or not it can be read."""

import json
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from mdp_core import MDP, ColumnsError, MDPError
from mdp_core.about import About
from mdp_core.files.columns import COLUMNS, ColumnLayout
from mdp_core.files.labels import about_lines
from mdp_core.files.names import unguard_name
from mdp_core.files.numbers import number_text
from mdp_core.files.rows import Table
from mdp_core.files.sources import Cells, Line
from mdp_core.files.transitions import read_model
from mdp_core.files.writing import as_csv, literal
from mdp_plots.numbers import as_given
from mdp_ui.cache import cached
from mdp_ui.editors.zips import open_upload
from mdp_ui.session.history import Version
from mdp_ui.worlds import custom, links

EDITABLE_ROWS, EDITABLE_COLUMNS, EDITABLE_CELL = 2000, 20, 1000
PREVIEW_ROWS = 100
PLAIN = Table(
    [], ColumnLayout(1, list(COLUMNS), {c: i for i, c in enumerate(COLUMNS)}), is_saved=True
)


class Unclear(NamedTuple):
    """An upload whose columns the reader has to name."""

    message: str
    guess: ColumnLayout
    sample: list[Line]


@dataclass(frozen=True)
class Draft:
    #: What the columns mean. Its own rows are only those down to the header.
    table: Table
    cells: list[Cells]
    #: The number of the first of these rows, as in a spreadsheet.
    first_row: int = 2
    #: If not, `cells` is only an excerpt.
    is_editable: bool = True
    error: str = ""
    #: While a refused file is being mended, the row to look at.
    faulty_row: int | None = None
    unclear: Unclear | None = None

    def as_table(self) -> Table:
        rows = [*self.table.rows(), *enumerate(self.cells, self.first_row)]
        return replace(self.table, source=rows)

    def read(self) -> MDP:
        model = read_model(self.as_table())
        custom.check_size(model)
        return model

    def as_typed(self, about: About) -> str:
        """As CSV, faults and all."""
        heading = [[f"# {line}"] for line in about_lines(about)]
        rows = ([unguard_name(cell, 1) for cell in row] for row in self.cells)
        return as_csv([*heading, self.table.layout.header, *rows])

    def holding(self, cells: list[Cells]) -> Draft:
        """A workbook's cell knows whether it is a number or a formula, so keep those unchanged."""
        kept = [
            [was if was == now else now for now, was in zip(new, old, strict=True)]
            for new, old in zip(cells, self.cells, strict=False)
        ]
        return replace(self, cells=[*kept, *cells[len(kept) :]])


@cached
def draft_of(version: Version) -> Draft:
    if version.typed:
        untouched = draft_of(replace(version, typed="")) if version.file else Draft(PLAIN, [])
        draft = untouched.holding(json.loads(links.unpack(version.typed)))
        try:
            draft.read()
        except MDPError as error:
            row = getattr(error, "row", None) or draft.faulty_row
            return replace(draft, error=str(error), faulty_row=row if version.file else None)
        return replace(draft, error="")
    if version.file and (refused := _of_refused_file(version)):
        return refused
    model = custom.table_model(version.good or custom.sample_table())
    is_editable = len(model.reward) <= EDITABLE_ROWS
    cells = [
        [*(literal(str(name)) for name in row[:3]), *map(_as_typed, row[3:])]
        for row in islice(model.rows(), EDITABLE_ROWS if is_editable else PREVIEW_ROWS)
    ]
    return Draft(PLAIN, cells, is_editable=is_editable)


def _as_typed(number: float) -> str:
    """2/3 reads better than its sixteen digits, and is the same number."""
    short = as_given(number)
    is_same = "/" in short.text and short.value == number
    return short.text.replace("−", "-") if is_same else number_text(number)


def _of_refused_file(version: Version) -> Draft | None:
    table = None
    try:
        table = open_upload(links.unpack(version.file), version.columns)
        read_model(table)
    except MDPError as error:
        return draft_for_mending(table, error)
    return None


def draft_for_mending(table: Table | None, error: MDPError) -> Draft | None:
    """What it takes to mend a refused file here. None if it can't be done."""
    if isinstance(error, ColumnsError):
        return Draft(PLAIN, [], unclear=Unclear(str(error), error.guess, error.sample))
    row = getattr(error, "row", None)
    if not (table and row and row > table.layout.header_row):
        return None
    return replace(_opened_at(row, table), error=f"The file was not taken. {error}")


def showable(cell: str) -> str:
    """JSON can hold half of a character, which no browser can be sent."""
    return cell.encode(errors="replace").decode()


def _opened_at(faulty_row: int, table: Table) -> Draft:
    """The file's own rows and columns or, if they are too many to edit, those around the fault."""
    first = table.layout.header_row + 1
    lines = list(islice(table.rows_as_typed(), first + EDITABLE_ROWS))
    cells = [row for _, row in lines[first - 1 :]]
    is_editable = len(cells) <= EDITABLE_ROWS and all(
        len(row) <= EDITABLE_COLUMNS and all(len(cell) <= EDITABLE_CELL for cell in row)
        for row in cells
    )
    if not is_editable:
        first = max(first, faulty_row - PREVIEW_ROWS // 2)
        excerpt = islice(table.rows_as_typed(), first - 1, first - 1 + PREVIEW_ROWS)
        cells = [[cell[:EDITABLE_CELL] for cell in row[:EDITABLE_COLUMNS]] for _, row in excerpt]
    while cells and not any(cells[-1]):
        cells.pop()
    width = max([min(table.width, EDITABLE_COLUMNS), *map(len, cells)])
    return Draft(
        replace(table, source=lines[: table.layout.header_row]),
        [row + [""] * (width - len(row)) for row in cells],
        first,
        is_editable,
        faulty_row=faulty_row,
    )
