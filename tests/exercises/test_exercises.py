import hashlib
import json
import re

import numpy as np
import pytest

from mdp_ui.exercises.forms import Part
from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.practice import question
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.worksheet import paper_setting, worksheet
from mdp_ui.experiments.episode_outcomes import optimal_behaviour
from mdp_ui.text.markup import plain
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import wrong_sums
from tests.exercises.setting_homework import every_world


def six(world, seed):
    return [question(paper_setting(WORLDS[world], seed), seed, number) for number in range(6)]


@pytest.mark.parametrize("seed", range(6))
@every_world
def test_questions_can_be_worked_from_what_they_show(world, seed):
    setting = paper_setting(WORLDS[world], seed)
    assert not np.isclose(setting.model.probability, setting.gamma).any()
    asked = six(world, seed)
    for q in asked:
        (part,) = q.parts
        answers = (
            part.answer
            if part.options
            else [part.answer_text, f"{part.answer:.8f}".replace(".", ",")]
        )
        assert all(mark(part, answer).right for answer in answers)
        assert not list(wrong_sums(q.solution))
        assert not re.search(r"e−1\d", q.solution)

    # Work three of them again, from the printed values and the plain rows of the model.
    def worked(q, state, action, unknown=0):
        shown = dict(re.findall(r"V\((.+?)\)\s=\s([−\d.?]+)", plain(q.given)))
        values = {
            name: unknown if text == "?" else float(text.replace("−", "-"))
            for name, text in shown.items()
        }
        rows = [row for row in setting.model.rows() if row[:2] == (state, action)]
        return sum(p * (r + setting.gamma * values[landing]) for _, _, landing, p, r in rows)

    _, _, q_value, round_, policy, _ = asked
    assert worked(q_value, *re.search(r"Q\((.+), (.+)\)", q_value.ask).groups()) == pytest.approx(
        q_value.parts[0].answer
    )
    state = re.search(r"<b>V\((.+)\)", round_.ask)[1]
    actions = {row[1] for row in setting.model.rows() if row[0] == state}
    assert max(worked(round_, state, action) for action in actions) == pytest.approx(
        round_.parts[0].answer
    )
    action, state = re.findall("<b>(.+?)</b>", policy.ask)
    assert worked(policy, state, action, policy.parts[0].answer) == pytest.approx(
        policy.parts[0].answer
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_usual_mistakes_are_named(seed):
    q = six("cliff", seed)[2].parts[0]
    for mistake in (Mistake.FORGOT_GAMMA, Mistake.DISCOUNTED_FIRST, Mistake.IGNORED_CHANCE):
        right, remark = mark(q, f"{q.mistakes[mistake]:.3f}")
        assert right is False
        assert mistake.value in remark


@pytest.mark.parametrize(
    ("answer", "typed", "right"),
    [
        *[(2.85387, typed, True) for typed in ("2.9", "2.85", "2,854", " +2.8539 ")],
        *[(2.85387, typed, False) for typed in ("3", "2.8", "2.90", "-2.85")],
        *[(0.1, typed, True) for typed in (".1", "10%", "1/10")],
        *[(8.5, typed, True) for typed in ("8½", "8 1/2", "=8.5", "V = 8,5", "≈ 17/2")],
        *[(8.5, typed, True) for typed in ("(8.5)", "V = (17/2)", "+(8.5)")],
        *[(-8.5, typed, True) for typed in ("(−8.5)", "-(8.5)")],
        (-8.5, "(8.5)", False),
        (8.5, "2(4.25)", None),
        (0.8, "80 percent", True),
        *[(-2854.3, typed, True) for typed in ("-2,854", "-2,854.3", "-2900", "-2.9e3")],
        *[(-2854.3, typed, False) for typed in ("-3000", "-2800", "-2.854", "-2.90e3")],
        *[(1.234e-7, typed, True) for typed in ("1.2e-7", "0.00000012")],
        (1.234e-7, "0", False),
        (8.4, "8½", False),
        (0.004, "0.00", False),
        (0.0, "0", True),
        (-7.54, "−7.5", True),
        (1.0, "one", None),
        (("up", "left"), "left", True),
        (("up", "left"), "down", False),
    ],
)
def test_marking(answer, typed, right):
    assert mark(Part(answer), typed).right is right


def test_too_few_digits_to_tell_a_mistake_are_neither_right_nor_wrong():
    part = Part(7.39, {Mistake.FORGOT_GAMMA: 7.43})
    assert part.digits == 4
    marks = [mark(part, typed).right for typed in ("7.4", "7.39", "7.42", "7.43")]
    assert marks == [None, True, False, False]


def test_a_seed_always_gives_the_same_questions():
    assert [q.answer_text for q in six("cliff", 1)] == [
        "0.800",
        "−1.250",
        "−7.350",
        "8.500",
        "0.168",
        "up",
    ]
    assert worksheet(WORLDS["cliff"], 1, False) != worksheet(WORLDS["cliff"], 2, False)


@every_world
def test_only_the_key_has_the_answers(world):
    sheet, key = (worksheet(WORLDS[world], 3, with_answers) for with_answers in (False, True))
    for q in six(world, 3):
        assert q.ask in sheet
        assert q.solution in key
        assert q.solution not in sheet


@pytest.mark.parametrize(
    ("number", "dials"), [(0, {"slip": 0.05}), (1, {"gamma": 0.4}), (2, {"step_cost": 4.5})]
)
def test_puzzles_are_checked_by_solving(number, dials):
    usual = Setting.default(WORLDS["cliff"])
    assert [p.goal.is_met(optimal_behaviour(usual.but(**dials))) for p in puzzles(usual)] == [
        i == number for i in range(3)
    ]
    assert not any(p.goal.is_met(optimal_behaviour(usual)) for p in puzzles(usual))


@every_world
def test_every_puzzle_is_solved_by_its_key(world):
    usual = Setting.default(WORLDS[world])
    for goal, solution in puzzles(usual):
        assert goal.is_met(optimal_behaviour(usual.but(**solution)))
        assert not goal.is_met(optimal_behaviour(usual))


def test_only_a_grid_speaks_of_slipping():
    assert not any("slip" in mistake.value for mistake in Mistake)


@every_world
def test_no_listed_mistake_is_marked_right(world):
    parts = [
        q.parts[0] for seed in range(1, 21) for q in six(world, seed) if not q.parts[0].options
    ]
    for part in parts:
        assert len(re.sub(r"\D", "", part.answer_text).lstrip("0")) >= 3 or not round(
            part.answer, 12
        )
        for wrong in part.mistakes.values():
            if abs(wrong - part.answer) > 1e-8:
                assert not mark(part, f"{wrong:.12g}").right


@pytest.mark.slow
def test_the_worksheets_of_release_1_keep_their_questions():
    """The digest is of what commit 1b4ee1b gives."""
    released = "cliff dice tram volcano four_by_three corners frozen_lake gambler forest"
    asked = [
        (
            re.findall("<b>(.*?)</b>", q.ask),
            part.answer if part.options else round(part.answer, 6) + 0,
        )
        for world in released.split()
        for seed in range(21)
        for q in six(world, seed)
        for part in q.parts
    ]
    assert hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16] == "da45da1f32ec98b6"


def test_a_seed_keeps_its_story_for_the_answer_that_a_browser_holds():
    asked = question(paper_setting(WORLDS["cliff"], 1), 1, 9)
    assert re.findall(r"\d+", asked.ask) == ["1", "7", "20", "7", "40", "13"]
