"""The Bellman optimality equation, checked by hand at any state."""

import numpy as np
import streamlit as st

from mdp_core import evaluate_policy, q_values
from mdp_core.bellman import best_of
from mdp_core.policies import chosen_by, marks
from mdp_ui.frame.page import show
from mdp_ui.pictures.curves import q_chart
from mdp_ui.pictures.scene import Scene
from mdp_ui.shell.lesson import Lesson, Question
from mdp_ui.shell.view import View
from mdp_ui.studies.choices import choice
from mdp_ui.widgets import pickers, plot
from mdp_ui.widgets.sentences import say
from mdp_ui.words import formulas
from mdp_ui.words.arithmetic import backup_table, shown_q
from mdp_ui.words.markup import value_text
from mdp_ui.words.names import action_name, marked_actions, state_name
from mdp_ui.words.numbers import fixed

lesson = Lesson(
    __file__,
    "Does each {noun} agree with its neighbours?",
    "The best values obey one equation. Click any {noun} to check it by hand.",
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


def verdict(view: View, state: int) -> str:
    """Which actions are best, and why, wherever the printed Q-values don't show it."""
    model, solution, found = view.model, view.setting.solution, choice(view.setting, state)
    name, q = state_name(model, state), shown_q(model, view.gamma, solution.values)
    level, top = marked_actions(model, found.level, state), q[found.level].max()
    if found.stalling.any():
        onward = marked_actions(model, solution.best, state, "or")
        return (
            f"At {name}, <b>{level}</b> tie, with Q = {value_text(top)}. At γ = 1 a delay costs "
            f"nothing, but for ever putting off the end would, so the arrow shows <b>{onward}</b>."
        )
    if found.level.sum() > 1:
        sentence = f"At {name}, <b>{level}</b> tie for best, with Q = {value_text(top)}."
    else:
        sentence = f"At {name}, <b>{level}</b> is best, with Q = {value_text(top)}."
    if found.runner_up is not None and fixed(q[found.runner_up]) == fixed(top):
        rival = action_name(model, found.runner_up)
        return f"{sentence} Next comes {rival}, which is behind by less than the digits show."
    return sentence


@lesson.step("The check", formulas.OPTIMALITY, code=[q_values, best_of])
def check(view: View) -> None:
    model, solution, state = view.model, view.setting.solution, view.state()
    name, value = state_name(model, state), solution.values[state]
    picture, panel = st.columns([8, 9], gap="medium")
    with picture:
        scene = Scene(solution.values, actions=solution.best, selected=[state], focus=state)
        alt = f"Optimal values and actions. {name} is worth {fixed(value)}."
        plot.show(view, "values", view.draw(scene), alt, view.pick_state)
    with panel:
        pickers.state_picker(view, state)
        level, pairs = choice(view.setting, state).level, model.pairs(state)
        st.html(backup_table(model, view.gamma, solution.values, pairs, level, spare=3))
    say(
        view,
        verdict(view, state),
        f"The value of {name} is {value_text(value)}. The equation holds.",
    )


@lesson.step("V and Q", formulas.Q_STAR)
def q(view: View) -> None:
    model, solution, state = view.model, view.setting.solution, view.state()
    name, value, found = (
        state_name(model, state),
        solution.values[state],
        choice(view.setting, state),
    )
    shown = shown_q(model, view.gamma, solution.values)
    picture, panel = st.columns([3, 2], gap="medium")
    with picture:
        scene = Scene(
            solution.values, actions=solution.best, q=shown, selected=[state], focus=state
        )
        alt = "The Q-value of each action, with the best ones in bold."
        plot.show(view, "values", view.draw(scene), alt, view.pick_state)
    with panel:
        pickers.state_picker(view, state)
        bars = q_chart(model, state, shown, found.level)
        plot.show(view, "q", bars, f"Bars of the Q-values at {name}.", spare=3)
    if found.worst is None:
        mistake = "No action here has a smaller Q."
    else:
        mistake = (
            f"Choosing {action_name(model, found.worst)} here just once, and playing perfectly "
            f"afterwards, gets only {value_text(shown[found.worst])}."
        )
    say(view, f"The value of {name} is its largest Q, {value_text(value)}.", mistake)


@lesson.step("A fixed policy", formulas.FIXED_POLICY, code=[chosen_by])
def fixed_policy(view: View) -> None:
    model, gamma, state = view.model, view.gamma, view.state()
    name = state_name(model, state)
    with st.container(horizontal=True):
        picked = pickers.policy_picker(view, default="random", with_own=False)
        pickers.state_picker(view, state)
    values = evaluate_policy(model, gamma, picked.policy)
    picture, panel = st.columns([5, 6], gap="medium")
    with picture:
        figure = view.draw(Scene(values, actions=picked.actions, selected=[state], focus=state))
        plot.show(view, "values", figure, "The values of the policy.", view.pick_state, spare=3)
    if not np.isfinite(values[state]):
        say(
            view,
            f"From {name} this policy may go on for ever, and at γ = 1 it has no finite value: "
            f"<b>{fixed(values[state])}</b>. Lower γ to give it one.",
        )
        return
    # From here the policy reaches no state whose value is infinite.
    known, taken = np.nan_to_num(values, posinf=0, neginf=0), marks(model, picked.policy)
    pairs = [pair for pair in model.pairs(state) if taken[pair]]
    panel.html(backup_table(model, gamma, known, pairs, spare=3))
    value = value_text(values[state])
    say(
        view,
        "There is no maximum to take, because the policy has made the choice.",
        f"The value of {name} is the average of these Q-values, {value}."
        if len(pairs) > 1
        else f"The value of {name} is the Q of its one action, {value}.",
    )


if __name__ == "__main__":
    show(lesson)
