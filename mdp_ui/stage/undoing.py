"""Undo and Redo, for anything that has a history."""

from collections.abc import Callable

import streamlit as st

from mdp_ui.session.history import History


def buttons(history: History, noun: str, then: Callable[[], object] = list) -> None:
    """While a link's version hides the reader's own, there is a way back to that instead."""

    def step(direction: int) -> None:
        history.step(direction)
        then()

    def leave_link() -> None:
        history.linked = ""
        then()

    if history.linked and history.own.good:
        hint = f"This {noun} came with the link. The one that you made is kept."
        st.button(f"Open my own {noun}", on_click=leave_link, help=hint)
        return
    for label, direction in (("Undo", -1), ("Redo", 1)):
        st.button(label, on_click=step, args=(direction,), disabled=not history.can_step(direction))
