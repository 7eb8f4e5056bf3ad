"""The reader's work outlasts a reload, Back, another tab and a new server."""

import random
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mdp_ui.worlds import links
from tests.browser.driving import (
    ROOT,
    button,
    catch_up,
    choose_world,
    click_cell,
    go_to_step,
    open_page,
    parameters,
    said,
    send,
    server,
    settle,
    type_into,
    use_menu,
)
from tests.cases import HEADER

_rng = random.Random(0)
LARGE = HEADER + "".join(f"s{i},go,s{i + 1},1,{_rng.random() if i else 500}\n" for i in range(900))


def reload(page):
    catch_up(page)
    page.reload()
    settle(page)


def upload_large_table(page, address):
    open_page(page, f"{address}/build?step=table")
    send(page, LARGE)
    expect(said(page)).to_contain_text("too large for the link")
    settle(page)


def type_map(page, text):
    page.locator("textarea").fill(text)
    catch_up(page)


def open_my_work(page):
    page.locator(".more summary").click()
    button(page, "My work").click()
    catch_up(page)


def turn_to(tab):
    """Left to itself, Playwright tells every tab that it has the focus."""
    for each in tab.context.pages:
        each.evaluate("has => { document.hasFocus = () => has }", each is tab)
    tab.bring_to_front()
    tab.evaluate("dispatchEvent(new Event('focus'))")


def shows_map(page, text):
    expect(page.locator("textarea")).to_have_value(
        re.compile(r"^\s*" + r"\s+".join(map(re.escape, text.split())) + "$")
    )


def test_a_large_table_outlasts_a_reload_and_the_server_and_stays_private(page, browser):
    with server() as (address, _):
        upload_large_table(page, address)
        use_menu(page, "The Bellman equation")
        sentence = said(page).inner_text()
        assert "At s0" in sentence
        reload(page)
        expect(said(page)).to_have_text(sentence)

        with browser.new_context() as stranger:
            other = stranger.new_page()
            open_page(other, page.url)
            expect(other.get_by_role("alert")).to_contain_text("this browser doesn't have it")
            reload(other)
            expect(other.get_by_role("alert")).to_contain_text("this browser doesn't have it")
            choose_world(other, "The cliff")
            expect(said(other)).to_contain_text("2.854")
    with server(port=urlsplit(address).port):
        expect(page.locator(".stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        catch_up(page)
        go_to_step(page, "Being greedy")
        expect(said(page)).to_contain_text("The value of s0")


def test_old_keys_are_not_played_again_on_a_new_server(page):
    with server() as (address, _):
        open_page(page, f"{address}/?slip=0")
        for _ in range(3):
            page.keyboard.press("ArrowRight")
        expect(said(page)).to_contain_text("r4c4")
    with server(port=urlsplit(address).port):
        expect(said(page)).to_contain_text("You are at r4c1")
        catch_up(page)
        page.keyboard.press("ArrowUp")
        expect(said(page)).to_contain_text("came to r3c1")


def test_drafts_and_their_history_outlast_a_reload(page, go):
    go("build?step=table")
    type_into(page, 4, 1, "1.15")
    reload(page)
    expect(said(page)).to_contain_text("not 1.15")
    go("build")
    type_map(page, "S +2")
    type_map(page, "S . .\n. 5\n. . .")
    reload(page)
    expect(said(page)).to_contain_text("Row 2 of the map has 2 cells")
    button(page, "Undo").click()
    shows_map(page, "S +2")
    page.locator("textarea").fill("S . . still typ")
    page.reload()
    shows_map(page, "S . . still typ")


def test_back_does_not_bring_an_older_map(page, go):
    go("build")
    type_map(page, "S +1")
    use_menu(page, "The Bellman equation")
    use_menu(page, "Build a world")
    type_map(page, "S +2")
    page.go_back()
    expect(said(page)).to_contain_text("At r1c1")
    use_menu(page, "Build a world")
    shows_map(page, "S +2")


def test_a_link_shows_its_own_map_and_leaves_the_readers_alone(page, go):
    go("build")
    type_map(page, "S +1")
    go(f"build?world=map&map={links.pack('S . +9')}")
    shows_map(page, "S . +9")
    button(page, "Open my own map").click()
    shows_map(page, "S +1")


def test_a_policy_outlasts_a_new_visit_and_a_change_of_world(page, go):
    go("evaluation?step=loss&policy=own")
    click_cell(page, 4, 1)
    expect(said(page)).to_contain_text("loses most at r4c1")
    choose_world(page, "The forest")
    go("evaluation?step=loss&policy=own")
    expect(said(page)).to_contain_text("loses most at r4c1")
    go("evaluation?step=loss&policy=own&own=none")
    expect(said(page)).to_contain_text("loses nothing")


def test_two_tabs_keep_each_others_work_until_it_is_cleared(page, go, address):
    go("build")
    other = page.context.new_page()
    open_page(other, f"{address}/build?step=table")
    type_into(other, 5, 1, "40")
    turn_to(page)
    type_map(page, "S +2")
    go("bellman?world=table")
    expect(page.locator(".sheet")).to_contain_text("(40 + 0.9")
    go("build")
    shows_map(page, "S +2")

    open_my_work(page)
    button(page, "Clear my work").click()
    button(page, "Clear it").click()
    expect(said(page)).to_contain_text("Change anything to make it your own")
    assert parameters(page) == {}
    turn_to(other)
    expect(said(other)).to_contain_text("Change anything to make it your own")
    turn_to(page)
    go("bellman?world=table")
    expect(page.get_by_role("alert")).to_contain_text("this browser doesn't have it")


@pytest.mark.parametrize(
    "retreat", [["Undo"], ["Clear my work", "Clear it"]], ids=["undo", "clear"]
)
def test_an_idle_tab_brings_nothing_back(page, go, address, retreat):
    go("build")
    type_map(page, "S +1")
    type_map(page, "S +2")
    other = page.context.new_page()
    open_page(other, f"{address}/build")
    shows_map(other, "S +2")
    turn_to(page)
    if "Undo" not in retreat:
        open_my_work(page)
    for name in retreat:
        button(page, name).click()
    expect(page.locator("textarea")).not_to_have_value(re.compile(r"\+2"))
    expect(page.get_by_role("dialog")).to_have_count(0)
    type_map(page, "S . +30")
    for tab in (other, page):
        turn_to(tab)
        catch_up(tab)
        shows_map(tab, "S . +30")


def test_an_edit_that_is_stored_after_a_change_of_tab_still_arrives(page, go, address):
    go("build")
    other = page.context.new_page()
    open_page(other, f"{address}/build")
    page.locator("textarea").fill("S +2")
    turn_to(other)
    catch_up(other)
    catch_up(page)
    shows_map(other, "S +2")


@pytest.mark.parametrize("refusing", ["IDBFactory.prototype.open", "IDBObjectStore.prototype.put"])
def test_a_browser_that_refuses_to_store_is_named(page, go, refusing):
    page.add_init_script(
        f"{refusing} = () => {{ throw new DOMException('', 'QuotaExceededError') }}"
    )
    go("build")
    expect(page.get_by_role("alert")).to_have_count(0)
    type_map(page, "S +2")
    expect(page.get_by_role("alert")).to_contain_text("This browser won't store your work")
    expect(page.locator(".stMain")).not_to_contain_text("This browser stores")
    type_map(page, "S +3")
    shows_map(page, "S +3")


def test_work_from_a_newer_release_is_left_alone(page, go):
    stored = """record => new Promise(resolve => {
        indexedDB.open("cliffside").onsuccess = ({ target }) => {
            const store = target.result.transaction("work", "readwrite").objectStore("work")
            if (record) store.put(record, "record")
            store.get("record").onsuccess = ({ target }) => resolve(target.result)
        }
    })"""
    newer = {"stamp": "x", "listing": '{"format": 99}', "names": []}
    go("build")
    catch_up(page)
    page.evaluate(stored, newer)
    reload(page)
    expect(page.get_by_role("alert")).to_contain_text("newer Cliffside")
    type_map(page, "S +2")
    assert page.evaluate(stored, None) == newer


def test_work_travels_as_one_file_to_another_browser(page, go, browser, address):
    upload_large_table(page, address)
    go("build")
    page.locator("textarea").fill("S . +2")
    open_my_work(page)
    expect(page.get_by_role("dialog")).to_contain_text("will hold your map and table")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save my work").click()
    assert started.value.suggested_filename == "my-work.cliffside"

    with browser.new_context() as elsewhere:
        other = elsewhere.new_page()
        other.set_viewport_size({"width": 390, "height": 500})
        open_page(other, f"{address}/build")
        type_map(other, "S +9")
        open_my_work(other)
        dialog = other.get_by_role("dialog")
        dialog.locator("input[type=file]").set_input_files(ROOT / "examples/machine.csv")
        expect(dialog.get_by_text("not a file of saved work")).to_be_in_viewport(ratio=1)
        settle(other)
        dialog.locator("input[type=file]").set_input_files(started.value.path())
        expect(dialog).to_contain_text("Undo brings back your earlier map")
        other.keyboard.press("Escape")
        expect(dialog).to_have_count(0)
        reload(other)
        shows_map(other, "S . +2")
        button(other, "Undo").click()
        shows_map(other, "S +9")
        open_page(other, f"{address}/bellman?world=table")
        expect(said(other)).to_contain_text("At s0")


def test_the_browser_is_asked_to_keep_work_but_not_a_mere_prediction(page, go):
    page.add_init_script("navigator.storage.persist = async () => { window.wasAsked = true }")
    go("dice")
    page.locator(".as-list input").first.check()
    use_menu(page, "Build a world")
    assert not page.evaluate("window.wasAsked")
    type_map(page, "S +2")
    page.wait_for_function("window.wasAsked")
