"""Design puzzles: find settings that produce a given behaviour. They are checked by solving."""

from collections import defaultdict
from typing import NamedTuple

from mdp_ui.cache import cached
from mdp_ui.experiments import sweep_2d
from mdp_ui.experiments.episode_outcomes import optimal_behaviour
from mdp_ui.worlds.behaviour import Behaviour, Goal
from mdp_ui.worlds.setting import Setting

MOST_PUZZLES = 3


class Puzzle(NamedTuple):
    goal: Goal
    #: Changes to the defaults that solve it.
    solution: dict[str, float]


@cached
def puzzles(usual: Setting) -> list[Puzzle]:
    """The world's own puzzles, or else the commonest behaviours that its defaults don't give."""
    world = usual.world
    across, *others = (dial for dial in world.dials if dial.swept)
    found: dict[Behaviour, list[dict[str, float]]] = defaultdict(list)
    for up in others:
        regions = sweep_2d.solved(*sweep_2d.extent(usual, across, up))
        for y, row in zip(regions.y, regions.behaviours, strict=True):
            for x, behaviour in zip(regions.x, row, strict=True):
                if behaviour:
                    found[behaviour].append({across.name: x, up.name: y})
    commonest = sorted(found, key=lambda behaviour: -len(found[behaviour]))
    goals = world.goals or [
        Goal(world.behaviour_words(usual.model, behaviour), *behaviour)
        for behaviour in commonest
        if behaviour != optimal_behaviour(usual)
    ]

    def solved(goal: Goal) -> Puzzle:
        settings = found[next(filter(goal.is_met, commonest))]
        return Puzzle(goal, settings[len(settings) // 2])

    return [solved(goal) for goal in goals[:MOST_PUZZLES]]
