"""A class of scripted visitors on one local server: python -m benchmarks.classroom [MINUTES]"""

import asyncio
import json
import random
import sys
import time
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.driving import server
from tests.pages.visiting import VIEWS

VISITORS = 100


@dataclass
class Log:
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        median, p90 = 1000 * np.quantile(self.waits, [0.5, 0.9])
        return (
            f"{len(self.waits)} changes, median {median:.0f} ms, p90 {p90:.0f} ms, "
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


async def visitor(
    address: str, view: tuple[str, str], changes: int, pause: float, log: Log, rng: random.Random
) -> None:
    """Opens a lesson, then keeps moving its dials to values never seen before."""
    await asyncio.sleep(rng.uniform(0, 2.5) * pause)
    stream = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None) as socket:
        request, numbers = BackMsg(), count(1)
        request.rerun_script.page_name = view[0]
        request.rerun_script.query_string = f"step={view[1]}"
        panel = await run_page(socket, request, log)
        data = json.loads(panel.json)
        dials = [dial for dial in data["dials"] if not dial["isWhole"]]
        dials = [dial for dial in dials if dial["isInView"]] or dials

        async def tell(*event: object) -> Any:
            del request.rerun_script.widget_states.widgets[:]
            events = {"events": [[data["visit"], next(numbers), event]]}
            request.rerun_script.widget_states.widgets.add(
                id=panel.id, json_value=json.dumps(events)
            )
            return json.loads((await run_page(socket, request, log)).json)

        for _ in range(changes):
            await asyncio.sleep(rng.uniform(0.75, 1.25) * pause)
            dial, began = rng.choice(dials), time.perf_counter()
            answer = await tell(
                "turn", {dial["name"]: round(rng.uniform(dial["low"], dial["high"]), 4)}
            )
            log.waits.append(time.perf_counter() - began)
            assert answer["heard"]
            if answer["hasCutCorners"]:
                await tell("rest", None)


async def measure(address: str, process: psutil.Process, minutes: int) -> None:
    rng, alone, crowd = random.Random(0), Log(), Log()
    for view in VIEWS:
        await visitor(address, view, 12, 0.05, alone, rng)
    print(f"One visitor at a time: {alone}", flush=True)

    async def watch_memory() -> None:
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            print(f"Minute {minute}: {process.memory_info().rss / 2**20:.0f} MB", flush=True)

    views = [VIEWS[number % len(VIEWS)] for number in range(VISITORS)]
    used, began = sum(process.cpu_times()[:2]), time.perf_counter()
    await asyncio.gather(
        watch_memory(), *(visitor(address, view, 15 * minutes, 4, crowd, rng) for view in views)
    )
    busy = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - began)
    print(
        f"{VISITORS} visitors: {crowd}; {busy:.0%} of a core",
        *set(alone.errors + crowd.errors),
        sep="\n",
    )
    print(f"p90 ratio: {np.quantile(crowd.waits, 0.9) / np.quantile(alone.waits, 0.9):.1f}×")


if __name__ == "__main__":
    with server() as (local, serving):
        asyncio.run(
            measure(local, psutil.Process(serving.pid), int(sys.argv[1]) if sys.argv[1:] else 1)
        )
