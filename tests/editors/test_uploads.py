"""The cases of tests/cases.py on the build page, and mending a file there."""

import json

import pytest

from mdp_core import solve
from mdp_core.files.tables import NOT_A_TABLE
from mdp_ui.editors.column_picker import LABELS
from mdp_ui.stage.parts import Download, Grid
from mdp_ui.worlds import custom, links
from tests.cases import FOREIGN, HEADER, MAPS, TABLES, Case
from tests.editors.editing import shown_rows, type_into, with_map, with_table
from tests.pages.visiting import Reader

GOOD = HEADER + "a,go,b,1,7"


def choose(reader, columns):
    for label, column in zip(LABELS.values(), columns, strict=False):
        reader.use(label, str(abs(column)))
    return reader.use("The rewards are costs", columns[4] < 0).use("Read the table")


@pytest.mark.parametrize("name", TABLES | MAPS)
def test_the_build_page(name):
    case, kind = (TABLES | MAPS)[name], "map" if name in MAPS else "table"
    reader = Reader("build", step="grid" if kind == "map" else kind, gamma=case.gamma)
    reader.upload(case.bytes)
    if case.columns:
        assert "Say which column is which" in reader.words
        choose(reader, case.columns)
    assert case.says in reader.words
    if case.values is None:
        assert kind not in reader.address
        return
    world = {"map": custom.map_world, "table": custom.table_world}[kind](reader.address[kind])
    result = solve(world.build(*(dial.default for dial in world.parameters)), case.gamma)
    assert {s: result.values_by_name[s] for s in case.values} == pytest.approx(case.values)
    assert f"is worth {result.values[result.model.start]:.3f}".replace("-", "−") in reader.words


@pytest.mark.parametrize("name", FOREIGN)
def test_a_foreign_file_is_refused_until_it_is_cancelled(name):
    reader = with_table(GOOD, Case(FOREIGN[name]).bytes)
    assert NOT_A_TABLE in reader.words
    assert "The start, a, is worth 7.000" in reader.use("Cancel").words


@pytest.mark.parametrize("name", ["an unclosed list", "a word in the top row"])
def test_a_faulty_map_in_the_box_or_the_link(name):
    text, says = MAPS[name].data, MAPS[name].says
    assert says in with_map(text).words
    assert says in Reader("start", world="map", map=links.pack(text)).words


def test_a_faulty_upload_keeps_the_last_good_table():
    reader = with_table(HEADER + "a,go,b,0.999,7")
    assert "rescaled to sum to 1: a / go" in reader.words
    good = reader.address["table"]
    reader.upload(f"{HEADER}a,go,b,0.9,7".encode())
    assert "Row 2: the probabilities for state a" in reader.words
    assert reader.address["table"] == good
    assert reader.find("Start state").is_disabled


def test_a_refused_file_opens_with_all_its_rows():
    reader = with_table(TABLES["an open quote"].bytes)
    assert [row[1] for row in shown_rows(reader)] == ["go", "best", "go"]
    assert "The start, A, is worth 50.000" in reader.use("Read it as shown").words


def test_a_file_too_long_to_edit_shows_the_rows_around_its_fault():
    rows = "".join(f"s{i},go,end,1,{'x' if i == 2500 else 1}\n" for i in range(3000))
    reader = with_table(HEADER + rows)
    assert "Row 2502: the reward “x”" in reader.words
    assert shown_rows(reader)[reader.effects["row"]] == ["s2500", "go", "end", "1", "x"]
    assert "table.csv" not in [each.file_name for each in reader.all(Download)]


def test_cancel_after_several_refused_files_leads_to_the_good_table():
    reader = with_table(GOOD, HEADER + "mine,go,b,0.9,7", TABLES["no header"].bytes)
    choose(reader, (1, 2, 3, 5, 4)).use("Choose the columns again").use("Cancel")
    assert "The start, a, is worth 7.000" in reader.words
    assert "Say which column is which" in reader.use("Undo").words


def test_cancel_brings_back_the_typing_that_a_refused_file_displaced():
    reader = type_into(with_table(GOOD), {0: {3: "0.9"}}).upload(TABLES["no header"].bytes)
    assert shown_rows(reader.use("Cancel")) == [["a", "go", "b", "0.9", "7"]]


def test_a_column_cannot_be_chosen_twice():
    reader = with_table(TABLES["no header"].bytes).use("Reward", "1")
    assert "One column is chosen twice" in reader.words
    assert reader.find("Read the table").is_disabled


def test_a_files_words_stay_text():
    tag = "<img src=x>"
    for text in (f"{tag},b,c,d,e\n{tag},go,b,1,1", f"{tag} x\n{HEADER[:-1]},{tag}\na,go,b,1,1,z"):
        reader = with_table(f"note\n{text}")
        assert tag in reader.words
        assert tag not in reader.markup


@pytest.mark.parametrize(
    ("key", "says"), [("state", "not taken"), ("\ud800", "which column")], ids=[0, 1]
)
def test_half_a_character_in_a_file_is_shown_as_a_question_mark(key, says):
    record = {key: "a\ud800", "action": "go", "next_state": "b", "probability": 1, "reward": 1}
    reader = with_table(json.dumps([record]))
    assert says in reader.words
    assert "a?" in reader.words + str([grid.cells for grid in reader.all(Grid)])


@pytest.mark.parametrize(
    ("name", "row", "column", "text", "worth"),
    [
        ("a matrix with a faulty cell", 7, 1, "1", "32.864"),
        ("a faulty JSON record", 1, 4, "19", "90.000"),
        ("a hash name with no reward", 1, 4, "0", "5.900"),
    ],
)
def test_a_file_mended_in_place_reads_as_a_clean_upload(name, row, column, text, worth):
    reader = type_into(with_table(TABLES[name].bytes, extra_cost=1), {row: {column: text}})
    assert f"is worth {worth}" in reader.words
    assert "extra_cost" not in reader.address
