"""The Bellman optimality equation, checked by hand at any state."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdp_core import evaluate_policy, q_values
from mdp_core.bellman import best_of
from mdp_core.policies import chosen_by, marks
from mdp_ui import formulas, pickers, plot
from mdp_ui.arithmetic import backup_table, best_names
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import MUTED, VALUE
from mdp_ui.pictures.scene import Scene
from mdp_ui.text import action_name, fixed, state_name, value_text

lesson = Lesson(__file__)
setting, model, gamma = lesson.setting, lesson.model, lesson.setting.gamma
state = lesson.state()
name = state_name(model, state)


def picture_and_panel(scene: Scene, alt: str) -> DeltaGenerator:
    picture, panel = st.columns([3, 2] if scene.q is not None else [8, 9], gap="medium")
    with picture:
        plot.show("values", setting.draw(scene), alt, lesson.pick_state)
    return panel


@lesson.step("The check")
def check() -> None:
    lesson.formula(formulas.OPTIMALITY)
    solution = setting.solution
    scene = Scene(solution.values, actions=solution.best, selected=[state], focus=state)
    with picture_and_panel(
        scene, f"Optimal values and actions. {name} is worth {fixed(solution.values[state])}."
    ):
        pickers.state_picker(lesson, state)
        st.html(
            backup_table(model, gamma, solution.values, model.pairs(state), solution.best, spare=3)
        )
    ties = solution.best[model.pairs(state)].sum() > 1
    lesson.say(
        f"At {name}, <b>{best_names(model, solution.best, state)}</b> "
        f"{'tie for' if ties else 'is'} best, "
        f"with Q = {value_text(solution.q[model.pairs(state)].max())}. The value of {name} is "
        f"{value_text(solution.values[state])}. The equation holds."
    )
    lesson.explain(
        rf"""
        ## The optimality equation
        The **value** ${formulas.V_STAR}$ is the return that you can expect from state $s$ if you
        play as well as possible. A terminal state has nothing left to collect, so its value is 0.
        Every other state satisfies

        $$
        {formulas.OPTIMALITY}
        $$

        Read it from the inside out.

        - ${formulas.R}$ is what this move pays.
        - $\gamma\,{formulas.value("V^*(s')")}$ is all that comes after it, discounted by one step.
        - $\sum_{{s'}} {formulas.P}$ averages over the outcomes, because the world chooses those.
        - $\max_a$ takes the best action, because you choose that.

        All that follows the max is the action's **Q-value**, and working out the right-hand side is
        called a **backup**. Q-values that agree to eleven digits count as tied.

        There is one such equation for each state. When $\gamma < 1$, exactly one set of values
        satisfies them all.
        """,
        proof=r"""
        A return is $r + \gamma G'$, where $G'$ is the return from the next state $s'$. By the
        Markov property, the best that you can expect of $G'$ is $V^*(s')$, however you came to be
        there. So an action is worth the average of $r + \gamma V^*(s')$ over its outcomes, and the
        best you can do is to take the action for which that is largest.
        """,
        code=[q_values, best_of],
    )


@lesson.step("V and Q")
def q() -> None:
    lesson.formula(formulas.Q_STAR)
    solution, pairs = setting.solution, model.pairs(state)[:100]
    scene = Scene(
        solution.values, actions=solution.best, q=solution.q, selected=[state], focus=state
    )
    with picture_and_panel(scene, "The Q-value of each action, with the best ones in bold."):
        pickers.state_picker(lesson, state)
        best, heights = solution.best[pairs], solution.q[pairs]
        text = [
            f"{fixed(h)}{'<br>best' * b}" if len(pairs) <= 5 else "▾" * b
            for h, b in zip(heights, best.tolist(), strict=True)
        ]
        names = [action_name(model, pair, 14) for pair in pairs]
        bars = charts.bars(
            names,
            heights,
            np.where(best, VALUE, MUTED).tolist(),
            "Q",
            text=text,
            textposition="outside",
            constraintext="none",
        )
        low, high = min(heights.min(), 0), max(heights.max(), 0)
        room = 0.3 * (high - low) or 1
        x = charts.axis(f"action at {name}", type="category", nticks=5, tickangle=0)
        y = charts.axis("Q", range=[low - room * (low < 0), high + room * (high >= 0)])
        plot.show("q", charts.chart([bars], x, y), f"Bars of the Q-values at {name}.", spare=3)
    regret = solution.values[state] - solution.q[model.pairs(state)].min()
    worst = action_name(model, min(model.pairs(state), key=solution.q.__getitem__))
    mistake = (
        f"Choosing {worst} here just once, and playing perfectly afterwards, loses "
        f"<b>{fixed(regret)}</b>."
        if regret > 1e-9 * abs(solution.values[state])
        else "No action here has a smaller Q."
    )
    lesson.say(
        f"The value of {name} is its largest Q, {value_text(solution.values[state])}. {mistake}"
    )
    lesson.explain(
        r"""
        ## Four numbers that are easily confused
        | | Belongs to | Is |
        |---|---|---|
        | reward $r$ | one move | what that move pays |
        | return $G$ | one episode | its discounted sum of rewards, luck included |
        | $Q^*(s, a)$ | a state and an action | the average return of $a$, then best play |
        | $V^*(s)$ | a state | the average return of best play: $\max_a Q^*(s, a)$ |

        Once you have $Q^*$, acting well takes no planning. Be **greedy**: take an action with the
        largest Q. That is not the same as stepping towards the neighbour with the largest V,
        because Q also counts the move's own reward, and what happens if it goes astray.
        """
    )


@lesson.step("A fixed policy")
def fixed_policy() -> None:
    lesson.formula(formulas.FIXED_POLICY)
    with st.container(horizontal=True):
        kind, policy = pickers.policy_picker(lesson, default="random", with_own=False)
        pickers.state_picker(lesson, state)
    values, taken = evaluate_policy(model, gamma, policy), marks(model, policy)
    picture, panel = st.columns([5, 6], gap="medium")
    with picture:
        scene = Scene(
            values, actions=None if kind == "random" else taken, selected=[state], focus=state
        )
        plot.show(
            "values",
            setting.draw(scene),
            "The values of the chosen policy.",
            lesson.pick_state,
            spare=3,
        )
    if np.isfinite(values[state]):
        # From here the policy reaches no state whose value is infinite.
        known = np.nan_to_num(values, posinf=0, neginf=0)
        pairs = [pair for pair in model.pairs(state) if taken[pair]]
        panel.html(backup_table(model, gamma, known, pairs, spare=3))
        result = value_text(chosen_by(model, q_values(model, gamma, known), policy)[state])
        how = (
            f"the average of these Q-values, {result}"
            if len(pairs) > 1
            else f"the Q of its one action, {result}"
        )
        lesson.say(
            "There is no maximum to take, because the policy has made the choice. The value of "
            f"{name} is {how}."
        )
    else:
        lesson.say(
            f"From {name} this policy may go on for ever, and at γ = 1 its total is "
            f"<b>{fixed(values[state])}</b>. "
            "The equation has no finite solution here. Lower γ to give it one."
        )
    lesson.explain(
        rf"""
        ## The same equation, without the max
        The value ${formulas.V_PI}$ of a fixed policy obeys the same rule, with the policy's action
        $\pi(s)$ in place of the best one. A random policy averages over its actions.

        Without the max the equations are linear, so they can be solved in one go. With it they are
        not, and that is why the next lesson iterates.
        """,
        code=[chosen_by],
    )


lesson.show(
    f"Does each {lesson.world.noun} agree with its neighbours?",
    f"The best values obey one equation. Click any {lesson.world.noun} to check it by hand.",
    tries={
        "Find a tie": {"world": "cliff", "slip": 0, "state": "r4c4"},
        "See an arrow avoid the best neighbour": {
            "world": "four_by_three",
            "state": "r3c3",
        },
        "Check fifty actions at once": {"world": "gambler", "state": "capital 50", "step": "q"},
    },
    question=Question(
        "A terminal state pays +10 when you enter it. What is its value?",
        ["10", "10 × γ", "0"],
        right=2,
        why="Value counts only what is still to come. The +10 belongs to the move <i>into</i> the "
        "terminal state, and after that there is nothing. A board prints that reward in the cell, "
        "and some books do call it the value.",
    ),
)
