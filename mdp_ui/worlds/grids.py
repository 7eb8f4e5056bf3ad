"""What any grid has as a world: its dials, its rules in words, and its usual experiments."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from mdp_core import MDP, Grid, named_policy, solve
from mdp_core.arrays import Ints
from mdp_core.grid import Cell, Place, Terminals, cell_name
from mdp_plots.layouts import destination
from mdp_plots.names import listed
from mdp_plots.numbers import short, signed
from mdp_ui.worlds.behaviour import Ending
from mdp_ui.worlds.grid_habits import Way, grid_habit
from mdp_ui.worlds.world import Conventions, NamedPolicy, Parameter, World

MOST_JUMPING_RULES = 8
SLIP = Parameter(
    "slip", "Slip", 0.2, 0.0, 1.0, 0.01, "The chance that a move goes astray.",
    swept=(0, 0.4), on_paper=(0.1, 0.2, 0.3, 0.4),
)  # fmt: skip
STEP_COST = Parameter(
    "step_cost", "Step cost", 0.0, 0.0, 5.0, 0.01, "Paid for a move. Type a number below 0 to "
    "reward living.", swept=(0, 4.8), typed=(-100, 100), is_reward=True,
)  # fmt: skip


TERMINALS_DIAL = Parameter(
    "terminals", "Terminal cells pay", "entry", 0, 0, 0, "Books differ in this.",
    options=(
        ("entry", "on entry (Cliffside's own rule)"),
        ("entry_and_step", "on entry, less the step (Sutton and Barto)"),
        ("exit", "on exit (CS188; Russell and Norvig, 3rd ed.)"),
    ),
)  # fmt: skip
_ENDING_RULES = {
    "entry": "Entering a terminal cell pays its number and ends the episode.",
    "entry_and_step": "Entering a terminal cell pays its number less the step cost of {cost}, and "
    "ends the episode.",
    "exit": "A terminal cell has one action, exit, which pays its number and ends the episode. "
    "Entering it is an ordinary move.",
}


def _always(action: str) -> NamedPolicy:
    def policy(model: MDP) -> Ints:
        moving = np.flatnonzero(model.action_count > 1)
        return named_policy(model, {model.states[state]: action for state in moving})

    return NamedPolicy(f"Always {action}", policy)


def _moving_rule(grid: Grid, slip: float) -> str:
    if not slip:
        return "Every move goes as intended."
    if grid.slide == "sideways":
        return (
            f"A move goes as intended with probability {short(1 - slip)}, and slips to each side "
            f"with probability {short(slip / 2)}."
        )
    return (
        f"With probability {short(slip)} the agent slips and goes in one of the four "
        "directions at random, the intended one included. Otherwise it goes as intended."
    )


def _jumping_rules(grid: Grid, step_cost: float) -> Iterator[str]:
    alike: dict[tuple[Cell, Place], list[str]] = defaultdict(list)
    for (r, c), target in grid.jumps.items():
        alike[grid.cells[r][c], target].append(cell_name(r, c))
    for (cell, target), names in islice(alike.items(), MOST_JUMPING_RULES):
        onward = cell_name(*target)
        if cell.kind == "trap":
            trap = f"a cell marked “{signed(cell.reward)} {destination(cell)}”"
            yield f"Entering {trap} pays {short(cell.reward)} and leads straight to {onward}."
        else:
            paid = short(cell.reward - step_cost)
            yield f"In {listed(names, 'or')}, any action pays {paid} and leads to {onward}."
    if len(alike) > MOST_JUMPING_RULES:
        yield "The other traps and portals work alike."


def _rules(grid: Grid, slip: float, step_cost: float) -> str:
    rules = [_moving_rule(grid, slip), "A wall or the edge leaves the agent in place."]
    if grid.bump:
        rules.append(f"Such a bump pays {short(grid.bump - step_cost)}.")
    if grid.places_of("terminal"):
        rules.append(_ENDING_RULES[grid.terminals].format(cost=short(step_cost)))
    rules += _jumping_rules(grid, step_cost)
    if any(cell.kind == "floor" and cell.reward for row in grid.cells for cell in row):
        rules.append(
            f"Any other move pays {short(-step_cost)}, plus the bonus of a cell it enters."
        )
    else:
        rules.append(f"Any other move pays {short(-step_cost)}.")
    return " ".join([*rules, "Cell r2c3 is in row 2, column 3."])


def _ending_for_nothing(grid: Grid) -> Grid:
    rows = (
        tuple(Cell("terminal") if cell.kind == "terminal" else cell for cell in row)
        for row in grid.cells
    )
    return replace(grid, cells=tuple(rows))


def with_rewards(world: World, grid: Grid, change: Callable[[float], float]) -> World:
    """A grid's world with every number on its map changed. It is fit only for paper."""
    rows = (tuple(cell._replace(reward=change(cell.reward)) for cell in row) for row in grid.cells)
    grid = replace(grid, cells=tuple(rows), bump=change(grid.bump))
    return replace(world, layout=grid, build=grid.model, rules=partial(_rules, grid))


def grid_world(usual: Grid, ends_pay_the_step: bool = False, **details: Any) -> World:
    """A world that can be had under each convention for its terminal cells.

    With `ends_pay_the_step`, their numbers only stand in for the cost of the last step. Where a
    convention charges that anyway they are 0, so that the book's values hold under all of them.
    """

    @cache
    def under(terminals: Terminals) -> World:
        grid = replace(usual, terminals=terminals)
        if ends_pay_the_step and terminals != "entry":
            grid = _ending_for_nothing(grid)
        conventions = Conventions(terminals, usual.terminals, under)
        has_choice = bool(grid.places_of("terminal"))
        return _world(grid, conventions=conventions if has_choice else None, **details)

    return under(usual.terminals)


def _world(
    grid: Grid,
    slip: Parameter = SLIP,
    step_cost: Parameter = STEP_COST,
    names: dict[Ending, str] | None = None,
    phrases: dict[Way, str] | None = None,
    **details: Any,
) -> World:
    """Terminal cells that pay the same are one ending. `names` says what to call some of those.

    `phrases` puts behaviours into the words of the story.
    """
    pays: dict[Hashable, float] = {
        cell_name(r, c): grid.cells[r][c].reward for r, c in grid.places_of("terminal")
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
        "habit": grid_habit(grid, phrases or {}),
        "wrong_guess": ("slip", 0.0),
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
        rules=partial(_rules, grid),
        noun="cell",
        **usual | details,
    )
