"""The kinds of question, and how a good one is chosen from several that are drawn at random."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

import numpy as np

from mdp_core.errors import TooLongError, check_time
from mdp_ui.cache import cached
from mdp_ui.exercises import exams, modelling, questions
from mdp_ui.exercises.forms import NoQuestionError, Part, Question
from mdp_ui.worlds.setting import Setting

#: Their places in this order are in addresses and in seeds. A worksheet has the first six.
KINDS: dict[str, Callable[[Setting, np.random.Generator], Question]] = {
    "Transition": questions.transition,
    "Return": questions.discounted,
    "Q-value": questions.q_value,
    "Value iteration": questions.value_round,
    "Policy value": questions.policy_value,
    "Improvement": questions.improvement,
    "Table of rounds": exams.rounds_table,
    "Policy iteration": exams.policy_round,
    "Q-learning": exams.learning_updates,
    "From a story": modelling.story,
}
TITLES = list(KINDS)
ON_A_WORKSHEET = 6
ATTEMPTS, MOST_ATTEMPTS = 25, 120


def _telling_mistakes(part: Part) -> int:
    """How many of the mistakes give an answer clearly unlike the right one and each other's."""
    if isinstance(part.answer, tuple):
        return sum(mistake != part.answer for mistake in part.mistakes.values())
    seen = [part.answer]
    for wrong in part.mistakes.values():
        if isinstance(wrong, float) and all(
            abs(each - wrong) > 0.01 + 0.04 * abs(wrong) for each in seen
        ):
            seen.append(wrong)
    return len(seen) - 1


def telling(question: Question) -> float:
    """On average over its parts. A model is compared whole, so any mistake in it shows."""
    return fmean(map(_telling_mistakes, question.parts)) if question.parts else 1


def worth(question: Question) -> float:
    return telling(question) + question.merit


def _without_look_alikes(part: Part) -> Part:
    """Without the mistakes that the answer, rightly rounded to three digits, could be nearer to."""
    answer = part.answer
    kept = {
        mistake: wrong
        for mistake, wrong in part.mistakes.items()
        if isinstance(answer, tuple)
        or isinstance(wrong, tuple)
        or not 1e-9 < abs(wrong - answer) <= 0.012 * abs(answer)
    }
    return replace(part, mistakes=kept)


def _made_fair(question: Question) -> Question:
    """One with look-alikes is chosen only where they can't be avoided, as with a tiny step cost."""
    parts = tuple(map(_without_look_alikes, question.parts))
    return replace(question, parts=parts, merit=question.merit - (parts != question.parts))


def _draws(setting: Setting, kind: int, rng: np.random.Generator, count: int) -> Iterator[Question]:
    for _ in range(count):
        check_time(remedy="Fewer variants, or a smaller world,")
        with suppress(NoQuestionError, TooLongError):
            yield replace(KINDS[TITLES[kind]](setting, rng), title=TITLES[kind])


def attempts(setting: Setting) -> int:
    return ATTEMPTS if setting.model.size <= 120 else 3


def good_question(
    setting: Setting,
    kind: int,
    rng: np.random.Generator,
    enough: float = np.inf,
    asked: Collection[str] = (),
) -> Question:
    """The most instructive of several, or the first whose worth is `enough`.

    It is none of those whose `ask` and `given` are among the `asked`.
    """
    found: list[Question] = []
    draws = map(_made_fair, _draws(setting, kind, rng, MOST_ATTEMPTS))
    for number, question in enumerate(draws, 1):
        if not question.is_pointless and question.ask + question.given not in asked:
            found.append(question)
            if telling(question) and worth(question) >= enough:
                break
        if number >= attempts(setting) and any(map(telling, found)):
            break
    if not found:
        more = "no more questions" if asked else "no question"
        raise NoQuestionError(
            f"At {setting.describe()}, this world has {more} of the kind “{TITLES[kind]}” worth "
            "asking. Choose other kinds, other settings or another world."
        )
    return max(found, key=lambda each: (telling(each) > 0, worth(each)))


@cached
def question(setting: Setting, seed: int, kind: int, attempt: int = 0) -> Question:
    """For practice. A seed's first six questions are its worksheet's, which must never change."""
    if attempt or kind >= ON_A_WORKSHEET:
        return good_question(setting, kind, np.random.default_rng([seed, kind + 1, attempt + 1]))
    rng = np.random.default_rng([seed, kind + 1])
    return max(_draws(setting, kind, rng, attempts(setting)), key=worth)
