"""A title and a story for the reader's own world."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from mdp_core.about import LONGEST_STORY, LONGEST_TITLE, About
from mdp_ui.stage import controls
from mdp_ui.stage.view import View


def show(view: View, rename: Callable[[str, str], None], disabled: bool = False) -> None:
    """`rename` is given "title" or "story", and the new text."""
    boxes = zip(
        st.columns([2, 5]),
        About._fields,
        view.model.about,
        (LONGEST_TITLE, LONGEST_STORY),
        ("For the menu of worlds", "A sentence that says what it is about"),
        strict=True,
    )
    for column, part, text, longest, hint in boxes:
        tie = controls.tie(view.visit, f"{view.world.key}_{part}", text, partial(rename, part))
        column.text_input(
            part.capitalize(), text, longest, placeholder=hint, disabled=disabled, **tie
        )
