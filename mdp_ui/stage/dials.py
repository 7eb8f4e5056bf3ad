"""Dials that answer while they are dragged. `st.slider` reports only when it is let go."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from mdp_plots.numbers import short
from mdp_ui.paths import script
from mdp_ui.session.address import PRESENTING
from mdp_ui.session.scheduler import rest_for_dragging
from mdp_ui.stage.view import MAX_SEED, View
from mdp_ui.worlds import custom
from mdp_ui.worlds.world import Parameter

KEY = "dial_panel"
SEED = Parameter("seed", "Random seed", 1, 0, 0, 1, "Decides all the luck.", typed=(0, MAX_SEED))

_component = st.components.v2.component(
    "cliffside_dials", js=script("events.js", "dials.js"), isolate_styles=False
)


def _described(view: View, dial: Parameter, is_in_view: bool) -> dict[str, Any]:
    common = {"name": dial.name, "label": dial.label, "help": dial.help, "isInView": is_in_view}
    if dial.options:
        chosen = view.address.option(dial.name, list(dict(dial.options)), dial.default)
        return common | {"value": chosen, "options": dial.options}
    low, high = dial.limits
    value = view.address.number(dial.name, dial.default, low, high)
    is_whole = isinstance(dial.default, int)
    kind = "a whole number" if is_whole else "a number"
    return common | {
        "value": value,
        "text": short(value),
        "low": dial.low,
        "high": dial.high,
        "step": dial.step,
        "limits": dial.limits,
        "rule": f"Type {kind} from {short(low)} to {short(high)}.",
        "isWhole": is_whole,
        "isLogarithmic": dial.is_logarithmic,
    }


def show(view: View, dials: Mapping[Parameter, bool]) -> None:
    """Each dial comes with whether it is in view. Call this last: it says that the run is done."""
    visit, address = view.visit, view.address
    defaults = {dial.name: dial.default for dial in dials}

    def hear() -> None:
        for kind, changes in visit.unseen(KEY):
            visit.turning = frozenset(changes if kind == "turn" else ())
            if kind == "reset":
                address.keep_only("world", "step", *PRESENTING, *custom.TITLES)
            elif kind == "turn":
                for name in changes.keys() & defaults.keys():
                    address.put(
                        **{name: None if changes[name] == defaults[name] else changes[name]}
                    )

    data = {
        "dials": [_described(view, dial, is_in_view) for dial, is_in_view in dials.items()],
        "room": 2 if view.presenting else 4,
        "visit": visit.token,
        "heard": visit.heard.get(KEY, 0),
        "rest": 1000 * rest_for_dragging(visit.token),
        "hasCutCorners": visit.has_cut_corners,
    }
    _component(key=KEY, data=data, on_events_change=hear)
    visit.turning, visit.is_catching_up = frozenset(), False
