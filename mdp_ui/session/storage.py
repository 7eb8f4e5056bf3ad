"""Keep the reader's work in their browser. stage/browser/storage.js is the other half."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from cachetools import FIFOCache

from mdp_ui.session.address import HOMEWORK
from mdp_ui.session.history import Saved
from mdp_ui.session.visit import Visit
from mdp_ui.session.work import Record, UnreadableRecordError, read_record
from mdp_ui.worlds import custom
from mdp_ui.worlds.links import digest

#: The work that the address carries too.
LINKED = (*custom.TITLES, "deck")


class Trouble(Enum):
    REFUSED = (
        "This browser won't store your work: its storage may be full or turned off. What the link "
        "doesn't hold will be gone once you close or reload this tab, so save it under More, "
        "My work."
    )
    UNREADABLE = (
        "The work saved in this browser is damaged, or comes from a newer Cliffside. It has been "
        "left as it is, and new work is not being stored. To make a fresh start, clear it under "
        "More, My work."
    )


@dataclass
class Storage:
    """What is known of the browser's copy."""

    #: The stamp of the record that was last taken from the browser: "" if it had none, and None
    #: if it hasn't said.
    read: str | None = None
    trouble: Trouble | None = None
    #: What the browser was last told to keep: the work's state, its stamp, and its texts.
    state: dict[str, Saved] | None = field(default_factory=dict)
    stamp: str | None = None
    sent: set[str] = field(default_factory=set)
    #: The last few states, by their stamps.
    past: FIFOCache[str, dict[str, Saved]] = field(default_factory=lambda: FIFOCache(4))


def is_awaited(visit: Visit) -> bool:
    """Whether there is a browser that has yet to say what it holds."""
    storage = visit.part(Storage)
    return storage.read is None and not storage.stamp and bool(visit.site)


def forget(visit: Visit) -> None:
    """Clear the reader's work from the browser, the server and the address."""
    visit.work.forget()
    visit.game = None
    unlink(visit, LINKED)
    visit.address.put(**{HOMEWORK: None})
    storage = visit.part(Storage)
    storage.trouble, storage.state, storage.stamp, storage.sent = None, {}, "", set()
    storage.past.clear()


def unlink(visit: Visit, names: Collection[str]) -> None:
    """Take work that is gone out of the address, which would bring it back."""
    visit.address.put(own=None, **{kind: None for kind in LINKED if kind in names})
    if visit.address.world in names:
        visit.address.put(world=None)


def _take(visit: Visit, news: dict[str, Any]) -> None:
    """What an earlier visit or another tab has left, which may be nothing."""
    storage, work = visit.part(Storage), visit.work
    theirs = read_record(Record(news["listing"], news["texts"])) if news["stamp"] else {}
    before = set(work.made)
    work.merge(theirs, storage.past.get(news["agreed"], {}))
    if cleared := before - set(work.made):
        unlink(visit, cleared)
    storage.state, storage.stamp, storage.sent = theirs, news["stamp"], set(news["texts"])
    storage.past[news["stamp"]] = theirs


def hear(visit: Visit, news: dict[str, Any]) -> None:
    storage = visit.part(Storage)
    match news["kind"]:
        case "found":
            storage.read = news["stamp"]
            try:
                _take(visit, news)
            except UnreadableRecordError:
                storage.trouble = Trouble.UNREADABLE
        case "lacking":
            storage.state, storage.sent = None, set()
        case "refused":
            storage.read, storage.trouble = storage.read or "", Trouble.REFUSED
        case "stored":
            storage.trouble = None


def instructions(visit: Visit, is_waiting: bool) -> dict[str, Any]:
    """For the browser. `is_waiting` asks it for an answer even if it has nothing."""
    storage, work, record = visit.part(Storage), visit.work, None
    if storage.trouble != Trouble.UNREADABLE and work.state != storage.state:
        listing, texts = work.record()
        new = {name: text for name, text in texts.items() if name not in storage.sent}
        storage.state, storage.stamp, storage.sent = work.state, digest(listing), set(texts)
        storage.past[storage.stamp] = work.state
        record = {"listing": listing, "names": list(texts), "texts": new}
    return {
        "record": record,
        "read": storage.read,
        "stamp": None if storage.trouble == Trouble.UNREADABLE else storage.stamp,
        "isWaiting": is_waiting and storage.read is None,
        "isRefused": storage.trouble == Trouble.REFUSED,
    }
