"""A student's latest scores and answers, which their browser keeps as notes.

A note holds what was typed, never the marks. Those are worked out again each time.
"""

from typing import Any, NamedTuple

from mdp_ui.exercises.score import Score
from mdp_ui.session.visit import Visit
from mdp_ui.worlds import links

#: Of scores, one for each set of questions, and of answers.
MOST_KEPT = 40


class Answer(NamedTuple):
    #: What is in each box, and what was there when Check was last pressed.
    typed: tuple[str, ...] = ()
    checked: tuple[str, ...] = ()
    #: Whether Show me has been pressed since.
    gave_up: bool = False


def _kept(visit: Visit, note: str, key: str) -> Any:
    entries: dict[str, Any] = visit.work.note(note, {})
    return entries.get(links.digest(key))


def _keep(visit: Visit, note: str, key: str, value: object) -> None:
    entries: dict[str, Any] = visit.work.note(note, {})
    others = [entry for entry in entries.items() if entry[0] != links.digest(key)]
    visit.work.keep_note(note, dict([*others, (links.digest(key), value)][-MOST_KEPT:]))


def score(visit: Visit, question_set: str) -> Score:
    """A link may bring a score too, as `tried`."""
    kept = _kept(visit, "scores", question_set) or ""
    return Score.read(f"{visit.address.text('tried')}-{kept}")


def keep_score(visit: Visit, question_set: str, new: Score) -> None:
    _keep(visit, "scores", question_set, str(new))
    visit.address.put(tried=None)


def answer(visit: Visit, question: str) -> Answer:
    match _kept(visit, "answers", question):
        case [list(typed), list(checked), bool(gave_up)]:
            return Answer(tuple(map(str, typed)), tuple(map(str, checked)), gave_up)
    return Answer()


def keep_answer(visit: Visit, question: str, new: Answer) -> None:
    _keep(visit, "answers", question, new)
