"""What a world says about itself. The sidebar, the sweeps and the pictures follow from this."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Ints
from mdp_ui.pictures.scene import Picture
from mdp_ui.text import action_name, state_name


@dataclass(frozen=True)
class Parameter:
    #: Its name in the URL, and the keyword by which the world's `build` receives it.
    name: str
    label: str
    default: Any
    low: Any
    high: Any
    step: Any
    help: str = ""
    #: The part of its range that the map of behaviours covers. Without one it is not swept.
    swept: tuple[float, float] | None = None
    #: Round values for exercises.
    on_paper: tuple[float, ...] = ()

    @property
    def word(self) -> str:
        """Its name within a sentence."""
        return "γ" if self.name == "gamma" else self.label.lower()

    def spread(self, low: float, high: float, points: int) -> list[float]:
        """Evenly spaced values that its slider can take."""
        notches = np.unique(np.round(np.linspace(low, high, points) / self.step))
        return [round(float(notch * self.step), 10) for notch in notches]


def discount(default: float) -> Parameter:
    meaning = "How much a reward counts for when it comes one step later."
    return Parameter("gamma", "Discount γ", float(default), 0.0, 1.0, 0.01, meaning, (0.2, 1.0))


def first_move_and_ending(model: MDP, policy: Ints, ending: str | None, verb: str = "takes") -> str:
    end = (
        f"usually ends at {ending}"
        if ending
        else "goes on for ever"
        if not model.terminal.any()
        else "may never end"
    )
    return f"{verb} {action_name(model, policy[model.start], 16)} first and {end}"


Move = tuple[Hashable, Hashable, Hashable]


@dataclass(frozen=True, eq=False)
class World:
    key: str
    title: str
    #: True at any setting.
    story: str
    credit: str
    gamma: float
    parameters: tuple[Parameter, ...]
    build: Callable[..., MDP]
    picture: Picture
    #: The rules in words, for the given parameters: enough to work out any transition.
    rules: Callable[..., str]
    #: Settings worth comparing, as changes to the defaults.
    scenarios: Mapping[str, Mapping[str, float]]
    #: A parameter, and the value that a naive planner would assume for it.
    wishful: tuple[str, float]
    noun: str = "state"
    policies: Mapping[str, Callable[[MDP], Ints]] = field(default_factory=dict)
    #: A state and an action whose outcomes make a good first example.
    example: tuple[Hashable, Hashable] | None = None
    #: States worth following through value iteration.
    followed: tuple[Hashable, ...] = ()
    #: What to call terminal states. Those with the same name count as one ending.
    ending_names: Mapping[Hashable, str] = field(default_factory=dict)
    #: The ending to be feared, and a verb for meeting it.
    hazard: tuple[str, str] | None = None
    #: Routes to compare, each a list of (state, action, next state). By default, the shortest.
    routes: Callable[[MDP], Mapping[str, Sequence[Move]]] | None = None
    #: A few words on what a policy does, given its likeliest ending.
    behaviour: Callable[[MDP, Ints, str | None], str] = first_move_and_ending
    #: Design puzzles: a goal, and a regular expression for the behaviours that meet it.
    puzzles: Mapping[str, str] = field(default_factory=dict)
    #: Tells apart the worlds that readers bring, which share a `key`.
    digest: str = ""

    @property
    def dials(self) -> tuple[Parameter, ...]:
        """The discount, then the world's own parameters."""
        return (discount(self.gamma), *self.parameters)

    def dial(self, name: str) -> Parameter:
        return next(dial for dial in self.dials if dial.name == name)

    def ending(self, model: MDP, state: int) -> str:
        return self.ending_names.get(model.states[state]) or state_name(model, state, 16)
