"""The view's state, kept as URL parameters.

The browser's address is read when a visit opens and after Back. From then on it follows this copy.
A parameter at its default is left out, and one that makes no sense is dropped.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from mdp_ui.session.course import Page
from mdp_ui.worlds import catalogue, custom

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
    page: Page
    values: dict[str, str] = field(default_factory=dict)
    #: By world, its dials as they were on the last page that showed it.
    left_behind: dict[str, dict[str, str]] = field(default_factory=dict)

    def open(self, page: Page, values: Mapping[str, str]) -> None:
        self.left_behind[self.world_shown] = self.only(catalogue.SETTINGS)
        self.page, self.values = page, dict(values)

    def go_to(self, page: Page, **parameters: str) -> None:
        """Another page, with the reader's world and settings."""
        lasting = self.only({*LASTING} - {*PRESENTING} | {"world", "present"})
        self.open(page, lasting | self._settings_for(page, parameters.get("step")) | parameters)

    @property
    def world(self) -> str:
        return self.values.get("world") or catalogue.DEFAULT.key

    @property
    def world_shown(self) -> str:
        return self.page.world_of(self.text("step")) or self.world

    def _settings_for(self, page: Page, step: str | None) -> dict[str, str]:
        """They belong to a world, so they don't follow the reader to a step about another."""
        world = page.world_of(step) or self.world
        if world == self.world_shown:
            return self.only(catalogue.SETTINGS)
        return self.left_behind.get(world, {})

    def turn_to(self, step: str | None) -> None:
        """Another step of the same page. Its film opens on the first frame."""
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

    def read[T](self, name: str, default: T, parse: Callable[[str], T]) -> T:
        try:
            return parse(self.values[name])
        except ValueError, LookupError:
            self.values.pop(name, None)
            return default

    def number[Number: (int, float)](
        self, name: str, default: Number, low: float, high: float
    ) -> Number:
        def parse(text: str) -> Number:
            value = type(default)(text)
            if not low <= value <= high:
                raise ValueError(text)
            return value

        return self.read(name, default, parse)

    def option[T](self, name: str, options: Sequence[T], default: T) -> T:
        return self.read(name, default, {as_text(value): value for value in options}.__getitem__)

    def flag(self, name: str, default: bool = False) -> bool:
        words = {"true": True, "1": True, "false": False, "0": False}
        return self.read(name, default, lambda text: words[text.lower()])
