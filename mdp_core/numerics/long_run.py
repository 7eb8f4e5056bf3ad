"""Averages over an endless run of one policy, by linear solves. Nothing has to settle."""

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.errors import NotConvergedError
from mdp_core.model import MDP
from mdp_core.numerics.chains import LONGEST_HORIZON, Chain, chain_of, traps
from mdp_core.numerics.linear import solver_for
from mdp_core.policies import Policy

#: In steps. Rounding grows with the length of a round trip, and past this it would show in an
#: answer. A policy that is only passed on the way to one may be slower.
LONGEST_TRIP = 1e10
DUST = 1e-13


class LongRun:
    """A run ends up in a trap: a set of states that it never leaves, or one terminal state.

    Each trap has an anchor. The run there is one round trip from the anchor after another, so its
    average per step is a trip's total over a trip's length.
    """

    def __init__(self, model: MDP, policy: Policy) -> None:
        chain = chain_of(model, policy)
        self.label, self.trapped = traps(model, chain)
        self.anchors = _anchors(chain, self.label, self.trapped)
        is_anchor = model.terminal.copy()
        is_anchor[self.anchors] = True
        self.is_anchor, last = is_anchor, is_anchor[chain.target]
        self.arrivals, onward = (
            Chain._make(part[some] for part in chain) for some in (last, ~last)
        )
        self._solve = solver_for(onward.source, onward.target, onward.probability, model.size)
        self.steps = self._until_anchor(np.ones(model.size))
        self.check(LONGEST_HORIZON)

    def check(self, longest: float = LONGEST_TRIP) -> None:
        if not (self.steps.min() > 0.5 and self.steps.max() < longest):
            raise NotConvergedError(
                "The long run takes billions of steps to set in here, so rounding would spoil "
                "the answer. Try a discount below 1."
            )

    def _until_anchor(self, per_state: Floats) -> Floats:
        """From each state, the total on the way to the next anchor."""
        total, size = self._solve(np.column_stack([per_state, np.abs(per_state)])).T
        return np.where(np.abs(total) > DUST * size, total, 0.0)  # What cancels must come to 0.

    def mean(self, per_state: Floats) -> Floats:
        """From each state, the average per step in the long run. Terminal states count as 0."""
        of_trap, anchors = np.zeros(len(per_state)), self.anchors
        of_trap[self.label[anchors]] = self._until_anchor(per_state)[anchors] / self.steps[anchors]
        _, source, target, chance = self.arrivals
        reached = np.bincount(source, chance * of_trap[self.label[target]], len(per_state))
        return np.where(
            self.trapped, of_trap[self.label], self._until_anchor(reached.astype(float))
        )

    def gain_and_bias(self, reward: Floats) -> tuple[Floats, Floats]:
        gain = self.mean(reward)
        relative = np.where(self.is_anchor, 0, self._until_anchor(_difference(reward, gain)))
        return gain, _difference(relative, self.mean(relative))


def _difference(one: Floats, other: Floats) -> Floats:
    return np.where(np.abs(one - other) > DUST * np.abs(one), one - other, 0.0)


def _anchors(chain: Chain, label: Ints, trapped: Bools) -> Ints:
    """The busiest state of each trap. Trips from a rare one could be too long to add up."""
    solve = solver_for(chain.target, chain.source, (1 - 1e-6) * chain.probability, len(label))
    visits = solve(trapped.astype(float)[:, None])[:, 0]
    states = np.flatnonzero(trapped)
    states = states[np.argsort(-visits[states], kind="stable")]
    return states[np.unique(label[states], return_index=True)[1]]
