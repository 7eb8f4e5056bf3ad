"""What a policy does, as something that can be compared. Words are made from it last."""

from collections.abc import Callable, Collection, Hashable
from typing import Any, NamedTuple

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints

#: The key of one way for an episode to end. It may stand for several terminal states.
Ending = Hashable


class Behaviour(NamedTuple):
    #: What the world's habit finds worth noting, such as the way taken. Never None.
    habit: Hashable
    #: The likeliest ending, or all that tie for it. Empty if it is likelier never to end.
    endings: tuple[Ending, ...] = ()


class Flow(NamedTuple):
    """A policy's traffic, as the pictures show it."""

    model: MDP
    #: How much each outcome of the model is used.
    traffic: Floats
    #: The states of the likeliest ending. Empty if it is likelier never to end.
    goal: Collection[int]


class TrafficHabit(NamedTuple):
    """What to notice about a world's traffic, and how to say it."""

    #: It must not look at the model's rewards.
    of: Callable[[Flow], Hashable]
    #: It is also given the words for the likeliest ending, which are empty if there is none.
    words: Callable[[MDP, Any, str], str]


class PolicyHabit(NamedTuple):
    """The same, for a world so simple that the policy shows where the traffic goes."""

    #: It must not look at the rewards, or at states that the policy never leads to.
    of: Callable[[MDP, Ints], Hashable]
    words: Callable[[MDP, Any], str]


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
