"""The flaky tram: a shortest-path problem that can fail."""

import textwrap

import numpy as np
import streamlit as st

from mdp_core import evaluate_by_sweeps, evaluate_policy
from mdp_core.policy_evaluation import policy_sweeps
from mdp_core.value_iteration import value_sweeps
from mdp_ui import formulas, game, plot, url
from mdp_ui.lesson import Lesson, Question, source
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, MUTED, RIVAL, VALUE
from mdp_ui.pictures.scene import Scene
from mdp_ui.studies import behaviour, routes
from mdp_ui.studies.rounds import iterate_values, round_cap
from mdp_ui.text import count, escape, figures, fixed, listed, short, span, table, value_text

LECTURE_TOLERANCE = 1e-5

lesson = Lesson(__file__, world=lambda worlds: worlds["tram"])
setting, model, gamma = lesson.setting, lesson.model, lesson.setting.gamma
failure, stops = setting.parameters.values()
# Rewards are minutes only if none of them is discounted.
CAVEAT = " With γ below 1, later minutes count for less." * (gamma < 1)
policies = {name: make(model) for name, make in lesson.world.policies.items()}


@lesson.step("Let it fail")
def fail() -> None:
    settings = setting.but(failure=0), setting
    pictures = [
        s.draw(Scene(s.solution.values, route=routes.optimal_fate(s).route)) for s in settings
    ]
    headings = ["A reliable tram", f"A tram that fails with probability {short(failure)}"]
    plot.show_row("fail", pictures, headings, headed=True)
    reliable, flaky = (
        f"<b>{behaviour.behaviour(s)}</b>, for {value_text(s.start_value)}" for s in settings
    )
    lesson.say(
        f"With a reliable tram the best route {reliable}. With yours, the best policy {flaky} on "
        f"average.{CAVEAT}"
    )
    lesson.explain(
        f"""
        ## From search to an MDP
        Walking from stop $i$ to $i + 1$ takes 1 minute. The tram from $i$ to $2i$ takes 2. If it
        always runs, this is a shortest-path problem, and any search algorithm will do.

        To make it an MDP, write each **cost as a negative reward**, so that at γ = 1 the least time
        is the greatest return. Then let the tram fail: you lose the 2 minutes and stay where you
        are. Each action now has a list of outcomes, and its probabilities must sum to 1.

        | Action | Leads to | Probability | Reward |
        |---|---|---|---|
        | walk | $i + 1$ | 1 | −1 |
        | tram | $2i$ | {short(1 - failure)} | −2 |
        | tram | $i$ | {short(failure)} | −2 |
        """
    )


@lesson.step("Ride it")
def ride() -> None:
    game.play(lesson, aside=f'<p class="note rules">{setting.rules}</p>')


@lesson.step("Where it pays")
def where() -> None:
    solution = setting.solution
    offered = np.flatnonzero(model.action_count == 2)
    walk, tram = (solution.q[model.first_pair[offered] + action] for action in (0, 1))
    walks, rides = (solution.best[model.first_pair[offered] + action] for action in (0, 1))
    picture, panel = st.columns([6, 5], gap="medium")
    with picture:
        bars = charts.bars(
            offered + 1, tram - walk, np.where(rides, ACCENT, MUTED).tolist(), "gain"
        )
        x = charts.axis("stop", dtick=1 if len(offered) <= 12 else 5)
        plot.show(
            "where",
            charts.chart([bars], x, charts.axis("Q(tram) − Q(walk)")),
            "What the tram gains over walking, at each stop.",
        )
    worths = [
        (name, evaluate_policy(model, gamma, policy)[model.start])
        for name, policy in policies.items()
    ]
    rows = [
        (
            stop + 1,
            fixed(w),
            fixed(t),
            span("secret", "either" if both else "tram" if rode else "walk"),
        )
        for stop, w, t, rode, both in zip(offered, walk, tram, rides, walks & rides, strict=True)
    ]
    with panel:
        st.html(
            figures(
                (name, fixed(value, 2))
                for name, value in [*worths, ("Optimal", setting.start_value)]
            )
        )
        st.html(
            table(
                ("Stop", "Q(walk)", "Q(tram)", "Best"),
                rows,
                "lrrr",
                np.flatnonzero(rides).tolist(),
                spare=4.5,
            )
        )
    paying = [str(stop + 1) for stop in offered[rides & ~walks]]
    where_it_pays = (
        f"only at <b>stop{'s' * (len(paying) > 1)} {listed(paying)}</b>"
        if paying
        else "<b>nowhere</b>"
    )
    lesson.say(
        f"The tram beats walking {where_it_pays}. A ride takes 2 / {short(1 - failure)} = "
        f"<b>{fixed(2 / (1 - failure), 2)}</b> minutes on average, counting its failures.{CAVEAT}"
    )
    lesson.explain(
        """
        ## A good ride can spoil a better one
        At γ = 1, a ride from stop $i$ saves $i$ minutes of walking, so it can pay only where $i$ is
        more than the time that the ride takes. That is not enough, though. A ride may carry you
        past a stop with a better one. The Q-values count all of this, because each is the value of
        an action *and of playing well afterwards*.
        """
    )


@lesson.step("One line apart")
def algorithms() -> None:
    picture, panel = st.columns([3, 1], gap="medium")
    with panel:
        initial = url.slider("Initial value", "initial", -100, -200, 100, 10)
    evaluation = evaluate_by_sweeps(
        model, gamma, policies["Tram if offered"], LECTURE_TOLERANCE, initial, round_cap(model)
    )
    runs = {
        "evaluating “tram if offered”": evaluation,
        "value iteration": iterate_values(setting, LECTURE_TOLERANCE, initial),
    }
    traces = [
        charts.line(
            np.arange(run.rounds + 1),
            [values[model.start] for values in run.replay()],
            colour,
            name,
            dash,
        )
        for (name, run), colour, dash in zip(
            runs.items(), (RIVAL, VALUE), ("dash", "solid"), strict=True
        )
    ]
    with picture:
        figure = charts.chart(traces, charts.axis("sweep"), charts.axis("V(stop 1)"))
        plot.show(
            "algorithms",
            figure,
            "The value of the first stop after each sweep, for both algorithms.",
            spare=8.5,
        )
    bodies = [
        textwrap.dedent(source(f).partition(":\n")[2]).splitlines()
        for f in (policy_sweeps, value_sweeps)
    ]
    for column, title, lines, others in zip(
        st.columns(2), ("Policy evaluation", "Value iteration"), bodies, bodies[::-1], strict=True
    ):
        marked = (
            escape(line) if line in others else f"<mark>{escape(line)}</mark>" for line in lines
        )
        column.html(f'<p class="source"><b># {title}</b><br>{"<br>".join(marked)}</p>')
    results = [
        f"{name} {'stops' if run.converged else 'is cut off'} after "
        f"<b>{count(run.rounds, 'sweep')}</b>, at {value_text(run.values[model.start])}"
        for name, run in runs.items()
    ]
    lesson.say(
        f"From {short(initial)}, and to a change of {LECTURE_TOLERANCE:.5f}, {results[0]}. "
        f"{results[1].capitalize()}."
    )
    lesson.explain(
        rf"""
        ## The only difference
        Both algorithms work out the Q-value of every action from the current values. Policy
        evaluation then keeps the Q of the policy's action, ${formulas.POLICY_SWEEP}$. Value
        iteration keeps the largest. That is the real source of both, above.

        At the default settings this is the run from Stanford's CS221 lecture. The lecture numbers
        its sweeps from 0, so it reports one fewer.
        """
    )


lesson.show(
    "Walk, or wait for the tram?",
    f"Get from stop 1 to stop {stops}. Walking gains one stop in a minute. The tram doubles your "
    "stop in two, unless it fails.",
    tries={
        "Make the tram just not worth it": {"step": "where", "failure": 0.6},
        "Go to stop 100": {"step": "where", "stops": 100},
        "Start the sweeps from zero": {"step": "algorithms", "initial": 0},
    },
    question=Question(
        "The tram was your best action, and it has just failed three times. What is best now?",
        ["Give up and walk", "Try the tram again"],
        right=1,
        why="The lost minutes are gone whatever you do. You are at the same stop with the same "
        "chances, so the same action is best.",
    ),
)
