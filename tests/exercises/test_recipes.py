"""A recipe gives the same homework for ever, and nothing but its teacher changes it."""

import hashlib
import io
import json
import re
from urllib.parse import urlencode
from zipfile import ZipFile

import numpy as np
import pytest

from mdp_core import MDPError, q_values
from mdp_ui.exercises import exams, homework, mistakes, questions
from mdp_ui.exercises.recipe import read_recipe, write_recipe
from mdp_ui.session import own_homework
from mdp_ui.session.history import Version
from mdp_ui.session.work import read_record
from mdp_ui.stage.parts import Download
from mdp_ui.worlds import custom, links
from tests.exercises.setting_homework import OWN, ROOT, recipe, slow_but_for
from tests.pages.visiting import Reader

#: Recipes as teachers hold them. Never change this file: add a format instead.
FROZEN = json.loads((ROOT / "tests/data/recipes.json").read_text("utf-8"))


def contents(sheets):
    """The key, and a digest of every number and bold name that the sheets print, in order."""
    text = " ".join(s.world + " ".join(e.ask + e.given for e in s.exercises) for s in sheets)
    text = re.sub(r"<(?!/?b>)[^>]*>", " ", text)
    facts = re.findall(r"<b>.*?</b>|−?\d+(?:\.\d+)?", text)
    key = [row[3] for row in homework.key_rows(sheets)][1:]
    return " | ".join(key), hashlib.sha256(" ".join(facts).encode()).hexdigest()[:16]


def made_from(frozen):
    return contents(homework.make(read_recipe(json.dumps(frozen["recipe"]).encode())).sheets)


@pytest.mark.parametrize("name", slow_but_for(("cliff", "table"), FROZEN))
def test_a_saved_recipe_gives_its_sheets_and_key(name):
    assert made_from(FROZEN[name]) == (FROZEN[name]["key"], FROZEN[name]["sheets"])


@pytest.mark.parametrize("name", ["four_by_three", "dice", "table"])
def test_neither_rounding_error_nor_numpys_generators_have_a_say(name, monkeypatch):
    rng = np.random.default_rng(0)

    def as_on_another_computer(*arguments):
        q = q_values(*arguments)
        return q * (1 + 1e-15 * rng.uniform(-1, 1, len(q)))

    for module in (exams, mistakes, questions):
        monkeypatch.setattr(module, "q_values", as_on_another_computer)
    monkeypatch.setattr(np.random, "default_rng", None)
    assert made_from(FROZEN[name]) == (FROZEN[name]["key"], FROZEN[name]["sheets"])


def zipped(**files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for folder, text in files.items():
            archive.writestr(f"{folder}/recipe.json", text)
    return data.getvalue()


def test_a_recipe_is_read_from_its_file_or_its_zip():
    chosen = recipe("swamp", kinds=("return",))
    text = write_recipe(chosen)
    forms = text.encode(), text.encode("utf-8-sig"), zipped(week5=text)
    for data in (*forms, homework.download(chosen).archive):
        assert read_recipe(data) == chosen


def changed(**entries):
    return json.dumps(json.loads(write_recipe(recipe())) | entries).encode()


def with_settings(world="cliff", **settings):
    usual = recipe(world)
    choices = usual.choices._replace(settings=usual.choices.settings | settings)
    return write_recipe(type(usual)(choices, usual.secret)).encode()


BAD = {
    "empty": b"",
    "too large": b" " * 6_000_000,
    "not a homework's recipe": b"state,action\n\xff",
    "This is not": b'{"cliffside_deck": 1}',
    "not JSON": changed()[:-9],
    "newer Cliffside": changed(cliffside_homework=2),
    "secret": changed(secret="12"),
    "has been changed": changed(secret=32 * "f"),
    "no longer gives": changed(variants=4),
    "1 to 100 variants": changed(variants=101),
    "10 to 20 questions": changed(questions=21),
    "world": changed(world="moon"),
    "own_world": changed(world="map"),
    "kinds": changed(kinds=["essay", {}]),
    "terminals": changed(terminals=3),
    "settings": changed(settings={"gamma": "high"}),
    "gamma must be from 0.1 to 1": with_settings(gamma=float("nan")),
    "setting .*stops": with_settings("tram", stops=2.5),
    "setting .*wind": with_settings(wind=1.0),
    "map can't be opened": write_recipe(
        type(recipe())(recipe("swamp").choices._replace(own_world="1.cut"))
    ).encode(),
    "this one has none": zipped(),
    "this one has 2": zipped(a="{}", b="{}"),
    "zip is damaged": zipped(a="{}")[:-30],
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_recipe_is_refused_with_its_cause(cause):
    with pytest.raises(MDPError, match=cause):
        read_recipe(BAD[cause])


def label(reader):
    return re.search(r"Homework (\w+) has", reader.words)[1]


def homework_page(**choices):
    return Reader("exercises", step="assignment", kinds=2, variants=2, **choices)


def follow(reader, **choices):
    query = urlencode({"step": "assignment"} | choices)
    return reader.send("address", page="exercises", query=query)


def test_each_visitor_and_each_change_has_a_secret_of_its_own():
    reader = homework_page()
    first, secret = label(reader), own_homework.own(reader.visit).secret
    assert first != label(homework_page())
    assert secret not in reader.markup + str(reader.address)
    assert "homework" not in reader.visit.lecture.showing.settings
    assert label(reader.do("open", world="dice")) != first
    assert own_homework.own(reader.visit).secret != secret
    assert label(reader.do("open", world="cliff")) == first
    assert label(reader.use("New numbers")) != first
    assert label(reader.use("Undo")) == first


def test_a_link_shows_other_choices_and_replaces_nothing():
    reader = homework_page()
    first = label(reader)
    linked = label(follow(reader, world="dice", kinds=1, variants=2))
    assert linked != first
    assert label(follow(reader)) == first
    assert label(follow(reader, world="dice", kinds=1, variants=2)) == linked
    assert label(reader.use(f"Back to {first}")) == first


def test_the_browser_is_sent_a_recipe_before_its_homework_is_made(monkeypatch):
    reader, make, made = homework_page(), homework.make, []

    def make_once_sent(recipe):
        made.append(any(recipe.label in each.get("listing", "") for each in sent))
        return make(recipe)

    def reply(send=reader.tab.reply):
        sent.append(json.loads(data := send())["storage"]["record"] or {})
        return data

    sent = []
    monkeypatch.setattr(homework, "make", make_once_sent)
    monkeypatch.setattr(reader.tab, "reply", reply)
    reader.turn(variants=3).use("New numbers").use("Return", True)
    assert made == [True] * 3


def test_a_moving_dial_keeps_no_recipe_and_offers_no_old_download():
    reader = homework_page()
    first = label(reader)
    for variants in (3, 4):
        reader.tell(("turn", {"variants": variants}))
        (offered,) = (part for part in reader.tab.screen().parts() if isinstance(part, Download))
        assert read_recipe(offered.make()).choices.variants == variants
    assert len(reader.visit.work["homework"].versions) == 1
    reader.tell(("use", {"place": reader.place, "name": "Undo"}))
    assert label(reader.settle()) == first
    assert read_recipe(reader.download("Homework and key")).label == first


def test_choosing_no_kind_is_refused_and_can_be_undone():
    reader = homework_page()
    first = label(reader)
    assert "at least one kind" in reader.use("Q-value", False).words
    assert not reader.all(Download)
    assert label(reader.use("Undo")) == first


def test_a_homework_keeps_its_map_when_the_readers_own_changes():
    reader, chosen = homework_page(), recipe("swamp", kinds=("return",), terminals="entry")
    assert label(reader.upload(write_recipe(chosen).encode())) == chosen.label
    work = reader.visit.work
    work["map"].push(mine := Version(links.pack("S . +1")))
    assert label(reader.settle()) == chosen.label
    assert work["map"].own == mine
    assert read_record(work.record())["homework"] == work["homework"].saved


def test_a_refused_file_loses_nothing():
    reader = homework_page(world="table", table=OWN["machine"][1])
    first = label(reader)
    assert "newer Cliffside" in reader.upload(changed(cliffside_homework=2)).words
    assert label(reader) == first


def test_a_recipe_with_too_much_work_is_refused():
    rows = "".join(f"{s},go,{(s + n) % 3000},0.25,1\n" for s in range(3000) for n in range(4))
    large = recipe(("table", links.pack(f"s,a,s',p,r\n{rows}")), questions=20, variants=100)
    assert custom.table_model(large.choices.own_world).size == 3000
    with pytest.raises(MDPError, match="1,666 questions in all"):
        read_recipe(write_recipe(large).encode())


def test_the_recipe_in_the_docs_opens():
    example = re.search("```json\n(.*?)```", (ROOT / "docs/homework.md").read_text("utf-8"), re.S)
    assert read_recipe(example[1].encode()).choices.variants == 30
