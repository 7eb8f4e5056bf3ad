"""What an action can lead to, and the five parts of an MDP."""

import numpy as np
import streamlit as st

from mdp_core import MDP
from mdp_core.simulation import sample_outcomes
from mdp_ui import formulas, pickers, plot, url
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures.scene import Scene
from mdp_ui.text import (
    action_name,
    count,
    escape,
    fixed,
    listed,
    short,
    signed,
    span,
    state_name,
    table,
)

MOST_ROWS = 30
MANY = 1000

lesson = Lesson(__file__)
setting, model, world = lesson.setting, lesson.model, lesson.world


def sample(times: int) -> None:
    url.put(samples=times, draw=url.number("draw", 0, 0, 10**6) + 1)


def expected_reward_sum(outcomes: range) -> str:
    products = [
        span(
            "term",
            f"{span('probability', short(model.probability[o]))} × "
            f"{span('reward', short(model.reward[o]))}",
        )
        for o in outcomes[:6]
    ]
    return " + ".join(products + ["…"] * (len(outcomes) > 6))


@lesson.step("One move")
def move() -> None:
    lesson.formula(formulas.EXPECTED_REWARD)
    picture, panel = st.columns(2, gap="medium")
    with panel:
        pair = pickers.example_pair(lesson)
        state, outcomes = int(model.pair_state[pair]), model.outcomes(pair)
        times = url.option("samples", (0, 1, MANY), 0)
        drawn = sample_outcomes(model, pair, times, [lesson.seed, url.number("draw", 0, 0, 10**6)])
        rows = [
            (
                state_name(model, model.next_state[o])
                + " (stays)" * bool(model.next_state[o] == state),
                span("probability", short(model.probability[o])),
                span("reward", signed(model.reward[o])),
                f"{np.count_nonzero(drawn == o):,}" if times else "–",
            )
            for o in outcomes[:MOST_ROWS]
        ]
        if len(outcomes) > MOST_ROWS:
            rest = model.probability[outcomes[MOST_ROWS] : outcomes.stop].sum()
            rows.append((f"{len(outcomes) - MOST_ROWS:,} others", short(rest), "", ""))
        total = model.probability[outcomes.start : outcomes.stop].sum()
        rows.append(("<b>Total</b>", f"<b>{short(total)}</b>", "", f"{times:,}" if times else "–"))
        st.html(table(("Lands in", "Probability", "Reward", "Sampled"), rows, "lrrr", spare=7))
        with st.container(horizontal=True):
            st.button("Sample once", on_click=sample, args=(1,))
            st.button(f"Sample {MANY:,} times", on_click=sample, args=(MANY,))

    chances = np.bincount(model.next_state[outcomes], model.probability[outcomes])
    scene = Scene(
        chances={int(s): float(chances[s]) for s in np.flatnonzero(chances)},
        actions=np.arange(model.pair_count) == pair,
        selected=[state],
        focus=state,
        route=drawn.tolist() if times == 1 else (),
    )
    what = f"<b>{action_name(model, pair)}</b> from <b>{state_name(model, state)}</b>"
    with picture:
        plot.show(
            "move",
            setting.draw(scene),
            f"Where {what} may land, as listed in the table.",
            lesson.pick_state,
        )

    sentence = (
        f"The expected reward of {what} is {expected_reward_sum(outcomes)} = "
        f"<b>{short(model.expected_reward[pair])}</b>."
    )
    if times == 1:
        landing = state_name(model, model.next_state[drawn[0]])
        sentence += f" This time it landed in {landing} and paid {signed(model.reward[drawn[0]])}."
    elif times:
        sentence += f" The {times:,} samples paid {fixed(model.reward[drawn].mean())} on average."
    lesson.say(sentence)
    lesson.explain(
        rf"""
        ## You choose the action. The world chooses the outcome.
        Take action $a$ in state $s$. The **transition probability** ${formulas.P}$ is the chance of
        landing in state $s'$. You must land somewhere, so these chances sum to 1. The move pays the
        **reward** ${formulas.R}$, which may depend on where you land.

        The **expected reward** weighs each reward by its chance. It is what the move pays on
        average, though no single try need pay exactly that.
        """,
        code=[MDP.outcomes, sample_outcomes],
    )


@lesson.step("The five parts")
def parts() -> None:
    lesson.formula(
        rf"\text{{MDP}} = (S,\ A,\ {formulas.probability('P')},\ {formulas.reward('R')},\ \gamma)"
    )
    picture, panel = st.columns(2, gap="medium")
    with picture:
        plot.show("parts", setting.draw(Scene(agent=model.start)), f"{world.title}, and its start.")
    most, fewest = model.action_count.max(), model.action_count[model.live].min()
    rewards = [signed(reward) for reward in np.unique(model.reward).tolist()]
    rows = [
        ("<i>S</i>", "States", f"{model.size:,}, including {model.terminal.sum():,} terminal"),
        (
            "<i>A</i>",
            "Actions",
            listed([escape(action, 20) for action in model.actions[:200]], most=5)
            + f" ({fewest} to {most} in a state)" * bool(fewest < most),
        ),
        (
            span("probability", "<i>P</i>"),
            "Transitions",
            f"at most {count(int(np.diff(model.first_outcome).max()), 'outcome')} for each action",
        ),
        (
            span("reward", "<i>R</i>"),
            "Rewards",
            listed(rewards, "or") if len(rewards) < 7 else f"{rewards[0]} to {rewards[-1]}",
        ),
        ("<i>γ</i>", "Discount", short(setting.gamma)),
    ]
    panel.html(table(("Symbol", "Part", "In this world"), rows))
    chancy = int((np.diff(model.first_outcome) > 1).sum())
    if chancy:
        lesson.say(
            f"Chance decides the outcome of <b>{chancy:,}</b> of the {model.pair_count:,} ways to "
            "act in this world. A single planned path is not enough here."
        )
    else:
        lesson.say(
            "At these settings every action has just one outcome, so this is an ordinary search "
            "problem."
        )
    lesson.explain(
        r"""
        ## The five parts
        A **state** is a situation that you can be in, and an **action** is a choice that you have
        there. A **terminal** state has no actions, and ends the episode. The discount has the next
        lesson to itself.

        ## The Markov property
        The chances of what comes next depend on the current state and action, and not on how you
        got there:

        $$
        P(s_{t+1} \mid s_t, a_t, s_{t-1}, a_{t-1}, \dots) = P(s_{t+1} \mid s_t, a_t)
        $$

        This is a demand on whoever defines the states. If tired legs slip more, then tiredness has
        to be part of the state.

        ## How this differs from search
        | | Search | MDP |
        |---|---|---|
        | An action leads to | one successor | several, each with a probability |
        | You want | the least cost | the greatest expected return |
        | The answer is | a path | a policy: an action for every state |
        """
    )


lesson.show(
    "What happens when you act?",
    f"Click a {world.noun} and choose an action, to see everything that it can lead to.",
    tries={
        "Walk the cliff edge on a firm floor": {"world": "cliff", "slip": 0},
        "Aim at +1, and see what else can happen": {
            "world": "cliff",
            "state": "r4c3",
            "action": "up",
        },
        "Bump into a corner": {"world": "cliff", "state": "r1c1", "action": "up"},
    },
    question=Question(
        "On a slippery floor the agent chooses “right”. Where is it next?",
        ["One cell to the right", "We know only the chances", "That depends on its earlier moves"],
        right=1,
        why="The action that is chosen is not what happens. It only selects a set of chances, and "
        "by the Markov property earlier moves play no part in them.",
    ),
)
