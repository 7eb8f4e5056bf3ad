"""What a world says about itself. The sidebar, the sweeps and the pictures follow from this."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Ints
from mdp_core.grid import Terminals
from mdp_plots.layouts import StateLayout
from mdp_plots.names import listed, state_name
from mdp_ui.worlds.behaviour import Behaviour, Ending, Goal, PolicyHabit, TrafficHabit
from mdp_ui.worlds.fingerprint import fingerprint
from mdp_ui.worlds.table_habits import BY_ACTIONS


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
    #: What may be typed, if that is more than its slider reaches.
    typed: tuple[float, float] | None = None
    #: Whether its slider moves by powers of ten.
    is_logarithmic: bool = False
    #: For a menu in place of a slider: each value, and its words.
    options: tuple[tuple[str, str], ...] = ()
    #: Whether it is a reward or a cost, which homework may vary.
    is_reward: bool = False

    @property
    def limits(self) -> tuple[float, float]:
        return self.typed or (self.low, self.high)

    @property
    def word(self) -> str:
        """Its name within a sentence."""
        return "γ" if self.name == "gamma" else self.label.lower()

    def reaching(self, value: float) -> Parameter:
        """This dial, with its range doubled as often as it takes to include a typed value."""
        low, high, (least, most) = self.low, self.high, self.limits
        while not low <= value <= high:
            low, high = (2 * low - high, high) if value < low else (low, 2 * high - low)
        return replace(self, low=max(low, least), high=min(high, most))

    def spread(self, low: float, high: float, points: int) -> list[float]:
        """Evenly spaced values that its slider can take."""
        notches = np.unique(np.round(np.linspace(low, high, points) / self.step))
        return [round(float(notch * self.step), 10) for notch in notches]


def discount(default: float) -> Parameter:
    meaning = "How much a reward counts for when it comes one step later."
    return Parameter("gamma", "Discount γ", float(default), 0.0, 1.0, 0.01, meaning, (0.2, 1.0))


Move = tuple[Hashable, Hashable, Hashable]


class NamedPolicy(NamedTuple):
    title: str
    of: Callable[[MDP], Ints]


class Hazard(NamedTuple):
    """The ending to be feared, and a label for the chance of meeting it."""

    ending: Ending
    label: str


class Conventions(NamedTuple):
    """How a grid's terminal cells pay, how they usually do, and the world under any convention."""

    chosen: Terminals
    usual: Terminals
    under: Callable[[Terminals], World]


@dataclass(frozen=True, eq=False)
class World:
    key: str
    #: These two are plain text, and may be a reader's own. The story is true at any setting.
    title: str
    story: str
    credit: str
    gamma: float
    parameters: tuple[Parameter, ...]
    build: Callable[..., MDP]
    #: The rules in words, for the given parameters: enough to work out any transition.
    rules: Callable[..., str]
    #: Settings worth comparing, as changes to the defaults.
    scenarios: Mapping[str, Mapping[str, float]]
    #: A parameter, and the value that a planner might wrongly assume for it.
    wrong_guess: tuple[str, float]
    #: Rewards and costs that have no dial, but that `build` and `rules` take, for homework to vary.
    rewards: Mapping[str, float] = field(default_factory=dict)
    layout: StateLayout = None
    conventions: Conventions | None = None
    noun: str = "state"
    #: By their names in the address.
    policies: Mapping[str, NamedPolicy] = field(default_factory=dict)
    #: One of those, or "random": a policy that is easy to follow, and not the best.
    poor_policy: str = "random"
    #: A state and an action whose outcomes make a good first example.
    example: tuple[Hashable, Hashable] | None = None
    #: A state whose first few backups are worth watching.
    watched: Hashable | None = None
    #: The key of the ending that each of these states stands for: it is terminal, or has nothing
    #: but an exit. By default, each terminal state is an ending of its own.
    shared_endings: Mapping[Hashable, Ending] = field(default_factory=dict)
    ending_names: Mapping[Ending, str] = field(default_factory=dict)
    hazard: Hazard | None = None
    #: Routes to compare, each a list of (state, action, next state). By default, the shortest.
    routes: Callable[[MDP], Mapping[str, Sequence[Move]]] | None = None
    habit: TrafficHabit | PolicyHabit = BY_ACTIONS
    #: Design puzzles. By default, the commonest behaviours.
    goals: tuple[Goal, ...] = ()
    #: Tells apart the worlds that readers bring, which share a `key`.
    digest: str = ""

    @cached_property
    def cache_key(self) -> str:
        """A digest of all that the world declares, so that a name alone shares no results."""
        return fingerprint(self)

    @property
    def identity(self) -> Hashable:
        """Its name in links and saved answers, which must outlast any change to its code."""
        return self.key, self.digest, self.conventions and self.conventions.chosen

    @property
    def dials(self) -> tuple[Parameter, ...]:
        """The discount, then the world's own parameters."""
        return (discount(self.gamma), *self.parameters)

    def dial(self, name: str) -> Parameter:
        return next(dial for dial in self.dials if dial.name == name)

    def endings(self, model: MDP) -> dict[int, Ending]:
        """The states in which it is settled how an episode ends, each with its ending."""
        if self.shared_endings:
            return {model.index[name]: ending for name, ending in self.shared_endings.items()}
        return {state: model.states[state] for state in np.flatnonzero(model.terminal).tolist()}

    def ending_words(self, model: MDP, ending: Ending) -> str:
        return self.ending_names.get(ending) or state_name(model, model.index[ending])

    def behaviour_words(self, model: MDP, behaviour: Behaviour | None) -> str:
        """What follows "the agent". None is the behaviour of a setting with no answer."""
        if behaviour is None:
            return "has no best policy"
        if isinstance(self.habit, PolicyHabit):
            return self.habit.words(model, behaviour.habit)
        endings = [self.ending_words(model, ending) for ending in behaviour.endings]
        if len(endings) > 1:
            return f"ends equally often at {listed(endings, most=3)}"
        return self.habit.words(model, behaviour.habit, "".join(endings))
