"""Worlds made from a reader's own map or table, which they are given packed (see `links`)."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from cachetools import LRUCache, cached

from mdp_core import MDP, Grid, ModelError, read_map, write_map, write_table
from mdp_core.about import About
from mdp_core.files.labels import labelled
from mdp_core.files.sources import MEGABYTE
from mdp_core.files.tables import read_saved_table
from mdp_plots.layouts import Floorplan
from mdp_ui.paths import example
from mdp_ui.worlds import links
from mdp_ui.worlds.floorplans import floorplan_of
from mdp_ui.worlds.grids import grid_world
from mdp_ui.worlds.table_habits import BY_ACTIONS, BY_WAY
from mdp_ui.worlds.world import Parameter, World

TITLES = {"map": "Your map", "table": "Your table"}
MAX_BYTES = 5 * MEGABYTE
#: What the app saves stays within this, since some browsers count a megabyte as a million bytes.
LARGEST_UPLOAD = 5_000_000
MAX_STATES = 10_000
MAX_ROWS = 500_000
MAX_SIDE = 40
#: The rows of all the tables that the server holds ready. Others are read again when needed.
ROWS_IN_MEMORY = 600_000
GAMMA = 0.9
_ELSEWHERE = "The command line, python -m mdp_core, takes more."
# Not called step_cost, or one left over from a grid would quietly change the table's rewards.
EXTRA_COST = Parameter(
    "extra_cost", "Extra cost", 0.0, 0.0, 5.0, 0.01, "Taken off every reward in the table.",
    swept=(0, 4.8), typed=(-100, 100),
)  # fmt: skip


@cached(LRUCache(256), key=links.digest, lock=threading.Lock())
def title_of(packed: str) -> str:
    """A map or a table that the app has written has it in its first line."""
    with suppress(ModelError):
        if line := labelled(1, links.unpack_text(packed)[:1000].partition("\n")[0], ["title"]):
            return About(line.text).tidied().title
    return ""


def pack_map(grid: Grid) -> str:
    return links.pack(write_map(grid))


@lru_cache(maxsize=32)
def map_world(packed: str) -> World:
    grid = read_map(links.unpack_text(packed), MAX_SIDE, MAX_BYTES, is_saved=True)
    return grid_world(
        grid,
        key="map",
        title=grid.about.title or TITLES["map"],
        story=grid.about.story or "A grid of your own. Change it under Your turn, Build a world.",
        credit="",
        gamma=GAMMA,
        digest=links.digest(packed),
    )


def pack_table(model: MDP) -> str:
    check_size(model)
    # A file may give a long name once for many rows, so look before writing it in each.
    states, actions = (
        np.array([len(str(name).encode()) for name in names])
        for names in (model.states, model.actions)
    )
    names = states[model.outcome_state] + states[model.next_state]
    names += actions[model.pair_action[model.outcome_pair]]
    if names.sum() < links.LONGEST_UNPACKED:
        data = write_table(model).encode()
        if len(data) < links.LONGEST_UNPACKED:
            return links.pack(data)
    raise ModelError(
        f"Written out in full, the table is over {links.LONGEST_UNPACKED // MEGABYTE} MB. "
        f"{_ELSEWHERE}"
    )


def check_size(model: MDP) -> None:
    sizes = ("states", model.size, MAX_STATES), ("rows", len(model.reward), MAX_ROWS)
    for things, number, most in sizes:
        if number > most:
            raise ModelError(
                f"The table has {number:,} {things}, and the app takes {most:,}. {_ELSEWHERE}"
            )


_tables: LRUCache[str, MDP] = LRUCache(
    ROWS_IN_MEMORY, getsizeof=lambda model: len(model.reward) + 2 * model.size + 500
)


def is_read(packed: str) -> bool:
    return links.digest(packed) in _tables


@cached(_tables, key=links.digest, lock=threading.Lock())
def table_model(packed: str) -> MDP:
    """Visitors hold only the packed text, so that memory doesn't grow with their number."""
    model = read_saved_table(links.unpack_text(packed))
    check_size(model)
    return model


@cached(LRUCache(32), key=links.digest, lock=threading.Lock())
def _looks(packed: str) -> tuple[About, Floorplan | None]:
    model = table_model(packed)
    return model.about, floorplan_of(model, MAX_SIDE)


@lru_cache(maxsize=8)
def table_world(packed: str) -> World:
    """A table's world. It fetches its model when needed, since that may be large."""
    about, floorplan = _looks(packed)

    def build(extra_cost: float) -> MDP:
        model = table_model(packed)
        return replace(model, reward=model.reward - extra_cost) if extra_cost else model

    return World(
        key="table",
        title=about.title or TITLES["table"],
        story=about.story or "An MDP of your own. Change it under Your turn, Build a world.",
        credit="",
        gamma=GAMMA,
        parameters=(EXTRA_COST,),
        build=build,
        layout=floorplan,
        noun="cell" if floorplan else "state",
        habit=BY_WAY if floorplan else BY_ACTIONS,
        rules=lambda extra_cost: "",
        scenarios={
            "As given": {},
            "Patient": {"gamma": 0.99},
            "Impatient": {"gamma": 0.5},
            "Costly steps": {"extra_cost": 1},
        },
        wrong_guess=("gamma", 0.0),
        digest=links.digest(packed),
    )


def with_model(world: World, model: MDP) -> World:
    """A table's world with other numbers. It is fit only for paper."""
    floorplan = world.layout and floorplan_of(model, MAX_SIDE)
    return replace(world, layout=floorplan, build=lambda **_: model)


@cache
def sample_table() -> str:
    return links.pack(example("machine.csv"))


@cache
def sample_world() -> World:
    story = "A machine that wears out. Change anything, and it becomes your own."
    return replace(table_world(sample_table()), title="A sample table", story=story)
