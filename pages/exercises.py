"""Practice questions, design puzzles and printable worksheets."""

import streamlit as st

from mdp_ui.exercises.marking import mark
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.questions import KINDS, Question, paper_setting, question
from mdp_ui.exercises.worksheet import worksheet
from mdp_ui.frame.page import show
from mdp_ui.pictures.drawing import draw
from mdp_ui.pictures.scene import Scene
from mdp_ui.shell.lesson import Lesson
from mdp_ui.shell.view import View
from mdp_ui.studies.outlook import optimal_behaviour, optimal_outlook
from mdp_ui.widgets import controls, files, layout, plot
from mdp_ui.widgets.sentences import say
from mdp_ui.words.markup import table
from mdp_ui.words.names import escape
from mdp_ui.words.numbers import short
from mdp_ui.worlds.catalogue import DIAL_NAMES
from mdp_ui.worlds.setting import Setting

lesson = Lesson(
    __file__,
)


def answer_form(asked: Question, key: str) -> tuple[str | None, bool]:
    """What the student entered, and whether they gave up. Neither outlasts the question."""
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        if asked.options:
            typed = st.selectbox("Your answer", asked.options, None, placeholder="Choose an action")
        else:
            typed = st.text_input("Your answer", max_chars=40, autocomplete="off")
        if st.form_submit_button("Check", type="primary") and not typed:
            st.toast("Enter an answer first.")
        return typed, st.form_submit_button("Show me")


def new_set(view: View) -> None:
    view.next_seed()
    view.address.put(question=None)


@lesson.step("Questions", dials=())
def questions(view: View) -> None:
    world, seed = view.world, view.seed
    with layout.toolbar():
        number = controls.choice(view, "Question", "question", dict(enumerate(KINDS, 1)))
        st.button("New set", on_click=new_set, args=(view,))
    paper = paper_setting(world, seed)
    asked = question(paper, seed, number - 1)
    ask = f"<b>γ = {short(paper.gamma)}.</b> {asked.ask}"
    panel, picture = st.columns([3, 2], gap="medium")
    with picture:
        alt = f"{escape(world.title)}, with the question's {world.noun} outlined."
        plot.show(view, "question", draw(paper, asked.scene), alt, spare=3)
    if view.presenting:
        panel.html(
            f'<div class="reveals"><div class="until"><p>{paper.rules}</p><p>{ask}</p>'
            f'{asked.given}</div><div class="answer">{asked.solution}</div></div>'
        )
        say(view, f"The answer: <b>{asked.answer_text}</b>.")
        return
    with panel:
        st.html(f'<p class="muted">{paper.rules}</p><p class="ask">{ask}</p>{asked.given}')
        typed, gave_up = answer_form(asked, f"answer {world.cache_key} {seed} {number}")
    if typed or gave_up:
        right, remark = (False, "") if gave_up else mark(asked, typed or "")
        solution = "" if right is None else asked.solution
        st.html(f'<div class="say" role="status">{remark}{solution}</div>')
        if solution and number < len(KINDS):
            controls.setter(view, "Next question", question=number + 1)


@lesson.step("Design puzzles", dials=DIAL_NAMES)
def design(view: View) -> None:
    setting = view.setting
    goals = [puzzle.goal for puzzle in puzzles(Setting.default(view.world))]
    now = optimal_behaviour(setting)
    picture, panel = layout.split()
    if goals:
        rows = [(f"…{goal.words}", "✓ solved" if goal.is_met(now) else "not yet") for goal in goals]
        solved = [row for row, goal in enumerate(goals) if goal.is_met(now)]
        panel.html(table(("Move the dials until the agent…", "Now"), rows, "lr", solved))
    else:
        panel.html(
            "This world has no puzzles: its agent behaves alike at every setting that was tried."
        )
    scene = Scene()
    if now:
        solution, route = setting.solution, optimal_outlook(setting).route
        scene = Scene(solution.values, actions=solution.best, route=route)
    with picture:
        alt = "Values, best actions and the likeliest route at your settings."
        plot.show(view, "design", view.draw(scene), alt)
    words = view.world.behaviour_words(view.model, now)
    say(view, f"At {setting.describe()}, the agent <b>{words}</b>.", secret=False)


@lesson.step("Worksheet", dials=("seed",))
def printable(view: View) -> None:
    world, seed = view.world, view.seed
    st.markdown(
        f"A worksheet holds the six questions for this world at seed **{seed}**, "
        "and the design puzzles. The same world and seed always give the same questions, here and "
        "on paper. Change the seed for another set.\n\n"
        "Open either file in a browser and print it. Nothing about students or their answers is "
        "stored."
    )
    name = f"{world.key}-{seed}.html"
    with st.container(horizontal=True):
        files.offer(
            "Worksheet", f"worksheet-{name}", lambda: worksheet(world, seed, False).encode()
        )
        files.offer("Answer key", f"key-{name}", lambda: worksheet(world, seed, True).encode())


if __name__ == "__main__":
    show(lesson)
