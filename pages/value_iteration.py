"""Value iteration, round by round, and why it converges."""

from itertools import pairwise

import numpy as np
import streamlit as st

from mdp_core import MDP, listings
from mdp_ui.cache import cached
from mdp_ui.frame.page import show
from mdp_ui.pictures.curves import convergence_chart
from mdp_ui.pictures.drawing import draw
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.shell.lesson import Lesson, Question
from mdp_ui.shell.view import View
from mdp_ui.studies.value_rounds import TOLERANCE, Convergence, Snapshot, convergence, snapshots
from mdp_ui.widgets import controls, plot
from mdp_ui.widgets.sentences import say
from mdp_ui.words import formulas
from mdp_ui.words.markup import span, table, value_text
from mdp_ui.words.names import listed, marked_actions, state_name
from mdp_ui.words.numbers import at_most, count, fixed, short
from mdp_ui.worlds.setting import Setting

TOLERANCES = {1e-2: "0.01", 1e-4: "0.0001", TOLERANCE: "1e−6", 1e-9: "1e−9"}
TABLE_ROWS = 7

lesson = Lesson(
    __file__,
    "How do you find the values?",
    "Start from zero and apply the Bellman equation over and over. Press play, or click a "
    "{noun} to follow it.",
    tries={
        "See a best action flip": {"world": "cliff", "round": 2},
        "Finish exactly, on a firm floor": {"world": "cliff", "slip": 0, "step": "converge"},
        "Wait for a world that never ends": {"world": "forest", "step": "converge", "error": True},
    },
    question=Question(
        "The best actions have stopped changing. Have the values converged?",
        ["Yes, they settle together", "Not necessarily"],
        right=1,
        why="To choose an action you need only the right <i>order</i> of the Q-values, and that "
        "often comes long before their last digits do. Compare the last policy change with the "
        "stopping round.",
    ),
)


def followed(view: View) -> tuple[int, ...]:
    model = view.model

    def parse(text: str) -> tuple[int, ...]:
        states = tuple(int(state) for state in text.split("-"))[:3]
        if not np.isin(states, model.live).all():
            raise ValueError(text)
        return states

    usual = [model.index.get(name, -1) for name in view.world.followed]
    usual = [state for state in usual if state in model.live]
    ends = dict.fromkeys([model.start, int(model.live[-1])])
    return view.address.read("follow", tuple(usual or ends), parse)


def follow(view: View, state: int) -> None:
    """A click adds a state to the table, pushing out the oldest, or takes it off."""
    now = followed(view)
    if state in now and len(now) > 1:
        states = [each for each in now if each != state]
    else:
        states = [*now, state][-max(len(now), 2) :]
    view.address.put(follow="-".join(map(str, dict.fromkeys(states))))


def ending(run: Convergence, tolerance: float) -> str:
    if run.errors is None:
        return (
            "At γ = 1 the rewards here never stop, so there are no finite values to find. Lower γ "
            "to see it converge."
        )
    error = f"The values end within {at_most(run.errors[-1])} of V*."
    if not run.converged:
        return f"It is cut off after {count(run.rounds, 'round')}, <b>not converged</b>. {error}"
    return (
        f"It stops at <b>round {run.rounds}</b>, where the change falls below "
        f"{TOLERANCES[tolerance]}. {error}"
    )


def caption(
    model: MDP, run: Convergence, number: int, now: Snapshot, states: tuple[int, ...]
) -> str:
    if number == 0:
        return (
            "Every value starts at 0. Each round then backs up every state, from the values of "
            "the round before."
        )
    start = value_text(now.values[model.start])
    if number == run.rounds:
        return f"{ending(run, TOLERANCE)} The start is at {start}."
    sentences = [
        f"Round {number} changes no value by more than "
        f"<b>{at_most(run.changes[number - 1], 3)}</b>, and puts the start at {start}."
    ]
    flips = [
        f"from {marked_actions(model, now.best_before, state, 'or', 3)} to "
        f"<b>{marked_actions(model, now.best, state, 'or', 3)}</b> at {state_name(model, state)}"
        for state in states
        if (now.best != now.best_before)[model.pairs(state)].any()
    ]
    if flips and number > 1:
        sentences.append(f"The best action flips {listed(flips[:2])}.")
    if number >= run.settled:
        sentences.append(
            f"From round {run.settled} to the last, {run.rounds}, the best actions stay the same."
        )
    return " ".join(sentences)


@cached
def film(setting: Setting, states: tuple[int, ...], also: int) -> bytes:
    model, run, kept = setting.model, convergence(setting), snapshots(setting, also)
    scale = max(scale_of(each.values) for each in kept.values())
    header = ["Round", *(state_name(model, state, 14) for state in states)]
    separator, room = ("<br>", 4) if len(states) > 2 else ("&ensp;", TABLE_ROWS)
    rows, frames = [], []
    for earlier, number in pairwise([0, *kept]):
        now = kept[number]
        cells = (
            span("value", fixed(now.values[state]))
            + separator
            + marked_actions(model, now.best, state, "or", 2)
            for state in states
        )
        rows.append([number, *cells])
        scene = Scene(
            now.values,
            now.values_before if number else None,
            scale=scale,
            actions=now.best,
            selected=states,
            focus=states[-1],
        )
        frames.append(
            plot.Frame(
                number,
                f"Round {number} of {run.rounds}",
                [draw(setting, scene)],
                caption(model, run, number, now, states) + plot.skipped(earlier, number, "round"),
                table(header, rows[-room:], marked=[len(rows[-room:]) - 1]),
                is_stop=number in (0, 1, 2, 3, run.settled, run.rounds),
            )
        )
    return plot.encode(frames)


@lesson.step("Round by round", formulas.VALUE_SWEEP, code=[listings.value_iteration])
def rounds(view: View) -> None:
    at = view.address.number("round", 0 if view.presenting else 3, 0, 10**6)
    also = 0 if at in convergence(view.setting).kept else at
    plot.play(
        view,
        "rounds",
        film(view.setting, followed(view), also),
        ["Values and best actions at this round. The table beside it follows the outlined states."],
        at,
        lambda number: view.address.put(round=int(number)),
        lambda state: follow(view, state),
    )


@lesson.step("Convergence", formulas.CHANGE_BOUND)
def converge(view: View) -> None:
    setting, gamma = view.setting, view.gamma
    picture, panel = st.columns([3, 1], gap="medium")
    with panel:
        usual = 0.99 if gamma != 0.99 else 0.9
        other = controls.slider(view, "Compare with γ =", "other", usual, 0.0, 1.0, 0.01)
        tolerance = controls.choice(
            view,
            "Tolerance",
            "tolerance",
            TOLERANCES,
            TOLERANCE,
            menu=True,
            label_visibility="visible",
        )
        with_error = controls.toggle(view, "Show the true error", "error")
    run, second = convergence(setting, tolerance), convergence(setting.but(gamma=other), tolerance)
    with picture:
        runs = (gamma, run), (other, second)
        figure = convergence_chart(runs, view.model.reward_bound, tolerance, with_error)
        alt = "The largest change in each round, for two discounts, each under its bound."
        plot.show(view, "converge", figure, alt)
    say(
        view,
        ending(run, tolerance),
        f"Up to then, the policy last changed in <b>round {run.settled}</b>.",
        "It is not yet optimal." if run.errors is not None and not run.ends_optimal else "",
        f"At γ = {short(other)} it takes {count(second.rounds, 'round')}."
        if second.converged
        else f"At γ = {short(other)} it is still going at round {second.rounds:,}.",
        "At γ = 1 the bound is flat, and promises nothing." if 1 in (gamma, other) else "",
    )


if __name__ == "__main__":
    show(lesson)
