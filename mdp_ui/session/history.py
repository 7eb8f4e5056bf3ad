"""One thing that a reader is making, with its earlier versions."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mdp_ui.worlds import links

MOST_VERSIONS = 100
#: In characters, besides the two latest versions. The largest go first.
MOST_TEXT = 3_000_000


@dataclass(frozen=True)
class Version:
    """What an editor holds after one edit. Its texts are packed, as `links.pack` does it."""

    #: The last state of it that could be used. Empty if there has been none.
    good: str = ""
    #: What is in the editor, as it was typed. It may be faulty.
    typed: str = ""
    #: An upload that has not been taken yet, and the columns that the reader has named for it.
    file: str = ""
    columns: tuple[int, ...] = ()
    #: What the reader should know about how `good` was read.
    remarks: tuple[str, ...] = ()

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.good, self.typed, self.file

    @property
    def cache_key(self) -> tuple[object, ...]:
        return *map(links.digest, self.texts), self.columns


class Saved(NamedTuple):
    """The part of a history that the browser keeps."""

    place: int
    versions: list[Version]


EMPTY = Version()
BLANK = Saved(0, [EMPTY])


@dataclass
class History:
    versions: list[Version] = field(default_factory=lambda: [EMPTY])
    place: int = 0
    #: What the link that opened this visit carries, if the reader's own is something else. It is
    #: shown, but it replaces nothing until it is edited.
    linked: str = ""
    #: Why the last edit was not made.
    refusal: str = ""

    @property
    def own(self) -> Version:
        return self.versions[self.place]

    @property
    def shown(self) -> Version:
        return Version(self.linked) if self.linked else self.own

    @property
    def is_blank(self) -> bool:
        return self.versions == [EMPTY]

    def follow(self, linked: str, is_opening: bool) -> None:
        """Only the link that opens a visit can hide the reader's own. Later ones come from Back."""
        is_news = linked and linked != links.parameter(self.shown.good)
        if is_news and (is_opening or not self.own.good):
            self.linked = linked
        if self.linked.startswith(links.BY_DIGEST):
            known = (
                each.good for each in self.versions if links.parameter(each.good) == self.linked
            )
            self.linked = next(known, self.linked)
        if self.linked == self.own.good:
            self.linked = ""

    def push(self, version: Version) -> None:
        self.refusal = ""
        if version == self.own and not self.linked:
            return
        kept = self.versions[: self.place + 1]
        if self.linked:
            kept = [each for each in (*kept, self.shown) if each != EMPTY]
        if kept[-1] != version:
            kept.append(version)
        self.versions, self.place, self.linked = kept, len(kept) - 1, ""
        self._trim()

    def append(self, version: Version) -> None:
        """Like `push`, but no version is lost to it. One that is there already moves to the end."""
        self.refusal = ""
        self.versions = [*(each for each in self.versions if each not in (version, EMPTY)), version]
        self._trim()

    def take_in(self, versions: list[Version], chosen: Version) -> None:
        """From a file. `chosen` becomes the present version, and Undo goes back from it."""
        own, self.linked, self.refusal = self.own, "", ""
        new = [each for each in versions if each not in self.versions]
        if new or chosen != own:
            self.versions = [*new, *self.versions]  # If room runs out, the file still has these.
            for each in (own, chosen) if own != EMPTY else (chosen,):
                self.append(each)

    def forget_refusal(self) -> None:
        self.refusal = ""

    def can_step(self, direction: int) -> bool:
        return not self.linked and 0 <= self.place + direction < len(self.versions)

    def step(self, direction: int) -> None:
        """−1 is Undo, and 1 is Redo."""
        if self.can_step(direction):
            self.place, self.refusal = self.place + direction, ""

    @property
    def saved(self) -> Saved:
        return Saved(self.place, self.versions)

    def merge(self, theirs: Saved, base: Saved) -> None:
        """Take in the browser's copy. `base` is what the two held when they last agreed."""
        if self.saved == base:
            self.place, self.versions = theirs
        elif theirs not in (base, self.saved):
            earlier = [each for each in theirs.versions[: theirs.place + 1] if each != EMPTY]
            known = (*base.versions, *earlier)
            ours = [each for each in self.versions[: self.place] if each not in known]
            self.versions = [*earlier, *ours, self.own]
            self._trim()

    def _trim(self) -> None:
        versions = self.versions[-MOST_VERSIONS:]
        while _size(versions) - _size(versions[-2:]) > MOST_TEXT:
            versions.remove(max(versions[:-2], key=lambda version: _size([version])))
        self.versions, self.place = versions, len(versions) - 1


def _size(versions: list[Version]) -> int:
    return sum(map(len, {text for version in versions for text in version.texts}))
