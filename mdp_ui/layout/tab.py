"""One browser tab: apply its events in order, and say what it should show. No Streamlit here."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import orjson

from mdp_core import MDPError
from mdp_ui.layout import actions
from mdp_ui.layout.screen import APOLOGY, Screen, describe, logger
from mdp_ui.session import course, own_worlds, storage
from mdp_ui.session.scheduler import rest_for_dragging
from mdp_ui.session.visit import Effects, Visit
from mdp_ui.stage import lecture
from mdp_ui.stage.channel import Channel, Event
from mdp_ui.stage.lesson import declared
from mdp_ui.stage.parts import Download


@dataclass
class Tab:
    visit: Visit
    #: Called during slow work, which it may end by raising.
    give_way: Callable[[], object] = list
    channel: Channel = field(default_factory=Channel)
    #: With `runner.fastReruns` on, a run can begin before the one that it replaces has ended.
    lock: threading.RLock = field(default_factory=threading.RLock)
    #: Counts the moves that the browser's Back button should undo.
    moves: int = 0
    #: The latest description, whether anything has happened since, and whether it has been sent.
    _screen: Screen | None = None
    _is_outdated: bool = True
    _is_sent: bool = False
    _is_resting: bool = False
    #: What its controls do, by name.
    _handlers: dict[str, Callable[[Any], object]] = field(default_factory=dict)
    _downloads: dict[str, Download] = field(default_factory=dict)

    def hear(self, message: Mapping[str, Any] | None) -> None:
        for event in self.channel.unheard(message):
            if event.kind in ("use", "do") and self._is_outdated:
                self._describe(is_hurried=True)  # It acts on what the events before it have made.
            self.channel.heard = event.number
            with self.changing():
                self._apply(event)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around anything that the reader does to the visit."""
        visit, page = self.visit, self.visit.address.page
        self._is_outdated, self._is_resting, visit.turning = True, False, frozenset()
        moves = self.moves
        try:
            yield
        except MDPError as error:
            visit.effects.notice = str(error)
        except Exception:
            logger.exception("An event on %s failed", page.name)
            visit.effects.notice = APOLOGY
        if visit.address.page != page and not visit.went_back:
            self.moves = moves + 1
        visit.went_back = False

    def _apply(self, event: Event) -> None:
        visit, detail = self.visit, event.detail
        match event.kind:
            case "turn":
                visit.address.put(**detail)
                visit.turning = frozenset(detail)
            case "use" if self._screen and self._screen.place == detail["place"]:
                if handler := self._handlers.get(detail["name"]):
                    handler(detail.get("value"))
            case "do":
                self.moves += detail["do"] == "open" and not visit.lecture.before_notes
                actions.act(visit, detail["do"], detail)
            case "play":
                visit.effects.film = "play"
            case "address":
                self._go_back(detail["page"], dict(parse_qsl(detail["query"])))
            case "storage":
                storage.hear(visit, detail)
            case "rest":
                self._is_resting = True

    def _go_back(self, page: str, parameters: dict[str, str]) -> None:
        visit = self.visit
        visit.address.open(course.BY_NAME.get(page, course.PAGES[0]), parameters)
        visit.dialog, visit.went_back = "", True
        own_worlds.follow_links(visit)
        lecture.follow_link(visit)

    def screen(self) -> Screen:
        """What the next reply will show. A long job first answers with a draft."""
        if self._screen and not (self._is_outdated or self._is_sent):
            return self._screen
        address = self.visit.address
        is_long_job = any(
            step.is_long_job and step.name == address.text("step")
            for step in declared(address.page).steps
        )
        return self._describe(bool(self.visit.turning) or (is_long_job and not self._is_resting))

    def _describe(self, is_hurried: bool) -> Screen:
        self.visit.is_hurried = is_hurried
        screen = describe(self.visit, self.give_way)
        parts = list(screen.parts())
        self._handlers = {part.name: use for part in parts if (use := part.handler())}
        self._downloads = {part.name: part for part in parts if isinstance(part, Download)}
        self._screen, self._is_outdated, self._is_sent = screen, False, False
        return screen

    def download(self, name: str) -> bytes:
        """Made from the view as it is now, which may be newer than the button."""
        return self._downloads[name].make()

    def reply(self, is_unfinished: bool = False) -> bytes:
        """A draft is asked for again once the reader rests, and so is one that `is_unfinished`."""
        screen, visit = self.screen(), self.visit
        effects, visit.effects = visit.effects, Effects()
        description = {
            "place": screen.place,
            "address": f"{visit.address.page.name}?{urlencode(visit.address.values)}",
            "moves": self.moves,
            "is_presenting": screen.article.is_presenting,
            "regions": screen.regions,
        }
        frames = orjson.Fragment(screen.film) if screen.film else None
        data = self.channel.reply(
            description,
            vars(effects) | {"frames": frames} if effects != Effects() else None,
            storage=storage.instructions(visit, screen.awaits_work),
            is_draft=is_unfinished or bool(screen.view and screen.view.is_draft),
            pause=1000 * rest_for_dragging(self.channel.token),
        )
        # Between events a tab holds its handlers, and none of the pictures or models behind them.
        if screen.view:
            screen.view.let_go()
        screen.regions, screen.film, self._is_sent = {}, b"", True
        return data
