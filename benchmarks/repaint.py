"""From a key press or a drag to the picture: python -m benchmarks.repaint [--small] [PAGE ...]"""

import random
import sys
import time
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.models import random_grid, random_model
from mdp_core import write_map, write_table
from mdp_ui.session.course import BY_NAME, PAGES
from mdp_ui.worlds import links
from tests.browser.driving import (
    MODULE,
    catch_up,
    jump_to,
    launch,
    open_page,
    server,
    slider,
)
from tests.pages.visiting import steps_of

PRESSES = 7
FLOOR = sys.executable, "-m", "streamlit", "run", "benchmarks/floor/app.py"
LISTEN = """window.WebSocket = class extends WebSocket {
    constructor(...args) {
        super(...args)
        this.addEventListener("message", ({ data }) => window.onNews?.(data.byteLength))
    }
}"""
# Waits for the page to go quiet, and reports the frame after the last message or change.
WATCH = """() => { window.repaint = new Promise((resolve, reject) => {
    const main = document.querySelector("[data-testid=stMain]")
    const tops = () => [...main.querySelectorAll(".pane, .say")]
        .map(e => e.getBoundingClientRect().top)
    let pressed, painted, changed, answered = false, bytes = 0, blank = false, before = tops()
    addEventListener("keydown", event => (pressed = event.timeStamp), { capture: true, once: true })
    const note = () => {
        changed = performance.now()
        requestAnimationFrame(() => setTimeout(() => (painted = performance.now())))
    }
    window.onNews = size => { answered = true; bytes += size; note() }
    const watcher = new MutationObserver(note)
    watcher.observe(main, { subtree: true, childList: true, characterData: true })
    setTimeout(() => reject(new Error("No answer to the key press")), 20000)
    const check = () => {
        blank ||= [...main.querySelectorAll(".pane")]
            .some(pane => !pane.querySelector(".trace, .hm"))
        const idle = answered && document.querySelector("[data-test-script-state=notRunning]")
        if (!(idle && performance.now() - changed > 150)) return requestAnimationFrame(check)
        watcher.disconnect()
        const jump = Math.max(0, ...tops().map((top, i) => Math.abs(top - before[i]) || 0))
        resolve({ ms: painted - pressed, bytes, blank, jump })
    }
    check()
}) }"""


AT_REST = "!document.querySelector('.status:not([data-state=idle])')"
# Drags the first dial to and fro, never to the same value twice, and counts the answers shown.
DRAG = """async ([milliseconds, module]) => {
    const slider = document.querySelector(".dials .main [type=range]:not([hidden])")
    if (!slider) return 0
    const [low, high] = [Number(slider.min), Number(slider.max)]
    const { channel } = await eval(module)("channel.js")
    const isWhole = Number(slider.step) >= 1
    let [answers, heard, began] = [0, channel.reply.heard, performance.now()]
    while (performance.now() < began + milliseconds) {
        if (!isWhole) slider.step = "any"
        slider.value = low + (high - low) * (0.3 + 0.6 * (performance.now() - began) / milliseconds)
        slider.dispatchEvent(new Event("input"))
        await new Promise(requestAnimationFrame)
        answers += heard !== channel.reply.heard
        heard = channel.reply.heard
    }
    return 1000 * answers / milliseconds
}"""


def measure(page: Page, presses: int = PRESSES) -> dict[str, Any]:
    """Every press goes to a γ that this page has not shown."""
    if not slider(page, "Discount").count():
        page.get_by_text("More settings").click()
    slider(page, "Discount").focus()
    samples = []
    for _ in range(presses):
        page.evaluate(WATCH)
        page.keyboard.press("ArrowLeft")
        samples.append(page.evaluate("window.repaint"))
        page.wait_for_function(AT_REST)
    return {
        "ms": median(sample["ms"] for sample in samples),
        "kB": median(sample["bytes"] for sample in samples) / 1000,
        "flaws": " blank frame" * any(s["blank"] for s in samples)
        + " jump" * any(s["jump"] > 1 for s in samples),
    }


def go_to(page: Page, name: str, step: str, world: str) -> None:
    """Within the session, which holds the large table."""
    page.bring_to_front()
    gamma = 0.9 - random.random() / 1000
    own = f"&map={MAP}" if world == "map" else ""
    jump_to(page, f"/{name}?step={step}&world={world}&gamma={gamma}{own}")


MAP = links.pack(write_map(random_grid(40)))


def visitor(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(LISTEN)
    page.set_default_timeout(60_000)
    return page


def open_floor(page: Page, address: str) -> None:
    page.goto(address)
    page.get_by_text("γ is").wait_for()


def main(only: list[str], with_large: bool) -> None:
    with sync_playwright() as playwright, server(*FLOOR) as (floor, _):
        browser = launch(playwright)
        page, began = visitor(browser), time.perf_counter()
        with server() as (address, _):
            up = time.perf_counter()
            page.goto(f"{address}/bellman")
            page.wait_for_selector("[data-drawn]")
            print(
                f"Cold server: up in {up - began:.1f} s, first picture "
                f"{time.perf_counter() - up:.1f} s later."
            )
            empty = visitor(browser)
            open_floor(empty, floor)
            floors, ratios, sizes, rates = [], [], [], []
            plain = visitor(browser)  # One who has no large world.
            open_page(plain, address)

            open_page(page, f"{address}/build?step=table")
            table = {
                "name": "large.csv",
                "mimeType": "text/csv",
                "buffer": write_table(random_model(10_000)).encode(),
            }
            page.set_input_files("input[type=file]", table)  # type: ignore[arg-type]
            page.get_by_text("too large for the link").wait_for()

            print(
                "| Page, step | ms | × floor | kB | Dragged, a second "
                "| 40×40, × cliff | 10,000 states, × cliff |\n|---|---|---|---|---|---|---|"
            )
            for name in only or [lesson.name for lesson in PAGES]:
                for step in steps_of(name):
                    # Measured beside each step, because the machine's speed drifts.
                    empty.bring_to_front()
                    slider(empty, "Discount").press("End")
                    empty.wait_for_timeout(200)
                    floors.append(least := measure(empty, 5)["ms"])
                    go_to(plain, name, step, "cliff")
                    if not plain.locator("[type=range][aria-label^=Discount]").count():
                        continue
                    small, rate = measure(plain), plain.evaluate(DRAG, [1500, MODULE])
                    cells = [f"{small['kB']:.1f}", f"{rate:.0f}" if rate else "–"]
                    sizes.append(small["kB"])
                    rates += [rate] if rate else []
                    catch_up(plain)
                    for world in ("map", "table"):
                        if BY_NAME[name].world_of(step) or not with_large:
                            cells.append("–")
                            continue
                        go_to(page, name, step, world)
                        large = measure(page, 3)
                        cells.append(f"{large['ms'] / small['ms']:.1f}{large['flaws']}")
                    ratios.append(small["ms"] / least)
                    ratio = f"{small['ms'] / least:.1f}{small['flaws']}"
                    print(
                        f"| {name}, {step} | {small['ms']:.0f} | {ratio} | {' | '.join(cells)} |",
                        flush=True,
                    )
            print(f"\nFloor: {median(floors):.0f} ms")
            print(f"A key press: median {median(ratios):.1f}×, worst {max(ratios):.1f}×")
            print(f"Over 3×: {sum(ratio > 3 for ratio in ratios)} of {len(ratios)}")
            print(f"Sent for it: median {median(sizes):.1f} kB, most {max(sizes):.1f} kB")
            print(
                f"Pictures a second in a drag: median {median(rates):.0f}, least {min(rates):.0f}"
            )


if __name__ == "__main__":
    main([name for name in sys.argv[1:] if name != "--small"], "--small" not in sys.argv)
