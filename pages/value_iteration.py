"""Value iteration, round by round, and why it converges."""

import numpy as np
import streamlit as st

from mdp_core import listings
from mdp_ui import formulas, plot, url
from mdp_ui.arithmetic import best_names
from mdp_ui.cache import cached
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, INK, RIVAL, VALUE
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.setting import Setting
from mdp_ui.studies.rounds import TOLERANCE, Convergence, convergence
from mdp_ui.text import count, fixed, listed, short, span, state_name, table, value_text

TOLERANCES = {1e-2: "0.01", 1e-4: "0.0001", TOLERANCE: "1e−6", 1e-9: "1e−9"}
TABLE_ROWS = 7

lesson = Lesson(__file__)
setting, model, gamma = lesson.setting, lesson.model, lesson.setting.gamma


def followed() -> tuple[int, ...]:
    def parse(text: str) -> tuple[int, ...]:
        states = tuple(int(state) for state in text.split("-"))[:3]
        if not np.isin(states, model.live).all():
            raise ValueError(text)
        return states

    usual = [model.index.get(name, -1) for name in lesson.world.followed]
    usual = [state for state in usual if state in model.live]
    return url.read(
        "follow", tuple(usual or dict.fromkeys([model.start, int(model.live[-1])])), parse
    )


def follow(state: int) -> None:
    """A click adds a state to the table, pushing out the oldest, or takes it off."""
    now = followed()
    states = (
        [s for s in now if s != state]
        if state in now and len(now) > 1
        else [*now, state][-max(len(now), 2) :]
    )
    url.put(follow="-".join(map(str, dict.fromkeys(states))))


def ending(run: Convergence, tolerance: float) -> str:
    if run.errors is None:
        return (
            "At γ = 1 the rewards here never stop, so the values never settle. Lower γ to see "
            "them converge."
        )
    error = (
        "The values end within "
        f"{fixed(run.errors[-1], 2) if run.errors[-1] > 1e-12 else 'rounding error'} of V*."
    )
    if not run.converged:
        return f"It is cut off after {count(run.rounds, 'round')}, <b>not converged</b>. {error}"
    return (
        f"It stops at <b>round {run.rounds}</b>, where the change falls below "
        f"{TOLERANCES[tolerance]}. {error}"
    )


def caption(run: Convergence, number: int, states: tuple[int, ...]) -> str:
    if number == 0:
        return (
            "Every value starts at 0. Each round then backs up every state, from the values of "
            "the round before."
        )
    values, best = run.kept[number]
    if number == run.rounds:
        return f"{ending(run, TOLERANCE)} The start is at {value_text(values[model.start])}."
    sentence = (
        f"Round {number} changes no value by more than <b>{fixed(run.changes[number - 1])}</b>, "
        f"and puts the start at {value_text(values[model.start])}."
    )
    if number > 1 and number - 1 in run.kept:
        before = run.kept[number - 1][1]
        flips = [
            f"from {old} to <b>{new}</b> at {state_name(model, state)}"
            for state in states
            if (old := best_names(model, before, state, "or", 3))
            != (new := best_names(model, best, state, "or", 3))
        ]
        sentence += f" The best action flips {listed(flips[:2])}." * bool(flips)
    if number >= run.settled:
        sentence += f" After round {run.settled} the best actions never change again."
    return sentence


@cached
def film(setting: Setting, states: tuple[int, ...]) -> bytes:
    run = convergence(setting)
    scale = max(scale_of(values) for values, _ in run.kept.values())
    header = ["Round", *(state_name(model, state, 14) for state in states)]
    rows, frames = [], []
    for number, (values, best) in run.kept.items():
        moves = [best_names(model, best, state, "or", 2) for state in states]
        separator = "<br>" if len(states) > 2 else "&ensp;"
        cells = (
            f"{span('value', fixed(values[s]))}{separator}{move}"
            for s, move in zip(states, moves, strict=True)
        )
        rows.append([number, *cells])
        shown = rows[-(TABLE_ROWS if len(states) <= 2 else 4) :]
        figure = setting.draw(
            Scene(values, scale=scale, actions=best, selected=states, focus=states[-1])
        )
        aside = table(header, shown, marked=[len(shown) - 1])
        is_stop = number in (0, 1, 2, 3, run.settled, run.rounds)
        frames.append(
            plot.Frame(
                number,
                f"Round {number} of {run.rounds}",
                [figure],
                caption(run, number, states),
                aside,
                is_stop,
            )
        )
    return plot.encode(frames)


@lesson.step("Round by round")
def rounds() -> None:
    lesson.formula(formulas.VALUE_SWEEP)
    at = url.number("round", 0 if lesson.presenting else 3, 0, 10**6)
    alt = "Values and best actions at this round. The table beside it follows the outlined states."
    plot.play(
        "rounds",
        film(setting, followed()),
        [alt],
        at,
        lambda number: url.put(round=int(number)),
        follow,
    )
    lesson.explain(
        r"""
        ## The algorithm
        The Bellman equation has $V^*$ on both sides. **Value iteration** puts a guess on the right,
        and takes what comes out on the left as the next guess. It stops when no value changes by as
        much as a tolerance.

        From a guess of 0, the numbers have a meaning all along: $V_k(s)$ is the best return that
        you can expect if the game is stopped after $k$ moves. So news of a reward spreads by one
        move each round, and a best action can flip when a larger prize comes into view.
        """,
        code=[listings.value_iteration],
    )


def curves(run: Convergence, discount: float, colour: str, with_error: bool) -> list[charts.Trace]:
    numbers = np.arange(1, run.rounds + 1)
    places = np.unique(np.geomspace(1, 4000, 60).round())
    bound = (model.reward_bound * discount ** (places - 1)).clip(1e-300)
    traces = [
        charts.line(numbers, run.changes.clip(1e-300), colour, f"change, γ = {short(discount)}"),
        charts.line(
            places, bound, colour, f"{short(model.reward_bound)} · {short(discount)}ᵏ", "dash", 1.5
        ),
    ]
    if with_error and run.errors is not None:
        traces.append(charts.line(numbers, run.errors.clip(1e-300), colour, "true error", "dot"))
    return traces


@lesson.step("Convergence")
def converge() -> None:
    lesson.formula(formulas.CHANGE_BOUND)
    picture, panel = st.columns([3, 1], gap="medium")
    with panel:
        other = url.slider(
            "Compare with γ =", "other", 0.99 if gamma != 0.99 else 0.9, 0.0, 1.0, 0.01
        )
        tolerance = url.choice("Tolerance", "tolerance", TOLERANCES, TOLERANCE, menu=True)
        with_error = url.toggle("Show the true error", "error")
    run, second = convergence(setting, tolerance), convergence(setting.but(gamma=other), tolerance)
    traces = curves(run, gamma, VALUE, with_error) + curves(second, other, RIVAL, with_error)
    for shown, colour in ((run, VALUE), (second, RIVAL)):
        if shown.converged:
            end = charts.dots([shown.rounds], [tolerance], colour, 11)
            place = "bottom left" if shown.rounds == min(run.rounds, second.rounds) else "top right"
            words = charts.labels([shown.rounds], [tolerance], [shown.rounds], colour, at=place)
            traces.append(end | words | {"mode": "markers+text"})
    longest = max(run.rounds, second.rounds, 5) * 1.08
    side = "left" if run.settled < longest / 2 else "right"
    rules = [
        charts.rule("y", tolerance, " tolerance", INK),
        charts.rule("x", run.settled, " last policy change ", ACCENT, xanchor=side),
    ]
    top = (
        np.log10(
            max(
                model.reward_bound,
                tolerance,
                *(run.errors[:1] if with_error and run.errors is not None else ()),
            )
        )
        + 1
    )
    y = charts.axis("largest change", range=[np.log10(tolerance) - 1.6, top], **charts.LOG)
    with picture:
        figure = charts.chart(traces, charts.axis("round (k + 1)", range=[0, longest]), y, rules)
        plot.show(
            "converge",
            figure,
            "The largest change in each round on a log scale, for two discounts, each under its "
            "bound.",
        )

    compared = (
        f"At γ = {short(other)} it takes {count(second.rounds, 'round')}."
        if second.converged
        else f"At γ = {short(other)} it is still going at round {second.rounds:,}."
    )
    warning = " At γ = 1 the bound is flat, and promises nothing." * (1 in (gamma, other))
    lesson.say(
        f"{ending(run, tolerance)} The policy last changed in <b>round {run.settled}</b>. "
        f"{compared}{warning}"
    )
    lesson.explain(
        rf"""
        ## Each round is a contraction
        Measure the distance between two sets of values by their largest difference in any state,
        $\|U - V\|$. One round of backups, $B$, leaves any two at most γ times as far apart:

        $$
        \|BU - BV\| \le \gamma\,\|U - V\|
        $$

        So each round's change is at most γ times the one before. From a guess of 0 the first change
        is at most ${formulas.R_MAX}$, which gives the dashed lines. The **true error** is a
        different curve, but it shrinks by the same rule: $\|V_k - V^*\| \le \gamma^k\,\|V_0 -
        V^*\|$.

        When $\gamma < 1$, this holds from any first guess, so the guess changes the time taken and
        never the answer. A curve may fall much faster than its bound when episodes end quickly.
        When $\gamma = 1$, only the ending of episodes can make it converge.
        """,
        proof=r"""
        Take any state and action. The two backups have the same rewards, so they differ by
        $\gamma \sum_{s'} P(s' \mid s, a)\,[U(s') - V(s')]$. That is γ times an average of
        differences, and an average is never larger than the largest, $\|U - V\|$.

        If no action's Q differs by more than that, neither does the largest Q. Put $U = V_k$ and
        $V = V_{k-1}$ for the bound on the change. Put $V = V^*$, which a backup leaves as it is,
        for the bound on the error.
        """,
    )


lesson.show(
    "How do you find the values?",
    "Start from zero and apply the Bellman equation over and over. Press play, or click a "
    f"{lesson.world.noun} to follow it.",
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
