"""Lights between the working and the picture, and the point that is dragged on the plane."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import MODULE, button, catch_up, cell, jump_to, parameters, said, settle
from tests.browser.test_looks import COLLISIONS

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
on_a_phone = pytest.mark.parametrize("page", [PHONE], indirect=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def work_done(page):
    """How many replies have come, and how often the picture has been drawn."""
    version = page.evaluate(f"async () => (await ({MODULE})('channel.js')).channel.reply.version")
    return version, page.locator(".pane").first.get_attribute("data-drawn")


def lit_states(page):
    return page.locator(".lit [data-of]").evaluate_all("all => all.map(each => each.dataset.of)")


def test_a_term_lights_its_cell_and_a_cell_its_terms_at_no_cost(page, go):
    go("bellman")
    pane = page.locator(".pane")
    pane.hover(position=cell(page, 1, 1))  # The first pointer sets up Plotly's hover labels.
    catch_up(page)
    expect(page.locator(".light")).to_have_count(0)
    before, corner = work_done(page), pane.bounding_box()

    page.locator("[data-of=r3c1]").first.hover()
    spot = cell(page, 3, 1)
    expected = corner["x"] + spot["x"], corner["y"] + spot["y"]
    assert middle(page.locator(".light")) == pytest.approx(expected, abs=2)
    assert lit_states(page) == ["r3c1"] * 3

    pane.hover(position=cell(page, 5, 1))
    assert lit_states(page) == ["r5c1"] * 3
    page.locator("h1").hover()
    expect(page.locator(".light, .lit")).to_have_count(0)
    assert work_done(page) == before


@pytest.mark.parametrize(
    "path",
    [
        "bellman?world=gambler",
        "bellman?world=racecar",
        "value_iteration?world=inventory",
        "policy_iteration?world=tram",
    ],
)
def test_lights_work_both_ways_on_lines_and_graphs(page, go, path):
    go(path)
    term = page.locator("[data-reads]").first
    term.hover()
    spot = middle(page.locator(".light"))
    page.locator("h1").hover()
    expect(term).not_to_contain_class("lit")
    page.mouse.move(*spot)
    expect(term).to_contain_class("lit")


def test_the_arrow_keys_go_through_the_terms(page, go):
    go("bellman")
    page.locator(".sheet").first.focus()
    names = page.locator("[data-of]").evaluate_all("all => all.map(each => each.dataset.of)")
    for key, place in (("ArrowRight", 0), ("ArrowRight", 1), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        assert set(lit_states(page)) == {names[place]}
    page.keyboard.press("Tab")
    expect(page.locator(".light")).to_have_count(0)


@on_a_phone
def test_a_tapped_term_stays_lit(page, go):
    go("bellman")
    page.locator("[data-of=r4c2]").first.tap()
    settle(page)
    assert set(lit_states(page)) == {"r4c2"}
    expect(page.locator(".light")).to_have_count(1)


def test_a_constraint_lights_its_half_plane(page, go):
    go("policy_iteration?step=program")
    page.locator("[data-area='3']").hover()  # V(warm) ≥ −10
    assert page.locator(".light.area").evaluate("e => e.style.clipPath").count(",") == 3


@pytest.mark.parametrize("page", [{}, PHONE], indirect=True)
def test_the_planes_labels_keep_apart(page, go):
    go("value_iteration?step=plane")
    for step in (
        "value_iteration?step=plane",
        "policy_iteration?step=hops&round=3",
        "policy_iteration?step=program",
    ):
        for gamma in (0, 0.5, 0.9, 0.99):
            jump_to(page, f"/{step}&gamma={gamma}")
            assert not page.locator(".pane").evaluate(COLLISIONS), (step, gamma)


def test_the_picture_follows_a_dragged_guess_and_its_axes_hold_still(page, go):
    go("value_iteration?step=plane&guess=0_0")
    handle, ticks = page.locator(".handle"), page.locator(".xtick, .ytick").all_text_contents()
    x, y = middle(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y - 200, steps=5)
    expect(said(page)).not_to_contain_text("starts 15.500")
    assert page.locator(".xtick, .ytick").all_text_contents() == ticks
    page.mouse.up()
    across, up = map(float, parameters(page)["guess"].split("_"))
    assert up / across == pytest.approx(200 / 60, rel=0.03)
    assert middle(handle) == pytest.approx((x + 60, y - 200), abs=2)

    for _ in range(3):
        page.keyboard.press("ArrowDown")
    moved = list(map(float, parameters(page)["guess"].split("_")))
    assert moved == [across, pytest.approx(up - 4.3, abs=0.3)]
    spot = middle(handle)
    page.reload()
    settle(page)
    assert middle(handle) == pytest.approx(spot, abs=1)


@on_a_phone
def test_a_finger_drags_the_guess_and_not_the_page(page, go):
    go("value_iteration?step=plane&guess=0_0")
    page.locator(".handle").scroll_into_view_if_needed()
    (x, y), touch = middle(page.locator(".handle")), page.context.new_cdp_session(page)
    for kind, step in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchEnd", None)):
        points = [] if step is None else [{"x": x, "y": y - step}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert re.fullmatch(r"0_[1-9][\d.]+", parameters(page)["guess"])
    assert middle(page.locator(".handle")) == pytest.approx((x, y - 60), abs=2)


@pytest.mark.parametrize("page", [{}, PHONE], indirect=True)
@pytest.mark.parametrize(
    "path",
    [
        "policy_iteration",
        "policy_iteration?world=gambler",
        "policy_iteration?world=inventory&present=true",
        "policy_iteration?step=hops",
        "value_iteration?world=inventory",
    ],
)
def test_the_step_button_holds_still(page, go, path):
    go(path)
    forward = button(page, "Step forward")
    forward.scroll_into_view_if_needed()
    first = middle(forward)
    for _ in range(3):
        page.mouse.click(*first)
        catch_up(page)
        assert middle(forward) == first
    assert "round" in parameters(page)


def test_a_new_own_policy_rewinds_a_film_that_has_been_played(page, go):
    go("policy_iteration?from=own")
    button(page, "Play").click()
    expect(said(page)).to_contain_text("optimal")
    page.get_by_role("combobox", name="Its action").select_option("down")
    catch_up(page)
    expect(page.locator(".position")).to_have_text("Round 1: evaluate")


@pytest.mark.parametrize("page", [{"viewport": {"width": 1280, "height": 720}}], indirect=True)
@pytest.mark.parametrize("path", ["policy_iteration?", "evaluation?step=system&"])
def test_a_slide_shows_all_the_equations_in_its_table(page, go, path):
    go(f"{path}present=true&state=r4c4")
    assert page.locator(".sheet").evaluate("e => e.scrollHeight <= e.clientHeight + 1")
