"""The stage as a Streamlit component. Its code, in stage/browser/, is fetched once."""

import atexit
import gzip
import json
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

import streamlit as st
from streamlit.components.v1 import declare_component

from mdp_ui.paths import PACKAGE
from mdp_ui.stage.bundle import small_plotly

KEY = "stage_channel"
SCRIPTS = PACKAGE / "stage" / "browser"
#: Streamlit sends a component's script with every message, so this one only fetches the real one.
LOADER = """export default component => {
  import(new URL(%s, location.href)).then(
    stage => stage.receive(component, %s),
    () => alert("Part of this page could not be loaded. Check your connection, and reload it."))
}"""


@st.cache_resource(show_spinner=False, validate=lambda served: served[0].exists())
def _served_plotly() -> tuple[Path, str]:
    """The file and its address. It is written again if the temporary folder has been cleaned."""
    # Compressed once, here. Streamlit would do that again for every visitor.
    packed = gzip.compress(small_plotly().encode(), mtime=0)
    file = Path(tempfile.mkdtemp(prefix="cliffside")) / f"plotly-{crc32(packed):x}.gz"
    atexit.register(shutil.rmtree, file.parent, ignore_errors=True)
    file.write_bytes(packed)
    return file, f"component/{declare_component('plotly', path=file.parent).name}/{file.name}"


@st.cache_resource(show_spinner=False)
def _registered(plotly_address: str) -> Callable[..., object]:
    # The folder's address changes with its contents, so a browser may keep what it has fetched.
    version = crc32(b"".join(path.read_bytes() for path in sorted(SCRIPTS.glob("*.js"))))
    folder = declare_component(f"{version:x}", path=SCRIPTS).name
    loader = LOADER % (json.dumps(f"component/{folder}/stage.js"), json.dumps(plotly_address))
    return st.components.v2.component("cliffside_stage", js=loader, isolate_styles=False)


def message() -> Mapping[str, Any] | None:
    """The latest that the browser has sent."""
    return st.session_state.get(KEY, {}).get("message")


def mount() -> Callable[[bytes], object]:
    """Gives the function that sends the browser a reply."""
    stage = _registered(_served_plotly()[1])
    return lambda reply: stage(key=KEY, data=reply, on_message_change=list)
