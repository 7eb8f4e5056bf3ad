"""Which page a URL opens. The menu on screen is in bar.py."""

import gc

import streamlit as st

from mdp_ui.layout import page
from mdp_ui.paths import page_file
from mdp_ui.session.course import BY_NAME, PAGES

# A full garbage collection stops every visitor. Spare it the libraries, which are never garbage.
if st.runtime.exists():
    gc.freeze()


def run() -> None:
    """Every page is drawn from here, not by its own script, so that the stage stays mounted."""
    page.show(BY_NAME.get(_navigation().url_path, PAGES[0]))


def run_from_page() -> None:
    """For a page's own script. A new server runs that, not app.py, if its first visit is to it.

    Putting up the menu sends all later runs through app.py.
    """
    _navigation()
    st.rerun()


def _navigation() -> st.Page:
    home = PAGES[0]
    # Streamlit serves its default page at "/" alone, so the home page is there twice.
    default = st.Page(page_file(home.name), title=home.title, url_path="home", default=True)
    pages = [st.Page(page_file(each.name), title=each.title, url_path=each.name) for each in PAGES]
    return st.navigation([default, *pages], position="hidden")
