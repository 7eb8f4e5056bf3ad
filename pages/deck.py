"""Teach from your own slides."""

from mdp_ui.frame.page import show
from mdp_ui.shell.lesson import Lesson
from mdp_ui.shell.view import View
from mdp_ui.widgets.editors import deck_editor
from mdp_ui.worlds import catalogue

lesson = Lesson(__file__, world=lambda _: catalogue.DEFAULT)


@lesson.step("Slides", dials=None)
def slides(view: View) -> None:
    deck_editor.show(view)


if __name__ == "__main__":
    show(lesson)
