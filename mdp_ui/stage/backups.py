"""One state's backup, shown in the same way for every algorithm."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats
from mdp_core.policies import Policy
from mdp_plots.names import state_name
from mdp_plots.numbers import count, fixed
from mdp_plots.scene import Scene
from mdp_ui.experiments import films
from mdp_ui.experiments.evaluation import equations
from mdp_ui.stage.parts import Box, split
from mdp_ui.stage.pictures import (
    FilmPosition,
    Frame,
    film_position,
    first_and_last,
    picture,
    picture_key,
)
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table, unworked_table, written_equation
from mdp_ui.text.markup import span, table
from mdp_ui.text.terms import DEFINITIONS
from mdp_ui.worlds.drawing import picture_of
from mdp_ui.worlds.world import Parameter

FEW_EQUATIONS = 4
FIRST_GUESS = Parameter(
    "initial", "First guess", 0.0, -20.0, 20.0, 0.5, "What every value starts from.",
    typed=(-1000, 1000),
)  # fmt: skip


def tolerance_dial(default: float) -> Parameter:
    meaning = DEFINITIONS["tolerance"]
    return Parameter("tolerance", "Tolerance", default, 1e-9, 1.0, 1, meaning, is_logarithmic=True)


def states_read(model: MDP, pairs: Sequence[int]) -> list[int]:
    """Those whose values a backup over these pairs looks at."""
    outcomes = [outcome for pair in pairs for outcome in model.outcomes(pair)]
    return list(np.unique(model.next_state[outcomes]).tolist())


def taken_at(model: MDP, state: int, actions: Bools | None) -> list[int]:
    """A policy's pairs in one state. With no `actions`, it chooses at random."""
    return [pair for pair in model.pairs(state) if actions is None or actions[pair]]


def sweep_position(view: View, unit: str, last: int, first_few: int = 2) -> FilmPosition:
    """A film of sweeps opens where something has happened. A class first predicts that."""
    address = view.address
    # The film's controls ask for its first frame by taking the parameter away.
    if (view.presenting or "round" in view.visit.turning) and not address.text("round"):
        address.put(round=0)
    return film_position(
        view,
        "round",
        lambda at: films.thinned(last, films.room(view.model), [at]),
        first_and_last(unit, last, first_few),
        first=0 if address.text("round") == "0" else 1,
    )


class Sweep(NamedTuple):
    """One backup of every state. Number 0 is the first guess, which no sweep has touched."""

    #: "Round" or "Sweep".
    unit: str
    number: int
    before: Floats
    after: Floats
    #: A smaller change doesn't count.
    tolerance: float


def sweep_frame(
    view: View, sweep: Sweep, look: Scene, pairs: Sequence[int], label: str, caption: str
) -> Frame:
    """The values after a sweep, with those that it changed marked, beside one state's backup.

    `pairs` are that state's actions to write out, and `look` has the colours and the arrows.
    """
    model, state, unit = view.model, int(view.model.pair_state[pairs[0]]), sweep.unit.lower()
    changed = np.flatnonzero(np.abs(sweep.after - sweep.before) >= sweep.tolerance).tolist()
    scene = replace(
        look, values=sweep.after, changed=changed, selected=[state], focus=state,
        read=states_read(model, taken_at(model, state, look.actions)),
    )  # fmt: skip
    name = state_name(model, state, 16)
    if sweep.number == 0:
        heading, title = "The first guess", f"{sweep.unit} 1 will back up {name} like this"
        sums = unworked_table(model, view.gamma, sweep.before, pairs, None)
    else:
        moved = span("changed", f"{count(len(changed), view.world.noun)} changed")
        source = f"{unit} {sweep.number - 1}" if sweep.number > 1 else "the first guess"
        heading, title = (
            f"After {unit} {sweep.number}: {moved}",
            f"The backup at {name} reads {source}",
        )
        sums = backup_table(model, view.gamma, sweep.before, pairs, look.actions)
    aside = f'<p class="heading">{title}</p>{sums}'
    return Frame(label, [view.draw(scene)], caption, aside, headings=[heading])


def equations_table(
    view: View, policy: Policy, values: Floats | None, state: int, most: int
) -> str:
    """All of a policy's equations if they are no more than `most`, and fit on a slide.

    Or else this state's, and those of a few states that it reads.
    """
    model, states = view.model, view.model.live.tolist()
    if len(states) > (FEW_EQUATIONS if view.presenting else most):
        (own,) = equations(model, view.gamma, policy, [state])
        states = list(dict.fromkeys([state, *own.weights]))[:FEW_EQUATIONS]
    rows = [
        (written_equation(model, *each), "?" if values is None else fixed(values[each.state]))
        for each in equations(model, view.gamma, policy, states)
    ]
    title = "One equation for each state"
    if len(states) < len(model.live):
        share = "Some of the" if view.question else f"{len(states)} of the {len(model.live):,}"
        title = f"{share} equations: click for others"
    return table((title, "Solution"), rows, "lr", [states.index(state)])


def masked(model: MDP, scene: Scene, state: int) -> Scene:
    """Without one state's value and actions."""
    assert scene.values is not None
    values = np.where(np.arange(model.size) == state, np.nan, scene.values)
    actions = None if scene.actions is None else scene.actions & (model.pair_state != state)
    return replace(scene, values=values, actions=actions, selected=[state], focus=state)


def q_values_at_state(
    view: View, scene: Scene, marked: Bools | None, value_tells: bool = True
) -> Box:
    """The scene's values, beside every action's Q-value at the reader's state.

    While those are to be worked out, so is the state's own value if that is one of them.
    """
    model, state, values = view.model, view.state(), scene.values
    assert values is not None
    unknown = state if view.question and value_tells else None
    if view.question:
        sums, marked = (
            unworked_table(model, view.gamma, values, model.pairs(state), unknown),
            None,
        )
        scene = masked(model, scene, state) if value_tells else scene
    else:
        sums = backup_table(model, view.gamma, values, model.pairs(state), marked)
    read = states_read(model, taken_at(model, state, marked))
    figure = view.draw(replace(scene, selected=[state], focus=state, read=read))
    alt = f"Values and actions, with {state_name(model, state)} outlined."
    key = picture_key(
        f"{picture_of(view.world).marks} Point at a term to find its {view.world.noun}. "
        f"{_about_endings(view)}"
    )
    return split([picture(figure, alt, view.pick_state)], [sums, key], (8, 9), "sums")


def _about_endings(view: View) -> str:
    if not view.model.terminal.any():
        return ""
    if view.world.conventions and view.world.conventions.chosen == "exit":
        return "An exit is worth its number: its reward is paid on the way out."
    return "A terminal state is worth 0: its reward is paid on the way in."
