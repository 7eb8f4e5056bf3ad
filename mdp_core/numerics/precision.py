"""Arithmetic with about 32 digits, for values that 16 can't pin down.

A rounding error made in one step comes back in every step that counts. So where very many count,
or rewards are huge, a value is kept as two floats: the nearest one, and what that leaves out.
"""

from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats, Ints


class Precise(NamedTuple):
    nearest: Floats
    remainder: Floats


def exact_sum(a: Floats, b: Floats) -> Precise:
    """Knuth's two-sum."""
    total = a + b
    share_of_b = total - a
    return Precise(total, (a - (total - share_of_b)) + (b - share_of_b))


def _exact_product(a: Floats | float, b: Floats) -> Precise:
    """Dekker's product: halves of 26 bits multiply without rounding."""

    def upper_half(number: Floats | float) -> Floats | float:
        spread = (2**27 + 1) * number
        return spread - (spread - number)

    product, a_upper, b_upper = a * b, upper_half(a), upper_half(b)
    a_lower, b_lower = a - a_upper, b - b_upper
    lost = (a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper
    return Precise(product, lost + a_lower * b_lower)


def surplus(
    group: Ints, probability: Floats, reward: Floats, gamma: float, here: Precise, there: Precise
) -> Floats:
    """The sum of P [R + gamma V(there) - V(here)] over each group of outcomes, rounded only once.

    With V(here) inside the bracket, probabilities that miss 1 by a last bit do no harm.
    """
    onward = _exact_product(gamma, there.nearest)
    change = exact_sum(onward.nearest, -here.nearest)
    bracket = exact_sum(change.nearest, reward)
    small = onward.remainder + change.remainder + bracket.remainder
    small += gamma * there.remainder - here.remainder
    term = _exact_product(probability, bracket.nearest)
    # Terms that are cut to one grid, coarse enough for their whole group, add up exactly.
    grid = np.ldexp(4.0, np.frexp(np.bincount(group, np.abs(term.nearest)))[1])[group]
    coarse = (grid + term.nearest) - grid
    fine = (term.nearest - coarse) + term.remainder + probability * small
    return np.add(np.bincount(group, coarse), np.bincount(group, fine), dtype=float)


def at(values: Precise, places: Ints) -> Precise:
    return Precise(values.nearest[places], values.remainder[places])
