"""Put figures on the page, still or as a film that plays in the browser.

`st.plotly_chart` redraws from nothing on every change, and a heatmap in it reports no clicks.
This component (static/plot.js) updates Plotly in place, and takes clicks and keys.
"""

import atexit
import gzip
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import orjson
import streamlit as st
from streamlit.components.v1 import declare_component

from mdp_plots.scene import Figure
from mdp_ui.paths import script
from mdp_ui.stage.bundle import small_plotly
from mdp_ui.stage.view import View
from mdp_ui.text.markup import plain, span

_component = st.components.v2.component(
    "cliffside_plot", js=script("events.js", "pane.js", "plot.js"), isolate_styles=False
)


@cache
def _plotly_address() -> str:
    """Serve plotly.js from the plotly package, so that no other host is needed.

    It is compressed once, here. Streamlit would do that again for every visitor.
    """
    packed = gzip.compress(small_plotly().encode(), mtime=0)
    folder, name = Path(tempfile.mkdtemp(prefix="cliffside")), f"plotly-{crc32(packed):x}.gz"
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    (folder / name).write_bytes(packed)
    return f"component/{declare_component('plotly', path=folder).name}/{name}"


@dataclass(frozen=True)
class Frame:
    #: Its place on the film's slider, such as the round.
    at: float
    label: str
    figures: Sequence[Figure]
    #: HTML: its sentence, and what goes beside the figures or under them.
    caption: str = ""
    aside: str = ""
    working: str = ""
    #: Words above each figure.
    headings: Sequence[str] = ()


def _json(value: object) -> bytes:
    return orjson.dumps(value, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)


def encode(frames: Sequence[Frame]) -> bytes:
    """Frames as JSON. Traces, and parts of traces, that the first frame has are not sent again."""
    first = frames[0].figures

    def changes(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
        def same(a: object, b: object) -> bool:
            return a is b or (isinstance(a, str | int) and type(a) is type(b) and a == b)

        return {key: value for key, value in new.items() if not same(value, old.get(key))}

    def patch(figure: Figure, base: Figure) -> Figure:
        alike = [trace.keys() for trace in figure["data"]] == [t.keys() for t in base["data"]]
        if not alike:
            return figure
        traces = [changes(*both) for both in zip(figure["data"], base["data"], strict=True)]
        return changes(figure, base) | {"data": traces, "isPatch": True}

    return _json(
        [
            vars(frame) | ({"figures": list(map(patch, frame.figures, first))} if number else {})
            for number, frame in enumerate(frames)
        ]
    )


@dataclass
class Autoplay:
    """A button's wish that the next film should play by itself."""

    is_given: bool = False

    def take(self) -> bool:
        was_given, self.is_given = self.is_given, False
        return was_given


class Reel(NamedTuple):
    """Where a film stands, and which of its frames to make."""

    #: The parameter that holds the place, every frame's place, and the present one.
    name: str
    places: Sequence[float]
    at: float
    #: For each frame to make: the place before it, and its own.
    wanted: tuple[tuple[Any, Any], ...]


def reel(
    view: View,
    name: str,
    places_with: Callable[[Any], Sequence[float]],
    stops: Mapping[Any, str],
    first: float = 0,
) -> Reel:
    """A film opens on its first frame. While a dial is moved, only the one in view is made.

    `places_with` is given the place that the address asks for, which a long film must not skip.
    `stops` are the places that a clicker goes to, each with what to call that.
    """
    asked = view.address.number(name, first, first, 10**6)
    places = places_with(asked)
    at = min(places, key=lambda place: abs(place - asked))
    if later := [stop for stop in stops if at < stop <= places[-1]]:
        view.then(stops[min(later)], partial(view.address.put, **{name: min(later)}))
    wanted = tuple(pairwise([places[0], *places]))
    if view.visit.takes_a_draft():
        wanted = (wanted[places.index(at)],)
    return Reel(name, places, at, wanted)


def first_and_last(unit: str, last: int, first_few: int = 2) -> dict[int, str]:
    """Stops for a clicker."""
    return {last: "To the end"} | {k: f"{unit} {k}" for k in range(1, min(first_few + 1, last))}


def position(unit: str, number: int, last: int | None) -> str:
    """In class, `last` is None: how long it takes is often the next question."""
    return f"{unit} {number}" if last is None else f"{unit} {number} of {last}"


def skipped(before: int, number: int, unit: str) -> str:
    """For the caption of a frame that doesn't follow straight on from the one before."""
    if number - before == 2:
        return span("muted", f" The film skips {unit} {before + 1:,}.")
    if number - before > 2:
        return span("muted", f" The film skips {unit}s {before + 1:,} to {number - 1:,}.")
    return ""


def show(
    view: View,
    key: str,
    figure: Figure,
    alt: str,
    on_pick: Callable[[Any], None] | None = None,
    spare: float = 0,
) -> None:
    """`alt` says what the figure shows. `spare` is height, in lines, to leave for other things."""
    show_row(view, key, [figure], [alt], on_pick, spare)


def show_row(
    view: View,
    key: str,
    figures: Sequence[Figure],
    alts: Sequence[str],
    on_pick: Callable[[Any], None] | None = None,
    spare: float = 0,
    headed: bool = False,
) -> None:
    """Figures side by side. With `headed`, each has its `alt` above it."""
    frame = Frame(0, "", figures, headings=alts if headed else ())
    play(view, key, encode([frame]), alts, on_pick=on_pick, spare=spare + 1.8 * headed)


def play(
    view: View,
    key: str,
    film: bytes,
    alts: Sequence[str],
    reel: Reel | None = None,
    on_pick: Callable[[Any], None] | None = None,
    spare: float = 0,
    autoplay: str = "",
    takes_arrows: bool = False,
    hides_length: bool = False,
) -> None:
    """Show an encoded film, with controls if it has a `reel`. A new `autoplay` token plays it.

    With `takes_arrows`, `on_pick` hears the arrow keys, as "up" and so on, and not clicks.
    """
    key = f"plot_{key}"

    def hear() -> None:
        for kind, detail in view.visit.unseen(key):
            if kind == "seek" and reel:
                view.address.put(**{reel.name: None if detail == reel.places[0] else detail})
            elif kind == "pick" and on_pick:
                on_pick(detail)

    data = {
        "plotly": _plotly_address(),
        "frames": orjson.Fragment(film),
        "alts": [plain(alt) for alt in alts],
        "places": reel and reel.places,
        "at": reel.at if reel else 0,
        "spare": spare,
        "autoplay": autoplay,
        "hidesLength": hides_length or view.presenting,
        "pickable": on_pick is not None and not takes_arrows,
        "takesArrows": takes_arrows,
        "visit": view.visit.token,
    }
    _component(key=key, data=_json(data), on_events_change=hear)
