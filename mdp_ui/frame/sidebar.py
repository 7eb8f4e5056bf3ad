"""The settings that every page shares: in the sidebar or, in class, in a strip along the bottom."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from mdp_ui.frame.glossary import glossary
from mdp_ui.frame.sharing import share
from mdp_ui.shell import own_worlds, storage
from mdp_ui.shell.view import MAX_SEED, View
from mdp_ui.shell.visit import Visit
from mdp_ui.widgets import controls
from mdp_ui.words.names import escape
from mdp_ui.worlds import custom

#: What a button has asked for, to be opened once the page is drawn.
Dialog = Callable[[], None] | None


def show(view: View, is_world_fixed: bool) -> Dialog:
    address, world = view.address, view.world
    with st.sidebar:
        if is_world_fixed:
            st.selectbox("World", [world.title], disabled=True)
        else:
            world_picker(view.visit)
        st.html(f'<p class="story">{escape(world.story)} <i>{escape(world.credit)}</i></p>')
        _dials(view)
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            controls.number_box(view, "Random seed", "seed", 1, 0, MAX_SEED)
            kept = "world", "step", "present", *custom.TITLES
            st.button("Reset", on_click=address.keep_only, args=kept)
        with st.container(horizontal=True):
            dialog = _dialog_buttons(view, "stretch")
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.toggle(view, "Present", "present")
            has_any = view.visit.work.made or view.visit.part(storage.Storage).trouble
            if has_any and st.button("Clear my work", type="tertiary"):
                return lambda: _confirm_clearing(view.visit)
    return dialog


def show_strip(view: View) -> Dialog:
    with st.container(key="strip", horizontal=True, vertical_alignment="center", wrap=False):
        _dials(view)
        dialog = _dialog_buttons(view, "content")
        controls.setter(view, "Exit", present=None)
    return dialog


def world_picker(visit: Visit) -> None:
    """While the link's world can't be had, nothing is chosen."""
    titles, key = own_worlds.titles(visit), visit.address.world
    chosen = key if key in titles and own_worlds.find(visit, key) else None

    def choose(new: str | None) -> None:
        own_worlds.choose(visit, new or key)

    place = None if chosen is None else list(titles).index(chosen)
    tie = controls.tie(visit, "world", chosen, choose)
    st.selectbox("World", titles, place, titles.__getitem__, placeholder="Choose a world", **tie)


def _dials(view: View) -> None:
    for dial in view.world.dials:
        hint = None if view.presenting else dial.help or None
        controls.slider(
            view, dial.label, dial.name, dial.default, dial.low, dial.high, dial.step, help=hint
        )


def _dialog_buttons(view: View, width: Literal["content", "stretch"]) -> Dialog:
    wants_link, wants_notation = (st.button(label, width=width) for label in ("Share", "Notation"))
    if wants_link:
        return lambda: share(view)
    return glossary if wants_notation else None


@st.dialog("Clear my work")
def _confirm_clearing(visit: Visit) -> None:
    st.markdown(
        "This removes your maps, tables, drafts and policies from this browser, for good. A link "
        "in the browser's history may still hold a small map or table."
    )
    if st.button("Clear it", type="primary", on_click=storage.forget, args=(visit,)):
        st.rerun()
