"""Links to other pages, which take the reader's settings along."""

from collections.abc import Mapping
from urllib.parse import urlencode

import streamlit as st

from mdp_ui.layout import router
from mdp_ui.session import course
from mdp_ui.session.course import Page
from mdp_ui.stage.view import View


def link(view: View, page: Page, label: str, **parameters: str) -> None:
    carried = view.address.carried_to(page) | parameters
    st.page_link(router.current_menu()[page.name], label=label, query_params=carried)


def address_of(page: str, parameters: Mapping[str, str]) -> str:
    """In full, for someone else to open."""
    # Streamlit Community Cloud shows the app in a frame at /~/+/. Readers want the outer address.
    site, _, last = (st.context.url or "").replace("/~/+", "").rstrip("/").rpartition("/")
    site = site if last in (*course.BY_NAME, "home") else f"{site}/{last}"
    return f"{site}/{page}?{urlencode(parameters)}".removesuffix("?")
