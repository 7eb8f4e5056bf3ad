"""Painting and typing a map."""

import pytest

from mdp_core import ModelError, read_map
from mdp_core.grid import Cell
from mdp_ui.editors import painting
from tests.editors.editing import with_map
from tests.pages.visiting import Reader


def text_of(reader):
    return reader.find("map text").value


def test_painting():
    grid = read_map("S .\n. 5")
    assert painting.paint(grid, [(1, 0), (0, 1)], painting.START) == read_map(". S\n. 5")
    assert painting.paint(grid, [(0, 0), (0, 1), (5, 5)], Cell("wall")) == read_map("S #\n. 5")
    assert painting.resize(read_map(". .\n5 S"), 1, 3) == read_map(". S .")
    with pytest.raises(ModelError, match="r1c1 is the start"):
        painting.paint(grid, [(0, 0)], Cell("wall"))


def test_a_stroke_takes_the_brush_and_its_reward():
    reader = with_map("S . .", brush="terminal").use("Reward", "−2,5").use("picture", [[0, 2]])
    reader.use("Brush", "bonus").use("Reward", "1/2").use("picture", [[0, 1]])
    assert read_map(text_of(reader)) == read_map("S ~0.5 -2.5")
    assert "r1c1 is the start" in reader.use("picture", [[0, 0]]).words
    assert "The start is worth" in reader.use("Cancel").words


@pytest.mark.parametrize(
    ("box", "text", "rule"),
    [
        ("Rows", "41", "a whole number from 1 to 40"),
        ("Rows", "", "a whole number from 1 to 40"),
        ("Columns", "2.5", "a whole number from 1 to 40"),
        ("Reward", "nan", "a number from -1,000,000 to 1,000,000"),
    ],
)
def test_a_number_that_does_not_fit_changes_nothing(box, text, rule):
    reader = Reader("build", brush="terminal").use(box, text)
    assert reader.effects["notice"] == f"{box} can't be “{text}”. Type {rule}."
    assert (reader.address, reader.visit.work.made) == ({"brush": "terminal"}, {})


def test_rows_and_columns_come_and_go_one_at_a_time():
    reader = with_map("S . +2").use("Add a row").use("Add a row").use("Remove a row")
    assert text_of(reader.use("Remove a column")).split() == ["S", ".", ".", "."]
    assert reader.use("Remove a row").find("Remove a row").is_disabled
    assert reader.use("Columns", "40").find("Add a column").is_disabled


def test_a_faulty_map_keeps_the_text_and_the_last_good_world():
    reader, faulty = with_map("S +2"), "S . .\n. 5\n. . ."
    good = reader.address["map"]
    assert "Row 2 of the map has 2 cells" in reader.use("map text", faulty).words
    assert (text_of(reader), reader.address["map"]) == (faulty, good)
    assert reader.download("Map").decode() == faulty + "\n"
    assert text_of(reader.use("Undo")).split() == ["S", "+2"]
    assert "2.854" in reader.use("Undo").words


def test_the_box_takes_the_largest_map_and_owns_up_to_cutting_more():
    cells = [["~-1.2345678901234567e-05"] * 40 for _ in range(40)]
    cells[0][0], cells[-1][-1] = "S", "7"
    text = "\n".join(map(" ".join, cells))
    assert len(text) < Reader("build").find("map text").longest / 4
    reader = with_map("S +2" + "\n" * 200_000 + ". +9")
    assert "has been cut short" in reader.words
    assert "2.854" in reader.use("Undo").words


def test_starting_from_a_world_takes_its_rules_along():
    reader = Reader("build").use("Start from", "volcano")
    assert "13.776" in Reader("start", **reader.address).words


def test_the_maps_text_and_the_choice_of_book_follow_each_other():
    reader = Reader("build", terminals="exit")
    assert text_of(reader).endswith("terminals: exit")
    reader.use("map text", "S +1\nterminals: entry_and_step")
    assert reader.find("terminals").value == "entry_and_step"
    assert text_of(reader.use("Columns", "3")).endswith("terminals: entry_and_step")
