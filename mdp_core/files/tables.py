"""Find a transition table in a file: its format, its separator or sheet, and its header."""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from mdp_core.errors import ModelError
from mdp_core.files.columns import (
    COLUMNS,
    FORMAT_COLUMN,
    SAMPLE_COLUMNS,
    SAMPLE_ROWS,
    ColumnLayout,
    Columns,
    clarity,
    filled,
    find_header,
    find_layout,
    leaves_out,
    looks_like_transition,
)
from mdp_core.files.json_tables import NESTED, RECORDS, read_json
from mdp_core.files.labels import ABOUT, Labelled, labelled, read_about
from mdp_core.files.matrices import find_matrix
from mdp_core.files.names import PADDING
from mdp_core.files.numbers import looks_like_chance, looks_numeric, number_text
from mdp_core.files.rows import Table
from mdp_core.files.sources import (
    DEFAULT_LIMIT,
    Cells,
    ForeignFileError,
    Line,
    as_text,
    check_size,
    split_line,
    split_rows,
    text_lines,
)
from mdp_core.files.transitions import read_model
from mdp_core.files.workbooks import WorkbookSheet, is_workbook, sheets
from mdp_core.model import MDP
from mdp_core.remarks import quoted, some

SEPARATORS = ",;\t| "
NOT_A_TABLE = (
    "This file is not a table: give CSV, TSV, xlsx or JSON with a row for each outcome and the "
    f"columns {', '.join(COLUMNS)}."
)
#: How nested lists, XML and HTML begin.
_MARKUP = re.compile(r"\s*+(\[\s*+[\[{(]|<[?!]|<html|<table)")
_DOWNLOAD_HEADER = ",".join(COLUMNS).encode("utf-8-sig")
_OWN_SHEETS = ["Values", "Q", "Transitions"]


def read_table(
    data: bytes | str,
    start: Hashable | None = None,
    limit: int = DEFAULT_LIMIT,
    columns: Columns | str | None = None,
) -> MDP:
    """Read CSV, TSV, xlsx or JSON. The model's `remarks` say what was skipped or assumed.

    Args:
        data: the file's contents.
        start: the name of the start state. By default, the first row's.
        limit: the largest file to accept, in bytes.
        columns: the header names, or positions from 1, of state, action, next state, probability
            and reward. A minus before the last means that it holds costs. A sixth may mark the
            rows that end the episode. For action, probability or the sixth, 0 means no column.

    Raises:
        ColumnsError: the header is missing or not recognised, so `columns` is needed.
        ModelError: anything else is wrong. Rows are numbered as in a spreadsheet.
    """
    return read_model(open_table(data, limit, columns), start)


def open_table(
    data: bytes | str, limit: int = DEFAULT_LIMIT, columns: Columns | str | None = None
) -> Table:
    """Find the cells and what their columns mean, without reading any transition."""
    check_size(len(data), limit)
    if columns is not None:
        columns = split_line(columns, ",") if isinstance(columns, str) else list(columns)
    if isinstance(data, bytes) and is_workbook(data):
        return _open_workbook(sheets(data, limit, NOT_A_TABLE), columns)

    text, remarks = as_text(data, NOT_A_TABLE)
    if heading := _heading(text_lines(text)):
        last = heading[-1].number
        text = "\r\n" * last + "".join(islice(text_lines(text), last, None))
    about, cut = read_about(heading)
    if RECORDS.match(text) or (columns is None and NESTED.match(text)):
        table = _open_json(text, columns)
        return replace(table, remarks=(*remarks, *cut, *table.remarks), about=about)
    lines = [line[:10_000] for line in islice(text_lines(text), SAMPLE_ROWS)]
    samples = {
        mark: [(number, split_line(line, mark)) for number, line in enumerate(lines, 1)]
        for mark in SEPARATORS
    }
    separator = max(samples, key=lambda mark: _fit(samples[mark], columns))
    if columns is None and _MARKUP.match(text):
        raise ForeignFileError(NOT_A_TABLE)
    sample = samples[separator]
    with suppress(ModelError):  # A quotation mark left open is refused once it is reached.
        sample = list(islice(split_rows(text, separator), SAMPLE_ROWS))
    layout = _layout(sample, columns, separator)
    table = Table(text, layout, separator, (*remarks, *cut), is_saved=True, about=about)
    return replace(table, is_saved=FORMAT_COLUMN in layout.places or _is_download(data, table))


def read_saved_table(text: str) -> MDP:
    """Read the table in a link. Only the five columns count, and no two names are merged."""
    table = open_table(text)
    places = table.layout.places
    if "reward" in places:
        places = {name: at for name, at in places.items() if name not in ("cost", "done")}
    return read_model(replace(table, layout=replace(table.layout, places=places), is_saved=True))


def _heading(lines: Iterable[str | Cells]) -> list[Labelled]:
    """The title and the story, if the file opens with them."""
    heading = []
    for number, line in enumerate(islice(lines, SAMPLE_ROWS // 2), 1):
        if found := labelled(number, line, ABOUT):
            heading.append(found)
        elif "".join(line).strip(PADDING + SEPARATORS):
            break
    return heading


def _open_json(text: str, columns: Columns | None) -> Table:
    """The keys are no row, so that messages count the records from 1."""
    header, rows, remarks = read_json(text)
    sample = list(enumerate([header, *islice(rows(), SAMPLE_ROWS)], 1))
    layout = replace(find_layout(ColumnLayout(1, header, {}), sample, columns), header_row=0)
    return Table(lambda: enumerate(rows(), 1), layout, "", remarks)


def _fit(sample: list[Line], columns: Columns | None) -> tuple[bool, bool, int, int]:
    """Ranks the sheets of a workbook, or the ways to split a text: the best has a full header."""
    named, transitions = clarity(sample, columns)
    is_full = named == len(COLUMNS)
    if not is_full and columns is None and find_matrix(sample):
        return False, True, 0, 0  # Of two separators that give a matrix, the first is taken.
    return is_full, False, named, transitions


def _open_workbook(book: Iterator[WorkbookSheet], columns: Columns | None) -> Table:
    """The first sheet with a full header, or else the one that is most like a table."""
    best, titles, matrices = WorkbookSheet("", [], []), [], []

    def sample(sheet: WorkbookSheet) -> list[Line]:
        return list(enumerate(sheet.rows[:SAMPLE_ROWS], 1))

    for sheet in book:
        titles.append(sheet.title)
        best = max(best, sheet, key=lambda sheet: _fit(sample(sheet), columns))
        is_full, is_matrix, *_ = _fit(sample(sheet), columns)
        if is_full:
            break
        matrices += [quoted(sheet.title)] * is_matrix
    else:
        if len(matrices) > 1:
            raise ModelError(
                f"The sheets {some(matrices, len(matrices))} each hold a matrix, and only one "
                "sheet is read. Put the matrices on one, each below the one before."
            )
    heading = _heading(best.rows)
    about, cut = read_about(heading)
    last = heading[-1].number if heading else 0
    rows = [(number, row if number > last else []) for number, row in enumerate(best.rows, 1)]
    layout = _layout(rows[:SAMPLE_ROWS], columns, "")
    return Table(rows, layout, "", (*best.remarks, *cut), titles == _OWN_SHEETS, about)


def _layout(sample: list[Line], columns: Columns | None, separator: str) -> ColumnLayout:
    if columns is None and (matrix := find_matrix(sample)):
        return matrix
    named, transitions = clarity(sample, columns)
    has_rows = transitions and (columns is not None or _holds_transitions(sample))
    if not (named or has_rows or leaves_out(columns)):
        raise ForeignFileError(NOT_A_TABLE)
    header = find_header(sample, columns, separator)
    return _with_row_names(find_layout(header, sample, columns), sample)


def _holds_transitions(sample: list[Line]) -> bool:
    """Whether a file with no known header has rows that could be transitions."""

    def is_possible(cell: str) -> bool:
        return looks_like_chance(cell) and bool(cell.strip("0.,"))

    rows = [cells for _, row in sample if len(cells := filled(row[:SAMPLE_COLUMNS])) > 1]
    transitions = sum(looks_like_transition(row) and any(map(is_possible, row)) for row in rows)
    # Maps have floor and walls, and Cassandra's format has colons between its names.
    return 3 * transitions >= len(rows) and not any({*"._#:"} & {*row[1:]} for row in rows)


def _with_row_names(layout: ColumnLayout, sample: list[Line]) -> ColumnLayout:
    """R and pandas may begin each row with its number, and give that column no title."""
    if "probability" not in layout.places:
        return layout
    lines = [(number, row) for number, row in sample if number > layout.header_row and filled(row)]
    chance, amount = (
        layout.places["probability"],
        layout.places.get("reward", layout.places.get("cost", 0)),
    )
    labels = {
        row[0]
        for _, row in lines
        if len(row) == len(layout.header) + 1
        and row[0].isdecimal()
        and looks_like_chance(row[chance + 1])
        and looks_numeric(row[amount + 1])
    }
    if not lines or len(labels) < len(lines):
        return layout
    # Were the labels states, each would have one row, and so a probability of 1.
    if all(row[chance] in ("1", "1.0") for _, row in lines):
        number, row = lines[0]
        raise ModelError(
            f"Row {number} has more cells than the header. If {quoted(row[0])} only numbers the "
            "row, give that column a title. If not, a cell is in two pieces."
        )
    places = {name: place + 1 for name, place in layout.places.items()}
    return replace(layout, header=["", *layout.header], places=places)


def _is_download(data: bytes | str, table: Table) -> bool:
    """Whether this is a format 1 download, known by how its header and numbers are written."""
    head = data[:100] if isinstance(data, bytes) else data[:100].encode(errors="replace")
    if not head.startswith(
        (_DOWNLOAD_HEADER + b"\n", _DOWNLOAD_HEADER + b",q,value,best_actions\n")
    ):
        return False
    try:
        return all(
            row[3:5] == [number_text(float(cell)) for cell in row[3:5]] for _, row in table.body()
        )
    except ValueError:
        return False
