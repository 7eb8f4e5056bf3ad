"""Uploads, and downloads that are written only when they are asked for."""

from collections.abc import Callable

import streamlit as st

from mdp_core import MDPError, time_limit
from mdp_core.files.writing import write_results, write_workbook
from mdp_ui.fairness import TIME_LIMIT
from mdp_ui.setting import Setting

# The byte-order mark tells Excel that names in any script are UTF-8.
CSV_ENCODING = "utf-8-sig"


def offer(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    st.download_button(
        label,
        time_limit(TIME_LIMIT)(make),
        file_name,
        on_click="ignore",
        icon=":material/download:",
    )


def offer_results(setting: Setting) -> None:
    try:
        solution = setting.solution
    except MDPError:
        return
    offer("Results (CSV)", "results.csv", lambda: write_results(solution).encode(CSV_ENCODING))
    offer("Results (xlsx)", "results.xlsx", lambda: write_workbook(solution))


def upload(label: str, read: Callable[[bytes], None]) -> None:
    """Each file is read once and then let go, so that the same one can be mended and sent again."""
    key = f"upload_{st.session_state.setdefault('_uploads', 0)}"

    def receive() -> None:
        if file := st.session_state[key]:
            st.session_state["_uploads"] += 1
            with time_limit(TIME_LIMIT):
                read(file.getvalue())

    st.file_uploader(label, ["csv", "tsv", "txt", "xlsx"], key=key, on_change=receive)
