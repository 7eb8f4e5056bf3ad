"""What a policy does, as something that can be compared. Words are made from it last."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from mdp_core import MDP
from mdp_core.arrays import Ints
from mdp_plots.names import action_name

#: The key of one way for an episode to end. It may stand for several terminal states.
Ending = Hashable


class Behaviour(NamedTuple):
    #: What the world's `Habit` finds worth noting, such as the first action. Never None.
    habit: Hashable
    #: The likeliest ending, or all that tie for it. Empty if it is likelier never to end.
    endings: tuple[Ending, ...] = ()


class Habit(NamedTuple):
    """What to notice about a world's policies, and how to say it."""

    #: It may look at where the policy leads, but not at the rewards.
    of: Callable[[MDP, Ints], Hashable]
    words: Callable[[MDP, Any], str]
    #: Whether two policies that end differently behave differently.
    counts_endings: bool = True


def first_move(verb: str) -> Habit:
    def words(model: MDP, action: Hashable) -> str:
        return f"{verb} {action_name(model, model.pair(model.states[model.start], action))} first"

    return Habit(lambda model, policy: model.action_of(policy[model.start]), words)


class Goal(NamedTuple):
    """A behaviour to bring about. A part that is None may be anything."""

    words: str
    habit: Hashable | None = None
    endings: tuple[Ending, ...] | None = None

    def is_met(self, behaviour: Behaviour | None) -> bool:
        return (
            behaviour is not None
            and self.habit in (None, behaviour.habit)
            and self.endings in (None, behaviour.endings)
        )
