"""A class of scripted visitors on one local server: python -m benchmarks.classroom [MINUTES]"""

import asyncio
import random
import sys
import time
from dataclasses import dataclass, field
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


async def run_page(socket: Any, request: BackMsg, log: Log) -> list[Any]:
    """Ask for a run as a browser would, and return the page's sliders."""
    await socket.send(request.SerializeToString())
    sliders, state = [], request.rerun_script
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 60))
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if (
            kind == "script_finished"
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        ):
            return sliders
        if kind == "navigation":
            state.page_script_hash = message.navigation.page_script_hash
        elif kind == "page_info_changed":
            state.query_string = message.page_info_changed.query_string
        elif element.HasField("exception") or "more time" in element.html.body:
            log.errors.append(element.exception.message or element.html.body)
        elif (
            element.HasField("slider")
            and element.slider.step < 1
            and message.metadata.delta_path[0] == 1
        ):
            sliders.append(element.slider)


async def visitor(
    address: str, view: tuple[str, str], changes: int, pause: float, log: Log, rng: random.Random
) -> None:
    """Opens a lesson, then keeps moving the sidebar's sliders to values never seen before."""
    await asyncio.sleep(rng.uniform(0, 2.5) * pause)
    async with connect(
        address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = (
            view[0],
            f"step={view[1]}",
        )
        sliders = await run_page(socket, request, log)
        for _ in range(changes):
            await asyncio.sleep(rng.uniform(0.75, 1.25) * pause)
            moved = rng.choice(sliders)
            del request.rerun_script.widget_states.widgets[:]
            widget = request.rerun_script.widget_states.widgets.add(id=moved.id)
            widget.double_array_value.data.append(round(rng.uniform(moved.min, moved.max), 4))
            began = time.perf_counter()
            await run_page(socket, request, log)
            log.waits.append(time.perf_counter() - began)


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
