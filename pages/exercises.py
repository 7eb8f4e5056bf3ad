"""Practice questions, design puzzles, printable worksheets and homework."""

import re
from dataclasses import replace
from functools import partial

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
from mdp_ui.session import own_answers
from mdp_ui.stage import controls
from mdp_ui.stage.dials import SEED
from mdp_ui.stage.lesson import Lesson
from mdp_ui.stage.parts import Box, Button, Choice, Download, Html, Parts, Row, Toggle, row, split
from mdp_ui.stage.pictures import picture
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
    view.visit.effects.look_at = ".asked > .left, .ask"


def add_score(view: View, score: Score) -> None:
    if score.verdicts:
        right, tried = sum(score.verdicts.values()), len(score.verdicts)
        view.add(Html(f"<b>{right} of {tried}</b> right", name="score"))
    for kind in score.missed[-2:]:
        another = partial(go_to_kind, view, kind, score.next_attempt(kind))
        view.add(Button(f"Try another: {kinds.TITLES[kind]}", another))


def beside_its_picture(view: View, paper: Setting, asked: Exercise, words: Parts) -> Parts:
    if asked.scene is None:
        return words
    alt = f"{escape(view.world.title)}, with the question's {view.world.noun} outlined."
    shown = close_up(view.world, asked) or picture(draw(paper, asked.scene), alt)
    return [split(words, [shown], (3, 2), "asked")]


def project(view: View, paper: Setting, asked: Exercise, ask: str | None) -> Parts:
    """The question or, with no `ask`, its solution. A long solution takes the whole width."""
    answer = say(view, f"The answer: <b>{asked.answer_text or 'the table above'}</b>.")
    words, has_parts = asked.solution if ask is None else ask + asked.given, len(asked.parts) > 1
    look = "exercise long" if has_parts and (ask is None or "<table" in asked.given) else "exercise"
    if "long" in look and "data-of" not in words:  # Worked sums are too wide for a column.
        look += " in-columns"
    words = f'<div class="{look}" tabindex="0">{words}</div>'
    if ask is None and has_parts:
        return [words, answer]
    return [*beside_its_picture(view, paper, asked, [words]), answer]


def practise(
    view: View, paper: Setting, asked: Exercise, ask: str, kind: int, attempt: int
) -> Parts:
    """The question with a place for its answer, and then the verdict and the ways on."""
    visit, question_set = view.visit, f"{view.world.identity} {view.seed}"
    score, key = own_answers.score(visit, question_set), f"answer {question_set} {kind} {attempt}"
    add_score(view, score)

    def count(verdict: answering.Verdict) -> None:
        visit.effects.look_at = ".verdict"
        if verdict.right is not None:
            new = score.with_verdict(kind, attempt, verdict.right)
            own_answers.keep_score(visit, question_set, new)

    if asked.model:
        form, verdict = answering.write_model(visit, asked.model, key, count)
    else:
        form, verdict = answering.fill_in(visit, asked.parts, key, count)
    is_tried = (kind, attempt) in score.verdicts
    marks = verdict.remarks + (asked.solution if is_tried and not verdict.is_still_open else "")
    ways_on = [
        Button("Another like this", partial(go_to_kind, view, kind, score.next_attempt(kind)))
    ]
    if kind + 1 < len(kinds.TITLES):
        ways_on.append(Button("Next question", partial(go_to_kind, view, kind + 1)))
    return [
        *beside_its_picture(view, paper, asked, [ask + asked.given, *form]),
        Html(marks, "status", look="say verdict"),
        row(*ways_on) if is_tried else None,
    ]


@lesson.step("Questions", dials=None)
def questions(view: View) -> Parts:
    seed, address = view.seed, view.address
    kind = address.number("question", 1, 1, len(kinds.TITLES)) - 1
    attempt = address.number("attempt", 0, 0, 999)
    titles = {str(n): f"{n}. {title}" for n, title in enumerate(kinds.TITLES, 1)}
    menu = Choice(
        "Question", titles, str(kind + 1), lambda n: address.put(question=n, attempt=None)
    )
    view.add(menu, Button("New set", partial(new_set, view)))
    paper = paper_setting(view.world, seed)
    asked = practice.question(paper, seed, kind, attempt)
    rules = f'<p class="muted">{paper.rules} <b>γ = {short(paper.gamma)}.</b></p>'
    ask = f'{rules if asked.scene else ""}<p class="ask">{asked.ask}</p>'
    if not view.presenting:
        return practise(view, paper, asked, ask, kind, attempt)
    is_hidden = view.asks("What is your answer?", seed, kind, attempt)
    if kind + 1 < len(KINDS):
        view.then("Next question", question=kind + 2, attempt=None)
    return project(view, paper, asked, ask if is_hidden else None)


@lesson.step("Design puzzles", dials=DIAL_NAMES)
def design(view: View) -> Parts:
    setting = view.setting
    goals = [puzzle.goal for puzzle in puzzles(Setting.default(view.world))]
    now = optimal_behaviour(setting)
    if goals:
        rows = [(f"…{goal.words}", "✓ solved" if goal.is_met(now) else "not yet") for goal in goals]
        solved = [place for place, goal in enumerate(goals) if goal.is_met(now)]
        panel = table(("Move the dials until the agent…", "Now"), rows, "lr", solved)
    else:
        panel = (
            "This world has no puzzles: its agent behaves alike at every setting that was tried."
        )
    scene = Scene()
    if now:
        solution, traffic = setting.solution, optimal_outcomes(setting).traffic
        scene = Scene(solution.values, actions=solution.best, traffic=traffic)
    alt = "Values, best actions and where the agent goes at your settings."
    words = view.world.behaviour_words(view.model, now)
    return [
        split([picture(view.draw(scene), alt)], [panel]),
        say(view, f"At {setting.describe()}, the agent <b>{words}</b>."),
    ]


@lesson.step("Worksheet", dials=None)
def printable(view: View) -> Parts:
    world, seed = view.world, view.dial(SEED)
    where = ", here and on paper" if practice.follows_worksheet(paper_setting(world, seed)) else ""

    def download(label: str, name: str, with_answers: bool) -> Download:
        def make() -> bytes:
            return worksheet(world, seed, with_answers).encode()

        return Download(label, f"{name}-{world.key}-{seed}.html", make, name=f"{name}_download")

    return [
        f"<p>This one has the questions and design puzzles for this world at seed <b>{seed}</b>. "
        f"The same world and seed always give the same questions{where}.</p>"
        "<p>Open either file in a browser and print it. Nothing about students or their answers "
        "is stored.</p>",
        Row([download("Worksheet", "worksheet", False), download("Answer key", "key", True)]),
    ]


def chosen_kinds(view: View) -> tuple[str, ...]:
    """In the address, each is a digit."""

    def parse(text: str) -> list[int]:
        if not re.fullmatch("none|0?1?2?3?4?5?6?7?8?9?", text or "?"):
            raise ValueError(text)
        return [int(digit) for digit in text if digit.isdecimal()]

    chosen = view.address.read("kinds", USUAL_KINDS, parse)

    def choose(position: int, is_wanted: bool) -> None:
        new = {*chosen, position} if is_wanted else {*chosen} - {position}
        view.address.put(kinds="".join(map(str, sorted(new))) or "none")

    toggles = [
        Toggle(title, position in chosen, partial(choose, position))
        for position, title in enumerate(kinds.TITLES)
    ]
    view.add(Box([Html("Kinds of question", look="name"), *toggles], name="kinds", look="kinds"))
    return tuple(kinds.KEYS[position] for position in chosen)


@lesson.step("Homework", dials=None, is_long_job=True)
def assignment(view: View) -> Parts:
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
    return homework.parts(
        view,
        recipe.Choices(world.key, own_world, terminals, settings, chosen, number, variants, vary),
    )


if __name__ == "__main__":
    router.run_from_page()
