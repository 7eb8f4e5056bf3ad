"""What the steps on the plane of values share: their world, and the point that the reader drags."""

import numpy as np

from mdp_core.arrays import Floats
from mdp_plots.geometry import Square, distance
from mdp_plots.names import state_name
from mdp_plots.plane import NEAR
from mdp_plots.scene import Figure
from mdp_ui.session.address import as_text
from mdp_ui.stage.parts import Html
from mdp_ui.stage.pictures import Pictures, picture
from mdp_ui.stage.view import View, read_setting
from mdp_ui.text.markup import span, value_text
from mdp_ui.worlds.builtin.racecar import RACECAR


def need_two_states(view: View) -> None:
    """Unless the reader's world has two states, show the racing car. The address keeps theirs."""
    if len(view.model.live) != 2:
        note = '<p class="note">This step needs two states, so it shows the racing car.</p>'
        view.add(Html(note, name="stand-in"))
        view.setting = read_setting(view.address, RACECAR)


def axis_names(view: View, longest: int = 10) -> list[str]:
    model = view.model
    return [span("value", f"V({state_name(model, state, longest)})") for state in model.live]


def point_text(point: Floats) -> str:
    return span("term", f"({', '.join(map(value_text, point))})")


def round_point(window: Square, best: Floats, across: float, up: float) -> Floats:
    """Round numbers near a point that lies so many of the window's radii from `best`."""
    point = best + window.radius * np.array([across, up])
    return point.round(1 - int(np.floor(np.log10(window.radius))))


def in_address(point: Floats) -> str:
    return "_".join(map(as_text, point.tolist()))


def read_point(view: View, name: str, default: Floats, window: Square, best: Floats) -> Floats:
    """It is kept in the window. One that can't be told from V*, which is `best`, is V*."""

    def parse(text: str) -> Floats:
        x, y = map(float, text.split("_"))
        if not np.isfinite([x, y]).all():
            raise ValueError(text)
        return np.array([x, y])

    point = view.address.read(name, default, parse).clip(window.low, window.high)
    return best if distance(point, best) < NEAR * window.radius else point


def with_handle(figure: Figure, alt: str, name: str, label: str, point: Floats) -> Pictures:
    """The reader can move the point, which sets the parameter `name`. See browser/handle.js."""
    handle = {"name": name, "label": label, "at": point.tolist()}
    return picture(figure | {"handle": handle}, alt)
