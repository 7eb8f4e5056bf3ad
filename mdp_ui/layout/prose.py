"""A step's words: its introduction and, below the picture, its theory, proof and code."""

import inspect
import re
from collections.abc import Callable
from string import Template

import streamlit as st

from mdp_core import listings
from mdp_plots.names import escape
from mdp_ui.stage import lecture
from mdp_ui.stage.lesson import Code, Prose
from mdp_ui.stage.view import View
from mdp_ui.text import formulas
from mdp_ui.text.terms import with_definitions
from mdp_ui.worlds.drawing import picture_of

DICE = """dice: Model = {
    "in": {"stay": [(2 / 3, "in", 4), (1 / 3, "end", 4)], "quit": [(1, "end", 10)]},
    "end": {},
}
"""


class _Template(Template):
    delimiter = "@"  # LaTeX has the dollar sign and the braces.


def filled(view: View, text: str) -> str:
    world, picture = view.world, picture_of(view.world)
    return _Template(text).substitute(
        formulas.COLOURS | formulas.PARTS | view.mentioned,
        noun=world.noun,
        dial=world.parameters[0].word,
        action_sign=picture.action_sign,
        value_sign=picture.value_sign,
    )


def _show(view: View, text: str) -> None:
    # All of it is the course's own words. A reader's names never come here.
    st.markdown(with_definitions(filled(view, text)), unsafe_allow_html=True)


def introduce(view: View, prose: Prose) -> None:
    if not view.presenting:
        st.title(filled(view, prose.heading), anchor=False)
        _show(view, prose.introduction)
        return
    # A slide's title is the teacher's own text, so it mustn't be read as Markdown.
    st.html(f"<h1>{escape(lecture.title(view.visit) or prose.heading)}</h1>")
    if view.address.flag("qr"):
        st.markdown("Point your phone's camera at the code.")
        return
    formulas_in_it = re.findall(r"\$\$.*?\$\$", prose.introduction, re.DOTALL)
    st.markdown(filled(view, "\n\n".join([prose.definition, *formulas_in_it])))


def about_the_world(view: View) -> str:
    """How to read its picture, its rules, and where it comes from."""
    world = view.world
    parts = escape(picture_of(world).legend), escape(view.setting.rules)
    return "".join(f"<p>{part}</p>" for part in (*parts, f"<i>{escape(world.credit)}</i>"))


def go_deeper(view: View, prose: Prose) -> None:
    if prose.more:
        _show(view, prose.more)


def proof_and_code(view: View, prose: Prose, code: Code | None) -> None:
    if prose.proof:
        _folded(view, "Why this is true", lambda: _show(view, prose.proof))
    if code:
        _folded(view, "Show the code", lambda: st.code(source(code), "python"))


def _folded(view: View, label: str, draw: Callable[[], object]) -> None:
    """An expander whose contents cost nothing until it is opened. Printed notes have them all."""
    if view.is_for_notes:
        st.subheader(label.removeprefix("Show ").capitalize(), anchor=False)
        draw()
        return
    box = st.expander(label, key=label.replace(" ", "_"), on_change="rerun")
    if box.open:
        with box:
            draw()


def source(code: Code) -> str:
    """With the lines that open its module and a model to try, so that it runs if it is pasted."""
    opening = inspect.getsource(listings).partition("\n\ndef ")[0].rpartition('"""')[2].lstrip()
    functions = map(inspect.getsource, code.functions)
    return "\n\n".join([opening, *functions, f"{DICE}print({code.example})"])
