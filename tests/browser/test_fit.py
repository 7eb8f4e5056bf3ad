"""Pictures fill the stage at every size, nothing is cut off, and controls hold still."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mdp_ui.session.course import BY_NAME, LESSONS
from tests.browser.driving import MODULE, button, catch_up, jump_to, parameters, settle, slider
from tests.browser.test_looks import SIDEWAYS
from tests.pages.visiting import views

LAPTOP, MONITOR, PROJECTOR = (1366, 768), (1920, 1080), (1280, 720)
PHONE, SHORT_PHONE, FRAME = (390, 844), (390, 664), (760, 700)
PANES = ".st-key-step .pane:visible"
#: The stage's share of the first screen, and what stands in it.
MEASURES = """() => {
    const box = element => element.getBoundingClientRect()
    const shown = part => [...document.querySelectorAll(part)].filter(e => e.checkVisibility())
    const [step, dials] = [".st-key-step", ".st-key-dials"].map(p => box(document.querySelector(p)))
    const sideways = ".katex-display, .st-key-step :is(.box, .aside, .panes)"
    return {
        width: step.width,
        height: (dials.right > step.left + 1 ? dials.top : innerHeight) - step.top,
        bottom: Math.max(...shown(".st-key-step .region > *").map(e => box(e).bottom)) - step.top,
        panes: shown(".st-key-step .pane").map(pane => {
            const [{ width, height }, slot] = [box(pane), pane.parentElement]
            const others = [...slot.children].filter(e => e !== pane && !e.matches("canvas"))
            const used = others.reduce((sum, e) => sum + box(e).height, height)
            const fill = Math.max(width / box(slot).width, used / box(slot).height)
            return { width, height, fill, isGraph: Boolean(pane.pane.figure.lines) }
        }),
        cut: shown(sideways).filter(e => e.scrollWidth > e.clientWidth + 4)
            .map(e => e.textContent.slice(0, 30)),
    }
}"""
#: Notes each picture that Plotly draws.
WATCH_DRAWING = """() => {
    const react = Plotly.react
    window.drawn = []
    Plotly.react = (graph, data, layout, config) => {
        drawn.push([graph, layout.width, layout.height])
        return react(graph, data, layout, config)
    }
}"""
RESIZED = """() => drawn.splice(0).filter(([graph], i, all) =>
    all.findLastIndex(([other]) => other === graph) > i).map(([, ...size]) => size)"""


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def lessons(page, world):
    """Open each step of this world as a link does. The cliff's also has the pages of one world."""
    follow = f"async to => (await ({MODULE})('channel.js')).channel.send('do', to)"
    for name, step in views():
        if BY_NAME[name] in LESSONS and (world == "cliff" or not BY_NAME[name].world):
            page.evaluate(follow, {"do": "open", "page": name, "step": step})
            settle(page)
            yield f"{name} {step}"


def misfits(stage, is_phone):
    panes = stage["panes"]
    if stage["cut"]:
        yield f"cuts off {stage['cut']}"
    if not panes:
        return
    if is_phone:
        if (least := min(pane["width"] for pane in panes)) < 0.9 * stage["width"]:
            yield f"has a picture only {least:.0f} px wide"
        return
    if stage["bottom"] < 0.92 * stage["height"]:
        yield f"ends {stage['height'] - stage['bottom']:.0f} px short"
    if any(pane["fill"] < 0.95 and not pane["isGraph"] for pane in panes):
        yield "has a picture that could be larger in its slot"
    across = sum(pane["width"] for pane in panes) / stage["width"]
    down = max(pane["height"] for pane in panes) / stage["height"]
    if across < 0.5 and down < 0.6:
        yield f"has pictures of only {across:.0%} of the width and {down:.0%} of the height"


@pytest.mark.parametrize(
    ("world", "size"),
    [
        ("cliff", LAPTOP),
        ("cliff", PROJECTOR),
        ("cliff", PHONE),
        ("gambler", MONITOR),
        ("cliff_walking", LAPTOP),
        ("inventory", PHONE),
    ],
    ids=str,
)
def test_pictures_fill_the_stage_and_are_drawn_once(page, go, world, size):
    resize(page, size)
    go(f"exercises?world={world}" + "&present=true" * (size == PROJECTOR))
    page.evaluate(WATCH_DRAWING)
    faults = []
    for view in lessons(page, world):
        faults += [f"{view} {fault}" for fault in misfits(page.evaluate(MEASURES), size == PHONE)]
        if page.evaluate(SIDEWAYS):
            faults.append(f"{view} scrolls sideways")
        if wasted := page.evaluate(RESIZED):
            faults.append(f"{view} was first drawn at {wasted}")
    assert not faults, "\n".join(faults)


def controls(page):
    parts = ".st-key-step :is(button, select, input, .pane), .dials input"
    return page.locator(parts).evaluate_all(
        "all => all.map(e => e.getBoundingClientRect()).map(b => [b.x, b.y].map(Math.round))"
    )


@pytest.mark.parametrize("size", [LAPTOP, PHONE, FRAME], ids=str)
@pytest.mark.parametrize("world", ["cliff", "gambler"])
def test_controls_hold_still_as_a_film_steps_and_a_dial_turns(page, go, world, size):
    resize(page, size)
    go("start")
    for view in ("policy_iteration?", "value_iteration?", "evaluation?step=episode&"):
        jump_to(page, f"/{view}world={world}")
        before = controls(page)
        for _ in range(3):
            button(page, "Step forward").click()
            catch_up(page)
            assert controls(page) == before, view
        slider(page, "Discount").press("PageDown")
        catch_up(page)
        assert controls(page) == before, view


def test_two_wide_boards_stand_one_above_the_other(page, go):
    go("value_iteration?step=order&world=cliff_walking")
    first, second = (pane.bounding_box() for pane in page.locator(PANES).all())
    assert first["y"] + first["height"] <= second["y"]
    assert first["width"] > 550


def test_on_a_phone_two_pictures_take_turns_without_the_server(page, go):
    resize(page, PHONE)
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    go("value_iteration?step=order")
    first, second = page.locator(".st-key-step .pane").all()
    assert second.get_attribute("data-drawn") is None
    sent.clear()
    button(page, "In place").press("Enter")
    expect(second).to_have_attribute("data-drawn", "1")
    expect(first).to_be_hidden()
    assert second.bounding_box()["width"] > 350
    assert "+10" in second.text_content()
    assert not sent

    slider(page, "First guess").press("ArrowRight")
    assert parameters(page)["initial"] == "0.5"
    expect(button(page, "In place")).to_have_attribute("aria-pressed", "true")
    assert first.get_attribute("data-drawn") == "1"

    jump_to(page, "/sweep?step=scenarios")
    button(page, "Impatient").click()
    assert page.locator(PANES).get_attribute("aria-label").startswith("Impatient")


def is_uncovered(target):
    return target.evaluate("""element => {
        const { left, right, top, bottom } = element.getBoundingClientRect()
        return [[left + 4, top + 4], [right - 4, bottom - 4]]
            .every(point => element.contains(document.elementFromPoint(...point)))
    }""")


@pytest.mark.parametrize("size", [PHONE, SHORT_PHONE], ids=str)
def test_a_phone_opens_on_the_games_buttons_and_whole_menus(page, go, size):
    resize(page, size)
    go("")
    assert [is_uncovered(move) for move in page.locator(".compass button").all()] == [True] * 4
    for menu in (".lessons", ".worlds", ".more"):
        assert is_uncovered(page.locator(f"{menu} summary"))
        page.locator(f"{menu} summary").click()
        assert is_uncovered(page.locator(f"{menu} .outline"))
        assert page.locator(f"{menu} .outline").evaluate("e => e.scrollWidth == e.clientWidth")
    button(page, "Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("Share this view")


@pytest.mark.parametrize("size", [PHONE, SHORT_PHONE], ids=str)
def test_the_next_question_comes_into_view(page, go, size):
    resize(page, size)
    go("exercises")
    for _ in range(7):
        button(page, "Show me").click()
        button(page, "Next question").click()
        settle(page)
        assert is_uncovered(page.locator(".ask"))


def test_a_small_frame_keeps_boards_large_and_the_working_in_view(page, go):
    resize(page, FRAME)
    go("start?embed=true")
    for view in ("value_iteration?round=2", "bellman?step=check", "policy_iteration?step=rounds"):
        jump_to(page, f"/{view}&embed=true")
        dials = page.locator(".st-key-dials").bounding_box()
        assert page.locator(PANES).bounding_box()["width"] > 280, view
        for part in (".sheet", ".say"):
            box = page.locator(f".st-key-step {part}:visible").bounding_box()
            assert box["y"] + box["height"] <= dials["y"], view


def test_axe_finds_nothing_serious_in_a_phones_bar_and_switch(page, go):
    resize(page, PHONE)
    go("value_iteration?step=order")
    violations = Axe().run(page, ".stMain").response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
