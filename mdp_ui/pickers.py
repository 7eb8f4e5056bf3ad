"""Controls for choosing a state, an action or a policy."""

import re
from contextlib import suppress

import numpy as np
import streamlit as st

from mdp_core import MDPError, first_actions, uniform_policy
from mdp_core.arrays import Ints
from mdp_core.policies import Policy
from mdp_ui import url
from mdp_ui.lesson import Lesson
from mdp_ui.setting import Setting
from mdp_ui.text import as_markdown

LONGEST_MENU = 300
BUTTONS = 4


def state_picker(lesson: Lesson, state: int) -> None:
    """The keyboard's way to do what a click on the picture does."""
    model, label = lesson.model, lesson.world.noun.capitalize()
    name = str(model.states[state])
    if len(model.live) <= LONGEST_MENU:
        names = [str(model.states[live]) for live in model.live]
        tie = url.tie("state", name, lambda picked: url.put(state=picked))
        st.selectbox(
            label, names, names.index(name), width=170, label_visibility="collapsed", **tie
        )
        return

    def go(typed: str) -> None:
        if typed.strip() in model.index and not model.terminal[model.index[typed.strip()]]:
            url.put(state=typed.strip())
        else:
            st.toast(f"No {lesson.world.noun} with actions is called {as_markdown(typed)}.")

    st.text_input(
        label, name, width=170, label_visibility="collapsed", **url.tie("state", name, go)
    )


def action_picker(lesson: Lesson, state: int, default: int | None = None) -> int:
    """Returns a pair. A state that lacks the action in the URL falls back on the default."""
    model = lesson.model
    pairs = {str(model.action_of(pair)): pair for pair in model.pairs(state)}
    menu = len(pairs) > BUTTONS
    name = url.choice(
        "Action",
        "action",
        {name: name if menu else as_markdown(name) for name in pairs},
        None if default is None else str(model.action_of(default)),
        menu=menu,
        label_visibility="collapsed",
        width=170 if menu else "content",
    )
    return pairs[name]


def example_state(lesson: Lesson) -> int:
    return lesson.state(lesson.world.example[0] if lesson.world.example else None)


def example_pair(lesson: Lesson) -> int:
    """Pickers for a state and an action, which begin at the world's own example."""
    model, state = lesson.model, example_state(lesson)
    wanted = lesson.world.example[1] if lesson.world.example else None
    # Failing the world's own example, the action that has the most to show.
    default = max(
        model.pairs(state),
        key=lambda pair: (model.action_of(pair) == wanted, len(model.outcomes(pair))),
    )
    with st.container(horizontal=True):
        state_picker(lesson, state)
        return action_picker(lesson, state, default)


def policy_picker(lesson: Lesson, default: str, with_own: bool = True) -> tuple[str, Policy]:
    """Returns the policy's name in the URL, and the policy."""
    named = {re.sub(r"\W+", "_", title.lower()): title for title in lesson.world.policies}
    options = {"optimal": "Optimal", "random": "Random", **named}
    options |= {"own": "Your own"} if with_own else {}
    name = url.choice("Policy", "policy", options, default, label_visibility="collapsed")
    if name in named:
        return name, lesson.world.policies[named[name]](lesson.model)
    if name == "random":
        return name, uniform_policy(lesson.model)
    return name, own_policy(lesson) if name == "own" else lesson.setting.solution.policy


def _edits(lesson: Lesson) -> dict[int, int]:
    """The reader's changes, kept in the URL as state.action pairs of positions: 3.1-7.0."""

    def parse(text: str) -> dict[int, int]:
        edits = {int(s): int(a) for s, a in (edit.split(".") for edit in text.split("-"))}
        count = lesson.model.action_count
        if any(state >= len(count) or action >= count[state] for state, action in edits.items()):
            raise ValueError(text)
        return edits

    return url.read("own", {}, parse)


def own_policy(lesson: Lesson) -> Ints:
    """It begins as the best policy at the default settings, and holds still as sliders move."""
    model = lesson.model
    policy = first_actions(model)
    usual = Setting.default(lesson.world)
    if np.array_equal(usual.model.first_pair, model.first_pair):
        with suppress(MDPError):
            policy = usual.solution.policy.copy()
    for state, action in _edits(lesson).items():
        policy[state] = model.first_pair[state] + action
    return policy


def set_own_action(lesson: Lesson, state: int, action: int | None = None) -> None:
    """Give a state this action of its own list or, with none given, its next one."""
    model = lesson.model
    if state not in model.live:
        return
    if action is None:
        action = (own_policy(lesson)[state] - model.first_pair[state] + 1) % model.action_count[
            state
        ]
    edits = _edits(lesson) | {state: int(action)}
    url.put(own="-".join(f"{s}.{a}" for s, a in edits.items()), state=model.states[state])


def own_action_picker(lesson: Lesson, policy: Ints) -> None:
    """For states with too many actions to click through."""
    model, state = lesson.model, lesson.state()
    state_picker(lesson, state)
    names = [str(model.action_of(pair)) for pair in model.pairs(state)]
    name = str(model.action_of(policy[state]))
    tie = url.tie(f"own_{state}", name, lambda new: set_own_action(lesson, state, names.index(new)))
    st.selectbox(
        "Its action", names, names.index(name), width=150, label_visibility="collapsed", **tie
    )
