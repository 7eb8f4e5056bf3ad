"""The view's state, kept as URL parameters.

Controls write to this copy, and `visit.publish` sends it to the browser once at the end of a run.
A parameter at its default is left out, and one that makes no sense is dropped.
"""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mdp_ui.session.course import Page
from mdp_ui.worlds import catalogue, custom

T = TypeVar("T")
Number = TypeVar("Number", int, float)

#: What says where a lecture has got to, and not what is shown.
PRESENTING = ("present", "deck", "slide", "opening")
#: The label of the homework on screen, and its choices besides the world's settings.
HOMEWORK, HOMEWORK_CHOICES = "homework", ("kinds", "count", "variants", "vary")
#: What belongs to one reader, and so to no slide and no shared link.
PERSONAL = (*PRESENTING, HOMEWORK, "reveal", "tried", "embed", "embed_options")
#: The parameters that outlast a change of world.
LASTING = (*PRESENTING, "seed", *custom.TITLES)


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


@dataclass
class Address:
    page: Page | None = None
    values: dict[str, str] = field(default_factory=dict)
    #: Whether this is the first run since the reader came to this page.
    is_arriving: bool = True
    #: Whether the browser's Back or Forward began this run.
    went_back: bool = False
    #: What the browser may still be showing. During quick clicks it lags a few runs behind.
    recent: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=8))
    published: float = 0
    #: By world, its dials as they were on the last page that showed it.
    left_behind: dict[str, dict[str, str]] = field(default_factory=dict)

    def arrive(self, page: Page, incoming: Mapping[str, str], went_back: bool) -> None:
        """Start a run. The menu's links have no parameters, so the settings are carried along."""
        self.is_arriving, self.went_back = page != self.page, went_back
        if self.is_arriving or went_back or incoming not in self.recent:
            self.left_behind[self.world_shown] = self.only(catalogue.SETTINGS)
            is_from_menu = self.is_arriving and not (incoming or went_back)
            self.values = self.carried_to(page) if is_from_menu else dict(incoming)
            self.page = page
            self.recent.clear()
            self.recent.append(dict(incoming))

    @property
    def world(self) -> str:
        return self.values.get("world") or catalogue.DEFAULT.key

    @property
    def world_shown(self) -> str:
        return (self.page and self.page.world_of(self.text("step"))) or self.world

    def _settings_for(self, page: Page, step: str | None) -> dict[str, str]:
        """They belong to a world, so they don't follow the reader to a step about another."""
        world = page.world_of(step) or self.world
        if world == self.world_shown:
            return self.only(catalogue.SETTINGS)
        return self.left_behind.get(world, {})

    def carried_to(self, page: Page, step: str | None = None) -> dict[str, str]:
        lasting = self.only({*LASTING} - {*PRESENTING} | {"world", "present"})
        return lasting | self._settings_for(page, step)

    def turn_to(self, step: str | None) -> None:
        """Another step of the same page. Its film opens on the first frame."""
        assert self.page
        settings = self._settings_for(self.page, step)
        self.left_behind[self.world_shown] = self.only(catalogue.SETTINGS)
        self.put(**dict.fromkeys(catalogue.SETTINGS) | settings)
        self.put(step=step, round=None, move=None, episode=None, **{HOMEWORK: None})

    def only(self, names: Collection[str]) -> dict[str, str]:
        return {name: text for name, text in self.values.items() if name in names}

    def keep_only(self, *names: str) -> None:
        """A homework's label stays too, so that what is dropped counts as a change to it."""
        self.values = self.only((*names, HOMEWORK))

    def put(self, **changes: object) -> None:
        """Set parameters. None removes one."""
        for name, value in changes.items():
            if value is None:
                self.values.pop(name, None)
            else:
                self.values[name] = as_text(value)

    def text(self, name: str) -> str:
        return self.values.get(name, "")

    def read(self, name: str, default: T, parse: Callable[[str], T]) -> T:
        try:
            return parse(self.values[name])
        except (ValueError, LookupError):
            self.values.pop(name, None)
            return default

    def number(self, name: str, default: Number, low: float, high: float) -> Number:
        def parse(text: str) -> Number:
            value = type(default)(text)
            if not low <= value <= high:
                raise ValueError(text)
            return value

        return self.read(name, default, parse)

    def option(self, name: str, options: Sequence[T], default: T) -> T:
        return self.read(name, default, {as_text(value): value for value in options}.__getitem__)

    def flag(self, name: str, default: bool = False) -> bool:
        words = {"true": True, "1": True, "false": False, "0": False}
        return self.read(name, default, lambda text: words[text.lower()])
