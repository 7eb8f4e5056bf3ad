"""Routes through a model. A route is a list of outcomes, from the start."""

from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints, offsets
from mdp_core.numerics.chains import chain_of
from mdp_ui.worlds.behaviour import Flow

ENDLESS_STEPS = 8
#: A way is long if it has this many more moves than the shortest. A step aside and back adds 2.
LONG_WAY = 4


def wander(model: MDP, policy: Ints, may_end: bool = True, steps: int = ENDLESS_STEPS) -> list[int]:
    """A few moves, each with its likeliest outcome."""
    route, state = list[int](), model.start
    while len(route) < steps and not model.terminal[state]:
        outcomes = model.outcomes(policy[state])
        allowed = [o for o in outcomes if may_end or not model.terminal[model.next_state[o]]]
        if not allowed:
            break
        route.append(max(allowed, key=lambda outcome: model.probability[outcome]))
        state = int(model.next_state[route[-1]])
    return route


def widest_stream(flow: Flow) -> list[int]:
    """The route to the goal that the eye follows: the one whose thinnest link is the widest.

    As in Prim's algorithm, a tree grows from the start, each time by the widest link out of it.
    """
    model = flow.model
    widths, targets = flow.traffic.tolist(), model.next_state.tolist()
    first = model.first_outcome[model.first_pair].tolist()
    state, links = model.start, list[tuple[float, int, int]]()
    came_by = {state: (-1, -1)}
    while state not in flow.goal:
        for outcome in range(first[state], first[state + 1]):
            if widths[outcome] and targets[outcome] not in came_by:
                # Rounded, so that links which are equally wide tie.
                heappush(links, (-round(widths[outcome], 9), outcome, state))
        while state in came_by:
            _, outcome, source = heappop(links)
            state = targets[outcome]
        came_by[state] = outcome, source
    backwards = []
    while state != model.start:
        outcome, state = came_by[state]
        backwards.append(outcome)
    return backwards[::-1]


def likeliest_route(model: MDP, policy: Ints, goal: Sequence[int]) -> list[int]:
    chain = chain_of(model, policy)
    return _shortest(model, chain.outcome, 1e-6 - np.log(chain.probability), [goal])[0]


def quickest_routes(model: MDP, goals: Sequence[Sequence[int]]) -> list[list[int]]:
    """The route with the fewest steps to each set of states. Of equal ones, the likeliest."""
    lengths = 1 - 1e-4 * np.log(model.probability)
    return _shortest(model, np.arange(len(lengths)), lengths, goals)


def _shortest(
    model: MDP, outcomes: Ints, lengths: Floats, goals: Sequence[Sequence[int]]
) -> list[list[int]]:
    """For each set of goal states, the shortest route to it over these outcomes; empty if none."""
    # Of several outcomes between the same two states, only the shortest can matter.
    order = np.argsort(lengths, kind="stable")
    hops = (model.outcome_state[outcomes] * model.size + model.next_state[outcomes])[order]
    hops, first = np.unique(hops, return_index=True)
    sources, targets = divmod(hops, model.size)
    rows = offsets(np.bincount(sources, minlength=model.size))
    parts = lengths[order[first]], targets.astype(np.int32), rows.astype(np.int32)
    links = sparse.csr_array(parts, (model.size,) * 2)
    distance, previous = csgraph.dijkstra(links, indices=model.start, return_predecessors=True)
    routes = []
    for goal in goals:
        state, backwards = min(goal, key=distance.__getitem__), []
        while (before := previous.item(state)) >= 0:
            backwards.append(before * model.size + state)
            state = before
        routes.append(outcomes[order[first[hops.searchsorted(backwards[::-1])]]].tolist())
    return routes
