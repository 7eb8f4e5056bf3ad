"""Show the first rows of a file, and let the reader say which column is which."""

import streamlit as st

from mdp_core.files.columns import COLUMNS, SAMPLE_COLUMNS, Layout, filled
from mdp_ui.shell.view import View
from mdp_ui.widgets.editors import table_edits
from mdp_ui.widgets.editors.table_draft import Unclear
from mdp_ui.widgets.sentences import problem
from mdp_ui.words.markup import table
from mdp_ui.words.names import escape
from mdp_ui.worlds.links import digest

LABELS = ("State", "Action", "Next state", "Probability", "Reward")
SHOWN_ROWS = 5


def _first_guess(layout: Layout) -> list[int]:
    """The columns that were recognised, with the others filling the gaps in order."""
    known = {**layout.places, "reward": layout.places.get("reward", layout.places.get("cost"))}
    others = (place for place in range(len(layout.header)) if place not in known.values())
    return [next(others, 0) if (place := known.get(name)) is None else place for name in COLUMNS]


def show(view: View, unclear: Unclear) -> None:
    history, layout = view.visit.work["table"], unclear.guess
    header = layout.header[:SAMPLE_COLUMNS]
    titles = [f"{n}: {title[:40]}" if title else f"Column {n}" for n, title in enumerate(header, 1)]
    rows = [
        [escape(cell, 40) for cell in [*row, *[""] * len(header)][: len(header)]]
        for number, row in unclear.sample
        if number > layout.header_row and filled(row)
    ]
    problem(history.refusal or unclear.message)
    st.html(table([escape(title) for title in titles], rows[:SHOWN_ROWS]))

    places, key = range(len(titles)), f"column_{digest(history.shown.file)}"
    with st.container(horizontal=True):
        chosen = [
            st.selectbox(label, places, guess, titles.__getitem__, key=f"{key}_{label}", width=170)
            for label, guess in zip(LABELS, _first_guess(layout), strict=True)
        ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        done = st.selectbox(
            "Ends the episode",
            [None, *places],
            format_func=lambda place: "No such column" if place is None else titles[place],
            index=layout.places.get("done", -1) + 1,
            key=f"{key}_done",
            width=170,
        )
        are_costs = st.checkbox("The rewards are costs", key=f"{key}_costs")
    columns = [0 if place is None else place + 1 for place in (*chosen, done)]
    if are_costs:
        columns[len(COLUMNS) - 1] *= -1
    is_repeated = len({*map(abs, columns)}) < len(columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Read the table",
            type="primary",
            disabled=is_repeated,
            on_click=table_edits.name_columns,
            args=(view.visit, tuple(columns)),
        )
        st.button("Cancel", on_click=table_edits.put_file_aside, args=(view.visit,))
        if is_repeated:
            st.caption("One column is chosen twice.")
