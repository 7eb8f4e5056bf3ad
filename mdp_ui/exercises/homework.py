"""Homework: many variants of the same kinds of question, and one key for them all."""

import hashlib
import io
from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from mdp_core import MDPError
from mdp_core.files.writing import as_csv
from mdp_ui.cache import cached
from mdp_ui.exercises import kinds
from mdp_ui.exercises.forms import Question
from mdp_ui.exercises.paper import round_numbers
from mdp_ui.exercises.worksheet import document, sheet
from mdp_ui.words.markup import plain, table
from mdp_ui.words.names import escape
from mdp_ui.worlds.setting import Setting

MOST_VARIANTS, MOST_QUESTIONS = 100, 20
#: Variants × questions × the world's outcomes.
MOST_WORK = 20_000_000
#: A question is taken once it has this share of the worth of the best that was found beforehand.
GOOD_ENOUGH = 0.75


class Plan(NamedTuple):
    setting: Setting
    #: Their places among the kinds. They take turns until there are so many `questions`.
    kinds: tuple[int, ...]
    questions: int
    variants: int
    #: Whether each variant has its own round numbers for the world's chances.
    varies: bool
    #: It decides every number, so it is on no sheet and in no link.
    secret: int

    @property
    def cache_key(self) -> tuple[object, ...]:
        return self.setting.cache_key, *self[1:]

    @property
    def label(self) -> str:
        """Tells which sheets go with which key, and gives nothing away."""
        return hashlib.sha256(repr(self.cache_key).encode()).hexdigest()[:4].upper()


class Variant(NamedTuple):
    number: int
    setting: Setting
    questions: list[Question]


@cached
def _enough(setting: Setting, kind: int) -> float:
    best = kinds.worth(kinds.good_question(setting, kind, np.random.default_rng(0)))
    return min(best, GOOD_ENOUGH * best)


def check(plan: Plan) -> None:
    if not plan.kinds:
        raise MDPError("Choose at least one kind of question.")
    outcomes = len(plan.setting.model.reward)
    if plan.variants * plan.questions * outcomes > MOST_WORK:
        raise MDPError(
            f"This world is so large that its variants can have {MOST_WORK // outcomes:,} "
            "questions in all. Choose fewer variants, or fewer questions."
        )


def variant(plan: Plan, number: int) -> Variant:
    rng, setting = np.random.default_rng([plan.secret, number]), plan.setting
    if plan.varies:
        setting = setting.but(**round_numbers(setting.world, rng))
    usual, questions = setting.but(gamma=min(setting.world.gamma, 0.9)), list[Question]()
    for kind in sorted(islice(cycle(plan.kinds), plan.questions)):
        asked = [each.ask + each.given for each in questions if each.title == kinds.TITLES[kind]]
        questions.append(kinds.good_question(setting, kind, rng, _enough(usual, kind), asked))
    return Variant(number, setting, questions)


def _title(plan: Plan, what: str) -> str:
    return f"{escape(plan.setting.world.title)}: homework {plan.label}, {what}"


def _answers(variants: list[Variant]) -> Iterator[tuple[str, str, str, str]]:
    for number, _, questions in variants:
        for place, question in enumerate(questions, 1):
            for part in question.parts:
                answer = plain(part.answer_text).replace("−", "-")
                yield str(number), str(place), plain(part.label), answer


def bundle(plan: Plan) -> bytes:
    """A zip file. Only its folder of sheets is for the students."""
    check(plan)
    variants = [variant(plan, number) for number in range(1, plan.variants + 1)]
    sheets, solutions = (
        [
            sheet(_title(plan, f"{what} {n}"), setting, asked, is_key)
            for n, setting, asked in variants
        ]
        for what, is_key in (("variant", False), ("key to variant", True))
    )
    at_a_glance = table(
        ["Variant", "Question", "Answer"],
        (
            (number, place, question.answer_text or "See its solution.")
            for number, _, questions in variants
            for place, question in enumerate(questions, 1)
        ),
    )
    title = _title(plan, "key")
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as files:
        for number, each in enumerate(sheets, 1):
            page = document(_title(plan, f"variant {number}"), [each])
            files.writestr(f"sheets/variant-{number:03}.html", page)
        files.writestr("sheets/all.html", document(_title(plan, "all variants"), sheets))
        files.writestr("key.html", document(title, [f"<h1>{title}</h1>{at_a_glance}", *solutions]))
        rows = [("variant", "question", "part", "answer"), *_answers(variants)]
        files.writestr("key.csv", as_csv(rows).encode("utf-8-sig"))
    return archive.getvalue()
