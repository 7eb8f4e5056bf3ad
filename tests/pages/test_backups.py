"""The working beside a picture: what its terms point to, and the films of backups."""

import re

import numpy as np
import pytest

from mdp_ui.layout import sharing
from mdp_ui.stage.pictures import Pictures
from tests.independent import Plain
from tests.pages.visiting import Reader

SWEEPS = [("evaluation", "exact"), ("value_iteration", "rounds")]


def film_of(reader):
    return reader.all(Pictures)[0]


@pytest.mark.parametrize("world", ["cliff", "tram"])
@pytest.mark.parametrize(
    ("page", "step"),
    [
        *SWEEPS,
        ("bellman", "check"),
        ("evaluation", "q"),
        ("evaluation", "system"),
        ("policy_iteration", "rounds"),
    ],
)
def test_every_term_names_a_state_that_is_drawn(page, step, world):
    reader = Reader(page, step=step, world=world)
    read = set(map(int, re.findall(r'data-reads="(\d+)"', reader.markup)))
    assert read
    assert read <= {state for *_, state in film_of(reader).frame.figures[0]["places"]}
    for state, name in re.findall(r'data-reads="(\d+)".*?(?:data-of="|V\()([^")]*)', reader.markup):
        assert reader.view.model.states[int(state)] == name


@pytest.mark.parametrize(("page", "step"), SWEEPS)
def test_a_film_of_sweeps_opens_on_one_picture_that_has_news(page, step):
    reader = Reader(page, step=step)
    assert len(film_of(reader).frame.figures) == 1
    assert film_of(reader).position.at == 1
    assert "round" not in reader.address
    assert film_of(reader.turn(round=None)).position.at == 0
    assert film_of(reader.turn(gamma=0.5)).position.at == 0
    assert film_of(Reader(page, step=step, round=0)).position.at == 0
    slide = Reader(page, step=step, present=True)
    assert film_of(slide).position.at == 0
    assert film_of(Reader.at(sharing.link(slide.view))).position.at == 0


def test_each_round_counts_the_states_that_it_changes():
    reader = Reader("value_iteration")
    changes = np.abs(np.diff(Plain(reader.view.model, 0.9).rounds(50), axis=0)) >= 1e-6
    for number, frame in list(reader.frames.items())[1:]:
        assert re.search(rf">{changes[number - 1].sum()} cells? changed", frame.headings[0])


def test_each_sweep_of_a_policy_counts_the_states_that_it_changes():
    reader = Reader("evaluation", step="exact", world="corners", policy="optimal")
    headings = [frame.headings[0] for frame in reader.frames.values()]
    assert re.findall(r"(\d+) cells changed", " ".join(headings)) == ["14", "10", "4", "0"]


def test_a_new_starting_policy_rewinds_the_film_and_another_state_does_not():
    reader = Reader("policy_iteration", round=6.5)
    assert film_of(reader.use("Cell", "r1c1")).position.at == 6.5
    for control, value in (("from", "own"), ("Its action", "left"), ("Undo", None)):
        assert film_of(reader.turn(round=1.5).use(control, value)).position.at == 1


def test_the_race_follows_any_state():
    reader = Reader("policy_iteration", step="race").use("Cell", "r3c5")
    figure, solution = film_of(reader).frame.figures[0], reader.view.setting.solution
    assert figure["layout"]["yaxis"]["title"]["text"] == "value of r3c5"
    for curve in figure["data"]:
        assert curve["y"][-1] == pytest.approx(solution.values_by_name["r3c5"], abs=1e-3)


@pytest.mark.parametrize(
    ("page", "step"), [("policy_iteration", "rounds"), ("evaluation", "system")]
)
def test_a_slide_says_how_many_of_its_equations_it_shows(page, step):
    assert Reader(page, step=step).markup.count("</span> = ") == 19
    slide = Reader(page, step=step, present=True)
    if step == "system":  # It asks how many there are.
        assert "19 equations" not in slide.words
        slide.do("forward")
    assert f"{slide.markup.count('</span> = ')} of the 19 equations" in slide.words


def test_before_the_answer_is_revealed_no_row_has_more_digits_than_another():
    for state in Reader("bellman").find("Cell").options:
        markup = Reader("bellman", present=True, state=state).markup
        decimals = re.findall(r'data-of="\w+"><span class="value">−?\d+\.(\d+)', markup)
        assert len(set(map(len, decimals))) == 1, state
