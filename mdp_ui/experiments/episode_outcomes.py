"""How a policy's episodes turn out: where they end, by which route, and what to call that."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, endings
from mdp_core.arrays import Floats, Ints
from mdp_core.endings import Endings
from mdp_core.errors import TooLongError
from mdp_core.policies import Policy
from mdp_core.traffic import discounted_visits, long_run_shares, moves_from
from mdp_ui.cache import cached
from mdp_ui.worlds import routes
from mdp_ui.worlds.behaviour import Behaviour, Ending
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

#: Chances that are this close tie.
EQUALLY_LIKELY = 1e-9
#: The discount on the traffic of episodes that may not end, so that the way into a loop shows too.
FADING = 0.95


class EpisodeOutcomes(NamedTuple):
    chances: dict[Ending, float]
    mean_steps: float
    behaviour: Behaviour
    #: The likeliest route to the likeliest ending. If it is likelier never to end, its first moves.
    route: list[int]
    #: For each outcome of the model, how much the policy uses it. See `traffic_of`.
    traffic: Floats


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


def traffic_of(model: MDP, policy: Policy) -> Floats:
    """What the pictures show, with a number for each outcome. No setting of γ changes it.

    It is the expected moves in an episode if that surely ends, and the shares of the moves in the
    long run if the model has no terminal state. Otherwise it is the moves discounted by `FADING`.
    """
    return _traffic(model, policy, endings(model, policy))


def _traffic(model: MDP, policy: Policy, ends: Endings) -> Floats:
    if ends.mean_steps < np.inf:
        return moves_from(model, policy, ends.visits)
    if not model.terminal.any():
        with suppress(TooLongError):
            return moves_from(model, policy, long_run_shares(model, policy, ends.visits))
    starts = np.array([model.start])
    return moves_from(model, policy, discounted_visits(model, policy, starts, FADING))


def outcomes_of(setting: Setting, policy: Ints) -> EpisodeOutcomes:
    model = setting.model
    ends, groups = endings(model, policy), ending_groups(setting.world, model)
    chances = {ending: float(ends.visits[states].sum()) for ending, states in groups.items()}
    if aims := likeliest(chances):
        route = routes.likeliest_route(model, policy, groups[aims[0]])
    else:
        route = routes.wander(model, policy, may_end=False)
    behaviour = behaviour_of(setting.world, model, policy, chances)
    return EpisodeOutcomes(
        chances, ends.mean_steps, behaviour, route, _traffic(model, policy, ends)
    )


@cached
def optimal_outcomes(setting: Setting) -> EpisodeOutcomes:
    return outcomes_of(setting, setting.solution.policy)


def optimal_behaviour(setting: Setting) -> Behaviour | None:
    return optimal_outcomes(setting).behaviour if setting.has_answer else None
