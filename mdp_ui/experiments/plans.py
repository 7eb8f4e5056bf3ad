"""Fixed lists of moves: what they return, and how they fare against a policy."""

from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import first_best
from mdp_core.policies import last_actions
from mdp_core.returns import Route
from mdp_ui.cache import cached
from mdp_ui.experiments.episode_outcomes import (
    ending_chances,
    ending_groups,
    likeliest,
    optimal_outcomes,
)
from mdp_ui.worlds import routes
from mdp_ui.worlds.behaviour import Ending
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Move

LONGEST_PLAN = 120
#: A prize that is reached this often is worth planning for, though a hazard is likelier.
WORTH_A_TRY = 0.05


def _outcome(model: MDP, move: Move) -> int:
    """The outcome that makes this move, by another action if its own can't lead there."""
    state, action, next_state = move
    is_it = model.outcome_state == model.index[state]
    ways = np.flatnonzero(is_it & (model.next_state == model.index[next_state])).tolist()
    return max(ways, key=lambda way: model.outcome_pair[way] == model.pair(state, action))


@cached
def contrasting_routes(setting: Setting) -> list[Route]:
    """Two or three routes worth comparing. They don't depend on the discount."""
    model, world = setting.model, setting.world

    def route(title: str, outcomes: list[int]) -> Route:
        last = int(model.next_state[outcomes[-1]])
        if last in world.endings(model) and not model.terminal[last]:  # Its exit pays.
            outcomes = [*outcomes, model.outcomes(model.pairs(last)[0])[0]]
        return Route(title, outcomes, model.reward[outcomes])

    if world.routes:
        return [
            route(title, [_outcome(model, move) for move in moves])
            for title, moves in world.routes(model).items()
        ]
    groups = dict(list(ending_groups(world, model).items())[:50])
    quickest = routes.quickest_routes(model, list(groups.values()))
    found = [
        route(f"To {world.ending_words(model, ending)}", outcomes)
        for ending, outcomes in zip(groups, quickest, strict=True)
        if 0 < len(outcomes) <= LONGEST_PLAN
    ]
    if len(found) < 2:
        grabbing = first_best(model, model.expected_reward)
        found.append(route("Grab the best reward", routes.wander(model, grabbing)))
        found.append(route("Always the last action", routes.wander(model, last_actions(model))))
    return sorted(found, key=lambda each: -each.rewards.sum())[:3]


class FixedPlan(NamedTuple):
    """An open-loop plan: the actions of the best policy's likeliest route, whatever happens."""

    actions: Ints
    #: As much of it as can happen.
    route: list[int]
    #: The chance of each ending by its last move, and that every move goes as planned.
    chances: dict[Ending, float]
    as_planned: float
    #: The ending that it is for, if any.
    aim: Ending | None


@cached
def fixed_plan(setting: Setting) -> FixedPlan:
    """Plan with the world's first dial at its default, and follow the plan at this setting."""
    model, dial = setting.model, setting.world.parameters[0]
    usual = setting.but(**{dial.name: dial.default})
    if not usual.has_answer:
        usual = setting
    (aim, hoped), planned = _hoped_for(usual), usual.model
    route = []
    for pair, landing in zip(planned.outcome_pair[hoped], planned.next_state[hoped], strict=True):
        same = [o for o in model.outcomes(pair) if model.next_state[o] == landing]
        if not same:
            break
        route.append(same[0])
    as_planned = float(np.prod(model.probability[route])) if len(route) == len(hoped) else 0
    actions = planned.pair_action[planned.outcome_pair[hoped]]
    chances = ending_chances(ending_groups(setting.world, model), _after(model, actions))
    return FixedPlan(actions, route, chances, as_planned, aim)


def _hoped_for(setting: Setting) -> tuple[Ending | None, list[int]]:
    model, policy = setting.model, setting.solution.policy
    hazard, chances = setting.world.hazard, optimal_outcomes(setting).chances
    aim = next(iter(likeliest(chances)), None)
    if hazard and aim == hazard.ending:  # A gambler usually goes broke, but that is not the plan.
        hoped = max(chances, key=lambda ending: chances[ending] if ending != aim else 0)
        if hoped != aim and chances[hoped] > WORTH_A_TRY:
            aim = hoped
    if aim is None:
        return aim, routes.wander(model, policy, may_end=False)
    goal = ending_groups(setting.world, model)[aim]
    return aim, routes.likeliest_route(model, policy, goal)[:LONGEST_PLAN]


def _after(model: MDP, actions: Ints) -> Floats:
    chances = np.zeros(model.size)
    chances[model.start] = 1
    for action in actions:
        # Where the move isn't on offer, the agent stays as it is.
        pairs = np.flatnonzero(model.pair_action == action)
        moving = np.zeros(model.pair_count)
        moving[pairs] = chances[model.pair_state[pairs]]
        chances[model.pair_state[pairs]] = 0
        chances += moving @ model.transition
    return chances
