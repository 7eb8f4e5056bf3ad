"""One run of the script: Streamlit draws the article, and the stage shows the rest in a fragment.

Most events run the fragment alone. styles/streamlit.css gives each container its place.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import streamlit as st

from mdp_plots.names import escape
from mdp_ui.layout import component, internals, native, prose
from mdp_ui.layout.article import Article, Dialog
from mdp_ui.layout.screen import APOLOGY, logger
from mdp_ui.layout.tab import Tab
from mdp_ui.paths import ICON, page_file, style_sheet
from mdp_ui.session import course
from mdp_ui.session.address import Address
from mdp_ui.session.course import Page
from mdp_ui.session.scheduler import in_turn
from mdp_ui.session.visit import Visit
from mdp_ui.stage.parts import Native
from mdp_ui.text.terms import with_definitions

#: In order: a later sheet overrules an earlier one.
SHEETS = (
    "base",
    "frame",
    "parts",
    "fit",
    "streamlit",
    "steps",
    "motion",
    "pointing",
    "editors",
    "exercises",
    "board",
)
SHEETS_OF_MODES = ("present", "print")
#: In seconds, while a dial is dragged.
BETWEEN_ADDRESSES = 0.5


@dataclass
class _Drawn:
    """What Streamlit has on the page, and whether it is in the middle of drawing it."""

    article: Article | None = None
    #: When it was last given the address.
    address_time: float = 0
    is_drawing: bool = False


def show(page: Page) -> None:
    """`page` is the one that Streamlit takes to be open."""
    if "tab" not in st.session_state:
        visit = Visit(Address(page, st.query_params.to_dict()), _site())
        st.session_state["tab"] = Tab(visit, internals.end_if_outdated)
    tab: Tab = st.session_state["tab"]
    drawn = tab.visit.part(_Drawn)
    with _answering(tab):
        _hear(tab, drawn)
        article = tab.screen().article
        if article.page != page:
            _switch_page(tab)
        st.set_page_config(f"{page.title} · Cliffside", ICON, layout="wide")
        st.html(f"<style>{''.join(map(style_sheet, SHEETS + SHEETS_OF_MODES))}</style>")
        engine = st.container(key="engine")
        drawn.is_drawing = True
        try:
            _draw(tab, article)
            drawn.article = article
            tab.visit.drawn = {part.name for part in article.step if isinstance(part, Native)}
            with engine:
                _stage(tab, component.mount())
        finally:
            drawn.is_drawing = False


@st.fragment
def _stage(tab: Tab, send: Callable[[bytes], object]) -> None:
    drawn = tab.visit.part(_Drawn)
    if drawn.is_drawing:
        _reply(tab, drawn, send)
        return
    with _answering(tab):
        _hear(tab, drawn)
        article = tab.screen().article
        if article != drawn.article and not tab.visit.turning:  # Prose waits for a dial to rest.
            if drawn.article and article.page != drawn.article.page:
                _switch_page(tab)
            st.rerun()
        _reply(tab, drawn, send)


@contextmanager
def _answering(tab: Tab) -> Iterator[None]:
    """No visitor is shown a traceback, whatever the host's settings."""
    with tab.lock, in_turn():
        try:
            yield
        except Exception:
            logger.exception("A run failed")
            st.error(f"{APOLOGY} You may have to reload the page.")


def _hear(tab: Tab, drawn: _Drawn) -> None:
    if article := drawn.article:
        for part in (*article.step, *(article.dialog.parts if article.dialog else ())):
            if isinstance(part, Native):
                native.hear(tab, part)
    tab.hear(component.message())


def _reply(tab: Tab, drawn: _Drawn, send: Callable[[bytes], object]) -> None:
    # The stage keeps the browser's address. Streamlit's copy is for a host that frames the app,
    # and for a new server to begin from.
    values, now = tab.visit.address.values, time.monotonic()
    is_news = values != st.query_params.to_dict()
    must_wait = is_news and bool(tab.visit.turning) and now < drawn.address_time + BETWEEN_ADDRESSES
    send(tab.reply(is_unfinished=must_wait or tab.screen().article != drawn.article))
    if is_news and not must_wait:
        drawn.address_time = now
        st.query_params.from_dict(values)


def _switch_page(tab: Tab) -> None:
    address = tab.visit.address
    st.switch_page(page_file(address.page.name), query_params=address.values)


def _site() -> str:
    # Streamlit Community Cloud shows the app in a frame at /~/+/. Readers want the outer address.
    site, _, last = (st.context.url or "").replace("/~/+", "").rstrip("/").rpartition("/")
    return site if last in (*course.BY_NAME, "home", "") else f"{site}/{last}"


def _draw(tab: Tab, article: Article) -> None:
    _region("bar")
    _region("tools")
    with st.container(key="introduction"):
        # A slide's title is the teacher's own text, so it mustn't be read as Markdown.
        st.html(f"<h1>{escape(article.heading)}</h1>")
        _prose(article.introduction, is_plain=article.is_presenting)
    _region("dials")
    with st.container(key="step"):
        for part in article.step:
            if isinstance(part, str):
                _region(part)
            else:
                native.draw(tab, part)
    _region("onward")
    with st.container(key="below"):
        _prose(article.more)
        _region("extras")
        with st.container(key="theory"):
            if article.proof:
                _folded(article, "Why this is true", partial(_prose, article.proof))
            if code := article.code:
                _folded(article, "Show the code", lambda: st.code(prose.source(code), "python"))
        _region("closing")
    if article.dialog:
        _open_dialog(tab, article.dialog)


def _region(name: str) -> None:
    """For the stage to fill. Streamlit leaves out an empty container unless it has a border."""
    st.container(key=name, border=True)


def _prose(text: str, is_plain: bool = False) -> None:
    # All of it is the course's own words. A reader's names never come here.
    st.markdown(text if is_plain else with_definitions(text), unsafe_allow_html=True)


def _folded(article: Article, label: str, draw: Callable[[], object]) -> None:
    """An expander whose contents cost nothing until it is opened. Printed notes have them all."""
    if article.is_for_notes:
        st.subheader(label.removeprefix("Show ").capitalize(), anchor=False)
        draw()
        return
    box = st.expander(label, key=label.replace(" ", "_"), on_change="rerun")
    if box.open:
        with box:
            draw()


def _open_dialog(tab: Tab, dialog: Dialog) -> None:
    def close() -> None:
        with tab.lock, tab.changing():
            tab.visit.dialog = ""

    @st.dialog(dialog.title, width=dialog.width, on_dismiss=close)
    def draw() -> None:
        if not tab.visit.part(_Drawn).is_drawing:  # An upload has run the dialog's own fragment.
            st.rerun()
        for part in dialog.parts:
            native.draw(tab, part)

    draw()
