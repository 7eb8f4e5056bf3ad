"""Numbers as text, printed so that they are true."""

import math
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

#: Anything smaller may be nothing but rounding error, and is printed as 0.
NOISE = 1e-12
LARGEST_DENOMINATOR = 100


class Printed(NamedTuple):
    text: str
    #: The number that `text` stands for, and the place value of its last digit.
    value: float
    unit: float = 0.0


def _typeset(text: str) -> str:
    return text.replace("e-0", "e-").replace("e+0", "e").replace("+", "").replace("-", "−")


def rounded(value: float, digits: int = 3, extra: int = 0) -> Printed:
    """To so many decimals, or in powers of ten where decimals would hide it."""
    if not math.isfinite(value):
        return Printed("no limit" if math.isnan(value) else "∞" if value > 0 else "−∞", value)
    # A half rounds away from zero, as it does at school.
    value = 0.0 if abs(value) < NOISE else float(value) * (1 + 4e-15)
    if abs(value) >= 1e7 or 0 < abs(value) < 0.5 * 10**-digits:
        text = f"{value:.{(1 if digits > 2 else 0) + extra}e}"
        return Printed(_typeset(text), float(text), 10.0 ** int(Decimal(text).as_tuple().exponent))
    text = f"{value:.{digits + extra}f}"
    return Printed(text.replace("-", "−"), float(text), 10.0 ** -(digits + extra))


def fixed(value: float, digits: int = 3) -> str:
    return rounded(value, digits).text


@lru_cache(maxsize=4096)
def as_given(value: float, extra: int = 0) -> Printed:
    """A setting, probability or reward: exact if a short decimal or a simple fraction can be."""
    value = 0.0 if abs(value) < NOISE / 1000 else float(value)
    text = f"{value:.9g}"
    if not math.isclose(float(text), value, rel_tol=1e-13):
        fraction = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
        if abs(value) < 100 and math.isclose(fraction, value, rel_tol=1e-11):
            return Printed(_typeset(str(fraction)), float(fraction))
        text = f"{value:.{6 + extra}g}"
    return Printed(_typeset(text), float(text))


def short(value: float) -> str:
    return as_given(value).text


def signed(value: float) -> str:
    return f"+{short(value)}" if value > 0 else short(value)


def bounding(bound: float, digits: int = 2) -> Printed:
    """An upper bound, rounded up to so many significant digits, or to a whole number."""
    digits = max(digits, len(f"{bound:.0f}")) if bound < 1e7 else digits
    # To twelve digits first, or 8.000000000000002 would become 8.1.
    above = Context(digits, ROUND_CEILING).create_decimal(f"{max(bound, NOISE):.12g}")
    return Printed(_typeset(f"{float(above):.{digits}g}"), float(above))


def at_most(bound: float, digits: int = 2) -> str:
    return bounding(bound, digits).text


def percent(chance: float, coarse: bool = False) -> str:
    """Only the impossible is 0%, and only the certain 100%."""
    digits = 2 if chance < 0.1 or chance > 0.99 else 1
    digits = 0 if coarse else digits
    least = 10.0**-digits
    if NOISE < chance < least / 100:
        return f"&lt;{least:g}%" if coarse else f"under {least:g}%"
    if 1 - least / 100 < chance < 1 - 1e-9:
        return f"&gt;{100 - least:g}%" if coarse else f"over {100 - least:g}%"
    return f"{round(100 * float(chance), digits) + 0.0:g}%"


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
