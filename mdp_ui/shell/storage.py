"""Keep the reader's work in their browser. static/storage.js is the other half."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import streamlit as st

from mdp_ui.paths import static
from mdp_ui.shell.visit import Visit, value_of
from mdp_ui.shell.work import Record, UnreadableRecordError
from mdp_ui.worlds import custom
from mdp_ui.worlds.links import digest

KEY = "storage"

_component = st.components.v2.component("cliffside_storage", js=static("storage.js"))


class Trouble(Enum):
    REFUSED = (
        "This browser won't store your work: its storage may be full or turned off. What the link "
        "doesn't hold will be gone once you close or reload this tab, so download it."
    )
    UNREADABLE = (
        "The work saved in this browser is damaged, or comes from a newer Cliffside. It has been "
        "left as it is, and new work is not being stored. “Clear my work” makes a fresh start."
    )


@dataclass
class Storage:
    """What is known of the browser's copy."""

    #: The stamp of the record that was last taken from the browser: "" if it had none, and None
    #: if it hasn't said.
    read: str | None = None
    trouble: Trouble | None = None
    #: What the browser was last told to keep: the work's state, its stamp, and its texts.
    state: object = field(default_factory=list)
    stamp: str | None = None
    sent: set[str] = field(default_factory=set)


def forget(visit: Visit) -> None:
    """Clear the reader's work from the browser, the server and the address."""
    visit.work.forget()
    visit.address.put(own=None, **dict.fromkeys(custom.TITLES))
    if visit.address.world in custom.TITLES:
        visit.address.put(world=None)
    storage = visit.part(Storage)
    storage.trouble, storage.state, storage.stamp, storage.sent = None, [], "", set()


def _hear(visit: Visit, news: dict[str, Any]) -> None:
    storage = visit.part(Storage)
    visit.count_message()
    match news["kind"]:
        case "found":
            storage.read = news["stamp"]
            try:
                if news["stamp"]:
                    visit.work.merge(Record(news["listing"], news["texts"]))
                    storage.state, storage.sent = None, set(news["texts"])
            except UnreadableRecordError:
                storage.trouble = Trouble.UNREADABLE
        case "cleared":  # In another tab.
            forget(visit)
        case "lacking":
            storage.state, storage.sent = None, set()
        case "refused":
            storage.read, storage.trouble = storage.read or "", Trouble.REFUSED
        case "stored":
            storage.trouble = None


def mount(visit: Visit, is_waiting: bool) -> None:
    """`is_waiting` asks for an answer even if the browser has nothing."""
    storage, work = visit.part(Storage), visit.work
    data: dict[str, Any] = {}
    if storage.trouble != Trouble.UNREADABLE and work.state != storage.state:
        listing, texts = work.record()
        new = {name: text for name, text in texts.items() if name not in storage.sent}
        storage.state, storage.stamp, storage.sent = work.state, digest(listing), set(texts)
        data["record"] = {"listing": listing, "names": list(texts), "texts": new}
    data |= {
        "visit": visit.token,
        "read": storage.read,
        "stamp": None if storage.trouble == Trouble.UNREADABLE else storage.stamp,
        "isWaiting": is_waiting and storage.read is None,
        "isRefused": storage.trouble == Trouble.REFUSED,
    }
    _component(key=KEY, data=data, on_news_change=lambda: _hear(visit, value_of(KEY)["news"]))
