"""Dials, by mouse, touch, keys and typing."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import LATENCY, box, button, catch_up, parameters, said, slider

PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 844}}
on_a_phone = pytest.mark.parametrize("page", [PHONE], indirect=True, ids=["phone"])


def along(control, share):
    frame = control.bounding_box()
    return frame["x"] + share * frame["width"], frame["y"] + frame["height"] / 2


@pytest.mark.parametrize("latency", ["", LATENCY], ids=["near", "far"])
def test_the_picture_follows_a_dial_that_is_still_held(page, go, latency):
    page.add_init_script(latency)
    go("value_iteration?round=2")
    slip = slider(page, "Slip")
    page.mouse.move(*along(slip, 0.2))
    page.mouse.down()
    page.mouse.move(*along(slip, 0.9), steps=20)
    page.mouse.move(*along(slip, 0), steps=20)
    expect(said(page)).to_contain_text("from 1.000 to 9.000")
    expect(page.locator(".pane").last).to_contain_text("9.00")
    expect(slip).to_have_value("0")
    page.mouse.up()
    button(page, "Step forward").click()
    expect(page.locator(".position")).to_have_text("Round 3 of 9")
    page.wait_for_url("**/*round=3*")
    assert parameters(page) == {"round": "3", "slip": "0"}


@on_a_phone
def test_a_finger_drags_a_dial_in_view_of_the_picture(page, go):
    go("bellman")
    touch, slip = page.context.new_cdp_session(page), slider(page, "Slip")
    for kind, share in (("touchStart", 0.22), ("touchMove", 0.1), ("touchMove", 0)):
        x, y = along(slip, share)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(said(page)).to_contain_text("5.905")
    expect(page.locator(".pane")).to_be_in_viewport(ratio=1)
    expect(slip).to_be_in_viewport(ratio=1)


def test_a_dial_takes_a_typed_number_or_says_why_not(page, go):
    go("bellman")
    for typed, kept in (("0,855", "0.855"), ("2/3", "0.666666666667"), (" 50% ", "0.5")):
        box(page, "Discount").fill(typed)
        box(page, "Discount").press("Enter")
        catch_up(page)
        page.wait_for_url(f"**/*gamma={kept}")
    for typed in ("1.2", "abc", "", "1/0"):
        box(page, "Discount").fill(typed)
        box(page, "Discount").press("Enter")
        expect(page.get_by_role("alert")).to_have_text("Type a number from 0 to 1.")
        assert parameters(page) == {"gamma": "0.5"}
        expect(box(page, "Discount")).to_have_value(typed)
    box(page, "Discount").fill("0.99")
    page.locator("a.next:visible").click()
    expect(said(page)).to_contain_text("its largest Q, 8.690")


@on_a_phone
def test_a_term_shows_its_definition_on_a_tap(page, go):
    go("bellman")
    term = page.locator(".defined", has_text="agent").first
    shown = "term => getComputedStyle(term, '::after').content"
    assert term.evaluate(shown) == "none"
    term.tap()
    assert "Whoever chooses the actions" in term.evaluate(shown)


def test_next_and_back_cross_lessons_with_the_settings(page, go):
    go("discount?step=policy&slip=0.3")
    for heading in ("Take the money", "What is staying worth"):
        page.locator("a.next:visible").click()
        expect(page.locator("h1")).to_contain_text(heading)
    for heading in ("Take the money", "Why is a plan"):
        page.get_by_role("link", name="Back", exact=True).click()
        expect(page.locator("h1")).to_contain_text(heading)
    assert parameters(page) == {"step": "policy", "slip": "0.3"}
