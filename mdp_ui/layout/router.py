"""Which page a URL opens. The menu on screen is `frame.bar`."""

import gc
from contextvars import ContextVar

import streamlit as st

from mdp_ui.paths import SITE
from mdp_ui.session.course import PAGES
from mdp_ui.session.scheduler import in_turn

Menu = dict[str, st.Page]

_menu: ContextVar[Menu | None] = ContextVar("menu", default=None)

# A full garbage collection stops every visitor. Spare it the libraries, which are never garbage.
gc.freeze()


@in_turn()
def run() -> None:
    menu, chosen = _navigation()
    token = _menu.set(menu)
    try:
        chosen.run()
    finally:
        _menu.reset(token)


def current_menu() -> Menu:
    """The pages by name.

    When the first visit to a new server is a deep link, Streamlit runs that page without
    app.py. So a page that finds no menu puts it up itself, which sends all later runs through
    app.py, and starts again so that its widgets are the same ones as in those runs.
    """
    if menu := _menu.get():
        return menu
    menu, _ = _navigation()
    if not st.session_state.get("_has_rerouted"):
        st.session_state["_has_rerouted"] = True
        st.rerun()
    return menu


def _navigation() -> tuple[Menu, st.Page]:
    home, folder = PAGES[0], SITE / "pages"
    menu = {
        page.name: st.Page(folder / f"{page.name}.py", title=page.title, url_path=page.name)
        for page in PAGES
    }
    # Streamlit serves its default page at "/" alone. A hidden twin keeps "/start" working.
    twin = st.Page(folder / f"{home.name}.py", title=home.title, visibility="hidden")
    menu[home.name] = st.Page(
        folder / f"{home.name}.py", title=home.title, url_path="home", default=True
    )
    return menu, st.navigation([*menu.values(), twin], position="hidden")
