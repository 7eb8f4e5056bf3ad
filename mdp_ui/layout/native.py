"""Draw the parts that are Streamlit's own, and hear from the two that take input."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mdp_ui.layout import internals
from mdp_ui.layout.tab import Tab
from mdp_ui.session.scheduler import fair_share, reading
from mdp_ui.stage.parts import Download, Grid, Html, Link, Markdown, Part, Row, Upload

GRID_HEIGHT, ROW_HEIGHT = 285, 35
ROW_NUMBERS = st.column_config.NumberColumn(width=44, format="%d", pinned=True)


def draw(tab: Tab, part: Part) -> None:
    match part:
        case Html():
            st.html(f'<div class="{part.look}">{part.markup}</div>')
        case Markdown():
            st.markdown(part.text)
        case Link():
            height: Any = "content" if len(part.address) < 200 else 120
            st.code(part.address, language=None, wrap_lines=True, height=height)
        case Row():
            with st.container(horizontal=True, vertical_alignment="center", key=part.name or None):
                for each in part.parts:
                    draw(tab, each)
        case Download():
            make, icon = partial(_make, tab, part.name), ":material/download:"
            st.download_button(
                part.label, make, part.file_name, key=part.name, on_click="ignore", icon=icon
            )
        case Upload():
            # Any name will do: the readers go by what is in a file, and say what they accept.
            st.file_uploader(part.label, key=part.name)
        case Grid():
            _draw_grid(part)


def hear(tab: Tab, part: Part) -> None:
    """Take in what the reader has uploaded or typed in a part that is on the page."""
    given = st.session_state.get(part.name) if isinstance(part, Upload | Grid) else None
    if given and isinstance(part, Upload) and part.name.endswith(f"_{tab.visit.uploads}"):
        with tab.changing(), reading(given.size):
            tab.visit.uploads += 1
            internals.discard_upload(given.file_id)
            # On a phone, the outcome is a screen away.
            tab.visit.effects.look_at = "[role=dialog] .say" if tab.visit.dialog else ".html.say"
            part.read(given.getvalue())
    elif given and isinstance(part, Grid):
        with tab.changing():
            part.edit(given)


def _make(tab: Tab, name: str) -> bytes:
    with fair_share(is_large=False):
        return tab.download(name)


def _draw_grid(grid: Grid) -> None:
    frame = pd.DataFrame(grid.cells, dtype="str").rename(columns=str)
    frame.insert(0, "row", range(grid.first_row, grid.first_row + len(frame)))
    columns = {
        str(place): st.column_config.TextColumn(title, width=width)
        for place, (title, width) in enumerate(grid.columns)
    }
    if grid.faulty_row is not None:  # Only a column that can't be edited takes a style.
        place = frame.index[frame["row"] == grid.faulty_row], "row"
        frame = frame.style.set_properties(
            place, **{"background-color": "#a34d00", "color": "white"}
        )
    st.data_editor(
        frame,
        height=GRID_HEIGHT,
        row_height=ROW_HEIGHT,
        num_rows="dynamic" if grid.is_editable else "fixed",
        disabled=["row"] if grid.is_editable else True,
        hide_index=True,
        column_config={"row": ROW_NUMBERS, **columns},
        placeholder="",
        key=grid.name,
        alt="The transition table",
    )
