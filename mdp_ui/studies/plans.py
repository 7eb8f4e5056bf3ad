"""Fixed lists of moves: what they return, and how they fare against a policy."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from mdp_core import MDP, find_flips
from mdp_core.arrays import Floats
from mdp_core.bellman import first_best
from mdp_ui.cache import cached
from mdp_ui.studies import routes
from mdp_ui.studies.outlook import ending_groups, likeliest, optimal_outlook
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
    state, action, next_state = move
    outcomes = model.outcomes(model.pair(state, action))
    return next(o for o in outcomes if model.states[model.next_state[o]] == next_state)


@cached
def contrasting_routes(setting: Setting) -> list[Route]:
    """Two or three routes worth comparing. They don't depend on the discount."""
    model, world = setting.model, setting.world

    def route(title: str, outcomes: list[int]) -> Route:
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
        found.append(
            route("Always the last action", routes.wander(model, model.first_pair[1:] - 1))
        )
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
    model, hazard, outlook = setting.model, setting.world.hazard, optimal_outlook(setting)
    chances, route = outlook.chances, outlook.route
    aim = next(iter(likeliest(chances)), None)
    groups = ending_groups(setting.world, model)
    if hazard and aim == hazard.ending:  # A gambler usually goes broke, but that is not the plan.
        hoped = max((ending for ending in chances if ending != aim), key=chances.__getitem__)
        if chances[hoped] > WORTH_A_TRY:
            aim = hoped
            route = routes.likeliest_route(model, setting.solution.policy, groups[aim])
    route = route[:LONGEST_PLAN]
    after, as_planned = _after(model, route), float(np.prod(model.probability[route]))
    if aim is None:
        return Plan(route, after, as_planned, aim)
    return Plan(route, after, as_planned, aim, float(after[groups[aim]].sum()), chances[aim])


def _after(model: MDP, route: Sequence[int]) -> Floats:
    chances = np.zeros(model.size)
    chances[model.start] = 1
    for action in model.pair_action[model.outcome_pair[list(route)]]:
        # Where the move isn't on offer, the agent stays as it is.
        pairs = np.flatnonzero(model.pair_action == action)
        moving = np.zeros(model.pair_count)
        moving[pairs] = chances[model.pair_state[pairs]]
        chances[model.pair_state[pairs]] = 0
        chances += moving @ model.transition
    return chances
