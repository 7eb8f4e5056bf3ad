"""Mark an answer, and name the mistake behind a wrong one."""

import math
import re
from typing import NamedTuple
from unicodedata import normalize

from mdp_core.files.numbers import Numbers
from mdp_ui.exercises.forms import Part
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.words.names import escape

#: Leeway for rounding along the way, as a share of the answer.
WORKING_ERROR = 0.005


class Mark(NamedTuple):
    #: None if the answer could not be read.
    right: bool | None
    remark: str


def _fits(given: float, decimals: int, target: float) -> bool:
    """Whether `given` is `target` rounded, to at least two significant digits."""
    if abs(target) < 1e-12:
        return abs(given) < 1e-9
    decimals = max(decimals, 1 - math.floor(math.log10(abs(target))))
    return abs(given - target) <= max(0.5000001 * 10.0**-decimals, WORKING_ERROR * abs(target))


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
        # Nobody writes thousands here, so 2,854 is read as a probability would be.
        given = Numbers(list).read(typed, is_probability=True)
    except ValueError as error:
        return Mark(None, f"Your answer {escape(error)}. Write a number, such as 2.85, 3/4 or 25%.")
    digits = re.search(r"[.,](\d+)", typed)
    is_fraction = "⁄" in normalize("NFKD", typed.replace("/", "⁄"))
    decimals = 12 if is_fraction else (len(digits[1]) if digits else 0) + 2 * ("%" in typed)
    nearer = {
        mistake: wrong
        for mistake, wrong in part.mistakes.items()
        if isinstance(wrong, float) and abs(given - wrong) < abs(given - answer) - 1e-9
    }
    fits = _fits(given, decimals, answer)
    if fits and not nearer:
        return Mark(True, "")
    nearest = sorted(nearer, key=lambda mistake: abs(given - nearer[mistake]))
    if fits:
        advice = "If you only rounded, give more digits."
        return Mark(False, f"That is nearer to what a mistake gives. {nearest[0].value} {advice}")
    return _wrong([m for m in nearest if _fits(given, decimals, nearer[m])])
