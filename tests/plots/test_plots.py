"""Tables of cells become boards."""

import pytest

from mdp_core import MDP, read_map, solve
from mdp_core.grid import STEPS
from mdp_plots.board import Board
from mdp_plots.scene import Scene
from mdp_ui.worlds.floorplans import floorplan_of
from tests.core.test_textbooks import FOUR_BY_THREE

NAMINGS = {
    "r2c3": lambda row, column: f"r{row}c{column}",
    "row and column from 0": lambda row, column: f"({row - 1}, {column - 1})",
    "x and y upwards": lambda row, column: f"({column},{4 - row})",
    "x and y downwards": lambda row, column: f"[{column},{row}]",
}


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("terminals", ["entry", "exit"])
def test_a_table_of_cells_is_the_board_that_it_came_from(naming, terminals):
    grid = read_map(f"{FOUR_BY_THREE}terminals: {terminals}")
    names = {"end": "end", "up": "N", "right": "East", "down": "S", "left": "west", "exit": "x"}
    names |= {f"r{r + 1}c{c + 1}": NAMINGS[naming](r + 1, c + 1) for r, c in grid.places}
    rows = [(*map(names.get, row[:3]), *row[3:]) for row in grid.model(0.2, 0.04).rows()]
    model = MDP.from_rows(rows, start=names["r3c1"])
    plan = floorplan_of(model, 40)
    assert plan.cells == grid.cells
    assert plan.has_exits == (terminals == "exit")
    assert STEPS[plan.headings[model.actions.index("N")]] == (-1, 0)
    solution = solve(model, 1)
    figure = Board(plan).draw(model, Scene(solution.values, actions=solution.best))
    assert {"entry": "'0.75'", "exit": "'0.71'"}[terminals] in str(figure)


@pytest.mark.parametrize(
    "names", [("a", "b"), ("r1c1", "end"), ("r1c1", "r99c1"), ("r1c1", "(1,1)")]
)
def test_other_tables_are_no_boards(names):
    assert floorplan_of(MDP.from_rows([(names[0], "go", names[1], 1, 0)]), 40) is None


def test_a_board_says_what_lands_off_it():
    model = MDP.from_rows([("r1c1", "right", "r1c2", 0.2, 0), ("r1c1", "right", "goal", 0.8, 1)])
    figure = Board(floorplan_of(model, 40)).draw(model, Scene(chances={1: 0.2, 2: 0.8}))
    assert figure["data"][-1]["text"] == ["Off the board: goal 80%"]
