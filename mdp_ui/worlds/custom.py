"""Worlds made from a reader's own map or table."""

import hashlib
from dataclasses import replace

from mdp_core import MDP, Grid, ModelError, read_map, write_map
from mdp_core.files.sources import MEGABYTE
from mdp_core.files.tables import read_saved_table
from mdp_ui.pictures.tree import Tree
from mdp_ui.worlds.grids import grid_world
from mdp_ui.worlds.world import Parameter, World

MAX_BYTES = 5 * MEGABYTE
MAX_STATES = 10_000
MAX_SIDE = 40
GAMMA = 0.9
# Not called step_cost, or one left over from a grid would quietly change the table's rewards.
EXTRA_COST = Parameter(
    "extra_cost",
    "Extra cost",
    0.0,
    0.0,
    5.0,
    0.01,
    "Taken off every reward in the table.",
    (0, 4.8),
)


def map_world(grid: Grid) -> World:
    return grid_world(
        grid,
        key="map",
        title="Your map",
        story="A grid of your own. Change it under Your turn, Build a world.",
        credit="",
        gamma=GAMMA,
        digest=hashlib.sha256(write_map(grid).encode()).hexdigest(),
    )


def table_world(model: MDP) -> World:
    if model.size > MAX_STATES:
        raise ModelError(
            f"The table has {model.size:,} states, and the app takes {MAX_STATES:,}. "
            "The command line, python -m mdp_core, takes more."
        )
    digest = hashlib.sha256(repr((model.states, model.actions, model.start)).encode())
    structure = model.first_pair, model.pair_action, model.first_outcome, model.next_state
    for column in (*structure, model.probability, model.reward):
        digest.update(column.tobytes() + b"|")
    return World(
        key="table",
        title="Your table",
        story="An MDP of your own. Change it under Your turn, Build a world.",
        credit="",
        gamma=GAMMA,
        parameters=(EXTRA_COST,),
        build=lambda extra_cost: (
            replace(model, reward=model.reward - extra_cost) if extra_cost else model
        ),
        picture=Tree(),
        rules=lambda extra_cost: "",
        scenarios={
            "As given": {},
            "Patient": {"gamma": 0.99},
            "Impatient": {"gamma": 0.5},
            "Costly steps": {"extra_cost": 1},
        },
        wishful=("gamma", 0.0),
        digest=digest.hexdigest(),
    )


def read_saved_world(kind: str, text: str) -> World:
    """A "map" or a "table" that the app wrote."""
    if kind == "map":
        return map_world(read_map(text, MAX_SIDE, is_saved=True))
    return table_world(read_saved_table(text))
