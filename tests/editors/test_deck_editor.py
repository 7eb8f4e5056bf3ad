"""The deck's page: changing a deck, and looking at its slides."""

import pytest

from mdp_core import ModelError
from mdp_ui.session import own_deck
from mdp_ui.session.decks import Deck, Slide, pack_deck, read_deck, write_deck
from mdp_ui.stage.parts import Link
from mdp_ui.worlds import custom, links
from tests.editors.editing import with_map
from tests.pages.visiting import Reader

FAR = links.pack("title: Far\nS . . +7")
DECK = Deck(
    "Week 1",
    (
        Slide("One", "bellman", {"step": "answer", "world": "map", "map": FAR, "slip": "0"}),
        Slide("Two", "start", {}),
        Slide("Three", "discount", {}),
    ),
)
BROKEN_TEXT = (
    '{"cliffside_deck": 1, "worlds": ["1.\\ud800"], '
    '"slides": [{"page": "bellman", "settings": {"world": "map", "map": 0}}]}'
)


def titles(reader):
    return [slide.title for slide in own_deck.shown(reader.visit).slides]


def go_back(reader, link):
    page, _, query = link.partition("?")
    return reader.send("address", page=page, query=query)


def test_a_deck_is_changed_and_travels_as_a_link_and_a_file():
    reader = Reader("deck", deck=pack_deck(DECK))
    assert "from the link" in reader.words
    assert "Far · slip: 0" in reader.words
    reader.use("down 1").use("Title of slide 3", "Last").use("remove 2")
    assert titles(reader) == ["Two", "Last"]
    assert titles(reader.use("Undo").use("up 3")) == ["Two", "Last", "One"]
    assert titles(Reader("deck").upload(reader.download("Deck"))) == ["Two", "Last", "One"]
    assert Reader.at(reader.all(Link)[0].address).article.heading == "Two"


def test_a_double_click_on_remove_counts_once():
    assert Reader("deck", deck=45).find("remove 1").is_single


@pytest.mark.parametrize("named", ["45", pack_deck(DECK)], ids=["ready-made", "linked"])
def test_a_slide_that_is_opened_keeps_its_deck(named):
    reader = Reader("start").do("add").reload(f"deck?deck={named}")
    link, theirs = reader.link, titles(reader)
    reader = reader.use("open 2").reload()
    assert (reader.address["deck"], reader.address["slide"]) == (named, "2")
    assert 'data-do="exit" >Back to the deck' in reader.markup
    assert (reader.do("exit").link, titles(reader)) == (link, theirs)
    reader.use("open 1").do("open", page="tram")
    assert titles(go_back(reader, link)) == theirs
    assert "brings back the one before" in reader.use("open 1").do("add").effects["notice"]
    assert titles(reader.do("exit"))[:-1] == theirs


def test_a_slide_is_opened_with_its_own_world_and_can_be_presented_from():
    reader = Reader("deck", deck=pack_deck(DECK)).use("open 1")
    assert "is worth 5.670" in reader.words
    assert "1 / 3" in reader.do("present").words


def test_back_to_a_slide_brings_its_world_and_not_the_readers():
    reader = with_map("S +2").reload(f"deck?deck={pack_deck(DECK)}").use("open 1")
    link = reader.link
    assert "is worth 5.670" in go_back(reader.do("exit"), link).words
    assert reader.do("exit").reload("build").find("map text").value.split() == ["S", "+2"]


def test_back_brings_no_earlier_version_of_the_readers_own_deck():
    reader = Reader("deck").upload(write_deck(DECK).encode())
    link = reader.link
    assert titles(go_back(reader.use("remove 1").use("open 1"), link)) == ["Two", "Three"]


@pytest.mark.parametrize("present", ["true", "false"])
def test_a_deck_whose_world_is_broken_text_is_refused(present):
    reader = Reader("deck", deck=links.pack(BROKEN_TEXT), present=present)
    assert "The deck in this link can't be opened. Slide 1 is damaged" in reader.words
    reader = Reader("deck").upload(BROKEN_TEXT.encode())
    assert "Slide 1 is damaged" in reader.words
    assert "Your deck is empty" in reader.use("Cancel").words


def test_no_deck_is_taken_whose_file_would_be_too_large_to_upload(monkeypatch):
    deck = DECK._replace(title="é" * 80)
    file = write_deck(deck, indent=1).encode()
    monkeypatch.setattr(custom, "LARGEST_UPLOAD", len(file) - 1)
    with pytest.raises(ModelError, match="would be over 5 MB"):
        pack_deck(read_deck(file))
