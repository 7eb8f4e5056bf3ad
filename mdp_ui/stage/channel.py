"""The one channel between the stage and Python. browser/channel.js is the other end.

The browser numbers its events, and repeats each until it is told that it was heard. It also says
which description it shows, and is sent only the difference from that one. So a message that is
lost, repeated or overtaken does no harm in either direction.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from mdp_ui.stage.patches import as_json, difference

#: Descriptions to remember, besides the one that the browser shows.
MOST_UNCONFIRMED = 4


class Event(NamedTuple):
    number: int
    kind: str
    detail: dict[str, Any]


@dataclass
class Channel:
    #: Tells this visit from one that the same tab had before it lost its connection.
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    #: The number of the last event that was applied.
    heard: int = 0
    #: The numbers of the last description that was sent, and of the last that the browser showed.
    version: int = 0
    shown: int = 0
    _sent: dict[int, bytes] = field(default_factory=dict)
    _effects: dict[int, object] = field(default_factory=dict)

    def unheard(self, message: Mapping[str, Any] | None) -> list[Event]:
        if not message or message["visit"] != self.token:
            return []
        self.shown = max(self.shown, message["shown"])
        return [Event(*event) for event in message["events"] if event[0] > self.heard]

    def reply(self, description: object, effects: object = None, **status: object) -> bytes:
        """`effects` are to happen once. They are repeated until the browser has them."""
        self.version += 1
        effects_by_version = (self._effects | {self.version: effects}).items()
        self._effects = {n: each for n, each in effects_by_version if each and n > self.shown}
        whole = as_json(description)
        base = self.shown if self.shown in self._sent else 0
        patch = difference(orjson.loads(self._sent.get(base, b"null")), orjson.loads(whole))
        oldest = max(base, self.version - MOST_UNCONFIRMED)
        self._sent = {n: each for n, each in self._sent.items() if n == base or n > oldest}
        self._sent[self.version] = whole
        head = {"visit": self.token, "heard": self.heard, "version": self.version, "base": base}
        return as_json(head | {"patch": patch, "effects": list(self._effects.items())} | status)
