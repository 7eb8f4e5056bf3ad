"""Policy iteration: evaluate, improve, repeat."""

import math
from collections import Counter
from itertools import islice

import numpy as np
import streamlit as st

from mdp_core import listings, q_values
from mdp_core.bellman import best_of
from mdp_core.policies import chosen_by, marks
from mdp_ui import formulas, plot, url
from mdp_ui.cache import cached
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import RIVAL, VALUE
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.setting import Setting
from mdp_ui.studies.rounds import EVALUATION_TOLERANCE, Improvement, improvement, iterate_values
from mdp_ui.text import as_markdown, count, fixed, span, superscript, table, value_text

lesson = Lesson(__file__)
setting, model, noun = lesson.setting, lesson.model, lesson.world.noun


def starting_seed() -> int | None:
    firsts = set(model.pair_action[model.first_pair[model.live]].tolist())
    first = as_markdown(model.actions[min(firsts)]) if len(firsts) == 1 else "the first action"
    options = {"first": f"Start from {first} everywhere", "random": "Start from a random policy"}
    return (
        lesson.seed
        if url.choice("Start from", "from", options, label_visibility="collapsed") == "random"
        else None
    )


def table_rows(run: Improvement) -> list[tuple[int, str, str, str]]:
    return [
        (
            number,
            span("value", fixed(done.values[model.start])),
            f"{np.count_nonzero(done.improved != done.policy):,}",
            f"{sweeps:,}"
            if sweeps
            else f"over {run.cap:,}"
            if np.isfinite(done.values).all()
            else "endless",
        )
        for number, (done, sweeps) in enumerate(zip(run.history, run.sweeps, strict=True), 1)
    ]


HEADER = ("Round", "Start value", "Actions changed", "Sweeps")


@cached
def film(setting: Setting, seed: int | None, focus: int) -> bytes:
    run = improvement(setting, seed)
    rows, scale, last = table_rows(run), scale_of(run.history[-1].values), len(run.history)
    frames = []
    for number in sorted(
        {
            1,
            last,
            *np.linspace(1, last, 24 if model.size <= 400 else 10).round().astype(int).tolist(),
        }
    ):
        policy, values, improved = run.history[number - 1]
        changed = np.flatnonzero(improved != policy).tolist()
        evaluated = (
            "<b>Evaluate.</b> Followed exactly, these actions make the start worth "
            f"{value_text(values[model.start])}."
        )
        if not np.isfinite(values).all():
            evaluated += (
                f" From some {noun}s they never end the episode, so at γ = 1 those have no finite "
                "value."
            )
        outcome = (
            f"With these values, a better action turns up in <b>{count(len(changed), noun)}</b> "
            "(outlined)."
            if changed
            else (
                f"No {noun} has a better action, so this policy is <b>optimal</b>. It took "
                f"{count(last, 'round')}."
            )
        )
        halves = (
            (
                "evaluate",
                policy,
                list[int](),
                evaluated,
                (*rows[number - 1][:2], "", rows[number - 1][3]),
            ),
            ("improve", improved, changed, f"<b>Improve.</b> {outcome}", rows[number - 1]),
        )
        for half, (verb, shown, outlined, caption, row) in enumerate(halves):
            scene = Scene(
                values, scale=scale, actions=marks(model, shown), selected=outlined, focus=focus
            )
            earlier = rows[max(number - 12, 0) : number - 1]
            later = [[span("later", str(cell)) for cell in row] for row in rows[number:][:8]]
            aside = table(HEADER, [*earlier, row, *later], "lrrr", [len(earlier)])
            is_stop = number <= 2 or number == last
            frames.append(
                plot.Frame(
                    number + half / 2,
                    f"Round {number}: {verb}",
                    [setting.draw(scene)],
                    caption,
                    aside,
                    is_stop,
                )
            )
    return plot.encode(frames)


@lesson.step("Evaluate and improve")
def rounds() -> None:
    lesson.formula(formulas.IMPROVEMENT)
    seed, at = starting_seed(), url.number("round", 1.0, 1, 10**6)
    alt = "The policy's actions and values at this round. Changed actions are outlined."
    plot.play(
        "rounds",
        film(setting, seed, lesson.state()),
        [alt],
        at,
        lambda place: url.put(round=place),
        lesson.pick_state,
        spare=3,
    )
    lesson.explain(
        rf"""
        ## The algorithm
        **Evaluate** the policy: find its values $V^\pi$ exactly. **Improve** it: in each state,
        switch to the action that looks best given those values, and keep the old one on a tie. Stop
        when nothing changes. The last column counts the sweeps that each evaluation would take
        instead of a linear solve, from zero down to a change of
        $10^{{{math.log10(EVALUATION_TOLERANCE):.0f}}}$.

        **The improvement theorem.** If $Q^\pi(s, \pi'(s)) \ge V^\pi(s)$ in every state, then
        $V^{{\pi'}}(s) \ge V^\pi(s)$ in every state. So no round makes any state worse, no policy
        comes up twice, and the rounds must end. When they do, the values satisfy the optimality
        equation.

        That argument needs $\gamma < 1$, or policies that end. At $\gamma = 1$, a state in which
        every action looks infinitely bad is pointed towards the nearest way out.
        """,
        proof=r"""
        Use $\pi'$ for one move and $\pi$ from then on. By the assumption, that is at least as good
        as $\pi$. But after that move you are in a state where the assumption holds again, so using
        $\pi'$ for two moves is at least as good as for one, and so on:

        $$
        V^\pi(s) \le \mathbb{E}[r_0 + \gamma V^\pi(s_1)]
        \le \mathbb{E}[r_0 + \gamma r_1 + \gamma^2 V^\pi(s_2)] \le \cdots \le V^{\pi'}(s)
        $$

        The last step holds because the term $\gamma^n V^\pi(s_n)$ fades to 0.
        """,
        code=[listings.policy_iteration, listings.policy_evaluation],
    )


def policy_count() -> str:
    """How many deterministic policies there are."""
    choices = Counter(model.action_count[model.live].tolist())
    choices.pop(1, None)
    digits = sum(states * math.log10(actions) for actions, states in choices.items())
    size = (
        f"{10**digits:,.0f}"
        if digits < 6
        else f"{10 ** (digits % 1):.1f} × 10{superscript(int(digits))}"
    )
    powers = [
        f"{actions}{superscript(states)}" for actions, states in choices.items() if states > 1
    ]
    return (
        f"{powers[0]} {'=' if digits < 6 else '≈'} {size}"
        if len(choices) == len(powers) == 1
        else size
    )


@lesson.step("Against value iteration")
def race() -> None:
    run = improvement(setting, starting_seed())
    rival = iterate_values(setting, EVALUATION_TOLERANCE)
    sweeps = sum(taken or run.cap for taken in run.sweeps)
    starts = [done.values[model.start] for done in run.history]
    shown = max(min(rival.rounds, 60), len(starts))
    rival_starts = [values[model.start] for values in islice(rival.replay(), shown + 1)]
    traces = [
        charts.line(np.arange(len(rival_starts)), rival_starts, RIVAL, "value iteration", "dash"),
        charts.line(
            np.arange(1, len(starts) + 1), starts, VALUE, "policy iteration", mode="lines+markers"
        ),
    ]
    picture, panel = st.columns(2, gap="medium")
    with picture:
        x = charts.axis("round", range=[0, shown + 0.5])
        plot.show(
            "race",
            charts.chart(traces, x, charts.axis("start value")),
            "The start value by round, for both algorithms.",
            spare=3,
        )
    panel.html(table(HEADER, table_rows(run), "lrrr", spare=3))

    q = q_values(model, setting.gamma, rival.values)
    agree = np.allclose(
        chosen_by(model, q, run.history[-1].policy), best_of(model, q), rtol=1e-7, atol=1e-7
    )
    verdict = (
        "Both reach the same policy, ties apart."
        if agree
        else "Value iteration has not reached that policy yet."
    )
    work = f"that many linear solves, or {'over ' * (None in run.sweeps)}{count(sweeps, 'sweep')}"
    if not all(np.isfinite(done.values).all() for done in run.history):
        work = "sweeps alone would never finish evaluating a policy that doesn't end"
    lesson.say(
        f"Out of <b>{policy_count()}</b> policies, it finds a best one in "
        f"<b>{count(len(starts), 'round')}</b>: {work}. To the same tolerance, value iteration "
        f"takes {'over ' * (not rival.converged)}<b>{count(rival.rounds, 'sweep')}</b>. {verdict}"
    )
    lesson.explain(
        """
        ## Few rounds, but dear ones
        A round of value iteration is one sweep over every action. A round of policy iteration holds
        a whole evaluation: one linear solve, or many sweeps, though each looks at only one action
        in each state. Which is quicker depends on the world.

        Large solvers often take the middle way, **modified policy iteration**: a handful of sweeps
        in place of the full evaluation, then an improvement.
        """
    )


lesson.show(
    "Can you improve a policy directly?",
    "Start with any policy. Work out what it is worth, switch to whatever then looks better, and "
    "repeat.",
    tries={
        "Start from a random policy": {"from": "random", "seed": lesson.seed % 1000 + 1},
        "Start from one that never ends": {"world": "corners"},
        "Race a very patient forester": {
            "world": "forest",
            "gamma": 0.99,
            "step": "race",
            "from": "random",
            "seed": 1,
        },
    },
    question=Question(
        "Can policy iteration get stuck on a policy that is good, but not the best?",
        ["Yes, like any hill climbing", "Only from a bad start", "No"],
        right=2,
        why="If no single action can be improved, the values satisfy the optimality equation, and "
        "with γ below 1 that has just one solution. There are no local optima.",
    ),
)
