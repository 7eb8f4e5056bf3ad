"""Read and write a grid as text: typed, pasted from a spreadsheet, or in FrozenLake's letters."""

import csv
import re

from mdp_core.errors import ModelError
from mdp_core.files.cells import PADDING, Numbers, number_text, quoted
from mdp_core.files.sources import DEFAULT_LIMIT, Cells, as_text, check_size, is_workbook, sheets
from mdp_core.grid import Cell, Grid, Slide, cell_name
from mdp_core.model import LARGEST_REWARD

MAX_SIDE = 1000
SLIDE_LINE = "slip: any direction"
_SYMBOLS = {
    ".": Cell("floor"),
    "#": Cell("wall"),
    "S": Cell("start"),
    "F": Cell("floor"),
    "H": Cell("terminal", 0.0),
    "G": Cell("terminal", 1.0),
}
_LETTER_ROW = re.compile(r"[SFHG.#]+", re.IGNORECASE)
_CELL_LIKE = re.compile(r"[SFHG.#]|~?[-+−–]?[\d.,/]*\d(e[-+]?\d+)?", re.IGNORECASE)


class NotAMapError(ModelError):
    """Most of the text is no kind of cell, or there is far too much of it."""


def read_map(data: bytes | str, max_side: int = MAX_SIDE, limit: int = DEFAULT_LIMIT) -> Grid:
    """`.` floor, `#` wall, `S` start, `5` a terminal that pays 5, `~5` floor that pays on entry."""
    check_size(len(data), limit)
    if isinstance(data, bytes) and is_workbook(data):
        rows = next((sheet for sheet in sheets(data, limit) if sheet), [])
        while rows and not any(rows[-1]):
            rows.pop()
        width = max(map(len, rows), default=0)
        _check_roughly(max(len(rows), width), max_side)
        rows = [row + [""] * (width - len(row)) for row in rows]
    else:
        rows = _split(as_text(data), max_side)
    rows = [[cell.strip(PADDING) for cell in row] for row in rows]
    options = [row for row in rows if " ".join(row).strip().lower() == SLIDE_LINE]
    slide: Slide = "anywhere" if options else "sideways"
    rows = _without_margins([row for row in rows if row not in options])
    sample = [text for row in rows[:20] for text in row if text]
    if 2 * sum(bool(_CELL_LIKE.fullmatch(text)) for text in sample) <= len(sample):
        raise NotAMapError("No map was found. Write rows of cells with spaces between: S . # +1")
    _check_shape(rows, max_side)

    numbers = Numbers(lambda: (text for row in rows for text in row))
    known = {"": Cell("floor"), **_SYMBOLS}
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            if text not in known:
                known[text] = _SYMBOLS.get(text.upper()) or _paying(text, numbers, cell_name(r, c))
    return Grid(tuple(tuple(known[text] for text in row) for row in rows), slide)


def _paying(text: str, numbers: Numbers, place: str) -> Cell:
    try:
        reward = numbers.read(text.removeprefix("~") or text)
        if abs(reward) > LARGEST_REWARD:
            raise ValueError(f"{quoted(text)} is too large")
    except ValueError as error:
        raise ModelError(
            f"Cell {place}: {error}. A cell is . (floor), # (wall), S (start), a number "
            "(terminal) or ~ and a number (pays on entry)."
        ) from None
    return Cell("floor" if text.startswith("~") else "terminal", reward)


def _check_roughly(side: int, max_side: int) -> None:
    """Refuse the huge before any work is done on it. A title and margins get some leeway."""
    if side > max_side + 30:
        raise NotAMapError(f"This is too large for a map. The limit is {max_side}×{max_side}.")


def _split(text: str, max_side: int) -> list[Cells]:
    # FrozenLake's maps are often copied out of Python, as a list of strings.
    if re.fullmatch(r"""[^\[]*\[(\s*(["'])[SFHG]+\2\s*,?)+\s*\][\s,]*""", text[: 2 * MAX_SIDE**2]):
        text = "\n".join(re.findall(r"[SFHG]+", text.partition("[")[2]))
    lines = [line for line in text.splitlines() if line.strip(" \u00a0")]

    def by(separator: str, lines: list[str]) -> list[Cells]:
        if separator == " ":
            return [line.split() for line in lines]
        if separator == "":
            return [list(s) if _LETTER_ROW.fullmatch(s := line.strip()) else [s] for line in lines]
        return [next(csv.reader([line], delimiter=separator)) for line in lines]

    def cells_found(separator: str) -> int:
        rows = by(separator, [line[:2000] for line in lines[:20]])
        return sum(bool(_CELL_LIKE.fullmatch(cell.strip())) for row in rows for cell in row)

    separator = max(("\t", ";", ",", " ", ""), key=cells_found)
    _check_roughly(max(len(lines), max(map(len, lines), default=0) // 30), max_side)
    return by(separator, lines)


def _without_margins(rows: list[Cells]) -> list[Cells]:
    """Drop a title, and the blank edges of a map that draws its floor. Other blanks are floor."""
    while rows and _is_title(rows[0]):
        rows = rows[1:]
    if not any(text.upper() in (".", "F") for row in rows for text in row):
        return rows
    rows = [row for row in rows if any(row)]
    while rows and _is_title(rows[0]):
        rows = rows[1:]
    used = [c for row in rows for c, text in enumerate(row) if text]
    return [row[min(used) : max(used) + 1] for row in rows]


def _is_title(row: Cells) -> bool:
    words = [text for text in row if text]
    lettered = any(
        sum(map(str.isalpha, word)) > 2 and not _LETTER_ROW.match(word[1:]) for word in words
    )
    return lettered and not any(word.upper() in _SYMBOLS for word in words[1:])


def _check_shape(rows: list[Cells], max_side: int) -> None:
    widths = [len(row) for row in rows]
    width = max(widths, key=widths.count)
    if max(len(rows), width) > max_side:
        raise ModelError(f"The map is {len(rows)}×{width}. The limit is {max_side}×{max_side}.")
    for number, cells in enumerate(widths, 1):
        if cells != width:
            raise ModelError(
                f"Row {number} of the map has {cells} cell{'s' * (cells != 1)}, but row "
                f"{widths.index(width) + 1} has {width}. Every row needs the same number."
            )


def cell_text(cell: Cell) -> str:
    if cell.kind != "terminal" and not cell.reward:
        return {"floor": ".", "wall": "#", "start": "S"}[cell.kind]
    return "~" * (cell.kind == "floor") + "+" * (cell.reward > 0) + number_text(cell.reward)


def write_map(grid: Grid) -> str:
    rows = [[cell_text(cell) for cell in row] for row in grid.cells]
    width = max(len(text) for row in rows for text in row)
    lines = [" ".join(text.rjust(width) for text in row) for row in rows]
    return "\n".join(lines + [SLIDE_LINE] * (grid.slide == "anywhere")) + "\n"
