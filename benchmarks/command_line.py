"""From file to answer: python -m benchmarks.command_line"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.models import random_grid, random_model
from mdp_core import write_map, write_table


def chain(states: int) -> str:
    rows = "".join(f"{state},go,{state + 1},1,-1\n" for state in range(states))
    return "state,action,next_state,probability,reward\n" + rows


FILES = {
    "Chain, 1,000 states": lambda: chain(1000),
    "Chain, 100,000 states": lambda: chain(100_000),
    "Random table, 1,000 states": lambda: write_table(random_model(1000)),
    "Random table, 100,000 states": lambda: write_table(random_model(100_000)),
    "Map, 32×32": lambda: write_map(random_grid(32)),
    "Map, 316×316": lambda: write_map(random_grid(316)),
}


def run(*arguments: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main() -> None:
    floor = min(run("-c", "import scipy.sparse.linalg")[0] for _ in range(3))
    print(f"Floor, importing SciPy: {floor:.2f} s\n")
    print("| File | MB | Seconds | × floor | Peak memory, MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        for name in FILES:
            # Written by another process, because a child's peak memory starts from its parent's.
            run("-m", "benchmarks.command_line", name, str(path))
            seconds, memory = run("-m", "mdp_core", str(path), "--gamma", "0.9")
            size = path.stat().st_size / 2**20
            print(f"| {name} | {size:.2f} | {seconds:.2f} | {seconds / floor:.1f} | {memory:.0f} |")


if __name__ == "__main__":
    if sys.argv[1:]:
        Path(sys.argv[2]).write_text(FILES[sys.argv[1]]())
    else:
        main()
