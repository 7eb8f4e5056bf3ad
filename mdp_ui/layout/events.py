"""What the page as a whole hears from the browser: the clicker, the tools, and links."""

from typing import Any

import streamlit as st

from mdp_ui.paths import script
from mdp_ui.session import course, own_deck, own_worlds
from mdp_ui.session.decks import Slide
from mdp_ui.session.visit import Visit, is_behind
from mdp_ui.stage import lecture

KEY = "shell_events"
DIALOGS = ("share", "notation", "download", "clear")

_component = st.components.v2.component(
    "cliffside_shell",
    js=script("events.js", "typing.js", "takeaway.js", "shell.js"),
    isolate_styles=False,
)


def act(visit: Visit, kind: str, detail: dict[str, Any]) -> None:
    """`detail` holds the data attributes of what was clicked."""
    match kind:
        case "open":
            _follow(visit, detail)
        case "forward":
            lecture.forward(visit)
        case "back":
            lecture.back(visit)
        case "reveal":
            lecture.reveal(visit, str(detail["to"]))
        case "jump":
            lecture.jump(visit, int(detail["to"]))
        case "reset":
            lecture.reset(visit)
        case "present":
            lecture.begin(visit)
        case "exit":
            lecture.end(visit)
        case "add" if visit.showing:
            add_to_deck(visit, visit.showing)
        case "download":
            visit.on_screen = detail
        case "begin notes":
            visit.before_notes = lecture.now(visit)
        case "end notes" if visit.before_notes:
            lecture.show(visit, *visit.before_notes)
            visit.before_notes = None
    visit.dialog = kind if kind in DIALOGS else ""


def add_to_deck(visit: Visit, slide: Slide) -> None:
    if deck := own_deck.change(visit, lambda deck: deck._replace(slides=(*deck.slides, slide))):
        visit.notice = f"Added as slide {len(deck.slides)}. Your deck is under More."
    else:
        visit.notice = visit.work["deck"].refusal


def _follow(visit: Visit, link: dict[str, Any]) -> None:
    page = course.BY_NAME.get(link["page"])
    if "world" in link:
        own_worlds.choose(visit, str(link["world"]))
    elif page == visit.address.page:
        visit.address.turn_to(link.get("step"))
    elif page:
        visit.go_to(page, **{name: link[name] for name in ("step", "deck") if name in link})


def mount(visit: Visit, step: str) -> None:
    address = visit.address

    def hear() -> None:
        for kind, detail in visit.unseen(KEY):
            act(visit, kind, detail)

    data = {
        "visit": visit.token,
        "heard": visit.heard.get(KEY, 0),
        "runs": visit.runs,
        "presenting": address.flag("present"),
        "page": address.page and address.page.name,
        "view": f"{address.page and address.page.name} {step} {visit.fresh_starts}",
        "isBehind": address.is_arriving and is_behind(address),
        # Echoed, so that the browser knows when all that it sent before has been dealt with.
        "asked": st.session_state.get(KEY, {}).get("asked"),
    }
    _component(key=KEY, data=data, on_events_change=hear, on_asked_change=visit.catch_up)
