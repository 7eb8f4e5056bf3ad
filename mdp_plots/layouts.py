"""How a world's states are laid out. Each kind has its picture: a board, a line or a graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mdp_core import Grid
from mdp_core.grid import Cell, Place, cell_name


@dataclass(frozen=True)
class NumberLine:
    """Numbered states, side by side."""

    state_title: str
    action_title: str
    #: The action that is taken by tram, and not on foot.
    tram_action: str = ""


@dataclass(frozen=True, eq=False)
class Floorplan:
    """States in the cells of a board."""

    #: A terminal cell's reward is nan if it depends on the way in.
    cells: tuple[tuple[Cell, ...], ...]
    #: By state: its cell, or None if it is off the board; and what it is called there.
    places: Sequence[Place | None]
    names: Sequence[str]
    #: By action: its position in `STEPS`, or −1 if it is no direction.
    headings: Sequence[int]
    row_labels: Sequence[int]
    column_labels: Sequence[int]
    #: Whether the terminal cells are states with an exit, and so with a value.
    has_exits: bool
    jumps: Mapping[Place, Place] = field(default_factory=dict)

    @classmethod
    def of(cls, grid: Grid) -> Floorplan:
        places = [*grid.places, None] if grid.has_exits else grid.places
        rows, columns = range(1, grid.height + 1), range(1, grid.width + 1)
        headings = (0, 1, 2, 3, -1)
        return cls(
            grid.cells, places, grid.states, headings, rows, columns, grid.has_exits, grid.jumps
        )


def destination(cell: Cell) -> str:
    """Where a trap or a portal leads, as it is marked on a board and on paper."""
    return f"to {cell_name(*cell.leads_to) if cell.leads_to else 'S'}"


#: With none, the world is drawn as a graph.
StateLayout = Grid | Floorplan | NumberLine | None
