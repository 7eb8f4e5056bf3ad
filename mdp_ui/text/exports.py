"""A table of working, for a spreadsheet, and a name for its file. Its cells are plain text."""

import re
from collections.abc import Sequence
from textwrap import shorten

from mdp_core.files.numbers import DECIMAL
from mdp_core.files.writing import as_csv

#: The first is the header.
Rows = Sequence[Sequence[str]]
#: The byte-order mark tells Excel that names in any script are UTF-8.
CSV_ENCODING = "utf-8-sig"
LONGEST_FILE_NAME = 80


def as_number(cell: str) -> str | None:
    typed = cell.replace("−", "-")
    return typed if DECIMAL.fullmatch(typed) else None


def csv_table(rows: Rows) -> str:
    return as_csv([as_number(cell) or cell for cell in row] for row in rows)


def file_name(*words: str) -> str:
    """Plain text as a file's name, without the extension: "the-cliff-planned-for-slip-0.2"."""
    pieces = re.findall(r"\d+\.\d+|[^\W_]+", " ".join(words).lower().replace("'", ""))
    return shorten(" ".join(pieces), LONGEST_FILE_NAME, placeholder="").replace(" ", "-")
