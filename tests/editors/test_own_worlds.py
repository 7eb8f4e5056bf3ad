"""Links that carry a world, and names that must stay text."""

import base64
import csv
import gc
import io
import weakref
import zlib

import pytest

from mdp_ui import cache
from mdp_ui.session import course
from mdp_ui.stage.parts import Link, Markdown
from mdp_ui.stage.patches import as_json
from mdp_ui.stage.pictures import Pictures
from mdp_ui.worlds import custom, links
from tests.cases import HEADER
from tests.editors.editing import chain, with_map, with_table
from tests.pages.visiting import Reader, views


@pytest.mark.parametrize(
    ("kind", "packed", "value"),
    [
        ("map", "1.eNoLVqjTNlLQNjTgUlYAQq7inMwCK4XEvEqFlMyi1OSSzPw8LgCfwQn9", "11.000"),
        (
            "table",
            "1.eNorLkksSdVJTC7JzM_TyUutKIkvBosUFOUnJSZl5mSWVOoUpZYnFqVwHV6pk56vk5qXomOoY8wFAIvCFVY",
            "3.000",
        ),
    ],
)
def test_format_1_links_open_for_ever(kind, packed, value):
    reader = Reader("start", world=kind, slip=0, gamma=0.9, **{kind: packed})
    assert f"Best possible average {value}" in reader.words


def test_a_typed_map_travels_in_the_link():
    assert "1.800" in Reader("bellman", **with_map("S . +2", slip=0).address).words


def test_the_chosen_start_travels_in_the_link():
    reader = with_table().use("Start state", "worn")
    assert "Best possible average 21.429" in Reader("start", **reader.address).words


def test_the_lessons_run_on_the_world_that_was_built():
    reader = with_table(HEADER + "a,go,b,1,7")
    assert 'data-page="start" data-world="table">Take this world' in reader.markup
    assert "Best possible average 7.000" in reader.do("open", page="start", world="table").words
    assert "The start, a, is worth 7.000" in reader.do("open", page="build").words


def test_a_large_table_stays_with_its_owner_and_says_so():
    reader = with_table(chain(2100))
    assert "too large for the link" in reader.words
    assert reader.address["table"].startswith("id.")
    assert "doesn't carry its table" in Reader("start", **reader.address).words
    assert "The start, s0" in reader.reload().words


@pytest.mark.slow
def test_the_most_states_that_the_app_takes():
    assert "The start, s0" in with_table(chain(9999)).words
    assert "10,001 states" in with_table(chain(10_000)).words


BOMB = "1." + base64.urlsafe_b64encode(zlib.compress(b"S" + b" " * 30_000_000)).decode()


@pytest.mark.parametrize(
    "packed",
    ["junk", "1.é", links.pack("S . 1")[:-3], BOMB, "1." + "A" * 9000, links.pack(". .")],
    ids=range(6),
)
def test_a_damaged_link_is_explained(packed):
    reader = Reader("start", world="map", map=packed)
    assert "can't be opened" in reader.send("rest").words
    assert not reader.all(Pictures)
    assert "2.854" in reader.do("open", world="cliff").words
    assert "can't be opened" not in reader.words
    assert not reader.address


@pytest.mark.parametrize("page", course.BY_NAME)
@pytest.mark.parametrize("world", ["table", "tabl"])
def test_a_missing_world_is_named_on_every_page(page, world):
    reader = Reader(page, world=world)
    assert "doesn't carry its table" in reader.words or "no world called “tabl”" in reader.words
    assert reader.address["world"] == world


def test_a_policy_outlasts_a_change_of_world_and_a_reload():
    reader = Reader("evaluation", world="gambler", step="loss", policy="own")
    reader.use("Its action", "stake 3").do("open", world="corners")
    reader = reader.reload("evaluation?world=gambler&step=loss&policy=own")
    assert reader.address["own"] == "24.2"
    assert "loses nothing" in reader.use("Undo").words
    assert "loses most" in reader.use("Redo").words


@pytest.mark.parametrize(("page", "step"), [v for v in views() if not course.BY_NAME[v[0]].world])
def test_names_stay_text(page, step):
    a, b, go = "<i id=x>$x$", "[x](y) *x*", "`<u>`:red[x]"
    file = io.StringIO()
    csv.writer(file).writerows([(a, go, b, 0.5, 1), (a, go, a, 0.5, 0), (a, "stop", "<s>", 1, 0)])
    reader = Reader(page, step=step, world="table", table=links.pack(HEADER + file.getvalue()))
    drawn = as_json([part.frame.figures for part in reader.all(Pictures)]).decode()
    assert not any(tag in reader.markup + drawn for tag in ("<i id", "<u>", "<s>"))
    article, notes = reader.article, [part.text for part in reader.all(Markdown)]
    markdown = " ".join([article.introduction, article.more, article.proof, *notes])
    assert not any(name in markdown for name in (a, b, go))


@pytest.mark.parametrize(
    ("page", "world", "shared"),
    [
        ("bellman", "tram", "world=tram&gamma=0.5&step=check"),
        ("dice", "map", "gamma=0.5&step=play"),
    ],
)
def test_a_shared_link_leaves_out_worlds_that_it_does_not_show(page, world, shared):
    reader = Reader(page, world=world, gamma=0.5, map=links.pack("S 1"), present="true")
    assert reader.do("share").all(Link)[0].address.endswith(f"/{page}?{shared}")


def test_a_visit_holds_no_model_once_it_has_been_answered():
    reader = with_table(chain(300))
    model = weakref.ref(custom.table_model(reader.visit.work["table"].own.good))
    for shared in (custom._tables, cache._results, reader.parts):
        shared.clear()
    gc.collect()
    assert model() is None
    assert "The start, s0" in reader.send("rest").words


@pytest.mark.parametrize(("kind", "step"), [("map", "grid"), ("table", "table")])
def test_a_title_and_a_story_travel_in_the_link_and_stay_text(kind, step):
    reader = (
        Reader("build", step=step).use("Title", "<i>Mine").use("Story", "It is <b>, and short.")
    )
    for page in ("start", "exercises", "transitions"):
        shown = Reader(page, world=kind, **{kind: reader.address[kind]}).markup
        assert "&lt;i&gt;Mine" in shown
        assert "It is &lt;b&gt;, and short." in shown
        assert "<i>Mine" not in shown
