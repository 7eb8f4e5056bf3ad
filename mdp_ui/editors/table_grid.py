"""The table's cells on screen, scrolled to a faulty row if there is one."""

from typing import Any

import pandas as pd
import streamlit as st

from mdp_core.files.sources import Cells
from mdp_ui.editors.scrolling import scroll_to
from mdp_ui.editors.table_draft import Draft

HEIGHT, ROW_HEIGHT = 250, 35
WIDTHS = {"state": 88, "action": 76, "next_state": 102, "probability": 100}
OTHER_WIDTH = 80


def show(draft: Draft) -> list[Cells]:
    """Returns the cells as they now are."""
    key = f"table_cells_{draft.version}"
    if key not in st.session_state:  # The reader has been to another page and back.
        draft.base = draft.cells
    names = [str(place) for place in range(max(map(len, draft.base), default=draft.table.width))]
    frame = pd.DataFrame(draft.base, columns=names, dtype="str")
    frame.insert(0, "row", range(draft.first_row, draft.first_row + len(frame)))
    edited = st.data_editor(
        frame if draft.faulty_row is None else _marked(frame, draft.faulty_row),
        height=HEIGHT,
        row_height=ROW_HEIGHT,
        num_rows="dynamic" if draft.is_editable else "fixed",
        disabled=["row"] if draft.is_editable else True,
        hide_index=True,
        column_config=_columns(draft, len(names)),
        placeholder="",
        key=key,
        alt="The transition table",
    )
    if draft.faulty_row is not None:
        top = ROW_HEIGHT * (draft.faulty_row - draft.first_row - 2)
        scroll_to(f".st-key-{key} .dvn-scroller", key, top)
    cells: list[Cells] = edited[names].fillna("").astype(str).to_numpy().tolist()
    # A workbook's cell knows whether it is a number or a formula, so keep those left untouched.
    if len(cells) >= len(draft.cells):
        for new, old in zip(cells, draft.cells, strict=False):
            new[:] = [was if was == now else now for now, was in zip(new, old, strict=True)]
    return cells


def _columns(draft: Draft, count: int) -> dict[str, Any]:
    layout = draft.table.layout
    meanings = {place: name for name, place in layout.places.items()}
    titles = [*layout.header, *[""] * count]
    config = {
        str(place): st.column_config.TextColumn(
            meanings.get(place) or titles[place][:40] or " ",
            width=WIDTHS.get(meanings.get(place, ""), OTHER_WIDTH),
        )
        for place in range(count)
    }
    return {"row": st.column_config.NumberColumn(width=48, format="%d", pinned=True), **config}


def _marked(frame: pd.DataFrame, faulty_row: int) -> Any:
    """Only a column that can't be edited takes a style."""
    place = frame.index[frame["row"] == faulty_row], "row"
    return frame.style.set_properties(place, **{"background-color": "#a34d00", "color": "white"})
