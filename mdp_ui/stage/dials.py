"""Dials: a slider that answers while it is dragged, and a box to type its number in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mdp_plots.numbers import short
from mdp_ui.session.address import PRESENTING
from mdp_ui.stage import controls
from mdp_ui.stage.parts import Box, Button, Part
from mdp_ui.stage.view import MAX_SEED, View
from mdp_ui.worlds import custom
from mdp_ui.worlds.world import Parameter

SEED = Parameter("seed", "Random seed", 1, 0, 0, 1, "Decides all the luck.", typed=(0, MAX_SEED))
#: How many dials are in view: on a laptop, and on a phone or a slide.
ROOM, LITTLE_ROOM = 4, 2


@dataclass
class Dial(Part):
    """Its `name` is its parameter in the address. If `low` is `high`, it has no slider."""

    label: str
    hint: str
    value: float
    text: str
    default: float
    low: float
    high: float
    step: float
    #: What may be typed, and that in words.
    limits: tuple[float, float]
    rule: str
    is_whole: bool
    is_logarithmic: bool


def dial(view: View, parameter: Parameter) -> Part:
    name, label, default = parameter.name, parameter.label, parameter.default
    if parameter.options:
        _, menu = controls.tied_choice(view, label, name, dict(parameter.options), default, "menu")
        return replace(menu, shows_label=True, hint=parameter.help, look="dial")
    least, most = parameter.limits
    value, is_whole = view.address.number(name, default, least, most), isinstance(default, int)
    rule = f"Type a {'whole ' * is_whole}number from {short(least)} to {short(most)}."
    return Dial(
        label, parameter.help, value, short(value), default, parameter.low, parameter.high,
        parameter.step, (least, most), rule, is_whole, parameter.is_logarithmic, name=name,
    )  # fmt: skip


def panel(view: View, parameters: Mapping[Parameter, bool]) -> Box:
    """Each comes with whether it matters enough to be in view. The others are folded away."""

    def reset() -> None:
        view.address.keep_only("world", "step", *PRESENTING, *custom.TITLES)

    room = LITTLE_ROOM if view.presenting else ROOM
    in_view = [each for each, matters in parameters.items() if matters][:room]
    shown = [dial(view, each) for each in in_view]
    folded = [dial(view, each) for each in parameters if each not in in_view]
    # What a phone has no room for is there twice, and the style sheet shows one of the two.
    main = Box([*shown[:LITTLE_ROOM], Box(shown[LITTLE_ROOM:], look="not-on-phone")], look="main")
    rest = [Box(shown[LITTLE_ROOM:], look="on-phone"), *folded, Button("Reset", reset)]
    return Box([main, Box(rest, summary="More settings")], look="dials")
