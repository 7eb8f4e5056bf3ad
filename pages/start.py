"""Play before any definition."""

from mdp_ui.layout import bar, router
from mdp_ui.layout.prose import about_the_world
from mdp_ui.stage import game
from mdp_ui.stage.lesson import Lesson, Question
from mdp_ui.stage.parts import Parts
from mdp_ui.stage.view import View

lesson = Lesson(
    __file__,
    tries={
        "The cliff with a firm floor": {"world": "cliff", "slip": 0},
        "The cliff on sheet ice": {"world": "cliff", "slip": 0.6},
        "A world that is no grid": {"world": "tram"},
    },
    question=Question(
        "You play one game and beat the best possible average. What does that show?",
        ["You found a better way to play", "You were lucky", "The average is wrong"],
        right=1,
        why="The best way to play has the highest <i>average</i> return. Single games scatter "
        "around that average, and a reckless game can come out well.",
    ),
)


@lesson.step("Play")
def play(view: View) -> Parts:
    view.below += ["<h2>The course</h2>", bar.outline(view.address.text("world"))]
    rules = f"<p>{view.setting.rules}</p>" if view.presenting else about_the_world(view)
    return game.play(view, aside=f'<div class="rules muted">{rules}</div>')


if __name__ == "__main__":
    router.run_from_page()
