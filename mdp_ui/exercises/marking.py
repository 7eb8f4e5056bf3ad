"""Mark an answer, and name the mistake behind a wrong one."""

import math
import re
from typing import NamedTuple

from mdp_core.files.numbers import Numbers
from mdp_ui.exercises.questions import Question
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


def mark(question: Question, typed: str) -> Mark:
    if isinstance(question.answer, tuple):
        right = typed in question.answer
        mistakes = [
            mistake
            for mistake, wrong in question.mistakes.items()
            if isinstance(wrong, tuple) and typed in wrong
        ]
    else:
        try:
            # Nobody writes thousands here, so 2,854 is read as a probability would be.
            given = Numbers(list).read(typed.strip(), is_probability=True)
        except ValueError as error:
            return Mark(
                None, f"Your answer {escape(error)}. Write a number, such as 2.85, 3/4 or 25%."
            )
        digits = re.search(r"[.,](\d+)", typed)
        decimals = 12 if "/" in typed else (len(digits[1]) if digits else 0) + 2 * ("%" in typed)
        gaps = {
            mistake: abs(given - wrong)
            for mistake, wrong in question.mistakes.items()
            if isinstance(wrong, float) and _fits(given, decimals, wrong)
        }
        mistakes = sorted(gaps, key=gaps.__getitem__)
        right = _fits(given, decimals, question.answer)
    if right:
        return Mark(True, "<b>Right.</b>")
    return Mark(
        False,
        f"<b>Not quite.</b> {mistakes[0].value if mistakes else 'Compare your working with this.'}",
    )
