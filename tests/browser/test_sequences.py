"""Faults that show only in a sequence: stepping, tapping, dragging, and typing then clicking."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    button,
    catch_up,
    cell,
    choose,
    go_to_step,
    open_page,
    parameters,
    said,
    slider,
)

touch = pytest.mark.parametrize("page", [{"has_touch": True}], indirect=True, ids=["touch"])

DRAWN = """() => [...document.querySelectorAll(".pane :is(text, path, image), .say, .sheet")]
    .filter(part => part.checkVisibility())
    .map(part => [part.textContent, ...["x", "y", "d"].map(name => part.getAttribute(name))].join())
    .filter(part => part !== ",,,").sort()"""


def forward(page):
    before = page.url
    button(page, "Step forward").click()
    page.wait_for_url(lambda url: url != before)


def step(title):
    return lambda page: go_to_step(page, title)


def ask(page, kind):
    page.get_by_role("combobox", name="Question").select_option(index=kind)


@pytest.mark.parametrize(
    ("path", "actions"),
    [
        ("value_iteration?round=0", [forward, forward]),
        ("value_iteration?round=0&world=forest", [forward]),
        (
            "exercises?question=5",
            [partial(ask, kind=kind) for kind in (5, 0, 2)],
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
    page.locator(".pane:visible").first.tap(position=cell(page, 1, 1))
    assert parameters(page)["state"] == "r1c1"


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
    choose(page, "Action", "stake 3")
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
