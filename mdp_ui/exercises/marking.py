"""Mark an answer, and name the mistake behind a wrong one."""

import re
from typing import NamedTuple
from unicodedata import normalize

from mdp_core.files.numbers import Numbers
from mdp_plots.names import escape
from mdp_ui.exercises.forms import RELIABLE_DIGITS, Part, exponent
from mdp_ui.exercises.mistakes import Mistake

#: Leeway for rounding along the way, as a share of the answer.
WORKING_ERROR = 0.005
_BRACKETED = re.compile(r"([^\d(]*)\(+([^()]*)\)+")
_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2},\d{3}")


class Mark(NamedTuple):
    #: None if the answer could not be read.
    right: bool | None
    remark: str


def _read(typed: str, answer: float) -> float:
    """Brackets only group, where a table would take them for a minus."""
    if bracketed := _BRACKETED.fullmatch(typed):
        typed = bracketed[1] + bracketed[2]
    given = Numbers(list).read(typed, is_probability=True)
    # 2,854 is a decimal in some countries and thousands in others.
    readings = [given, 1000 * given] if _THOUSANDS.fullmatch(typed) else [given]
    return min(readings, key=lambda reading: abs(reading - answer))


def _last_place(typed: str, target: float) -> float:
    """The worth of the last significant digit that was typed, or of the second if that is less."""
    mantissa = re.split(r"(?<=[\d.])[eE]", typed)[0]
    digits = re.sub(r"\D", "", mantissa).lstrip("0")
    count = len(digits if re.search(r"[.,]\d", mantissa) else digits.rstrip("0"))
    is_fraction = "⁄" in normalize("NFKD", typed.replace("/", "⁄"))
    return 10.0 ** (exponent(target) + 1 - (RELIABLE_DIGITS if is_fraction else max(count, 2)))


def _is_rounded(typed: str, given: float, target: float) -> bool:
    return abs(given - target) <= (0.5000001 * _last_place(typed, target) if target else 0)


def _fits(typed: str, given: float, target: float) -> bool:
    return _is_rounded(typed, given, target) or abs(given - target) <= WORKING_ERROR * abs(target)


def _wrong(mistakes: list[Mistake]) -> Mark:
    return Mark(False, mistakes[0].value if mistakes else "Compare your working with the solution.")


def mark(part: Part, typed: str) -> Mark:
    answer = part.answer
    if isinstance(answer, tuple):
        made = [
            m for m, wrong in part.mistakes.items() if isinstance(wrong, tuple) and typed in wrong
        ]
        return Mark(True, "") if typed in answer else _wrong(made)
    typed = typed.rpartition("=")[2].strip().removeprefix("≈").strip()
    try:
        given = _read(typed, answer)
    except ValueError as error:
        return Mark(None, f"Your answer {escape(error)}. Write a number, such as 2.85, 3/4 or 25%.")
    wrong = dict(sorted(part.wrong_numbers.items(), key=lambda each: abs(given - each[1])))
    nearer = [mistake for mistake in wrong if abs(given - wrong[mistake]) < abs(given - answer)]
    if not _fits(typed, given, answer):
        return _wrong([mistake for mistake in nearer if _fits(typed, given, wrong[mistake])])
    if nearer:
        advice = "If you only rounded, give more digits."
        return Mark(False, f"That is nearer to what a mistake gives. {nearer[0].value} {advice}")
    if not part.is_precise(given) and any(
        _is_rounded(typed, given, each) for each in wrong.values()
    ):
        return Mark(None, "Give more digits: a usual mistake rounds to that too.")
    return Mark(True, "")
