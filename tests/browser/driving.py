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

ROOT = Path(__file__).parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SETTLED = """() => document.querySelector("[data-test-script-state=notRunning] h1")
    && !document.querySelector("[data-testid=stSkeleton], [data-stale=true]")
    && [...document.querySelectorAll("[class*=st-key-plot_]")]
        .every(p => p.querySelector("[data-drawn]"))"""


@contextmanager
def server(*command, cwd=ROOT):
    """Yields the address and the process. By default it serves the app."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = command or (sys.executable, "-m", "streamlit", "run", "app.py")
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    process = subprocess.Popen([*command, *options], cwd=cwd, stdout=subprocess.DEVNULL)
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
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def settle(page):
    for _ in range(2):
        page.wait_for_timeout(120)
        page.wait_for_function(SETTLED)


def open_page(page, address):
    page.goto(address)
    settle(page)


def click_cell(page, row, column, shape=(5, 6)):
    board = page.locator(".pane").first
    box = board.bounding_box()
    x, y = (column - 0.5) / shape[1] * box["width"], (row - 0.5) / shape[0] * box["height"]
    board.click(position={"x": x, "y": y})


def slider(page, label):
    return page.get_by_role("slider", name=label)
