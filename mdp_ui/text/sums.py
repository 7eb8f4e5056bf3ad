"""Arithmetic that holds on a calculator.

A sum is written and worked out together, from the numbers as they are printed. If it then misses
its printed result, it is written again with one more digit.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import add

from mdp_plots.numbers import Printed, as_given, rounded, superscript
from mdp_ui.text.markup import span

MOST_EXTRA_DIGITS = 14


@dataclass(frozen=True)
class Written:
    """An expression as HTML, with the value that a calculator gives for it as printed."""

    text: str
    value: float
    #: Whether a sign before it, or a power after it, needs it in brackets.
    is_compound: bool = False

    def __add__(self, other: Written) -> Written:
        return Written(f"{self.text} + {other.text}", self.value + other.value, True)

    def __sub__(self, other: Written) -> Written:
        return Written(f"{self.text} − {other.whole.text}", self.value - other.value, True)

    def __mul__(self, other: Written) -> Written:
        return Written(f"{self.text} × {other.text}", self.value * other.value)

    def __truediv__(self, other: Written) -> Written:
        value = self.value / other.value if other.value else float("nan")
        return Written(f"{self.text} / {other.whole.text}", value)

    def __pow__(self, power: int) -> Written:
        return Written(self.whole.text + superscript(power), self.value**power)

    @property
    def whole(self) -> Written:
        return Written(f"({self.text})", self.value) if self.is_compound else self

    def times(self, other: Written) -> Written:
        """A product written a (b + c). After a fraction or a negative number it keeps its ×."""
        if self.is_compound:
            return self * other.whole
        return Written(f"{self.text} {other.whole.text}", self.value * other.value)

    def gives(self, result: float, digits: int = 3) -> bool:
        """Whether it comes to a result that is printed to so many decimals."""
        printed = rounded(result, digits)
        return (
            not math.isfinite(result) or abs(self.value - printed.value) <= 0.500001 * printed.unit
        )

    def on_one_line(self) -> Written:
        return Written(span("term", self.text), self.value, self.is_compound)


@dataclass(frozen=True)
class Pen:
    """Writes numbers with so many digits more than usual. A `kind` gives one its colour."""

    extra: int = 0

    def given(self, value: float, kind: str = "") -> Written:
        """A setting, a probability or a reward."""
        return _coloured(as_given(value, self.extra), kind)

    def found(self, value: float, kind: str = "", digits: int = 3) -> Written:
        """A number that has been worked out."""
        return _coloured(rounded(value, digits, self.extra) if value else Printed("0", 0), kind)


PENS = [Pen(extra) for extra in range(MOST_EXTRA_DIGITS)]


def _coloured(number: Printed, kind: str) -> Written:
    text = span(kind, number.text) if kind else number.text
    return Written(text, number.value, number.value < 0 or "/" in number.text)


def total(parts: Iterable[Written]) -> Written:
    return reduce(add, (part.on_one_line() for part in parts))


def working(write: Callable[[Pen], Written], result: float, digits: int = 3) -> str:
    """The left-hand side for a result that is printed to so many decimals."""
    for pen in PENS:
        if (written := write(pen)).gives(result, digits):
            break
    return written.text


def pen_for(holds: Callable[[Pen], bool]) -> Pen:
    """The pen with the fewest digits under which some printed numbers agree, as in a table."""
    return next(filter(holds, PENS), PENS[-1])
