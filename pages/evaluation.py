"""What a policy is worth: by simulation, by sweeps, and by a linear solve."""

from dataclasses import replace

import numpy as np
import streamlit as st

from mdp_core import evaluate_by_sweeps, evaluate_policy, listings, simulate
from mdp_core.arrays import Bools, Floats
from mdp_core.policies import Policy, marks
from mdp_core.simulation import Episodes, rollout
from mdp_ui import formulas, game, pickers, plot, url
from mdp_ui.arithmetic import best_names
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures.estimates import estimate_charts
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.studies import sampling
from mdp_ui.studies.rounds import ROUNDS_IF_ENDLESS, round_cap
from mdp_ui.text import action_name, fixed, signed, span, state_name, table, value_text

LONGEST_ROLLOUT = 50
TOLERANCES = {1e-1: "to 0.1", 1e-3: "to 0.001", 1e-5: "to 1e−5", 1e-9: "to 1e−9"}

lesson = Lesson(__file__)
setting, model, gamma, noun = lesson.setting, lesson.model, lesson.setting.gamma, lesson.world.noun


def choose_policy(default: str = "optimal") -> tuple[Policy, Bools | None]:
    """The policy, and the actions to draw for it: none if it chooses at random."""
    name, policy = pickers.policy_picker(lesson, default)
    if name == "own" and model.action_count.max() > pickers.BUTTONS:
        pickers.own_action_picker(lesson, policy)
    elif name == "own" and url.read("step", "", str) in ("", "loss"):
        st.html(f'<p class="note hint">Click a {noun} to change its action.</p>', width="content")
    return policy, None if name == "random" else marks(model, policy)


def on_click(state: int) -> None:
    if url.read("policy", "", str) == "own" and model.action_count.max() <= pickers.BUTTONS:
        pickers.set_own_action(lesson, state)
    else:
        lesson.pick_state(state)


def draw_again() -> None:
    url.put(seed=(lesson.seed + 1) % 10**6, move=None)


@lesson.step("One episode")
def episode() -> None:
    lesson.formula(formulas.RETURN)
    with st.container(horizontal=True):
        policy, actions = choose_policy()
        st.button("Again", on_click=draw_again)
    route = rollout(
        model, policy, lesson.seed, LONGEST_ROLLOUT if model.size <= 400 else 20, model.start
    )
    weighted = model.reward[route] * gamma ** np.arange(len(route))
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
            fixed(total),
        )
        for t, (o, total) in enumerate(zip(route, np.cumsum(weighted), strict=True))
    ]
    header, frames = ("t", "Move", "Reward", "γᵗ", "Return"), []
    for frame in game.route_frames(setting, route, 0, "The agent", actions=actions):
        shown = rows[: int(frame.at)][-7:]
        frames.append(replace(frame, aside=table(header, shown, "llrrr", [len(shown) - 1])))
    if not model.terminal[model.next_state[route[-1]]]:
        frames[-1] = replace(
            frames[-1], caption=f"{frames[-1].caption} It is <b>cut off</b> here, unfinished."
        )
    at = url.number("move", len(route), 0, 10**6)
    plot.play(
        "episode",
        plot.encode(frames),
        ["The policy, and the episode so far."],
        at,
        lambda move: url.put(move=move),
        on_click,
        spare=3,
    )
    lesson.explain(
        rf"""
        ## The value of a policy
        One episode, or **rollout**, gives one return, also called its **utility**. Another episode
        may give another. The **value** of a policy is the average over all the episodes that could
        happen:

        $$
        {formulas.MEAN_RETURN}
        $$

        To make a policy of your own, choose *Your own* and click a {noun} to change its action.
        """,
        code=[listings.rollout],
    )


def cut_off_report(played: Episodes, values: Floats) -> str:
    if not played.cut_off:
        return ""
    missing = float(np.mean(gamma**played.steps * values[played.last_state]))
    effect = f", which shifts the mean by {fixed(-missing)}" if np.isfinite(missing) else ""
    return f" <b>{played.cut_off:,} were cut off</b> at step {played.steps.max():,}{effect}."


@lesson.step("Many episodes")
def episodes() -> None:
    lesson.formula(r"\text{error} \approx \sigma / \sqrt{N}")
    with st.container(horizontal=True):
        policy, _ = choose_policy()
        sizes = {size: f"{size:,} episodes" for size in (20, sampling.EPISODES)}
        size = url.choice("Episodes", "episodes", sizes, label_visibility="collapsed")
        st.button("Again", on_click=draw_again)
    values, played = (
        evaluate_policy(model, gamma, policy),
        sampling.play(setting, policy, lesson.seed, size),
    )
    exact, running = float(values[model.start]), sampling.running_mean(played.returns)
    headings = ["The returns", "Their running mean", "Its error"]
    plot.show_row(
        "episodes", estimate_charts(played.returns, running, exact), headings, spare=3, headed=True
    )
    truth = (
        f"The exact value is {value_text(exact)}."
        if np.isfinite(exact)
        else "That estimates nothing: this policy may never end, and its true total is "
        f"<b>{fixed(exact)}</b>."
    )
    is_luck = np.ptp(played.returns) == 0 and not np.isclose(played.returns[0], exact, atol=1e-4)
    margin = (
        ". They were all alike, which gives no estimate of the error"
        if is_luck
        else f" ± {fixed(running.margin[-1])} (95% confidence)"
    )
    average = f"{size:,} episodes average <b>{fixed(running.mean[-1])}</b>"
    lesson.say(f"{average}{margin}. {truth}{cut_off_report(played, values)}")
    lesson.explain(
        r"""
        ## Monte Carlo evaluation
        The mean of $N$ returns is an estimate of the value. If the returns have standard deviation
        $\sigma$, its typical error is $\sigma / \sqrt{N}$: a straight line on log axes, and a slow
        one. Each further digit takes a hundred times as many episodes.

        The band is the 95% confidence interval. With few episodes it can be too narrow, because a
        rare disaster may not have happened yet. An episode that is cut off misses its later
        rewards, so the sentence above says when that happens, and by how much it moves the mean.
        """,
        code=[simulate],
    )


@lesson.step("The exact answer")
def exact() -> None:
    lesson.formula(formulas.POLICY_SWEEP)
    with st.container(horizontal=True, vertical_alignment="center"):
        policy, actions = choose_policy()
        st.html("Sweep from", width="content")
        initial = url.number_box(
            "Initial value",
            "initial",
            0,
            -1000,
            1000,
            step=10,
            width=100,
            label_visibility="collapsed",
        )
        tolerance = url.choice(
            "Tolerance",
            "tolerance",
            TOLERANCES,
            1e-5,
            menu=True,
            width=135,
            label_visibility="collapsed",
        )
    solved = evaluate_policy(model, gamma, policy)
    finite = bool(np.isfinite(solved).all())
    run = evaluate_by_sweeps(
        model, gamma, policy, tolerance, initial, round_cap(model) if finite else ROUNDS_IF_ENDLESS
    )
    scale, focus = scale_of(solved if finite else run.values), lesson.state()
    target = setting.draw(Scene(solved, scale=scale, actions=actions, focus=focus))
    wanted, frames = plot.thinned(run.rounds, model.size), []
    for number, values in enumerate(run.replay()):
        if number not in wanted:
            continue
        caption = (
            f"The start is at {value_text(values[model.start])}, against the exact "
            f"{value_text(solved[model.start])}."
        )
        if number:
            caption += f" The largest change in this sweep was {fixed(run.changes[number - 1])}"
            caption += (
                "."
                if number < run.rounds
                else verdict(run.converged, finite, np.abs(values - solved).max(), tolerance)
            )
        picture = setting.draw(Scene(values, scale=scale, actions=actions, focus=focus))
        frames.append(
            plot.Frame(
                number,
                f"Sweep {number} of {run.rounds}",
                [picture, target],
                caption,
                is_stop=number in (0, 1, 2, run.rounds),
            )
        )
    at = url.number("round", 0 if lesson.presenting else run.rounds, 0, 10**6)
    headings = ["By sweeps", "By a linear solve"]
    plot.play(
        "exact",
        plot.encode(frames),
        headings,
        at,
        lambda number: url.put(round=int(number)),
        on_click,
        spare=3,
        headed=True,
    )
    lesson.explain(
        rf"""
        ## Bootstrapping
        There is no need to sample if you know the probabilities. A return is one reward plus γ
        times the return from the next state. Averaging both sides gives

        $$
        {formulas.FIXED_POLICY}
        $$

        The right-hand side is called $Q(s, \pi(s))$: the worth of taking that action in that state.
        Working it out is a **backup**. **Bootstrapping** does a backup from the current
        guesses, and takes the result as the new guess. One **sweep** does that for every state. It
        stops when the largest change in any state, the $L_\infty$ distance, is below the tolerance.

        These are also just linear equations, one for each state, so they can be solved directly.
        """,
        code=[listings.policy_evaluation],
    )


def verdict(converged: bool, finite: bool, error: float, tolerance: float) -> str:
    if not finite:
        return ". The policy may never end, so at γ = 1 the sweeps never settle."
    if not converged:
        return ". The sweeps are cut off here, <b>not converged</b>."
    if gamma == 1 and error > max(1000 * tolerance, 0.5):
        return (
            f", so they stop, <b>{fixed(error)} off</b>. At γ = 1, a loop can keep a wrong guess "
            "alive."
        )
    return (
        ", so they stop. No value is off by more than "
        f"{fixed(error) if error > 1e-12 else 'rounding error'}."
    )


@lesson.step("Against the best")
def loss() -> None:
    lesson.formula(rf"\text{{loss}} = {formulas.V_STAR} - {formulas.V_PI}")
    with st.container(horizontal=True):
        policy, actions = choose_policy(default="random")
    best, values = setting.solution, evaluate_policy(model, gamma, policy)
    gap = best.values - values
    gap[np.abs(gap) <= 1e-9 * np.abs(best.values)] = 0
    worst = [
        state
        for state in np.argsort(-np.nan_to_num(gap, nan=np.inf), kind="stable")[:6].tolist()
        if gap[state] != 0
    ]
    picture, panel = st.columns(2, gap="medium")
    with picture:
        scene = Scene(gap, quantity="loss", actions=actions, focus=lesson.state())
        plot.show(
            "loss",
            setting.draw(scene),
            "How much the policy loses in each state.",
            on_click,
            spare=3,
        )
    rows = [
        (
            state_name(model, s, 14),
            fixed(values[s]),
            fixed(best.values[s]),
            f"<b>{fixed(gap[s])}</b>",
            best_names(model, best.best, s, "or", 2),
        )
        for s in worst
    ]
    rows = rows or [("none", "", "", "", "")]
    panel.html(
        table((noun.capitalize(), "Gets", "Could get", "Loss", "By taking"), rows, "lrrrl", spare=3)
    )
    if worst:
        lesson.say(
            f"From the start this policy is worth {value_text(values[model.start])}, and the best "
            f"one {value_text(best.values[model.start])}. It loses most at "
            f"<b>{state_name(model, worst[0])}</b>."
        )
    else:
        lesson.say(
            f"This policy loses nothing in any {noun}. It is optimal, and worth "
            f"{value_text(best.values[model.start])} from the start."
        )
    lesson.explain(
        """
        ## One policy is best everywhere
        No loss is ever negative: there is a single policy that is at least as good as every other,
        from every state at once. Its values are written $V^*$, and the next lessons find them.

        A state can show a loss though its own action is right. A mistake is paid for in every state
        that may lead to it.
        """
    )


lesson.show(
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
        "Spoil one action of the best policy": {
            "world": "cliff",
            "step": "loss",
            "policy": "own",
            "own": "15.1",
        },
    },
    question=Question(
        "With γ below 1, you start the sweeps from 100 instead of 0. What changes?",
        ["The values that they settle on", "How long they take", "Both"],
        right=1,
        why="Each sweep multiplies what is left of the first guess by γ, so the guess fades away. "
        "It changes the journey and not the destination.",
    ),
)
