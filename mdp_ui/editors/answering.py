"""Take a student's answer to a question, and mark it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mdp_core import MDP, MDPError
from mdp_core.files.sources import Cells
from mdp_ui.editors import table_grid
from mdp_ui.editors.table_draft import PLAIN, Draft
from mdp_ui.exercises import forms
from mdp_ui.exercises.marking import Mark, mark
from mdp_ui.exercises.modelling import compare, in_lower_case
from mdp_ui.session import own_answers
from mdp_ui.session.history import EMPTY, Version
from mdp_ui.session.own_answers import Answer
from mdp_ui.session.visit import Visit
from mdp_ui.stage.parts import Box, Button, Choice, Part, Parts, TextBox
from mdp_ui.text.markup import plain, table
from mdp_ui.text.problems import explained
from mdp_ui.worlds import links

LONGEST_ANSWER = 40


class Verdict(NamedTuple):
    #: None if there is nothing to mark yet.
    right: bool | None = None
    #: HTML.
    remarks: str = ""
    #: Whether the student is to go on without the solution.
    is_still_open: bool = False


GAVE_UP = Verdict(right=False)
#: Hears each verdict as it is given.
OnVerdict = Callable[[Verdict], object]


def _buttons(
    visit: Visit, key: str, answer: Answer, judge: Callable[[Answer], Verdict], tell: OnVerdict
) -> list[Button]:
    def hand_in(new: Answer) -> None:
        own_answers.keep_answer(visit, key, new)
        tell(judge(new))

    return [
        Button("Check", partial(hand_in, Answer(answer.typed, answer.typed)), look="primary"),
        Button("Show me", partial(hand_in, answer._replace(gave_up=True))),
    ]


def _marks_in_words(marks: dict[str, Mark]) -> str:
    right = sum(bool(each.right) for each in marks.values())
    if len(marks) == 1:
        (only,) = marks.values()
        verdict = {True: "<b>Right.</b>", False: "<b>Not quite.</b>", None: ""}[only.right]
        return f"{verdict} {only.remark}"
    rows = [(label, "✓" if each.right else "✗", each.remark) for label, each in marks.items()]
    return (
        f"<b>{right} of {len(marks)} parts are right.</b>{table(('Part', 'Mark', 'Remark'), rows)}"
    )


def fill_in(
    visit: Visit, blanks: Sequence[forms.Part], key: str, tell: OnVerdict
) -> tuple[Parts, Verdict]:
    """A box for each blank, and the verdict on what they held at the last Check."""
    answer = own_answers.answer(visit, key)
    if len(answer.typed) != len(blanks):
        answer = Answer(("",) * len(blanks))

    def keep(place: int, text: str) -> None:
        typed = (*answer.typed[:place], text, *answer.typed[place + 1 :])
        own_answers.keep_answer(visit, key, answer._replace(typed=typed))

    def box(place: int, blank: forms.Part) -> Part:
        label = plain(blank.label) if len(blanks) > 1 else "Your answer"
        text, act = answer.typed[place], partial(keep, place)
        name = f"{links.digest(key)} {place}"  # What is being typed belongs to this question.
        if options := {action: action for action in blank.options}:
            return Choice(
                label, options, text, act, shows_label=True, placeholder="An action", name=name
            )
        return TextBox(label, text, act, LONGEST_ANSWER, submit="Check", name=name)

    judge = partial(_judge_blanks, blanks)
    boxes = [box(place, blank) for place, blank in enumerate(blanks)]
    form = Box([*boxes, *_buttons(visit, key, answer, judge, tell)], look="row answers")
    return [form], judge(answer)


def _judge_blanks(blanks: Sequence[forms.Part], answer: Answer) -> Verdict:
    if answer.gave_up:
        return GAVE_UP
    if len(answer.checked) != len(blanks):
        return Verdict()
    if not all(answer.checked):
        is_alone = len(blanks) == 1
        return Verdict(None, "Enter an answer first." if is_alone else "Fill in every part first.")
    given = zip(blanks, answer.checked, strict=True)
    marks = {blank.label: mark(blank, text) for blank, text in given}
    if unread := [label for label, each in marks.items() if each.right is None]:
        place = f"{unread[0]}: " if len(marks) > 1 else ""
        return Verdict(None, place + marks[unread[0]].remark)
    return Verdict(all(each.right for each in marks.values()), _marks_in_words(marks))


def write_model(visit: Visit, right: MDP, key: str, tell: OnVerdict) -> tuple[Parts, Verdict]:
    """A table, which can be checked until it is right. Its verdict stays while it is mended.

    The history "answer" holds the table's versions, and the `Answer` names them by their digests.
    """
    history, tag = visit.work["answer"], (links.digest(key),)
    versions = [EMPTY, *(each for each in history.versions if each.remarks == tag)]
    answer = own_answers.answer(visit, key)._replace(typed=(links.digest(versions[-1].typed),))

    def keep(cells: list[Cells]) -> None:
        history.append(Version(typed=links.pack(json.dumps(cells)), remarks=tag))

    def judge(answer: Answer) -> Verdict:
        if answer.gave_up:
            return GAVE_UP
        checked = [each for each in versions if links.digest(each.typed) in answer.checked]
        return _judge_table(right, _draft(checked[0])) if checked else Verdict(is_still_open=True)

    buttons = Box(_buttons(visit, key, answer, judge, tell), look="row")
    return [table_grid.grid(visit, _draft(versions[-1]), keep), buttons], judge(answer)


def _draft(version: Version) -> Draft:
    return Draft(PLAIN, json.loads(links.unpack(version.typed)) if version.typed else [])


def _judge_table(right: MDP, draft: Draft) -> Verdict:
    when = '<p class="note">Your table, as it was when you pressed Check:</p>'
    try:
        marks = compare(right, replace(draft, cells=in_lower_case(draft.cells)).read())
    except MDPError as error:
        return Verdict(None, when + explained(error), is_still_open=True)
    is_right = all(each.right for each in marks.values())
    return Verdict(is_right, when + _marks_in_words(marks), is_still_open=not is_right)
