"""Every state's value and best actions, in a table that can be sorted and searched."""

import pandas as pd
import streamlit as st

from mdp_plots.names import escape
from mdp_plots.numbers import NOISE, fixed
from mdp_ui.stage.view import View
from mdp_ui.text.markup import table

ROW_HEIGHT, ROWS_ON_PAPER = 32, 120


def show(view: View, rows: int) -> None:
    """`rows` is how many to show without scrolling."""
    solution = view.setting.solution
    frame = pd.DataFrame(
        {
            view.world.noun.capitalize(): list(map(str, view.model.states)),
            "Value": solution.values * (abs(solution.values) >= NOISE) + 0.0,
            "Best actions": [", ".join(map(str, each)) for each in solution.best_actions.values()],
        }
    )
    view.tables.append(lambda: [list(frame), *frame.round(6).astype(str).to_numpy().tolist()])
    if view.is_for_notes:  # A canvas doesn't print.
        cells = (
            (escape(s), fixed(v), escape(a)) for s, v, a in frame.head(ROWS_ON_PAPER).to_numpy()
        )
        st.html(table(list(frame), cells, "lrl"))
        return
    is_readable = 0.01 <= frame["Value"].abs().max() < 1e7
    st.dataframe(
        frame,
        key="value_table",
        hide_index=True,
        height=38 + ROW_HEIGHT * min(rows, len(frame)),
        row_height=ROW_HEIGHT,
        column_config={
            "Value": st.column_config.NumberColumn(format="%.3f" if is_readable else "%.4g")
        },
    )
