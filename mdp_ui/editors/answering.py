"""Take a student's answer to a question, and show its marks."""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple

import streamlit as st

from mdp_core import MDP, MDPError
from mdp_core.files.sources import Cells
from mdp_plots.names import as_markdown
from mdp_ui.editors import table_grid
from mdp_ui.editors.table_draft import PLAIN, Draft
from mdp_ui.exercises.forms import Exercise, Part
from mdp_ui.exercises.marking import Mark, mark
from mdp_ui.exercises.modelling import compare, in_lower_case
from mdp_ui.session.history import Version
from mdp_ui.stage.view import View
from mdp_ui.text.markup import table
from mdp_ui.text.problems import explained
from mdp_ui.worlds import links


class Verdict(NamedTuple):
    #: None if there is nothing to mark yet.
    right: bool | None = None
    #: HTML.
    remarks: str = ""
    #: Whether the student is to go on without the solution.
    is_still_open: bool = False


UNCHECKED = Verdict(is_still_open=True)


@dataclass
class _LastVerdict:
    """On a story's table. It stays while the table is mended."""

    question: str = ""
    verdict: Verdict = UNCHECKED


def _box(part: Part, is_alone: bool) -> str:
    label = f"{part.symbol}({as_markdown(part.of)})" if part.of else part.symbol
    label = "Your answer" if is_alone else label
    if part.options:
        return st.selectbox(label, part.options, None, placeholder="An action", width=150) or ""
    return st.text_input(label, max_chars=40, autocomplete="off", width=150)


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


def fill_in(asked: Exercise, key: str) -> Verdict:
    """Nothing that was typed outlasts the question."""
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = [_box(part, len(asked.parts) == 1) for part in asked.parts]
        is_checked = st.form_submit_button("Check", type="primary")
        if st.form_submit_button("Show me"):
            return Verdict(False)
    if not all(typed):
        empty = "Enter an answer first." if len(typed) == 1 else "Fill in every part first."
        return Verdict(None, empty if is_checked else "")
    marks = {part.label: mark(part, text) for part, text in zip(asked.parts, typed, strict=True)}
    if unread := [label for label, each in marks.items() if each.right is None]:
        place = f"{unread[0]}: " if len(marks) > 1 else ""
        return Verdict(None, place + marks[unread[0]].remark)
    return Verdict(all(each.right for each in marks.values()), _marks_in_words(marks))


def write_model(view: View, right: MDP, key: str) -> Verdict:
    """The table is kept like other work, and can be checked until it is right."""
    history, key = view.visit.work["answer"], links.digest(key)
    is_begun = history.own.remarks == (key,)
    draft = Draft(PLAIN, json.loads(links.unpack(history.own.typed)) if is_begun else [])

    def keep(cells: list[Cells]) -> None:
        history.push(Version(typed=links.pack(json.dumps(cells)), remarks=(key,)))

    table_grid.show(view.visit, draft, keep)
    with st.container(horizontal=True):
        is_checked, gave_up = st.button("Check", type="primary"), st.button("Show me")
    last = view.visit.part(_LastVerdict)
    if is_checked or gave_up:
        last.question, last.verdict = key, _checked(right, draft) if is_checked else Verdict(False)
    return last.verdict if last.question == key else UNCHECKED


def _checked(right: MDP, draft: Draft) -> Verdict:
    when = '<p class="note">Your table, as it was when you pressed Check:</p>'
    try:
        marks = compare(right, replace(draft, cells=in_lower_case(draft.cells)).read())
    except MDPError as error:
        return Verdict(None, when + explained(error), is_still_open=True)
    is_right = all(each.right for each in marks.values())
    return Verdict(is_right, when + _marks_in_words(marks), is_still_open=not is_right)
