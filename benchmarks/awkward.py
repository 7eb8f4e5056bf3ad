"""`solve` on models that make policy iteration crawl: python -m benchmarks.awkward"""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.models import random_grid
from mdp_core import MDP, solve
from mdp_core.building import Row
from mdp_core.convergence import run_sweeps
from mdp_core.value_iteration import value_sweeps


def chain(length: int, back: float) -> Iterator[Row]:
    """Only the last step pays, and every state can quit."""
    for state in range(length):
        yield state, "quit", "end", 1, 0.5
        yield state, "on", state + 1, 1 - back, float(state == length - 1)
        yield state, "on", max(state - 1, 0), back, 0


def shortcuts(length: int) -> Iterator[Row]:
    """The same chain, where the quickest way along it is a bad bet."""
    yield from chain(length, 0)
    for state in range(length):
        yield state, "dash", min(state + 2, length - 1), 0.6, 0
        yield state, "dash", "end", 0.4, 0


def ladder(rungs: int) -> Iterator[Row]:
    """The likeliest way up risks a fall to the bottom."""
    for rung in range(rungs):
        yield from ((rung, "risky", rung + 1, 0.6, -1), (rung, "risky", 0, 0.4, -1))
        yield from ((rung, "safe", rung + 1, 0.5, -1), (rung, "safe", rung, 0.5, -1))


def ring(size: int) -> Iterator[Row]:
    """Slow to mix, and too tangled to factorise."""
    rng = np.random.default_rng(0)
    for state in range(size):
        reward = rng.normal()
        yield state, "go", (state + 1) % size, 0.997, reward
        yield from ((state, "go", int(to), 0.001, reward) for to in rng.integers(size, size=3))


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare(name: str, model: MDP, gamma: float) -> None:
    sweeps = partial(value_sweeps, model, gamma)
    plain = seconds(lambda: run_sweeps(sweeps, np.zeros(model.size), 1e-8))
    ours = seconds(lambda: solve(model, gamma).best)
    print(f"| {name}, γ {gamma} | {ours:.2f} | {plain:.2f} | {plain / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    print("| Model | `solve`, s | Value iteration, s | Speed-up |\n|---|---|---|---|")
    compare("Chain, 12,000 states", MDP.from_rows(chain(12_000, 0)), 1)
    compare("Chain with risky shortcuts, 12,000 states", MDP.from_rows(shortcuts(12_000)), 1)
    compare("Slippery chain, 30,000 states", MDP.from_rows(chain(30_000, 0.1)), 1)
    compare("Ladder, 12,000 rungs", MDP.from_rows(ladder(12_000)), 1)
    compare("100×100 grid", random_grid(100).model(0.2, 0.04), 1)
    compare("Ring, 10,000 states", MDP.from_rows(ring(10_000)), 0.99)
    compare("Ring, 10,000 states", MDP.from_rows(ring(10_000)), 0.999)
