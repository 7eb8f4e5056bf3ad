import re

import numpy as np
import pytest

from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.questions import KINDS, Question, paper_setting, question
from mdp_ui.exercises.worksheet import worksheet
from mdp_ui.pictures.scene import Scene
from mdp_ui.studies.outlook import optimal_behaviour
from mdp_ui.words.markup import plain
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import wrong_sums
from tests.pages.visiting import press, visit, words


def six(world, seed):
    return [
        question(paper_setting(WORLDS[world], seed), seed, number) for number in range(len(KINDS))
    ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("world", WORLDS)
def test_questions_can_be_worked_from_what_they_show(world, seed):
    setting = paper_setting(WORLDS[world], seed)
    assert not np.isclose(setting.model.probability, setting.gamma).any()
    asked = six(world, seed)
    for q in asked:
        answers = (
            q.answer if q.options else [f"{q.answer:.3g}", f"{q.answer:.8f}".replace(".", ",")]
        )
        assert all(mark(q, answer).right for answer in answers)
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
        q_value.answer
    )
    state = re.search(r"<b>V\((.+)\)", round_.ask)[1]
    actions = {row[1] for row in setting.model.rows() if row[0] == state}
    assert max(worked(round_, state, action) for action in actions) == pytest.approx(round_.answer)
    action, state = re.findall("<b>(.+?)</b>", policy.ask)
    assert worked(policy, state, action, policy.answer) == pytest.approx(policy.answer)


@pytest.mark.parametrize("seed", range(10))
def test_the_usual_mistakes_are_named(seed):
    q = six("cliff", seed)[2]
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
        (0.004, "0.00", False),
        (0.0, "0", True),
        (-7.54, "−7.5", True),
        (1.0, "one", None),
        (("up", "left"), "left", True),
        (("up", "left"), "down", False),
    ],
)
def test_marking(answer, typed, right):
    assert mark(Question("", "", "", answer, {}, Scene()), typed).right is right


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


@pytest.mark.parametrize("world", WORLDS)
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


def test_answering_on_the_page():
    q, app = six("cliff", 1)[2], visit("exercises", question=3)
    assert plain(q.solution) not in words(app)
    app.text_input[0].set_value(str(q.mistakes[Mistake.FORGOT_GAMMA]))
    assert "You left out γ" in words(press(app, "Check"))
    app.text_input[0].set_value(q.answer_text)
    assert "Right." in words(press(app, "Check"))


@pytest.mark.parametrize("world", WORLDS)
def test_every_puzzle_is_solved_by_its_key(world):
    usual = Setting.default(WORLDS[world])
    for goal, solution in puzzles(usual):
        assert goal.is_met(optimal_behaviour(usual.but(**solution)))
        assert not goal.is_met(optimal_behaviour(usual))


def test_only_a_grid_speaks_of_slipping():
    assert not any("slip" in mistake.value for mistake in Mistake)
