"""Bring something into view."""

import streamlit as st

from mdp_ui.paths import static

_component = st.components.v2.component(
    "cliffside_scroll", js=static("scroll.js"), isolate_styles=False
)


def scroll_to(target: str, occasion: str, top: int | None = None) -> None:
    """Once for each `occasion`. `target` is a CSS selector, and `top` a place to scroll it to."""
    _component(key=f"scroll_{occasion}", data={"target": target, "top": top})
