"""Start a server and drive a real Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from mdp_plots.board_background import MARGIN

ROOT = Path(__file__).parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
#: What Streamlit Community Cloud sets, whatever the app's own settings say.
COMMUNITY_CLOUD = (
    "--runner.fastReruns=true",
    "--client.showErrorDetails=false",
    "--server.runOnSave=true",
    "--server.enableXsrfProtection=true",
)
#: Resolves once every event is answered in full, and every picture drawn, for a few frames.
SETTLE = """() => new Promise((resolve, reject) => {
    const isDone = () => document.querySelector(".status[data-state=idle]")
        && !document.querySelector("[data-testid=stSkeleton], [data-stale=true]")
        && [...document.querySelectorAll(".pane:not([data-drawn])")].every(e => !e.clientWidth)
    let quiet = 0
    const check = () => {
        quiet = isDone() ? quiet + 1 : 0
        quiet > 2 ? resolve() : requestAnimationFrame(check)
    }
    check()
    setTimeout(() => reject(new Error("The page never settled.")), 90000)
})"""
#: One of the stage's modules, as the page has loaded it.
MODULE = """name => import(new URL(name, performance.getEntriesByType("resource")
    .find(entry => entry.name.endsWith("/stage.js")).name))"""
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


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(*command, cwd=ROOT, port=0):
    """Yields the address and the process. By default it serves the app."""
    port = port or free_port()
    command = command or (sys.executable, "-m", "streamlit", "run", "app.py")
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    process = subprocess.Popen(
        [*command, *options, *COMMUNITY_CLOUD], cwd=cwd, stdout=subprocess.DEVNULL
    )
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(1200):
            with suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health"):
                break
            assert process.poll() is None, "The server stopped."
            time.sleep(0.05)
        yield address, process
    finally:
        process.kill()
        process.wait()


def launch(playwright):
    """The Chromium named by $CHROMIUM, or the one on the PATH, or else Playwright's own."""
    names = "chromium", "chromium-browser", "google-chrome"
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not (path or Path(playwright.chromium.executable_path).exists()):
        fetch = sys.executable, "-m", "playwright", "install", "chromium"
        subprocess.run(fetch, capture_output=True, timeout=600, check=True)
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def settle(page):
    page.evaluate(SETTLE)


def catch_up(page):
    """Send what has been typed, stop any film, and wait for the answer."""
    page.locator(".status").wait_for(state="attached")
    page.evaluate(f"async () => (await ({MODULE})('status.js')).caughtUp()")
    settle(page)


def open_page(page, address):
    page.goto(address)
    settle(page)


def jump_to(page, path):
    """Within the visit, as Back does it, which is much quicker than loading the page afresh."""
    page.evaluate(
        """to => {
            History.prototype.pushState.call(history, {}, "", to)
            dispatchEvent(new PopStateEvent("popstate"))
        }""",
        path,
    )
    settle(page)


def said(page):
    return page.locator(".say:visible").first


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def parameters(page):
    catch_up(page)
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def use_menu(page, title):
    settle(page)
    page.locator(".lessons summary").click()
    page.locator(".lessons").get_by_role("link", name=title).click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    catch_up(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).select_option(label=option)
    catch_up(page)


def choose_world(page, title):
    page.locator(".worlds summary").click()
    page.locator(".worlds").get_by_role("link", name=title).click()
    catch_up(page)


def type_into(page, column, row, text, end="Enter"):
    """A cell of the table editor, from 1. `row` counts the rows in view."""
    grid = page.get_by_test_id("stDataFrame").first
    x = (0.22, 0.37, 0.54, 0.74, 0.92)[column - 1] * grid.bounding_box()["width"]
    grid.dblclick(position={"x": x, "y": 35 * row + 17})
    page.locator(".gdg-input").fill(text)
    if end:
        page.locator(".gdg-input").press(end)
        catch_up(page)


def send(page, text):
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("input[type=file]", file)


def cell(page, row, column, shape=(5, 6)):
    """Its middle, from the board's corner."""
    frame = page.locator(".pane:visible").first.bounding_box()
    side = frame["width"] / (shape[1] + MARGIN)
    return {"x": (column - 0.5 + MARGIN) * side, "y": (row - 0.5 + MARGIN) * side}


def click_cell(page, row, column, shape=(5, 6)):
    page.locator(".pane").first.click(position=cell(page, row, column, shape))


def slider(page, label):
    return page.get_by_role("slider", name=label)


def box(page, label):
    """Where a dial's number is typed."""
    return page.get_by_role("textbox", name=label)


def go_to_step(page, title):
    page.locator(".dots").get_by_role("link", name=title).click()
    catch_up(page)
