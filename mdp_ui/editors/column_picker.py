"""Show the first rows of a file, and let the reader say which column is which."""

import streamlit as st

from mdp_core.files.columns import COLUMNS, IMPLIED, SAMPLE_COLUMNS, ColumnLayout, filled
from mdp_plots.names import escape
from mdp_ui.editors import table_edits
from mdp_ui.editors.table_draft import Unclear
from mdp_ui.stage.sentences import problem
from mdp_ui.stage.view import View
from mdp_ui.text.markup import table
from mdp_ui.worlds.links import digest

LABELS = ("State", "Action", "Next state", "Probability", "Reward")
SHOWN_ROWS = 5
NO_COLUMN = -1


def _first_guess(layout: ColumnLayout) -> list[int | None]:
    """The columns that were recognised, with the others filling the gaps in order."""
    known = {**layout.places, "reward": layout.places.get("reward", layout.places.get("cost"))}
    others = [
        place
        for place in range(min(len(layout.header), SAMPLE_COLUMNS))
        if place not in known.values()
    ]
    unknown = [name for name in COLUMNS if known.get(name) is None]
    for name in reversed(IMPLIED):
        if name in unknown and len(unknown) > len(others):
            unknown.remove(name)
    known |= zip(unknown, others, strict=False)
    return [known.get(name) for name in COLUMNS]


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

    def pick(label: str, guess: int | None, is_optional: bool) -> int:
        options = [NO_COLUMN, *places] if is_optional else [*places]
        return st.selectbox(
            label,
            options,
            0 if guess is None else options.index(guess),
            lambda place: "No such column" if place == NO_COLUMN else titles[place],
            key=f"{key}_{label}",
            width=170,
        )

    with st.container(horizontal=True):
        optional = [name in IMPLIED for name in COLUMNS]
        chosen = list(map(pick, LABELS, _first_guess(layout), optional))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        done = pick("Ends the episode", layout.places.get("done"), is_optional=True)
        are_costs = st.checkbox("The rewards are costs", key=f"{key}_costs")
    columns = [place + 1 for place in (*chosen, done)]
    if are_costs:
        columns[len(COLUMNS) - 1] *= -1
    used = [abs(column) for column in columns if column]
    is_repeated = len({*used}) < len(used)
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
