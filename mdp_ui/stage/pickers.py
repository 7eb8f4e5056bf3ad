"""Controls for choosing a state, an action or a policy."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from mdp_core import MDP, uniform_policy
from mdp_core.arrays import Bools
from mdp_core.policies import Policy, marks
from mdp_plots.names import abbreviations
from mdp_ui.stage import controls, own_policy, undoing
from mdp_ui.stage.parts import Choice, Control, TextBox
from mdp_ui.stage.view import View
from mdp_ui.worlds.drawing import picture_of

LONGEST_MENU = 300
BUTTONS = 4


def live_state_box(view: View, label: str, state: int, on_pick: Callable[[int], None]) -> Control:
    """A menu of the states that have actions or, if they are too many, a box to type one in."""
    model, name = view.model, str(view.model.states[state])

    def pick(typed: str) -> None:
        picked = view.model.index.get(typed.strip())
        if picked is None or view.model.terminal[picked]:
            view.visit.effects.notice = f"No {view.world.noun} with actions is called “{typed}”."
        else:
            on_pick(picked)

    if len(model.live) > LONGEST_MENU:
        return TextBox(label, name, pick, shows_label=False)
    names = [str(model.states[live]) for live in model.live.tolist()]
    return Choice(label, dict(zip(names, abbreviations(names), strict=True)), name, pick)


def state_picker(view: View, state: int) -> None:
    """The keyboard's way to do what a click on the picture does."""
    view.add(live_state_box(view, view.world.noun.capitalize(), state, view.pick_state))


def state_picker_if_needed(view: View, state: int) -> bool:
    is_needed = not picture_of(view.world).can_pick_any_state(view.model)
    if is_needed:
        state_picker(view, state)
    return is_needed


def action_labels(model: MDP, state: int) -> dict[str, str]:
    """By each action's name, a short one for a button."""
    names = [str(model.action_of(pair)) for pair in model.pairs(state)]
    return dict(zip(names, abbreviations(names, 24), strict=True))


def action_picker(view: View, state: int, default: int) -> int:
    """Returns a pair. A state that lacks the action in the address falls back on the default."""
    model = view.model
    labels, usual = action_labels(model, state), str(model.action_of(default))
    form: Literal["menu", "buttons"] = "menu" if len(labels) > BUTTONS else "buttons"
    chosen = controls.choice(view, "Action", "action", labels, usual, form)
    return model.pairs(state)[list(labels).index(chosen)]


def example_pair(view: View, has_picture: bool = True) -> int:
    """Pickers for a state and an action, which begin at the world's own example."""
    model = view.model
    example_state, example_action = view.world.example or (None, None)
    state = view.state(example_state)
    # Failing the world's own example, the action that has the most to show.
    default = max(
        model.pairs(state),
        key=lambda pair: (model.action_of(pair) == example_action, len(model.outcomes(pair))),
    )
    if has_picture:
        state_picker_if_needed(view, state)
    else:
        state_picker(view, state)
    return action_picker(view, state, default)


class Picked(NamedTuple):
    policy: Policy
    #: The pairs to draw for it. None if it chooses at random.
    actions: Bools | None
    #: What a click on a state does.
    on_click: Callable[[int], None]


def policy_picker(view: View, default: str = "", clicks_edit: bool = True) -> Picked:
    """Unless `clicks_edit`, a click only picks a state, and a menu changes its action."""
    model, named = view.model, view.world.policies
    options = {"optimal": "Optimal", "random": "Act at random"}
    options |= {name: policy.title for name, policy in named.items()}
    options["own"] = "Your own"
    labels = {name: f"Policy: {title.lower()}" for name, title in options.items()}
    default = default or view.world.poor_policy
    name = controls.choice(view, "Policy", "policy", labels, default, "menu")
    # Even the default is written down, since the next step may have another.
    view.address.put(policy=name, own=None)
    if name == "own":
        return own_policy_editor(view, clicks_edit)
    if name == "random":
        return Picked(uniform_policy(model), None, view.pick_state)
    policy = named[name].of(model) if name in named else view.setting.solution.policy
    return Picked(policy, marks(model, policy), view.pick_state)


def own_policy_editor(view: View, clicks_edit: bool) -> Picked:
    model, policy = view.model, own_policy.policy(view)
    is_by_clicks = clicks_edit and model.action_count.max() <= BUTTONS
    set_action = partial(own_policy.set_action, view)
    if not is_by_clicks:
        state = view.state()
        state_picker_if_needed(view, state)
        labels, here = action_labels(model, state), abbreviations([model.states[state]], 16)[0]
        pairs = dict(zip(labels, model.pairs(state), strict=True))
        options = {name: f"{here}: {label}" for name, label in labels.items()}
        chosen = str(model.action_of(policy[state]))
        view.add(Choice("Its action", options, chosen, lambda new: set_action(state, pairs[new])))
    view.add(*undoing.buttons(own_policy.history_of(view), "policy"))
    return Picked(policy, marks(model, policy), set_action if is_by_clicks else view.pick_state)
