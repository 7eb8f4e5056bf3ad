"""The numbers that the books print, and the conventions behind them."""

from dataclasses import replace

import numpy as np
import pytest

from mdp_core import (
    MDP,
    ModelError,
    evaluate_policy,
    finite_horizon,
    listings,
    long_run_average,
    q_learning,
    read_map,
    read_table,
    sarsa,
    solve,
    uniform_policy,
    value_iteration,
    write_map,
    write_table,
)
from mdp_core.__main__ import main
from mdp_core.about import About
from mdp_core.files.writing import write_results, write_workbook
from mdp_core.grid import TERMINALS
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.cases import workbook

FOUR_BY_THREE = ". . . +1\n. # . -1\nS . . .\n"
THIRD_EDITION = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
STUDENT = [
    ("C1", "study", "C2", 1, -2),
    ("C1", "scroll", "phone", 1, -1),
    ("phone", "scroll", "phone", 1, -1),
    ("phone", "quit", "C1", 1, 0),
    ("C2", "study", "C3", 1, -2),
    ("C2", "sleep", "Sleep", 1, 0),
    ("C3", "study", "Sleep", 1, 10),
    ("C3", "pub", "C1", 0.2, 1),
    ("C3", "pub", "C2", 0.4, 1),
    ("C3", "pub", "C3", 0.4, 1),
]


def built_in(key):
    return Setting.default(WORLDS[key]).model


def four_by_three(terminals, step_cost):
    return read_map(f"{FOUR_BY_THREE}terminals: {terminals}").model(0.2, step_cost)


def test_cs188_round_for_round():
    model = four_by_three("exit", 0)
    expected = [0.645, 0.744, 0.848, 1, 0.566, 0.572, -1, 0.491, 0.431, 0.475, 0.277, 0]
    assert solve(model, 0.9).values == pytest.approx(expected, abs=5e-4)
    rounds = [model.by_state(values) for values in value_iteration(model, 0.9).history[:4]]
    assert [{s: round(v, 4) for s, v in each.items() if v} for each in rounds[1:]] == [
        {"r1c4": 1, "r2c4": -1},
        {"r1c3": 0.72, "r1c4": 1, "r2c4": -1},
        {"r1c2": 0.5184, "r1c3": 0.7848, "r1c4": 1, "r2c3": 0.4284, "r2c4": -1},
    ]


def test_russell_and_norvigs_third_edition():
    assert solve(four_by_three("exit", 0.04), 1).values[:-1] == pytest.approx(
        THIRD_EDITION, abs=5e-4
    )
    without_exits = [0 if abs(value) == 1 else value for value in THIRD_EDITION]
    on_entry = four_by_three("entry_and_step", 0.04)
    assert solve(on_entry, 1).values == pytest.approx(without_exits, abs=5e-4)


@pytest.mark.parametrize("terminals", TERMINALS)
def test_sutton_and_bartos_worlds_keep_their_values_under_every_convention(terminals):
    corners, cliff = (
        Setting.default(WORLDS[key].conventions.under(terminals))
        for key in ("corners", "cliff_walking")
    )
    random = evaluate_policy(corners.model, 1, uniform_policy(corners.model))
    assert random[:4] == pytest.approx([0, -14, -20, -22])
    assert cliff.start_value == pytest.approx(-13)


def test_the_racing_car():
    model = built_in("racecar")
    assert solve(model, 0.9).values == pytest.approx([15.5, 14.5, 0])
    assert finite_horizon(model, 1, 1).values == pytest.approx([2, 1, 0])
    assert finite_horizon(model, 1, 2).values == pytest.approx([3.5, 2.5, 0])
    assert finite_horizon(model, 0.8, 2).values == pytest.approx([3.2, 2.2, 0])
    assert evaluate_policy(model, 0.8, ["slow", "slow"]) == pytest.approx([5, 5, 0])


def test_the_teleports():
    model = built_in("teleports")
    random = evaluate_policy(model, 0.9, uniform_policy(model))
    assert random[:5] == pytest.approx([3.3, 8.8, 4.4, 5.3, 1.5], abs=0.05)
    assert solve(model, 0.9).values[:5] == pytest.approx([22, 24.4, 22, 19.4, 17.5], abs=0.05)


def test_the_inventory():
    result = finite_horizon(built_in("inventory"), 1, 3)
    assert result.values == pytest.approx([4.1875, 8.0625, 12.125, 14.1875])
    orders = [result.stages[left].best_actions["stock 0"] for left in (3, 2, 1)]
    assert orders == [["order 3"], ["order 2"], ["order 0"]]
    plain = listings.backward_induction(result.model.to_dict(), 1, 3)
    assert plain == {left: stage.policy_by_name for left, stage in result.stages.items()}


def test_silvers_student():
    model, order = MDP.from_rows(STUDENT), [1, 0, 2, 3]
    random = evaluate_policy(model, 1, uniform_policy(model))
    assert random[order] == pytest.approx([-2.3, -1.3, 2.7, 7.4], abs=0.05)
    assert solve(model, 1).values[order] == pytest.approx([6, 6, 8, 10])


def test_the_cliff_against_the_clock():
    stages = finite_horizon(built_in("cliff"), 1, 40).stages
    first = [stage.best_actions["r4c1"] for stage in stages.values()]
    assert first == [["up"]] * 5 + [["right"]] * 5 + [["up"]] * 30
    values = [stages[left].values_by_name["r4c1"] for left in (6, 10, 11)]
    assert values == pytest.approx([0.705, 2.930, 4.002], abs=5e-4)


@pytest.mark.parametrize(
    ("key", "gains"),
    [("forest", [3.24] * 3), ("inventory", [2.204545] * 4), ("racecar", [1.5, 1.5, 0])],
)
def test_long_run_averages(key, gains):
    assert long_run_average(built_in(key)).values == pytest.approx(gains, abs=1e-6)


def test_sarsa_keeps_off_the_edge_and_earns_more_while_it_learns():
    model, plan = built_in("cliff_walking"), {"start_anywhere": False, "decay": False}
    greedy, careful = (
        [learn(model, 1, 500, 0.5, 0.1, seed, max_steps=500, **plan) for seed in range(5)]
        for learn in (q_learning, sarsa)
    )
    for run in greedy:
        assert evaluate_policy(model, 1, run.policy_by_name)[model.start] == pytest.approx(-13)
    for run in careful:
        assert evaluate_policy(model, 1, run.policy_by_name)[model.start] < -14
    assert np.mean([run.rewards[200:] for run in greedy]) == pytest.approx(-50, abs=8)
    assert np.mean([run.rewards[200:] for run in careful]) == pytest.approx(-27, abs=8)


def test_sarsa_learns_the_values_of_the_policy_that_explores():
    dice = built_in("dice")
    exploring = evaluate_policy(dice, 1, {"the table": {"stay": 0.75, "quit": 0.25}})[0]
    expected = {"stay": 4 + 2 / 3 * exploring, "quit": 10}
    runs = [sarsa(dice, 1, 20_000, 0.01, 0.5, seed).q[-1] for seed in range(8)]
    learned = dice.by_pair(np.mean(runs, axis=0))["the table"]
    plain = listings.sarsa(dice.to_dict(), 1, "the table", 15_000, 0.005, 0.5, seed=1)
    assert learned == pytest.approx(expected, abs=0.15)
    assert plain["the table"] == pytest.approx(expected, abs=0.45)


def test_a_trap_and_a_bump_that_land_alike_are_two_outcomes():
    model = read_map("S ~-9>S\n. 4>r1c1\nbump: -2").model(slip=0.2, step_cost=1).to_dict()
    assert model["r1c1"]["right"] == [(0.8, "r1c1", -9), (0.1, "r2c1", -1), (0.1, "r1c1", -3)]
    assert model["r2c1"]["right"][0] == (0.8, "r2c2", -1)
    assert model["r2c2"]["down"] == [(1, "r1c1", 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S . 1\nterminals: leave", "Line 2: “terminals: leave” is not understood"),
        ("terminals: exit\nS . 1\nterminals: entry", "Line 3: an earlier line"),
        ("S . 1\nbump: a lot", "Line 2"),
        ("S . 1>r9c9", "r1c3 leads to r9c9"),
        ("S # ~1>r1c2", "r1c3 leads to r1c2"),
        ("S . . .\n. . . x>S", "Cell r2c4"),
    ],
)
def test_a_faulty_rule_is_refused_in_its_place(text, message):
    with pytest.raises(ModelError, match=message):
        read_map(text)


@pytest.mark.parametrize(
    "data",
    [
        "Terminals: Exit\r\nS . +1\r\n",
        "S,.,+1\nterminals: exit,,\n",
        "S;.;+1\nterminals:;exit;\n",
        'S\t.\t+1\n"terminals: exit"\t\t\n',
        "S . +1\n\n# terminals: exit",
        workbook([["S", ".", 1], ["terminals:", "exit"]]),
    ],
)
def test_the_convention_as_people_save_it(data):
    assert read_map(data) == read_map("S . +1\nterminals: exit")


@pytest.mark.parametrize(
    "story",
    [
        "Go from A to B, if you can.",
        'She said "S . +1"; =1+1',
        "state action next_state probability reward",
        "state,action,next_state,probability,reward",
        "a;b;c;0.5;1 <b>x</b> 'y'",
        "word " * 59 + "end",
    ],
)
def test_a_title_and_a_story_travel_with_the_file(story, tmp_path, capsys):
    about = About("Über: 2, or 3", story)
    grid = replace(read_map("S ~-1>S 2>r1c1 +1\nterminals: exit\nbump: -1"), about=about)
    table = replace(MDP.from_rows(STUDENT), about=about)
    assert read_map(write_map(grid)) == grid
    again = read_table(write_table(table).encode("utf-8-sig"))
    assert (again.about, list(again.rows()), again.file_remarks) == (about, list(table.rows()), ())
    for write in (write_results, write_workbook):
        assert read_table(write(solve(table, 0.9))).about == about
    (tmp_path / "map.txt").write_text(write_map(grid), "utf-8")
    assert main([str(tmp_path / "map.txt"), "--gamma", "0.5"]) == 0
    assert "r1c4,1,exit" in capsys.readouterr().out


def test_a_title_in_a_spreadsheet_and_one_that_is_too_long():
    rows = [["Title:", "My model"], [], ["s", "a", "s'", "p", "r"], ["x", "go", "y", 1, 1]]
    assert read_table(workbook(rows)).about.title == "My model"
    assert "The title was cut" in read_map(f"title: {'long ' * 20}\nS +1").remarks[0]


@pytest.mark.parametrize(
    ("text", "options", "lines"),
    [
        (FOUR_BY_THREE, "--gamma 0.9 --terminals exit --horizon 2", ["r1c3,0.72,right", "end,0,"]),
        ("S 1\nterminals: exit", "--gamma .5 --slip 0 --terminals entry", ["r1c1,1,right"]),
        ("S 1", "--gamma 1 --slip 0 --step-cost 3 --terminals entry_and_step", ["r1c1,-2,right"]),
        ("S 1", "--gamma .5 --slip 0 --step-cost -2", ["r1c1,4,up|down|left"]),
        (write_table(built_in("racecar")), "--horizon 2", ["cool,3.5,fast", "warm,2.5,slow"]),
        (write_table(built_in("racecar")), "--average", ["warm,1.5,slow", "overheated,0,"]),
    ],
)
def test_the_command_lines_options(text, options, lines, tmp_path, capsys):
    (tmp_path / "world.txt").write_text(text)
    assert main([str(tmp_path / "world.txt"), *options.split()]) == 0
    assert set(lines) <= set(capsys.readouterr().out.splitlines())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give --gamma"),
        ("--average --gamma 0.9", "leave out --gamma"),
        ("--average --horizon 3", "not allowed with"),
        ("--horizon 0", "from 1 to 200,000"),
        ("--gamma 1", "See --horizon and --average"),
        ("--gamma 0.9 --terminals exit", "this file is a table"),
    ],
)
def test_the_command_line_refuses(options, message, tmp_path, capsys):
    (tmp_path / "world.csv").write_text(write_table(built_in("racecar")))
    with pytest.raises(SystemExit, match=r"[12]"):
        raise SystemExit(main([str(tmp_path / "world.csv"), *options.split()]))
    assert message in capsys.readouterr().err
