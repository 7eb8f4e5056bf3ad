"""One state's backup, shown in the same way for every algorithm."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats
from mdp_core.policies import Policy
from mdp_plots.names import state_name
from mdp_plots.numbers import fixed
from mdp_plots.scene import Figure, Scene
from mdp_ui.experiments.evaluation import equations
from mdp_ui.stage.parts import Box, split
from mdp_ui.stage.pictures import picture, picture_key
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table, unworked_table, written_equation
from mdp_ui.text.markup import table
from mdp_ui.text.terms import DEFINITIONS
from mdp_ui.worlds.drawing import draw, picture_of
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

FIRST_GUESS = Parameter(
    "initial", "First guess", 0.0, -20.0, 20.0, 0.5, "What every value starts from.",
    typed=(-1000, 1000),
)  # fmt: skip


def tolerance_dial(default: float) -> Parameter:
    meaning = DEFINITIONS["tolerance"]
    return Parameter("tolerance", "Tolerance", default, 1e-9, 1.0, 1, meaning, is_logarithmic=True)


def headings(unit: str, number: int) -> list[str]:
    """For the two pictures of `reads_and_writes`."""
    if number == 0:
        return ["Nothing is read yet", "The first guess"]
    return [f"Reads {unit} {number - 1}, where marked in blue", f"Writes {unit} {number}"]


def states_read(model: MDP, pairs: Sequence[int]) -> list[int]:
    """Those whose values a backup over these pairs looks at."""
    outcomes = [outcome for pair in pairs for outcome in model.outcomes(pair)]
    return list(np.unique(model.next_state[outcomes]).tolist())


def taken_at(model: MDP, state: int, actions: Bools | None) -> list[int]:
    """A policy's pairs in one state. With no `actions`, it chooses at random."""
    return [pair for pair in model.pairs(state) if actions is None or actions[pair]]


def reads_and_writes(
    setting: Setting, before: Scene, after: Scene, state: int, pairs: Sequence[int]
) -> list[Figure]:
    """The values that a backup reads, beside those that it writes. A phone has room for one."""
    read = states_read(setting.model, pairs)
    reading = replace(before, read=read, focus=state)
    writing = replace(after, selected=[state], focus=state)
    return [draw(setting, reading) | {"isWideOnly": True}, draw(setting, writing)]


def equations_table(
    setting: Setting, policy: Policy, values: Floats | None, state: int, most: int, spare: float
) -> str:
    """All of a policy's equations if they are no more than `most`, or else this state's."""
    model = setting.model
    states = model.live.tolist() if len(model.live) <= most else [state]
    rows = [
        (written_equation(model, *each), "?" if values is None else fixed(values[each.state]))
        for each in equations(model, setting.gamma, policy, states)
    ]
    title = "One equation for each state"
    if len(states) < len(model.live):
        title = f"One of {len(model.live):,} equations: click for another"
    return table((title, "Solution"), rows, "lr", [states.index(state)], spare)


def masked(model: MDP, scene: Scene, state: int) -> Scene:
    """Without one state's value and actions."""
    assert scene.values is not None
    values = np.where(np.arange(model.size) == state, np.nan, scene.values)
    actions = None if scene.actions is None else scene.actions & (model.pair_state != state)
    return replace(scene, values=values, actions=actions, selected=[state], focus=state)


def q_values_at_state(
    view: View, scene: Scene, marked: Bools | None, spare: float, value_tells: bool = True
) -> Box:
    """The scene's values, beside every action's Q-value at the reader's state.

    While those are to be worked out, so is the state's own value if that is one of them.
    """
    model, state, values = view.model, view.state(), scene.values
    assert values is not None
    unknown = state if view.question and value_tells else None
    if view.question:
        sums, marked = unworked_table(model, view.gamma, values, state, unknown, spare), None
        scene = masked(model, scene, state) if value_tells else scene
    else:
        sums = backup_table(model, view.gamma, values, model.pairs(state), marked, spare=spare)
    read = states_read(model, taken_at(model, state, marked))
    figure = view.draw(replace(scene, selected=[state], focus=state, read=read))
    alt = f"Values and actions, with {state_name(model, state)} outlined."
    key = picture_key(f"{picture_of(view.world).marks} {_about_endings(view)}")
    return split([picture(figure, alt, view.pick_state, spare)], [sums, key], (8, 9), "sums")


def _about_endings(view: View) -> str:
    if not view.model.terminal.any():
        return ""
    if view.world.conventions and view.world.conventions.chosen == "exit":
        return "An exit is worth its number: its reward is paid on the way out."
    return "A terminal state is worth 0: its reward is paid on the way in."
