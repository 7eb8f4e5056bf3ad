"""How a lesson closes: things to try, and a question to predict."""

from collections.abc import Mapping
from functools import partial

from mdp_ui.session import own_worlds
from mdp_ui.session.address import LASTING
from mdp_ui.stage import controls
from mdp_ui.stage.lesson import QUESTION_STEP, Lesson, Question, Step
from mdp_ui.stage.parts import Button, Parts, row
from mdp_ui.stage.sentences import narrate, say
from mdp_ui.stage.view import View


def parts(view: View, lesson: Lesson) -> Parts:
    tries = [Button(label, partial(_try, view, changes)) for label, changes in lesson.tries.items()]
    trying: Parts = ["<h2>Try this</h2>", row(*tries)] if tries else []
    asking = ["<h2>Predict</h2>", *_prediction(view, lesson.question)] if lesson.question else []
    return [*trying, *asking]


def _try(view: View, changes: Mapping[str, object]) -> None:
    """Start from the defaults, so that the button shows what its label promises."""
    if "world" in changes:
        own_worlds.drop_broken_links(view.visit)
    view.address.keep_only("world", *LASTING)
    view.address.put(**changes)
    view.visit.effects.look_at = ".bar"


def _prediction(view: View, question: Question) -> Parts:
    options = {str(number): words for number, words in enumerate(question.options)}
    guess = controls.prediction(view, question.ask, options, f"prediction {view.address.page.name}")
    verdict = f"<b>Not quite. The answer is: {question.options[question.right]}.</b>"
    if guess.value == str(question.right):
        verdict = "<b>Right.</b>"
    return [guess, narrate(verdict, question.why) if guess.value else None]


def as_step(question: Question) -> Step:
    """In class the question has a screen of its own. A link to that lets students answer it."""

    def describe(view: View) -> Parts:
        if not view.presenting:
            return _prediction(view, question)
        options = "".join(f"<li>{option}</li>" for option in question.options)
        view.asks("Which is it?", question.ask)
        return [
            f'<div class="question"><p>{question.ask}</p><ol type="A">{options}</ol></div>',
            say(view, f"<b>{question.options[question.right]}.</b>", question.why),
        ]

    return Step(QUESTION_STEP, "Predict", describe, dials=None)
