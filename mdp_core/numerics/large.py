"""Two quick ways to get near V* on a large discounted model. Each gives a bound on its error.

Both rearrange the pairs into a block for each action, so that the maximum over actions is a maximum
over a few long arrays.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core.arrays import Floats, Ints, offsets
from mdp_core.bellman import backup, best_of
from mdp_core.errors import check_time
from mdp_core.model import MDP
from mdp_core.ties import ACCURACY, ALLOWANCE, ROUNDING, TIE, allowance

MAX_SWEEPS, MAX_ROUNDS = 1000, 200
#: The error to aim for, which leaves an allowance for rounding.
TARGET = ACCURACY - ALLOWANCE
#: A model counts as long, like a maze or a chain, if some state is this far from the best reward.
LONG = 40
#: Values count as exact once what is left of their changes adds up to this share of them.
LAST_DIGITS = TIE / 100


class Bounded(NamedTuple):
    values: Floats
    #: No value is further than this from V*. It is infinite if they are only a guess.
    error: float
    #: If they came from ordered sweeps, those can go on to the last digit.
    sweeps: OrderedSweeps | None = None


def sweep_to_a_bound(model: MDP, gamma: float) -> Bounded:
    """Values within the promised accuracy or, if sweeps can't get there, a guess."""
    # Where a few states have most of the actions, the blocks would be mostly padding.
    if model.action_count.max() * model.size > 4 * model.pair_count + 4 * model.size:
        return Bounded(np.zeros(model.size), np.inf)
    sweeps = None
    if model.terminal.any() and (steps := steps_to_best_reward(model)).max() >= LONG:
        sweeps = OrderedSweeps(model, gamma, steps)
        values, error = sweeps.until(TARGET)
    else:
        values, error = modified_policy_iteration(model, gamma, TARGET)
    # Those bounds leave out each backup's rounding, which adds up over all the steps that count.
    rounding = ROUNDING * np.abs(values).max() / (1 - gamma)
    is_proven = error <= TARGET and rounding <= allowance(values).min()
    return Bounded(values, error + rounding if is_proven else np.inf, sweeps)


def _by_action(model: MDP, states: Ints) -> Ints:
    """Row a holds each state's a-th pair, or its last if it has fewer."""
    last = model.action_count[states] - 1
    return model.first_pair[states] + np.minimum(np.arange(model.action_count.max())[:, None], last)


def modified_policy_iteration(model: MDP, gamma: float, accuracy: float) -> tuple[Floats, float]:
    """Alternate one full backup with cheap sweeps of the greedy policy. Gives V and its error."""
    # Terminal states get an extra row, which pays nothing and leads nowhere.
    states, full = np.arange(model.size), model.transition
    pairs = np.where(model.terminal, model.pair_count, _by_action(model, states))
    parts = gamma * full.data, full.indices, np.append(full.indptr, full.indptr[-1])
    transition = sparse.csr_array(parts, shape=(model.pair_count + 1, model.size))
    reward = np.append(model.expected_reward, 0)
    reach, values = gamma / (1 - gamma), np.zeros(model.size)
    for number in range(MAX_ROUNDS):
        check_time()
        q = backup(reward, transition, values).take(pairs)
        backed_up = q.max(axis=0)
        # MacQueen's bounds: V* lies between these two shifts of the backed-up values.
        change = backed_up - values
        low, high = reach * change.min(), reach * change.max()
        if (high - low) / 2 <= accuracy:
            break
        policy = (pairs * (q == backed_up)).max(axis=0)
        chain, paid, values = transition[policy], reward.take(policy), backed_up
        for _ in range(min(2 + 2 * number, 40)):
            values = backup(paid, chain, values)
    return np.where(model.terminal, 0, backed_up + (low + high) / 2), float(high - low) / 2


def steps_to_best_reward(model: MDP) -> Ints:
    """The fewest moves from each state to the one with the best reward; 0 if there is no way."""
    full = model.transition
    parts = full.data, full.indices, full.indptr[model.first_pair]
    backwards = sparse.csc_array(parts, shape=(model.size, model.size))
    goal = model.pair_state[model.expected_reward.argmax()]
    towards = csgraph.breadth_first_order(backwards, goal)[1].astype(np.intp)
    # Add up the steps in hops that double in length: three times as quick as asking Dijkstra.
    steps, hop = (towards >= 0).astype(np.intp), np.where(towards < 0, goal, towards)
    for _ in range(model.size.bit_length()):
        if not (further := steps.take(hop)).any():
            break
        steps, hop = steps + further, hop.take(hop)
    return steps


class OrderedSweeps:
    """Gauss-Seidel value iteration, outwards from the best reward.

    States are dealt into groups by their distance from it. Each group uses the values that the
    one before has just found, so one sweep carries a change as many steps as there are groups.
    """

    def __init__(self, model: MDP, gamma: float, steps: Ints) -> None:
        groups = int(np.clip(np.sqrt(model.size) / 12, 4, 32))
        group = np.where(model.terminal, groups, steps % groups).astype(np.uint8)
        order = np.argsort(group, kind="stable")
        self.place = np.empty(model.size, dtype=model.transition.indices.dtype)
        self.place[order] = np.arange(model.size)

        # Staying put is solved for at once: V = (r + gamma * the rest) / (1 - gamma * P(stay)).
        stays = np.flatnonzero(model.next_state == model.outcome_state)
        staying = np.bincount(model.outcome_pair[stays], model.probability[stays], model.pair_count)
        boost = 1 / (1 - gamma * staying)
        weight = model.probability * (gamma * boost).take(model.outcome_pair)
        weight[stays] = 0
        parts = weight, self.place.take(model.next_state), model.transition.indptr
        transition = sparse.csr_array(parts, shape=model.transition.shape)
        reward = model.expected_reward * boost

        # Values rise faster than they fall, so begin low: at a typical reward, collected for ever.
        typical = np.median(best_of(model, model.expected_reward)[model.live])
        self.values = np.where(model.terminal[order], 0.0, typical / (1 - gamma))
        self.blocks = [
            (slice(first, stop), transition[pairs], reward.take(pairs))
            for first, stop in pairwise(offsets(np.bincount(group, minlength=groups)[:groups]))
            if len(pairs := _by_action(model, order[first:stop]).ravel())
        ]
        self.gamma, self.sweeps = gamma, 0
        # Moves that go astray make each sweep fall short, so the next one starts further along.
        randomness = 1 - np.square(model.probability).sum() / model.pair_count
        self.momentum, self.change = 0.6 * min(randomness, 0.5), np.zeros(model.size)
        self.largest_change = np.inf

    def _sweep(self) -> None:
        """Back up every state once."""
        check_time()
        values = self.values
        values += self.momentum * self.change
        before = values.copy()
        for states, transition, reward in self.blocks:
            q = backup(reward, transition, values)
            np.maximum.reduce(q.reshape(-1, states.stop - states.start), out=values[states])
        self.change = np.subtract(values, before, out=before)
        largest = float(max(self.change.max(), -self.change.min()))
        if largest > self.largest_change:  # It is overshooting.
            self.momentum /= 2
        self.largest_change, self.sweeps = largest, self.sweeps + 1

    def until(self, accuracy: float) -> tuple[Floats, float]:
        """Sweep until the error is proven to be within `accuracy`. Gives the values and error."""
        error = np.inf
        while error > accuracy and self.sweeps < MAX_SWEEPS:
            self._sweep()
            error = self.largest_change * self.gamma / (1 - self.gamma)
        return self.values[self.place], error

    def to_the_last_digit(self) -> Floats | None:
        """Sweep until every value, however tiny, stops changing. None if that takes too long."""
        share = LAST_DIGITS * (1 - self.gamma)
        nearly = share * np.abs(self.values).max()  # A quicker test, which must pass first.
        for _ in range(3 * self.sweeps + 100):
            self._sweep()
            is_near = self.largest_change <= nearly
            if is_near and (np.abs(self.change) <= share * np.abs(self.values)).all():
                return self.values[self.place]
        return None
