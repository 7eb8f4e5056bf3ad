"""The episodes of a crowd, move by move. A walk is a list of outcomes."""

from collections.abc import Mapping

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Ints
from mdp_core.simulation import Seed, sample_outcomes
from mdp_ui.worlds.behaviour import Ending

WALKERS = 100
#: A walk is shown in full for so many moves, and without its loops after them.
MOVES_IN_FULL = 30
#: Even so, no more than this many are shown.
MOST_MOVES = 150

Walk = list[int]


def follow_plan(model: MDP, actions: Ints, seed: Seed) -> list[Walk]:
    """Everybody makes the same list of moves. One that isn't on offer is left out."""
    rng = np.random.default_rng(seed)
    states, walks = np.full(WALKERS, model.start), [Walk() for _ in range(WALKERS)]
    for action in actions:
        before = states.copy()
        for pair in np.flatnonzero(
            (model.pair_action == action) & np.isin(model.pair_state, before)
        ):
            walkers = np.flatnonzero(before == model.pair_state[pair])
            outcomes = sample_outcomes(model, int(pair), len(walkers), rng)
            states[walkers] = model.next_state[outcomes]
            for walker, outcome in zip(walkers.tolist(), outcomes.tolist(), strict=True):
                walks[walker].append(outcome)
    return walks


def until(walk: Walk, is_last: Bools) -> Walk:
    """The walk up to the first of these outcomes, if it has one."""
    hits = np.flatnonzero(is_last[walk])
    return walk[: hits[0] + 1] if len(hits) else walk


def ending_of(model: MDP, endings: Mapping[int, Ending], walk: Walk) -> Ending | None:
    """None if the walk is unfinished. Its last move may be the exit from its ending."""
    states = model.next_state[walk[-2:]].tolist()
    return next((endings[state] for state in states if state in endings), None)


def shortened(model: MDP, endings: Mapping[int, Ending], walk: Walk) -> Walk:
    """What is shown of a walk: still an unbroken path, to the place where it ends."""
    if len(walk) > 1 and model.outcome_state[walk[-1]] in endings:
        walk = walk[:-1]
    shown, rest = walk[:MOVES_IN_FULL], walk[MOVES_IN_FULL:]
    # From each state, take the move by which the walk left it for the last time.
    last_move = dict(zip(model.outcome_state[rest].tolist(), rest, strict=True))
    while rest and len(shown) < MOST_MOVES:
        state = int(model.next_state[shown[-1]])
        if state == model.next_state[rest[-1]]:
            break
        shown.append(last_move[state])
    return shown
