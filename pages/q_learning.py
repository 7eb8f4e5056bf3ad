"""Q-learning: acting well without being told the rules."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
import streamlit as st

from mdp_core import MDPError, evaluate_policy, listings, q_learning
from mdp_core.bellman import best_of, first_best
from mdp_core.policies import marks
from mdp_core.q_learning import Training
from mdp_core.simulation import sample_outcomes
from mdp_ui import formulas, pickers, plot, url
from mdp_ui.arithmetic import bracket, written_sum
from mdp_ui.cache import cached
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, REWARD, VALUE
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.setting import Setting
from mdp_ui.text import action_name, count, fixed, short, state_name, table, value_text

ALPHA, EPSILON, EPISODES = 0.2, 0.5, 3000
MOST_SAMPLES = 1000

lesson = Lesson(__file__)
setting, model, gamma = lesson.setting, lesson.model, lesson.setting.gamma


def step_size() -> float:
    return url.slider("Step size α", "alpha", ALPHA, 0.01, 1.0, 0.01)


@lesson.step("One update")
def update() -> None:
    lesson.formula(formulas.Q_UPDATE)
    values, samples = setting.solution.values, url.number("samples", 1, 1, MOST_SAMPLES)
    panel, picture = st.columns(2, gap="medium")
    with picture:
        alpha = step_size()
    with panel:
        pair = pickers.example_pair(lesson)
        outcomes = sample_outcomes(model, pair, samples, lesson.seed)
        landings = model.next_state[outcomes]
        targets = model.reward[outcomes] + gamma * values[landings]
        estimates = list(
            accumulate(targets.tolist(), lambda q, target: q + alpha * (target - q), initial=0.0)
        )
        old, exact = fixed(estimates[-2]), setting.solution.q[pair]
        target = bracket(model.reward[outcomes[-1]], gamma, fixed(values[landings[-1]]))
        rows = [
            (
                "<b>Planning</b> averages every outcome",
                written_sum(model, gamma, values, pair),
                value_text(exact),
            ),
            (
                f"<b>Learning</b> sees one: {state_name(model, landings[-1], 14)}",
                target,
                fixed(targets[-1]),
            ),
            (
                "and moves part of the way",
                f"{old} + {short(alpha)} × ({fixed(targets[-1])} − "
                f"{old if estimates[-2] >= 0 else f'({old})'})",
                value_text(estimates[-1]),
            ),
        ]
        st.html(table(("Method", "Arithmetic", "Result"), rows, "llr", spare=6))
        with st.container(horizontal=True):
            for label, more in (("Sample again", 1), ("50 more", 50), ("Forget", -MOST_SAMPLES)):
                st.button(
                    label,
                    on_click=url.put,
                    kwargs={"samples": int(np.clip(samples + more, 1, MOST_SAMPLES))},
                )
    with picture:
        traces = [
            charts.dots(
                np.arange(1, samples + 1),
                targets,
                REWARD,
                9 if samples < 30 else 5,
                "sampled targets",
            ),
            charts.line(np.arange(samples + 1), estimates, ACCENT, "estimate of Q"),
        ]
        possible = [
            0,
            *(model.reward[o] + gamma * values[model.next_state[o]] for o in model.outcomes(pair)),
        ]
        room = 0.12 * np.ptp(possible) or 1
        y = charts.axis("Q", range=[min(possible) - room, max(possible) + room])
        rule = charts.rule(
            "y", exact, "exact backup ", VALUE, "dash", textposition="end", xanchor="right"
        )
        figure = charts.chart(
            traces, charts.axis("samples", range=[0, max(samples, 10) * 1.02]), y, [rule]
        )
        plot.show(
            "update",
            figure,
            "The estimate after each sample, wandering around the exact backup.",
            spare=4.6,
        )
    lesson.say(
        f"After {count(samples, 'sample')} of <b>{action_name(model, pair)}</b> at "
        f"<b>{state_name(model, model.pair_state[pair])}</b>, "
        f"the estimate is {value_text(estimates[-1])}. The exact backup, which needs the "
        f"probabilities, gives {value_text(exact)}."
    )
    lesson.explain(
        rf"""
        ## Planning and learning
        Until now we have been **planning**: we knew ${formulas.P}$ and could average over every
        outcome. A **learner** knows only what happened: it took $a$ in $s$, got $r$, and landed in
        $s'$.

        So it uses that one outcome in place of the average. The **target** $r + \gamma \max_{{a'}}
        Q(s', a')$ is right on average, because each outcome turns up as often as its probability
        says. Moving only a share α of the way to each target smooths the luck out. A small α is
        slow, and a large one never settles.

        To show this on its own, the next states here already have their true values. In real
        training those are estimates too.
        """
    )


class Regime(NamedTuple):
    """In the order of `q_learning`'s own arguments."""

    episodes: int
    alpha: float
    epsilon: float
    seed: int
    start_anywhere: bool


@cached
def train(setting: Setting, regime: Regime) -> Training:
    moments = np.geomspace(1, regime.episodes, 19 if model.size <= 400 else 10)
    return q_learning(setting.model, setting.gamma, *regime, snapshots=moments.astype(int).tolist())


@cached
def film(setting: Setting, regime: Regime, beside: str, focus: int) -> bytes:
    best, run = setting.solution, train(setting, regime)
    scale = scale_of(best.values)
    frames: list[plot.Frame] = []
    optimal = setting.draw(Scene(best.values, scale=scale, actions=best.best, focus=focus))
    for episodes, q, tries in zip(run.episodes, run.q, run.visits, strict=True):
        values, visits = best_of(model, q), np.bincount(model.pair_state, tries, model.size)
        policy = first_best(model, q)
        learned = setting.draw(
            Scene(values, scale=scale, actions=marks(model, policy), focus=focus)
        )
        other = (
            optimal
            if beside == "optimal"
            else setting.draw(Scene(visits.astype(float), "visits", focus=focus))
        )
        try:
            worth = value_text(evaluate_policy(model, gamma, policy)[model.start])
        except MDPError:
            worth = "too slow to end for an exact figure"
        worst = int(np.abs(values - best.values).argmax())
        caption = (
            f"From the start, the learned policy is worth {worth}, and the best "
            f"{value_text(setting.start_value)}. "
            f"The value furthest from V* is at <b>{state_name(model, worst)}</b>: off by "
            f"{fixed(abs(values[worst] - best.values[worst]))}, after "
            f"<b>{count(int(visits[worst]), 'visit')}</b>."
        )
        is_stop = len(frames) % 6 == 0 or episodes == run.episodes[-1]
        frames.append(
            plot.Frame(
                episodes, count(episodes, "episode"), [learned, other], caption, is_stop=is_stop
            )
        )
    return plot.encode(frames)


@lesson.step("Training")
def training() -> None:
    with (
        lesson.beside_steps,
        st.container(horizontal=True, vertical_alignment="center", width="content"),
    ):
        anywhere = url.toggle("Start anywhere", "anywhere", True)
        views = {"optimal": "Beside V\\*", "visits": "Beside visits"}
        beside = url.choice("Compare with", "beside", views, label_visibility="collapsed")
    with st.container(horizontal=True, gap="large"):
        epsilon = url.slider("Exploration ε", "epsilon", EPSILON, 0.0, 1.0, 0.05)
        alpha = step_size()
        episodes = url.slider("Episodes", "episodes", EPISODES, 100, 10_000, 100)
    headings = ["Learned", "Optimal" if beside == "optimal" else "Visits"]
    frames = film(
        setting, Regime(episodes, alpha, epsilon, lesson.seed, anywhere), beside, lesson.state()
    )
    at = url.number("episode", 0 if lesson.presenting else episodes, 0, 10**6)
    plot.play(
        "training",
        frames,
        headings,
        at,
        lambda n: url.put(episode=None if n == episodes and not lesson.presenting else int(n)),
        lesson.pick_state,
        spare=4.4,
        headed=True,
    )
    lesson.explain(
        """
        ## You learn only about what you try
        The learner starts with every Q at 0. At each move it explores with probability ε, taking
        any action at random, and otherwise takes the one that it thinks best. The step size falls
        steadily from α to 0 over the training, and an episode is stopped after 50 moves.

        Its values tend to be poorest where it has seldom been: compare them with the visits.
        Beginning each episode in a random state spreads the visits out. Without that, it may find a
        small prize and never look further. This is the dilemma of **exploration and exploitation**.

        If every action is tried without end in every state, α shrinks at a suitable rate, and γ is
        below 1 (or every episode ends), Q-learning converges to $Q^*$. It never needs the
        probabilities.
        """,
        code=[listings.q_learning],
    )


@lesson.step("The whole course")
def summary() -> None:
    methods = [
        ("What a policy is worth", "Policy evaluation", "Monte Carlo"),
        ("The best policy", "Value or policy iteration", "Q-learning"),
    ]
    uses = [
        ("Robots", "position and speed", "motor commands", "progress, less energy"),
        ("Inventory", "stock on hand", "how much to order", "sales, less storage"),
        ("Recommendation", "a person's history", "what to show next", "their satisfaction"),
        ("Language models", "the text so far", "the next token", "a score for the answer"),
    ]
    st.html(table(("To find", "If you know the rules", "If you can only try"), methods))
    st.html(table(("Used in", "State", "Action", "Reward"), uses))
    lesson.say(
        "One idea runs through it all: <b>value now = reward + γ × value next</b>, averaged over "
        "luck and maximised over choice.",
        secret=False,
    )
    lesson.explain(
        """
        ## Where this leads
        Real problems have too many states for a table, so a neural network stands in for $Q$ or for
        the policy. The update is still built on the Bellman equation, and the old warning still
        holds: the agent will optimise the reward that you wrote, not the one that you meant.
        """
    )


lesson.show(
    "What if nobody tells you the rules?",
    "Without the probabilities, you can't work out a backup. But you can act, see what happens, "
    "and adjust.",
    tries={
        "Never explore": {"world": "cliff", "step": "training", "epsilon": 0, "anywhere": False},
        "See where it has been": {"step": "training", "beside": "visits", "anywhere": False},
        "Believe only the last sample": {"alpha": 1, "samples": 50},
    },
    question=Question(
        "A learner always takes the action that it currently thinks best. Will it find the best "
        "policy?",
        ["Yes, given enough episodes", "Not necessarily"],
        right=1,
        why=(
            "An action that looks poor is never tried again, so a wrong estimate of it is never "
            "corrected."
        ),
    ),
)
