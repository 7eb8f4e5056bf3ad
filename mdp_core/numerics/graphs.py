"""Questions that depend only on where the outcomes lead, not on what they pay."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.errors import check_time
from mdp_core.model import MDP


def _links(source: Ints, target: Ints, size: int) -> sparse.csr_array:
    firsts = offsets(np.bincount(source, minlength=size)).astype(np.int32)
    targets = target[np.argsort(source, kind="stable")].astype(np.int32)
    links = sparse.csr_array((np.ones(len(source)), targets, firsts), shape=(size, size))
    links.sum_duplicates()
    return links


def steps_to(goal: Bools, source: Ints, target: Ints) -> Floats:
    """The fewest links from each state to a goal state; infinite where there is no way."""
    if not goal.any():
        return np.full(len(goal), np.inf)
    backwards = _links(target, source, len(goal))
    steps = csgraph.dijkstra(
        backwards, indices=np.flatnonzero(goal), unweighted=True, min_only=True
    )
    return np.asarray(steps, dtype=float)


def components(source: Ints, target: Ints, size: int) -> Ints:
    """Give the same label to states that can each reach the other."""
    links = _links(source, target, size)
    return csgraph.connected_components(links, connection="strong")[1].astype(np.intp)


def classes_of(model: MDP, usable: Bools) -> Ints:
    """Give the same label to states that can each reach the other by the usable outcomes."""
    return components(model.outcome_state[usable], model.next_state[usable], model.size)


def owners(model: MDP, marked: Bools) -> Bools:
    """Mark the states that have a marked pair."""
    return np.bincount(model.pair_state[marked], minlength=model.size) > 0


def progress(model: MDP, goal: Bools, usable: Bools) -> tuple[Floats, Floats]:
    """Each state's steps to the goal by usable outcomes, and each pair's chance of nearing it."""
    steps = steps_to(goal, model.outcome_state[usable], model.next_state[usable])
    closer = usable & (steps[model.next_state] < steps[model.outcome_state])
    return steps, model.expectation(closer)


def looping(model: MDP, allowed: Bools) -> Bools:
    """The allowed pairs that an agent could take again and again for ever (the end components)."""
    if not allowed.any():
        return allowed
    starts = model.first_outcome[:-1]
    source, target = model.outcome_state, model.next_state
    stays_put = allowed & np.logical_and.reduceat(source == target, starts)
    moving = allowed & ~stays_put
    for _ in range(model.pair_count):
        check_time()
        label = classes_of(model, moving[model.outcome_pair])
        returning = moving & np.logical_and.reduceat(label[source] == label[target], starts)
        if np.array_equal(returning, moving):
            break
        moving = _without_dead_ends(model, returning)
    return moving | stays_put


def _without_dead_ends(model: MDP, allowed: Bools) -> Bools:
    """Drop pairs that may lead to a state with no pair left, and so on backwards."""
    usable = np.flatnonzero(allowed[model.outcome_pair])
    targets = model.next_state[usable]
    arrivals = model.outcome_pair[usable[np.argsort(targets)]].tolist()
    first_arrival = offsets(np.bincount(targets, minlength=model.size)).tolist()
    remaining = np.bincount(model.pair_state[allowed], minlength=model.size).tolist()
    keep, owner = allowed.tolist(), model.pair_state.tolist()
    dead = [state for state, count in enumerate(remaining) if not count]
    for state in dead:
        for pair in arrivals[first_arrival[state] : first_arrival[state + 1]]:
            if keep[pair]:
                keep[pair] = False
                remaining[owner[pair]] -= 1
                if not remaining[owner[pair]]:
                    dead.append(owner[pair])
    return np.array(keep)
