"""Read a table of state, action, next_state, probability, reward."""

import csv
import re
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from operator import itemgetter
from unicodedata import normalize

from mdp_core.building import from_rows
from mdp_core.errors import ModelError, check_time
from mdp_core.files.cells import PADDING, Numbers, quoted, unguard_name
from mdp_core.files.sources import DEFAULT_LIMIT, Cells, as_text, check_size, is_workbook, sheets
from mdp_core.model import MDP, Row

COLUMNS = ("state", "action", "next_state", "probability", "reward")
_SPELLINGS = {
    "state": "state states s from fromstate currentstate source",
    "action": "action actions a",
    "next_state": (
        "nextstate nextstates next s' state' sprime snext s2 to tostate newstate successor"
    ),
    "probability": "probability probabilities prob p t transitionprobability chance",
    "reward": "reward rewards r",
}
_COLUMN_OF = {spelling: name for name, known in _SPELLINGS.items() for spelling in known.split()}
SEPARATORS = ",;\t| "
HEADER_WITHIN = 100
MAX_NAME_LENGTH = 200

Rows = Callable[[], Iterable[Cells]]


class NoHeaderError(ModelError):
    """Nothing in the file looks like a table's header."""


def read_table(data: bytes | str, start: Hashable | None = None, limit: int = DEFAULT_LIMIT) -> MDP:
    """Read CSV, TSV or xlsx. Messages number the rows as a spreadsheet does."""
    check_size(len(data), limit)
    if isinstance(data, bytes) and is_workbook(data):
        best: list[Cells] = []
        for sheet in sheets(data, limit):
            best = max(best, sheet, key=_columns_found)
            if _columns_found(best) == len(COLUMNS):
                break
        return read_cells(lambda: best, start)
    text = as_text(data)
    separator = max(SEPARATORS, key=lambda mark: _columns_found(_split(text[:100_000], mark)))
    return read_cells(partial(_split, text, separator), start, separator)


def remarks(model: MDP, most: int = 20) -> list[str]:
    """What the author of a table should check: the terminal states, and any rescaling."""

    def some(items: list[str]) -> str:
        return ", ".join(items[:most]) + f" and {len(items) - most} more" * (len(items) > most)

    terminal = [
        str(state) for state, ends in zip(model.states, model.terminal, strict=True) if ends
    ]
    rescaled = [
        f"{model.states[model.pair_state[pair]]} / {model.action_of(pair)} (was {total:.10g})"
        for pair, total in model.rescaled
    ]
    lines = [f"Taken as terminal, having no rows of their own: {some(terminal)}."] * bool(terminal)
    return lines + [f"Probabilities rescaled to sum to 1: {some(rescaled)}."] * bool(rescaled)


def _split(text: str, separator: str) -> Iterator[Cells]:
    lines = (found[0] for found in re.finditer(r"[^\r\n]*(?:\r+\n|\n|\r)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise ModelError(
            f"Row {reader.line_num}: a cell is far too long. Is a quotation mark left open?"
        ) from None


def _column_name(cell: str) -> str | None:
    bare = re.sub(r"[’′‘`´]", "'", cell[:60].lower())
    return _COLUMN_OF.get(re.sub(r"\(.*\)|\[.*\]|[^\w']|_", "", bare))


def _find_header(rows: Iterable[Cells]) -> tuple[int, list[str | None]]:
    """The number and column names of the row that names the most columns."""
    named = ([_column_name(cell) for cell in row[:200]] for row in islice(rows, HEADER_WITHIN))
    return max(enumerate(named, 1), key=lambda row: len({*row[1]} - {None}), default=(0, []))


def _columns_found(rows: Iterable[Cells]) -> int:
    return len({*_find_header(rows)[1]} - {None})


def _positions(number: int, names: list[str | None]) -> list[int]:
    expected = f"The header must name the columns {', '.join(COLUMNS)}."
    missing = [name for name in COLUMNS if name not in names]
    if len(missing) > 3:
        raise NoHeaderError(f"No header row was found. {expected}")
    if missing:
        raise ModelError(f"Row {number}: there is no {' or '.join(missing)} column. {expected}")
    for name in COLUMNS:
        if names.count(name) > 1:
            raise ModelError(f"Row {number}: more than one column means {name}. Keep one.")
    return [names.index(name) for name in COLUMNS]


def read_cells(rows: Rows, start: Hashable | None = None, separator: str = "") -> MDP:
    """Read a table that is already split into cells. `rows` may be called more than once."""
    header_number, names = _find_header(rows())
    pick, width = itemgetter(*_positions(header_number, names)), len(names)
    header = [cell.strip(PADDING) for cell in next(islice(rows(), header_number - 1, None))]
    while not header[-1]:
        header.pop()

    def body() -> Iterator[tuple[int, Cells]]:
        for number, row in islice(enumerate(rows(), 1), header_number, None):
            if not number % 4096:
                check_time()
            yield number, row if len(row) >= width else row + [""] * (width - len(row))

    numbers = Numbers(lambda: (cell for _, row in body() for cell in pick(row)[3:]), separator)
    # Most cells repeat, and are read only once.
    name, chance, amount = (
        lru_cache(2**16)(read)
        for read in (
            partial(_read_name, spellings={}),
            lambda cell: numbers.read(cell.strip(PADDING), is_probability=True),
            lambda cell: numbers.read(cell.strip(PADDING)),
        )
    )
    readers, row_numbers = (name, name, name, chance, amount), array("q")

    def transitions() -> Iterator[Row]:
        for number, row in body():
            s, a, s2, p, r = cells = pick(row)
            if separator == "," and len(row) > len(header):
                _check_no_spill(number, row[len(header) :])
            try:
                transition = name(s), name(a), name(s2), chance(p), amount(r)
            except ValueError:
                if _is_filler(cells):
                    continue
                raise _first_fault(number, cells, readers) from None
            row_numbers.append(number)
            yield transition  # type: ignore[misc]

    return from_rows(transitions(), start, row_numbers.__getitem__)


def _check_no_spill(number: int, extra: Cells) -> None:
    if extra[0].strip(PADDING):
        raise ModelError(
            f"Row {number} has more cells than the header. A name or number with a comma in it "
            "needs quotation marks, or write decimals with a point."
        )


def _read_name(cell: str, spellings: dict[str, str]) -> str:
    """Names that look the same (é in one piece or two, any kind of space) are the first of them."""
    name = unguard_name(cell.strip(PADDING))
    if not name:
        raise ValueError("is empty (a terminal state needs no row of its own)")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"{quoted(name)} is longer than {MAX_NAME_LENGTH} characters")
    if re.search(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", name := name.replace("\r\n", "\n")):
        raise ValueError("contains a control character")
    return spellings.setdefault(
        " ".join(normalize("NFC", name).replace("\u200b", "").split()), name
    )


def _is_filler(cells: Iterable[str]) -> bool:
    """An empty row, a ruled line, a comment, a code fence, or the header over again."""
    filled = [text for cell in cells if (text := cell.strip(PADDING + "-:=\x1a"))]
    comment = len(filled) < len(COLUMNS) and "".join(filled).startswith(("#", "```"))
    return not filled or comment or tuple(map(_column_name, filled)) == COLUMNS


def _first_fault(
    number: int, cells: Iterable[str], readers: Iterable[Callable[[str], object]]
) -> ModelError:
    for column, cell, read in zip(COLUMNS, cells, readers, strict=True):
        try:
            read(cell)
        except ValueError as error:
            return ModelError(f"Row {number}: the {column} {error}.")
    return ModelError(f"Row {number} can't be read.")
