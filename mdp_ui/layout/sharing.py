"""The link to exactly this view, and its QR code."""

import segno
import streamlit as st

from mdp_plots.names import escape
from mdp_ui.layout import events
from mdp_ui.session import course
from mdp_ui.session.decks import Slide
from mdp_ui.stage.links import address_of
from mdp_ui.stage.view import View
from mdp_ui.worlds import custom, links

QR_CAPACITY = 2900


def _shown(view: View) -> Slide:
    assert view.visit.showing
    return view.visit.showing


def link(view: View) -> str:
    """It opens in the ordinary view, even from the projector."""
    slide = _shown(view)
    parameters = {
        name: links.parameter(text) if name in custom.TITLES else text
        for name, text in slide.settings.items()
        if name != "qr"
    }
    if view.address.page == course.DECK:
        parameters = view.address.only(["deck"])
    return address_of(slide.page, parameters)


def _qr_code(address: str) -> str:
    if len(address) > QR_CAPACITY:
        return "<p>The link is too long for a QR code.</p>"
    code = segno.make_qr(address, error="L").png_data_uri(scale=8, border=3)
    return f'<img class="qr" src="{code}" alt="QR code of the link">'


def qr_slide(view: View) -> None:
    address = link(view)
    st.html(f'<div class="qr-slide">{_qr_code(address)}<p>{escape(address, 200)}</p></div>')


def _add_code_to_deck(view: View) -> None:
    slide = _shown(view)
    settings = {**slide.settings, "qr": "true"}
    events.add_to_deck(view.visit, Slide("Open this yourself", slide.page, settings))
    view.visit.dialog = ""


def share(view: View) -> None:
    address, is_deck = link(view), view.address.page == course.DECK
    if f"={links.BY_DIGEST}" in address:
        st.warning(
            f"Your {'deck' if is_deck else view.world.key} is too large for a link, so this one "
            "opens only in this browser. Download it, and share the file."
        )
    st.code(address, language=None, wrap_lines=True, height=None if len(address) < 200 else 120)
    st.html(_qr_code(address))
    if "//localhost" in address or "//127." in address:
        st.markdown(
            "This address works on this computer only. For a class, open the app by its network "
            "address."
        )
    st.markdown("To embed this view in a course page, add `embed=true` to the link's parameters.")
    can_add = not view.address.text("deck") and not is_deck
    if can_add and st.button(
        "Add this code to your deck", on_click=_add_code_to_deck, args=(view,)
    ):
        st.rerun()
