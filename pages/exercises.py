"""Practice questions, design puzzles and printable worksheets."""

import streamlit as st

from mdp_core import MDPError
from mdp_ui import plot, url
from mdp_ui.editors import files
from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.questions import KINDS, Question, paper_setting, question
from mdp_ui.exercises.worksheet import worksheet
from mdp_ui.lesson import Lesson
from mdp_ui.pictures.scene import Scene
from mdp_ui.setting import Setting
from mdp_ui.studies import routes
from mdp_ui.studies.behaviour import behaviour
from mdp_ui.text import short, table

lesson = Lesson(__file__)
setting, world, seed = lesson.setting, lesson.world, lesson.seed


def answer_form(asked: Question, key: str) -> tuple[str | None, bool]:
    """What the student entered, and whether they gave up. It lives only as long as the question is
    open.
    """
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        if asked.options:
            typed = st.selectbox("Your answer", asked.options, None, placeholder="Choose an action")
        else:
            typed = st.text_input("Your answer", max_chars=40, autocomplete="off")
        if st.form_submit_button("Check", type="primary") and not typed:
            st.toast("Enter an answer first.")
        return typed, st.form_submit_button("Show me")


@lesson.step("Questions")
def questions() -> None:
    with st.container(horizontal=True):
        number = url.choice(
            "Question", "question", dict(enumerate(KINDS, 1)), label_visibility="collapsed"
        )
        st.button("New set", on_click=lambda: url.put(seed=(seed + 1) % 10**6, question=None))
    paper = paper_setting(world, seed)
    asked = question(paper, seed, number - 1)
    rules = paper.rules
    picture, panel = st.columns([2, 3], gap="medium")
    with picture:
        plot.show(
            "question",
            paper.draw(asked.scene),
            f"{world.title}, with the question's {world.noun} outlined.",
            spare=3,
        )
    if lesson.presenting:
        panel.html(
            f'<div class="reveals"><div class="until"><p>{rules}</p><p><b>γ = '
            f"{short(paper.gamma)}.</b> {asked.ask}</p>{asked.given}</div><div "
            f'class="answer">{asked.solution}</div></div>'
        )
        lesson.say(f"The answer: <b>{asked.answer_text}</b>.")
        return
    with panel:
        st.html(
            f'<p class="muted">{rules}</p><p class="ask"><b>γ = {short(paper.gamma)}.</b> '
            f"{asked.ask}</p>{asked.given}"
        )
        typed, gave_up = answer_form(asked, f"answer {world.key} {world.digest} {seed} {number}")
    if typed or gave_up:
        right, remark = (False, "") if gave_up else mark(asked, typed or "")
        st.html(
            '<div class="say" '
            f'role="status">{remark}{asked.solution if right is not None else ""}</div>'
        )
        if right is not None and number < len(KINDS):
            st.button("Next question", on_click=lambda: url.put(question=number + 1))


@lesson.step("Design puzzles")
def design() -> None:
    goals = puzzles(Setting.default(world))
    picture, panel = st.columns(2, gap="medium")
    rows = [
        (f"…{puzzle.goal}", "✓ solved" if puzzle.is_solved(setting) else "not yet")
        for puzzle in goals
    ]
    solved = [row for row, puzzle in enumerate(goals) if puzzle.is_solved(setting)]
    if goals:
        panel.html(table(("Move the sliders until the agent…", "Now"), rows, "lr", solved))
    else:
        panel.html(
            "This world has no puzzles: its agent behaves alike at every setting that was tried."
        )
    with picture:
        try:
            scene = Scene(
                setting.solution.values,
                actions=setting.solution.best,
                route=routes.optimal_fate(setting).route,
            )
        except MDPError:
            scene = Scene()
        plot.show(
            "design",
            setting.draw(scene),
            "Values, best actions and the likeliest route at your settings.",
        )
    lesson.say(f"At {setting.describe()}, the agent <b>{behaviour(setting)}</b>.", secret=False)


@lesson.step("Worksheet")
def printable() -> None:
    st.markdown(
        f"A worksheet holds the six questions for **{world.title.lower()}** at seed **{seed}**, "
        "and the design puzzles. "
        "The same world and seed always give the same questions, here and on paper. Change the "
        "seed for another set.\n\n"
        "Open either file in a browser and print it. Nothing about students or their answers is "
        "stored."
    )
    with st.container(horizontal=True):
        name = f"{world.key}-{seed}.html"
        files.offer(
            "Worksheet",
            f"worksheet-{name}",
            lambda: worksheet(world, seed, with_answers=False).encode(),
        )
        files.offer(
            "Answer key", f"key-{name}", lambda: worksheet(world, seed, with_answers=True).encode()
        )


lesson.show(
    "Can you do it by hand?",
    "Each question has all that you need to solve it on paper. The questions use their own "
    "numbers, and the puzzles use your sliders.",
)
