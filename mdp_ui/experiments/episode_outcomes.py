"""How a policy's episodes turn out: where they end, by which route, and what to call that."""

from collections.abc import Mapping
from typing import NamedTuple

from mdp_core import MDP, endings
from mdp_core.arrays import Ints
from mdp_ui.cache import cached
from mdp_ui.worlds import routes
from mdp_ui.worlds.behaviour import Behaviour, Ending
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

#: Chances that are this close tie.
EQUALLY_LIKELY = 1e-9


class EpisodeOutcomes(NamedTuple):
    chances: dict[Ending, float]
    mean_steps: float
    behaviour: Behaviour
    #: The likeliest route to the likeliest ending. If it is likelier never to end, its first moves.
    route: list[int]


def ending_groups(world: World, model: MDP) -> dict[Ending, list[int]]:
    """The states of each ending. An episode is in one of them once at most."""
    groups: dict[Ending, list[int]] = {}
    for state, ending in world.endings(model).items():
        groups.setdefault(ending, []).append(state)
    return groups


def likeliest(chances: Mapping[Ending, float]) -> tuple[Ending, ...]:
    """The likeliest ending, with any that tie. None at all if it is likelier never to end."""
    enough = max([*chances.values(), 1 - sum(chances.values())]) - EQUALLY_LIKELY
    return tuple(ending for ending, chance in chances.items() if chance >= enough)


def behaviour_of(
    world: World, model: MDP, policy: Ints, chances: Mapping[Ending, float]
) -> Behaviour:
    ends = likeliest(chances) if world.habit.counts_endings else ()
    return Behaviour(world.habit.of(model, policy), ends)


def outcomes_of(setting: Setting, policy: Ints) -> EpisodeOutcomes:
    model = setting.model
    ends, groups = endings(model, policy), ending_groups(setting.world, model)
    chances = {ending: float(ends.visits[states].sum()) for ending, states in groups.items()}
    if aims := likeliest(chances):
        route = routes.likeliest_route(model, policy, groups[aims[0]])
    else:
        route = routes.wander(model, policy, may_end=False)
    behaviour = behaviour_of(setting.world, model, policy, chances)
    return EpisodeOutcomes(chances, ends.mean_steps, behaviour, route)


@cached
def optimal_outcomes(setting: Setting) -> EpisodeOutcomes:
    return outcomes_of(setting, setting.solution.policy)


def optimal_behaviour(setting: Setting) -> Behaviour | None:
    return optimal_outcomes(setting).behaviour if setting.has_answer else None
