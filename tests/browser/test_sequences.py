"""Faults that show only in a sequence: stepping, tapping, dragging, and typing then clicking."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from mdp_core import read_table
from tests.browser.driving import (
    box,
    button,
    catch_up,
    cell,
    choose,
    click_cell,
    go_to_step,
    open_page,
    parameters,
    said,
    slider,
    type_into,
)

touch = pytest.mark.parametrize("page", [{"has_touch": True}], indirect=True, ids=["touch"])

DRAWN = """() => [...document.querySelectorAll(".pane :is(text, path, image), .say, .sheet")]
    .filter(part => part.checkVisibility())
    .map(part => [part.textContent, ...["x", "y", "d"].map(name => part.getAttribute(name))].join())
    .filter(part => part !== ",,,").sort()"""
LATENCY = """window.WebSocket = class extends WebSocket {
    send(data) { setTimeout(() => super.send(data), 75) }
    addEventListener(kind, hear) {
        super.addEventListener(kind, kind === "message" ? e => setTimeout(hear, 75, e) : hear)
    }
}"""
#: A busy server finds several requests waiting at once.
BUNCHES = """window.WebSocket = class extends WebSocket {
    send(data) { setTimeout(() => super.send(data), 250 - (Date.now() % 250)) }
}"""


def forward(page):
    before = page.url
    button(page, "Step forward").click()
    page.wait_for_url(lambda url: url != before)


def step(title):
    return lambda page: go_to_step(page, title)


def pick(name):
    return lambda page: page.get_by_role("radio", name=name).click()


@pytest.mark.parametrize(
    ("path", "actions"),
    [
        ("value_iteration?round=0", [forward, forward]),
        ("value_iteration?round=0&world=forest", [forward]),
        (
            "exercises?question=5",
            [
                partial(choose, label="Question", option=kind)
                for kind in ("Improvement", "Transition", "Q-value")
            ],
        ),
        ("policy_iteration", [forward, forward]),
        (
            "evaluation?move=0&world=tram",
            [forward, step("Sweeps"), forward, step("Against the best")],
        ),
        ("bellman?world=dice", [step("Being greedy"), step("When it fails")]),
        ("transitions?world=gambler", [lambda page: button(page, "Sample once").click()]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_view_reached_by_stepping_is_the_view_opened_directly(page, go, path, actions):
    go(path)
    direct = page.context.new_page()
    for act in actions:
        page.bring_to_front()
        act(page)
        catch_up(page)
        stepped = page.evaluate(DRAWN)
        direct.bring_to_front()
        open_page(direct, page.url)
        assert stepped == direct.evaluate(DRAWN), page.url


@touch
def test_one_tap_is_one_change(page, go):
    go("evaluation?step=loss&policy=own")
    for expected in ("0.2", "0.3", "0.0", "0.1"):
        page.locator(".pane").tap(position=cell(page, 1, 1))
        assert parameters(page)["own"] == expected
    go("value_iteration")
    page.locator(".pane").first.tap(position=cell(page, 1, 1))
    assert parameters(page)["state"] == "r1c1"


@touch
@pytest.mark.parametrize("latency", ["", LATENCY], ids=["near", "far"])
def test_typing_and_clicking_at_once(page, go, latency):
    def download(name):
        with page.expect_download() as started:
            button(page, name).click()
        return started.value

    page.add_init_script(latency)
    go("build?brush=terminal")
    text = page.locator("textarea")
    page.get_by_role("spinbutton", name="Reward").fill("7")
    page.locator(".pane").tap(position=cell(page, 1, 1))
    expect(text).to_have_value(re.compile(r"^ *\+7 "))

    text.fill("S . +3")
    assert download("Map").path().read_text().split() == ["S", ".", "+3"]
    text.fill("S +4")
    button(page, "Undo").click()
    expect(button(page, "Redo")).to_be_enabled()
    expect(text).to_have_value(re.compile(r"\+3"))
    text.fill("S . . +5")
    page.get_by_role("link", name="Take this world").click()
    expect(page.locator("h1")).to_contain_text("How well")
    catch_up(page)
    assert page.locator(".pane").get_by_text("+5").count() == 1

    go("exercises?step=printable")
    box(page, "Random seed").fill("42")
    sheet = download("Worksheet")
    assert sheet.suggested_filename == "worksheet-cliff-42.html"
    assert "worksheet 42" in sheet.path().read_text("utf-8")

    go("build?step=table")
    type_into(page, 5, 1, "123", end="")
    assert read_table(download("Table").path().read_bytes()).reward[0] == 123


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

    go("bellman")
    click_cell(page, 1, 1)
    expect(said(page)).to_contain_text("At r1c1")
    choose(page, "Cell", "r4c1")
    expect(said(page)).to_contain_text("At r4c1")


def test_every_quick_click_counts_on_a_busy_server(page, go):
    page.add_init_script(BUNCHES)
    go("transitions")
    button(page, "Sample once").click(click_count=5, delay=5)
    page.wait_for_url(re.compile(r"draw=5"))


def test_a_double_click_acts_on_no_other_slide_and_opens_a_page_once(page, go):
    for number, lesson in enumerate(("discount", "bellman", "tram"), 1):
        go(lesson)
        button(page, "Add to deck").click()
        expect(page.get_by_test_id("stToast")).to_contain_text(f"slide {number}")
    page.add_init_script(f"{BUNCHES};{LATENCY}")
    go("deck")
    for name, slides in (("Remove", 3), ("Open", 2)):
        expect(button(page, name)).to_have_count(slides)
        button(page, name).last.dblclick(delay=20)
        page.wait_for_function("!cliffsideTyping.held")
        catch_up(page)
    assert "/bellman" in page.url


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


def test_arrow_keys_play_only_a_game_that_is_in_view(page, go):
    go("?slip=0")
    slider(page, "Discount").click()
    gamma = parameters(page)["gamma"]
    page.keyboard.press("ArrowRight")
    expect(said(page)).to_contain_text("came to r4c2")
    assert parameters(page)["gamma"] == gamma
    page.get_by_role("heading", name="Predict").scroll_into_view_if_needed()
    page.keyboard.press("ArrowRight")
    catch_up(page)
    expect(said(page)).to_contain_text("came to r4c2")


def test_the_agents_game_is_not_given_away(page, go):
    go("?slip=0")
    for _ in range(2):
        button(page, "Let the optimal agent play").click()
        expect(said(page)).to_have_text("The optimal agent is playing…", use_inner_text=True)
        assert "5.905" not in page.locator(".figures dd").first.inner_text()
        expect(said(page)).to_contain_text("After 6 moves", use_inner_text=True)


def test_the_gamblers_stake_stays(page, go):
    go("?world=gambler")
    choose(page, "Action", re.compile("^stake 3$"))
    for _ in range(2):
        button(page, "Go").click()
        catch_up(page)
        expect(said(page)).to_contain_text("You chose stake 3")


def test_pictures_that_fail_to_load_say_so_and_can_be_tried_again(page, address):
    page.route("**/plotly-*.gz", lambda route: route.abort())
    page.goto(f"{address}/bellman")
    expect(page.get_by_role("alert")).to_contain_text("The pictures could not be loaded")
    page.unroute("**/plotly-*.gz")
    button(page, "Try again").click()
    expect(page.locator(".pane")).to_contain_text("2.85")
