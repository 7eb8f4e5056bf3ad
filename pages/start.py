"""Play before any definition."""

import streamlit as st

from mdp_ui import course, game
from mdp_ui.lesson import Lesson, Question

lesson = Lesson(__file__)


@lesson.step("Play")
def play() -> None:
    rules = f'<p class="note rules">{lesson.setting.rules}</p>'
    game.play(lesson, aside=rules)
    lesson.explain(
        """
        ## What you just did
        You saw where you were, chose an action, and then the world decided what came of it.
        That loop is a **Markov decision process**, or MDP. One game, from start to finish, is an
        **episode**.

        Your score is the **return**: the sum of your rewards, each one multiplied by the
        discount γ once for every move that came before it. Luck can lift one game above the
        best possible average. No way of playing stays above it in the long run. This course
        shows how that number, and the way of playing that earns it, can be worked out exactly.
        """
    )
    if not lesson.presenting:
        course_map()


def course_map() -> None:
    st.header("The course", anchor=False)
    for column, (title, pages) in zip(
        st.columns(len(course.PARTS)), course.PARTS.items(), strict=True
    ):
        links = "\n\n".join(
            f"**[{p.title}]({p.name})**  \n{p.blurb}" for p in pages if p.name != "start"
        )
        with column, st.container(key=f"course_{pages[0].name}"):
            st.markdown(f"### {title}\n{links}", anchors=False)


lesson.show(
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
