"""What stands under a step: its prose, its proof and its code."""

import inspect
from collections.abc import Callable
from string import Template
from typing import Any

import streamlit as st

from mdp_core import listings
from mdp_ui.shell.lesson import Prose, Step
from mdp_ui.shell.view import View
from mdp_ui.words import formulas


class _Template(Template):
    delimiter = "@"  # LaTeX has the dollar sign and the braces.


def show(view: View, step: Step, prose: Prose) -> None:
    def filled(text: str) -> str:
        return _Template(text).substitute(vars(formulas), noun=view.world.noun, **view.mentioned)

    if prose.text:
        st.markdown(filled(prose.text))
    if prose.proof:
        _folded("Why this is true", lambda: st.markdown(filled(prose.proof)))
    if step.code:
        _folded("Show the code", lambda: st.code(source(*step.code), "python"))


def _folded(label: str, draw: Callable[[], object]) -> None:
    """An expander whose contents cost nothing until it is opened."""
    box = st.expander(label, key=label.replace(" ", "_"), on_change="rerun")
    if box.open:
        with box:
            draw()


def source(*functions: Callable[..., Any]) -> str:
    """A listing comes with the lines that open its module, so that it runs if it is pasted."""
    parts = list(map(inspect.getsource, functions))
    if inspect.getmodule(functions[0]) is listings:
        opening = inspect.getsource(listings).partition("\n\ndef ")[0]
        parts.insert(0, opening.rpartition('"""')[2].lstrip())
    return "\n\n".join(parts)
