"""Uploads and downloads. A file is written only when it is asked for, unless it is ready."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mdp_core import Solution
from mdp_core.files.writing import write_results, write_workbook
from mdp_ui.session.scheduler import fair_share, reading
from mdp_ui.session.visit import value_of
from mdp_ui.stage.scrolling import scroll_to
from mdp_ui.stage.view import View

# The byte-order mark tells Excel that names in any script are UTF-8.
CSV_ENCODING = "utf-8-sig"


def offer(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    _button(label, file_name, fair_share(is_large=False)(make), "ignore")


def offer_ready(label: str, file_name: str, data: bytes, on_click: Callable[[], None]) -> None:
    """Only a file that is ready can have a callback: a new run drops one that is yet to be made."""
    _button(label, file_name, data, on_click)


def _button(label: str, file_name: str, data: Any, on_click: Any) -> None:
    key = f"download {label} {file_name}"
    st.download_button(
        label, data, file_name, key=key, on_click=on_click, icon=":material/download:"
    )


def offer_results(view: View) -> None:
    setting = view.setting.but()  # A copy that holds no model.

    def solved() -> tuple[Solution, dict[str, float]]:
        return setting.but().solution, setting.parameters

    offer("Results (CSV)", "results.csv", lambda: write_results(*solved()).encode(CSV_ENCODING))
    offer("Results (xlsx)", "results.xlsx", lambda: write_workbook(*solved()))


@dataclass
class _Uploads:
    count: int = 0
    is_fresh: bool = False


def upload(view: View, label: str, read: Callable[[bytes], None]) -> None:
    """Each file is read once and then let go, so that the same one can be mended and sent again."""
    uploads = view.visit.part(_Uploads)
    key = f"upload_{uploads.count}"

    def receive() -> None:
        if file := value_of(key):
            uploads.count, uploads.is_fresh = uploads.count + 1, True
            _discard(file.file_id)
            with reading(file.size):
                read(file.getvalue())

    # Any name will do: the readers go by what is in a file, and say what they accept.
    st.file_uploader(label, key=key, on_change=receive)
    if uploads.is_fresh:  # On a phone, the outcome is a screen away.
        scroll_to(".say", key)
        uploads.is_fresh = False


def _discard(file_id: str) -> None:
    """Streamlit would keep every upload until the visit ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
