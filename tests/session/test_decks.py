"""Decks as saved work, and the clicker's way through them."""

import json
import re

import pytest

from mdp_core import ModelError
from mdp_plots.numbers import fixed
from mdp_ui.session import own_deck
from mdp_ui.session.decks import Deck, Slide, pack_deck, read_deck, unpack_deck, write_deck
from mdp_ui.stage.parts import Html
from mdp_ui.stage.pictures import Pictures
from mdp_ui.text.exports import csv_table
from mdp_ui.text.latex import latex_table
from mdp_ui.text.markup import plain
from mdp_ui.worlds import links
from tests.pages.visiting import Reader, views

NEAR, FAR = links.pack("S +1"), links.pack("title: Far\nS . . +7")
TWO_MAPS = Deck(
    "<b>Week 1",
    (
        Slide("<i>One", "bellman", {"step": "answer", "world": "map", "map": NEAR, "slip": "0"}),
        Slide("Two", "bellman", {"step": "answer", "world": "map", "map": FAR, "slip": "0"}),
        Slide("Three", "bellman", {"step": "answer"}),
    ),
)
#: It must open for ever.
FORMAT_1 = (
    '{"cliffside_deck": 1, "title": "Old", "worlds": ["1.eJwLVtA2BAACNwDQ"], "slides": [{"title": '
    '"A", "page": "sweep", "settings": {"world": "map", "map": 0, "gamma": 0.5, "check": true}}]}'
)


def test_format_1():
    settings = {"world": "map", "map": NEAR, "gamma": "0.5", "check": "true"}
    assert read_deck(FORMAT_1) == Deck("Old", (Slide("A", "sweep", settings),))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_deck_reads_back_from_its_file_and_its_link(encoding):
    text = write_deck(TWO_MAPS._replace(slides=TWO_MAPS.slides * 2), indent=1)
    assert text.count(FAR) == 1
    assert read_deck(text.replace("\n", "\r\n").encode(encoding)).slides == TWO_MAPS.slides * 2
    assert unpack_deck(pack_deck(TWO_MAPS)) == TWO_MAPS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("state,action\n1,2", "not a deck"),
        (FORMAT_1[:-9], "damaged in line 1"),
        (FORMAT_1.replace('deck": 1', 'deck": 2'), "newer Cliffside"),
        (FORMAT_1.replace("sweep", "swep"), "Slide 1: there is no lesson called “swep”"),
        (FORMAT_1.replace('"map": 0', '"map": 3'), "Slide 1 is damaged"),
        (json.dumps({"cliffside_deck": 1, "slides": [{"page": "start"}] * 101}), "up to 100"),
        (json.dumps({"cliffside_deck": 1, "slides": [3]}), "Slide 1 is damaged"),
    ],
)
def test_a_faulty_deck_is_refused(text, message):
    with pytest.raises(ModelError, match=message):
        read_deck(text)


def test_each_slide_has_its_own_world_and_replaces_nothing():
    reader = Reader("bellman", deck=pack_deck(TWO_MAPS), present=True)
    assert reader.article.heading == "<i>One"
    assert "&lt;i&gt;One" in reader.markup
    assert "is worth 1.000" in reader.words
    reader.turn(gamma=0.5)
    assert "is worth 5.670" in reader.do("forward").words
    assert "is worth 2.854" in reader.do("forward").words
    assert "3 / 3" in reader.do("forward").words
    reader.do("back").do("back")
    assert (reader.dials["gamma"].value, "is worth 1.000" in reader.words) == (0.5, True)
    assert reader.do("reset").dials["gamma"].value == 0.9
    assert "is worth 5.670" in reader.do("jump", to=1).words
    assert not reader.visit.work.made


def test_ordering_titling_removing_and_undoing():
    reader = Reader("deck", deck=pack_deck(TWO_MAPS))

    def titles():
        return [slide.title for slide in own_deck.shown(reader.visit).slides]

    assert "from the link" in reader.words
    assert "Far · slip: 0" in reader.words
    reader.use("down 1").use("Title of slide 3", "Last").use("remove 2")
    assert titles() == ["Two", "Last"]
    reader.use("Undo")
    assert titles() == ["Two", "<i>One", "Last"]
    assert unpack_deck(reader.visit.address.text("deck")).slides[2].title == "Last"


def test_a_slide_takes_the_world_that_is_shown_and_no_other():
    reader = Reader("bellman", world="map", map=NEAR, table=FAR, gamma=0.5, present=True).do("add")
    (slide,) = own_deck.shown(reader.visit).slides
    assert slide.settings == {"world": "map", "map": NEAR, "gamma": "0.5", "step": "check"}


@pytest.mark.parametrize("deck", ["1.abc", "id.0123", "46"])
def test_a_link_with_a_bad_deck_says_so(deck):
    assert re.search(
        "deck in this link can't be|doesn't carry its deck", Reader("deck", deck=deck).words
    )


def test_another_cell_is_another_question():
    reader = Reader("bellman", present=True).do("forward")
    assert "up is best" in reader.words
    assert "is best, with Q" in reader.turn(gamma=0.8).words
    for state in ("r4c2", "r4c1"):
        assert "is best, with Q" not in reader.use("Cell", state).words


def on_screen(reader):
    pictures = [
        (trace.get("text"), trace.get("hovertext"), figure["layout"].get("shapes"))
        for each in reader.all(Pictures)
        for figure in each.frame.figures
        for trace in figure["data"]
    ]
    return f"{reader.words} {pictures}"


@pytest.mark.parametrize("world", ["cliff", pytest.param("inventory", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("page", "step"), [view for view in views() if view[0] != "deck"])
def test_the_clicker_gets_through_a_step_and_no_answer_shows_early(page, step, world):
    reader = Reader(page, step=step, world=world, present="true")
    for _ in range(30):
        cue, before = reader.visit.lecture.cue, on_screen(reader)
        if cue is None:
            return
        reader.do("forward")
        if cue.label == "Reveal" and page != "exercises" and step not in ("play", "ride"):
            said = "".join(part.markup for part in reader.all(Html) if part.look == "say")
            answers = re.findall(r"−?\d+\.\d{3}", plain(" ".join(re.findall("<b>.*?</b>", said))))
            if (page, step) == ("bellman", "fixed_policy"):
                answers = answers[:1]  # The state's value is given.
            for answer in {*answers} - {"0.000"}:
                assert not re.search(rf"(?<![\d.]){answer}", before), (page, step)
                assert f"'{fixed(float(answer.replace('−', '-')), 2)}'" not in before
    pytest.fail("The clicker never leaves the step.")


def test_tables_to_take_away():
    rows = [["State", "V_2", "=x"], ["a_b & [c]", "−1.5", "0.9⁵ × 10%"]]
    assert csv_table(rows) == "State,V_2,'=x\na_b & [c],-1.5,0.9⁵ × 10%\n"
    assert latex_table(rows).splitlines()[-10:-1] == [
        r"\begin{longtable}{lrl}",
        r"a\_b \& {[}c{]} & $-$1.5 & 0.9$^{5}$ $\times$ 10\% \kill",
        r"\hline",
        r"State & $V_{2}$ & =x \\",
        r"\hline",
        r"\endhead",
        r"a\_b \& {[}c{]} & $-$1.5 & 0.9$^{5}$ $\times$ 10\% \\",
        r"\hline",
        r"\end{longtable}",
    ]
