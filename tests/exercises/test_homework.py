"""The longer questions can be worked from what they print, and homework gives nothing away."""

import csv
import io
import re
from zipfile import ZipFile

import numpy as np
import pytest

from mdp_core import MDP, MDPError
from mdp_ui.exercises import homework, kinds
from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.modelling import compare
from mdp_ui.exercises.paper import paper_setting
from mdp_ui.words.markup import plain
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.calculator import wrong_sums
from tests.pages.visiting import press, visit, words

every_world = pytest.mark.parametrize("world", WORLDS)


def asked(world, title, seeds=3):
    for seed in range(seeds):
        setting = paper_setting(WORLDS[world], seed)
        question = kinds.question(setting, seed, kinds.TITLES.index(title))
        assert not list(wrong_sums(question.solution))
        for part in question.parts:
            typed = part.answer[0] if part.options else f"{part.answer:.3g}"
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
            for action, value in re.findall(r"(?:^|, )(.+?) ([1-9])(?=,|$)", known):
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
        ([ROBOT[2], ("LOW", "Search", "out", 0.3, -9), ("LOW", "Search", "Low", 0.7, 4)], {}),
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


def test_a_long_question_is_marked_part_by_part():
    app = visit("exercises", question=7)
    parts = kinds.question(paper_setting(WORLDS["cliff"], 1), 1, 6).parts
    for box, part in zip(app.text_input[1:], parts[1:], strict=True):
        box.set_value(part.answer_text)
    assert "Fill in every part" in words(press(app, "Check"))
    app.text_input[0].set_value("99")
    assert "5 of 6 parts are right" in words(press(app, "Check"))


def plan(world="cliff", **changes):
    usual = homework.Plan(
        Setting.default(WORLDS[world]).but(gamma=0.8), tuple(range(10)), 12, 3, True, 987654321987
    )
    return usual._replace(**changes)


@every_world
def test_homework_is_worth_asking(world):
    for variant in (homework.variant(plan(world), n) for n in (1, 2)):
        assert variant.setting.gamma == 0.8
        assert len({q.ask + q.given for q in variant.questions}) == 12
        for question in variant.questions:
            # The only cells there with few enough outcomes have no reward next to them.
            assert kinds.telling(question) or (world, question.title) == ("volcano", "Improvement")
            if question.title == "Transition":
                assert 0 < question.parts[0].answer < 1


def test_a_hundred_sheets_match_their_key_and_lead_to_no_answer():
    chosen = plan(kinds=(2, 8), questions=2, variants=100)
    files = ZipFile(io.BytesIO(homework.bundle(chosen)))
    sheets = [files.read(f"sheets/variant-{n:03}.html").decode() for n in range(1, 101)]
    assert len({re.sub(r"variant \d+", "", sheet) for sheet in sheets}) == 100
    key = list(csv.reader(files.read("key.csv").decode("utf-8-sig").splitlines()))
    for n in (1, 57, 100):
        questions = homework.variant(chosen, n).questions
        assert f"variant {n}<" in sheets[n - 1]
        assert not re.search(f'{chosen.secret}|seed|http|class="key"', sheets[n - 1])
        assert all(q.given in sheets[n - 1] and q.solution not in sheets[n - 1] for q in questions)
        answers = [float(row[3]) for row in key if row[0] == str(n)]
        assert answers == pytest.approx([p.answer for q in questions for p in q.parts], abs=6e-4)
        assert all(q.solution in files.read("key.html").decode() for q in questions)


def test_two_visitors_get_different_homework():
    labels = {
        re.search(r"Homework (\w+) has", words(visit("exercises", step="assignment")))[1]
        for _ in "abc"
    }
    assert len(labels) > 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kinds": ()}, "at least one kind"),
        ({"setting": Setting.default(WORLDS["cliff"]).but(slip=0), "varies": False}, "Transition"),
    ],
)
def test_homework_that_cannot_be_set_says_why(changes, message):
    with pytest.raises(MDPError, match=message):
        homework.bundle(plan(**changes))
