"""What a policy is worth: by simulation, by sweeps, and by a linear solve."""

from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from mdp_core import listings, simulate
from mdp_core.simulation import discounted_return, rollout
from mdp_ui.frame.page import show
from mdp_ui.pictures.estimates import estimate_charts
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.shell.lesson import Lesson, Question
from mdp_ui.shell.view import View
from mdp_ui.studies import evaluation, sampling
from mdp_ui.widgets import controls, game, pickers, plot
from mdp_ui.widgets.sentences import say
from mdp_ui.words import formulas
from mdp_ui.words.markup import span, table, value_text
from mdp_ui.words.names import action_name, marked_actions, state_name
from mdp_ui.words.numbers import at_most, fixed, signed
from mdp_ui.words.stories import latest_move

LONGEST_ROLLOUT = 50
TOLERANCES = {1e-1: "to 0.1", 1e-3: "to 0.001", 1e-5: "to 1e−5", 1e-9: "to 1e−9"}

lesson = Lesson(
    __file__,
    "What is a policy worth?",
    "Choose a policy and follow it: once, then many times. Then get the exact answer with no dice "
    "at all.",
    tries={
        "Average ten thousand walks on the cliff": {
            "world": "cliff",
            "step": "episodes",
            "episodes": sampling.EPISODES,
        },
        "Wander at random between two corners": {
            "world": "corners",
            "step": "exact",
            "policy": "random",
        },
        "Spoil one action of the best policy": {"step": "loss", "policy": "own"},
    },
    question=Question(
        "With γ below 1, you start the sweeps from 100 instead of 0. What changes?",
        ["The values that they settle on", "How long they take", "Both"],
        right=1,
        why="Each sweep multiplies what is left of the first guess by γ, so the guess fades away. "
        "It changes the journey and not the destination.",
    ),
)


def draw_again(view: View) -> None:
    view.next_seed()
    view.address.put(move=None)


def moves_table(view: View, route: list[int]) -> str:
    """The last few moves of a route."""
    model, gamma = view.model, view.gamma
    rows = [
        (
            t,
            span(
                "term",
                f"{state_name(model, model.outcome_state[o], 12)}, "
                f"{action_name(model, model.outcome_pair[o], 12)}",
            ),
            span("reward", signed(model.reward[o])),
            fixed(gamma**t),
            fixed(discounted_return(model.reward[route[: t + 1]], gamma)),
        )
        for t, o in list(enumerate(route))[-7:]
    ]
    return table(("t", "Move", "Reward", "γᵗ", "Return"), rows, "llrrr", [len(rows) - 1])


@lesson.step("One episode", formulas.RETURN, code=[listings.rollout])
def episode(view: View) -> None:
    model = view.model
    with st.container(horizontal=True):
        picked = pickers.policy_picker(view, "optimal")
        st.button("Again", on_click=draw_again, args=(view,))
    longest = LONGEST_ROLLOUT if model.size <= 400 else 20
    route, frames = rollout(model, picked.policy, view.seed, longest, model.start), []
    for moves in range(len(route) + 1):
        so_far = route[:moves]
        if not so_far:
            caption = f"The agent is at <b>{state_name(model, model.start)}</b>."
        else:
            caption = latest_move(model, view.gamma, so_far, "The agent")
        if moves == len(route) and not model.terminal[model.next_state[route[-1]]]:
            caption += " It is <b>cut off</b> here, unfinished."
        figure, aside = game.picture_after(view, so_far, picked.actions), moves_table(view, so_far)
        frames.append(plot.Frame(moves, f"Move {moves}", [figure], caption, aside))
    plot.play(
        view,
        "episode",
        plot.encode(frames),
        ["The policy, and the episode so far."],
        view.address.number("move", len(route), 0, 10**6),
        lambda move: view.address.put(move=move),
        picked.on_click,
        spare=3,
    )


@lesson.step("Many episodes", formulas.SAMPLING_ERROR, code=[simulate])
def episodes(view: View) -> None:
    with st.container(horizontal=True):
        picked = pickers.policy_picker(view, "optimal")
        sizes = {size: f"{size:,} episodes" for size in (20, sampling.EPISODES)}
        size = controls.choice(view, "Episodes", "episodes", sizes)
        st.button("Again", on_click=draw_again, args=(view,))
    found = sampling.estimate(view.setting, picked.policy, view.seed, size)
    pictures = estimate_charts(found.returns, found.running, found.exact)
    headings = ["The returns", "Their running mean", "Its error"]
    plot.show_row(view, "episodes", pictures, headings, spare=3, headed=True)

    mean, margin = f"<b>{fixed(found.running.mean[-1])}</b>", fixed(found.running.margin[-1])
    if found.is_luck:
        average = (
            f"{size:,} episodes average {mean}. They were all alike, which gives no estimate of "
            "the error."
        )
    else:
        average = f"{size:,} episodes average {mean} ± {margin} (95% confidence)."
    cut = f"<b>{found.cut_off:,} of them</b> had to be cut off at step {found.longest:,}"
    if np.isfinite(found.exact):
        truth = f"The exact value is {value_text(found.exact)}."
        unfinished = f"{cut}, which shifts the mean by {fixed(found.shift)}."
    else:
        truth = (
            "That estimates nothing: this policy may never end, and has no finite value: "
            f"<b>{fixed(found.exact)}</b>."
        )
        unfinished = f"{cut}."
    say(view, average, truth, unfinished if found.cut_off else "")


def last_sweep(run: evaluation.Sweeps, gamma: float, tolerance: float) -> str:
    if not run.is_finite:
        return "The policy may never end, and at γ = 1 some of its values are not finite."
    if not run.converged:
        return "The sweeps are cut off here, <b>not converged</b>."
    if gamma == 1 and run.error > max(1000 * tolerance, 0.5):
        return (
            f"So they stop, <b>{fixed(run.error)} off</b>. At γ = 1, a loop can keep a wrong guess "
            "alive."
        )
    return f"So they stop. No value is off by more than {at_most(run.error)}."


@lesson.step("The exact answer", formulas.POLICY_SWEEP, code=[listings.policy_evaluation])
def exact(view: View) -> None:
    start, focus = view.model.start, view.state()
    with st.container(horizontal=True, vertical_alignment="center"):
        picked = pickers.policy_picker(view, "optimal")
        st.html("Sweep from", width="content")
        look: dict[str, Any] = {"step": 10, "width": 100, "label_visibility": "collapsed"}
        initial = controls.number_box(view, "Initial value", "initial", 0, -1000, 1000, **look)
        tolerance = controls.choice(
            view, "Tolerance", "tolerance", TOLERANCES, 1e-5, menu=True, width=135
        )
    at = view.address.number("round", 0 if view.presenting else 10**6, 0, 10**6)
    run = evaluation.sweeps(view.setting, picked.policy, tolerance, initial, at)
    scale = scale_of(run.exact if run.is_finite else run.kept[run.rounds][1])
    solved = view.draw(Scene(run.exact, scale=scale, actions=picked.actions, focus=focus))
    frames = []
    for earlier, number in pairwise([0, *run.kept]):
        before, values = run.kept[number]
        caption = (
            f"The start is at {value_text(values[start])}, against the exact "
            f"{value_text(run.exact[start])}."
        )
        if number:
            caption += f" The largest change in this sweep was {fixed(run.changes[number - 1])}."
        if number == run.rounds:
            caption += f" {last_sweep(run, view.gamma, tolerance)}"
        read = before if number else None
        scene = Scene(values, read, scale=scale, actions=picked.actions, focus=focus)
        frames.append(
            plot.Frame(
                number,
                f"Sweep {number} of {run.rounds}",
                [view.draw(scene), solved],
                caption + plot.skipped(earlier, number, "sweep"),
                is_stop=number in (0, 1, 2, run.rounds),
            )
        )
    plot.play(
        view,
        "exact",
        plot.encode(frames),
        ["By sweeps", "By a linear solve"],
        at,
        lambda number: view.address.put(round=int(number)),
        picked.on_click,
        spare=3,
        headed=True,
    )


@lesson.step("Against the best", formulas.LOSS)
def loss(view: View) -> None:
    model, noun, best = view.model, view.world.noun, view.setting.solution
    with st.container(horizontal=True):
        picked = pickers.policy_picker(view, "random")
    values, gaps, worst = evaluation.loss(view.setting, picked.policy)
    picture, panel = st.columns(2, gap="medium")
    with picture:
        figure = view.draw(Scene(gaps, quantity="loss", actions=picked.actions, focus=view.state()))
        alt = "How much the policy loses in each state."
        plot.show(view, "loss", figure, alt, picked.on_click, spare=3)
    rows = [
        (
            state_name(model, state, 14),
            fixed(values[state]),
            fixed(best.values[state]),
            f"<b>{fixed(gaps[state])}</b>",
            marked_actions(model, best.best, state, "or", 2),
        )
        for state in worst
    ]
    header = noun.capitalize(), "Gets", "Could get", "Loss", "By taking"
    panel.html(table(header, rows or [("none", "", "", "", "")], "lrrrl", spare=3))
    worth, optimum = value_text(values[model.start]), value_text(best.values[model.start])
    if worst:
        say(
            view,
            f"From the start this policy is worth {worth}, and the best one {optimum}.",
            f"It loses most at <b>{state_name(model, worst[0])}</b>.",
        )
    else:
        say(
            view,
            f"This policy loses nothing in any {noun}. It is optimal, and worth {optimum} from the "
            "start. Choose another, or spoil your own by clicking the picture.",
        )


if __name__ == "__main__":
    show(lesson)
