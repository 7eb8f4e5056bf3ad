"""The extra care that gamma = 1 needs, where a policy may go round for ever."""

from dataclasses import replace

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import best_of, first_best, first_marked
from mdp_core.errors import Endless, UnboundedError
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.graphs import looping, owners, progress
from mdp_core.ties import greedy

#: In steps. A tied action that takes longer to end the episode gives way to a quicker one.
TOO_SLOW = 1e6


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


def cannot_stop(model: MDP) -> Bools:
    """Mark the states that can reach neither the end nor a loop that pays nothing."""
    return _way_out(model, np.ones(model.pair_count, bool), np.ones(model.size, bool))[0] == np.inf


def finite_policy(model: MDP) -> Ints:
    """A policy whose total is finite from every state. Raises if there is none."""
    steps, chance = _way_out(model, np.ones(model.pair_count, bool), np.ones(model.size, bool))
    if steps.max() == np.inf:
        raise UnboundedError(model.states[steps.argmax()], Endless.NO_WAY_OUT)
    # Of the actions that may get nearer, the likeliest can also risk the longest way back.
    distance = model.expectation(steps[model.next_state])
    return first_best(model, np.where(chance > 0, -distance, -np.inf))


def check_not_infinite(model: MDP, values: Floats) -> None:
    if np.isposinf(values).any():
        raise UnboundedError(model.states[np.isposinf(values).argmax()], Endless.PAYS_FOR_EVER)


def check_has_limit(model: MDP, values: Floats) -> None:
    """Raise if a loop whose gains and losses cancel does better than every way out of it.

    `values` are those of the best policy that ends.
    """
    is_losing = (values < 0)[model.pair_state]
    if (model.expected_reward[is_losing] > 0).any():
        for pair in np.flatnonzero(looping(model, is_losing & greedy(model, 1, values))):
            raise UnboundedError(model.states[model.pair_state[pair]], Endless.SWINGS)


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
        is_slow = ends_too_slowly(model, first_marked(model, kept))
        return kept & ~(doubtful & is_slow[model.pair_state])
    return kept


def ends_too_slowly(model: MDP, policy: Ints) -> Bools:
    """Count each state's steps, under a discount so slight that it only keeps them finite."""
    counting = replace(model, reward=np.ones(len(model.reward)))
    return policy_values(counting, 1 - 0.01 / TOO_SLOW, policy) > TOO_SLOW
