"""Solve many settings of one world at once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, sweep
from mdp_core.arrays import Ints
from mdp_ui.experiments.episode_outcomes import behaviour_of, ending_groups
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting

#: Outcomes to solve for one picture. It sets how finely larger worlds are swept.
BUDGET = 1_200_000

#: Changes to a setting's dials.
Variant = dict[str, float]


class Solved(NamedTuple):
    start_value: float
    policy: Ints
    #: None if the setting has no answer.
    behaviour: Behaviour | None


def affordable(model: MDP) -> int:
    """How many settings there is time for."""
    return BUDGET // (len(model.reward) * (4 if model.size > 120 else 1))


def solve_grid(
    setting: Setting, variants: Sequence[Variant], gammas: Sequence[float]
) -> list[list[Solved]]:
    """Indexed by [gamma][variant]."""
    model, world = setting.model, setting.world
    # Built afresh, since thousands of passing models would flush the cache.
    models = [world.build(**setting.parameters | each) if each else model for each in variants]
    swept = sweep(models, gammas)
    chances = {
        ending: swept.visits[..., states].sum(axis=-1).tolist()
        for ending, states in ending_groups(world, model).items()
    }

    def found(row: int, column: int) -> Solved:
        value, policy = float(swept.values[row, column, model.start]), swept.policy[row, column]
        ends = {ending: each[row][column] for ending, each in chances.items()}
        if not np.isfinite(value):
            return Solved(value, policy, None)
        return Solved(value, policy, behaviour_of(world, models[column], policy, ends))

    return [[found(row, column) for column in range(len(models))] for row in range(len(gammas))]


def solve_each(setting: Setting, variants: Sequence[Variant]) -> list[Solved]:
    """In their order. Those that share a discount, or differ only in it, are solved together."""
    gammas = [each.get("gamma", setting.gamma) for each in variants]
    rules = [{name: each[name] for name in each if name != "gamma"} for each in variants]
    if variants and not any(rules):
        return [row[0] for row in solve_grid(setting, [{}], gammas)]
    places = defaultdict(list)
    for place, gamma in enumerate(gammas):
        places[gamma].append(place)
    results: dict[int, Solved] = {}
    for gamma, some in places.items():
        found = solve_grid(setting, [rules[place] for place in some], [gamma])[0]
        results.update(zip(some, found, strict=True))
    return [results[place] for place in range(len(variants))]
