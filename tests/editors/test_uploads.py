"""The cases of tests/cases.py on the build page, and mending a file there."""

import json

import pytest

from mdp_core import solve
from mdp_core.files.tables import NOT_A_TABLE
from mdp_ui.editors.column_picker import LABELS
from mdp_ui.worlds import custom, links
from tests.cases import FOREIGN, HEADER, MAPS, TABLES, Case
from tests.pages.visiting import checked, control, press, visit, words


def upload(app, case):
    return checked(app.file_uploader[0].upload("file", case.bytes).run())


def choose(app, columns):
    for label, column in zip((*LABELS, "Ends the episode"), columns, strict=False):
        next(box for box in app.selectbox if box.label == label).set_value(abs(column) - 1)
    app.checkbox[0].set_value(columns[4] < 0)
    return press(checked(app.run()), "Read the table")


def shown_rows(app):
    return [row[1:] for row in app.dataframe[0].value.to_numpy().tolist() if any(row[1:])]


@pytest.mark.parametrize("name", TABLES | MAPS)
def test_the_build_page(name):
    case, kind = (TABLES | MAPS)[name], "map" if name in MAPS else "table"
    app = upload(visit("build", step="grid" if kind == "map" else kind, gamma=case.gamma), case)
    if case.columns:
        assert "Say which column is which" in words(app)
        app = choose(app, case.columns)
    assert case.says in words(app)
    if case.values is None:
        assert kind not in app.query_params
        return
    world = {"map": custom.map_world, "table": custom.table_world}[kind](app.query_params[kind])
    result = solve(world.build(*(dial.default for dial in world.parameters)), case.gamma)
    assert {s: result.values_by_name[s] for s in case.values} == pytest.approx(case.values)
    assert f"is worth {result.values[result.model.start]:.3f}".replace("-", "−") in words(app)


@pytest.mark.parametrize("name", FOREIGN)
def test_a_foreign_file(name):
    assert NOT_A_TABLE in words(upload(visit("build", step="table"), Case(FOREIGN[name])))


@pytest.mark.parametrize("name", ["an unclosed list", "a word in the top row"])
def test_a_faulty_map_in_the_box_or_the_link(name):
    text, says = MAPS[name].data, MAPS[name].says
    assert says in words(checked(visit("build").text_area[0].set_value(text).run()))
    assert says in words(visit("start", world="map", map=links.pack(text)))


def test_a_refused_file_opens_with_all_its_rows():
    app = upload(visit("build", step="table"), TABLES["an open quote"])
    assert [row[1] for row in shown_rows(app)] == ["go", "best", "go"]
    assert "The start, A, is worth 50.000" in words(press(app, "Read it as shown"))


def test_a_file_too_long_to_edit_shows_the_rows_around_its_fault():
    rows = "".join(f"s{i},go,end,1,{'x' if i == 2500 else 1}\n" for i in range(3000))
    app = upload(visit("build", step="table"), Case(HEADER + rows))
    assert "Row 2502: the reward “x”" in words(app)
    assert ["s2500", "go", "end", "1", "x"] in shown_rows(app)


def test_cancel_brings_back_the_draft_that_a_refused_file_displaced():
    app = upload(visit("build", step="table"), Case(HEADER + "mine,go,b,0.9,7"))
    app = choose(upload(app, TABLES["no header"]), (1, 2, 3, 5, 4))
    app = press(press(app, "Choose the columns again"), "Cancel")
    assert shown_rows(app) == [["mine", "go", "b", "0.9", "7"]]


def test_the_start_waits_until_the_table_is_mended():
    app = upload(visit("build", step="table"), Case(HEADER + "a,go,b,1.4,7"))
    assert control(app, "table_start").disabled


def test_a_files_words_stay_text():
    tag = "<img src=x>"
    for text in (f"{tag},b,c,d,e\n{tag},go,b,1,1", f"{tag} x\n{HEADER[:-1]},{tag}\na,go,b,1,1,z"):
        app = upload(visit("build", step="table"), Case(f"note\n{text}"))
        assert tag in words(app)
        assert not any(tag in html.value for html in app.html)


@pytest.mark.parametrize(
    ("name", "row", "column", "text", "worth"),
    [
        ("a matrix with a faulty cell", 7, 1, "1", "32.864"),
        ("a faulty JSON record", 1, 4, "19", "90.000"),
        ("a hash name with no reward", 1, 4, "0", "5.900"),
    ],
)
def test_a_file_mended_in_place_reads_as_a_clean_upload(name, row, column, text, worth):
    app = upload(visit("build", step="table", extra_cost=1), TABLES[name])
    edit = {"edited_rows": {row: {str(column): text}}, "added_rows": [], "deleted_rows": []}
    states = app._tree.get_widget_states()
    states.widgets.add(id=app.dataframe[0].proto.id, string_value=json.dumps(edit))
    app = checked(app._run(states))
    assert f"is worth {worth}" in words(app)
    assert "extra_cost" not in app.query_params
