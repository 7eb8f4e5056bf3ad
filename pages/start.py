"""Play before any definition."""

import streamlit as st

from mdp_ui.frame.page import show
from mdp_ui.shell import course
from mdp_ui.shell.lesson import Lesson, Question
from mdp_ui.shell.view import View
from mdp_ui.widgets import game

lesson = Lesson(
    __file__,
    "How well can you do when moves can go wrong?",
    "Play a few games, and collect as much reward as you can. On a grid, the arrow keys work too.",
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
def play(view: View) -> None:
    game.play(view, aside=f'<p class="note rules">{view.setting.rules}</p>')
    if not view.presenting:
        with view.below:
            course_map()


def course_map() -> None:
    st.header("The course", anchor=False)
    columns = st.columns(len(course.PARTS))
    for column, (title, pages) in zip(columns, course.PARTS.items(), strict=True):
        links = "\n\n".join(
            f"**[{page.title}]({page.name})**  \n{page.blurb}"
            for page in pages
            if page != lesson.page
        )
        with column, st.container(key=f"course_{pages[0].name}"):
            st.markdown(f"### {title}\n{links}", anchors=False)


if __name__ == "__main__":
    show(lesson)
