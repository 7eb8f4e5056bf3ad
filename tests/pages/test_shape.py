"""Every step has the shape of a lesson, and uses nothing before a step has defined it."""

import ast
import html
import re
import subprocess
import sys

import pytest

from mdp_ui.layout.prose import source
from mdp_ui.session import course
from mdp_ui.stage.lesson import declared
from mdp_ui.stage.pictures import Pictures
from mdp_ui.text.terms import DEFINITIONS, with_definitions
from tests.pages.visiting import ROOT, Reader, steps_of

STEPS = {
    f"{page.name} {step.name}": (page, step, declared(page).prose(step))
    for page in course.PAGES
    for step in declared(page).steps
}

OPEN_AFTER_ONE_SWEEP = "evaluation exact", "value_iteration rounds", "value_iteration order"


@pytest.mark.parametrize("name", STEPS)
def test_a_step_asks_explains_and_invites(name):
    page, step, prose = STEPS[name]
    explanation, invitation = re.sub(r"\$\$.*?\$\$", "", prose.introduction, flags=re.DOTALL).split(
        "**Try it.**"
    )
    assert prose.heading.endswith("?")
    assert 1 <= len(re.findall(r"\.\s", explanation)) <= 4
    assert invitation.strip()

    reader = Reader(page.name, step=step.name)
    films = [each.position for each in reader.all(Pictures) if each.position]
    opening = 1 if name in OPEN_AFTER_ONE_SWEEP else 0
    assert all(film.at == film.places[opening] for film in films)
    assert 'aria-current="step"' in reader.markup or len(declared(page).steps) == 1
    assert ('class="next"' in reader.markup) == (name != list(STEPS)[-1])


def terms_in(markdown):
    marked = html.unescape(with_definitions(markdown))
    return {term for term, definition in DEFINITIONS.items() if definition in marked}


def test_a_term_is_defined_in_bold_where_it_is_first_used():
    defined = set()
    for name, (_, _, prose) in STEPS.items():
        defined.update(*map(terms_in, re.findall(r"\*\*(.*?)\*\*", prose.introduction, re.DOTALL)))
        assert terms_in(prose.introduction) <= defined, name
    assert defined == set(DEFINITIONS)


def test_a_term_carries_its_definition_once_and_never_in_a_formula():
    marked = with_definitions(r"$\text{reward}$ Two policies, one policy.")
    assert marked.startswith(r"$\text{reward}$ Two <span")
    assert marked.count(DEFINITIONS["policy"]) == 1


def near(value, margin=1e-4):
    return pytest.approx(value, abs=margin)


#: On the dice game, always staying is worth 12 and quitting 10.
VALUES = near({"in": 12, "end": 0})
PRINTS = {
    "transitions move": 4,
    "discount route": near(8.1),
    "evaluation episode": 8,  # Two rounds, with this seed.
    "evaluation episodes": near(12, 0.6),
    "evaluation q": 12,
    "evaluation exact": VALUES,
    "evaluation bootstrap": VALUES,
    "evaluation system": VALUES,
    "bellman check": 12,
    "value_iteration rounds": VALUES,
    "value_iteration every_round": VALUES,
    "value_iteration order": VALUES,
    "sweep drag": near(0.9),
    "policy_iteration rounds": {"in": "stay"},
    "policy_iteration program": VALUES,
    "horizon backwards": {1: {"in": "quit"}, 2: {"in": "stay"}, 3: {"in": "stay"}},
    "q_learning training": {"in": near({"stay": 12, "quit": 10}, 0.5), "end": {}},
    # SARSA's values allow for its exploring, which quits once in twenty rounds.
    "q_learning sarsa": {"in": near({"stay": 11.82, "quit": 10}, 0.5), "end": {}},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, (_, step, _) in STEPS.items() if step.code])
def test_the_code_runs_if_it_is_pasted(name, tmp_path):
    command = sys.executable, "-I", "-c", source(STEPS[name][1].code)
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ast.literal_eval(done.stdout) == PRINTS[name]


@pytest.mark.parametrize(
    "name",
    [
        "evaluation episodes",
        "evaluation exact",
        "evaluation system",
        "value_iteration rounds",
        "value_iteration order",
        "sweep drag",
        "policy_iteration rounds",
        "policy_iteration program",
        "q_learning training",
        "q_learning sarsa",
        "horizon backwards",
    ],
)
def test_every_algorithm_has_pseudocode_and_a_listing(name):
    _, step, prose = STEPS[name]
    assert "## Pseudocode" in prose.more
    assert step.code


def test_policy_iteration_does_not_give_its_later_rounds_away():
    reader = Reader("policy_iteration")
    frames = list(reader.frames.values())
    assert reader.all(Pictures)[0].position.hides_length
    assert "2.854" not in str(frames[:4])
    assert not any(" of " in frame.label for frame in frames)


@pytest.mark.parametrize("page", course.BY_NAME)
def test_a_page_only_declares_and_its_prose_is_all_used(page):
    tree = ast.parse((ROOT / "pages" / f"{page}.py").read_text("utf-8"))
    declaring = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.Assign
    assert all(isinstance(node, declaring) for node in tree.body[1:-1])
    prose = (ROOT / "pages" / f"{page}.md").read_text("utf-8")
    assert re.findall("^# (.*?):", prose, re.MULTILINE) == steps_of(page)
