"""The reference values, as a reader sees them."""

import re

import pytest

from tests.pages.visiting import checked, control, dials, markup, press, visit, words


@pytest.mark.parametrize(
    ("page", "parameters", "expected"),
    [
        ("start", {}, ["Best possible average 2.854"]),
        ("start", {"world": "forest", "gamma": 1}, ["unbounded"]),
        ("transitions", {}, ["r4c3 0.8 0", "r5c2 0.1 −10", "Total 1", "= −1."]),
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
            ["20 of them had to be cut off", "shifts the mean"],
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
        ("sweep", {"step": "drag"}, ["flips at slip 0.087."]),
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
            ["a tie always goes to the first"],
        ),
        ("q_learning", {"step": "training", "episode": 100}, ["the learned policy is worth"]),
        ("build", {"step": "table"}, ["27.143", "Terminal, having no actions: broken"]),
    ],
)
def test_numbers(page, parameters, expected):
    text = words(visit(page, **parameters))
    for phrase in expected:
        assert phrase in text


def test_a_game_on_a_firm_floor():
    app = visit("start", slip=0)
    for label in ["→ right"] * 5 + ["↑ up"]:
        press(app, label)
    assert "over after 6 moves, with a return of 5.905" in words(app)
    assert "Your average (1 game) 5.905" in words(app)


def test_changing_world_brings_its_own_defaults():
    app = visit("bellman", gamma=0.5, slip=0.4)
    checked(control(app, "world").set_value("volcano").run())
    assert (dials(app)["gamma"]["value"], dials(app)["slip"]["value"]) == (1, 0.1)
    assert "13.776" in words(app)


def test_the_tram_sources_differ_in_one_line():
    assert re.findall("<mark> *(.*?)</mark>", markup(visit("tram", step="algorithms"))) == [
        "values = chosen_by(model, q, policy)",
        "values = best_of(model, q)",
    ]
