"""One short pass in an ordinary Firefox. Playwright needs a patched one, so this speaks BiDi."""

import json
import shutil
import subprocess
import time
from contextlib import suppress

import pytest
from websockets.sync.client import connect

from tests.browser.driving import free_port

LEFT, PAGE_DOWN = "\ue012", "\ue00f"


def eventually(attempt):
    end = time.monotonic() + 60
    while time.monotonic() < end:
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    pytest.fail("Firefox never got there.")


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.tab = {"context": self.ask("browsingContext.getTree")["contexts"][0]["context"]}
        self.ask("browsingContext.setViewport", viewport={"width": 1366, "height": 768}, **self.tab)

    def ask(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        return json.loads(self.socket.recv(60))["result"]

    def open(self, address):
        self.ask("browsingContext.navigate", url=address, wait="complete", **self.tab)

    def find(self, selector, words="", then="tagName"):
        script = (
            f"[...document.querySelectorAll({selector!r})]"
            f".filter(each => each.textContent.includes({words!r})).map(each => each.{then}).length"
        )
        return self.wait_for(script)

    def wait_for(self, script):
        asking = {"expression": script, "target": self.tab, "awaitPromise": False}
        return eventually(lambda: self.ask("script.evaluate", **asking)["result"]["value"])

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keys", "actions": strokes}
        self.ask("input.performActions", actions=[keyboard], **self.tab)


@pytest.fixture
def firefox(tmp_path):
    path, port = shutil.which("firefox-esr") or shutil.which("firefox"), free_port()
    if not path:
        pytest.skip("This test needs Firefox on the PATH.")
    command = path, "--headless", "--profile", tmp_path, f"--remote-debugging-port={port}"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with eventually(
                lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)
            ) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_dial_a_deck_and_the_clicker(firefox, address):
    firefox.open(f"{address}/bellman?slip=0")
    assert firefox.find(".pane .textpoint", "5.90")
    firefox.find(".main [aria-label^=Discount][type=range]", then="focus()")
    firefox.press(LEFT)
    assert firefox.find(".pane .textpoint", "5.58")
    firefox.find(".tools > [data-do=add]", then="click()")
    firefox.find(".notice", "slide 1")
    firefox.open(f"{address}/deck")
    firefox.find(".say", "deck of 1 slide")
    firefox.find(".button", "Present this deck", then="click()")
    firefox.find(".say", "Which action is best?")
    firefox.press(PAGE_DOWN)
    assert firefox.find(".say", "right is best, with Q = 5.584")
