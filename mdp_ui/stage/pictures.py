"""Figures on the stage, still or as a film. browser/player.js shows them.

A film is described by the frame in view. Its other frames are made only when it is played.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import orjson

from mdp_plots.scene import Figure
from mdp_ui.cache import cached
from mdp_ui.stage.parts import Part, Parts, walk
from mdp_ui.stage.patches import as_json, difference
from mdp_ui.stage.view import View
from mdp_ui.text.markup import plain, span

#: For each frame to make: the place before it, and its own.
Wanted = Sequence[tuple[Any, Any]]
OnPick = Callable[[Any], object] | None


@dataclass(frozen=True)
class Frame:
    #: Where it is in the film, such as "Round 3".
    label: str
    figures: Sequence[Figure]
    #: HTML: its sentence, and what goes beside the figures.
    caption: str = ""
    aside: str = ""
    #: Words above each figure.
    headings: Sequence[str] = ()


@dataclass(frozen=True)
class FilmPosition:
    #: The parameter that holds the place. A film with none has no controls.
    name: str
    #: Every frame's place, such as its round, and the one in view.
    places: Sequence[float]
    at: float
    #: In class, how long it takes is often the next question.
    hides_length: bool = False


@dataclass
class Pictures(Part):
    frame: Frame
    #: What each figure shows, for those who can't see it.
    alts: Sequence[str]
    on_pick: OnPick = None
    #: Whether `on_pick` hears the arrow keys, as "up" and so on, and not clicks.
    takes_arrows: bool = False
    position: FilmPosition | None = None
    make_frames: Callable[[Wanted], Sequence[Frame]] | None = None

    def __post_init__(self) -> None:
        self.alts = [plain(alt) for alt in self.alts]
        self.is_pickable = bool(self.on_pick) and not self.takes_arrows
        self.name = "picture" if self.on_pick else ""

    def frames(self) -> Sequence[Frame]:
        if not (self.position and self.make_frames):
            return [self.frame]
        return self.make_frames(_with_places_before(self.position.places))

    def handler(self) -> OnPick:
        return self.on_pick


@dataclass
class _Film:
    pictures: Pictures
    cache_key: object


def whole_film(view: View, parts: Parts) -> bytes:
    """Every frame of a step's film, each as a patch on the one before."""
    for part in walk(parts):
        if isinstance(part, Pictures) and (position := part.position):
            if not position.name:  # A game, which no address describes.
                return _encode(part)
            settings = sorted(view.address.values.items())
            key = view.address.page, view.setting.cache_key, settings, position.places
            return _shared(_Film(part, repr(key)))
    return b""


@cached
def _shared(film: _Film) -> bytes:
    return _encode(film.pictures)


def _encode(pictures: Pictures) -> bytes:
    frames = orjson.loads(as_json(pictures.frames()))
    return as_json([difference(*both) for both in pairwise([None, *frames])])


def _with_places_before(places: Sequence[float]) -> Wanted:
    return list(pairwise([places[0], *places]))


def picture(figure: Figure, alt: str, on_pick: OnPick = None) -> Pictures:
    return Pictures(Frame("", [figure]), [alt], on_pick)


def side_by_side(
    figures: Sequence[Figure],
    alts: Sequence[str],
    on_pick: OnPick = None,
    headed: bool = False,
) -> Pictures:
    """With `headed`, each has its `alt` above it."""
    frame = Frame("", figures, headings=alts if headed else ())
    return Pictures(frame, alts, on_pick)


def film(
    position: FilmPosition,
    make_frames: Callable[[Wanted], Sequence[Frame]],
    alts: Sequence[str],
    on_pick: OnPick = None,
    takes_arrows: bool = False,
) -> Pictures:
    in_view = _with_places_before(position.places)[position.places.index(position.at)]
    (frame,) = make_frames([in_view])
    return Pictures(frame, alts, on_pick, takes_arrows, position, make_frames)


def film_position(
    view: View,
    name: str,
    places_with: Callable[[Any], Sequence[float]],
    stops: Mapping[Any, str],
    first: float = 0,
    hides_length: bool = False,
) -> FilmPosition:
    """A film opens on its first frame. On paper it shows the third, which has more on it.

    `places_with` is given the place that the address asks for, which a long film must not skip.
    `stops` are the places that a clicker goes to, each with what to call that.
    """
    asked = view.address.number(name, first, first, 10**6)
    places = places_with(asked)
    at = places[:3][-1] if view.is_for_notes else min(places, key=lambda place: abs(place - asked))
    if later := [stop for stop in stops if at < stop <= places[-1]]:
        view.then(stops[min(later)], partial(view.address.put, **{name: min(later)}))
    return FilmPosition(name, places, at, hides_length or view.presenting)


def first_and_last(unit: str, last: int, first_few: int = 2) -> dict[int, str]:
    """Stops for a clicker."""
    return {last: "To the end"} | {k: f"{unit} {k}" for k in range(1, min(first_few + 1, last))}


def frame_label(unit: str, number: int, last: int, position: FilmPosition) -> str:
    return f"{unit} {number}" if position.hides_length else f"{unit} {number} of {last}"


def skipped(before: int, number: int, unit: str) -> str:
    """For the caption of a frame that doesn't follow straight on from the one before."""
    if number - before == 2:
        return span("muted", f" The film skips {unit} {before + 1:,}.")
    if number - before > 2:
        return span("muted", f" The film skips {unit}s {before + 1:,} to {number - 1:,}.")
    return ""


def picture_key(text: str) -> str:
    return f'<p class="note picture-key">{text}</p>'
