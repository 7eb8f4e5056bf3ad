"""Find a map's rows in its file. Every other line is reported as skipped."""

import re
from itertools import compress, count, groupby, islice, takewhile

from mdp_core.errors import ModelError
from mdp_core.files.columns import SAMPLE_COLUMNS, columns_named, filled, looks_like_transition
from mdp_core.files.labels import ABOUT, Labelled, labelled
from mdp_core.files.matrices import find_matrix
from mdp_core.files.names import PADDING
from mdp_core.files.numbers import looks_numeric
from mdp_core.files.sources import (
    Cells,
    ForeignFileError,
    Line,
    as_text,
    check_reading_time,
    split_line,
    text_lines,
)
from mdp_core.files.workbooks import Unreadable, is_workbook, sheets
from mdp_core.grid import Cell
from mdp_core.remarks import Tally, quoted

LABELS = (*ABOUT, "slip", "terminals", "bump")
#: A trap or a portal: its reward, and where it leads.
JUMP = re.compile(r"([^>→]{1,400}+)[>→](?:S|r(\d{1,4})c(\d{1,4}))", re.IGNORECASE)
#: Floor as it is written here, in CS188 and in FrozenLake.
FLOORS = (".", "_", "F")
SYMBOLS = {
    **dict.fromkeys(FLOORS, Cell("floor")),
    "#": Cell("wall"),
    "S": Cell("start"),
    "H": Cell("terminal", 0.0),
    "G": Cell("terminal", 1.0),
}
NOT_A_MAP = "This is not a map: write rows of cells with spaces between them, such as S . # +1."
#: Rows and columns beyond the limit, for titles and margins.
LEEWAY = 30
#: FrozenLake's letters need nothing between them.
NO_SEPARATOR = ""
_PYTHON_LIST = re.compile(r"""\[\s*+["'][SFHG]""")
_PYTHON_STRING = re.compile(r"""[\s,]*+(["'])([^"'\n]*+)\1""")
_GAP = re.compile(r"[\s;]")
#: The top or bottom of a maze whose floor is spaces. It may have doors in it.
_OUTER_WALL = re.compile(r"(?=.*(\S)\1\1)[ SG]*+([^\s.SGFH\d])(?:\2|[ SG])*+")
#: Such as X or XXX, a wall in another notation. It is refused later, in its place.
_FOREIGN_CELL = re.compile(r"([XWO*%█])\1*+", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}")


def find_rows(
    data: bytes | str, max_side: int, limit: int
) -> tuple[list[Cells], list[Labelled], list[str]]:
    """The rows of cells, the labelled lines, and remarks."""
    skipped, most, options = Tally(), max_side + LEEWAY, list[Labelled]()

    def is_option(number: int, line: str | Cells) -> bool:
        found = labelled(number, line, LABELS) if len(options) < most else None
        options.extend([found] if found else [])
        return bool(found)

    if isinstance(data, bytes) and is_workbook(data):
        sheet = next((s for s in sheets(data, limit, NOT_A_MAP) if any(map(any, s.rows))), None)
        rows, remarks = (list(sheet.rows), sheet.remarks) if sheet else ([], [])
        while rows and not any(rows[-1]):
            rows.pop()
        if max(map(len, rows), default=0) > most:  # Far-off cells may only be formatted.
            rows = [row[: max(compress(count(1), row), default=0)] for row in rows]
        width = min(max(map(len, rows), default=0), most + 1)
        lines = [(n, row + [""] * (width - len(row))) for n, row in enumerate(rows[: most + 1], 1)]
        lines = [line for line in lines if not is_option(*line)]
    else:
        text, remarks = as_text(data, NOT_A_MAP)
        numbered = enumerate(text_lines(text), 1)
        text = "".join("\r\n" if is_option(n, line) else line for n, line in numbered)
        lines = _split(text, most, skipped)
    _check_is_map(lines[:20])
    if len(lines) > most or any(len(row) > most for _, row in lines):
        raise ModelError(f"The map is too large. The limit is {max_side}×{max_side}.")

    check_reading_time()
    lines = [(number, [_trimmed(cell) for cell in row]) for number, row in lines]
    rows = _without_notes(lines, skipped)
    if not rows:
        raise ForeignFileError(NOT_A_MAP)
    if skipped:
        remarks = [*remarks, f"Skipped {skipped}."]
    return rows, options, remarks


def _trimmed(cell: str) -> str:
    """Strip padding. A cell with none is returned as it is, to keep a workbook's cell type."""
    text = cell.strip(PADDING)
    return cell if text == cell else text


def _is_cell(text: str) -> bool:
    text = _trimmed(text)
    jump = JUMP.fullmatch(text)
    is_number = looks_numeric(jump[1] if jump else text)
    return text.upper() in SYMBOLS or is_number or isinstance(text, Unreadable)


def _split(text: str, most: int, skipped: Tally) -> list[Line]:
    """The text's lines as cells. It stops at `most` + 1 lines, and as many cells of each."""
    if opening := _PYTHON_LIST.search(text):
        return _python_list(text, opening.start(), most, skipped)
    numbered = enumerate((line.rstrip("\r\n") for line in text_lines(text)), 1)
    lines = list(islice(((n, line) for n, line in numbered if line.strip(" \u00a0")), most + 1))
    if maze := _maze(lines, most):
        return maze

    def cells_found(separator: str) -> int:
        rows = (_cells(line[:2000], separator, most) for _, line in lines[:20])
        # A cell that still holds a separator only looks like a number.
        return sum(_is_cell(c) and not _GAP.search(c.strip()) for row in rows for c in row)

    separator = max(("\t", ";", ",", " ", NO_SEPARATOR), key=cells_found)
    return [(number, _cells(line, separator, most)) for number, line in lines]


def _maze(lines: list[tuple[int, str]], most: int) -> list[Line]:
    """A character for each cell and a space for floor, if solid walls enclose the rows."""
    walls = [at for at, (_, line) in enumerate(lines) if _OUTER_WALL.fullmatch(line[: most + 1])]
    if len(walls) < 2:
        return []
    top, bottom = walls[0], walls[-1]
    rows = [line[: most + 1].rstrip() for _, line in lines[top : bottom + 1]]
    wall, margin = rows[0].strip(" SG")[0], min(len(row) - len(row.lstrip()) for row in rows)
    is_walled = 2 * sum(row[margin:].startswith(wall) for row in rows[1:-1]) >= len(rows) - 2 > 0
    if not is_walled or any("." in row for row in rows):
        return []
    width = len(rows[0])
    cells = [list(row.ljust(width)[margin:].replace(" ", ".")) for row in rows]
    above, below = ([[line] for _, line in part] for part in (lines[:top], lines[bottom + 1 :]))
    return [(n, row) for (n, _), row in zip(lines, [*above, *cells, *below], strict=True)]


def _cells(line: str, separator: str, most: int) -> Cells:
    if separator == " ":
        return line.split(maxsplit=most)
    if separator != NO_SEPARATOR:
        return split_line(line, separator)
    letters = list(line.strip()[: most + 1])
    symbols = sum(letter.upper() in SYMBOLS for letter in letters)
    is_row = 2 * symbols >= len(letters) and not _GAP.search(line.strip()) and "," not in line
    return letters if is_row else [line]


def _python_list(text: str, opening: int, most: int, skipped: Tally) -> list[Line]:
    """The rows of a FrozenLake map that is written as a Python list of strings."""
    if text[:opening].rstrip().endswith("["):  # A list of lists, as JSON might hold.
        raise ForeignFileError(NOT_A_MAP)
    rows, place = list[Line](), opening + 1
    while len(rows) <= most and (string := _PYTHON_STRING.match(text, place)):
        rows.append((len(rows) + 1, list(string[2][: most + 1])))
        place = string.end()
    rest = text[place:].lstrip(PADDING + ",")
    if len(rows) <= most and not rest.startswith("]"):
        cause = f"goes on with {quoted(rest)}" if rest else "is never closed"
        raise ModelError(
            f"After row {len(rows)} of the map, the list {cause}. Put each row in quotation marks, "
            "and end the list with ]."
        )
    if len(rows) <= most and _PYTHON_LIST.search(rest):
        raise ModelError("There is more than one list of rows here. Keep one map.")
    for where, other in (("before", text[:opening]), ("after", rest[1:])):
        if other.strip(PADDING + ","):
            skipped.add(f"the text {where} the list", [other])
    return rows


def _check_is_map(sample: list[Line]) -> None:
    rows = [cells for _, row in sample if (cells := filled(row[:SAMPLE_COLUMNS]))]
    # A transition names things, so a table has a column of words. A map has floor, or walls.
    is_drawn = any(cell in (".", "_", "#") for row in rows for cell in row)
    has_header = any(columns_named(row) > 3 for row in rows) or find_matrix(sample)
    is_table = has_header or (
        not is_drawn
        and all(
            looks_like_transition(row) and not all(map(_is_cell, row)) for row in rows[1:] or rows
        )
    )
    map_like = [
        2 * sum(_is_cell(cell) or bool(_FOREIGN_CELL.fullmatch(cell)) for cell in row) > len(row)
        for row in rows
    ]
    is_cassandra = any(row.count(":") > 1 for row in rows)
    if is_table or is_cassandra or not any(map_like) or 4 * sum(map_like) < len(rows):
        raise ForeignFileError(NOT_A_MAP)


def _without_notes(lines: list[Line], skipped: Tally) -> list[Cells]:
    """Drop the words above and below a map, and the blank edges of one that draws its floor."""
    clean = [row for _, row in lines if any(row) and all(map(_is_cell, {*row} - {""}))]
    check_reading_time()
    draws_floor = any(text.upper() in FLOORS for row in clean for text in row)
    has_no_gaps = draws_floor and all(map(all, _without_margins(clean)))
    width = max(map(len, clean), default=0)
    if draws_floor:
        lines = [line for line in lines if any(line[1])]
    above = list(takewhile(lambda line: _is_note(line[1], width, has_no_gaps), lines))
    rest = lines[len(above) :]
    below = list(takewhile(lambda line: _is_note(line[1], width, has_no_gaps), reversed(rest)))
    for number, row in above + below[::-1]:
        skipped.add(f"line {number}", row)
    rows = [row for _, row in rest[: len(rest) - len(below)]]
    return _without_margins(rows) if draws_floor else rows


def _without_margins(rows: list[Cells]) -> list[Cells]:
    used = {c for row in rows for c, text in enumerate(row) if text}
    inside = slice(min(used), max(used) + 1)
    return [row[inside] for row in rows]


def _is_note(row: Cells, width: int, has_no_gaps: bool) -> bool:
    """Whether a line can't be a row of the map, not even one with wrong words in it."""
    cells = row[1:] if row[:1] == ["#"] and "" not in row else row
    words = " ".join(text[:100] for text, _ in groupby(filled(cells))).split()
    if any(isinstance(cell, Unreadable) for cell in row) or not words:
        return False
    if words[0].startswith("```") or words[1:2] == ["="]:  # A code fence, or a legend.
        return True
    # XXX is a wall in somebody's notation, and not a word.
    has_word = any(len({*letters}) > 1 for word in words for letters in _WORD.findall(word))
    has_cells = any(text.upper() in SYMBOLS for text in cells) or any(
        looks_numeric(word) and (place == 0 or word[0] in "+-−~")
        for place, word in enumerate(words)
    )
    if has_cells or not has_word:
        return False
    if len(row) != width:
        return 2 * sum(map(looks_numeric, words)) <= len(words) and bool(width)
    if "" in row:  # A spreadsheet makes every line as wide as the map.
        return has_no_gaps or (" " in row[0] and not any(row[1:]))
    different = [word for word in {*words} if not looks_numeric(word)]
    return len(different) >= max(2, len(words) - 1) and len({*words}) == len(words)
