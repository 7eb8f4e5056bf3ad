"""Features at their usual size and at ten times it: python -m benchmarks.features"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.command_line import run
from benchmarks.models import random_grid, random_model
from mdp_core import (
    finite_horizon,
    linear_program,
    long_run_average,
    sarsa,
    simulate,
    solve,
    traffic,
    value_iteration,
    write_map,
    write_table,
)
from mdp_plots.graph import Graph
from mdp_plots.scene import Scene
from mdp_ui.exercises import homework
from mdp_ui.exercises.recipe import Choices, Recipe
from mdp_ui.session.decks import Deck, Slide, read_deck, write_deck
from mdp_ui.worlds import links
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.browser.driving import jump_to, launch, open_page, server

Work = Callable[[], object] | None


def report(name: str, *works: Work) -> None:
    """Each is done once, so nothing comes from a cache."""
    cells = []
    for work in works:
        began = time.perf_counter()
        if work:
            work()
        cells.append(f"{1000 * (time.perf_counter() - began):,.0f}" if work else "–")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def download_homework(page: Page, variants: int) -> None:
    jump_to(page, f"/exercises?step=assignment&variants={variants}")
    with page.expect_download(timeout=120_000):
        page.locator(".stDownloadButton button").click()


def measure(page: Page, times: int, path: Path) -> None:
    def view(address: str) -> Work:
        return partial(jump_to, page, address)

    def command(*options: str) -> Work:
        return partial(run, "-m", "mdp_core", str(path), *options)

    table = random_model(5 * times, actions=2, outcomes=2)
    own = f"world=table&table={links.pack(write_table(table))}"
    graph = partial(Graph().draw, table, Scene())
    report(f"A diagram of {table.size} states", graph, None, view(f"/bellman?step=answer&{own}"))

    grid = random_grid(round(5.5 * times**0.5))
    model, own = grid.model(0.2), f"world=map&map={links.pack(write_map(grid))}"
    path.write_text(write_map(grid))
    report(
        f"The table of rounds, {model.size} cells",
        lambda: value_iteration(model, 0.9).history,
        None,
        view(f"/value_iteration?step=every_round&round=7&{own}"),
    )
    report(
        f"{10 * times} moves left, {model.size} cells",
        lambda: finite_horizon(model, 1, 10 * times).best,
        command("--horizon", str(10 * times)),
        view(f"/horizon?step=deadline&moves={10 * times}&{own}"),
    )
    report(
        f"The reward per step, {model.size} cells",
        lambda: long_run_average(model).best,
        command("--average"),
        view(f"/horizon?step=average&{own}"),
    )

    best = solve(model, 0.9).policy
    report(
        f"Traffic, {model.size} cells",
        partial(traffic, model, best),
        None,
        view(f"/sweep?step=one&{own}"),
    )
    report(
        f"A crowd, {model.size} cells",
        partial(simulate, model, 0.9, best, 100, record=True),
        None,
        view(f"/evaluation?step=episodes&{own}"),
    )
    report(
        f"The linear program, {model.size} cells",
        partial(linear_program, model, 0.9),
        None,
        view("/policy_iteration?step=program") if times == 1 else None,
    )

    cliff, episodes = Setting.default(WORLDS["cliff_walking"]).model, 500 * times
    report(
        f"SARSA, {episodes:,} episodes",
        partial(sarsa, cliff, 1, episodes, 0.5, 0.1, start_anywhere=False, max_steps=200),
        None,
        view("/q_learning?step=sarsa&seed=5") if times == 1 else None,
    )

    slides = tuple(Slide(f"Slide {n}", "bellman", {"gamma": f"0.{n}"}) for n in range(10 * times))
    deck = Deck("", slides)
    report(
        f"A deck of {len(slides)} slides",
        lambda: read_deck(write_deck(deck)),
        None,
        view(f"/deck?step=slides&deck={links.pack(write_deck(deck))}"),
    )

    kinds = "transition", "return", "q_value", "value_iteration", "rounds", "policy_iteration"
    settings = {"gamma": 0.9, "step_cost": 0.0}
    choices = Choices("cliff", "", "entry", settings, kinds, 6, 10 * times, vary=True)
    report(
        f"Homework, {choices.variants} variants of 6 questions",
        partial(homework.download, Recipe(choices)),
        None,
        partial(download_homework, page, choices.variants),
    )


if __name__ == "__main__":
    with sync_playwright() as playwright, server() as (address, _):
        browser = launch(playwright)
        print("| Work | Library, ms | Command line, ms | Page, ms |\n|---|---|---|---|")
        for factor in (1, 10):
            visitor = browser.new_page(viewport={"width": 1366, "height": 768})
            open_page(visitor, f"{address}/bellman?step=answer&world=dice")
            jump_to(visitor, "/bellman?step=check")
            with tempfile.TemporaryDirectory() as folder:
                measure(visitor, factor, Path(folder) / "map.txt")
