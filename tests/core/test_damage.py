"""Damage a good file. It is refused, or remarked on, or read exactly as it now stands."""

import csv
import io
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_core import ModelError, NotConvergedError, read_map, read_table, time_limit
from mdp_core.grid import Cell
from tests.cases import HEADER, SHEET, TITLES, tampered, workbook

TABLE = HEADER + (
    "working,run,working,0.75,4\nworking,run,worn,0.25,4\nworn,run,worn,0.5,2.5\n"
    "worn,run,7,0.5,-6\nworn,repair,working,1,-30\n7,sell,end,1,12\n"
)
MAP = "+10 . . -1\n. # ~-2 .\nS . . +2.5\n"
CHARACTERS = "ab07.-+/#\"',;|\t \n~S*³"
CELLS = ["", "x", "wall", "#", "# note", "0", "1", "-", '"', "two words", "1,5", "1 5", "nan"]
more_examples = settings(max_examples=settings().max_examples * 8 // 3)


@st.composite
def damaged(draw, text, separator):
    if draw(st.booleans()):
        place, cut = draw(st.integers(0, len(text) - 1)), draw(st.integers(0, 1))
        return text[:place] + draw(st.sampled_from(["", *CHARACTERS])) + text[place + cut :]
    rows = [line.split(separator) for line in text.splitlines()]
    row = draw(st.sampled_from(rows))
    row[draw(st.integers(0, len(row) - 1))] = draw(st.sampled_from(CELLS))
    return "\n".join(map(separator.join, rows))


def number(text):
    """What a person would make of it. This shares no code with the readers."""
    text = re.sub(r"^([+-]) ", r"\1", text.strip().removeprefix("'").replace("\t", " "))
    text = re.sub(r"^(.+)-$", r"-\1", text.replace(",", "."))
    top, _, bottom = text.partition("/")
    return float(Fraction(top.strip()) / Fraction(bottom.strip() or 1))


@pytest.mark.parametrize("separator", ",;\t ")
@more_examples
@given(data=st.data())
def test_a_damaged_table(separator, data):
    text = data.draw(damaged(TABLE.replace(",", separator), separator))
    try:
        model = read_table(text)
    except ModelError:
        return
    if model.file_remarks or model.rescaled:
        return
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = [[cell.strip() for cell in row] for row in lines if "".join(row).strip()][1:]
    assert not any(cell for row in rows for cell in row[5:])
    described = [(*row[:3], number(row[3]), number(row[4])) for row in rows]
    assert sorted(model.rows()) == sorted(row for row in described if row[3])


@pytest.mark.parametrize("separator", ",;\t ")
@more_examples
@given(data=st.data())
def test_a_damaged_map(separator, data):
    text = data.draw(damaged(MAP.replace(" ", separator), separator))
    try:
        grid = read_map(text)
    except ModelError:
        return
    if any("digit" not in remark for remark in grid.remarks):
        return

    def cell(word):
        if kind := {".": "floor", "#": "wall", "S": "start"}.get(word):
            return Cell(kind)
        return Cell("floor" if word[0] == "~" else "terminal", number(word.removeprefix("~")))

    lines = [line for line in text.splitlines() if line.strip(separator + " \t")]
    rows = (line.replace('"', "").split(separator.strip() or None) for line in lines)
    described = [[cell(word.strip()) for word in row if word.strip()] for row in rows]
    assert list(map(list, grid.cells)) == described


def test_a_very_wide_table_with_no_header():
    model = read_table("a,go,b,1,1" + ",x" * 300_000, columns="1,2,3,4,5")
    assert list(model.rows()) == [("a", "go", "b", 1, 1)]
    assert model.remarks[0].endswith("and 299,980 more.")


SMALL = workbook([TITLES, ["a", "go", "b", 1, 1]])


@pytest.mark.parametrize(
    ("part", "place", "stuffing", "message"),
    [
        ("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 1_000_000, "too many styles"),
        ("xl/workbook.xml", b"</sheets>", b"<x/>" * 200_000, "too many styles or names"),
        (SHEET, b"</row>", b"<c/>" * 1_000_000, "too many cells"),
        (SHEET, b"</sheetData>", b'<row r="999999999"/>', "far-off cells"),
        (SHEET, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]>', "can't be opened"),
    ],
    ids=range(5),
)
def test_a_small_workbook_never_becomes_a_large_job(part, place, stuffing, message):
    with pytest.raises(ModelError, match=message):
        read_table(tampered(SMALL, part, place, stuffing + place), limit=2**21)


@pytest.mark.parametrize(
    ("read", "data"), [(read_table, TABLE), (read_table, SMALL), (read_map, MAP), (read_map, SMALL)]
)
def test_the_time_limit_stops_every_reader(read, data):
    with time_limit(-1), pytest.raises(NotConvergedError, match="smaller file"):
        read(data)
