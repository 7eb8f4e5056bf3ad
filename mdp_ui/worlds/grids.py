"""The grid worlds."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cache
from typing import Any

from mdp_core import Grid, named_policy, read_map, solve
from mdp_core.arrays import Ints
from mdp_ui.words.numbers import short, signed
from mdp_ui.worlds.behaviour import Ending, Goal, first_move
from mdp_ui.worlds.world import Hazard, NamedPolicy, Parameter, World

SLIP = Parameter(
    "slip", "Slip", 0.2, 0.0, 1.0, 0.01, "The chance that a move goes astray.",
    swept=(0, 0.4), on_paper=(0.1, 0.2, 0.3, 0.4),
)  # fmt: skip
STEP_COST = Parameter(
    "step_cost", "Step cost", 0.0, 0.0, 5.0, 0.01, (
        "Paid for each move that doesn't end the episode."
    ),
    swept=(0, 4.8),
)  # fmt: skip


def _always(action: str) -> NamedPolicy:
    return NamedPolicy(
        f"Always {action}",
        lambda model: named_policy(model, {model.states[s]: action for s in model.live}),
    )


def _rules(grid: Grid, slip: float, step_cost: float) -> str:
    if not slip:
        moving = "Every move goes as intended."
    elif grid.slide == "sideways":
        moving = (
            f"A move goes as intended with probability {short(1 - slip)}, and slips to each side "
            f"with probability {short(slip / 2)}."
        )
    else:
        moving = (
            f"With probability {short(slip)} the agent slips and goes in one of the four "
            "directions at random, the intended one included. Otherwise it goes as intended."
        )
    paying = f"Any other move pays {short(-step_cost)}."
    if any(cell.kind == "floor" and cell.reward for row in grid.cells for cell in row):
        paying = f"Any other move pays {short(-step_cost)}, plus the bonus of a cell it enters."
    return (
        f"{moving} A wall or the edge leaves the agent in place. Entering a terminal cell pays its "
        f"number and ends the episode. {paying} Cell r2c3 is in row 2, column 3."
    )


def grid_world(
    grid: Grid,
    slip: Parameter = SLIP,
    step_cost: Parameter = STEP_COST,
    names: dict[Ending, str] | None = None,
    **details: Any,
) -> World:
    """Terminal cells that pay the same are one ending. `names` says what to call some of those."""
    pays: dict[Hashable, float] = {
        state: cell.reward
        for state, (r, c) in zip(grid.states, grid.places, strict=True)
        if (cell := grid.cells[r][c]).kind == "terminal"
    }
    amounts: dict[Ending, str] = {amount: signed(amount) for amount in pays.values()}

    @cache
    def firm_floor() -> Ints:
        return solve(grid.model(0, step_cost.default), details["gamma"]).policy

    slippery = slip.default or 0.2
    usual: dict[str, Any] = {
        "shared_endings": pays,
        "ending_names": amounts | (names or {}),
        "policies": {
            "always_up": _always("up"),
            "always_right": _always("right"),
            "ignore_slips": NamedPolicy("Ignore slips", lambda _: firm_floor()),
        },
        "poor_policy": "ignore_slips",
        "scenarios": {
            "Firm floor": {"slip": 0},
            "Slippery": {"slip": slippery},
            "Patient": {"slip": slippery, "gamma": 0.99 if details["gamma"] != 0.99 else 1},
            "Impatient": {"slip": slippery, "gamma": 0.5},
            "Costly steps": {"slip": slippery, "step_cost": step_cost.default + 1},
        },
    }
    return World(
        parameters=(slip, step_cost),
        build=grid.model,
        layout=grid,
        rules=lambda **values: _rules(grid, **values),
        wrong_guess=("slip", 0.0),
        noun="cell",
        habit=first_move("goes"),
        **usual | details,
    )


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
    goals=(
        Goal("hugs the cliff on its way to +10", "right", (10,)),
        Goal("settles for +1", endings=(1,)),
        Goal("jumps off the cliff", "down", (-10,)),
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
    credit="From Russell and Norvig. Their third edition also charges for the last step, so at "
    "their settings its table is 0.04 lower.",
    gamma=1,
    hazard=Hazard(-1, "Ends at −1"),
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
    key="corners",
    title="Two corners",
    story="There is nothing to win. The episode ends in either of two corners.",
    credit="From Sutton and Barto, example 4.1.",
    gamma=1,
    shared_endings={},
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
    example=("r3c3", "down"),
    watched="r4c3",
)
