"""The link to exactly this view, and its QR code."""

from functools import lru_cache

import segno

from mdp_plots.names import escape
from mdp_ui.layout import bar
from mdp_ui.layout.article import Dialog
from mdp_ui.session import course
from mdp_ui.session.decks import Slide
from mdp_ui.stage.parts import Html, Link, Markdown, Native, Parts
from mdp_ui.stage.sentences import problem
from mdp_ui.stage.view import View
from mdp_ui.worlds import custom, links

QR_CAPACITY = 2900
LOCAL = (
    "This address works on this computer only. For a class, open the app by its network address."
)
EMBEDDING = "To embed this view in a course page, add `embed=true` to the link's parameters."


def link(view: View) -> str:
    """It opens in the ordinary view, even from the projector."""
    slide = view.visit.lecture.showing
    assert slide
    parameters = {
        name: links.parameter(text) if name in custom.TITLES else text
        for name, text in slide.settings.items()
        if name != "qr"
    }
    if view.address.page == course.DECK:
        parameters = view.address.only(["deck"])
    return view.visit.link_to(slide.page, parameters)


def _is_local(address: str) -> bool:
    return "//localhost" in address or "//127." in address


@lru_cache(8)
def _qr_code(address: str) -> str:
    if len(address) > QR_CAPACITY:
        return "<p>The link is too long for a QR code.</p>"
    code = segno.make_qr(address, error="L").png_data_uri(scale=8, border=3)
    return f'<img class="qr" src="{code}" alt="QR code of the link">'


def qr_slide(view: View) -> Parts:
    address = link(view)
    caption = escape(address, 200) + (f"<br><b>{LOCAL}</b>" if _is_local(address) else "")
    return [f'<div class="qr-slide">{_qr_code(address)}<p>{caption}</p></div>']


def code_slide(slide: Slide) -> Slide:
    return Slide("Open this yourself", slide.page, {**slide.settings, "qr": "true"})


def dialog(view: View) -> Dialog:
    address, is_deck = link(view), view.address.page == course.DECK
    parts: list[Native | Html] = []
    if f"={links.BY_DIGEST}" in address:
        warning = (
            f"Your {'deck' if is_deck else view.world.key} is too large for a link, so this one "
            "opens only in this browser. Download it, and share the file."
        )
        parts.append(problem(warning))
    parts += [Link(address), Html(_qr_code(address))]
    if _is_local(address):
        parts.append(Markdown(LOCAL))
    parts.append(Markdown(EMBEDDING))
    if not (is_deck or (view.presenting and view.address.text("deck"))):
        parts.append(Html(bar.button("add code", "Add this code to your deck", 'class="button"')))
    return Dialog("Share this view", parts)
