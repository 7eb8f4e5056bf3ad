"""JSON as the rows of a table: a list of records, or Gymnasium's P."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from mdp_core.errors import ModelError
from mdp_core.files.columns import COLUMNS, SAMPLE_COLUMNS
from mdp_core.files.numbers import StoredNumber
from mdp_core.files.sources import Cells, check_reading_time
from mdp_core.files.workbooks import Unreadable
from mdp_core.importing import gymnasium_outcomes
from mdp_core.remarks import quoted

#: How a list of records begins, and how P does, as objects or as lists.
RECORDS = re.compile(r"\s*+\[\s*+\{\s*+[\"']")
NESTED = re.compile(r"\s*+(\{\s*+[\"'\d]|(\[\s*+){4})")


class JSONError(ModelError):
    """The text begins like JSON, but holds no table."""


class JSONTable(NamedTuple):
    header: Cells
    #: Gives the rows afresh at each call.
    rows: Callable[[], Iterator[Cells]]
    remarks: tuple[str, ...] = ()


class _Nested(Unreadable):
    @property
    def cause(self) -> str:
        return "holds several values. Give each outcome a record of its own"


def read_json(text: str) -> JSONTable:
    number = cache(StoredNumber)  # Numbers stay as they were written, so 1 is a fine name.
    try:
        data = json.loads(
            text,
            parse_float=number,
            parse_int=number,
            parse_constant=number,
            object_pairs_hook=_object,
        )
    except json.JSONDecodeError as error:
        raise JSONError(
            f"Line {error.lineno}, column {error.colno}: this is not valid JSON. {error.msg}."
        ) from None
    except RecursionError:
        raise JSONError("The JSON is nested too deeply to be a table.") from None
    return _records(data) if RECORDS.match(text) else _gymnasium(data)


def _object(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep only the last of two entries with the same key."""
    if len(found := dict(entries)) < len(entries):
        key = Counter(key for key, _ in entries).most_common(1)[0][0]
        raise JSONError(f"The key {quoted(key)} is given twice in one JSON object. Keep one.")
    return found


def _records(records: list[Any]) -> JSONTable:
    keys: dict[str, Any] = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise JSONError(f"Item {number} of the list is not a record, as the first one is.")
        keys |= record
    if len(keys) > SAMPLE_COLUMNS:
        raise JSONError(f"The records have {len(keys):,} keys. The limit is {SAMPLE_COLUMNS}.")
    return JSONTable(list(keys), lambda: ([_cell(r.get(key)) for key in keys] for r in records))


def _gymnasium(table: Any) -> JSONTable:
    try:
        rows = [list(map(_cell, outcome)) for outcome in gymnasium_outcomes(table)]
    except ModelError as error:
        raise JSONError(
            f"This JSON is neither a list of records with the keys {', '.join(COLUMNS)}, nor "
            f"Gymnasium's P. {error}"
        ) from None
    check_reading_time()
    # Gymnasium gives a terminal state actions that stay there, pay 0 and end the episode.
    live = {row[0] for row in rows if row[2] != row[0] or row[4].strip("0.") or row[5] != "True"}
    return JSONTable(
        [*COLUMNS, "terminated"],
        lambda: (row for row in rows if row[0] in live),
        ("Read as Gymnasium's P. It names no start, so its first state with moves is the start.",),
    )


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and value and all(isinstance(v, StoredNumber) for v in value):
        return f"({', '.join(value)})"  # A state such as (2, 3).
    if isinstance(value, list | dict):
        return _Nested("…")
    return "" if value is None else str(value)
