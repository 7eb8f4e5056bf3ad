"""Read and write a grid as text: typed, pasted from a spreadsheet, or in FrozenLake's letters."""

from collections import Counter
from collections.abc import Iterator

from mdp_core.building import LARGEST_REWARD
from mdp_core.errors import ModelError
from mdp_core.files.map_rows import SLIDE_LINE, SYMBOLS, find_rows
from mdp_core.files.numbers import Numbers, number_text
from mdp_core.files.sources import DEFAULT_LIMIT, Cells, check_reading_time, check_size
from mdp_core.files.workbooks import Unreadable
from mdp_core.grid import Cell, Grid, cell_name
from mdp_core.remarks import quoted

MAX_SIDE = 1000
FLOOR, START = Cell("floor"), Cell("start")


def read_map(
    data: bytes | str, max_side: int = MAX_SIDE, limit: int = DEFAULT_LIMIT, is_saved: bool = False
) -> Grid:
    """Read text or xlsx. Whatever is not simply used is named in the grid's `remarks`.

    Args:
        data: rows of cells: `.` floor, `#` wall, `S` start, `5` a terminal cell that pays 5, and
            `~5` floor that pays 5 on entry.
        max_side: the most rows, and the most columns, to accept.
        limit: the largest file to accept, in bytes.
        is_saved: Cliffside wrote it, so a missing start is damage.
    """
    check_size(len(data), limit)
    rows, slide, remarks = find_rows(data, max_side, limit)
    cells = _read_cells(rows)
    _check_shape(rows, max_side)
    remarks += _about_digits(rows)
    if empty := sum(row.count("") for row in rows):
        remarks.append(f"Empty cells were read as floor: {empty:,} of {len(rows)}×{len(rows[0])}.")
    if not (is_saved or any(START in row for row in cells)):
        for r, row in enumerate(cells):
            if FLOOR in row:
                c = row.index(FLOOR)
                row[c] = START
                remarks.append(f"The map has no S, so {cell_name(r, c)} was taken as the start.")
                break
    return Grid(tuple(map(tuple, cells)), slide, tuple(remarks))


def _read_cells(rows: list[Cells]) -> list[list[Cell]]:
    numbers = Numbers(lambda: (text for row in rows for text in row))
    known: dict[tuple[str, type], Cell] = {}  # A workbook's cells also differ by their type.
    for r, row in enumerate(rows):
        check_reading_time()
        for c, text in enumerate(row):
            if (text, type(text)) not in known:
                try:
                    known[text, type(text)] = _read_cell(text, numbers)
                except ValueError as error:
                    raise ModelError(f"Cell {cell_name(r, c)}{error}") from None
    return [[known[text, type(text)] for text in row] for row in rows]


def _read_cell(text: str, numbers: Numbers) -> Cell:
    if isinstance(text, Unreadable):
        raise ValueError(f" {text.cause}.")
    if not text or text.upper() in SYMBOLS:
        return SYMBOLS[text.upper() or "."]
    pays_on_entry = text.startswith("~") and len(text) > 1
    try:
        reward = numbers.read(text[1:] if pays_on_entry else text)
    except ValueError as error:
        raise ValueError(
            f": {error}. A cell is . (floor), # (wall), S (start), a number (terminal) or ~ and a "
            "number (pays on entry), with spaces between cells."
        ) from None
    if abs(reward) > LARGEST_REWARD:
        raise ValueError(f": {quoted(text)} is too large. The limit is {LARGEST_REWARD:g}.")
    return Cell("floor" if pays_on_entry else "terminal", reward)


def _check_shape(rows: list[Cells], max_side: int) -> None:
    widths = [len(row) for row in rows]
    width = Counter(widths).most_common(1)[0][0]
    if max(len(rows), width) > max_side:
        raise ModelError(f"The map is {len(rows)}×{width}. The limit is {max_side}×{max_side}.")
    for number, cells in enumerate(widths, 1):
        if cells != width:
            raise ModelError(
                f"Row {number} of the map has {cells} {'cell' if cells == 1 else 'cells'}, but row "
                f"{widths.index(width) + 1} has {width}. Every row needs the same number."
            )


def _about_digits(rows: list[Cells]) -> Iterator[str]:
    """Other programs draw mazes in digits, and pandas numbers the rows and the columns."""
    texts = {text for row in rows for text in row}
    has_floor = bool(texts & {".", "F", "f", ""})
    if not (texts & set("123456789") or ("0" in texts and not has_floor)):
        return
    yield (
        "Every digit was read as a terminal cell that pays that much. Write . for floor and # for "
        "a wall."
    )
    for edge, name in ((rows[0], "top row"), ([row[0] for row in rows], "first column")):
        labels = edge[1:] if not edge[0] else edge
        counts = ([str(first + i) for i in range(len(labels))] for first in (0, 1))
        if len(labels) > 1 and labels in counts:
            yield f"The {name} counts up from {labels[0]}. If it only holds labels, delete it."


def cell_text(cell: Cell) -> str:
    if cell.kind != "terminal" and not cell.reward:
        return {"floor": ".", "wall": "#", "start": "S"}[cell.kind]
    number = f"+{number_text(cell.reward)}" if cell.reward > 0 else number_text(cell.reward)
    return f"~{number}" if cell.kind == "floor" else number


def write_map(grid: Grid) -> str:
    """The grid as text, which `read_map` reads back."""
    rows = [[cell_text(cell) for cell in row] for row in grid.cells]
    width = max(len(text) for row in rows for text in row)
    lines = [" ".join(text.rjust(width) for text in row) for row in rows]
    if grid.slide == "anywhere":
        lines.append(SLIDE_LINE)
    return "\n".join(lines) + "\n"
