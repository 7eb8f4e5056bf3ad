"""A policy's traffic: how often it makes each move."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.errors import TooLongError, check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.chains import chain_of, closed_classes, expected_visits, visits_along
from mdp_core.numerics.graphs import steps_to
from mdp_core.policies import Policy, PolicyLike, as_policy, pair_weights

#: Visits at this discount show which states are busy in the long run.
PATIENT = 1 - 1e-6


def traffic(
    model: MDP, policy: PolicyLike, gamma: float = 1, start: Hashable | None = None
) -> dict[tuple[Hashable, Hashable], float]:
    """The expected number of moves from s to s' in an episode: N(s) P(s' | s, pi(s)).

    The visits N solve N(s') = [s' is the start] + gamma sum over s of N(s) P(s' | s, pi(s)).
    If gamma is 1 and the episode may never end, N is each state's share of the time in the long
    run, and the numbers sum to the chance of never ending. Puterman, section 6.9 and appendix A.

    Args:
        model: the MDP.
        policy: pi, as {state: action} or in any other form that `as_policy` takes.
        gamma: the discount, from 0 to 1. The n-th move counts gamma ** (n - 1) times.
        start: the name of the state to begin in. By default, the model's start.

    Returns:
        {(state, next_state): expected moves}, without the moves that are never made.
    """
    check_gamma(gamma)
    policy = as_policy(model, policy)
    starts = np.array([model.start if start is None else model.position(start)])
    if gamma < 1:
        visits = discounted_visits(model, policy, starts, gamma)
    else:
        visits, may_never_end = expected_visits(model, policy, starts)
        if may_never_end:
            visits = long_run_shares(model, policy, visits)
    moves = moves_from(model, policy, visits)
    made = np.flatnonzero(moves)
    sources, targets = model.outcome_state[made].tolist(), model.next_state[made].tolist()
    by_name: dict[tuple[Hashable, Hashable], float] = defaultdict(float)
    for source, target, number in zip(sources, targets, moves[made].tolist(), strict=True):
        by_name[model.states[source], model.states[target]] += number
    return dict(by_name)


def moves_from(model: MDP, policy: Policy, visits: Floats) -> Floats:
    """How often each outcome of the model happens, given the visits to each state."""
    chosen = visits[model.pair_state] * pair_weights(model, policy)
    return chosen[model.outcome_pair] * model.probability


def discounted_visits(model: MDP, policy: Policy, starts: Ints, gamma: float) -> Floats:
    """Visits to each state, where one that comes after n moves counts gamma ** n times."""
    chain = chain_of(model, policy)
    first = np.bincount(starts, minlength=model.size).astype(float)
    reached = steps_to(first > 0, chain.target, chain.source) < np.inf
    return visits_along(model, chain, reached[chain.source], first, reached, gamma)


def long_run_shares(model: MDP, policy: Policy, visits: Floats) -> Floats:
    """Each state's share of the time in the long run, given what `expected_visits` found.

    Within a closed class, the shares are in proportion to the visits on a round trip from any one
    of its states, whatever its period. The class as a whole has the chance of being entered.
    """
    chain = chain_of(model, policy)
    label, trapped = closed_classes(model, chain)
    if visits[trapped | model.terminal].sum() < model.copies - 1e-6:
        raise TooLongError  # Some episodes were given up before they ended or were trapped.
    entered = np.bincount(label, visits * trapped)[label]
    recurrent = entered > 0
    inside = recurrent[chain.source]
    # Round trips from a state that is seldom seen would be too long to count.
    busy = visits_along(model, chain, inside, recurrent.astype(float), recurrent, PATIENT)
    home = _busiest_of_each_class(label, busy) & recurrent
    trip = visits_along(model, chain, inside & ~home[chain.target], home.astype(float), recurrent)
    return entered * trip / np.bincount(label, trip)[label].clip(1)


def _busiest_of_each_class(label: Ints, visits: Floats) -> Bools:
    order = np.argsort(-visits, kind="stable")
    busiest = np.zeros(len(label), dtype=bool)
    busiest[order[np.unique(label[order], return_index=True)[1]]] = True
    return busiest
