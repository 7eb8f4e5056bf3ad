"""What every page offers beside its lesson: the choice of world, Share, Notation and Present."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from mdp_ui.frame.notation import notation
from mdp_ui.frame.sharing import share
from mdp_ui.frame.world_menu import world_menu
from mdp_ui.shell import storage
from mdp_ui.shell.view import View
from mdp_ui.shell.visit import Visit
from mdp_ui.widgets import controls

#: What a button has asked for, to be opened once the page is drawn.
Dialog = Callable[[], None] | None


def show(view: View, can_change_world: bool) -> Dialog:
    visit, dialog = view.visit, None
    if not view.presenting:
        if can_change_world:
            st.html(world_menu(visit, view.world), width="content")
        has_any = visit.work.made or visit.part(storage.Storage).trouble
        if has_any and st.button("Clear my work", type="tertiary"):
            dialog = partial(_confirm_clearing, visit)
    wants_link, wants_notation = st.button("Share"), st.button("Notation")
    if view.presenting:
        controls.setter(view, "Exit", present=None)
    else:
        controls.setter(view, "Present", present=True)
    return partial(share, view) if wants_link else notation if wants_notation else dialog


@st.dialog("Clear my work")
def _confirm_clearing(visit: Visit) -> None:
    st.markdown(
        "This removes your maps, tables, drafts and policies from this browser, for good. A link "
        "in the browser's history may still hold a small map or table."
    )
    if st.button("Clear it", type="primary", on_click=storage.forget, args=(visit,)):
        st.rerun()
