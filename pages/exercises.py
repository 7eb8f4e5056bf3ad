"""Practice questions, design puzzles and printable worksheets."""

import re
from dataclasses import replace
from typing import Any
from zlib import crc32

import streamlit as st
from mdp_ui.stage.scrolling import scroll_to
from streamlit.delta_generator import DeltaGenerator

from mdp_plots.names import escape
from mdp_plots.numbers import short
from mdp_plots.scene import Scene
from mdp_ui.editors import answering, homework
from mdp_ui.exercises import kinds, practice, recipe
from mdp_ui.exercises.forms import Exercise
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.score import Score
from mdp_ui.exercises.sheets import close_up
from mdp_ui.exercises.variants import chance_dials
from mdp_ui.exercises.worksheet import KINDS, paper_setting, worksheet
from mdp_ui.experiments.episode_outcomes import optimal_behaviour, optimal_outcomes
from mdp_ui.layout import router
from mdp_ui.stage import controls, files, layout, plot
from mdp_ui.stage.dials import SEED
from mdp_ui.stage.lesson import Lesson
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.markup import table
from mdp_ui.worlds.catalogue import DIAL_NAMES
from mdp_ui.worlds.drawing import draw
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter, discount

USUAL_KINDS = [0, 1, 2, 3, 6, 7]
VARIANTS = Parameter("variants", "Variants", 30, 1, recipe.MOST_VARIANTS, 1)

lesson = Lesson(__file__)


def new_set(view: View) -> None:
    view.next_seed()
    view.address.put(question=None, attempt=None, tried=None)


def go_to_kind(view: View, kind: int, attempt: int | None = None) -> None:
    view.address.put(question=kind + 1, attempt=attempt or None)


def show_score(view: View, score: Score) -> None:
    if score.verdicts:
        right, tried = sum(score.verdicts.values()), len(score.verdicts)
        st.html(f"<span><b>{right} of {tried}</b> right</span>", width="content")
    for kind in score.missed[-2:]:
        label, attempt = f"Try another: {kinds.TITLES[kind]}", score.next_attempt(kind)
        st.button(label, on_click=go_to_kind, args=(view, kind, attempt))


def beside_its_picture(view: View, paper: Setting, asked: Exercise) -> DeltaGenerator:
    """Draws the picture, if there is one, and gives the place for the words."""
    if asked.scene is None:
        return st.container()
    panel, picture = st.columns([3, 2], gap="medium")
    with picture:
        if cells := close_up(view.world, asked):
            st.html(cells)
        else:
            alt = f"{escape(view.world.title)}, with the question's {view.world.noun} outlined."
            plot.show(view, "question", draw(paper, asked.scene), alt, spare=3)
    return panel


def project(view: View, paper: Setting, asked: Exercise, ask: str | None) -> None:
    """The question or, with no `ask`, its solution. A long solution takes the whole width."""
    if ask is None and len(asked.parts) > 1:
        st.html(f'<div class="exercise long" tabindex="0">{asked.solution}</div>')
    else:
        words = asked.solution if ask is None else ask + asked.given
        kind = "exercise long" if len(asked.parts) > 1 and "<table" in asked.given else "exercise"
        beside_its_picture(view, paper, asked).html(
            f'<div class="{kind}" tabindex="0">{words}</div>'
        )
    say(view, f"The answer: <b>{asked.answer_text or 'the table above'}</b>.")


@lesson.step("Questions", dials=None)
def questions(view: View) -> None:
    world, seed, address = view.world, view.seed, view.address
    kind = address.number("question", 1, 1, len(kinds.TITLES)) - 1
    attempt, score = address.number("attempt", 0, 0, 999), Score.read(address.text("tried"))
    toolbar = layout.toolbar()
    with toolbar:
        tie = controls.tie(view.visit, "kind", kind, lambda new: go_to_kind(view, new))
        titles = [f"{number}. {title}" for number, title in enumerate(kinds.TITLES, 1)]
        look: dict[str, Any] = {"width": 215, "label_visibility": "collapsed"}
        st.selectbox("Question", range(len(titles)), kind, titles.__getitem__, **look, **tie)
        st.button("New set", on_click=new_set, args=(view,))
    paper = paper_setting(world, seed)
    asked = practice.question(paper, seed, kind, attempt)
    rules = f'<p class="muted">{paper.rules} <b>γ = {short(paper.gamma)}.</b></p>'
    ask = f'{rules if asked.scene else ""}<p class="ask">{asked.ask}</p>'
    if view.presenting:
        is_hidden = view.asks("What is your answer?", seed, kind, attempt)
        project(view, paper, asked, ask if is_hidden else None)
        if kind + 1 < len(KINDS):
            view.then("Next question", lambda: go_to_kind(view, kind + 1))
        return

    with beside_its_picture(view, paper, asked):
        st.html(ask + asked.given)
        key = f"answer {world.identity} {seed} {kind} {attempt}"
        if asked.model:
            right, remarks, is_still_open = answering.write_model(view, asked.model, key)
        else:
            right, remarks, is_still_open = answering.fill_in(asked, key)
    if right is not None:
        score = score.with_verdict(kind, attempt, right)
        address.put(tried=score)
    is_tried = (kind, attempt) in score.verdicts
    solution = asked.solution if is_tried and not is_still_open else ""
    if remarks or solution:
        st.html(f'<div class="say verdict" role="status">{remarks}{solution}</div>')
        scroll_to(".verdict", f"verdict_{crc32((key + remarks + solution).encode())}")
    if is_tried:
        with st.container(horizontal=True):
            arguments = view, kind, score.next_attempt(kind)
            st.button("Another like this", on_click=go_to_kind, args=arguments)
            if kind + 1 < len(titles):
                st.button("Next question", on_click=go_to_kind, args=(view, kind + 1))
    with toolbar:
        show_score(view, score)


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
        solution, route = setting.solution, optimal_outcomes(setting).route
        scene = Scene(solution.values, actions=solution.best, route=route)
    with picture:
        alt = "Values, best actions and the likeliest route at your settings."
        plot.show(view, "design", view.draw(scene), alt)
    words = view.world.behaviour_words(view.model, now)
    say(view, f"At {setting.describe()}, the agent <b>{words}</b>.")


@lesson.step("Worksheet", dials=None)
def printable(view: View) -> None:
    world, seed = view.world, view.dial(SEED)
    where = ", here and on paper" if practice.follows_worksheet(paper_setting(world, seed)) else ""
    st.markdown(
        f"This one has the questions and design puzzles for this world at seed **{seed}**. "
        f"The same world and seed always give the same questions{where}.\n\n"
        "Open either file in a browser and print it. Nothing about students or their answers is "
        "stored."
    )
    name = f"{world.key}-{seed}.html"
    with st.container(horizontal=True):
        files.offer(
            "Worksheet", f"worksheet-{name}", lambda: worksheet(world, seed, False).encode()
        )
        files.offer("Answer key", f"key-{name}", lambda: worksheet(world, seed, True).encode())


def chosen_kinds(view: View) -> tuple[str, ...]:
    """In the address, each is a digit."""

    def parse(text: str) -> list[int]:
        if not re.fullmatch("none|0?1?2?3?4?5?6?7?8?9?", text or "?"):
            raise ValueError(text)
        return [int(digit) for digit in text if digit.isdecimal()]

    chosen = view.address.read("kinds", USUAL_KINDS, parse)

    def choose(new: list[int]) -> None:
        view.address.put(kinds="".join(map(str, sorted(new))) or "none")

    st.pills(
        "Kinds of question", range(len(kinds.TITLES)), selection_mode="multi", default=chosen,
        format_func=kinds.TITLES.__getitem__, **controls.tie(view.visit, "kinds", chosen, choose),
    )  # fmt: skip
    return tuple(kinds.KEYS[position] for position in chosen)


@lesson.step("Homework", dials=None, is_long_job=True)
def assignment(view: View) -> None:
    world, chosen = view.world, chosen_kinds(view)
    gamma = view.dial(replace(discount(0.9), low=recipe.LEAST_GAMMA))
    least = len(chosen) or 1
    number = view.dial(Parameter("count", "Questions", least, least, recipe.MOST_QUESTIONS, 1))
    variants = view.dial(VARIANTS)
    vary = controls.toggle(view, "Each variant has its own chances and rewards", "vary", True)
    settings = {"gamma": gamma} | {
        dial.name: view.dial(dial, is_in_view=dial in chance_dials(world))
        for dial in recipe.fixed_dials(world, vary)
    }
    own_world = view.visit.work[world.key].shown.good if world.digest else ""
    terminals = world.conventions.chosen if world.conventions else None
    homework.show(
        view,
        recipe.Choices(world.key, own_world, terminals, settings, chosen, number, variants, vary),
    )


if __name__ == "__main__":
    router.run_from_page()
