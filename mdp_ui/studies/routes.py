"""Routes through a world, and where a policy or a fixed plan ends up. A route is a list of
outcomes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core import MDP, endings
from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import first_best
from mdp_core.numerics.chains import chain_of
from mdp_ui.cache import cached
from mdp_ui.setting import Setting
from mdp_ui.worlds.world import World

ENDLESS_STEPS = 8
LONGEST_ROUTE = 120


class Fate(NamedTuple):
    """How a policy's episodes turn out."""

    chances: dict[str, float]
    mean_steps: float
    #: The ending that it is after, and the likeliest route there. None if it is unlikely to end.
    aim: str | None
    route: list[int]


def likeliest(chances: dict[str, float]) -> str | None:
    """The likeliest ending, or None if it is likelier never to end."""
    options = [*chances.items(), (None, 1 - sum(chances.values()))]
    return max(options, key=lambda option: round(option[1], 9))[0]


def ending_groups(world: World, model: MDP) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for state in np.flatnonzero(model.terminal).tolist():
        groups.setdefault(world.ending(model, state), []).append(state)
    return groups


def fate(setting: Setting, policy: Ints) -> Fate:
    model = setting.model
    ends, groups = endings(model, policy), ending_groups(setting.world, model)
    chances = {name: float(ends.probability[states].sum()) for name, states in groups.items()}
    name, chain = likeliest(chances), chain_of(model, policy)
    hoped = max(chances, key=lambda end: chances[end] * (end != name), default=None)
    if hoped and setting.world.hazard and name == setting.world.hazard[0] and chances[hoped] > 0.05:
        name = hoped  # A gambler usually goes broke, but that is not the plan.
    if name is None:
        return Fate(chances, ends.mean_steps, None, _wander(model, policy))
    lengths = 1e-6 - np.log(chain.probability)
    return Fate(
        chances, ends.mean_steps, name, _shortest(model, chain.outcome, lengths, [groups[name]])[0]
    )


@cached
def optimal_fate(setting: Setting) -> Fate:
    return fate(setting, setting.solution.policy)


def _wander(model: MDP, policy: Ints) -> list[int]:
    route, state = list[int](), model.start
    while len(route) < ENDLESS_STEPS and not model.terminal[state]:
        route.append(max(model.outcomes(policy[state]), key=lambda o: model.probability[o]))
        state = int(model.next_state[route[-1]])
    return route


def _shortest(
    model: MDP, outcomes: Ints, lengths: Floats, goals: Sequence[Sequence[int]]
) -> list[list[int]]:
    """For each set of goal states, the shortest route to it over these outcomes; empty if none."""
    # Of several outcomes between the same two states, only the shortest can matter.
    order = np.argsort(lengths, kind="stable")
    hops = (model.outcome_state[outcomes] * model.size + model.next_state[outcomes])[order]
    hops, first = np.unique(hops, return_index=True)
    links = sparse.csr_array((lengths[order[first]], divmod(hops, model.size)), (model.size,) * 2)
    distance, previous = csgraph.dijkstra(links, indices=model.start, return_predecessors=True)
    routes = []
    for goal in goals:
        state, route = min(goal, key=distance.__getitem__), []
        while previous[state] >= 0:
            hop = np.searchsorted(hops, int(previous[state]) * model.size + state)
            route.append(int(outcomes[order[first[hop]]]))
            state = int(previous[state])
        routes.append(route[::-1])
    return routes


@cached
def contrasting_routes(setting: Setting) -> dict[str, list[int]]:
    """A few routes worth comparing, by name. They don't depend on the discount."""
    model, world = setting.model, setting.world
    if world.routes:
        return {
            name: [
                next(
                    o
                    for o in model.outcomes(model.pair(s, a))
                    if model.states[model.next_state[o]] == s2
                )
                for s, a, s2 in moves
            ]
            for name, moves in world.routes(model).items()
        }
    groups = dict(list(ending_groups(world, model).items())[:50])
    # Fewest steps first. Among those, the route that needs the least luck.
    lengths = 1 - 1e-4 * np.log(model.probability)
    found = _shortest(model, np.arange(len(lengths)), lengths, list(groups.values()))
    routes = {
        f"To {name}": r
        for name, r in zip(groups, found, strict=True)
        if 0 < len(r) <= LONGEST_ROUTE
    }
    if len(routes) < 2:
        routes["Grab the best reward"] = _wander(model, first_best(model, model.expected_reward))
        routes["Always the last action"] = _wander(model, model.first_pair[1:] - 1)
    ranked = sorted(routes.items(), key=lambda named: -model.reward[named[1]].sum())
    return dict(ranked[:3])


def after_plan(model: MDP, route: Sequence[int]) -> Floats:
    """Where the agent may be after making a route's moves with its eyes shut."""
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
