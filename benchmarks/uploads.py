"""Memory as visitors upload the largest table and leave: python -m benchmarks.uploads"""

import random
import time

import psutil
from playwright.sync_api import Browser, sync_playwright

from mdp_ui.worlds.custom import MAX_STATES
from tests.browser.driving import launch, open_page, said, send, server

VISITORS, AT_ONCE = 60, 4
#: In bytes. The upload box counts a megabyte as a million.
LARGEST = 5_000_000


def largest_table(seed: int) -> str:
    """As many states and bytes as the app takes, with numbers that no other visitor has."""
    rng, lines, size = random.Random(seed), ["state,action,next_state,probability,reward\n"], 0
    while size < LARGEST - 1000:
        action, state = divmod(len(lines) // 2, MAX_STATES)
        for _ in range(2):
            lines.append(
                f"s{state},a{action},s{rng.randrange(MAX_STATES)},0.5,{rng.random():.4f}\n"
            )
            size += len(lines[-1])
    return "".join(lines)


def visit(browser: Browser, address: str, seeds: range) -> float:
    """Returns the seconds until they all had their answers."""
    pages = [browser.new_context().new_page() for _ in seeds]
    tables = list(map(largest_table, seeds))
    for page in pages:
        open_page(page, f"{address}/build?step=table")
    began = time.perf_counter()
    for page, table in zip(pages, tables, strict=True):
        send(page, table)
    for page in pages:
        said(page).get_by_text("too large for the link").wait_for(timeout=60_000)
    took = time.perf_counter() - began
    for page in pages:
        page.context.close()
    return took


def main() -> None:
    with sync_playwright() as playwright, server() as (address, process):
        browser, memory = launch(playwright), psutil.Process(process.pid).memory_info
        for first in range(0, VISITORS, AT_ONCE):
            took = visit(browser, address, range(first, first + AT_ONCE))
            print(
                f"{first + AT_ONCE} visitors: {memory().rss / 2**20:.0f} MB, {took:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
