"""Recipes and worlds for the tests of exercises."""

from pathlib import Path

import pytest

from mdp_ui.exercises.kinds import KEYS
from mdp_ui.exercises.recipe import Choices, Recipe, fixed_dials
from mdp_ui.worlds import links
from mdp_ui.worlds.catalogue import WORLDS

ROOT = Path(__file__).parents[2]


def slow_but_for(quick, cases):
    return [pytest.param(each, marks=[] if each in quick else pytest.mark.slow) for each in cases]


every_world = pytest.mark.parametrize("world", slow_but_for(("cliff", "dice", "tram"), WORLDS))


def upkeep(unit):
    """A machine whose costs are so many times the unit."""
    rows = [
        "new,use,fair,0.875,0", "new,use,poor,0.125,0", "fair,use,fair,0.75,1",
        "fair,use,poor,0.25,1", "fair,replace,new,1,6", "poor,use,poor,0.5,3",
        "poor,use,dead,0.5,3", "poor,mend,fair,1,4", "poor,replace,new,1,6", "dead,replace,new,1,6",
    ]  # fmt: skip
    costs = (f"{row[:-1]}{int(row[-1]) * unit}" for row in rows)
    return "table", links.pack("\n".join(["state,action,next_state,probability,cost", *costs]))


OWN = {
    "machine": ("table", links.pack((ROOT / "examples/machine.csv").read_text())),
    "swamp": ("map", links.pack((ROOT / "examples/swamp.txt").read_text())),
    "upkeep": upkeep(1000),
}


def recipe(world="cliff", secret=1, gamma=0.9, **changes):
    """`world` is a built-in world's key, a name in OWN, or a kind and a packed text."""
    key, packed = OWN.get(world, (world, "")) if isinstance(world, str) else world
    kinds = changes.pop("kinds", KEYS)
    choices = Choices(key, packed, None, {}, kinds, len(kinds), 3, True)._replace(**changes)
    dials = fixed_dials(choices.setting().world, choices.vary)
    settings = {"gamma": gamma} | {dial.name: dial.default for dial in dials}
    return Recipe(choices._replace(settings=settings), f"{secret:032x}")
