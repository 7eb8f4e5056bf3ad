"""Clicks, keys, playback and the URL, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.arriving import CHANGE
from tests.browser.driving import (
    catch_up,
    cell,
    choose_world,
    click_cell,
    open_page,
    parameters,
    said,
    server,
    settle,
    slider,
    use_menu,
)
from tests.pages.visiting import views


@pytest.mark.parametrize(("path", "text"), [("bellman?gamma=0.99", "8.690"), ("start", "r4c1")])
def test_a_deep_link_to_a_fresh_server(page, path, text):
    with server() as (address, _):
        open_page(page, f"{address}/{path}")
        expect(said(page)).to_contain_text(text)
        expect(page.get_by_role("dialog")).to_have_count(0)
        use_menu(page, "Value iteration")
        expect(page.locator("h1")).to_have_text("How do you find the best values?")


def test_the_board_takes_clicks_and_keys(page, go):
    go("bellman")
    click_cell(page, 3, 5)
    expect(said(page)).to_contain_text("At r3c5, right is best")
    click_cell(page, 2, 2)  # A wall.
    assert parameters(page) == {"state": "r3c5"}
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(said(page)).to_contain_text("At r2c5")


def test_pointing_at_a_cell_shows_its_value(page, go):
    go("bellman")
    for offset in (30, 35):
        page.locator(".pane").hover(position={"x": offset + 25, "y": offset + 25})
        settle(page)
    label = page.locator(".readout")
    expect(label).to_contain_text("r1c1: value 4.31")
    assert label.bounding_box()["y"] < page.locator(".pane").bounding_box()["y"]
    slider(page, "Discount").press("ArrowLeft")
    settle(page)
    page.locator(".pane").hover(position=cell(page, 4, 1))
    expect(label).to_contain_text("r4c1: value 2.514")


def test_settings_survive_a_page_switch_a_reload_and_back(page, go):
    go("bellman")
    entries = page.evaluate("history.length")
    for _ in range(5):
        slider(page, "Discount").press("ArrowLeft")
    click_cell(page, 1, 1)
    assert parameters(page) == {"gamma": "0.85", "state": "r1c1"}
    assert page.evaluate("history.length") == entries
    use_menu(page, "Value iteration")
    assert parameters(page) == {"gamma": "0.85"}
    page.go_back()
    expect(said(page)).to_contain_text("At r1c1")
    page.go_forward()
    page.reload()
    expect(page.locator("h1")).to_have_text("How do you find the best values?")
    expect(slider(page, "Discount")).to_have_value("0.85")
    page.get_by_text("More settings", exact=True).click()
    page.get_by_role("button", name="Reset").click()
    expect(slider(page, "Discount")).to_have_value("0.9")


def test_the_course_map_keeps_the_settings(page, go):
    go("?slip=0")
    page.locator(".st-key-below .outline a", has_text="The Bellman equation").click()
    expect(said(page)).to_contain_text("5.905")


def test_playback_runs_in_the_browser_and_ends_up_in_the_link(page, go):
    go("value_iteration?slip=0&round=3")
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".position")).to_have_text("Round 2 of 9")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(said(page)).to_contain_text("It stops at round 9")
    expect(page).to_have_url(re.compile("round=9"))
    page.get_by_role("slider", name="Position").fill("4")
    expect(page).to_have_url(re.compile("round=4"))
    page.reload()
    expect(page.locator(".position")).to_have_text("Round 4 of 9")


def test_clicking_the_map_of_behaviours_moves_the_sliders(page, go):
    go("sweep?step=atlas")
    page.locator(".pane").first.click(position={"x": 110, "y": 60})
    expect(said(page)).to_contain_text("for +1.")
    assert parameters(page).keys() == {"step", "gamma", "slip"}


def test_walking_with_the_arrow_keys_and_watching_the_agent(page, go):
    go("?slip=0")
    for key in ["ArrowRight"] * 5 + ["ArrowUp"]:
        page.keyboard.press(key)
    expect(said(page)).to_contain_text("return of 5.905")
    page.get_by_role("button", name="Let the optimal agent play").click()
    expect(said(page)).to_contain_text("After 6 moves in all, the optimal agent ends at +10")


def test_making_your_own_policy(page, go):
    go("evaluation?step=loss&policy=own")
    expect(said(page)).to_contain_text("loses nothing")
    click_cell(page, 4, 1)
    expect(said(page)).to_contain_text("loses most at r4c1")


def test_sharing_gives_this_very_view(page, go):
    go("value_iteration?world=volcano&slip=0.3&round=5&seed=7")
    sentence = said(page).inner_text()
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    open_page(page, page.get_by_role("dialog").locator("pre code").inner_text() + "&embed=true")
    expect(said(page)).to_have_text(sentence)
    slider(page, "Slip").press("ArrowLeft")
    assert parameters(page).items() >= {"slip": "0.29", "seed": "7", "embed": "true"}.items()


def test_choosing_a_book_a_world_and_a_state_of_a_tangle(page, go):
    go("bellman?step=answer")
    page.get_by_role("combobox", name="Terminal cells pay").select_option("exit")
    catch_up(page)
    choose_world(page, "The 4×3 world")
    expect(said(page)).to_contain_text("0.705")
    assert parameters(page) == {"step": "answer", "terminals": "exit", "world": "four_by_three"}
    choose_world(page, "The shop's stock")
    expect(page.locator(".pane")).to_contain_text("order 3")
    at = page.locator(".pane text", has_text="stock 2").first.bounding_box()
    page.mouse.click(at["x"] + at["width"] / 2, at["y"] + at["height"] / 2)
    assert parameters(page)["state"] == "stock 2"


def test_an_infinite_total_leads_to_the_average_of_the_same_world(page, go):
    go("bellman?world=forest&gamma=1")
    page.get_by_role("link", name="the reward per step").click()
    expect(said(page)).to_contain_text("3.240 a step")


def test_no_frame_is_blank_between_steps(page, go):
    go("evaluation")
    for view in [view for view in views() if view[0] == "evaluation"][1:]:
        assert page.locator("a.next").first.evaluate(CHANGE)["blank"] == 0, view
        catch_up(page)


def test_back_goes_to_the_step_before(page, go):
    go("evaluation?step=q")
    page.locator("a.next:visible").click()
    catch_up(page)
    slider(page, "Discount").press("ArrowLeft")
    page.locator("a.next:visible").click()
    assert parameters(page)["step"] == "exact"
    for step, heading in (("backup", "know the values"), ("q", "one action worth")):
        page.go_back()
        expect(page.locator("h1")).to_contain_text(heading)
        assert parameters(page)["step"] == step


def test_a_returning_visitor_does_not_fetch_plotly_again(page, go):
    sizes = []
    for _ in range(2):
        go("bellman")
        entries = page.evaluate("performance.getEntriesByType('resource').map(e => e.toJSON())")
        sizes += [entry["transferSize"] for entry in entries if entry["name"].endswith(".gz")]
    assert 0 == sizes[1] < sizes[0] < 500_000


def test_pictures_outlast_a_cleaning_of_the_temporary_folder(page, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with server() as (address, _):
        open_page(page, address)
        (folder,) = tmp_path.glob("cliffside*")
        shutil.rmtree(folder)
        with page.context.browser.new_page() as newcomer:
            open_page(newcomer, f"{address}/bellman")
            expect(newcomer.locator(".pane")).to_contain_text("2.85")
