"""One policy's linear equations, V = r + gamma P V, solved in floats or in more digits."""

from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Context, Decimal, getcontext, localcontext
from fractions import Fraction
from functools import cached_property
from math import isclose
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdp_core.arrays import Decimals, Floats, Ints
from mdp_core.bellman import td_errors
from mdp_core.errors import TooLongError
from mdp_core.numerics.elimination import Elimination
from mdp_core.numerics.linear import RESIDUAL, Solver, solver_for
from mdp_core.ties import ALLOWANCE, allowance

#: Rounding grows with the number of steps that count. Past this, a solve in floats is no use.
LONGEST_HORIZON = 1e13
MAX_REFINEMENTS = 40
#: Gains and losses that cancel leave about this share of their size as rounding error.
ROUNDOFF = 1e-14


@dataclass(frozen=True)
class Equations:
    """One link for each outcome, sorted by `source`. A `target` of -1 is a state worth 0.

    The probabilities, the rewards and gamma are all floats, or all Decimals.
    """

    source: Ints
    target: Ints
    probability: NDArray[Any]
    reward: NDArray[Any]
    gamma: Any
    size: int
    copies: int = 1

    def in_floats(self, expected_reward: Floats, refine: bool) -> Floats:
        """V, by a linear solve. To `refine` it removes the rounding error of a long horizon."""
        sides = np.column_stack([expected_reward, np.abs(expected_reward), np.ones(self.size)])
        try:
            values, magnitude, steps = self._solver(sides).T
            horizon = _checked_horizon(steps)
            if refine:
                exact = replace(self, reward=expected_reward[self.source])
                accuracy = 1e-16 * magnitude + 1e-22 * magnitude.max()
                values = exact._refined(self._solver, values, accuracy, horizon)
                if (ROUNDOFF * magnitude > allowance(values)).any():
                    raise TooLongError
        except TooLongError:
            return self._by_way_of_decimals()
        # Rounding error in place of 0 would break ties.
        return np.where(np.abs(values) > np.minimum(ROUNDOFF * magnitude, ALLOWANCE), values, 0.0)

    def _by_way_of_decimals(self) -> Floats:
        with localcontext(Context(prec=50)):
            probability, reward = decimals(self.probability), decimals(self.reward)
            exact = replace(self, probability=probability, reward=reward, gamma=Decimal(self.gamma))
            accuracy = Decimal("1e-20") * min(np.abs(reward).max(), 1)
            values = exact.in_decimals(accuracy).astype(float)
        if not (np.abs(values) < 1e290).all():
            raise TooLongError
        return values

    def in_decimals(self, accuracy: Decimal) -> Decimals:
        """V, to within `accuracy` or 17 significant digits, in the current decimal context."""
        with suppress(TooLongError):
            if accuracy > Decimal("1e-100"):
                horizon = _checked_horizon(self._solver(np.ones((self.size, 1))))
                zeros = np.full(self.size, Decimal(0))
                return self._refined(self._solver, zeros, float(accuracy), horizon)
        goes_on = self.target >= 0
        ending = self._expectation(np.where(goes_on, 1 - self.gamma, 1))
        weight = self.gamma * self.probability[goes_on]
        chain = Elimination(self.source[goes_on], self.target[goes_on], weight, ending)
        reward = self._expectation(self.reward)
        values = chain.solve(reward)
        if reward.min() < 0 < reward.max():
            rounding = chain.solve(np.abs(reward)) * self.size / 10 ** (getcontext().prec - 2)
            if (rounding > accuracy + np.abs(values) / 10**17).any():
                raise TooLongError
        return values

    @cached_property
    def _solver(self) -> Solver:
        goes_on = self.target >= 0
        weight = float(self.gamma) * self.probability[goes_on].astype(float)
        links = self.source[goes_on], self.target[goes_on], weight
        return solver_for(*links, self.size, self.copies)

    def _expectation(self, per_link: NDArray[Any]) -> NDArray[Any]:
        first_links = np.flatnonzero(np.diff(self.source, prepend=-1))
        return np.add.reduceat(self.probability * per_link, first_links)

    def _refined(
        self, solve: Solver, values: NDArray[Any], accuracy: Floats | float, horizon: float
    ) -> NDArray[Any]:
        """Iterative refinement: find how far off the equations are, and solve for a correction."""
        for _ in range(MAX_REFINEMENTS):
            here, there = values[self.source], np.append(values, 0)[self.target]
            residual = self._expectation(td_errors(self.reward, self.gamma, here, there))
            correction = solve(residual.astype(float)[:, None])[:, 0]
            values = values + (_as_decimals(correction) if values.dtype == object else correction)
            if (RESIDUAL * horizon * np.abs(correction) <= accuracy).all():  # The error left.
                return values
        raise TooLongError


def _checked_horizon(steps: Floats) -> float:
    """The largest expected number of steps that count, if floats could find it."""
    if not (steps.min() > 0.5 and steps.max() < LONGEST_HORIZON):
        raise TooLongError
    return float(steps.max())


def _as_decimals(numbers: Floats) -> Decimals:
    return np.fromiter(map(Decimal, numbers.tolist()), object, len(numbers))


def decimals(numbers: Floats) -> Decimals:
    """The numbers as their author meant them: 0.1 as 1/10 and 0.333… as 1/3, so that ties hold."""
    distinct, position = np.unique(numbers, return_inverse=True)
    if len(distinct) > 10_000:  # Nobody typed these.
        return _as_decimals(numbers)

    def as_meant(number: float) -> Decimal:
        simple = Fraction(number).limit_denominator(10**7)
        if isclose(simple, number, rel_tol=4e-16):
            return Decimal(simple.numerator) / simple.denominator
        return Decimal(number)

    return np.array([as_meant(number) for number in distinct.tolist()])[position]
