"""Uploads, and downloads that are written only when they are asked for."""

from collections.abc import Callable, Sequence

import streamlit as st

from mdp_core import MDPError, time_limit
from mdp_core.files.writing import write_results, write_workbook
from mdp_ui.editors.scrolling import scroll_to
from mdp_ui.fairness import TIME_LIMIT
from mdp_ui.setting import Setting
from mdp_ui.text import escape

# The byte-order mark tells Excel that names in any script are UTF-8.
CSV_ENCODING = "utf-8-sig"
LONGEST_REMARK = 1200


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
            st.session_state["_has_uploaded"] = True
            with time_limit(TIME_LIMIT):
                read(file.getvalue())

    # Any name will do: the readers go by what is in a file, and say what they accept.
    st.file_uploader(label, key=key, on_change=receive)
    if st.session_state.pop("_has_uploaded", False):  # On a phone, the outcome is a screen away.
        scroll_to(".say", key)


def show_remarks(remarks: Sequence[str]) -> None:
    """Plain text, which may quote the reader's file."""
    if remarks:
        items = "".join(f"<li>{escape(remark, LONGEST_REMARK)}</li>" for remark in remarks)
        st.html(f'<ul class="remarks" aria-label="Things to check">{items}</ul>')
