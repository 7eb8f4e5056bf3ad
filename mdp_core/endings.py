"""Where a policy's episodes end, and how long they take."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.model import MDP
from mdp_core.numerics.chains import expected_visits
from mdp_core.policies import PolicyLike, as_policy


@dataclass(frozen=True, eq=False)
class Endings:
    """How episodes from one state turn out."""

    #: For each state, the chance that the episode ends there.
    probability: Floats
    #: The chance that it never ends. With thousands of states, billions of steps count as never.
    never: float
    #: Infinite if it may never end.
    mean_steps: float
    #: For each state, the average number of visits until the episode ends or no longer can.
    visits: Floats


def endings(model: MDP, policy: PolicyLike, start: Hashable | None = None) -> Endings:
    """Solve N(s') = [s' is the start] + sum over s of N(s) P(s' | s, pi(s)) for the visits N.

    A terminal state is visited once at most, so its N is the chance of ending there. The other
    states' N add up to the mean length of an episode.

    Args:
        model: the MDP.
        policy: pi, as {state: action} or in any other form that `as_policy` takes.
        start: the name of the state to begin in. By default, the model's start.
    """
    starts = np.array([model.start if start is None else model.position(start)])
    visits, may_go_on = expected_visits(model, as_policy(model, policy), starts)
    probability = np.where(model.terminal, visits, 0)
    if may_go_on:
        return Endings(probability, max(0.0, 1 - float(probability.sum())), np.inf, visits)
    return Endings(probability, 0.0, float(visits[model.live].sum()), visits)
