"""What the page as a whole hears from the browser: the clicker, and links of the course map."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mdp_ui.paths import static
from mdp_ui.shell import course
from mdp_ui.shell.visit import Visit, is_behind, value_of

KEY = "shell_events"

_component = st.components.v2.component(
    "cliffside_shell", js=static("typing.js") + static("shell.js"), isolate_styles=False
)


def mount(visit: Visit, step: str, on_turn: Callable[[int], None]) -> None:
    address = visit.address

    def turn() -> None:
        on_turn(1 if value_of(KEY)["turn"] == 1 else -1)

    def open_page() -> None:
        if page := course.BY_NAME.get(str(value_of(KEY)["open"])):
            visit.go_to(page)

    data = {
        "presenting": address.flag("present"),
        "view": f"{address.page} {step} {visit.fresh_starts}",
        "isBehind": address.is_arriving and is_behind(address),
        # Echoed, so that the browser knows when all that it sent before has been dealt with.
        "asked": st.session_state.get(KEY, {}).get("asked"),
    }
    callbacks: dict[str, Any] = {
        "on_turn_change": turn,
        "on_open_change": open_page,
        "on_asked_change": lambda: None,
        "on_arrived_change": lambda: None,
    }
    _component(key=KEY, data=data, **callbacks)
