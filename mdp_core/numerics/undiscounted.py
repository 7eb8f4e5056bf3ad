"""The extra care that gamma = 1 needs, where nothing stops a total from growing for ever."""

from dataclasses import replace

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import best_of, first_best, first_marked, greedy, switched_to
from mdp_core.errors import Endless, UnboundedError
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.graphs import looping, owners, progress

#: A tied action that takes more steps than this to end only puts off the end.
DAWDLING = 1e6


def _way_out(model: MDP, allowed: Bools, may_rest: Bools) -> tuple[Floats, Floats]:
    """Like `progress`, towards the end or, failing that, a loop that pays nothing."""
    usable = allowed[model.outcome_pair]
    steps, chance = progress(model, model.terminal, usable)
    stuck = steps == np.inf
    if stuck.any():
        free = allowed & (model.expected_reward == 0) & (stuck & may_rest)[model.pair_state]
        resting = looping(model, free)
        rest_steps, rest_chance = progress(model, owners(model, resting), usable)
        steps = np.where(stuck, rest_steps, steps)
        chance = np.where(stuck[model.pair_state], rest_chance + resting, chance)
    return steps, chance


def finite_policy(model: MDP) -> Ints:
    """A policy whose total is finite from every state. Raises if there is none."""
    steps, chance = _way_out(model, np.ones(model.pair_count, bool), np.ones(model.size, bool))
    if steps.max() == np.inf:
        raise UnboundedError(model.states[steps.argmax()], Endless.NO_WAY_OUT)
    # Of the actions that may get nearer, the likeliest can also risk the longest way back.
    distance = model.expectation(steps[model.next_state])
    return first_best(model, np.where(chance > 0, -distance, -np.inf))


def resting_pairs(model: MDP) -> Bools:
    """The pairs that can be taken for ever while paying nothing."""
    return looping(model, model.expected_reward == 0)


def check_not_infinite(model: MDP, values: Floats) -> None:
    if np.isposinf(values).any():
        raise UnboundedError(model.states[np.isposinf(values).argmax()], Endless.PAYS_FOR_EVER)


def improve(model: MDP, values: Floats, policy: Ints) -> Ints:
    """Policy improvement, where `values` may be infinite or have no limit."""
    check_not_infinite(model, values)
    values = np.where(np.isnan(values), -np.inf, values)
    best = greedy(model, 1, values)
    improved = switched_to(model, policy, best)
    # Where every action looks infinitely bad, being greedy says nothing: head for the end.
    hopeless = (model.transition @ values)[improved] == -np.inf
    if hopeless[model.live].any():
        return np.where(hopeless, finite_policy(model), improved)
    if np.array_equal(improved, policy):
        rest = _rest_instead(model, values, best)
        return np.where(rest >= 0, rest, policy)
    return improved


def _rest_instead(model: MDP, values: Floats, best: Bools) -> Ints:
    """Where resting for ever (worth 0) beats every way out, the pair that rests; elsewhere -1.

    One step ahead, resting only ties with leaving, so greedy improvement can't see this gain.
    """
    losing = best & (values < 0)[model.pair_state]
    resting = looping(model, losing & (model.expected_reward == 0))
    if not resting.any() and (model.expected_reward[losing] > 0).any():
        for pair in np.flatnonzero(looping(model, losing))[:1]:
            raise UnboundedError(model.states[model.pair_state[pair]], Endless.SWINGS)
    return first_marked(model, resting)


def heading_for_the_end(model: MDP, values: Floats, best: Bools) -> Bools:
    """Of tied actions that could go round for ever, keep those likeliest to get nearer the end."""
    source, target, usable = model.outcome_state, model.next_state, best[model.outcome_pair]
    change, level = model.reward + values[target] - values[source], 1e-9 * np.abs(values[source])
    is_tied = np.bincount(model.pair_state, best)[model.pair_state] > 1
    is_level = best & is_tied & (model.expectation(np.abs(change) > level) == 0)
    loops = looping(model, best)
    if not (loops | is_level).any():
        return best
    steps, chance = _way_out(model, best, values == 0)
    # The nearest end may be a hole that the agent all but never falls into: prefer a way up.
    steps_up, chance_up = progress(model, model.terminal, usable & (change >= -level))
    chance = np.where((steps_up < np.inf)[model.pair_state], chance_up, chance)
    quickest = (chance > 0) & (chance >= best_of(model, chance)[model.pair_state] - 1e-12)
    is_indirect = ~quickest & (steps < np.inf)[model.pair_state]
    kept = best & ~(loops & is_indirect)
    # Where all values agree, a round that does end may still take all but for ever.
    if (doubtful := kept & is_level & is_indirect).any():
        return kept & ~(doubtful & _dawdles(model, first_marked(model, kept))[model.pair_state])
    return kept


def _dawdles(model: MDP, policy: Ints) -> Bools:
    """Count each state's steps, under a discount so slight that it only keeps them finite."""
    counting = replace(model, reward=np.ones(len(model.reward)))
    return policy_values(counting, 1 - 0.01 / DAWDLING, policy) > DAWDLING
