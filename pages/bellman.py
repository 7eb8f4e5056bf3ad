"""The Bellman optimality equation, checked by hand at any state."""

import numpy as np

from mdp_core import evaluate_policy, greedy, listings
from mdp_plots.curves import q_chart
from mdp_plots.names import action_name, marked_actions, state_name
from mdp_plots.numbers import count, fixed
from mdp_plots.scene import Scene
from mdp_ui.experiments import evaluation
from mdp_ui.experiments.choices import rank_actions
from mdp_ui.layout import router
from mdp_ui.stage import backups, pickers
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Parts, split
from mdp_ui.stage.pictures import picture, picture_key
from mdp_ui.stage.sentences import say
from mdp_ui.stage.value_table import value_table
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import shown_q
from mdp_ui.text.markup import value_text
from mdp_ui.text.problems import WAYS_OUT
from mdp_ui.worlds.catalogue import DIAL_NAMES
from mdp_ui.worlds.drawing import picture_of

lesson = Lesson(
    __file__,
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
    model, solution, found = view.model, view.setting.solution, rank_actions(view.setting, state)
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


@lesson.step(
    "The check",
    code=Code(
        [listings.q_value],
        'max(q_value(dice, 1, {"in": 12, "end": 0}, "in", a) for a in dice["in"])',
    ),
)
def check(view: View) -> Parts:
    solution, state = view.setting.solution, view.state()
    pickers.state_picker(view, state)
    level, name = rank_actions(view.setting, state).level, state_name(view.model, state)
    loops = state in backups.states_read(view.model, view.model.pairs(state))
    own = (
        f" V is the value of {name} itself, which must come out as the largest Q." if loops else ""
    )
    view.asks(f"Work out the Q-values at {name}. Which action is best?{own}", state)
    scene = Scene(solution.values, actions=solution.best)
    value = value_text(solution.values[state])
    return [
        backups.q_values_at_state(view, scene, level),
        say(view, verdict(view, state), f"The value of {name} is {value}. The equation holds."),
    ]


@lesson.step("Being greedy", ["gamma"])
def q(view: View) -> Parts:
    model, solution, state = view.model, view.setting.solution, view.state()
    name, found = state_name(model, state), rank_actions(view.setting, state)
    if view.asks(f"Which action is best at {name}, and what would the worst one cost?", state):
        return question_only(view, backups.masked(model, Scene(solution.values), state))
    shown = shown_q(model, view.gamma, solution.values)
    scene = Scene(solution.values, actions=solution.best, q=shown, selected=[state], focus=state)
    alt = "The Q-value of each action, with the best ones in bold."
    bars = q_chart(model, state, shown, found.level)
    panel: Parts = [
        pickers.live_state_box(view, view.world.noun.capitalize(), state, view.pick_state),
        picture_key(picture_of(view.world).q_marks),
        picture(bars, f"Bars of the Q-values at {name}."),
    ]
    if found.worst is None:
        mistake = "No action here has a smaller Q."
    else:
        mistake = (
            f"Choosing {action_name(model, found.worst)} here just once, and playing perfectly "
            f"afterwards, gets only {value_text(shown[found.worst])}."
        )
    value = value_text(solution.values[state])
    return [
        split([picture(view.draw(scene), alt, view.pick_state)], panel, (3, 2)),
        say(view, f"The value of {name} is its largest Q, {value}.", mistake),
    ]


@lesson.step("The whole answer", [*DIAL_NAMES, "terminals"])
def answer(view: View) -> Parts:
    model, solution, state = view.model, view.setting.solution, view.state()
    focus = state if view.address.text("state") else None
    figure = view.draw(Scene(solution.values, actions=solution.best, focus=focus))
    alt = "Every state's value and best actions, as listed in the table."
    best = int(model.live[solution.values[model.live].argmax()])
    ties = int((np.bincount(model.pair_state[solution.best]) > 1).sum())
    noun = view.world.noun
    sentence = say(
        view,
        f"The start, {state_name(model, model.start)}, is worth "
        f"{value_text(view.setting.start_value)}.",
        f"No {noun} is worth more than {state_name(model, best)}, at "
        f"{value_text(solution.values[best])}."
        if fixed(solution.values[best]) != fixed(view.setting.start_value)
        else "",
        f"Best actions tie in {count(ties, noun)}." if ties else "",
    )
    return [split([picture(figure, alt, view.pick_state)], [value_table(view)], (3, 2)), sentence]


@lesson.step("When it fails", ["gamma"])
def fixed_policy(view: View) -> Parts:
    model, gamma, state = view.model, view.gamma, view.state()
    picked = pickers.policy_picker(view, "random", clicks_edit=False)
    pickers.state_picker_if_needed(view, state)
    values = evaluate_policy(model, gamma, picked.policy)
    name, scene = state_name(model, state), Scene(values, actions=picked.actions)
    if not np.isfinite(values).all():
        endless = "This policy may never end, and at γ = 1 some of its values are not finite."
        sums = backups.q_values_at_state(view, scene, picked.actions)
        return [sums, say(view, endless, WAYS_OUT)]
    best = greedy(model, gamma, values)
    view.asks(f"Is the value of {name} its largest Q-value?", state, view.address.text("policy"))
    sums = backups.q_values_at_state(view, scene, best, value_tells=False)
    failing = evaluation.improvable(model, picked.policy, best)
    largest = value_text(shown_q(model, gamma, values)[model.pairs(state)].max())
    if state in failing:
        here = (
            f"At {name} the largest Q is {largest}, but the value is {value_text(values[state])}: "
            f"<b>the equation fails</b>, and {marked_actions(model, best, state, 'or')} would do "
            "better."
        )
    else:
        here = f"At {name} the value is the largest Q, {largest}, so the equation holds here."
    nouns = count(len(model.live), view.world.noun)
    if failing:
        elsewhere = f"It fails in {len(failing):,} of the {nouns}."
    elif gamma < 1 or np.allclose(values, view.setting.solution.values, atol=1e-6):
        elsewhere = "It holds everywhere."
    else:
        elsewhere = (
            "It holds everywhere, yet the policy is not optimal: at γ = 1 the equation can have "
            "other solutions."
        )
    return [sums, say(view, here, elsewhere)]


if __name__ == "__main__":
    router.run_from_page()
