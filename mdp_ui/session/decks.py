"""A deck of slides, and its format: JSON in a file, and the same packed in a link."""

import json
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from mdp_core import ModelError
from mdp_core.files.sources import as_text as decoded
from mdp_core.files.sources import check_size
from mdp_core.remarks import quoted
from mdp_ui.session import course
from mdp_ui.session.address import PERSONAL, as_text
from mdp_ui.worlds import custom, links

#: Decks are saved work: every version must open for ever.
FORMAT = 1
MOST_SLIDES, LONGEST_TITLE, LONGEST_SETTING = 100, 80, 2000
NOT_A_DECK = "This is not a deck. Give a file that was downloaded from this page."


class Slide(NamedTuple):
    """A view with all its settings."""

    title: str
    page: str
    #: Its parameters, as in an address. An own world is there in full, however large it is.
    settings: Mapping[str, str]


class Deck(NamedTuple):
    title: str = ""
    slides: tuple[Slide, ...] = ()


def write_deck(deck: Deck, indent: int | None = None) -> str:
    """A world that several slides show is written once. Raises if the deck is too large."""
    worlds: dict[str, int] = {}

    def entry(slide: Slide) -> dict[str, Any]:
        own = {
            kind: worlds.setdefault(packed, len(worlds))
            for kind, packed in slide.settings.items()
            if kind in custom.TITLES
        }
        return slide._asdict() | {"settings": {**slide.settings, **own}}

    _check_length(len(deck.slides))
    slides = list(map(entry, deck.slides))
    record = {"cliffside_deck": FORMAT, "title": deck.title, "slides": slides, "worlds": [*worlds]}
    # As a file it is indented, and it must still fit an upload.
    if (
        len(json.dumps(record, ensure_ascii=False, indent=1).encode(errors="replace"))
        > custom.LARGEST_UPLOAD
    ):
        raise ModelError("With its worlds, the deck would be over 5 MB, which is the limit.")
    return json.dumps(record, ensure_ascii=False, indent=indent)


def read_deck(data: bytes | str) -> Deck:
    check_size(len(data), custom.MAX_BYTES)
    text = decoded(data, NOT_A_DECK)[0]
    if "cliffside_deck" not in text:
        raise ModelError(NOT_A_DECK)
    try:
        record = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ModelError(f"The deck is damaged in line {error.lineno}: {error.msg}.") from None
    except ValueError, RecursionError:
        raise ModelError(NOT_A_DECK) from None
    if not (isinstance(record, dict) and isinstance(record.get("slides"), list)):
        raise ModelError(NOT_A_DECK)
    if record.get("cliffside_deck") != FORMAT:
        raise ModelError("This deck comes from a newer Cliffside, or its version is damaged.")
    _check_length(len(record["slides"]))
    slides = (_slide(n, each, record.get("worlds")) for n, each in enumerate(record["slides"], 1))
    return Deck(tidy(record.get("title", "")), tuple(slides))


def tidy(title: object) -> str:
    return "".join(c if c.isprintable() else " " for c in str(title)[:LONGEST_TITLE]).strip()


def _check_length(slides: int) -> None:
    if slides > MOST_SLIDES:
        raise ModelError(f"A deck can have up to {MOST_SLIDES} slides.")


def _is_packed(world: str) -> bool:
    return world.startswith(links.FORMAT) and world.isascii()


def _slide(number: int, entry: Any, worlds: Any) -> Slide:
    def setting(name: str, value: object) -> str:
        if name in custom.TITLES:
            if not (isinstance(value, int) and _is_packed(worlds[value])):
                raise LookupError
            return str(worlds[value])
        text = as_text(value)
        if not (name.isidentifier() and text.isprintable() and len(text) <= LONGEST_SETTING):
            raise ModelError(f"Slide {number}: its setting {quoted(name)} is damaged.")
        return text

    try:
        page, settings = entry["page"], entry.get("settings", {})
        if page not in course.BY_NAME or page == course.DECK.name:
            raise ModelError(f"Slide {number}: there is no lesson called {quoted(page)}.")
        kept = {
            name: setting(name, each)
            for name, each in settings.items()
            if name.lower() not in PERSONAL
        }
        return Slide(tidy(entry.get("title", "")), page, kept)
    except LookupError, TypeError, AttributeError:
        raise ModelError(f"Slide {number} is damaged: it lacks its page or its world.") from None


def pack_deck(deck: Deck) -> str:
    return links.pack(write_deck(deck))


def _size(deck: Deck) -> int:
    texts = {text for slide in deck.slides for text in slide.settings.values()}
    return 1000 * (1 + len(deck.slides)) + sum(map(len, texts))


@cached(LRUCache(3 * custom.MAX_BYTES, _size), key=links.digest, lock=threading.Lock())
def unpack_deck(packed: str) -> Deck:
    return read_deck(links.unpack_text(packed))
