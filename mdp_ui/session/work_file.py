"""All of a reader's work as one file: JSON, compressed with gzip. See docs/formats.md."""

import gzip
import json
import zlib

import orjson

from mdp_core import ModelError
from mdp_core.files.sources import check_size
from mdp_ui.session.address import HOMEWORK
from mdp_ui.session.history import EMPTY, History, Saved, Version
from mdp_ui.session.work import NOTE, Record, Work, read_record, write_record
from mdp_ui.worlds import custom
from mdp_ui.worlds.links import digest

#: These files are saved work: every version must open for ever.
FORMAT = 1
#: In characters of JSON. It is mostly Base64, which gzip brings down to 76% of its length.
LONGEST = int(custom.LARGEST_UPLOAD / 0.78)
ANSWER = "answer"
_MARK, _GZIP = b'"cliffside_work"', b"\x1f\x8b"
NOT_WORK = (
    "This is not a file of saved work. Give one that “Save my work” made. A map, a table, a deck "
    "or a homework's recipe is opened on its own page."
)
DAMAGED = "The file is damaged: it was cut short or changed after it was saved."
NEWER = "The file comes from a newer Cliffside, or its version is damaged."

Contents = dict[str, Saved]


def contents(work: Work) -> tuple[Contents, list[str]]:
    """What the file would hold, and the names of what is too large to go in with the rest."""
    held: Contents = {}
    left_out = []
    latest = {name: _latest(name, history) for name, history in work.made.items()}
    for name in sorted(latest, key=lambda name: _length({name: latest[name]})):
        if not latest[name].versions:
            continue
        if _length(held | {name: latest[name]}) <= LONGEST:
            held[name] = latest[name]
        else:
            left_out.append(name)
    return dict(sorted(held.items())), left_out


def _latest(name: str, history: History) -> Saved:
    """Earlier versions stay behind. Two histories hold many things, told apart by their remarks."""
    own = history.own
    others = {each.remarks: each for each in history.versions} if name in (HOMEWORK, ANSWER) else {}
    others.pop(own.remarks, None)
    versions = [each for each in (*others.values(), own) if each != EMPTY]
    return Saved(len(versions) - 1, versions)


def _length(held: Contents) -> int:
    """A bound on that of their JSON."""
    versions = [version for saved in held.values() for version in saved.versions]
    texts = {text for version in versions for text in version.texts}
    return sum(map(len, texts)) + sum(500 + len(json.dumps(each.remarks)) for each in versions)


def write(held: Contents) -> bytes:
    listing, texts = write_record(held)
    record = {"cliffside_work": FORMAT, "record": json.loads(listing), "texts": texts}
    return gzip.compress(json.dumps(record).encode(), compresslevel=6, mtime=0)


def read(data: bytes) -> Contents:
    """It also takes a file that something has uncompressed on its way."""
    check_size(len(data), custom.MAX_BYTES)
    text = _uncompressed(data) if data.startswith(_GZIP) else data
    if _MARK not in text:
        raise ModelError(NOT_WORK)
    try:
        record = orjson.loads(text)
        if record["cliffside_work"] == FORMAT:
            # A text that has been changed is no longer found under its digest.
            texts = {digest(each): each for each in record["texts"].values()}
            return read_record(Record(json.dumps(record["record"]), texts))
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise ModelError(DAMAGED) from None
    raise ModelError(NEWER)


def _uncompressed(data: bytes) -> bytes:
    reader = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    try:
        text = reader.decompress(data, 2 * LONGEST)
    except zlib.error:
        raise ModelError(DAMAGED) from None
    if not reader.eof and _MARK in text:
        raise ModelError(DAMAGED)
    return text


def take_in(work: Work, held: Contents) -> None:
    """What the file holds becomes the reader's own. What was there stays, behind or beside it."""
    for name, (place, versions) in held.items():
        if name == ANSWER:  # Each story shows the last version that is its own.
            for version in versions:
                work[name].append(version)
        elif name.startswith(NOTE):
            _take_in_note(work, name.removeprefix(NOTE), versions[place])
        else:
            work[name].take_in(versions, versions[place])


def _take_in_note(work: Work, name: str, theirs: Version) -> None:
    """One with many entries, such as the scores, keeps those that the file doesn't have."""
    ours = work.note(name, dict[str, object]())
    work.histories[NOTE + name] = History([theirs])
    if ours:
        work.keep_note(name, ours | work.note(name, {}))
