"""Teach from your own slides."""

from mdp_ui.editors import deck_editor
from mdp_ui.layout import router
from mdp_ui.stage.lesson import Lesson
from mdp_ui.stage.parts import Parts
from mdp_ui.stage.view import View
from mdp_ui.worlds import catalogue

lesson = Lesson(__file__, world=lambda _: catalogue.DEFAULT)


@lesson.step("Slides", dials=None)
def slides(view: View) -> Parts:
    return deck_editor.describe(view)


if __name__ == "__main__":
    router.run_from_page()
