"""Every step has the shape of a lesson, and uses nothing before a step has defined it."""

import html
import re
import subprocess
import sys

import pytest

from mdp_ui.layout.prose import source
from mdp_ui.session import course
from mdp_ui.stage.lesson import declared
from mdp_ui.text.terms import DEFINITIONS, with_definitions
from tests.pages.visiting import dials, films, markup, visit

STEPS = {
    f"{page.name} {step.name}": (page, step, declared(page).prose(step))
    for page in course.PAGES
    for step in declared(page).steps
}


@pytest.mark.parametrize("name", STEPS)
def test_a_step_asks_explains_and_invites(name):
    page, step, prose = STEPS[name]
    explanation, invitation = re.sub(r"\$\$.*?\$\$", "", prose.introduction, flags=re.DOTALL).split(
        "**Try it.**"
    )
    assert prose.heading.endswith("?")
    assert 1 <= len(re.findall(r"\.\s", explanation)) <= 4
    assert invitation.strip()

    app = visit(page.name, step=step.name)
    assert sum(dial["isInView"] for dial in dials(app).values()) <= 4
    assert all(film["at"] == film["frames"][0]["at"] for film in films(app))
    assert 'aria-current="step"' in markup(app) or len(declared(page).steps) == 1
    assert ('class="next"' in markup(app)) == (name != list(STEPS)[-1])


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


PRINTS = {
    "transitions move": "4.0",
    "discount route": "8.1",
    "evaluation q": "12.0",
    "evaluation exact": "{'in': 11.99999",
    "evaluation system": "{'in': 11.99999",
    "bellman check": "12.0",
    "value_iteration rounds": "{'in': 11.99999",
    "value_iteration order": "{'in': 11.99999",
    "sweep drag": "0.9000",
    "policy_iteration rounds": "{'in': 'stay'}",
    "horizon backwards": "{1: {'in': 'quit'}, 2: {'in': 'stay'}, 3: {'in': 'stay'}}",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, (_, step, _) in STEPS.items() if step.code])
def test_the_code_runs_if_it_is_pasted(name, tmp_path):
    command = sys.executable, "-I", "-c", source(STEPS[name][1].code)
    printed = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert printed.strip()
    assert printed.startswith(PRINTS.get(name, ""))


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
    film = films(visit("policy_iteration"))[0]
    assert film["hidesLength"]
    assert "2.854" not in str(film["frames"][:4])
    assert not any(" of " in frame["label"] for frame in film["frames"])
