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

VISITORS, DRAGGING = 100, 5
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


async def run_page(socket: Any, request: BackMsg, log: Log) -> Any:
    """Ask for a run as a browser would, and return the page's panel of dials."""
    await socket.send(request.SerializeToString())
    panel, state = None, request.rerun_script
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 60))
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if kind == "script_finished" and message.script_finished == message.FINISHED_SUCCESSFULLY:
            return panel
        if kind == "navigation":
            state.page_script_hash = message.navigation.page_script_hash
        elif kind == "page_info_changed":
            state.query_string = message.page_info_changed.query_string
        elif element.HasField("exception") or "more time" in element.html.body:
            log.errors.append(element.exception.message or element.html.body)
        elif element.bidi_component.component_name == "cliffside_dials":
            panel = element.bidi_component


class Visitor:
    """Speaks Streamlit's protocol as the browser does."""

    def __init__(self, socket: Any, view: tuple[str, str], log: Log) -> None:
        self.socket, self.log, self.request, self.numbers = socket, log, BackMsg(), count(1)
        self.request.rerun_script.page_name = view[0]
        self.request.rerun_script.query_string = f"step={view[1]}"

    async def open(self) -> None:
        self.panel = await run_page(self.socket, self.request, self.log)
        self.data = json.loads(self.panel.json)
        dials = [dial for dial in self.data["dials"] if dial.get("low") != dial.get("high")]
        self.dials = [dial for dial in dials if dial["isInView"]] or dials

    async def tell(self, *event: object) -> None:
        widgets = self.request.rerun_script.widget_states.widgets
        del widgets[:]
        events = {"events": [[self.data["visit"], next(self.numbers), event]]}
        widgets.add(id=self.panel.id, json_value=json.dumps(events))
        self.data = json.loads((await run_page(self.socket, self.request, self.log)).json)

    async def turn(self, rng: random.Random) -> None:
        """To a value that has never been seen before, unless it is a whole number."""
        dial, began = rng.choice(self.dials), time.perf_counter()
        value = round(rng.uniform(dial["low"], dial["high"]), None if dial["isWhole"] else 4)
        await self.tell("turn", {dial["name"]: value})
        self.log.waits.append(time.perf_counter() - began)

    async def change_settings(self, changes: int, pause: float, rng: random.Random) -> None:
        for _ in range(changes):
            await asyncio.sleep(rng.uniform(0.75, 1.25) * pause)
            await self.turn(rng)
            if self.data["hasCutCorners"]:
                await asyncio.sleep(min(pause, 0.3))
                await self.tell("rest", None)

    async def drag(self, seconds: float, rng: random.Random) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            await self.turn(rng)
            await asyncio.sleep(max(self.data["rest"] / 1000, DRAWING))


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


async def lesson(address: str, process: psutil.Process, minutes: int) -> None:
    rng, alone, crowd, dragging, views = random.Random(0), Log(), Log(), Log(), []
    for view in views():
        async with visiting(address, view, alone) as visitor:
            if visitor.dials:
                views.append(view)
                await visitor.change_settings(12, 0.05, rng)
    print(f"One visitor at a time: {alone}", flush=True)

    async def watch_memory() -> None:
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            print(f"Minute {minute}: {process.memory_info().rss / 2**20:.0f} MB", flush=True)

    async def take_part(number: int) -> None:
        await asyncio.sleep(rng.uniform(0, 10))
        is_dragging = number % (VISITORS // DRAGGING) == 0
        log = dragging if is_dragging else crowd
        async with visiting(address, views[number % len(views)], log) as visitor:
            if is_dragging:
                await visitor.drag(60 * minutes, rng)
            else:
                await visitor.change_settings(15 * minutes, 3.8, rng)

    used, began = sum(process.cpu_times()[:2]), time.perf_counter()
    await asyncio.gather(watch_memory(), *map(take_part, range(VISITORS)))
    busy = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - began)
    print(f"{VISITORS - DRAGGING} changing settings: {crowd}\n{DRAGGING} dragging: {dragging}")
    print(f"{busy:.0%} of a core", *{*alone.errors, *crowd.errors, *dragging.errors}, sep="\n")
    print(f"p90 ratio: {np.quantile(crowd.waits, 0.9) / np.quantile(alone.waits, 0.9):.1f}×")


def main(minutes: int) -> None:
    with server() as (address, serving):
        process, files = psutil.Process(serving.pid), what_a_browser_fetches(address)
        for visitors in (1, VISITORS):
            used = sum(process.cpu_times()[:2])
            log = asyncio.run(arrive(address, files, visitors, within=10))
            seconds = sum(process.cpu_times()[:2]) - used
            print(f"{visitors} arriving: {log}; {seconds:.1f} s of processor time", flush=True)
        asyncio.run(lesson(address, process, minutes))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
