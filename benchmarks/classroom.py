"""A class of scripted visitors on one local server: python -m benchmarks.classroom [MINUTES]"""

import asyncio
import json
import random
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from urllib.request import Request, urlopen

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.driving import launch, open_page, server
from tests.pages.visiting import views

#: One visitor in so many drags a dial all the time.
VISITORS, DRAGGING_ONE_IN = 100, 20
FINISHED = ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
TROUBLES = "more time", "fault of its own"
#: The seconds that a browser needs to show an answer, before it can send the next change.
DRAWING = 0.03


@dataclass
class Log:
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        median, p90 = 1000 * np.quantile(self.waits, [0.5, 0.9])
        return (
            f"{len(self.waits)} waits, median {median:.0f} ms, p90 {p90:.0f} ms, "
            f"{len(self.errors)} errors"
        )


def dials_in(part: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that have a slider."""
    if part["kind"] == "Box":
        return [dial for inner in part["parts"] for dial in dials_in(inner)]
    return [part] if part["kind"] == "Dial" and part["low"] != part["high"] else []


class Visitor:
    """Speaks Streamlit's protocol, and the stage's, as the browser does."""

    def __init__(self, socket: Any, view: tuple[str, str], log: Log) -> None:
        self.socket, self.log, self.request, self.numbers = socket, log, BackMsg(), count(1)
        self.request.rerun_script.page_name = view[0]
        self.request.rerun_script.query_string = f"step={view[1]}"

    async def run(self) -> None:
        await self.socket.send(self.request.SerializeToString())
        state = self.request.rerun_script
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if kind == "script_finished" and message.script_finished in FINISHED:
                return
            if kind == "navigation":
                state.page_script_hash = message.navigation.page_script_hash
            elif kind == "page_info_changed":
                state.query_string = message.page_info_changed.query_string
            elif element.HasField("exception") or element.HasField("alert"):
                self.log.errors.append(element.exception.message or element.alert.body)
            elif data := element.bidi_component.bytes:
                self.stage, state.fragment_id = element.bidi_component.id, message.delta.fragment_id
                self.reply = json.loads(data)
                self.log.errors += [words for words in TROUBLES if words.encode() in data]

    async def open(self) -> None:
        await self.run()
        panel = self.reply["patch"][0]["regions"]["dials"][0]
        in_view = dials_in(panel["parts"][0]) if "parts" in panel else []
        self.dials = in_view or dials_in(panel)

    async def tell(self, kind: str, detail: object) -> None:
        widgets = self.request.rerun_script.widget_states.widgets
        del widgets[:]
        events = [[next(self.numbers), kind, detail]]
        message = {"visit": self.reply["visit"], "shown": self.reply["version"], "events": events}
        widgets.add(id=self.stage, json_value=json.dumps({"message": message}))
        await self.run()

    async def turn(self, rng: random.Random) -> None:
        """To a value that has never been seen before, unless it is a whole number."""
        dial, began = rng.choice(self.dials), time.perf_counter()
        value = round(rng.uniform(dial["low"], dial["high"]), None if dial["is_whole"] else 4)
        await self.tell("turn", {dial["name"]: value})
        self.log.waits.append(time.perf_counter() - began)

    async def change_settings(self, changes: int, pause: float, rng: random.Random) -> None:
        for _ in range(changes):
            await asyncio.sleep(rng.uniform(0.75, 1.25) * pause)
            await self.turn(rng)
            if self.reply["is_draft"]:
                await asyncio.sleep(min(pause, 0.3))
                await self.tell("rest", {})

    async def drag(self, seconds: float, rng: random.Random) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            await self.turn(rng)
            await asyncio.sleep(max(self.reply["pause"] / 1000, DRAWING))


@asynccontextmanager
async def visiting(address: str, view: tuple[str, str], log: Log) -> AsyncIterator[Visitor]:
    stream = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, open_timeout=60) as socket:
        visitor = Visitor(socket, view, log)
        await visitor.open()
        yield visitor


def what_a_browser_fetches(address: str) -> list[str]:
    with sync_playwright() as playwright:
        page, fetched = launch(playwright).new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        open_page(page, f"{address}/bellman")
    return [url for url in fetched if url.startswith(address) and "_stcore" not in url]


async def arrive(address: str, files: list[str], visitors: int, within: float) -> Log:
    """Each fetches every file, and opens a view that takes the server a while to work out."""
    log, view = Log(), ("q_learning", f"sarsa&seed={visitors}")

    def fetch_all() -> None:
        for url in files:
            with urlopen(Request(url, headers={"Accept-Encoding": "gzip"}), timeout=60) as answer:
                answer.read()

    async def one(delay: float) -> None:
        await asyncio.sleep(delay)
        began = time.perf_counter()
        await asyncio.to_thread(fetch_all)
        async with visiting(address, view, log):
            log.waits.append(time.perf_counter() - began)

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(visitors))
    await asyncio.gather(*(one(within * number / visitors) for number in range(visitors)))
    return log


async def one_at_a_time(address: str) -> tuple[Log, list[tuple[str, str]]]:
    """Also gives the steps that have a dial."""
    rng, log, with_dials = random.Random(0), Log(), []
    for view in views():
        async with visiting(address, view, log) as visitor:
            if visitor.dials:
                with_dials.append(view)
                await visitor.change_settings(12, 0.05, rng)
    return log, with_dials


async def lesson(
    address: str, process: psutil.Process, steps: list[tuple[str, str]], size: int, minutes: int
) -> tuple[Log, float]:
    """The waits of those who don't drag, and the share of a core that the server used."""
    rng, crowd, dragging = random.Random(size), Log(), Log()

    async def take_part(number: int) -> None:
        await asyncio.sleep(rng.uniform(0, 10))
        is_dragging = number % DRAGGING_ONE_IN == 0
        log = dragging if is_dragging else crowd
        async with visiting(address, steps[number % len(steps)], log) as visitor:
            if is_dragging:
                await visitor.drag(60 * minutes, rng)
            else:
                await visitor.change_settings(15 * minutes, 3.8, rng)

    used, began = sum(process.cpu_times()[:2]), time.perf_counter()
    await asyncio.gather(*map(take_part, range(size)))
    busy = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - began)
    print(f"A class of {size}: {busy:.0%} of a core, {process.memory_info().rss / 2**20:.0f} MB")
    print(f"  changing settings: {crowd}\n  dragging: {dragging}", flush=True)
    return crowd, busy


def main(minutes: int) -> None:
    with server() as (address, serving):
        process, files = psutil.Process(serving.pid), what_a_browser_fetches(address)
        for visitors in (1, VISITORS):
            used = sum(process.cpu_times()[:2])
            log = asyncio.run(arrive(address, files, visitors, within=10))
            seconds = sum(process.cpu_times()[:2]) - used
            print(f"{visitors} arriving: {log}; {seconds:.1f} s of processor time", flush=True)
        alone, steps = asyncio.run(one_at_a_time(address))
        print(f"One visitor at a time: {alone}", flush=True)
        # Then smaller classes, until one needs no more than a quarter of a core.
        for size in range(VISITORS, 0, -DRAGGING_ONE_IN):
            crowd, busy = asyncio.run(lesson(address, process, steps, size, minutes))
            ratio = np.quantile(crowd.waits, 0.9) / np.quantile(alone.waits, 0.9)
            print(f"  p90 against one visitor's: {ratio:.1f}×", flush=True)
            if busy <= 0.25:
                break


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
