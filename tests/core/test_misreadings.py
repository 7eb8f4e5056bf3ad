"""The cases of tests/cases.py, through the library and the command line."""

import csv
import io

import numpy as np
import pytest

from mdp_core import MDP, ColumnsError, ModelError, read_map, read_table, solve, write_table
from mdp_core.__main__ import ACCEPTED, main
from mdp_core.files.map_rows import NOT_A_MAP
from mdp_core.files.tables import NOT_A_TABLE, read_saved_table
from mdp_core.files.writing import write_results, write_values, write_workbook
from tests.cases import FOREIGN, HEADER, MAPS, RACECAR, TABLES, TITLES, Case, workbook

CASES = TABLES | MAPS


@pytest.mark.parametrize("name", CASES)
def test_the_library(name):
    case = CASES[name]

    def read():
        if name in MAPS:
            return read_map(case.data).model(slip=0.2)
        return read_table(case.data, columns=case.columns)

    if case.columns:
        with pytest.raises(ColumnsError):
            read_table(case.data)
    if case.values is None:
        with pytest.raises(ModelError) as refusal:
            read()
        assert case.says in str(refusal.value)
        return
    values = solve(read(), case.gamma).values_by_name
    assert {state: values[state] for state in case.values} == pytest.approx(case.values)
    assert case.says in " ".join(read().remarks)


@pytest.fixture
def command(tmp_path, capsys):
    def run(case, *options):
        (tmp_path / "file").write_bytes(case.bytes)
        status = main([str(tmp_path / "file"), "--gamma", str(case.gamma), *options])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", CASES)
def test_the_command_line(name, command):
    case, options = CASES[name], ()
    if case.columns:
        assert "--columns" in command(case)[2]
        options = "--columns", ",".join(map(str, case.columns))
    status, output, notices = command(case, *options)
    assert case.says in notices
    if case.values is None:
        assert (status, output) == (1, "")
        return
    values = {row["state"]: float(row["value"]) for row in csv.DictReader(io.StringIO(output))}
    assert {state: values[state] for state in case.values} == pytest.approx(case.values)


@pytest.mark.parametrize("name", FOREIGN)
def test_a_foreign_file_gets_one_sentence(name, command):
    for read, sentence in ((read_table, NOT_A_TABLE), (read_map, NOT_A_MAP)):
        with pytest.raises(ModelError) as refusal:
            read(FOREIGN[name])
        assert str(refusal.value) == sentence
    assert command(Case(FOREIGN[name]))[2].endswith(f": {ACCEPTED}\n")


@pytest.mark.parametrize("table", [HEADER + "S,go,G,1,2\n" * 500, RACECAR, "S,go,G,1,2"], ids=len)
def test_a_table_is_not_a_map(table):
    with pytest.raises(ModelError, match="This is not a map"):
        read_map(table, max_side=40)


def test_a_map_is_not_a_table():
    with pytest.raises(ModelError, match="not a table"):
        read_table("S . . +1 +2\n. # . -1 -2")


@pytest.mark.parametrize(
    "columns", ["Von,Aktion,Nach,W,Lohn", ["von", "AKTION", 3, "5", " Lohn"], "1,2,3,5,4"]
)
def test_columns_by_name_or_position(columns):
    rows = [["Plan B"], [], ["Von", "Aktion", "Nach", "Lohn", "W"], ["a", "los", "b", 7, 1]]
    for file in ("\n".join(";".join(map(str, row)) for row in rows), workbook([["x"]], rows)):
        assert list(read_table(file, columns=columns).rows()) == [("a", "los", "b", 1, 7)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("1,2,3", "Give five columns"),
        ("1,2,3,4,6", "no column “6” to use as reward"),
        ("0,1,2,3,4", "no column “0” to use as state"),
        ("1,2,3,4,prize", "no column “prize”"),
        ("1,2,2,4,5", "“2” is given twice"),
    ],
)
def test_wrong_columns(columns, message):
    with pytest.raises(ColumnsError, match=message):
        read_table(HEADER + "a,go,b,1,1", columns=columns)


def test_a_done_column_can_be_switched_off():
    text = "s,a,s',p,r,done\nx,go,x,1,5,1"
    assert read_table(text, columns=np.arange(1, 6)).states == ("x", "end")
    assert read_table(text, columns="1,2,3,4,5,0").states == ("x",)


def test_the_other_sheets_are_named():
    book = workbook([["Notes"]], [TITLES, ["a", "go", "b", 1, 1]], [TITLES])
    assert "Read the sheet “Sheet1”, and not “Sheet”, “Sheet2”." in read_table(book).remarks


@pytest.mark.parametrize(
    ("text", "reward"),
    [
        *[("1 1/2", 1.5), ("-1½", -1.5), ("1 ¾", 1.75), ("½%", 0.005), ("1 000", 1000)],
        *[("$5", 5), ("-$5", -5), ("$-5", -5), ("(5 €)", -5), ("１２", 12), ("1 000/4", 250)],
        *[("80 percent", 0.8), ("80 Per Cent", 0.8), ("-2.5per cent", -0.025), ("percent", None)],
        *[(text, None) for text in ("10³", "²", "1₂", "①", "1$5", "1 5", "--5", "(-5)", "1 3/2")],
        *[(text, None) for text in ("1/2/3", "1_0", "0x10", "½½", "1.5½", "5%%", "1e", "-")],
    ],
)
def test_a_number_is_read_whole_or_refused(text, reward):
    if reward is None:
        with pytest.raises(ModelError, match="Row 2: the reward"):
            read_table(f"{HEADER}a,go,b,1,{text}")
    else:
        assert read_table(f"{HEADER}a,go,b,1,{text}").reward[0] == reward


@pytest.mark.parametrize(
    ("text", "is_date"),
    [
        *[(text, True) for text in ("3-Jan", "Jan-03", "01. Mrz", "1/3/2027", "03.01.27")],
        *[(text, True) for text in ("2027-01-03 00:00:00", "3-Jan-27")],
        *[(text, False) for text in ("80 points", "3 marks", "5-ish", "max-1", "0.5.1", "1/2/3")],
        *[(text, False) for text in ("10 dollars", "2 decimals", "1-0-5", "40 may")],
    ],
)
def test_only_a_date_is_called_a_date(text, is_date):
    with pytest.raises(ModelError) as refusal:
        read_table(f"{HEADER}a,go,b,1,{text}")
    assert ("is a date" in str(refusal.value)) == is_date


ODD_NAMES = [
    ("#A", "old", "1.0", 1, 50),
    ("A", "'＝x", "1", 1, 1.234),
    ("1", "a;'=1", "a;=1+2;", 0.5, 0),
    ("1", "a;'=1", "=x", 0.5, 0),
]
#: As commit 1b4ee1b wrote them.
FORMAT_1 = (
    HEADER + "#A,old,1.0,1,50\nA,'＝x,1,1,1.234\n1,a;'=1,a;=1+2;,0.5,0\n1,a;'=1,'=x,0.5,0\n",
    HEADER.replace("\n", ",q,value,best_actions\n") + "#A,old,1.0,1,50,50,50,old\n"
    "A,'＝x,1,1,1.234,1.234,1.234,'＝x\n1,a;'=1,a;=1+2;,0.5,0,0,0,a;'=1\n"
    "1,a;'=1,'=x,0.5,0,0,0,a;'=1\n",
)


@pytest.mark.parametrize("text", FORMAT_1, ids=["table", "results"])
def test_format_1_reads_as_it_always_did(text):
    assert list(read_table(text.encode("utf-8-sig")).rows()) == ODD_NAMES
    assert list(read_saved_table(text).rows()) == ODD_NAMES


def test_a_link_gains_no_new_meaning():
    assert list(read_saved_table("s,a,s',p,r,cost,done\nx,go,x,1,5,2,1").rows()) == [
        ("x", "go", "x", 1, 5)
    ]


def test_odd_names_are_saved_with_their_format():
    solution = solve(MDP.from_rows(ODD_NAMES), 0.9)
    for file in (write_table(solution.model), write_results(solution), write_workbook(solution)):
        assert list(read_table(file).rows()) == ODD_NAMES
    assert write_table(read_table(HEADER + "=a,go,b,1,2")) == HEADER + "'=a,go,b,1,2\n"
    with pytest.raises(ModelError, match="format “3” needs a newer"):
        read_table(write_table(solution.model).replace(",2\n", ",3\n"))


@pytest.mark.parametrize(
    "name",
    ["\t=1", "\r=1", "\n=1", " =1", "＝1", "＋1x", "－1x", "＠x", "a;=1+2;", "a\t@x", 'a;"=1'],
)
def test_no_spreadsheet_finds_a_formula_in_a_download(name):
    solution = solve(MDP.from_rows([("a", name, name, 1, 1)]), 0.9)
    for text in (write_table(solution.model), write_results(solution), write_values(solution)):
        for separator in ",;\t":
            cells = [
                c for row in csv.reader(io.StringIO(text, ""), delimiter=separator) for c in row
            ]
            assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝＋－＠"))]
