"""What is in the table editor, whether or not it can be read, and what each action does to it."""

from collections import deque
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import count, islice
from typing import NamedTuple

import streamlit as st

from mdp_core import MDP, ColumnsError, MDPError, write_table
from mdp_core.files.columns import COLUMNS, Columns, Layout
from mdp_core.files.numbers import number_text
from mdp_core.files.rows import Table
from mdp_core.files.sources import Cells
from mdp_core.files.tables import open_table
from mdp_core.files.transitions import read_model
from mdp_core.files.writing import literal
from mdp_ui import url
from mdp_ui.launcher import SITE
from mdp_ui.setting import Setting
from mdp_ui.text import as_markdown
from mdp_ui.worlds import custom, saved
from mdp_ui.worlds.world import World

EDITABLE_ROWS, EDITABLE_COLUMNS, EDITABLE_CELL = 2000, 20, 1000
PREVIEW_ROWS = 100
#: A row takes at least this many bytes of text.
SHORTEST_ROW = 10
_PLAIN = Table([], Layout(1, list(COLUMNS), {c: i for i, c in enumerate(COLUMNS)}), is_saved=True)

_versions = count()


class UnclearFile(NamedTuple):
    """An upload whose columns the reader has to name."""

    data: bytes
    problem: ColumnsError


@dataclass
class Draft:
    #: The world that it last agreed with.
    digest: str
    #: What the columns mean. Its own rows are only those down to the header.
    table: Table
    cells: list[Cells]
    #: The number of the first of these rows, as in a spreadsheet.
    first_row: int
    #: If not, `cells` is only an excerpt.
    is_editable: bool
    error: str = ""
    #: While a refused file is being mended, the row to look at.
    faulty_row: int | None = None
    unclear: UnclearFile | None = None
    is_asking: bool = False
    #: The faulty draft that a refused file took the place of.
    displaced: "Draft | None" = None
    #: The editor reports changes against `base`, until the version changes.
    base: list[Cells] = field(init=False)
    version: int = field(init=False)

    def __post_init__(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self.base, self.version = self.cells, next(_versions)

    def read(self) -> MDP:
        rows = [*self.table.rows(), *enumerate(self.cells, self.first_row)]
        return read_model(replace(self.table, source=rows))


@cache
def example(file_name: str) -> bytes:
    return (SITE / "examples" / file_name).read_bytes()


@cache
def _first_example() -> World:
    return custom.read_saved_world("table", example("machine.csv").decode())


def edited_world(worlds: dict[str, World]) -> World:
    return worlds.get("table") or _first_example()


def _current() -> Draft:
    draft: Draft = st.session_state["_table_draft"]
    return draft


def draft_of(world: World, model: MDP) -> Draft:
    if "_table_draft" not in st.session_state or _current().digest != world.digest:
        is_editable = len(model.reward) <= EDITABLE_ROWS
        cells = [
            [*(literal(str(name)) for name in row[:3]), *map(_as_typed, row[3:])]
            for row in islice(model.rows(), EDITABLE_ROWS if is_editable else PREVIEW_ROWS)
        ]
        st.session_state["_table_draft"] = Draft(world.digest, _PLAIN, cells, 2, is_editable)
    return _current()


def _as_typed(number: float) -> str:
    """2/3 reads better than its sixteen digits, and is the same number."""
    text, fraction = number_text(number), Fraction(number).limit_denominator(100)
    return str(fraction) if len(text) > 12 and float(fraction) == number else text


def remarks_on(world: World, model: MDP) -> tuple[str, ...]:
    """The link holds a table as it was read, so it has lost the remarks on its file."""
    digest, remarks = st.session_state.get("_table_remarks", ("", ()))
    return remarks if digest == world.digest else model.remarks


def history() -> deque[MDP]:
    models: deque[MDP] = st.session_state.setdefault("_table_history", deque(maxlen=30))
    return models


def undo() -> None:
    """Drop a refused file or a faulty edit or, if there is none, go back a table."""
    draft = _current()
    if draft.displaced:
        st.session_state["_table_draft"] = draft.displaced
    elif draft.error:
        draft.digest = ""
    elif history():
        _adopt(history().pop())
        history().pop()  # Undoing is no step to undo.


def _adopt(model: MDP, keep_cells: bool = False) -> None:
    """Make this the reader's table. Raises, and changes nothing, if it is too large."""
    world, draft = custom.table_world(model), _current()
    before = Setting.default(saved.load("table") or _first_example()).model
    if len(before.reward) > EDITABLE_ROWS:
        history().clear()  # Keep one large table at most.
    history().append(before)
    small = len(model.reward) * SHORTEST_ROW <= saved.LONGEST_UNPACKED
    saved.save(world, write_table(model) if small else None)
    url.put(state=None)
    # The link holds the table as it will be read back: rescaled, and with the start on top.
    digest = (saved.load("table") or world).digest
    st.session_state["_table_remarks"] = digest, model.remarks
    draft.digest, draft.error = digest if keep_cells else "", ""
    draft.unclear = draft.displaced = None


def edit(cells: list[Cells], start: object) -> None:
    """If they can't be read, the last good table stays. A file moves on to its next fault."""
    draft, row = _current(), None
    has_lost_rows, draft.cells = len(cells) < len(draft.cells), cells
    try:
        model = draft.read()
        if draft.faulty_row is None and model.index.get(start) in model.live:
            model = replace(model, start=model.index[start])
        _adopt(model, keep_cells=True)
    except MDPError as error:
        draft.error, row = str(error), getattr(error, "row", None) or draft.faulty_row
    has_moved = draft.faulty_row not in (None, row)
    if has_moved:
        draft.faulty_row = row
    if has_moved or has_lost_rows:  # Renumber, so that messages point at the right rows.
        draft.redraw()


def start_at(model: MDP, name: str) -> None:
    state = model.index.get(name.strip())
    if state is None or model.terminal[state]:
        st.toast(f"No state with actions is called {as_markdown(name)}.")
    else:
        _adopt(replace(model, start=state), keep_cells=True)


def read_file(data: bytes, columns: Columns | None = None) -> None:
    """Take a file as the reader's table, or else put up what is needed to mend it."""
    before, table = _current(), None
    try:
        table = open_table(data, custom.MAX_BYTES, columns)
        _adopt(read_model(table))
        return
    except ColumnsError as error:
        draft = replace(
            before, unclear=UnclearFile(data, error.with_traceback(None)), is_asking=True
        )
        draft.error = str(error)
    except MDPError as error:
        draft = replace(before, unclear=before.unclear if columns else None, is_asking=False)
        draft.error = f"The file was not taken. {error}"
        row = getattr(error, "row", None) or 0
        if table and row > table.layout.header_row:
            draft = _opened_at(row, table, draft)
    # Answering about a file's columns is no new step to undo.
    draft.displaced = before.displaced if columns else replace(before, displaced=None)
    st.session_state["_table_draft"] = draft


def ask_again() -> None:
    _current().is_asking = True


def _opened_at(faulty_row: int, table: Table, draft: Draft) -> Draft:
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
    while first + len(cells) - 1 > faulty_row and not any(cells[-1]):
        cells.pop()
    width = max([min(table.width, EDITABLE_COLUMNS), *map(len, cells)])
    return replace(
        draft,
        table=replace(table, source=lines[: table.layout.header_row]),
        cells=[row + [""] * (width - len(row)) for row in cells],
        first_row=first,
        is_editable=is_editable,
        faulty_row=faulty_row,
    )
