"""Lines such as "title: The maze", which say something about a whole map or table."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mdp_core.about import About
from mdp_core.files.columns import filled
from mdp_core.files.names import PADDING, unguard_name
from mdp_core.files.sources import Cells, split_line

ABOUT = About._fields
_LABEL = re.compile(r'[\s,;]*+("?)#?\s*+([a-z]{4,9})\s*+:', re.IGNORECASE)
#: What a spreadsheet may have put around the words.
_AROUND = PADDING + ",;"


class Labelled(NamedTuple):
    number: int
    label: str
    text: str


def labelled(number: int, line: str | Cells, labels: Iterable[str]) -> Labelled | None:
    """A line of text or a workbook's row, if it begins with one of these labels and a colon."""
    line = line if isinstance(line, str) else " ".join(filled(line))
    found = _LABEL.match(line)
    if not found or found[2].lower() not in labels:
        return None
    if found[1]:  # The whole line is one quoted cell.
        line = unguard_name(split_line(line.strip(_AROUND), "\t")[0], version=2)
    return Labelled(number, found[2].lower(), line.partition(":")[2].strip(_AROUND))


def read_about(lines: Iterable[Labelled]) -> tuple[About, list[str]]:
    """Lines with the same label are joined. Also gives a remark on whatever was too long."""
    lines = list(lines)
    given = About(*(" ".join(each.text for each in lines if each.label == name) for name in ABOUT))
    about = given.tidied()
    remarks = [
        f"The {label} was cut to {len(kept)} characters."
        for label, kept, whole in zip(ABOUT, about, given, strict=True)
        if len(kept.split()) < len(whole.split())
    ]
    return about, remarks


def about_lines(about: About) -> Iterator[str]:
    for label, text in zip(ABOUT, about.tidied(), strict=True):
        if text:
            yield f"{label}: {text}"
