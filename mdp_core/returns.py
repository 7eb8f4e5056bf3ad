"""The return of a fixed route, G = r₀ + γ r₁ + γ² r₂ + …, which is a polynomial in γ."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from mdp_core.arrays import Floats
from mdp_core.parameter_sweep import find_flips


class Route(NamedTuple):
    """The outcomes of a model that follow one another, and the reward of each."""

    #: HTML.
    title: str
    outcomes: list[int]
    rewards: Floats

    def returns(self, gammas: Floats | float) -> Floats:
        return np.asarray(polynomial.polyval(gammas, self.rewards))

    def returns_from_each_step(self, gamma: float) -> list[float]:
        """G_t for every t, and then the 0 that is left at the end."""
        backwards = accumulate(
            self.rewards[::-1].tolist(), lambda rest, paid: paid + gamma * rest, initial=0.0
        )
        return list(backwards)[::-1]


def lead(first: Route, second: Route, gamma: Floats | float) -> Floats:
    """1 where the first route returns more, −1 where the second does, and 0 on a tie."""
    gap = polynomial.polysub(first.rewards, second.rewards)
    size = polynomial.polyval(gamma, np.abs(gap))
    ahead = polynomial.polyval(gamma, gap)
    return np.where(np.abs(ahead) <= 1e-12 * size, 0, np.sign(ahead))


def crossings(first: Route, second: Route) -> list[float]:
    """The discounts between 0 and 1 at which the lead changes hands."""
    gammas = np.linspace(0, 1, 2001)
    signs = lead(first, second, gammas)
    gammas, signs = gammas[signs != 0], signs[signs != 0]
    return [
        find_flips(lambda gamma: bool(lead(first, second, gamma) > 0), low, high)[0].at
        for (low, high), (before, after) in zip(pairwise(gammas), pairwise(signs), strict=True)
        if before != after
    ]
