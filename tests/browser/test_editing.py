"""Making a map, a table and a deck, by mouse, finger and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from mdp_core import read_table
from mdp_ui.worlds import links
from tests.browser.driving import (
    BUNCHES,
    LATENCY,
    ROOT,
    box,
    button,
    catch_up,
    cell,
    click_cell,
    open_page,
    parameters,
    said,
    send,
    settle,
    type_into,
    use_menu,
)
from tests.cases import HEADER


def download(page, name):
    with page.expect_download() as started:
        page.locator(".stDownloadButton").get_by_role("button", name=name).click()
    return started.value.path()


@pytest.mark.parametrize("page", [{"has_touch": True}], indirect=True, ids=["touch"])
@pytest.mark.parametrize("latency", ["", LATENCY], ids=["near", "far"])
def test_typing_and_clicking_at_once(page, go, latency):
    page.add_init_script(latency)
    go("build?brush=terminal")
    text = page.locator("textarea")
    box(page, "Reward").fill("7")
    page.locator(".pane").tap(position=cell(page, 1, 1))
    expect(text).to_have_value(re.compile(r"^ *\+7 "))

    text.fill("S . +3")
    assert download(page, "Map").read_text().split() == ["S", ".", "+3"]
    text.fill("S +4")
    button(page, "Undo").click()
    expect(button(page, "Redo")).to_be_enabled()
    expect(text).to_have_value(re.compile(r"\+3"))
    text.fill("S . . +5")
    page.get_by_role("link", name="Take this world").click()
    expect(page.locator("h1")).to_contain_text("How well")
    catch_up(page)
    assert page.locator(".pane").get_by_text("+5").count() == 1

    go("build?step=table")
    type_into(page, 5, 1, "123", end="")
    assert read_table(download(page, "Table (CSV)").read_bytes()).reward[0] == 123


def test_quick_clicks_on_a_slow_line_are_not_undone_by_the_controls_they_change(page, go):
    page.add_init_script(LATENCY)
    go("build")
    text = page.locator("textarea")
    for column in range(1, 7):
        click_cell(page, 1, column)
    catch_up(page)
    expect(text).to_have_value(re.compile(r"^( +#){6}\n"))
    button(page, "Undo").click(click_count=3, delay=20)
    catch_up(page)
    expect(text).to_have_value(re.compile(r"^( +#){3}( +\.){3}\n"))
    expect(button(page, "Redo")).to_be_enabled()


def test_a_stroke_paints_every_cell_and_is_one_edit(page, go):
    go("build")
    board, text = page.locator(".pane").bounding_box(), page.locator("textarea")
    for column, act in ((1, page.mouse.down), (6, page.mouse.up)):
        at = cell(page, 1, column)
        page.mouse.move(board["x"] + at["x"], board["y"] + at["y"])
        act()
    expect(text).to_have_value(re.compile(r"^( +#){6}\n"))
    button(page, "Undo").click()
    expect(text).to_have_value(re.compile(r"^( +\.){6}\n"))
    button(page, "Redo").click()
    expect(text).to_have_value(re.compile(r"^( +#){6}\n"))


def test_painting_quickly_loses_no_click_and_undoes(page, go):
    go("build")
    for column in range(1, 7):
        click_cell(page, 1, column)
    text = page.locator("textarea")
    expect(text).to_have_value(re.compile(r"^( +#){6}\n"))
    page.get_by_role("button", name="Undo").click()
    expect(text).to_have_value(re.compile(r"^( +#){5} +\.\n"))
    catch_up(page)
    page.reload()
    expect(text).to_have_value(re.compile(r"^( +#){5} +\.\n"))
    page.get_by_role("link", name="Take this world").click()
    expect(said(page)).to_contain_text("A grid of your own")


def test_a_size_that_is_refused_leaves_its_box(page, go):
    go("build")
    box(page, "Rows").fill("99")
    box(page, "Rows").press("Enter")
    expect(page.locator(".notice")).to_contain_text("from 1 to 40")
    expect(box(page, "Rows")).to_have_value("5")


def test_editing_a_table_in_place(page, go):
    go("build?step=table")
    type_into(page, 4, 1, "1/2")
    expect(said(page)).to_contain_text("Rows 2, 3: the probabilities for state working")
    type_into(page, 4, 2, "50%")
    expect(said(page)).to_contain_text("stores your table")
    results = download(page, "Results (xlsx)").read_bytes()
    assert read_table(results).probability.tolist() == [0.5] * 4 + [1]


def test_new_rows_are_numbered_and_undone_one_edit_at_a_time(page, go):
    page.set_viewport_size({"width": 1280, "height": 720})
    go("build?step=table")
    assert (
        page.locator(".dvn-scroller").first.evaluate("grid => grid.scrollWidth - grid.clientWidth")
        == 0
    )
    for column, text in enumerate(["worn", "sell", "sold", "0.5", "30"], 1):
        type_into(page, column, 6, text)
    expect(said(page)).to_contain_text("Row 7: the probabilities for state worn, action sell")
    expect(page.get_by_test_id("glide-cell-1-5")).to_have_text("7")
    type_into(page, 4, 6, "1")
    expect(said(page)).to_contain_text("is worth")
    for _ in range(2):
        button(page, "Undo").click()
        catch_up(page)
    expect(said(page)).to_contain_text("Row 7: the reward is empty")
    button(page, "Redo").click()
    expect(said(page)).to_contain_text("sum to 0.5")


def test_the_table_keeps_the_keyboard_through_good_and_faulty_edits(page, go):
    go("build?step=table")
    grid = page.get_by_test_id("stDataFrame").first
    place = grid.bounding_box()
    type_into(page, 5, 1, "10")
    for text, says in (("x", "“x”"), ("7", "“x”")):
        page.keyboard.press(text)
        expect(page.locator(".gdg-input")).to_be_focused()
        page.keyboard.press("Enter")
        catch_up(page)
        expect(said(page)).to_contain_text(says)
        assert grid.bounding_box() == place
    rows = download(page, "Table (CSV)").read_text("utf-8").splitlines()[1:]
    assert [row.split(",")[-1] for row in rows] == ["10", "x", "7", "-6", "-3"]


def test_uploading(page, go):
    go("build?step=table")
    page.set_input_files("input[type=file]", ROOT / "examples/studying.csv")
    expect(said(page)).to_contain_text("The start, behind, is worth 12.143")
    use_menu(page, "The Bellman equation")
    expect(said(page)).to_contain_text("At behind, study is best")


def test_a_file_is_named_by_column_and_mended_at_each_faulty_row(page, go):
    go("build?step=table&gamma=1")
    rows = (f"s{i};los;s{i + 1};1;{'1o' if i in (40, 70) else 1}\n" for i in range(90))
    send(page, "Von;Aktion;Nach;W;Lohn\n" + "".join(rows))
    page.get_by_role("button", name="Read the table").click()
    for row in (42, 72):
        expect(said(page)).to_contain_text(f"Row {row}: the reward “1o”")
        expect(page.locator(".dvn-scroller").first).to_have_js_property("scrollTop", 35 * (row - 4))
        type_into(page, 5, 3, "2")
    expect(said(page)).to_contain_text("The start, s0, is worth 92.000")


def test_on_a_phone_a_refusal_comes_into_view(page, go):
    page.set_viewport_size({"width": 390, "height": 700})
    go("build?step=table")
    page.get_by_test_id("stFileUploader").scroll_into_view_if_needed()
    send(page, "s,a,s',p,r\nx,go,y,0.9,1")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_cancel_leads_from_any_refused_files_to_the_good_table(page, go):
    go("build?step=table")
    for file, says in (
        (f"{HEADER}a,go,b,1,7", "The start, a,"),
        (f"{HEADER}c,go,b,0.5,7", "sum to 0.5"),
        (f"{HEADER}d,go,b,0.3,7", "sum to 0.3"),
    ):
        send(page, file)
        expect(said(page)).to_contain_text(says)
        settle(page)
    assert "d,go,b,0.3,7" in download(page, "Table (CSV)").read_text("utf-8")
    button(page, "Cancel").click()
    expect(said(page)).to_contain_text("The start, a,")
    settle(page)
    send(page, "%PDF-1.7")
    expect(said(page)).to_contain_text("not a table")
    button(page, "Cancel").click()
    expect(said(page)).to_contain_text("The start, a,")


def test_a_deleted_row_leaves_those_above_it_in_view(page, go):
    go("build?step=table")
    page.get_by_test_id("stDataFrame").click(position={"x": 15, "y": 35 * 5 + 17})
    page.get_by_role("button", name="Delete row").click()
    expect(said(page)).to_contain_text("is worth 10.105")
    settle(page)
    expect(page.locator(".dvn-scroller")).to_have_js_property("scrollTop", 0)


def test_the_tools_fit_beside_their_pictures_on_a_phone_and_in_class(page, go):
    page.set_viewport_size({"width": 390, "height": 844})
    go("build")
    for name in ("Pays on entry", "Floor"):
        expect(page.get_by_role("radio", name=name)).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1280, "height": 720})
    go("build?step=table&present=true")
    expect(box(page, "Discount")).to_be_in_viewport(ratio=1)


def test_making_a_deck_that_outlasts_a_reload_and_travels_as_a_file(page, go, browser, address):
    go(f"bellman?step=answer&world=map&map={links.pack('S . +3')}")
    box(page, "Discount").fill("0.5")
    button(page, "Add to deck").click()
    expect(page.locator(".notice")).to_contain_text("slide 1")
    settle(page)
    go("tram?step=where")
    button(page, "Add to deck").click()
    expect(page.locator(".notice")).to_contain_text("slide 2")
    settle(page)
    go("deck")
    page.get_by_role("textbox", name="Title of slide 2").fill("Trams first")
    button(page, "Up").nth(1).click()
    expect(page.get_by_role("textbox", name="Title of slide 1")).to_have_value("Trams first")
    with page.expect_download() as download:
        page.locator(".stDownloadButton button").click()
    with browser.new_context() as elsewhere:
        other = elsewhere.new_page()
        open_page(other, f"{address}/deck")
        other.set_input_files("input[type=file]", download.value.path())
        expect(said(other)).to_contain_text("2 slides")
        button(other, "Present this deck").click()
        expect(other.locator("h1")).to_have_text("Trams first")
        catch_up(other)
        other.locator(".slides summary").click()
        button(other, "2. Does it match your book?").click()
        expect(said(other)).to_contain_text("is worth 1.185")
        catch_up(other)
        other.reload()
        expect(said(other)).to_contain_text("is worth 1.185")


def test_a_double_click_removes_one_slide_and_back_returns_to_a_deck(page, go):
    page.add_init_script(f"{BUNCHES};{LATENCY}")
    go("deck?deck=45")
    button(page, "Open").nth(2).dblclick(delay=20)
    expect(button(page, "Back to the deck")).to_be_visible()
    assert parameters(page)["slide"] == "3"
    page.go_back()
    expect(said(page)).to_contain_text("deck of 7 slides is ready-made")
    button(page, "Remove").first.dblclick(delay=20)
    catch_up(page)
    expect(button(page, "Remove")).to_have_count(6)
