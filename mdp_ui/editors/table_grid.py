"""The table's cells on screen, with numbered empty rows to type in below them."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from mdp_core.files.sources import Cells
from mdp_ui.editors.table_draft import Draft, showable
from mdp_ui.session.visit import Visit
from mdp_ui.stage.parts import Grid

EMPTY_ROWS = 30
WIDTHS = {"state": 84, "action": 74, "next_state": 96, "probability": 94}
OTHER_WIDTH = 72


@dataclass
class _Sheet:
    """One drawing of Streamlit's editor, which reports changes against what it was drawn with."""

    drawn: Draft
    rows: int
    #: The position of a row to scroll to.
    look_at: int | None
    #: What it shows now, and whether its rows are still rightly numbered.
    cells: list[Cells]
    is_numbered: bool = True
    name: str = field(default_factory=lambda: f"table_cells_{secrets.token_hex(4)}")

    def shows(self, draft: Draft) -> bool:
        return (
            self.is_numbered
            and self.cells == draft.cells
            and (self.drawn.table, self.drawn.first_row, self.drawn.faulty_row)
            == (draft.table, draft.first_row, draft.faulty_row)
        )

    @property
    def padded(self) -> list[Cells]:
        width = max(map(len, self.drawn.cells), default=self.drawn.table.width)
        empty = [[""] * width for _ in range(self.rows - len(self.drawn.cells))]
        return [*map(list, self.drawn.cells), *empty]

    def take(self, changes: Mapping[str, Any]) -> None:
        cells = self.padded
        width, deleted, added = len(cells[0]), changes["deleted_rows"], changes["added_rows"]
        cells += [[""] * width for _ in added]
        for row, edits in [*changes["edited_rows"].items(), *enumerate(added, self.rows)]:
            for column in range(width):
                cells[int(row)][column] = edits.get(str(column), cells[int(row)][column]) or ""
        cells = [line for row, line in enumerate(cells) if row not in deleted]
        if deleted or added:
            self.is_numbered, self.look_at = False, min(deleted, default=len(cells) - 1)
        while cells and not any(cells[-1]):
            cells.pop()
        self.cells = cells


@dataclass
class _Latest:
    sheet: _Sheet | None = None


def grid(visit: Visit, draft: Draft, on_edit: Callable[[list[Cells]], object]) -> Grid:
    """It stays the same part while the reader types in it, so that it keeps the keyboard."""
    latest = visit.part(_Latest)
    sheet = latest.sheet
    # An editor that has been off the page has forgotten what was typed in it.
    is_forgotten = sheet and sheet.name not in visit.drawn and sheet.cells != sheet.drawn.cells
    if not sheet or is_forgotten or not sheet.shows(draft):
        sheet = latest.sheet = _fresh_sheet(draft, sheet)
    if sheet.name not in visit.drawn:
        visit.effects.row = sheet.look_at

    def edit(changes: Mapping[str, Any]) -> None:
        before = sheet.cells
        sheet.take(changes)
        if sheet.cells != before:
            on_edit(sheet.cells)

    cells = [list(map(showable, row)) for row in sheet.padded]
    columns = _columns(draft, len(cells[0]))
    return Grid(
        cells, columns, draft.first_row, draft.faulty_row, draft.is_editable, edit, name=sheet.name
    )


def _fresh_sheet(draft: Draft, old: _Sheet | None) -> _Sheet:
    look_at, in_use = None, len(draft.cells)
    if draft.faulty_row is not None:
        look_at = draft.faulty_row - draft.first_row
    elif old and old.is_numbered:  # After Undo or Redo, the row that changed.
        both = zip_longest(old.cells, draft.cells)
        look_at = next((i for i, (was, now) in enumerate(both) if was != now), None)
    elif old:  # Where a row was added or deleted.
        look_at, in_use = old.look_at, max(in_use, old.look_at or 0)
    rows = in_use + EMPTY_ROWS if draft.is_editable else len(draft.cells)
    return _Sheet(draft, rows, look_at, draft.cells)


def _columns(draft: Draft, count: int) -> list[tuple[str, int]]:
    layout = draft.table.layout
    # A matrix keeps its own titles, the first of which may name an action.
    meanings = {} if layout.next_states else {at: name for name, at in layout.places.items()}
    titles = [*layout.header, *[""] * count]
    return [
        (
            meanings.get(at) or showable(titles[at][:40]) or " ",
            WIDTHS.get(meanings.get(at, ""), OTHER_WIDTH),
        )
        for at in range(count)
    ]
