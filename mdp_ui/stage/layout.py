"""How a step shares out its room."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def toolbar() -> DeltaGenerator:
    """A row of controls above the picture."""
    return st.container(horizontal=True, vertical_alignment="center", key="toolbar")


def picture_key(text: str) -> str:
    return f'<p class="note picture-key">{text}</p>'


def split(picture: int = 1, working: int = 1) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The picture and its working, side by side. On a phone the sentence comes between them."""
    left, right = st.container(key="split").columns([picture, working], gap="medium")
    return left, right
