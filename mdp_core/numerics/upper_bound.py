"""Prove that a policy's values are close to V*, where floats might have hidden a better action.

A gain too small to see in one step can add up over very many. But any U with U(s) >= Q_U(s, a) for
every pair lies above V*, and a policy's values lie below it. So we look for such a U just above
those values.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.errors import TooLongError, UnboundedError
from mdp_core.model import MDP
from mdp_core.numerics.graphs import classes_of, looping
from mdp_core.numerics.merging import free_loops, merge, merge_loops
from mdp_core.numerics.rounds import iterate_policies
from mdp_core.ties import ALLOWANCE, ROUNDING, TIE, advantages, allowance, size_of_terms

#: How far above the values U may be, in allowances.
MARGIN = 5
#: The least bonus for a move, as a share of the value. It covers the rounding of U itself.
LEAST_BONUS = 1e-21
#: Neighbours whose values differ by less than such a share are on one plateau. Any share gives a
#: true bound: a smaller one gives a closer bound, and a larger one is easier to work out.
FLAT = (1e-13, 1e-10)


def is_proven_optimal(model: MDP, gamma: float, values: Floats) -> bool:
    """Whether V* is within the promised accuracy of `values`, which are some policy's."""
    advantage, step = advantages(model, gamma, values)
    if _is_optimal_for_a_nearby_model(model, values, advantage, step):
        return True
    # A pair that loses more than the values may be off by can be left out.
    size = 1 + size_of_terms(model, gamma, values) + np.abs(values)[model.pair_state]
    candidates = advantage > -MARGIN * ALLOWANCE * size
    if np.count_nonzero(candidates) == len(model.live):  # Every other action is clearly worse.
        return True
    for label in _groupings(model, gamma, values, candidates):
        with suppress(TooLongError, UnboundedError):
            upper = _upper_bound(model, gamma, values, candidates, label)
            if (upper - values <= MARGIN * allowance(values)).all():
                return True
    return False


def _is_optimal_for_a_nearby_model(
    model: MDP, values: Floats, advantage: Floats, step: Floats
) -> bool:
    """Changing the model's numbers by some small share would leave no pair with an advantage.

    However long the horizon, that moves a total of like-signed rewards by at most twice that share
    for each state (O'Cinneide's bound). A last reward of the other sign adds little.
    """
    on_the_way = model.reward[~model.terminal[model.next_state]]
    if on_the_way.min(initial=0) < 0 < on_the_way.max(initial=0):
        return False
    share = (advantage[step > 0] / step[step > 0]).max(initial=0) + ROUNDING
    error = 2 * model.size / model.copies * share * (np.abs(values) + 2 * model.reward_bound)
    return bool((error <= allowance(values)).all())


def _groupings(model: MDP, gamma: float, values: Floats, candidates: Bools) -> Iterator[Ints]:
    """Ways to label the states: first by plateau, and last each on its own.

    At gamma 1 an agent can wander on a plateau for longer than floats can follow.
    """
    here, there = values[model.outcome_state], values[model.next_state]
    is_free = (candidates & (model.expected_reward == 0))[model.outcome_pair]
    for flat in FLAT if gamma == 1 else ():
        label = classes_of(model, is_free & np.isclose(here, there, flat, 0))
        # Merging can close new loops that pay nothing, which belong to the plateau too.
        merged, state, _ = merge(model, label, candidates)
        yield classes_of(merged, free_loops(merged)[merged.outcome_pair])[state]
    yield np.arange(model.size)


def _upper_bound(model: MDP, gamma: float, values: Floats, kept: Bools, label: Ints) -> Floats:
    """U for the `kept` pairs. Merging the states that share a `label` can only raise it.

    U is V plus the optimal values of a model whose rewards are the advantages, each with a bonus
    for its rounding error. Those numbers are tiny, so floats show what V hid.
    """
    if gamma == 1:
        leaves = model.expectation(label[model.outcome_state] != label[model.next_state]) > 0
        kept = kept & (leaves | (model.expected_reward > 0))
    model, state, _ = merge(model, label, kept)
    base = np.where(model.terminal, 0, -np.inf)
    np.maximum.at(base, state, values)
    advantage, step = advantages(model, gamma, base)
    scale = np.maximum(np.abs(base), 1)[model.pair_state]
    bonus = ROUNDING * step + LEAST_BONUS * scale
    # A loop whose gains and losses cancel gets no bonus, or it would pay for ever.
    is_tied = np.abs(advantage) <= np.minimum(TIE * step, ROUNDING * (step + scale))
    loops = looping(model, is_tied & (gamma == 1))
    shaped = replace(model, reward=(advantage + 2 * bonus)[model.outcome_pair])
    merged = merge_loops(shaped, loops)
    extra = iterate_policies(merged.model, gamma).values[merged.state]
    if (advantages(shaped, gamma, extra)[0] > bonus)[~loops].any():
        return np.full(len(values), np.inf)
    return (base + extra)[state]
