"""How close two Q-values must be to count as equal."""

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.model import MDP

#: What `solve` promises, as a share of each value or of 1, whichever is larger.
ACCURACY = 1e-6
#: What any one source of error may use up of that.
ALLOWANCE = ACCURACY / 10
#: Two Q-values tie when they differ by less than this share of the numbers summed to get them.
TIE = 1e-11
#: A few units in the last place, as a share of a number. 0.1 + 0.2 and 0.3 are this close.
ROUNDING = 1e-15


def needs_precision(model: MDP, gamma: float) -> bool:
    """Whether rounding could hide a difference between actions that adds up to the allowance.

    With H = 1 / (1 - gamma), values reach R H, a linear solve multiplies their rounding by H, and
    the wrong action is then taken H times.
    """
    return 1e-15 * max(model.reward_bound, 1) > ALLOWANCE * (1 - gamma) ** 3


def size_of_terms(model: MDP, gamma: float, values: Floats) -> Floats:
    """Each pair's Q-value, were all its terms positive. 0 where one is infinite."""
    size = np.abs(model.expected_reward) + model.transition @ (gamma * np.abs(values))
    return np.where(size < np.inf, size, 0)


def has_dust(model: MDP, gamma: float, values: Floats) -> bool:
    """Whether gains and losses may have cancelled somewhere, and left rounding in place of 0."""
    is_tiny = (values != 0) & (np.abs(values) < TIE * model.reward_bound)
    if not is_tiny.any():
        return False
    least = np.minimum.reduceat(size_of_terms(model, gamma, values), model.first_pair[model.live])
    return bool((is_tiny[model.live] & (np.abs(values[model.live]) < TIE * least)).any())


def score_range(model: MDP, gamma: float, values: Floats, q: Floats) -> tuple[Floats, Floats]:
    """The least and the most that each pair scores. Pairs of a state tie if their ranges overlap.

    The ranges follow the size of each pair's own terms, so values of 1e-20 are still told apart.
    They are also so narrow that losing the difference at every step adds up to next to nothing.
    """
    size = size_of_terms(model, gamma, values)
    if needs_precision(model, gamma):
        q, width = _advantages(model, gamma, np.where(np.isfinite(values), values, 0), q, size)
    else:
        width = np.minimum(TIE * size, ALLOWANCE * (1 - gamma))
    return q - width / 2, q + width / 2


def _advantages(
    model: MDP, gamma: float, values: Floats, q: Floats, size: Floats
) -> tuple[Floats, Floats]:
    """Q(s, a) - V(s), and the width of a tie.

    Over a long horizon the values dwarf what one step changes, so the change is the measure.
    """
    here, there = values[model.outcome_state], values[model.next_state]
    change = gamma * (there - here) - (1 - gamma) * here
    advantage = model.expected_reward + model.expectation(change)
    step = np.abs(model.expected_reward) + model.expectation(np.abs(change))
    elsewhere = model.expectation(gamma * np.abs(there) * (model.next_state != model.outcome_state))
    allowed = ALLOWANCE * np.maximum(np.abs(values), 1)[model.pair_state]
    width = np.minimum(TIE * np.minimum(size, step), allowed) + ROUNDING * (step + elsewhere)
    return np.where(np.isfinite(q), advantage, q), width
