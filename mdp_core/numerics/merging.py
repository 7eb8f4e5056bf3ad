"""Make a smaller model, in which each group of states is one state."""

from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.bellman import first_best
from mdp_core.model import MDP
from mdp_core.numerics.graphs import classes_of, looping, owners, progress


class Merged(NamedTuple):
    model: MDP
    #: For each of the original states, the state that it became.
    state: Ints
    #: For each pair here, the original one, or -1 for an action that stops.
    original_pair: Ints


def merge(model: MDP, label: Ints, kept: Bools, stop_pays: Floats | None = None) -> Merged:
    """States with the same `label` become one, which has all their `kept` pairs.

    If any of them has a `stop_pays` above -inf, it can also end the episode for the largest.
    """
    first_member = np.unique(label, return_index=True)[1]
    members, state = np.unique(first_member[label], return_inverse=True)
    end = len(members)
    prize = np.full(end, -np.inf)
    if stop_pays is not None:
        np.maximum.at(prize, state, stop_pays)
    pairs, outcomes, stops = map(np.flatnonzero, (kept, kept[model.outcome_pair], prize > -np.inf))
    ones = np.ones(len(stops), dtype=np.intp)
    owner = np.append(state[model.pair_state[pairs]], stops)
    counts = np.append(np.diff(model.first_outcome)[pairs], ones)
    pair_order = np.argsort(owner, kind="stable")
    order = np.argsort(np.repeat(owner, counts), kind="stable")
    merged = MDP(
        states=(*(model.states[member] for member in members.tolist()), "end"),
        actions=(*model.actions, "stop"),
        first_pair=offsets(np.bincount(owner, minlength=end + 1)),
        pair_action=np.append(model.pair_action[pairs], len(model.actions) * ones)[pair_order],
        first_outcome=offsets(counts[pair_order]),
        next_state=np.append(state[model.next_state[outcomes]], end * ones)[order],
        probability=np.append(model.probability[outcomes], np.ones(len(stops)))[order],
        reward=np.append(model.reward[outcomes], prize[stops])[order],
    )
    return Merged(merged, state, np.append(pairs, -ones)[pair_order])


def free_loops(model: MDP) -> Bools:
    """The pairs that can be taken for ever while paying nothing."""
    return looping(model, model.expected_reward == 0)


def merge_loops(model: MDP, loops: Bools) -> Merged:
    """At gamma 1, states that can keep moving among themselves for nothing share one value.

    So each such end component becomes one state, which can take any way out of it, or stop for 0.
    """
    label = classes_of(model, loops[model.outcome_pair])
    return merge(model, label, ~loops, np.where(owners(model, loops), 0, -np.inf))


def unmerged_policy(model: MDP, loops: Bools, merged: Merged, policy: Ints) -> Ints:
    """Within each end component, walk to the way out that `policy` chose, or else keep looping."""
    chosen = merged.original_pair[policy[merged.model.live]]
    is_chosen = np.zeros(model.pair_count, dtype=bool)
    is_chosen[chosen[chosen >= 0]] = True
    _, nearing = progress(model, owners(model, is_chosen), loops[model.outcome_pair])
    return first_best(model, 3 * is_chosen + loops + nearing)
