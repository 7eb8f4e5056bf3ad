"""What a tab makes of its events, and what it sends back."""

import logging

import orjson
import pytest

from mdp_ui.layout.screen import APOLOGY
from mdp_ui.stage.patches import as_json
from tests.pages.visiting import Reader, views
from tests.stage.patching import whole_frames


def use(reader, name, value=None):
    return "use", {"place": reader.place, "name": name, "value": value}


def test_bunched_clicks_each_act_on_what_the_one_before_made():
    reader = Reader("q_learning", step="update")
    again = use(reader, "Sample again")
    reader.tell(again, ("turn", {"alpha": 0.5}), again, use(reader, "50 more"))
    assert "After 53 samples" in reader.settle().words


def test_a_click_never_reaches_its_namesake_on_another_step():
    reader = Reader("evaluation", step="episode")
    reader.tell(
        ("do", {"do": "open", "page": "evaluation", "step": "episodes"}), use(reader, "Again")
    )
    assert "seed" not in reader.settle().address


@pytest.mark.parametrize(
    ("name", "value"), [("no such control", 1), ("policy", "no such policy"), ("picture", 10**6)]
)
def test_what_the_page_does_not_offer_changes_nothing(name, value):
    reader = Reader("evaluation", step="q")
    before = reader.link
    reader.tell(use(reader, name, value))
    assert reader.settle().link == before


@pytest.fixture
def logged(monkeypatch):
    """Other tests have the app's faults raised. These see what a visitor would."""
    messages = []
    monkeypatch.setattr(logging.getLogger("cliffside"), "exception", lambda *m: messages.append(m))
    return messages


def test_a_steps_own_fault_gives_an_apology_and_keeps_the_dials(monkeypatch, logged):
    reader = Reader("value_iteration", step="order")
    dials = set(reader.dials)
    with monkeypatch.context() as faulty:
        faulty.setattr("mdp_ui.experiments.value_rounds.rounds", lambda *_: 1 / 0)
        assert reader.turn(gamma=0.5).alerts == [APOLOGY]
    assert logged
    assert "division" not in reader.words
    assert set(reader.dials) == dials
    assert not reader.turn(gamma=0.6).alerts


def test_a_faulty_handler_gives_an_apology_and_later_events_still_count(monkeypatch, logged):
    monkeypatch.setattr("mdp_ui.stage.view.View.next_seed", lambda _: 1 / 0)
    reader = Reader("evaluation", step="episodes")
    reader.tell(use(reader, "Again"), ("turn", {"gamma": 0.5}))
    assert (reader.settle().effects["notice"], reader.address["gamma"]) == (APOLOGY, "0.5")
    assert len(logged) == 1


@pytest.mark.parametrize(("page", "step"), views())
def test_one_key_press_sends_under_25_kb(page, step):
    reader = Reader(page, step=step)
    for dial in [each for each in reader.dials.values() if each.low < each.high][:2]:
        is_at_top = dial.value + dial.step > dial.high
        value = dial.value - dial.step if is_at_top else dial.value + dial.step
        reader.turn(**{dial.name: dial.value * 10 if dial.is_logarithmic else value})
        assert reader.received < 25_000, dial.name


def test_a_films_frames_come_only_when_it_is_played():
    reader = Reader("value_iteration")
    assert "frames" not in reader.turn(gamma=0.5).effects
    frames = whole_frames(reader.send("play").effects["frames"])
    assert frames == orjson.loads(as_json(list(reader.frames.values())))


@pytest.mark.parametrize("other", [{"gamma": 0.5}, {"state": "r1c1"}, {"present": True}])
def test_a_film_is_shared_only_with_those_who_see_the_same(other):
    usual, another = (Reader("value_iteration", **each).send("play") for each in ({}, other))
    assert usual.effects["frames"] != another.effects["frames"]


def test_a_score_outlasts_the_visit():
    reader = Reader("start", slip=0)
    for move in ["right"] * 5 + ["up"]:
        reader.use(f"move {move}")
    assert "Your average (1 game) 5.905" in reader.reload().words
    assert "Your average (0 games)" in Reader.at(reader.link).words


def test_a_prediction_outlasts_the_visit():
    reader = Reader("bellman").use("prediction bellman", "2")
    assert "Right. Value counts only" in reader.reload().words
    assert "Right." not in Reader.at(reader.link).words
    reader = Reader("dice").use("dice guess", "quit")
    assert "You said: always quit." in reader.reload("dice?step=answer").words
