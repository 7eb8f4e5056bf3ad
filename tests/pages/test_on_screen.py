"""The reference values, as a reader sees them."""

import re

import pytest

from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import rounds_to
from tests.pages.visiting import Reader, every_world

CS188 = {"world": "four_by_three", "terminals": "exit", "gamma": 0.9, "step_cost": 0}


@pytest.mark.parametrize(
    ("page", "parameters", "expected"),
    [
        ("start", {}, ["Best possible average 2.854"]),
        ("start", {"world": "forest", "gamma": 1}, ["unbounded"]),
        ("transitions", {}, ["r4c3 0.8 0", "r5c2 0.1 −10", "r4c2 (stays) 0.1 0", "= −1."]),
        ("discount", {}, ["0.9⁵ × 10 = 5.905"]),
        (
            "discount",
            {"step": "compare"},
            ["“To +10” wins", "0.810", "cross at γ = 0.464", "than 100."],
        ),
        (
            "discount",
            {"step": "compare", "gamma": 0.4},
            ["The winner: To +1 ", "0.160, against 0.102"],
        ),
        (
            "evaluation",
            {"step": "backup", "done": "13-12", "policy": "always_right"},
            ["r3c4 goes from 0.000 to 5.760"],
        ),
        (
            "evaluation",
            {"step": "system", "policy": "always_right"},
            ["V(r4c1) = −1 + 0.72 V(r4c2) + 0.09 V(r3c1) −2.621"],
        ),
        ("evaluation", {"step": "q"}, ["is that Q, 0.637"]),
        ("discount", {"step": "policy", "world": "tram", "failure": 0.7}, ["as planned 30%"]),
        (
            "value_iteration",
            {"step": "order", "world": "tram", "backwards": True, "round": 1},
            ["differ most at stop 1: −1.000, against −4.280"],
        ),
        ("value_iteration", {"follow": "0-13", "round": 3}, ["r3c5 goes from 8.000 to 9.166"]),
        ("bellman", {"step": "fixed_policy", "policy": "optimal"}, ["It holds everywhere"]),
        ("policy_iteration", {"round": 1.5}, ["changes in 7 cells"]),
        ("policy_iteration", {"from": "own", "own": "15.1", "round": 1.5}, ["from right to up"]),
        ("discount", {"step": "compare", "gamma": 1}, ["no such bound"]),
        (
            "evaluation",
            {"step": "exact", "world": "corners", "policy": "random", "round": 1},
            ["Its true value is −20.000"],
        ),
        (
            "evaluation",
            {"step": "episodes", "world": "forest"},
            ["100 of them had to be cut off", "shifts the mean"],
        ),
        (
            "evaluation",
            {"step": "episodes", "world": "corners", "policy": "always_up"},
            ["estimates nothing", "−∞"],
        ),
        ("evaluation", {"step": "loss", "policy": "optimal"}, ["loses nothing"]),
        ("evaluation", {"step": "loss", "policy": "own", "own": "15.1"}, ["loses most at r4c1"]),
        ("discount", {"step": "policy", "world": "gambler"}, ["reached the goal in 16%"]),
        (
            "evaluation",
            {"step": "episodes", "world": "frozen_lake", "policy": "random", "seed": 3},
            ["no estimate of the error"],
        ),
        (
            "bellman",
            {},
            ["0.8 (0 + 0.9 × 3.325)", "2.854", "0.926", "−7.540", "1.354", "up is best"],
        ),
        ("bellman", {"slip": 0, "state": "r4c4"}, ["up and right tie"]),
        ("bellman", {"world": "forest", "gamma": 1}, ["from state age 0 is unbounded"]),
        (
            "value_iteration",
            {"step": "every_round", "round": 3},
            ["r3c4 0.000 0.800 5.832 6.343", "r3c5 0.000 8.000 8.000 9.166"],
        ),
        (
            "value_iteration",
            {"round": 2},
            ["from 0.800 to 5.832", "flips from left to right", "0.8 (0 + 0.9 × 8.000)"],
        ),
        ("value_iteration", {"step": "converge", "both": True}, ["round 50", "takes 77"]),
        ("value_iteration", {"step": "converge", "gamma": 1}, ["promises nothing"]),
        (
            "sweep",
            {"step": "scenarios"},
            ["5.905", "2.854", "8.690", "0.010", "−2.862", "Falls off: 0.65%", "Falls off: 26.7%"],
        ),
        ("sweep", {"step": "wrong_plan"}, ["0.637", "29.7%"]),
        ("sweep", {"step": "drag"}, ["flips at slip 0.087 and 0.716."]),
        ("sweep", {"step": "drag", "dial": "step_cost"}, ["0.668, 1.282 and 4.178"]),
        (
            "policy_iteration",
            {"step": "race"},
            ["4¹⁹ ≈ 2.7 × 10¹¹", "6 rounds", "4 0.485 3 151", "same policy"],
        ),
        ("policy_iteration", {"world": "corners"}, ["never end"]),
        ("dice", {"step": "answer"}, ["worth 12.000, and quitting 10.000"]),
        ("dice", {"step": "flips"}, ["above 0.9", "above 3.333", "below 12"]),
        ("dice", {"step": "answer", "gamma": 0.9}, ["It is a tie"]),
        ("tram", {"step": "where"}, ["−9.00", "−12.00", "−7.33", "only at stop 5"]),
        ("tram", {"step": "algorithms"}, ["28 sweeps", "22 sweeps"]),
        ("bellman", {"world": "dice"}, ["2/3 × (4 + 1 × 12.000) + 1/3 × (4 + 1 × 0) 12.000"]),
        ("bellman", {"gamma": 1, "slip": 0}, ["up, right and left tie", "the arrow shows right"]),
        ("value_iteration", {"world": "dice", "step": "converge"}, ["within 1.4e−6 of V*"]),
        ("value_iteration", {"world": "forest", "round": 101}, ["In round 101", "skips"]),
        (
            "sweep",
            {"world": "corners", "step": "drag", "dial": "step_cost", "step_cost": 0},
            ["was tried but step cost 0."],
        ),
        ("sweep", {"world": "four_by_three", "step": "scenarios"}, ["Ends at −1: 0%"]),
        (
            "q_learning",
            {"step": "training", "epsilon": 0, "episode": 3000},
            ["With no exploring, it never tries"],
        ),
        ("q_learning", {"step": "training", "episode": 100}, ["the learned policy is worth"]),
        (
            "value_iteration",
            CS188 | {"step": "every_round", "round": 3},
            [
                "r1c3 0.000 0.000 0.720 0.785",
                "r1c4 0.000 1.000 1.000",
                "r2c3 0.000 0.000 0.000 0.428",
            ],
        ),
        ("bellman", CS188 | {"state": "r1c4"}, ["exit 1 (1 + 0.9 × 0) 1.000", "on the way out"]),
        ("start", CS188, ["one action, exit", "Best possible average 0.491"]),
        ("discount", {"terminals": "exit"}, ["0.9⁶ × 10 = 5.314"]),
        ("sweep", {"terminals": "exit"}, ["the long way round to +10", "Falls off 0.65%"]),
        ("exercises", {"terminals": "entry_and_step"}, ["its number less the step cost"]),
        ("bellman", {"step_cost": -0.1}, ["0.8 (0.1 + 0.9 ×"]),
        ("bellman", {"world": "racecar"}, ["fast is best", "15.500"]),
        ("bellman", {"world": "teleports", "state": "r1c2"}, ["all actions tie", "24.419"]),
        ("bellman", {"world": "cliff_walking"}, ["−13.000", "−113.000"]),
        ("horizon", {"moves": 6}, ["0.705", "up with 1 to 5, right with 6 to 10 and up with 11"]),
        (
            "horizon",
            {"step": "backwards", "world": "inventory"},
            ["stock 0 4.188 order 3 2.000 order 2 0.000 order 0", "8.063", "12.125", "14.188"],
        ),
        ("horizon", {"step": "average", "world": "inventory"}, ["2.205 a step", "every state"]),
        ("horizon", {"step": "average", "world": "racecar"}, ["1.500", "overheated it is 0.000"]),
        ("horizon", {"step": "average", "restart": False}, ["0.000 a step", "every step pays 0"]),
        ("horizon", {"step": "patience", "world": "forest"}, ["26.244 = 2.624", "gain is 3.240"]),
        (
            "q_learning",
            {"step": "sarsa", "runs": True},
            ["takes 13 moves in 20 of 20 runs", "17 moves in 15 of 20"],
        ),
        ("build", {"step": "table"}, ["27.143", "Terminal, having no actions: broken"]),
    ],
)
def test_numbers(page, parameters, expected):
    text = Reader(page, **parameters).words
    for phrase in expected:
        assert phrase in text


def test_a_game_on_a_firm_floor():
    reader = Reader("start", slip=0)
    for label in ["→ right"] * 5 + ["↑ up"]:
        reader.use(label)
    assert "over after 6 moves, with a return of 5.905" in reader.words
    assert "Your average (1 game) 5.905" in reader.words


def test_changing_world_brings_its_own_defaults():
    reader = Reader("bellman", gamma=0.5, slip=0.4)
    reader.do("open", world="volcano")
    assert (reader.dials["gamma"].value, reader.dials["slip"].value) == (1, 0.1)
    assert "13.776" in reader.words


def test_the_tram_sources_differ_in_one_line():
    assert re.findall("<mark> *(.*?)</mark>", Reader("tram", step="algorithms").markup) == [
        "values = chosen_by(model, q, policy)",
        "values = best_of(model, q)",
    ]


@pytest.mark.parametrize(
    ("page", "step"),
    [("bellman", "check"), ("value_iteration", "converge"), ("evaluation", "q")],
)
def test_an_infinite_total_points_to_the_horizons(page, step):
    reader = Reader(page, step=step, world="forest", gamma=1)
    assert 'data-page="horizon" data-step="average"' in reader.markup


@every_world
def test_every_world_has_a_table_of_values(key):
    reader = Reader("bellman", step="answer", world=key)
    rows = re.findall(r"<tr><td>(.*?)</td><td[^>]*>(.*?)</td>", reader.markup)
    solution = Setting.default(WORLDS[key]).solution
    assert [name for name, _ in rows] == list(solution.model.states)
    assert all(map(rounds_to, solution.values, (value for _, value in rows), strict=True))


def test_a_step_with_a_world_of_its_own_keeps_its_dials_apart():
    reader = Reader("q_learning", gamma=0.5, slip=0.4)
    reader.do("open", page="q_learning", step="sarsa")
    assert (reader.dials["gamma"].value, reader.dials["slip"].value) == (1, 0)
    reader.do("open", page="q_learning", step="training")
    assert (reader.dials["gamma"].value, reader.dials["slip"].value) == (0.5, 0.4)


def test_the_readers_book_stays_from_world_to_world():
    reader = Reader("bellman", terminals="exit").do("open", world="four_by_three")
    assert "0.705" in reader.words


def test_sarsa_averages_many_runs_only_when_asked_and_at_rest():
    reader = Reader("q_learning", step="sarsa")
    assert "after one run, Q-learning takes 13 moves, and" in reader.words
    assert "of 20 runs" in reader.use("runs", True).words
    reader.tell(("turn", {"epsilon": 0.2}))
    assert b"after one run" in reader.tab.reply()


def test_the_clicker_offers_sarsas_average_after_the_reveal():
    reader = Reader("q_learning", step="sarsa", present=True)
    assert "after one run" in reader.do("forward").words
    assert "of 20 runs" in reader.do("forward").words
    assert reader.visit.lecture.cue is None


@pytest.mark.parametrize(("dial", "is_coarse"), [("slip", False), ("step_cost", True)])
def test_the_map_is_coarse_only_while_a_dial_off_its_axes_moves(dial, is_coarse):
    reader = Reader("sweep", step="atlas")
    reader.tell(("turn", {dial: 0.3}))
    assert reader.tab.screen().view.is_draft == is_coarse


@pytest.mark.parametrize(("page", "step"), [("horizon", "patience"), ("q_learning", "update")])
def test_a_step_with_no_board_lets_the_reader_choose_its_state(page, step):
    assert "r3c5" in Reader(page, step=step).use("Cell", "r3c5").words
