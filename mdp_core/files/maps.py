"""Read and write a grid as text: typed, pasted from a spreadsheet, or in FrozenLake's letters."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mdp_core.building import LARGEST_REWARD
from mdp_core.errors import ModelError
from mdp_core.files.labels import ABOUT, Labelled, about_lines, read_about
from mdp_core.files.map_rows import FLOORS, JUMP, SYMBOLS, find_rows
from mdp_core.files.numbers import Numbers, looks_numeric, number_text
from mdp_core.files.sources import DEFAULT_LIMIT, Cells, check_reading_time, check_size
from mdp_core.files.workbooks import Unreadable
from mdp_core.grid import TERMINALS, Cell, Grid, cell_name
from mdp_core.remarks import quoted

MAX_SIDE = 1000
SLIDE_LINE = "slip: any direction"
FLOOR, START = Cell("floor"), Cell("start")


class UnknownCellError(ModelError):
    """A cell of a map is none of those that a map can hold."""


def read_map(
    data: bytes | str, max_side: int = MAX_SIDE, limit: int = DEFAULT_LIMIT, is_saved: bool = False
) -> Grid:
    """Read text or xlsx. The grid's `remarks` say what was skipped or assumed.

    Args:
        data: rows of cells: `.` floor, `#` wall, `S` start, `5` a terminal cell that pays 5, and
            `~5` floor that pays 5 on entry. `~5>r1c2` is a trap, which pays 5 on entry and
            leads to r1c2, and `5>r1c2` a portal, where any action does so. Lines such as
            `terminals: exit` may stand above or below the rows.
        max_side: the most rows, and the most columns, to accept.
        limit: the largest file to accept, in bytes.
        is_saved: Cliffside wrote it, so a missing start is damage.
    """
    check_size(len(data), limit)
    rows, options, remarks = find_rows(data, max_side, limit)
    numbers = Numbers(lambda: (text for row in rows for text in row))
    rules, (about, cut) = _read_rules(options, numbers), read_about(options)
    cells = _read_cells(rows, numbers)
    _check_shape(rows, max_side)
    remarks += [*cut, *_about_digits(rows)]
    if empty := sum(row.count("") for row in rows):
        remarks.append(f"Empty cells were read as floor: {empty:,} of {len(rows)}×{len(rows[0])}.")
    if not (is_saved or any(START in row for row in cells)):
        for r, row in enumerate(cells):
            if FLOOR in row:
                c = row.index(FLOOR)
                row[c] = START
                remarks.append(f"The map has no S, so {cell_name(r, c)} was taken as the start.")
                break
    return Grid(tuple(map(tuple, cells)), remarks=tuple(remarks), about=about, **rules)


def _read_rules(options: list[Labelled], numbers: Numbers) -> dict[str, Any]:
    """The lines `slip:`, `terminals:` and `bump:`, as arguments of `Grid`."""
    rules: dict[str, Any] = {}
    for number, label, text in options:
        if label in ABOUT:
            continue
        try:
            name, rule = _read_rule(label, text, numbers)
        except ValueError as error:
            line = quoted(f"{label}: {text}")
            raise ModelError(f"Line {number}: {line} is not understood. {error}") from None
        if rules.setdefault(name, rule) != rule:
            raise ModelError(f"Line {number}: an earlier line sets “{label}” too. Keep one.")
    return rules


def _read_rule(label: str, text: str, numbers: Numbers) -> tuple[str, Any]:
    words = "_".join(text.lower().replace("-", " ").replace(",", " ").replace(";", " ").split())
    if label == "slip":
        if words != "any_direction":
            raise ValueError(
                f"A map can say “{SLIDE_LINE}”, but how often moves slip is set outside it."
            )
        return "slide", "anywhere"
    if label == "terminals":
        if words not in TERMINALS:
            raise ValueError(f"Write one of {', '.join(TERMINALS)}.")
        return label, words
    with suppress(ValueError):
        if abs(reward := numbers.read(text.strip('"'))) <= LARGEST_REWARD:
            return label, reward
    raise ValueError("Write what a bump pays, as in “bump: -1”.")


def _read_cells(rows: list[Cells], numbers: Numbers) -> list[list[Cell]]:
    known: dict[tuple[str, type], Cell] = {}  # A workbook's cells also differ by their type.
    for r, row in enumerate(rows):
        check_reading_time()
        for c, text in enumerate(row):
            if (text, type(text)) not in known:
                try:
                    known[text, type(text)] = _read_cell(text, numbers)
                except ValueError as error:
                    raise UnknownCellError(f"Cell {cell_name(r, c)}{error}") from None
    return [[known[text, type(text)] for text in row] for row in rows]


def _read_cell(text: str, numbers: Numbers) -> Cell:
    if isinstance(text, Unreadable):
        raise ValueError(f" {text.cause}.")
    if not text or text.upper() in SYMBOLS:
        return SYMBOLS[text.upper() or "."]
    if jump := JUMP.fullmatch(text):
        cell = _read_cell(jump[1].strip(), numbers)
        if not looks_numeric(jump[1].strip()):
            raise ValueError(f": {quoted(text)} needs a number first, as in 10>r5c2.")
        target = (int(jump[2]) - 1, int(jump[3]) - 1) if jump[2] else None
        return Cell("trap" if cell.kind == "floor" else "portal", cell.reward, target)
    pays_on_entry = text.startswith("~") and len(text) > 1
    try:
        reward = numbers.read(text[1:] if pays_on_entry else text)
    except ValueError as error:
        cause = error if any(map(str.isdigit, text)) else f"{quoted(text)} is not a known cell"
        raise ValueError(
            f": {cause}. A cell is . (floor), # (wall), S (start), a number (terminal) or ~ and a "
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
    """Remarks on digits, which may be meant as walls and floor, or as row and column labels."""
    texts = {text for row in rows for text in row}
    has_floor = bool(texts & {*FLOORS, "f", ""})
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
    if not cell.reward and (symbol := {"floor": ".", "wall": "#", "start": "S"}.get(cell.kind)):
        return symbol
    number = f"+{number_text(cell.reward)}" if cell.reward > 0 else number_text(cell.reward)
    text = f"~{number}" if cell.kind in ("floor", "trap") else number
    if cell.kind in ("trap", "portal"):
        return f"{text}>{cell_name(*cell.leads_to) if cell.leads_to else 'S'}"
    return text


def write_map(grid: Grid) -> str:
    """The grid as text, which `read_map` reads back."""
    rows = [[cell_text(cell) for cell in row] for row in grid.cells]
    width = max(len(text) for row in rows for text in row)
    lines = list(about_lines(grid.about))
    lines += [" ".join(text.rjust(width) for text in row) for row in rows]
    if grid.slide == "anywhere":
        lines.append(SLIDE_LINE)
    if grid.terminals != "entry":
        lines.append(f"terminals: {grid.terminals}")
    if grid.bump:
        lines.append(f"bump: {number_text(grid.bump)}")
    return "\n".join(lines) + "\n"
