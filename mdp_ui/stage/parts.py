"""What a step is described with: markup, boxes, a few kinds of control, and Streamlit's own parts.

All are plain data. browser/parts.js shows each kind but the `Native` ones, which layout/native.py
draws. Labels are plain text. A control's `name` is how an event finds it again.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal


@dataclass
class Part:
    _: KW_ONLY
    name: str = ""
    #: CSS classes.
    look: str = ""

    def handler(self) -> Callable[[Any], object] | None:
        """What is called, with the reader's value, when the part is used."""
        return None


#: A string is HTML, and None is left out.
Parts = Sequence[Part | str | None]


@dataclass
class Html(Part):
    """Every name in it must have been escaped."""

    markup: str
    role: Literal["", "status", "alert"] = ""


@dataclass
class Box(Part):
    parts: Parts
    #: Its share of the width, among boxes that stand side by side.
    share: float = 1
    #: With one, it is folded away behind these words.
    summary: str = ""

    def __post_init__(self) -> None:
        self.parts = tidy(self.parts)


@dataclass
class Control(Part):
    label: str
    _: KW_ONLY
    hint: str = ""
    is_disabled: bool = False

    def __post_init__(self) -> None:
        self.name = self.name or self.label

    def handler(self) -> Callable[[Any], object] | None:
        return None if self.is_disabled else self.use

    def use(self, value: Any) -> None:
        """Do what the reader asked, unless the control doesn't offer that."""
        raise NotImplementedError


@dataclass
class Button(Control):
    act: Callable[[], object]
    #: Whether a double click counts once, as it should if the first click takes something away.
    is_single: bool = False

    def use(self, value: Any) -> None:
        self.act()


@dataclass
class Choice(Control):
    #: Each value, and its words. With a `value` that is none of them, nothing is chosen yet.
    options: Mapping[str, str]
    value: str
    act: Callable[[str], object]
    form: Literal["menu", "buttons", "list"] = "menu"
    shows_label: bool = False
    #: What a menu says while nothing is chosen.
    placeholder: str = ""

    def use(self, value: Any) -> None:
        if value in self.options:
            self.act(value)


@dataclass
class Toggle(Control):
    value: bool
    act: Callable[[bool], object]

    def use(self, value: Any) -> None:
        self.act(bool(value))


@dataclass
class TextBox(Control):
    """It reports when it is left, and before anything else that the reader does."""

    value: str
    act: Callable[[str], object]
    longest: int = 200
    lines: int = 1
    shows_label: bool = True
    placeholder: str = ""
    #: The name of a button that Enter presses.
    submit: str = ""

    def use(self, value: Any) -> None:
        self.act(str(value)[: self.longest])


class Native(Part):
    """A part that Streamlit draws. It stands at the top level of a step, or in a dialog."""


@dataclass
class Row(Native):
    parts: Sequence[Download | Html]


@dataclass
class Markdown(Native):
    """The course's own words, never a reader's."""

    text: str


@dataclass
class Link(Native):
    """An address, with a button that copies it."""

    address: str


@dataclass
class Download(Native):
    """The file is made when it is asked for, from the view as it is then."""

    label: str
    file_name: str
    make: Callable[[], bytes] = field(compare=False)
    #: What else a click on it does.
    act: Callable[[], object] = field(default=list, compare=False)

    def __post_init__(self) -> None:
        self.name = self.name or re.sub(r"\W", "_", f"download {self.file_name}", flags=re.ASCII)

    def handler(self) -> Callable[[Any], object]:
        return lambda _: self.act()


@dataclass
class Upload(Native):
    """Make it with `controls.upload`."""

    label: str
    read: Callable[[bytes], object] = field(compare=False)


@dataclass
class Grid(Native):
    """A table to type in. It is drawn afresh when its name changes."""

    cells: Sequence[Sequence[str]]
    #: Each column's title, and its width in pixels.
    columns: Sequence[tuple[str, int]]
    #: The numbers shown for the first row, and for one to mark.
    first_row: int
    faulty_row: int | None
    is_editable: bool
    #: It is told all the changes to `cells`, as Streamlit reports them, and perhaps repeatedly.
    edit: Callable[[Mapping[str, Any]], object] = field(compare=False)


def tidy(parts: Parts) -> list[Part]:
    return [Html(part) if isinstance(part, str) else part for part in parts if part]


def walk(parts: Iterable[Part | str | None]) -> Iterator[Part]:
    """Each part, and all within it."""
    for part in tidy(list(parts)):
        yield part
        if isinstance(part, Box | Row):
            yield from walk(part.parts)


def row(*parts: Part | str | None) -> Box:
    """Side by side, wrapping where they must."""
    return Box(parts, look="row")


def split(picture: Parts, panel: Parts, shares: tuple[int, int] = (1, 1), look: str = "") -> Box:
    """A picture and its working, side by side. On a phone the sentence comes between them."""
    left, right = Box(picture, shares[0], look="left"), Box(panel, shares[1], look="right")
    return Box([left, right], look=f"split {look}")
