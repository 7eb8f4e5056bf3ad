"""What the server remembers about one reader, for as long as their tab is open."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

from mdp_ui.experiments.game import Game
from mdp_ui.session.address import Address
from mdp_ui.session.decks import Slide
from mdp_ui.session.work import Work


class Cue(NamedTuple):
    """What the clicker does next, before it leaves the slide."""

    label: str
    act: Callable[[], object]


class Moment(NamedTuple):
    """A view with all that its reader has done in it."""

    slide: Slide
    game: Game | None


@dataclass
class Lecture:
    #: The view as a slide, and what the clicker does in it.
    showing: Slide | None = None
    cue: Cue | None = None
    #: The view before each press of the clicker; and before the steps were gathered for printing.
    past: deque[Moment] = field(default_factory=lambda: deque(maxlen=1000))
    before_notes: Moment | None = None


@dataclass
class Effects:
    """What the latest events ask of the browser, once."""

    #: Plain text to flash.
    notice: str = ""
    #: The film's frames: "play" from where it stands, or "replay" from its start.
    film: str = ""
    #: A CSS selector for something to bring into view.
    look_at: str = ""
    #: The position of a row to bring into view in the table editor.
    row: int | None = None


@dataclass
class Visit:
    address: Address
    #: Where the app is served, as the reader's browser sees it.
    site: str = ""
    work: Work = field(default_factory=Work)
    lecture: Lecture = field(default_factory=Lecture)
    game: Game | None = None
    effects: Effects = field(default_factory=Effects)
    #: Whether the address is still the one that the visit began with.
    is_opening: bool = True
    #: Whether the browser's Back or Forward has just brought the address.
    went_back: bool = False
    dialog: str = ""
    #: The names of the step's native parts that are on the page, and the files uploaded so far.
    drawn: Collection[str] = ()
    uploads: int = 0
    #: The dials that are being moved; and whether a quick answer matters more than a whole one.
    turning: frozenset[str] = frozenset()
    is_hurried: bool = False
    _parts: dict[Callable[[], Any], Any] = field(default_factory=dict)

    def part[T](self, kind: Callable[[], T]) -> T:
        """The visit's one object of this kind, for a module that has something to remember."""
        if kind not in self._parts:
            self._parts[kind] = kind()
        found: T = self._parts[kind]
        return found

    def link_to(self, page: str, parameters: Mapping[str, str]) -> str:
        """In full, for someone else to open."""
        return f"{self.site}/{page}?{urlencode(parameters)}".removesuffix("?")
