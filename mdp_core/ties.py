"""The greedy actions, and how close two Q-values must be to count as equal."""

import numpy as np

from mdp_core.arrays import Bools, Floats
from mdp_core.bellman import backup, best_of, q_values, td_errors
from mdp_core.model import MDP

#: What `solve` promises, as a share of each value or of 1, whichever is larger.
ACCURACY = 1e-6
#: What any one source of error may use up of that.
ALLOWANCE = ACCURACY / 10
#: Two Q-values tie when they differ by less than this share of the numbers summed to get them.
TIE = 1e-11
#: A few units in the last place, as a share of a number. 0.1 + 0.2 and 0.3 are this close.
ROUNDING = 1e-15


def greedy(model: MDP, gamma: float, values: Floats) -> Bools:
    """Mark arg max over a of Q(s, a), ties included: a flag for each pair, given V as `values`.

    The width of a tie follows the size of each pair's own terms, so values of 1e-20 are still told
    apart. It is also so narrow that losing it at every step adds up to next to nothing.
    """
    q, size = q_values(model, gamma, values), size_of_terms(model, gamma, values)
    if not needs_precision(model, gamma):
        return nearly_best(model, q, np.minimum(TIE * size, ALLOWANCE * (1 - gamma)))
    if np.isfinite(q).all() and np.isfinite(values).all():
        # Far wider than any tie below. If it leaves one action in each state, that settles it.
        clear = nearly_best(model, q, 2 * TIE * (size + np.abs(values)[model.pair_state]))
        if np.count_nonzero(clear) == len(model.live):
            return clear
    # Over a long horizon the values dwarf what one step changes, so compare the changes.
    values = np.where(np.isfinite(values), values, 0)
    advantage, step = advantages(model, gamma, values)
    moves = model.next_state != model.outcome_state
    elsewhere = model.expectation(gamma * np.abs(values)[model.next_state] * moves)
    width = np.minimum(TIE * np.minimum(size, step), allowance(values)[model.pair_state])
    width += ROUNDING * (step + elsewhere)
    return nearly_best(model, np.where(np.isfinite(q), advantage, q), width)


def nearly_best(model: MDP, scores: Floats, width: Floats) -> Bools:
    """Mark the pairs that may be their state's best, if each score is off by half its `width`."""
    return scores + width / 2 >= best_of(model, scores - width / 2)[model.pair_state]


def advantages(model: MDP, gamma: float, values: Floats) -> tuple[Floats, Floats]:
    """Q(s, a) - V(s) for each pair, and the size of the terms that were summed to get it."""
    change = td_errors(0, gamma, values[model.outcome_state], values[model.next_state])
    reward = model.expected_reward
    return reward + model.expectation(change), np.abs(reward) + model.expectation(np.abs(change))


def size_of_terms(model: MDP, gamma: float, values: Floats) -> Floats:
    """Each pair's Q-value, were all its terms positive. 0 where one is infinite."""
    size = backup(np.abs(model.expected_reward), model.transition, gamma * np.abs(values))
    return np.where(size < np.inf, size, 0)


def allowance(values: Floats) -> Floats:
    """How far each of these values may be off through one source of error."""
    size: Floats = np.abs(values)
    return ALLOWANCE * size.clip(min=1)


def needs_precision(model: MDP, gamma: float) -> bool:
    """Whether rounding could hide a difference between actions that adds up to the allowance.

    With H = 1 / (1 - gamma), values reach R H, a linear solve multiplies their rounding by H, and
    the wrong action is then taken H times. For rewards near 1, that is from gamma 0.998 up.
    """
    return ROUNDING * max(model.reward_bound, 1) > ALLOWANCE * (1 - gamma) ** 3


def has_roundoff(model: MDP, gamma: float, values: Floats) -> bool:
    """Whether gains and losses may have cancelled somewhere, and left rounding in place of 0."""
    is_tiny = (values != 0) & (np.abs(values) < TIE * model.reward_bound)
    if not is_tiny.any():
        return False
    least = np.minimum.reduceat(size_of_terms(model, gamma, values), model.first_pair[model.live])
    return bool((is_tiny[model.live] & (np.abs(values[model.live]) < TIE * least)).any())
