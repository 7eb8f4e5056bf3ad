"""Every click counts once: on a busy server, offline, and when the server starts afresh."""

import signal

from playwright.sync_api import expect

from tests.browser.driving import (
    BUNCHES,
    LATENCY,
    MODULE,
    box,
    button,
    catch_up,
    choose_world,
    free_port,
    go_to_step,
    open_page,
    parameters,
    said,
    server,
    slider,
    use_menu,
)

LOSSES = """window.WebSocket = class extends WebSocket {
    send(data) { if (!window.isLosing) super.send(data) }
}"""
#: Clicks, each followed a little later by a key press on a dial.
HURRY = """async times => {
    const pause = ms => new Promise(resolve => setTimeout(resolve, ms))
    const dial = document.querySelector(".dials [type=range]")
    const sample = [...document.querySelectorAll(".button")].find(e => /once/.test(e.textContent))
    for (let i = 0; i < times; i++) {
        sample.click()
        await pause(i % 2 ? 100 : 0)
        dial.stepUp()
        dial.dispatchEvent(new Event("input"))
        await pause(30)
    }
}"""


def test_no_click_is_lost_among_turns_of_a_dial(page, go):
    page.add_init_script(f"{BUNCHES};{LATENCY}")
    go("transitions")
    page.evaluate(HURRY, 40)
    assert parameters(page).items() >= {"draw": "40", "slip": "0.6"}.items()


def test_each_quick_press_of_the_clicker_acts_on_what_the_last_one_made(page, go):
    page.add_init_script(LATENCY)
    go("bellman?present=true")
    for _ in range(4):  # Reveal, the next step, reveal, the next step.
        page.keyboard.press("PageDown")
    assert parameters(page)["step"] == "answer"


def test_a_lost_message_is_sent_again(page, go):
    page.add_init_script(LOSSES)
    go("transitions")
    page.evaluate("window.isLosing = true")
    button(page, "Sample once").click(click_count=2)
    page.evaluate("window.isLosing = false")
    page.wait_for_url("**/*draw=2*")


def test_a_dial_runs_only_the_stage_which_stays_from_lesson_to_lesson(page, go):
    go("bellman")
    page.evaluate("""() => {
        document.querySelector(".dial").isTheSame = true
        window.changes = 0
        new MutationObserver(() => window.changes++).observe(
            document.querySelector(".st-key-introduction"),
            { subtree: true, childList: true, attributes: true })
    }""")
    slider(page, "Discount").press("ArrowLeft")
    expect(said(page)).to_contain_text("2.514")
    assert page.evaluate("window.changes") == 0
    go_to_step(page, "Being greedy")
    use_menu(page, "Value iteration")
    assert page.locator(".dial").first.evaluate("dial => dial.isTheSame")


def test_offline_the_page_says_so_and_loses_nothing(page, go):
    go("start?slip=0")
    page.context.set_offline(True)
    button(page, "↑ up").click(click_count=2)
    expect(page.locator(".status")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(said(page)).to_contain_text("came to r2c1")
    expect(page.locator(".status")).to_be_empty()


def test_a_new_server_hears_what_the_old_one_missed(page):
    port = free_port()
    with server(port=port) as (address, _):
        open_page(page, f"{address}/transitions")
        button(page, "Sample once").click()
        slider(page, "Slip").press("ArrowRight")
        catch_up(page)
    expect(page.locator(".status")).to_contain_text("No connection")
    button(page, "Sample once").evaluate("button => button.click()")
    with server(port=port):
        page.wait_for_url("**/*draw=2*", timeout=60_000)
        assert parameters(page) == {"samples": "1", "draw": "2", "slip": "0.21"}


def test_a_slow_answer_shows_that_it_is_awaited(page):
    with server() as (address, process):
        open_page(page, f"{address}/transitions")
        process.send_signal(signal.SIGSTOP)
        button(page, "Sample once").click()
        expect(page.locator(".status")).to_have_text("Working…")
        process.send_signal(signal.SIGCONT)
        expect(page.locator(".status")).to_be_empty()
        assert parameters(page)["draw"] == "1"


def test_a_refused_number_goes_with_reset_and_with_the_world(page, go):
    go("bellman")
    page.get_by_text("More settings").click()
    for leave in (lambda: button(page, "Reset").click(), lambda: choose_world(page, "forest")):
        box(page, "Discount").fill("7")
        box(page, "Discount").press("Enter")
        expect(page.get_by_role("alert")).to_be_visible()
        leave()
        expect(box(page, "Discount")).to_have_value("0.9")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_markup_that_python_failed_to_escape_could_not_run(page, go):
    go("start")
    shown = page.evaluate(f"""async () => {{
        const {{ setMarkup }} = await ({MODULE})("markup.js")
        const element = document.createElement("div")
        setMarkup(element, '<img src="x" onerror="f()"><a href="javascript:f()">a</a><svg></svg>')
        return element.innerHTML
    }}""")
    assert shown == "<img><a>a</a>&lt;svg&gt;&lt;/svg&gt;"
