"""Typing in the table, and downloads that upload again."""

import io
import random
import zipfile

import pytest

from mdp_core import MDP, read_table, solve
from mdp_core.files.writing import write_results
from mdp_ui.editors import downloads, zips
from mdp_ui.stage.parts import Download, Grid
from mdp_ui.worlds import custom
from tests.cases import HEADER
from tests.editors.editing import chain, shown_rows, type_into, with_table


def test_the_sample_is_not_called_the_readers_own():
    assert "A machine that wears out" in with_table().words


def test_what_streamlit_draws_down_to_the_grid_holds_still_as_it_is_edited():
    reader = with_table()
    first = reader.article.step[:2]
    assert isinstance(first[1], Grid)
    assert "stores your table" in type_into(reader, {0: {4: "40"}}).words
    assert reader.article.step[:2] == first
    assert "sum to 0.35" in type_into(reader, {0: {4: "40", 3: "0.1"}}).words
    assert reader.article.step[:2] == first


def test_undo_redraws_the_grid_and_the_old_one_is_not_heard_again():
    reader = with_table()
    before, old = shown_rows(reader), reader.all(Grid)[0]
    type_into(reader, {3: {4: "40"}}).use("Undo")
    assert (shown_rows(reader), reader.effects["row"]) == (before, 3)
    old.edit({"edited_rows": {3: {"4": "40"}}, "added_rows": [], "deleted_rows": []})
    assert not reader.find("Redo").is_disabled
    assert "table" not in reader.send("rest").address


def test_a_grid_that_has_been_off_the_page_comes_back_with_its_edits():
    reader = type_into(with_table(), {0: {4: "40"}}).do("open", page="build", step="grid")
    assert shown_rows(reader.do("open", page="build", step="table"))[0][4] == "40"


def test_loading_an_example_can_be_undone():
    reader = with_table(HEADER + "a,go,b,1,7", step_cost=1).use("Load", "template.csv")
    assert "The start, a, is worth 7.000" in reader.use("Undo").words
    reader.upload(f"{HEADER}a,go,b,0.5,7".encode()).use("Load", "template.csv")
    assert "sum to 0.5" in reader.use("Undo").words
    assert "sum to 0.5" not in reader.use("Redo").words


def test_the_download_is_what_the_grid_holds_even_with_a_fault():
    reader = with_table(f"# title: Mine\n{HEADER}'=a,go,''=b,1,-1/3")
    names = list(read_table(reader.download("table.csv")).states)
    file = type_into(reader, {0: {3: "half"}}).download("table.csv")
    assert "“half”" in reader.words
    mended = read_table(file.replace(b"half", b"1"))
    assert (list(mended.states), mended.about.title, *mended.reward) == (names, "Mine", -1 / 3)


def test_a_refused_file_downloads_as_it_is_being_mended():
    reader = with_table("cost;to;from;prob;action\n7;b;a;x;go\n1;c;b;y;go")
    file = type_into(reader, {0: {3: "1"}}).download("table.csv")
    assert file.decode("utf-8-sig") == "cost,to,from,prob,action\n7,b,a,1,go\n1,c,b,y,go\n"


@pytest.mark.parametrize("name", ["results.csv", "results.xlsx"])
def test_results_upload_as_what_they_were(name):
    reader = with_table(extra_cost=1, gamma=0.8)
    worth = f"is worth {reader.tab.screen().view.setting.start_value:.3f}"
    again = with_table(reader.download(name), extra_cost=1)
    assert worth in again.words
    assert "results for a discount of 0.8" in again.words


def test_results_are_never_larger_than_their_bound():
    names = ["é" * 90, '"' * 90, "=x;=y", "a"]
    rows = [(s, a, "end", 1, -1.2345678901234567e-100) for s in names for a in names]
    model = MDP.from_rows(rows)
    size = len(write_results(solve(model, 0.987654321), {"extra_cost": 0.125}).encode())
    assert size <= downloads._largest_results(model, [0.987654321, 0.125]) - 1500


def test_downloads_that_could_be_too_large_to_upload_are_zipped(monkeypatch):
    monkeypatch.setattr(custom, "LARGEST_UPLOAD", 3000)
    reader = with_table(chain(100), gamma=1)
    worth = f"The start, s0, is worth {sum(i * 7919 % 1000 for i in range(100)):.3f}"
    assert worth in reader.words
    for name in ("table.zip", "results.zip"):
        assert worth in with_table(reader.download(name), gamma=1).words


@pytest.mark.slow
def test_the_results_of_a_large_table_upload_again():
    rng = random.Random(0)
    rows = (
        f"state {i},action {a},state {rng.randrange(6000)},0.25,{rng.randrange(99)}\n"
        for i in range(5000)
        for a in range(3)
        for _ in range(4)
    )
    reader = with_table(HEADER + "".join(rows))
    assert [each.file_name for each in reader.all(Download)][:2] == ["table.csv", "results.zip"]
    file = reader.download("results.zip")
    assert (
        len(file) < custom.LARGEST_UPLOAD < zipfile.ZipFile(io.BytesIO(file)).filelist[0].file_size
    )
    assert with_table(file).address["table"] == reader.address["table"]


def test_a_zip_that_holds_too_much_or_is_damaged_is_refused(monkeypatch):
    monkeypatch.setattr(zips, "LARGEST_UNZIPPED", 2**20)
    assert "the limit is 1 MB" in with_table(zips.zipped("a.csv", b" " * 2**21)).words
    assert "not taken" in with_table(zips.zipped("a.csv", chain(50).encode())[:-30]).words
