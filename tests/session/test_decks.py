"""Decks as saved work, and the clicker's way through them."""

import json
import re

import pytest
from streamlit.testing.v1 import AppTest

from mdp_core import ModelError
from mdp_plots.numbers import fixed
from mdp_ui.session import own_deck
from mdp_ui.session.decks import Deck, Slide, pack_deck, read_deck, unpack_deck, write_deck
from mdp_ui.text.exports import csv_table, latex_table
from mdp_ui.text.markup import plain
from mdp_ui.worlds import links
from tests.pages.visiting import (
    ROOT,
    VIEWS,
    checked,
    click,
    dials,
    films,
    markup,
    press,
    revisit,
    visit,
    words,
)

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


def presenting(deck):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    return revisit(app.run().switch_page("pages/bellman.py"), deck=deck, present="true")


def test_each_slide_has_its_own_world_and_replaces_nothing():
    app = presenting(pack_deck(TWO_MAPS))
    assert "<h1>&lt;i&gt;One</h1>" in markup(app)
    assert "is worth 1.000" in words(app)
    app.session_state["visit"].address.put(gamma=0.5)
    assert "is worth 5.670" in words(click(app, "forward"))
    assert "is worth 2.854" in words(click(app, "forward"))
    assert "3 / 3" in words(click(app, "forward"))
    click(click(app, "back"), "back")
    assert (dials(app)["gamma"]["value"], "is worth 1.000" in words(app)) == (0.5, True)
    assert dials(click(app, "reset"))["gamma"]["value"] == 0.9
    assert "is worth 5.670" in words(click(app, "jump", to=1))
    assert not app.session_state["visit"].work.made


def test_ordering_titling_removing_and_undoing():
    app = visit("deck", deck=pack_deck(TWO_MAPS))

    def titles():
        return [slide.title for slide in own_deck.shown(app.session_state["visit"]).slides]

    assert "from the link" in words(app)
    assert "Far · slip: 0" in words(app)
    checked(app.button("down_1").click().run())
    checked(app.text_input("title_3").set_value("Last").run())
    checked(app.button("remove_2").click().run())
    assert titles() == ["Two", "Last"]
    press(app, "Undo")
    assert titles() == ["Two", "<i>One", "Last"]
    assert unpack_deck(app.session_state["visit"].address.text("deck")).slides[2].title == "Last"


def test_a_slide_takes_the_world_that_is_shown_and_no_other():
    app = click(
        visit("bellman", world="map", map=NEAR, table=FAR, gamma=0.5, present="true"), "add"
    )
    (slide,) = own_deck.shown(app.session_state["visit"]).slides
    assert slide.settings == {"world": "map", "map": NEAR, "gamma": "0.5", "step": "check"}


@pytest.mark.parametrize("deck", ["1.abc", "id.0123", "46"])
def test_a_link_with_a_bad_deck_says_so(deck):
    assert re.search(
        "deck in this link can't be|doesn't carry its deck", words(visit("deck", deck=deck))
    )


def test_another_cell_is_another_question():
    app = click(visit("bellman", present="true"), "forward")
    assert "up is best" in words(app)
    app.session_state["visit"].address.put(gamma=0.8)
    assert "is best, with Q" in words(checked(app.run()))
    for state in ("r4c2", "r4c1"):
        app.session_state["visit"].address.put(state=state)
        assert "is best, with Q" not in words(checked(app.run()))


def on_screen(app):
    pictures = [
        (trace.get("text"), trace.get("hovertext"), figure["layout"].get("shapes"))
        for film in films(app)
        for figure in film["frames"][0]["figures"]
        for trace in figure["data"]
    ]
    return f"{words(app)} {pictures}"


@pytest.mark.parametrize("world", ["cliff", pytest.param("inventory", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("page", "step"), [view for view in VIEWS if view[0] != "deck"])
def test_the_clicker_gets_through_a_step_and_no_answer_shows_early(page, step, world):
    app = visit(page, step=step, world=world, present="true")
    for _ in range(30):
        cue, before = app.session_state["visit"].cue, on_screen(app)
        if cue is None:
            return
        click(app, "forward")
        if cue.label == "Reveal" and page != "exercises" and step not in ("play", "ride"):
            said = "".join(re.findall('<p class="say".*?</p>', markup(app)))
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
    assert latex_table(rows).splitlines()[::2] == [
        r"\begin{tabular}{lrl}",
        r"State & $V_{2}$ & =x \\",
        r"a\_b \& {[}c{]} & $-$1.5 & 0.9$^{5}$ $\times$ 10\% \\",
        r"\end{tabular}",
    ]
