"""The grids of the textbooks, and the course's own cliff."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import product

import numpy as np

from mdp_core import MDP, named_policy, read_map
from mdp_ui.worlds.behaviour import Flow, Goal, TrafficHabit
from mdp_ui.worlds.grid_habits import Way
from mdp_ui.worlds.grids import SLIP, STEP_COST, grid_world
from mdp_ui.worlds.world import Hazard, Move, NamedPolicy

CLIFF = grid_world(
    read_map("""
          .   .   .   .   .   .
          .   #   .   #   .   .
          .   #  +1   .   .  +10
          S   .   .   .   .   .
        -10 -10 -10 -10 -10 -10
    """),
    key="cliff",
    title="The cliff",
    story="A small prize lies near and a large one far. The short way runs along a cliff edge.",
    credit="A variation on the cliff and discount grids of many AI courses.",
    gamma=0.9,
    names={-10: "the cliff"},
    hazard=Hazard(-10, "Falls off"),
    example=("r4c2", "right"),
    watched="r3c4",
    phrases={
        Way.RISKY: "hugs the cliff to {end}",
        Way.JUMPS: "jumps off the cliff",
        Way.FALLS: "most often falls off the cliff",
        Way.STAYS: "tends to keep away from the prizes and the cliff",
    },
    goals=(
        Goal("hugs the cliff on its way to +10", Way.RISKY),
        Goal("settles for +1", endings=(1,)),
        Goal("jumps off the cliff", Way.JUMPS),
    ),
)

VOLCANO = grid_world(
    read_map("""
        .  .  -50  20
        S  .  -50   .
        2  .    .   .
        slip: any direction
    """),
    slip=replace(SLIP, default=0.1),
    key="volcano",
    title="Volcano crossing",
    story="A fine view lies beyond the lava, and a dull one next door. A slip can go any way.",
    credit="From Stanford's CS221.",
    gamma=1,
    names={-50: "the lava"},
    hazard=Hazard(-50, "Burns"),
    phrases={
        Way.RISKY: "braves the lava for the fine view, {end}",
        Way.SETTLES: "settles for the dull view, {end}",
        Way.JUMPS: "jumps into the lava",
    },
    example=("r3c3", "right"),
    watched="r2c4",
    scenarios={
        "Firm ground": {"slip": 0},
        "A few slips": {},
        "More slips": {"slip": 0.2},
        "Treacherous": {"slip": 0.3},
        "Impatient": {"gamma": 0.5},
    },
)

FOUR_BY_THREE = grid_world(
    read_map("""
        .  .  .  +1
        .  #  .  -1
        S  .  .   .
    """),
    step_cost=replace(STEP_COST, default=0.04, swept=(0, 2)),
    key="four_by_three",
    title="The 4×3 world",
    story="The textbook's first MDP: reach +1, and keep away from the −1 beside it.",
    credit="From Russell and Norvig. For their third edition's table, let terminal cells pay on "
    "exit. For CS188's, also set γ to 0.9 and the step cost to 0.",
    gamma=1,
    hazard=Hazard(-1, "Ends at −1"),
    phrases={
        Way.DIRECT: "goes round the top to {end}",
        Way.RISKY: "cuts past −1 to {end}",
        Way.JUMPS: "gives up and steps into {end}",
    },
    example=("r2c3", "up"),
    watched="r1c3",
    scenarios={
        "Firm floor": {"slip": 0},
        "Textbook": {},
        "No hurry": {"step_cost": 0.01},
        "In a hurry": {"step_cost": 0.4},
        "Unbearable": {"step_cost": 2},
    },
)

CORNERS = grid_world(
    read_map("""
        -1  .  .   .
         .  S  .   .
         .  .  .   .
         .  .  .  -1
    """),
    slip=replace(SLIP, default=0.0),
    step_cost=replace(STEP_COST, default=1.0),
    ends_pay_the_step=True,
    key="corners",
    title="Two corners",
    story="There is nothing to win. The episode ends in either of two corners.",
    credit="From Sutton and Barto, example 4.1.",
    gamma=1,
    shared_endings={"r1c1": "r1c1", "r4c4": "r4c4"},
    poor_policy="random",
    watched="r1c3",
    ending_names={"r1c1": "the top corner", "r4c4": "the bottom corner"},
    scenarios={
        "Textbook": {},
        "Slippery": {"slip": 0.3},
        "Impatient": {"gamma": 0.5},
        "Free steps": {"step_cost": 0},
        "Costly steps": {"step_cost": 3},
    },
)

FROZEN_LAKE = grid_world(
    read_map("SFFF\nFHFH\nFFFH\nHFFG"),
    slip=replace(SLIP, default=2 / 3, swept=(0, 0.8)),
    step_cost=replace(STEP_COST, swept=(0, 0.4)),
    key="frozen_lake",
    title="Frozen lake",
    story="Cross the ice to the goal. A hole, marked 0, ends the episode with nothing.",
    credit="From Gymnasium's FrozenLake.",
    gamma=0.99,
    names={0: "a hole"},
    hazard=Hazard(0, "Falls in"),
    phrases={
        Way.RISKY: "walks between the holes to the goal",
        Way.DRIFTS: "lets the ice slide it to the goal",
        Way.JUMPS: "jumps into a hole",
        Way.STAYS: "tends to stay on the ice for ever",
    },
    example=("r3c3", "down"),
    watched="r4c3",
)


_USES = {
    "A": "keeps to teleport A",
    "B": "keeps to teleport B",
    "AB": "takes teleport A more often than B",
    "BA": "takes teleport B more often than A",
    "": "keeps away from both teleports",
}


def _teleports_used(flow: Flow) -> str:
    """Those that carry over a tenth of all teleporting in the long run, the busier first."""
    model = flow.model
    visits = np.bincount(model.outcome_state, flow.traffic)
    uses = {"A": visits[model.index["r1c2"]], "B": visits[model.index["r1c4"]]}
    used = (name for name in uses if uses[name] > sum(uses.values()) / 10)
    return "".join(sorted(used, key=lambda name: -uses[name]))


def _teleport_routes(_: MDP) -> dict[str, list[Move]]:
    to_a = [("r2c4", "left", "r2c3"), ("r2c3", "left", "r2c2"), ("r2c2", "up", "r1c2")]
    round_a = [("r1c2", "up", "r5c2"), *((f"r{r}c2", "up", f"r{r - 1}c2") for r in (5, 4, 3, 2))]
    round_b = [("r2c4", "up", "r1c4"), ("r1c4", "up", "r3c4"), ("r3c4", "up", "r2c4")]
    return {
        "Round and round A": [*to_a, *round_a, *round_a, *round_a[:2]],
        "Round and round B": [*round_b] * 5,
    }


TELEPORTS = grid_world(
    read_map("""
        .  +10>r5c2  .  +5>r3c4  .
        .         .  .        S  .
        .         .  .        .  .
        .         .  .        .  .
        .         .  .        .  .
        bump: -1
    """),
    slip=replace(SLIP, default=0.0),
    key="teleports",
    routes=_teleport_routes,
    wrong_guess=("slip", 0.8),
    title="Two teleports",
    story="Two cells pay you and send you down the board, and you walk back. It never ends.",
    credit="From Sutton and Barto, example 3.5.",
    gamma=0.9,
    poor_policy="random",
    example=("r1c2", "down"),
    watched="r1c3",
    habit=TrafficHabit(_teleports_used, lambda _, used, __: _USES[used]),
    scenarios={
        "Textbook": {},
        "Slippery": {"slip": 0.4},
        "Patient": {"gamma": 0.99},
        "Impatient": {"gamma": 0.5},
    },
)


_ROWS: dict[Hashable, str] = {
    1: "walks along the top",
    2: "keeps one row from the edge",
    3: "walks along the edge",
    "several": "spreads over several rows",
    "none": "never gets to the goal",
}
CLEAR_MAJORITY = 0.6


def _row_used(flow: Flow) -> Hashable:
    """The row that carries a clear majority of the moves to the right."""
    if not flow.goal:
        return "none"
    model = flow.model
    is_rightward = model.next_state == model.outcome_state + 1
    moves = np.bincount(model.outcome_state, flow.traffic * is_rightward)
    by_row = moves[:36].reshape(3, 12).sum(axis=1)  # The three rows above the cliff.
    return int(by_row.argmax()) + 1 if by_row.max() > CLEAR_MAJORITY * by_row.sum() else "several"


def _along(row: int) -> list[Move]:
    return [
        *((f"r{r}c1", "up", f"r{r - 1}c1") for r in range(4, row, -1)),
        *((f"r{row}c{c}", "right", f"r{row}c{c + 1}") for c in range(1, 12)),
        *((f"r{r}c12", "down", f"r{r + 1}c12") for r in range(row, 4)),
    ]


def _keeping_to(title: str, row: int) -> NamedPolicy:
    def action(r: int, c: int) -> str:
        return "down" if c == 12 or r < row else "up" if r > row else "right"

    cells = [(4, 1), *product(range(1, 4), range(1, 13))]
    actions: dict[Hashable, Hashable] = {f"r{r}c{c}": action(r, c) for r, c in cells}
    return NamedPolicy(title, lambda model: named_policy(model, actions))


CLIFF_WALKING = grid_world(
    read_map((". " * 12 + "\n") * 3 + "S " + "~-100>S " * 10 + "-1\nterminals: entry_and_step"),
    slip=replace(SLIP, default=0.0),
    step_cost=replace(STEP_COST, default=1.0),
    ends_pay_the_step=True,
    key="cliff_walking",
    wrong_guess=("slip", 0.2),
    policies={
        "along_the_top": _keeping_to("Along the top", 1),
        "along_the_edge": _keeping_to("Along the edge", 3),
    },
    poor_policy="along_the_top",
    title="Cliff walking",
    story="Walk to the far corner in few steps. Whoever falls pays dearly, and starts again.",
    credit="From Sutton and Barto, example 6.6.",
    gamma=1,
    shared_endings={"r4c12": "goal"},
    ending_names={"goal": "the goal"},
    example=("r3c2", "down"),
    watched="r3c11",
    habit=TrafficHabit(_row_used, lambda _, row, __: _ROWS[row]),
    routes=lambda _: {"Along the edge": _along(3), "Along the top": _along(1)},
    scenarios={
        "Textbook": {},
        "A few slips": {"slip": 0.02},
        "Slippery": {"slip": 0.2},
        "Impatient": {"slip": 0.02, "gamma": 0.5},
    },
)
