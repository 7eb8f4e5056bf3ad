"""Tables and maps as people save them."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdp_core import MDP, ModelError, read_map, read_table, solve, write_map, write_table
from mdp_core.files.writing import write_results, write_workbook
from tests.cases import HEADER, workbook

ROWS = [
    ("working", "run", "working", 0.75, 4),
    ("working", "run", "worn", 0.25, 4),
    ("worn", "run", "worn", 0.5, 2.5),
    ("worn", "run", "broken", 0.5, -6),
    ("worn", "repair", "working", 1, -3),
]
CLEAN = HEADER + "".join(",".join(map(str, row)) + "\n" for row in ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n")


SAVED = {
    "clean": CLEAN.encode(),
    "European Excel": (
        "Upkeep;;;;\r\n;;;;\r\n" + EUROPEAN.replace("next_state", "Next State") + ";;;;"
    ).encode("utf-8-sig"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "separator hint": ("sep=;\n" + EUROPEAN).encode(),
    "padded": CLEAN.replace(",", " ,\u00a0").upper().replace(HEADER, "").lower().encode(),
    "spaces": CLEAN.replace(",", "   ").encode(),
    "Markdown": (
        "|" + CLEAN.replace(",", " | ").replace("\n", "|\n|---|---|---|---|---|\n|")
    ).encode(),
    "quoted decimal comma": CLEAN.replace("2.5", '"2,5"').encode(),
    "typed": "s\ta\ts′\tr\tp\nworking \trun\tworking\t+4\t3/4\nworking\trun\tworn\t+4\t¼\n\n"
    "worn\trun\tworn\t2.5\t50%\nworn\trun\tbroken\t−6\t50 %\n"
    "worn\trepair\t working\t(3)\t1".encode(),
    "workbook": workbook([["Notes"]], [["Upkeep"], [], HEADER.strip().split(","), *ROWS]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_table(form):
    assert list(read_table(SAVED[form]).rows()) == ROWS


def test_the_machine_is_solved():
    solution = solve(read_table(CLEAN), 0.9)
    assert solution.values == pytest.approx([27.142857, 21.428571, 0])
    assert solution.to_frame()["best_actions"].tolist() == ["run", "repair", ""]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ("NA", "None", "007")),
        ("utf-8", ("1.0", "1", "मशीन")),
        ("cp1252", ("très usé", "réparer", "crème")),
        ("cp1251", ("работает", "ремонт", "сломан")),
        ("cp932", ("稼働中", "修理する", "故障")),
    ],
)
def test_names_stay_as_typed(encoding, names):
    assert next(read_table(f"{HEADER}{','.join(names)},1,0".encode(encoding)).rows())[:3] == names


@pytest.mark.parametrize(
    ("rows", "reward"),
    [
        ('a,b,c,0.5,"1,250"\na,b,d,0.5,0', 1250),
        ("a,b,c,1,1.250", 1.25),
        ('a,b,c,1,"1.234,5"', 1234.5),
        ('a,b,c,1,"1,234,567"', 1234567),
        ('a,b,c,"0,5","1,250"\na,b,d,"0,5",0', 1.25),
        ("a,b,c,1,-1.5E2", -150),
    ],
)
def test_thousands_and_decimals(rows, reward):
    assert read_table(HEADER + rows).reward[0] == reward


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLEAN.replace("0.25", "0.15"),
            "Rows 2, 3: .* state working, action run sum to 0.9, not 1",
        ),
        ("Title\n\n" + CLEAN.replace("2.5", ""), "Row 6: the reward is empty"),
        (CLEAN.replace("2.5", "inf"), "Row 4: the reward “inf” is not a finite"),
        (CLEAN.replace("2.5", "1e999"), "Row 4: the reward “1e999” is not a finite"),
        (CLEAN.replace("0.75", "NaN"), "Row 2: the probability “NaN”"),
        (CLEAN.replace("0.75", "1/0"), "Row 2: .* divides by zero"),
        (
            CLEAN.replace("0.75", "-0.75"),
            "Row 2: the probability for state working, action run must be between 0 and 1",
        ),
        (CLEAN.replace("2.5", "2,5"), "Row 4 has more cells than the table has columns"),
        (CLEAN.replace("broken", " "), "Row 5: the next_state is empty"),
        (CLEAN.replace("reward", "prize"), "Row 1: no column was recognised as reward"),
        (CLEAN.replace("reward", "reward,r"), "more than one column means reward"),
        (HEADER + 'a,b,c,1,"1,250"', "Row 2: .* ambiguous. Write 1250 or 1,2500"),
        (EUROPEAN.replace("-6", "1.250"), "Row 5: .* ambiguous"),
        (HEADER + "a,b,c,2027-01-03,0", "Row 2: .* is a date"),
        (HEADER + '"' + "x" * 200_000, "quotation mark"),
        (HEADER, "no rows"),
        ("", "is empty"),
        (b"PK\x03\x04 damaged", "workbook can't be opened"),
        (bytes(range(256)) * 9, "not a table"),
    ],
    ids=lambda value: "" if len(value) > 70 else None,
)
def test_faults_are_named_with_their_place(text, message):
    with pytest.raises(ModelError, match=message):
        read_table(text)


def test_names_that_look_the_same_are_the_same():
    model = read_table(HEADER + "café x,go,cafe\u0301\u00a0x,0.5,6-\ncafé  x,go,Café x,0.5,0\n```")
    assert model.states == ("café x", "Café x")
    assert model.reward[0] == -6


def test_rescaling_and_terminal_states_are_reported():
    thirds = read_table(HEADER + "a,go,a,0.333,0\na,go,b,0.333,0\na,go,c,0.333,0")
    assert thirds.probability == pytest.approx([1 / 3] * 3)
    assert "b, c." in thirds.remarks[0]
    assert "a / go (was 0.999)" in thirds.remarks[1]
    assert not read_table(HEADER + "a,go,a,0.7,0\na,go,b,0.2,0\na,go,c,0.1,0").rescaled


def test_oversized_input_is_refused():
    with pytest.raises(ModelError, match="the limit is 1 MB"):
        read_table(b" " * 2**21, limit=2**20)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(6 * 2**20))
    with pytest.raises(ModelError, match="unpacks to 6 MB"):
        read_table(bomb.getvalue(), limit=2**20)


def test_a_workbook_is_read_to_its_last_column_or_refused():
    assert read_map(workbook([["S", *["."] * 98, 5]])).width == 100
    with pytest.raises(ModelError, match="far-off cells"):
        read_table(workbook([{16_000: 1}] * 100), limit=2**20)


NAMES = st.text("ab70'=+-@＝,;|\"#é字 .\n", min_size=1, max_size=5).filter(lambda n: n == n.strip())


@given(st.lists(NAMES, min_size=3, max_size=3), st.floats(0.001, 0.999), st.floats(-1e9, 1e9))
def test_what_downloads_uploads_again(names, chance, reward):
    a, b, action = names
    model = MDP.from_rows([(a, action, b, chance, reward), (a, action, a, 1 - chance, 1.234)])
    solution = solve(model, 0.5)
    for file in (
        write_table(model).encode("utf-8-sig"),
        write_results(solution),
        write_workbook(solution),
    ):
        assert list(read_table(file).rows()) == list(model.rows())


def test_a_download_keeps_its_start():
    again = read_table(write_table(read_table(CLEAN, start="worn")))
    assert again.states[again.start] == "worn"


def test_names_are_never_formulas():
    solution = solve(MDP.from_rows([("=1+1", "@go", "-1", 1, -2)]), 0.9)
    assert write_results(solution).splitlines()[1] == "'=1+1,'@go,-1,1,-2,-2,-2,'@go,0.9,2"
    book = openpyxl.load_workbook(io.BytesIO(write_workbook(solution)))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {
        "s",
        "n",
        "inlineStr",
    }
    assert book["Values"]["A2"].value == "=1+1"


MAP = "S . ~-2\n. # +1.5\n"


@pytest.mark.parametrize(
    "form",
    [
        "s\t\t~−2\r\n\t#\t1,5\r\n",
        "My maze\n\n  S  .  ~-2\n\n  .  #  3/2",
        "S;.;~-2;\n.;#;1,5;\n;;;".encode("utf-8-sig"),
        "S,.,~-2\n.,#,1.5".encode("utf-16"),
        workbook([["S", None, "~-2"], [None, "#", 1.5]]),
    ],
    ids=range(5),
)
def test_every_form_gives_the_same_map(form):
    assert read_map(form) == read_map(MAP)


@pytest.mark.parametrize(
    "form", ["SFH\nFFG", "sfh\nffg", "S F H\nF F G", 'desc = ["SFH",\n "FFG"]']
)
def test_frozen_lake_letters(form):
    assert read_map(form) == read_map("S . 0\n. . +1")


@pytest.mark.parametrize(
    "text", [MAP, "S\n.\n1e-7", "S 1.234 1234\nslip: any direction", "S", "# S #"]
)
def test_a_map_reads_back(text):
    assert read_map(write_map(read_map(text))) == read_map(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S . .\n. .\n. . 1", "Row 2 of the map has 2 cells, but row 1 has 3"),
        ("# ~2 1", "no start"),
        ("S . S", "r1c1 and at r1c3"),
        ("S . .\n. x 1", "Cell r2c2: “x”"),
        ("S . wall\n. . 1", "Cell r1c3: “wall”"),
        ("S . nan", "Cell r1c3"),
        ("S" + " ." * 40, "1×41. The limit is 40×40"),
        (" ", "not a map"),
    ],
)
def test_map_faults(text, message):
    with pytest.raises(ModelError, match=message):
        read_map(text, max_side=40)


def test_a_cell_that_pays_on_entry_pays_for_entering_and_not_for_bumping():
    rewards = {row[:2]: row[4] for row in read_map("S ~+5 9").model(0, 1).rows()}
    assert [rewards[move] for move in (("r1c1", "right"), ("r1c2", "up"), ("r1c2", "right"))] == [
        4,
        -1,
        9,
    ]


@pytest.mark.parametrize("name", ["s{}", "{}"])
def test_a_matrix_may_be_wider_than_the_columns_that_are_sampled(name):
    states = [name.format(number) for number in range(300)]
    lines = [f"{s}{',' * (n + 1)}1{',' * (300 - n)}{n}\n" for n, s in enumerate(states)]
    model = read_table(f"stay,{','.join(states)},reward\n{''.join(lines)}")
    assert list(model.rows()) == [(s, "stay", s, 1, n) for n, s in enumerate(states)]


def test_the_two_matrices_in_the_docs_are_one_model():
    text = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")
    one, other = map(read_table, re.findall(r"```matrix\n(.*?)```", text, re.DOTALL))
    assert list(one.rows()) == list(other.rows())
    assert solve(one, 0.9).policy_by_name == {"good": "keep", "bad": "renew"}
