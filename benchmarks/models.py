"""Large models to measure with."""

import numpy as np

from mdp_core import MDP, Grid, read_map


def random_grid(side: int, seed: int = 0) -> Grid:
    """A tenth walls and one cell in a hundred a pit, with the prize in the far corner."""
    cells = np.random.default_rng(seed).choice([".", "#", "-10"], (side, side), p=[0.89, 0.1, 0.01])
    cells[:2, :2] = cells[-2:, -2:] = "."
    cells[0, 0], cells[-1, -1] = "S", "+10"
    return read_map("\n".join(map(" ".join, cells)))


def open_grid(height: int, width: int) -> Grid:
    """With no walls, most cells have actions that tie."""
    cells = np.full((height, width), ".", dtype=object)
    cells[0, 0], cells[-1, -1] = "S", "+10"
    return read_map("\n".join(map(" ".join, cells)))


def random_model(states: int, actions: int = 4, outcomes: int = 3, seed: int = 0) -> MDP:
    """Every action leads to a few states drawn from anywhere. It never ends."""
    rng = np.random.default_rng(seed)
    pairs = states * actions
    chances = (rng.multinomial(100 - outcomes, rng.dirichlet(np.ones(outcomes), pairs)) + 1) / 100
    return MDP.from_rows(
        zip(
            (f"s{s}" for s in np.repeat(np.arange(states), actions * outcomes)),
            (f"a{a}" for a in np.repeat(np.arange(pairs) % actions, outcomes)),
            (f"s{s}" for s in rng.integers(states, size=pairs * outcomes)),
            chances.ravel().tolist(),
            rng.normal(size=pairs * outcomes).round(2).tolist(),
            strict=True,
        )
    )
