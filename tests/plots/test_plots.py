"""Graphs show each state once with nothing overlapping, and tables of cells become boards."""

from itertools import combinations

import numpy as np
import pytest

from mdp_core import MDP, read_map, solve
from mdp_core.grid import STEPS
from mdp_plots.board import Board
from mdp_plots.graph import Graph
from mdp_plots.graph_spec import best_spec
from mdp_plots.scene import Scene
from mdp_ui.worlds.floorplans import floorplan_of
from tests.core.test_textbooks import FOUR_BY_THREE, STUDENT, built_in


def random_model(size, actions, outcomes):
    rng = np.random.default_rng(size)
    return MDP.from_rows(
        (f'"}} <b>{state}', action, f'"}} <b>{there}', 1 / outcomes, rng.integers(9))
        for state, action in np.ndindex(size, actions)
        for there in rng.choice(size, outcomes, replace=False)
    )


WHOLE = [MDP.from_rows(STUDENT), *map(built_in, ("racecar", "dice", "forest"))]
TANGLED = [built_in("inventory"), random_model(6, 3, 3), random_model(12, 3, 3)]


@pytest.mark.parametrize("model", WHOLE)
def test_a_small_model_is_drawn_whole(model):
    spec = best_spec(model, Scene(focus=0))
    drawn = [meaning.outcome for meaning in spec.meanings if meaning.outcome is not None]
    assert sorted(drawn) == list(range(len(model.reward)))


def test_a_chance_that_is_nearly_certain_is_not_drawn_as_1():
    model = MDP.from_rows([("a", "go", "a", 0.999999, 2), ("a", "go", "b", 0.000001, 0)])
    chances = {meaning.label.chance for meaning in best_spec(model, Scene(focus=0)).meanings}
    assert chances - {""} == {"0.999999", "1e−6"}


@pytest.mark.parametrize("model", WHOLE + TANGLED + [random_model(300, 6, 5)])
def test_each_arrow_ends_at_its_state_and_nothing_overlaps(model):
    solution = solve(model, 0.9)
    for focus in model.live[:12].tolist():
        scene = Scene(solution.values, actions=solution.best, focus=focus)
        spec = best_spec(model, scene)
        placement, states = spec.placement, list(spec.excerpt.states)
        assert len(set(states)) == len(states)
        assert len(states) == model.size or model.size > 14
        assert solution.policy[focus] in spec.excerpt.branches
        for meaning, curve in zip(spec.meanings, placement.curves, strict=True):
            if meaning.outcome is not None:
                node = states.index(model.next_state[meaning.outcome])
                assert abs(curve[-1] - placement.places[node]) < 0.75 * spec.nodes[node].size
        boxes = [
            (at, 0.7 * n.size * (1 + 1j))
            for at, n in zip(placement.places, spec.nodes, strict=True)
        ]
        boxes += [
            (at, complex(*link.label))
            for at, link in zip(placement.labels, spec.links, strict=True)
            if link.label[0]
        ]
        for (one, size), (other, its_size) in combinations(boxes, 2):
            apart, reach = one - other, 0.45 * (size + its_size)
            assert abs(apart.real) > reach.real or abs(apart.imag) > reach.imag
        assert "<b><b>" not in str(Graph().draw(model, scene))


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


def test_a_route_hides_none_of_the_best_actions():
    model = built_in("racecar")
    staying_cool = model.outcomes(model.pair("cool", "fast"))[:1]
    scene = Scene(actions=solve(model, 0.9).best, route=staying_cool)
    words = " ".join(Graph().draw(model, scene)["data"][3]["text"])
    assert (words.count("<b>fast"), words.count("<b>slow")) == (1, 1)


def test_a_board_says_what_lands_off_it():
    model = MDP.from_rows([("r1c1", "right", "r1c2", 0.2, 0), ("r1c1", "right", "goal", 0.8, 1)])
    figure = Board(floorplan_of(model, 40)).draw(model, Scene(chances={1: 0.2, 2: 0.8}))
    assert figure["data"][-1]["text"] == ["Off the board: goal 80%"]
