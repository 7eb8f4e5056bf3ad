"""The longer questions can be worked from what they print."""

import re

import numpy as np
import pytest

from mdp_core import MDP
from mdp_ui.exercises import kinds, practice
from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.modelling import compare
from mdp_ui.exercises.worksheet import paper_setting
from mdp_ui.text.markup import plain
from mdp_ui.worlds.catalogue import WORLDS
from tests.calculator import wrong_sums
from tests.exercises.setting_homework import every_world


def asked(world, title, seeds=3):
    for seed in range(seeds):
        setting = paper_setting(WORLDS[world], seed)
        question = practice.question(setting, seed, kinds.TITLES.index(title))
        assert not list(wrong_sums(question.solution))
        for part in question.parts:
            typed = part.answer[0] if part.options else f"{part.answer:#.{part.digits}g}"
            assert mark(part, typed).right
        yield setting.model.to_dict(), setting.gamma, question


def number(text):
    return float(text.replace("−", "-"))


def rows_of(markup):
    rows = re.findall("<tr>(<td.*?)</tr>", markup)
    return [list(map(plain, re.findall("<td.*?>(.*?)</td>", row))) for row in rows]


def q_of(outcomes, gamma, values):
    return sum(p * (r + gamma * values[landing]) for p, landing, r in outcomes)


@every_world
def test_a_table_of_rounds(world):
    for model, gamma, question in asked(world, "Table of rounds"):
        table = {row[0].removesuffix(" (terminal)"): row[1:] for row in rows_of(question.given)}
        for k in (1, 2, 3):
            old = {state: number(row[k - 1]) for state, row in table.items()}
            for state in [state for state, row in table.items() if row[k] == "?"]:
                table[state][k] = str(max(q_of(each, gamma, old) for each in model[state].values()))
        for part in question.parts:
            assert part.answer == pytest.approx(
                number(table[part.of][int(part.symbol[1].translate(str.maketrans("₁₂₃", "123")))])
            )


@every_world
def test_a_round_of_policy_iteration(world):
    for model, gamma, question in asked(world, "Policy iteration"):
        printed = re.findall(r"V\(([^)]+)\)\s=\s([−\d.]+)", plain(question.given))
        values = {state: number(text) for state, text in printed}
        values |= {part.of: part.answer for part in question.parts if not part.options}
        for action, state in re.findall("<b>(.+?)</b> at <b>(.+?)</b>", question.ask):
            assert q_of(model[state][action], gamma, values) == pytest.approx(values[state])
        for part in [part for part in question.parts if part.options]:
            q = {action: q_of(each, gamma, values) for action, each in model[part.of].items()}
            assert part.answer == tuple(a for a in q if np.isclose(q[a], max(q.values()), 0, 1e-10))


@every_world
def test_updates_of_q_learning(world):
    for model, gamma, question in asked(world, "Q-learning"):
        alpha = float(re.search(r"α = ([\d.]+)", question.ask)[1])
        q = {state: dict.fromkeys(actions, 0.0) for state, actions in model.items()}
        for entry in re.search(r"follows\. (.*?)\.</p>", question.given)[1].split("; "):
            state, known = entry.split(": ")
            for action, value in re.findall(r"(?:^|, )(.+?) ([\d.]+)(?=,|$)", known):
                q[state][action] = float(value)
        for (_, state, action, landing, reward), part in zip(
            rows_of(question.given), question.parts, strict=True
        ):
            target = number(reward) + gamma * max(q[landing].values(), default=0)
            q[state][action] += alpha * (target - q[state][action])
            assert part.answer == pytest.approx(q[state][action])


ROBOT = [
    ("low", "search", "low", 0.7, 4),
    ("low", "search", "out", 0.3, -9),
    ("low", "rest", "low", 1, 0),
]


@pytest.mark.parametrize(
    ("rows", "faults"),
    [
        (ROBOT[::-1], {}),
        ([(*row[:4], 0.1) for row in ROBOT[:2]] + ROBOT[2:], {}),
        (ROBOT[:2], {"low, rest": "no rows"}),
        ([("low", "search", "low", 1, 4), ROBOT[2]], {"low, search": "also lead to <b>out"}),
        ([(*ROBOT[0][:3], 0.3, 4), (*ROBOT[1][:3], 0.7, -9), ROBOT[2]], {"low, search": "not 0.3"}),
        ([ROBOT[0], (*ROBOT[1][:4], 9), ROBOT[2]], {"low, search": "reward on the way to <b>out"}),
        ([*ROBOT, ("out", "<i>", "out", 1, 0)], {"out, &lt;i&gt;": "needs no rows"}),
    ],
)
def test_a_story_is_marked_as_a_model(rows, faults):
    marks = compare(MDP.from_rows(ROBOT), MDP.from_rows(rows))
    wrong = {label: each.remark for label, each in marks.items() if not each.right}
    assert wrong.keys() == faults.keys()
    assert all(words in wrong[label] for label, words in faults.items())


QUIZ = [("hard", "answer", "over", 0.7, 37), ("hard", "answer", "over", 0.3, -3)]


@pytest.mark.parametrize(
    ("typed", "remark"),
    [
        ([(0.3, 37), (0.7, -3)], "The probability of over with a reward of 37 is not 0.3."),
        ([(0.7, 40), (0.3, -3)], "The reward on the way to over is not 40."),
        ([(0.7, 37), (0.3, 3)], "The reward on the way to over is not 3. Mind its sign"),
        ([(1, 37)], "The probability of over with a reward of 37 is not 1."),
    ],
)
def test_a_remark_on_two_outcomes_in_one_state_quotes_what_was_typed(typed, remark):
    given = MDP.from_rows([("hard", "answer", "over", *numbers) for numbers in typed])
    assert plain(compare(MDP.from_rows(QUIZ), given)["hard, answer"].remark).startswith(remark)
