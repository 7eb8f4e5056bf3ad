"""Names in cells: reading them, and guarding them so that a spreadsheet runs none as a formula."""

import re
from collections.abc import Collection, Iterator
from unicodedata import normalize

from mdp_core.files.numbers import DECIMAL
from mdp_core.remarks import quoted

MAX_NAME_LENGTH = 200
PADDING = " \t\r\n\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"
COMMENT_MARKS = ("#", "//")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
#: Where an apostrophe goes, by the table's format. A spreadsheet that splits at another separator
#: than the comma begins a cell in the middle of a name, so format 2 guards those places too.
_GUARDED = {
    1: r"^(?='*+[=+\-@])",
    2: r"^(?='*+[\s=+\-@＝＋－＠])|(?<=[;\t\r\n])(?='*+\"*+[=+\-@＝＋－＠])",
}
_GUARD = {version: re.compile(places) for version, places in _GUARDED.items()}
_UNGUARD = {
    version: re.compile(places.replace("(?='*+", "'(?='*+")) for version, places in _GUARDED.items()
}
_FLOAT_NAME = re.compile(r"(-?\d++)\.0++")


def guard_name(name: str, version: int = 2) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return name if DECIMAL.fullmatch(name) else _GUARD[version].sub("'", name)


def unguard_name(text: str, version: int) -> str:
    name = _UNGUARD[version].sub("", text)
    return name if guard_name(name, version) == text else text


class Names:
    """Reads one table's names. Look-alike names get the spelling that came first."""

    def __init__(self, version: int) -> None:
        self._version = version
        self._spellings: dict[str, str] = {}

    def read(self, cell: str) -> str:
        """Raises a `ValueError` whose message completes the sentence "The state ..."."""
        name = cell.strip(PADDING)
        if len(name) <= 2 * MAX_NAME_LENGTH:
            name = unguard_name(name, self._version)
        if not name:
            raise ValueError("is empty")
        if len(name) > MAX_NAME_LENGTH:
            raise ValueError(f"{quoted(name)} is longer than {MAX_NAME_LENGTH} characters")
        if _CONTROL.search(name := name.replace("\r\n", "\n")):
            raise ValueError(f"{quoted(name)} contains a control character")
        # An é may be in one piece or two, and there are many kinds of space.
        looks = " ".join(normalize("NFC", name).replace("\u200b", "").split())
        return self._spellings.setdefault(looks, name)


def float_twins(states: Collection[str]) -> Iterator[tuple[str, str]]:
    """Pairs of names such as 1 and 1.0, which pandas writes for the same whole number."""
    for state in states:
        if (found := _FLOAT_NAME.fullmatch(state)) and found[1] in states:
            yield found[1], state


def hash_twins(states: Collection[str]) -> Iterator[tuple[str, str]]:
    """Pairs of names such as A and #A, where the second may be a row that was commented out."""
    for state in states:
        if state.startswith(COMMENT_MARKS) and (bare := state.lstrip("#/ ")) in states:
            yield bare, state
