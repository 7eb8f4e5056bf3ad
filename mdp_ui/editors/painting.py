"""Edits to a grid. Each returns a new one."""

from mdp_core import Grid, ModelError
from mdp_core.grid import Cell, cell_name

FLOOR, START = Cell("floor"), Cell("start")


def blank(height: int, width: int) -> Grid:
    return resize(Grid(((START,),)), height, width)


def paint(grid: Grid, row: int, column: int, brush: Cell) -> Grid:
    """Painting a start moves the start."""
    if grid.cells[row][column] == START and brush != START:
        raise ModelError(f"{cell_name(row, column)} is the start. Put the start elsewhere first.")
    cells = [[FLOOR if cell == brush == START else cell for cell in line] for line in grid.cells]
    cells[row][column] = brush
    return Grid(tuple(map(tuple, cells)), grid.slide)


def resize(grid: Grid, height: int, width: int) -> Grid:
    """Grow with floor, or cut at the bottom and right. A start that is cut off moves inside."""
    cells = [[*line, *[FLOOR] * width][:width] for line in [*grid.cells, *[()] * height][:height]]
    row, column = grid.places[grid.start]
    cells[min(row, height - 1)][min(column, width - 1)] = START
    return Grid(tuple(map(tuple, cells)), grid.slide)
