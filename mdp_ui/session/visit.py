"""What the server remembers about one open tab. Nothing else is kept in the session.

Streamlit can end a callback at any use of `st.session_state`, and the click is then lost. So
callbacks are handed the `Visit`, and change only that.
"""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mdp_ui.experiments.game import Game
from mdp_ui.session.address import Address
from mdp_ui.session.course import Page
from mdp_ui.session.decks import Slide
from mdp_ui.session.echoes import Echoes
from mdp_ui.session.work import Work

T = TypeVar("T")
#: In seconds, while a dial is dragged. Safari allows a hundred changes of address in half a minute.
BETWEEN_ADDRESSES = 0.5


class Cue(NamedTuple):
    """What the clicker does next, before it leaves the slide."""

    label: str
    act: Callable[[], object]


class Moment(NamedTuple):
    """A view with all that its reader has done in it."""

    slide: Slide
    game: Game | None


@dataclass
class Visit:
    #: Tells this visit from one that the same tab had before it lost its connection.
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    address: Address = field(default_factory=Address)
    work: Work = field(default_factory=Work)
    #: Whether the address is still the one that the visit began with.
    is_opening: bool = True
    #: The page that the reader has asked to go to, and its parameters.
    destination: tuple[Page, dict[str, str]] | None = None
    #: As the last run left them: the view as a slide, and what the clicker does in it.
    showing: Slide | None = None
    cue: Cue | None = None
    #: The view before each press of the clicker; and before the steps were gathered for printing.
    past: deque[Moment] = field(default_factory=lambda: deque(maxlen=1000))
    before_notes: Moment | None = None
    #: The dialog that is open, and a message to flash.
    dialog: str = ""
    notice: str = ""
    #: For the dialog of downloads: the names of the figures, and the cells of the tables.
    on_screen: dict[str, Any] = field(default_factory=dict)
    #: The game that is being played, if any.
    game: Game | None = None
    #: Goes up whenever the reader should be taken back to the top of the page.
    fresh_starts: int = 0
    #: By component, the number of its last event.
    heard: dict[str, int] = field(default_factory=dict)
    #: The dials that are being moved, and whether this run has left anything out for that reason.
    turning: frozenset[str] = frozenset()
    has_cut_corners: bool = False
    is_catching_up: bool = False
    echoes: Echoes = field(default_factory=Echoes)
    #: How many messages the browser's scripts have sent, and `state` as the last run left it.
    messages: int = 0
    state_before: object = None
    #: Tells the browser that a click has been answered. A dial's runs don't count.
    runs: int = 0
    _parts: dict[Callable[[], Any], Any] = field(default_factory=dict)

    @property
    def state(self) -> object:
        """Changes with whatever the reader does."""
        return dict(self.address.values), self.work.state, dict(self.heard), self.messages

    def takes_a_draft(self) -> bool:
        """Whether a dial is being moved. If so, the step will be asked for again once it rests."""
        is_draft = bool(self.turning) and not self.is_catching_up
        self.has_cut_corners |= is_draft
        return is_draft

    def catch_up(self) -> None:
        """The browser is about to act on the page as it is, so it needs all of it."""
        self.is_catching_up = True
        self.count_message()

    def count_message(self) -> None:
        self.messages += 1

    def part(self, kind: Callable[[], T]) -> T:
        """The visit's one object of this kind, for a widget that has something to remember."""
        if kind not in self._parts:
            self._parts[kind] = kind()
        found: T = self._parts[kind]
        return found

    def unseen(self, key: str) -> Iterator[Any]:
        """A component numbers its events and repeats the last few, so that none is ever lost."""
        for token, number, event in value_of(key).get("events") or ():
            if token == self.token and number > self.heard.get(key, 0):
                self.heard[key] = number
                yield event

    def go_to(self, page: Page, **parameters: str) -> None:
        self.destination = page, self.address.carried_to(page, parameters.get("step")) | parameters


def arrive(page: Page) -> Visit:
    """Start a run."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    context = get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    if visit.destination and visit.destination[0] == page:
        visit.destination = None
    visit.has_cut_corners = False
    visit.runs += not visit.turning
    has_moved = went_back or page != visit.address.page
    visit.dialog = "" if has_moved else visit.dialog
    visit.echoes.settle(is_only_news=not has_moved and visit.state == visit.state_before)
    visit.address.arrive(page, st.query_params.to_dict(), went_back)
    return visit


def is_behind(address: Address) -> bool:
    """Whether the browser's address lacks something."""
    return address.values != st.query_params.to_dict()


def publish(visit: Visit) -> None:
    """Write the parameters to the browser's address.

    Not on arrival: the browser may still be on the last page's history entry, and would
    overwrite that. Once it has moved on, shell.js asks for another run if one is needed.
    """
    address = visit.address
    if time.monotonic() < address.published + BETWEEN_ADDRESSES and visit.takes_a_draft():
        return
    if is_behind(address) and not address.is_arriving:
        address.published = time.monotonic()
        address.recent.append(dict(address.values))
        st.query_params.from_dict(address.values)


def value_of(key: str) -> Any:
    """A widget's value, read in the one way that can't end a callback."""
    return st.session_state.to_dict().get(key)


def end_if_outdated() -> None:
    """Let Streamlit end a run whose reader has already moved on."""
    st.session_state.get("visit")
