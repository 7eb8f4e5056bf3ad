"""V* as exactly as floating point allows: policy iteration, with shortcuts and safeguards.

Shortcuts only ever suggest a policy. What ends the search is that no action improves on it.
"""

import time
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import best_of, greedy_policy, q_values, switched_to
from mdp_core.errors import NotConvergedError, TooLongError, check_time
from mdp_core.model import MDP
from mdp_core.numerics import long_shots
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.linear import DENSE_STATES
from mdp_core.numerics.near_ties import settle_near_ties
from mdp_core.numerics.rounds import (
    ALMOST_ONE,
    MAX_ROUNDS,
    STILL_CHANGING,
    improve,
    starting_policy,
)
from mdp_core.numerics.undiscounted import heading_for_the_end
from mdp_core.ties import TIE, needs_precision, size_of_terms

#: Most models are done before this many shortcuts, and never pay for a long shot.
PATIENCE = 4
#: The shortcuts at which a linear program gets as much time as has been spent so far.
PROGRAM_AT = (8, 16, 32, 64)


class Evaluated(NamedTuple):
    policy: Ints
    values: Floats


def optimal_values(model: MDP, gamma: float, guess: Floats | None = None) -> Floats:
    """V*. A good `guess` at it saves rounds."""
    now = _first(model, gamma, guess)
    if model.size > DENSE_STATES:
        now = take_shortcuts(model, gamma, now)
    now = _improve_to_the_end(model, gamma, now)
    if needs_precision(model, gamma):
        return settle_near_ties(model, gamma, now.policy)
    if model.size > DENSE_STATES:
        # Near-ties that improvement let stand add up along a long route, enough to hide a true tie.
        polished = greedy_policy(model, gamma, _swept(model, gamma, now.values))
        return policy_values(model, gamma, polished)
    return now.values


def _first(model: MDP, gamma: float, guess: Floats | None) -> Evaluated:
    if guess is None or gamma == 1:
        policy = starting_policy(model, gamma)
    else:
        policy = greedy_policy(model, gamma, guess)
    if gamma > ALMOST_ONE:
        if first := _evaluated(model, gamma, policy):
            return first
        # That policy is too slow to evaluate, but the best one need not be.
        policy = greedy_policy(model, ALMOST_ONE, optimal_values(model, ALMOST_ONE))
    return Evaluated(policy, policy_values(model, gamma, policy))


def _evaluated(model: MDP, gamma: float, policy: Ints | None) -> Evaluated | None:
    """None unless there is a policy, and it has finite values that can be found."""
    with suppress(TooLongError):
        if policy is not None and np.isfinite(values := policy_values(model, gamma, policy)).all():
            return Evaluated(policy, values)
    return None


def take_shortcuts(model: MDP, gamma: float, now: Evaluated) -> Evaluated:
    """Look many sweeps ahead between linear solves, for as long as that gains anything."""
    began = time.monotonic()
    for number in range(1, MAX_ROUNDS):
        improved = improve(model, gamma, now.values, now.policy)
        if np.array_equal(improved, now.policy) or not np.isfinite(now.values).all():
            break
        long_shot = None
        if number == PATIENCE:
            long_shot = long_shots.towards_the_best_reward(model, now.policy)
        elif number in PROGRAM_AT:
            long_shot = long_shots.by_linear_program(model, gamma, time.monotonic() - began)
        # Each state takes the better of two policies' values, so some policy can reach them all.
        reachable = np.maximum(now.values, (_evaluated(model, gamma, long_shot) or now).values)
        ahead = _swept(model, gamma, reachable, effort=max(1, number - PATIENCE))
        best = _roughly_best(model, gamma, ahead)
        if gamma == 1:
            best = heading_for_the_end(model, ahead, best)
        shortcut = _evaluated(model, gamma, switched_to(model, improved, best))
        if shortcut is None or not _is_clearly_better(shortcut.values, now.values):
            shortcut = _step(model, gamma, now, improved)
            if not _is_clearly_better(shortcut.values, now.values):
                return shortcut
        now = shortcut
    return now


def _swept(model: MDP, gamma: float, values: Floats, effort: int = 1) -> Floats:
    """Sweeps of value iteration: for each unit of effort, about the cost of a linear solve."""
    for _ in range(effort * max(40, int(model.size**0.5) // 2)):
        check_time()
        values = best_of(model, q_values(model, gamma, values))
    return values


def _roughly_best(model: MDP, gamma: float, values: Floats) -> Bools:
    """With wide ties, so that the rounding of many sweeps can't make standing still look best."""
    q, width = q_values(model, gamma, values), TIE * size_of_terms(model, gamma, values)
    return q + width / 2 >= best_of(model, q - width / 2)[model.pair_state]


def _is_clearly_better(new: Floats, old: Floats) -> bool:
    gain, doubt = new - old, 1e-9 * np.abs(old)
    return bool((gain > doubt).any() and (gain >= -doubt - 1e-13 * np.abs(old).max()).all())


def _step(model: MDP, gamma: float, now: Evaluated, improved: Ints) -> Evaluated:
    """A tiny gain can cost untold steps. If so, take only the clear gains for now."""
    try:
        return Evaluated(improved, policy_values(model, gamma, improved))
    except TooLongError:
        if not np.isfinite(now.values).all():
            raise
    policy = switched_to(model, now.policy, _roughly_best(model, gamma, now.values))
    return Evaluated(policy, policy_values(model, gamma, policy))


def _improve_to_the_end(model: MDP, gamma: float, now: Evaluated) -> Evaluated:
    for _ in range(MAX_ROUNDS):
        improved = improve(model, gamma, now.values, now.policy)
        if np.array_equal(improved, now.policy):
            return now
        before, now = now, _step(model, gamma, now, improved)
        if np.array_equal(now.policy, before.policy) or _only_noise(before.values, now.values):
            return now
    raise NotConvergedError(STILL_CHANGING)


def _only_noise(before: Floats, after: Floats) -> bool:
    """A true improvement lowers no value. Steps that do, and are tiny, chase rounding error."""
    if not (np.isfinite(before).all() and np.isfinite(after).all()):
        return False
    gain = after - before
    tiny = np.abs(gain).max() < 1e-13 * np.abs(after).max()
    return bool(tiny and (gain < -1e-12 * np.abs(after)).any())
