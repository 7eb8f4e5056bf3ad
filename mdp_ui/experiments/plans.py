"""Fixed lists of moves: what they return, and how they fare against a policy."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from mdp_core import MDP, find_flips
from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import first_best
from mdp_core.policies import last_actions
from mdp_ui.cache import cached
from mdp_ui.experiments.episode_outcomes import ending_groups, likeliest, optimal_outlook
from mdp_ui.worlds import routes
from mdp_ui.worlds.behaviour import Ending
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Move

LONGEST_PLAN = 120
#: A prize that is reached this often is worth planning for, though a hazard is likelier.
WORTH_A_TRY = 0.05


class Route(NamedTuple):
    #: HTML.
    title: str
    outcomes: list[int]
    rewards: Floats

    def returns(self, gammas: Floats | float) -> Floats:
        return np.asarray(polynomial.polyval(gammas, self.rewards))

    def returns_from_each_step(self, gamma: float) -> list[float]:
        """G_t for every t, and then the 0 that is left at the end."""
        backwards = accumulate(
            self.rewards[::-1].tolist(), lambda rest, paid: paid + gamma * rest, initial=0.0
        )
        return list(backwards)[::-1]


def _outcome(model: MDP, move: Move) -> int:
    """Where the action can't lead there, as when every move slips, another that can."""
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


def lead(first: Route, second: Route, gamma: Floats | float) -> Floats:
    """1 where the first route returns more, −1 where the second does, and 0 on a tie."""
    gap = polynomial.polysub(first.rewards, second.rewards)
    size = polynomial.polyval(gamma, np.abs(gap))
    ahead = polynomial.polyval(gamma, gap)
    return np.where(np.abs(ahead) <= 1e-12 * size, 0, np.sign(ahead))


def crossings(first: Route, second: Route) -> list[float]:
    """The discounts between 0 and 1 at which the lead changes hands."""
    gammas = np.linspace(0, 1, 2001)
    signs = lead(first, second, gammas)
    gammas, signs = gammas[signs != 0], signs[signs != 0]
    return [
        find_flips(lambda gamma: bool(lead(first, second, gamma) > 0), low, high)[0].at
        for (low, high), (before, after) in zip(pairwise(gammas), pairwise(signs), strict=True)
        if before != after
    ]


class Plan(NamedTuple):
    """The best policy's hoped-for route, made with eyes shut."""

    moves: int
    #: As much of it as can happen.
    route: list[int]
    #: The chance of being in each state after it, and that every move goes as planned.
    after: Floats
    as_planned: float
    #: The ending that it is for, if any, and how often the plan and the policy get there.
    aim: Ending | None
    arrives: float = 0
    policy_arrives: float = 0


@cached
def plan(setting: Setting) -> Plan:
    """It is made at the usual setting of the world's first dial, and holds still as that turns."""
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
    after = _after(model, planned.pair_action[planned.outcome_pair[hoped]])
    if aim is None:
        return Plan(len(hoped), route, after, as_planned, aim)
    arrives = float(after[ending_groups(setting.world, model)[aim]].sum())
    return Plan(
        len(hoped), route, after, as_planned, aim, arrives, optimal_outlook(setting).chances[aim]
    )


def _hoped_for(setting: Setting) -> tuple[Ending | None, list[int]]:
    hazard, outlook = setting.world.hazard, optimal_outlook(setting)
    chances, route = outlook.chances, outlook.route
    aim = next(iter(likeliest(chances)), None)
    if hazard and aim == hazard.ending:  # A gambler usually goes broke, but that is not the plan.
        hoped = max(chances, key=lambda ending: chances[ending] if ending != aim else 0)
        if hoped != aim and chances[hoped] > WORTH_A_TRY:
            goal = ending_groups(setting.world, setting.model)[hoped]
            aim, route = hoped, routes.likeliest_route(setting.model, setting.solution.policy, goal)
    return aim, route[:LONGEST_PLAN]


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
