"""The build page, links that carry a world, and names that must stay text."""

import base64
import csv
import gc
import io
import json
import weakref
import zlib

import pytest

from mdp_core import ModelError, read_map
from mdp_core.files.writing import write_results, write_workbook
from mdp_core.grid import Cell
from mdp_ui import cache
from mdp_ui.editors import painting
from mdp_ui.session import course
from mdp_ui.worlds import custom, links
from mdp_ui.worlds.setting import Setting
from tests.cases import HEADER
from tests.pages.visiting import (
    GENERAL_VIEWS,
    checked,
    choose_world,
    click,
    control,
    dials,
    films,
    markup,
    press,
    revisit,
    visit,
    words,
)


def upload(app, text):
    return checked(app.file_uploader[0].upload("table.csv", text.encode()).run())


def chain(length):
    return HEADER + "".join(f"s{i},go,s{i + 1},1,{i * 7919 % 1000}\n" for i in range(length))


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
    assert f"Best possible average {value}" in words(
        visit("start", world=kind, slip=0, gamma=0.9, **{kind: packed})
    )


def test_a_typed_map_travels_in_the_link():
    app = checked(visit("build", slip=0).text_area[0].set_value("S . +2").run())
    assert "1.800" in words(visit("bellman", **app.query_params))


def test_a_faulty_map_keeps_the_text_and_the_last_good_world():
    app = checked(visit("build").text_area[0].set_value("S +2").run())
    good = app.query_params["map"]
    checked(app.text_area[0].set_value("S . .\n. 5\n. . .").run())
    assert "Row 2 of the map has 2 cells" in words(app)
    assert (app.text_area[0].value, app.query_params["map"]) == ("S . .\n. 5\n. . .", good)
    assert press(app, "Undo").text_area[0].value.split() == ["S", "+2"]
    assert "2.854" in words(press(app, "Undo"))


def test_starting_from_a_world_takes_its_rules_along():
    app = checked(control(visit("build"), "start_from").set_value("Volcano crossing").run())
    assert "13.776" in words(visit("start", **app.query_params))


def test_painting():
    grid = read_map("S .\n. 5")
    assert painting.paint(grid, [(1, 0), (0, 1)], painting.START) == read_map(". S\n. 5")
    assert painting.paint(grid, [(0, 0), (0, 1), (5, 5)], Cell("wall")) == read_map("S #\n. 5")
    assert painting.resize(read_map(". .\n5 S"), 1, 3) == read_map(". S .")
    with pytest.raises(ModelError, match="r1c1 is the start"):
        painting.paint(grid, [(0, 0)], Cell("wall"))


def test_a_faulty_upload_keeps_the_last_good_table():
    app = upload(visit("build", step="table"), HEADER + "a,go,b,0.999,7")
    assert "rescaled to sum to 1: a / go" in words(app)
    good = app.query_params["table"]
    assert "Row 2: the probabilities for state a" in words(upload(app, HEADER + "a,go,b,0.9,7"))
    assert app.query_params["table"] == good


def test_loading_an_example_over_a_table_can_be_undone():
    app = upload(visit("build", step="table", step_cost=1), HEADER + "a,go,b,1,7")
    checked(control(app, "example").set_value("A template").run())
    assert "The start, a, is worth 7.000" in words(press(app, "Undo"))


def test_loading_an_example_over_a_draft_can_be_undone():
    app = upload(visit("build", step="table"), HEADER + "a,go,b,0.5,7")
    checked(control(app, "example").set_value("A template").run())
    assert "sum to 0.5" in words(press(app, "Undo"))
    assert "sum to 0.5" not in words(press(app, "Redo"))


def test_the_chosen_start_travels_in_the_link():
    app = checked(control(visit("build", step="table"), "table_start").set_value("worn").run())
    assert "Best possible average 21.429" in words(visit("start", **app.query_params))


def test_a_large_table_stays_with_its_owner_and_says_so():
    app = upload(visit("build", step="table"), chain(9999))
    assert "too large for the link" in words(app)
    assert app.query_params["table"].startswith("id.")
    assert "doesn't carry its table" in words(visit("start", **app.query_params))
    assert "10,001 states" in words(upload(app, chain(10_000)))


BOMB = "1." + base64.urlsafe_b64encode(zlib.compress(b"S" + b" " * 30_000_000)).decode()


@pytest.mark.parametrize(
    "packed",
    ["junk", "1.é", links.pack("S . 1")[:-3], BOMB, "1." + "A" * 9000, links.pack(". .")],
    ids=range(6),
)
def test_a_damaged_link_is_explained(packed):
    app = visit("start", world="map", map=packed)
    for _ in range(3):
        assert "can't be opened" in words(checked(app.run()))
        assert not films(app)
    assert "2.854" in words(choose_world(app, "cliff"))
    assert 'role="alert"' not in markup(app)
    assert not app.query_params


@pytest.mark.parametrize("page", course.BY_NAME)
@pytest.mark.parametrize("world", ["table", "tabl"])
def test_a_missing_world_is_named_on_every_page(page, world):
    app = checked(visit(page, world=world).run())
    assert "doesn't carry its table" in words(app) or "no world called “tabl”" in words(app)
    assert app.query_params["world"] == world


def test_the_sample_is_not_called_the_readers_own():
    assert "A machine that wears out" in words(visit("build", step="table"))


@pytest.mark.parametrize("write", [write_results, write_workbook])
def test_results_upload_as_what_they_were(write):
    setting = Setting.default(custom.sample_world()).but(extra_cost=1, gamma=0.8)
    file = write(setting.solution, setting.parameters)
    app = visit("build", step="table", extra_cost=1)
    app.file_uploader[0].upload("results", file.encode() if isinstance(file, str) else file).run()
    assert f"is worth {setting.start_value:.3f}" in words(app)
    assert "results for a discount of 0.8" in words(app)


def test_a_policy_outlasts_try_this_and_a_change_of_world():
    app = visit("evaluation", world="gambler", step="loss", policy="own")
    checked(control(app, "own_24").set_value("stake 3").run())
    made = dict(app.query_params)
    press(app, "Wander at random between two corners")
    choose_world(app, "gambler")
    assert words(revisit(app, world="gambler", step="loss", policy="own")).count("capital 25")
    assert app.query_params["own"] == made["own"] == "24.2"
    assert "loses nothing" in words(press(app, "Undo"))
    assert "loses most" in words(press(app, "Redo"))


@pytest.mark.parametrize(("page", "step"), GENERAL_VIEWS)
def test_names_stay_text(page, step):
    a, b, go = "<i id=x>$x$", "[x](y) *x*", "`<u>`:red[x]"
    file = io.StringIO()
    csv.writer(file).writerows([(a, go, b, 0.5, 1), (a, go, a, 0.5, 0), (a, "stop", "<s>", 1, 0)])
    app = visit(page, step=step, world="table", table=links.pack(HEADER + file.getvalue()))
    drawn = json.dumps([film["frames"] for film in films(app)])
    assert not any(tag in markup(app) + drawn for tag in ("<i id", "<u>", "<s>"))
    assert not any(
        name in block.value for block in [*app.markdown, *app.latex] for name in (a, b, go)
    )
    labels = [button.label for button in app.button]
    labels += [option for control in app.segmented_control for option in control.options]
    assert all(label.count("`") >= 2 and "`` " in label for label in labels if "<u>" in label)
    assert all("` " in label for label in labels if "[x](y)" in label)


@pytest.mark.parametrize(
    ("page", "world", "shared"),
    [
        ("bellman", "tram", "world=tram&gamma=0.5&step=check"),
        ("dice", "map", "gamma=0.5&step=play"),
    ],
)
def test_a_shared_link_leaves_out_worlds_that_it_does_not_show(page, world, shared):
    app = click(visit(page, world=world, gamma=0.5, map=links.pack("S 1"), present="true"), "share")
    assert app.code[0].value.endswith(f"/{page}?{shared}")


def test_a_visit_holds_no_model_once_its_run_is_over():
    app = upload(visit("build", step="table"), chain(3000))
    model = weakref.ref(custom.table_model(app.session_state["visit"].work["table"].own.good))
    for shared in (custom._tables, cache._results):
        shared.clear()
    gc.collect()
    assert model() is None
    assert "The start, s0" in words(checked(app.run()))


@pytest.mark.parametrize(("kind", "step"), [("map", "grid"), ("table", "table")])
def test_a_title_and_a_story_travel_in_the_link_and_stay_text(kind, step):
    app = visit("build", step=step)
    checked(
        app.text_input(f"{'cliff' if kind == 'map' else kind}_title").set_value("<i>Mine").run()
    )
    checked(app.text_input(f"{kind}_story").set_value("It is <b>, and short.").run())
    link = app.session_state["visit"].address.only(("world", kind))
    for page in ("start", "exercises", "transitions"):
        shown = markup(visit(page, **link))
        assert "&lt;i&gt;Mine" in shown
        assert "It is &lt;b&gt;, and short." in shown
        assert "<i>Mine" not in shown


def test_the_maps_text_and_the_choice_of_book_follow_each_other():
    app = visit("build", terminals="exit")
    assert app.text_area("map_text").value.endswith("terminals: exit")
    checked(app.text_area("map_text").set_value("S +1\nterminals: entry_and_step").run())
    assert dials(app)["terminals"]["value"] == "entry_and_step"
    checked(app.number_input("columns").set_value(3).run())
    assert app.text_area("map_text").value.endswith("terminals: entry_and_step")
