"""Offer each figure and each table that is on the screen."""

from functools import partial

import streamlit as st

from mdp_plots.names import escape
from mdp_ui.layout import bar
from mdp_ui.stage import files
from mdp_ui.stage.view import View
from mdp_ui.text.exports import Rows, csv_table, latex_table


def show(view: View) -> None:
    """The browser has said what it shows, since only it knows the frame of a film."""
    figures, tables = (view.visit.on_screen.get(kind, []) for kind in ("figures", "tables"))
    for number, name in enumerate(figures):
        saves = (
            bar.button("save", kind.upper(), f'data-to="{number}" data-format="{kind}"')
            for kind in ("svg", "png")
        )
        st.html(f'<p class="saves"><span>{escape(name, 90)}</span>{"".join(saves)}</p>')
    tables = [*tables, *(make() for make in view.tables)]
    for number, rows in enumerate(tables, 1):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(f"<span>Table: {escape(', '.join(filter(None, rows[0])), 70)}</span>")
            files.offer("CSV", f"table-{number}.csv", partial(_csv, rows))
            files.offer("LaTeX", f"table-{number}.tex", partial(_latex, rows))
    if not (figures or tables):
        st.markdown("This view has no figure and no table.")


def _csv(rows: Rows) -> bytes:
    return csv_table(rows).encode(files.CSV_ENCODING)


def _latex(rows: Rows) -> bytes:
    return latex_table(rows).encode()
