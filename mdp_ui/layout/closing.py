"""How a lesson closes: things to try, and a question to predict."""

from collections.abc import Mapping

import streamlit as st

from mdp_ui.session import own_worlds
from mdp_ui.session.address import LASTING
from mdp_ui.stage.lesson import QUESTION_STEP, Lesson, Question, Step
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View


def show(view: View, lesson: Lesson) -> None:
    if lesson.tries:
        st.header("Try this", anchor=False)
        with st.container(horizontal=True):
            for label, changes in lesson.tries.items():
                st.button(label, on_click=_try, args=(view, changes))
    if lesson.question:
        _ask(view, lesson.question)


def _try(view: View, changes: Mapping[str, object]) -> None:
    """Start from the defaults, so that the button shows what its label promises."""
    if "world" in changes:
        own_worlds.drop_broken_links(view.visit)
    view.address.keep_only("world", *LASTING)
    view.address.put(**changes)
    view.visit.fresh_starts += 1


def _ask(view: View, question: Question) -> None:
    st.header("Predict", anchor=False)
    options = question.options
    guess = st.radio(question.ask, range(len(options)), None, options.__getitem__)
    if guess == question.right:
        say(view, "<b>Right.</b>", question.why)
    elif guess is not None:
        say(view, f"<b>Not quite. The answer is: {options[question.right]}.</b>", question.why)


def as_step(question: Question) -> Step:
    """In class, the question has a screen of its own."""

    def pose(view: View) -> None:
        options = "".join(f"<li>{option}</li>" for option in question.options)
        st.html(f'<div class="question"><p>{question.ask}</p><ol type="A">{options}</ol></div>')
        view.asks("Which is it?", question.ask)
        say(view, f"<b>{question.options[question.right]}.</b>", question.why)

    return Step(QUESTION_STEP, "Predict", pose, dials=None)
