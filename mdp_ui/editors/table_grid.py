"""The table's cells on screen, with numbered empty rows to type in below them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import pandas as pd
import streamlit as st

from mdp_core.files.sources import Cells
from mdp_ui.editors.table_draft import Draft
from mdp_ui.session.visit import Visit, value_of
from mdp_ui.stage.scrolling import scroll_to

HEIGHT, ROW_HEIGHT = 285, 35
EMPTY_ROWS = 30
WIDTHS = {"state": 84, "action": 74, "next_state": 96, "probability": 94}
OTHER_WIDTH = 72


@dataclass
class _Sheet:
    """Streamlit's editor reports changes against what it was drawn with, until its key changes."""

    key: str = ""
    drawn: Draft | None = None
    rows: int = 0
    #: What it shows now, and whether its rows are still rightly numbered.
    cells: list[Cells] | None = None
    is_numbered: bool = True
    #: The position of a row to scroll to.
    look_at: int | None = None

    def shows(self, draft: Draft) -> bool:
        return (
            self.drawn is not None
            and self.key in st.session_state
            and self.is_numbered
            and self.cells == draft.cells
            and (self.drawn.table, self.drawn.first_row, self.drawn.faulty_row)
            == (draft.table, draft.first_row, draft.faulty_row)
        )

    def redraw(self, draft: Draft) -> None:
        if draft.faulty_row is not None:
            self.look_at = draft.faulty_row - draft.first_row
        elif self.is_numbered:  # After Undo or Redo, the row that changed.
            both = zip_longest(self.cells or draft.cells, draft.cells)
            self.look_at = next((i for i, (old, new) in enumerate(both) if old != new), None)
        in_use = max(len(draft.cells), 0 if self.is_numbered else self.look_at or 0)
        self.rows = in_use + EMPTY_ROWS if draft.is_editable else len(draft.cells)
        self.key, self.drawn = f"table_cells_{secrets.token_hex(4)}", draft
        self.cells, self.is_numbered = draft.cells, True

    @property
    def padded(self) -> list[Cells]:
        assert self.drawn
        width = max(map(len, self.drawn.cells), default=self.drawn.table.width)
        empty = [[""] * width for _ in range(self.rows - len(self.drawn.cells))]
        return [*map(list, self.drawn.cells), *empty]

    def take(self, changes: dict[str, Any]) -> list[Cells]:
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
        return cells


def show(visit: Visit, draft: Draft, on_edit: Callable[[list[Cells]], None]) -> None:
    sheet = visit.part(_Sheet)
    if not sheet.shows(draft):
        sheet.redraw(draft)

    def edited() -> None:
        before = sheet.cells
        if sheet.take(value_of(sheet.key)) != before:
            on_edit(sheet.cells or [])

    frame = pd.DataFrame(sheet.padded, dtype="str").rename(columns=str)
    columns = _columns(draft, frame.shape[1])
    frame.insert(0, "row", range(draft.first_row, draft.first_row + len(frame)))
    st.data_editor(
        frame if draft.faulty_row is None else _marked(frame, draft.faulty_row),
        height=HEIGHT,
        row_height=ROW_HEIGHT,
        num_rows="dynamic" if draft.is_editable else "fixed",
        disabled=["row"] if draft.is_editable else True,
        hide_index=True,
        column_config=columns,
        placeholder="",
        key=sheet.key,
        on_change=edited,
        alt="The transition table",
    )
    if sheet.look_at is not None:
        top = ROW_HEIGHT * (sheet.look_at - 2)
        scroll_to(f".st-key-{sheet.key} .dvn-scroller", sheet.key, top)


def _columns(draft: Draft, count: int) -> dict[str, Any]:
    layout = draft.table.layout
    # A matrix keeps its own titles, the first of which may name an action.
    meanings = {} if layout.next_states else {at: name for name, at in layout.places.items()}
    titles = [*layout.header, *[""] * count]
    config = {
        str(place): st.column_config.TextColumn(
            meanings.get(place) or titles[place][:40] or " ",
            width=WIDTHS.get(meanings.get(place, ""), OTHER_WIDTH),
        )
        for place in range(count)
    }
    return {"row": st.column_config.NumberColumn(width=44, format="%d", pinned=True), **config}


def _marked(frame: pd.DataFrame, faulty_row: int) -> Any:
    """Only a column that can't be edited takes a style."""
    place = frame.index[frame["row"] == faulty_row], "row"
    return frame.style.set_properties(place, **{"background-color": "#a34d00", "color": "white"})
