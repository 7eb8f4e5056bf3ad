"""Edits to a grid. Each returns a new one."""

from collections.abc import Sequence
from dataclasses import replace

from mdp_core import Grid, ModelError
from mdp_core.grid import Cell, cell_name

FLOOR, START = Cell("floor"), Cell("start")


def blank(height: int, width: int) -> Grid:
    return resize(Grid(((START,),)), height, width)


def paint(grid: Grid, stroke: Sequence[tuple[int, int]], brush: Cell) -> Grid:
    """A stroke goes round the start. Painting a start moves it to where the stroke ends."""
    start = grid.places[grid.start]
    places = [(r, c) for r, c in stroke if r in range(grid.height) and c in range(grid.width)]
    cells = [list(line) for line in grid.cells]
    if brush == START and places:
        places = places[-1:]
        cells[start[0]][start[1]] = FLOOR
    elif places == [start]:
        raise ModelError(f"{cell_name(*start)} is the start. Put the start elsewhere first.")
    for row, column in places:
        if cells[row][column] != START:
            cells[row][column] = brush
    return replace(grid, cells=tuple(map(tuple, cells)), remarks=())


def resize(grid: Grid, height: int, width: int) -> Grid:
    """Grow with floor, or cut at the bottom and right. A start that is cut off moves inside."""
    cells = [[*line, *[FLOOR] * width][:width] for line in [*grid.cells, *[()] * height][:height]]
    row, column = grid.places[grid.start]
    cells[min(row, height - 1)][min(column, width - 1)] = START
    return replace(grid, cells=tuple(map(tuple, cells)), remarks=())
