"""Which states a picture has room for, and their order."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core import MDP


def row_order(model: MDP) -> list[int]:
    """The states in a row, if each leads only to itself and those next to it. Otherwise empty."""
    moves = model.outcome_state != model.next_state
    tails, heads = model.outcome_state[moves], model.next_state[moves]
    links = sparse.csr_array((np.ones(len(tails)), (tails, heads)), shape=(model.size, model.size))
    order = csgraph.reverse_cuthill_mckee(links)
    place = np.argsort(order)
    if (np.abs(place[tails] - place[heads]) > 1).any():
        return []
    first, last = model.live[0], model.live[-1]
    return list(order.tolist() if place[first] <= place[last] else order[::-1].tolist())


def outcomes_from(model: MDP, state: int) -> slice:
    return slice(*model.first_outcome[model.first_pair[state : state + 2]])


def nearest(model: MDP, first: Iterable[int], most: int) -> list[int]:
    """These states, then those that they lead to, likeliest first, and so on: `most` in all."""
    found = list(dict.fromkeys(first))
    for state in found:
        if len(found) >= most:
            break
        outcomes = outcomes_from(model, state)
        likeliest = np.argsort(-model.probability[outcomes], kind="stable")
        landings = dict.fromkeys(model.next_state[outcomes][likeliest].tolist())
        found += [landing for landing in landings if landing not in found]
    return list(dict.fromkeys([*found, *range(min(most, model.size))]))[:most]


def in_order(model: MDP, states: Iterable[int]) -> list[int]:
    """As the model lists them, unless they are all its states and make a row."""
    listed = sorted(states)
    return (len(listed) == model.size and row_order(model)) or listed
