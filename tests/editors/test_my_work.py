"""Saving all of a reader's work as one file, opening it again, and clearing it."""

import gzip
import json
import random

import pytest

from mdp_ui.session import work_file
from mdp_ui.session.history import Version
from mdp_ui.session.work import Work
from mdp_ui.stage.parts import Download
from mdp_ui.worlds import custom, links
from tests.cases import HEADER
from tests.editors.editing import shown_rows, with_map
from tests.pages.visiting import ROOT, Reader

#: It must open for ever.
FORMAT_1 = (
    b'{"cliffside_work": 1, "record": {"format": 1, "histories": {"map": {"place": 0, "versions": '
    b'[{"good": "e6d98f1d9cfa9dd7d3a2ad6fb9cef809", "columns": [], "remarks": []}]}}}, '
    b'"texts": {"e6d98f1d9cfa9dd7d3a2ad6fb9cef809": "1.eJwLVtA2BAACNwDQ"}}'
)


def saved(reader):
    return reader.do("work").download("Save my work")


def opened(reader, file):
    return reader.do("work").upload(file, "work")


def map_of(reader):
    return reader.find("map text").value.split()


def present_versions(reader):
    return {name: history.own for name, history in reader.visit.work.made.items()}


def test_all_kinds_of_work_come_to_another_browser():
    reader = with_map("S +2").do("add").do("open", page="build", step="table")
    reader.upload(f"{HEADER}a,go,b,1,7".encode()).upload(f"{HEADER}c,go,d,0.5,7".encode())
    reader = reader.reload("evaluation?step=loss&policy=own").use("picture", 0)
    reader = reader.reload("dice").use("prediction dice", "1")
    reader = reader.reload("exercises?step=assignment&count=1&variants=1")
    first = reader.address["homework"]
    second = reader.use("New numbers").address["homework"]
    file = saved(reader)
    assert "your map, table, policies, deck, homework and progress" in reader.words
    assert "holds your homework's secrets" in reader.words

    other = opened(Reader("start"), file).reload()
    assert present_versions(other) == present_versions(reader)
    other.do("open", page="exercises", step="assignment")
    assert other.address["homework"] == second
    assert other.use("Undo").address["homework"] == first
    assert other.reload("dice").find("prediction dice").value == "1"


def test_each_story_gets_its_latest_table():
    def work_with(*tables):
        work = Work()
        for story, typed in tables:
            work["answer"].append(Version(typed=typed, remarks=(story,)))
        return work

    theirs, ours = work_with("a1", "b1", "a2", "c1"), work_with("a0", "d0")
    work_file.take_in(ours, work_file.read(work_file.write(work_file.contents(theirs)[0])))
    assert ours["answer"].versions == work_with("a0", "d0", "a2", "b1", "c1")["answer"].versions


def test_a_files_scores_join_those_that_are_there():
    theirs, ours = Work(), Work()
    theirs.keep_note("scores", {"both": "theirs", "there": 1})
    ours.keep_note("scores", {"both": "ours", "here": 2})
    held = work_file.contents(theirs)[0]
    work_file.take_in(ours, held)
    assert ours.note("scores", {}) == {"both": "theirs", "here": 2, "there": 1}
    before = ours.state
    work_file.take_in(ours, held)
    assert ours.state == before


def test_with_no_work_there_is_only_a_file_to_open():
    reader = Reader("start").do("work")
    assert 'data-do="work"' in reader.markup
    assert "no work to save yet" in reader.words
    assert "Safari" in reader.words
    assert not reader.all(Download)
    assert "secrets" not in with_map("S +2").do("work").words


def test_what_a_file_replaces_is_one_undo_away_and_nothing_is_lost():
    reader = with_map("S +1").use("map text", "S +2").use("map text", "S +3").use("Undo")
    opened(reader, saved(with_map("S +9")))
    assert "Undo brings back your earlier map" in reader.words
    reader = reader.reload()
    assert map_of(reader) == ["S", "+9"]
    assert [map_of(reader.use("Undo"))[1] for _ in range(3)] == ["+2", "+3", "+1"]


def test_the_dialogs_undo_takes_back_the_whole_file():
    theirs = with_map("S +9").do("open", page="dice").use("prediction dice", "1")
    reader = Reader("dice").use("prediction dice", "0")
    before = reader.visit.work.state
    opened(reader, saved(theirs)).do("open", page="build", world="map").do("undo opening")
    assert reader.visit.work.state == before
    assert "2.854" in reader.words


def test_opening_the_same_work_again_changes_nothing():
    reader = with_map("S +1").use("map text", "S +2")
    before = reader.visit.work.state
    assert "all that this file holds already" in opened(reader, saved(reader)).words
    assert reader.visit.work.state == before


def test_a_file_brings_the_table_that_a_link_only_names():
    owner = Reader("build", step="table")
    rng = random.Random(0)
    owner.upload((HEADER + "".join(f"s{i},go,end,1,{rng.random()}\n" for i in range(400))).encode())
    other = Reader.at(owner.link)
    assert "doesn't carry its table" in other.words
    assert "The start, s0" in opened(other, saved(owner)).words


@pytest.mark.parametrize("file", [FORMAT_1, gzip.compress(FORMAT_1)], ids=["plain", "gzip"])
def test_format_1_opens_for_ever(file):
    assert map_of(opened(Reader("build"), file)) == ["S", "+1"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"", "it is empty"),
        (b"%PDF-1.7", "not a file of saved work"),
        ((ROOT / "examples/45-minutes.deck.json").read_bytes(), "opened on its own page"),
        (gzip.compress(HEADER.encode()), "not a file of saved work"),
        (gzip.compress(FORMAT_1)[:-20], "damaged: it was cut short"),
        (gzip.compress(FORMAT_1)[:-8] + bytes(8), "damaged: it was cut short"),
        (gzip.compress(FORMAT_1 + b" " * 20_000_000, 1), "damaged: it was cut short"),
        (FORMAT_1.replace(b"LVtA", b"LVtB"), "damaged: it was cut short"),
        (FORMAT_1.replace(b"1.eJ", b"\\ud800"), "damaged: it was cut short"),
        (b'["cliffside_work"]', "damaged: it was cut short"),
        (FORMAT_1.replace(b'work": 1', b'work": 2'), "newer Cliffside"),
    ],
    ids=range(11),
)
def test_a_faulty_file_is_explained_and_changes_nothing(file, message):
    reader = opened(with_map("S +2"), file)
    assert message in reader.words
    assert map_of(reader) == ["S", "+2"]
    assert message not in reader.do("work").words


def test_the_file_is_never_too_large_to_open():
    work, rng = Work(), random.Random(0)
    for name, size in {
        "map": 100,
        "table": 2_000_000,
        "answer": 2_800_000,
        "deck": 3_000_000,
    }.items():
        work[name].push(Version(links.pack(rng.randbytes(size))))
    held, left_out = work_file.contents(work)
    file = work_file.write(held)
    assert left_out == ["deck"]
    assert 4_800_000 < len(file) <= custom.LARGEST_UPLOAD
    assert work_file.read(file) == held


def test_what_is_left_out_is_named(monkeypatch):
    monkeypatch.setattr(work_file, "LONGEST", 1000)
    reader = with_map("S +2").do("add").do("work")
    assert "The file will hold your map." in reader.words
    assert "Your deck would make the file too large" in reader.words


def test_clearing_asks_first_and_leaves_nothing():
    reader = with_map("S +2", slip=0).do("open", page="start").use("picture", "right")
    assert "for good" in reader.do("work").do("clear").words
    assert set(reader.visit.work.made) == {"map", "note games"}
    assert not reader.do("forget").visit.game.returns
    assert (reader.visit.work.made, reader.record["stamp"]) == ({}, "")


def test_a_released_browsers_record_opens_whole():
    reader = Reader("build")
    reader.record = {"stamp": "x", **json.loads((ROOT / "tests/data/record.json").read_text())}
    reader = reader.reload()
    assert "Row 2 of the map has 2 cells" in reader.words
    assert map_of(reader.use("Undo")) == ["S", ".", ".", "+7"]
    reader = reader.reload("build?step=table")
    assert shown_rows(reader) == [["c", "go", "d", "0.5", "7"]]
    assert "The start, a, is worth 7.000" in reader.use("Cancel").words
    assert "The Bellman equation · The cliff · γ: 0.5" in reader.reload("deck").words
    assert reader.reload("evaluation?world=gambler&step=loss&policy=own").address["own"] == "24.2"
