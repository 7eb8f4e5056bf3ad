"""What the page as a whole hears from the browser: the clicker, and links within the course."""

from collections.abc import Callable

import streamlit as st

from mdp_ui.paths import script
from mdp_ui.shell import course, own_worlds
from mdp_ui.shell.visit import Visit, is_behind

KEY = "shell_events"

_component = st.components.v2.component(
    "cliffside_shell", js=script("events.js", "typing.js", "shell.js"), isolate_styles=False
)


def mount(visit: Visit, step: str, on_turn: Callable[[int], None]) -> None:
    address = visit.address

    def hear() -> None:
        for kind, detail in visit.unseen(KEY):
            if kind == "turn":
                on_turn(1 if detail == 1 else -1)
            elif "world" in detail:
                own_worlds.choose(visit, str(detail["world"]))
            elif (page := course.BY_NAME.get(detail["page"])) == address.page:
                address.turn_to(detail.get("step"))
            elif page:
                visit.go_to(page, **{"step": detail["step"]} if "step" in detail else {})

    data = {
        "visit": visit.token,
        "heard": visit.heard.get(KEY, 0),
        "presenting": address.flag("present"),
        "view": f"{address.page and address.page.name} {step} {visit.fresh_starts}",
        "isBehind": address.is_arriving and is_behind(address),
        # Echoed, so that the browser knows when all that it sent before has been dealt with.
        "asked": st.session_state.get(KEY, {}).get("asked"),
    }
    _component(key=KEY, data=data, on_events_change=hear, on_asked_change=visit.count_message)
