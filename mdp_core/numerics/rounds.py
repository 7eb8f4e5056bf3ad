"""Policy iteration in floats, as `solve` runs it."""

import time
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import greedy_policy, switched_to
from mdp_core.errors import NotConvergedError, TooLongError
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.linear import DENSE_STATES
from mdp_core.numerics.policy_guesses import by_linear_program, roughly_best, swept, towards
from mdp_core.numerics.undiscounted import check_not_infinite, finite_policy
from mdp_core.policies import first_actions
from mdp_core.ties import greedy, needs_precision

MAX_ROUNDS = 10_000
STILL_CHANGING = f"The policy was still changing after {MAX_ROUNDS} rounds."
#: A discount at which every policy can be evaluated in floats, however slowly it ends.
ALMOST_ONE = 1 - 1e-9
#: Along a chain, each round may put right just one more state. These are the rounds at which to
#: guess instead: by heading for the states that have improved, or by a linear program.
HEAD_FOR_GAINS, LINEAR_PROGRAM = (1, 4), (8, 16, 32, 64, 128, 256)


class Evaluated(NamedTuple):
    policy: Ints
    values: Floats


def is_large(model: MDP) -> bool:
    return model.size > DENSE_STATES * model.copies


def iterate_policies(model: MDP, gamma: float, guess: Floats | None = None) -> Evaluated:
    """Improve a policy until floats show no further gain. A good `guess` at V* saves rounds."""
    began = time.thread_time()
    first = now = starting_policy(model, gamma, guess)
    for number in range(1, MAX_ROUNDS):
        improved = switched_to(model, now.policy, greedy(model, gamma, now.values))
        if np.array_equal(improved, now.policy):
            return _polished(model, gamma, now) if is_large(model) else now
        better = leap = None
        if is_large(model):
            is_creeping = np.mean(improved != now.policy) < 0.05 and needs_precision(model, gamma)
            if is_creeping and number in HEAD_FOR_GAINS:
                leap = towards(model, improved != first.policy, improved)
            elif is_creeping and number in LINEAR_PROGRAM:
                leap = by_linear_program(model, gamma, seconds=time.thread_time() - began)
            better = _look_ahead(model, gamma, now, improved, leap)
        better = better or _step(model, gamma, now, improved)
        if better is None:
            return now
        now = better
    raise NotConvergedError(STILL_CHANGING)


def starting_policy(model: MDP, gamma: float, guess: Floats | None = None) -> Evaluated:
    """Greedy for the `guess`, or else the first action everywhere. At gamma 1, one that ends."""
    if gamma == 1:
        # A guess may lead astray here. Models side by side can risk it: each is then solved alone.
        if guess is not None and model.copies > 1:
            first = _evaluated(model, gamma, greedy_policy(model, gamma, guess))
            if first is not None:
                return first
        policy = finite_policy(model)
    else:
        policy = first_actions(model) if guess is None else greedy_policy(model, gamma, guess)
    first = _evaluated(model, gamma, policy)
    if first is None and gamma > ALMOST_ONE:  # It ends too slowly, but the best one need not.
        first = _evaluated(model, gamma, iterate_policies(model, ALMOST_ONE).policy)
    if first is None:
        raise TooLongError
    return first


def _evaluated(model: MDP, gamma: float, policy: Ints) -> Evaluated | None:
    """The policy with its values, or None if they aren't finite or can't be found."""
    with suppress(TooLongError):
        values = policy_values(model, gamma, policy)
        check_not_infinite(model, values)
        if np.isfinite(values).all():
            return Evaluated(policy, values)
    return None


def _step(model: MDP, gamma: float, now: Evaluated, improved: Ints) -> Evaluated | None:
    """Evaluate the improved policy. None if floats can't, or if its gain is only rounding error."""
    new = _evaluated(model, gamma, improved)
    if new is None:
        return None
    # A true improvement lowers no value.
    gain, size = new.values - now.values, np.abs(new.values)
    is_noise = np.abs(gain).max() < 1e-13 * size.max() and (gain < -1e-12 * size).any()
    return None if is_noise else new


def _look_ahead(
    model: MDP, gamma: float, now: Evaluated, improved: Ints, leap: Ints | None
) -> Evaluated | None:
    """Be greedy for the values after many sweeps. None unless that is clearly an improvement."""
    reachable = now.values
    if leap is not None and (guessed := _evaluated(model, gamma, leap)):
        # Some policy does as well in every state as the better of any two.
        reachable = np.maximum(reachable, guessed.values)
    best = roughly_best(model, gamma, swept(model, gamma, reachable))
    new = _evaluated(model, gamma, switched_to(model, improved, best))
    if new is None:
        return None
    gain, doubt = new.values - now.values, 1e-9 * np.abs(now.values)
    is_better = (gain > doubt).any() and (gain >= -doubt - 1e-13 * np.abs(now.values).max()).all()
    return new if is_better else None


def _polished(model: MDP, gamma: float, now: Evaluated) -> Evaluated:
    """Near-ties that improvement let stand add up along a long route, enough to hide a true tie."""
    if needs_precision(model, gamma):  # Its ties are far narrower.
        return now
    policy = greedy_policy(model, gamma, swept(model, gamma, now.values))
    return Evaluated(policy, policy_values(model, gamma, policy))
