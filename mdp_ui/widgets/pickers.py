"""Controls for choosing a state, an action or a policy."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from mdp_core import MDP, uniform_policy
from mdp_core.arrays import Bools
from mdp_core.policies import Policy, marks
from mdp_ui.shell import own_policy
from mdp_ui.shell.view import View
from mdp_ui.widgets import controls, undoing
from mdp_ui.words.names import abbreviations, as_markdown

LONGEST_MENU = 300
BUTTONS = 4


def live_state_box(
    view: View, label: str, key: str, state: int, on_pick: Callable[[int], None], **more: Any
) -> None:
    """A menu of the states that have actions or, if they are too many, a box to type one in."""
    model, name = view.model, str(view.model.states[state])

    def pick(typed: str) -> None:
        picked = view.model.index.get(typed.strip())
        if picked is None or view.model.terminal[picked]:
            st.toast(f"No {view.world.noun} with actions is called {as_markdown(typed)}.")
        else:
            on_pick(picked)

    arguments = controls.tie(view.visit, key, name, pick) | more
    if len(model.live) <= LONGEST_MENU:
        names = [str(model.states[live]) for live in model.live]
        st.selectbox(label, names, names.index(name), **arguments)
    else:
        st.text_input(label, name, **arguments)


def state_picker(view: View, state: int) -> None:
    """The keyboard's way to do what a click on the picture does."""
    label = view.world.noun.capitalize()
    live_state_box(
        view, label, "state", state, view.pick_state, width=170, label_visibility="collapsed"
    )


def action_labels(model: MDP, state: int) -> list[str]:
    """For buttons, in Markdown."""
    names = [model.action_of(pair) for pair in model.pairs(state)]
    return list(map(as_markdown, abbreviations(names, 24)))


def action_picker(view: View, state: int, default: int) -> int:
    """Returns a pair. A state that lacks the action in the address falls back on the default."""
    model = view.model
    pairs = {str(model.action_of(pair)): pair for pair in model.pairs(state)}
    menu = len(pairs) > BUTTONS
    labels = dict(zip(pairs, pairs if menu else action_labels(model, state), strict=True))
    usual = str(model.action_of(default))
    width = 170 if menu else "content"
    return pairs[controls.choice(view, "Action", "action", labels, usual, menu=menu, width=width)]


def example_pair(view: View) -> int:
    """Pickers for a state and an action, which begin at the world's own example."""
    model = view.model
    example_state, example_action = view.world.example or (None, None)
    state = view.state(example_state)
    # Failing the world's own example, the action that has the most to show.
    default = max(
        model.pairs(state),
        key=lambda pair: (model.action_of(pair) == example_action, len(model.outcomes(pair))),
    )
    with st.container(horizontal=True):
        state_picker(view, state)
        return action_picker(view, state, default)


class Picked(NamedTuple):
    policy: Policy
    #: The pairs to draw for it. None if it chooses at random.
    actions: Bools | None
    #: What a click on a state does.
    on_click: Callable[[int], None]


def policy_picker(view: View, default: str, with_own: bool = True) -> Picked:
    model, named = view.model, view.world.policies
    options = {"optimal": "Optimal", "random": "Random"}
    options |= {name: policy.title for name, policy in named.items()}
    if with_own:
        options["own"] = "Your own"
    name = controls.choice(view, "Policy", "policy", options, default)
    # Even the default is written down, since the next step may have another.
    view.address.put(policy=name, own=None)
    if name == "own":
        return _own_policy(view)
    if name == "random":
        return Picked(uniform_policy(model), None, view.pick_state)
    policy = named[name].of(model) if name in named else view.setting.solution.policy
    return Picked(policy, marks(model, policy), view.pick_state)


def _own_policy(view: View) -> Picked:
    model, policy = view.model, own_policy.policy(view)
    has_few_actions = model.action_count.max() <= BUTTONS
    if not has_few_actions:
        state = view.state()
        state_picker(view, state)
        pairs = {str(model.action_of(pair)): pair for pair in model.pairs(state)}
        name = str(model.action_of(policy[state]))
        tie = controls.tie(
            view.visit,
            f"own_{state}",
            name,
            lambda new: own_policy.set_action(view, state, pairs[new]),
        )
        place = list(pairs).index(name)
        st.selectbox("Its action", pairs, place, width=150, label_visibility="collapsed", **tie)
    undoing.buttons(own_policy.history_of(view), "policy")

    def next_action(state: int) -> None:
        own_policy.set_action(view, state)

    return Picked(policy, marks(model, policy), next_action if has_few_actions else view.pick_state)
