"""All that a reader has made, and the record of it that their browser keeps.

The record is a listing, in JSON, and the texts that it names by their digests. Versions share their
texts, so an edit sends the browser only what is new. docs/formats.md has the format.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mdp_ui.session.history import BLANK, History, Saved, Version
from mdp_ui.worlds.links import digest, pack, unpack

FORMAT = 1
NOTE = "note "


class Record(NamedTuple):
    listing: str
    texts: dict[str, str]


class UnreadableRecordError(ValueError):
    """It is damaged, or in a later format."""


@dataclass
class Work:
    #: "map", "table", "deck", "answer" and "homework"; "policy" followed by the key of a world;
    #: and "note" followed by what it is about.
    histories: defaultdict[str, History] = field(default_factory=lambda: defaultdict(History))

    def __getitem__(self, name: str) -> History:
        return self.histories[name]

    @property
    def made(self) -> dict[str, History]:
        return {name: each for name, each in sorted(self.histories.items()) if not each.is_blank}

    @property
    def state(self) -> dict[str, Saved]:
        """Equal as long as the record would be, and quicker to find."""
        return {name: each.saved for name, each in self.made.items()}

    def note[T](self, name: str, default: T) -> T:
        """What `keep_note` was last given. A damaged note counts as none."""
        with suppress(ValueError):
            kept = json.loads(unpack(self[NOTE + name].own.good))
            if isinstance(kept, type(default)):
                return kept
        return default

    def keep_note(self, name: str, value: object) -> None:
        """Something small that needs no Undo, such as a score. It must suit JSON."""
        self.histories[NOTE + name] = History([Version(pack(json.dumps(value)))])

    def record(self) -> Record:
        return write_record(self.state)

    def merge(self, theirs: Mapping[str, Saved], base: Mapping[str, Saved]) -> None:
        for name in {*theirs, *self.histories}:
            self[name].merge(theirs.get(name, BLANK), base.get(name, BLANK))

    def forget(self) -> None:
        self.histories.clear()


def write_record(state: Mapping[str, Saved]) -> Record:
    texts: dict[str, str] = {}

    def entry(version: Version) -> dict[str, Any]:
        named = dict(zip(("good", "typed", "file"), version.texts, strict=True))
        texts.update({digest(text): text for text in version.texts if text})
        parts = {name: digest(text) for name, text in named.items() if text}
        return parts | {"columns": version.columns, "remarks": version.remarks}

    histories = {
        name: {"place": place, "versions": list(map(entry, versions))}
        for name, (place, versions) in state.items()
    }
    return Record(json.dumps({"format": FORMAT, "histories": histories}), texts)


def read_record(record: Record) -> dict[str, Saved]:
    try:
        listing = json.loads(record.listing)
        if listing["format"] != FORMAT:
            raise ValueError(listing["format"])
        return {name: _history(each, record.texts) for name, each in listing["histories"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableRecordError from error


def _history(entry: Mapping[str, Any], texts: Mapping[str, str]) -> Saved:
    def version(parts: Mapping[str, Any]) -> Version:
        good, typed, file = (
            str(texts[parts[name]]) if name in parts else "" for name in ("good", "typed", "file")
        )
        columns, remarks = tuple(map(int, parts["columns"])), tuple(map(str, parts["remarks"]))
        return Version(good, typed, file, columns, remarks)

    versions = list(map(version, entry["versions"]))
    return Saved(range(len(versions))[int(entry["place"])], versions)
