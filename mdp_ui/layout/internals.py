"""All the Python that leans on Streamlit's private parts. Check it when Streamlit is upgraded.

stage/browser/streamlit.js and styles/streamlit.css do the same for its page.
"""

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType


def end_if_outdated() -> None:
    """End a slow run whose reader has moved on. By itself, a fragment's run is never cut short."""
    context = get_script_run_ctx()
    requests = context and context.script_requests
    if requests and requests._state != ScriptRequestType.CONTINUE:
        st.rerun()


def discard_upload(file_id: str) -> None:
    """Streamlit would keep every upload until the visit ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
