"""Links to other pages, which take the reader's settings along."""

import streamlit as st

from mdp_ui.shell import router
from mdp_ui.shell.course import Page
from mdp_ui.shell.view import View


def link(view: View, page: Page, label: str, **parameters: str) -> None:
    carried = view.address.carried_to(page) | parameters
    st.page_link(router.current_menu()[page.name], label=label, query_params=carried)
