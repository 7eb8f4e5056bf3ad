"""Two quick ways to approach V* on a large discounted model. Each comes with an error bound.

Both do the backup of `bellman.py` on a rearranged copy of the transition matrix, with a block of
rows for each action, so that the maximum over actions is a maximum over a few long arrays.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core.arrays import Floats, Ints, offsets
from mdp_core.bellman import best_of
from mdp_core.errors import check_time
from mdp_core.model import MDP
from mdp_core.ties import ACCURACY, ALLOWANCE, ROUNDING, TIE

MAX_ROUNDS = 1000
#: A model counts as long, like a maze or a chain, if some state is this far from the best reward.
LONG = 40
#: How much further to go where best actions are too close to tell.
CLOSER = 1e-3
#: Values count as exact once what is left of their changes adds up to this share of them.
LAST_DIGITS = TIE / 100
PATIENCE = 3


class Approach(NamedTuple):
    values: Floats
    #: A proven bound on their error, or infinity if they are only a guess.
    error: float
    #: Goes on from them to values with a far smaller error, which it also gives.
    go_on: Callable[[], tuple[Floats, float]] | None = None


def approach(model: MDP, gamma: float) -> Approach:
    # Where a few states have most of the actions, the blocks would bloat.
    if model.action_count.max() * model.size > 4 * model.pair_count + 4 * model.size:
        return Approach(np.zeros(model.size), np.inf)
    target = ACCURACY - ALLOWANCE
    if model.terminal.any() and (steps := steps_to_best_reward(model)).max() >= LONG:
        sweeps = OrderedSweeps(model, gamma, steps)
        values, error = sweeps.until(target)
        go_on = sweeps.to_the_last_digit
    else:
        values, error = modified_policy_iteration(model, gamma, target, np.zeros(model.size))
        go_on = partial(modified_policy_iteration, model, gamma, target * CLOSER, values)
    is_proven = error <= target and rounding(values, gamma) <= ALLOWANCE * max(
        np.abs(values).min(), 1
    )
    return Approach(values, error if is_proven else np.inf, go_on)


def rounding(values: Floats, gamma: float) -> float:
    """The bounds know nothing of it, and it comes back in every step that counts."""
    return float(ROUNDING * np.abs(values).max() / (1 - gamma))


def _by_action(model: MDP, states: Ints) -> Ints:
    """Row a holds each state's a-th pair, or its last if it has fewer."""
    last = model.action_count[states] - 1
    return model.first_pair[states] + np.minimum(np.arange(model.action_count.max())[:, None], last)


def modified_policy_iteration(
    model: MDP, gamma: float, accuracy: float, values: Floats
) -> tuple[Floats, float]:
    """Alternate one full backup with cheap sweeps of the greedy policy."""
    # Terminal states get an extra row, which pays nothing and leads nowhere.
    states, full = np.arange(model.size), model.transition
    pairs = np.where(model.terminal, model.pair_count, _by_action(model, states))
    parts = gamma * full.data, full.indices, np.append(full.indptr, full.indptr[-1])
    transition = sparse.csr_array(parts, shape=(model.pair_count + 1, model.size))
    reward = np.append(model.expected_reward, 0)
    reach = gamma / (1 - gamma)
    for number in range(MAX_ROUNDS // 5):
        check_time()
        q = (reward + transition @ values).take(pairs)
        backed_up = q.max(axis=0)
        # MacQueen's bounds: V* lies between these two shifts of the backed-up values.
        change = backed_up - values
        low, high = reach * change.min(), reach * change.max()
        if (high - low) / 2 <= accuracy:
            break
        policy = (pairs * (q == backed_up)).max(axis=0)
        chain, paid, values = transition[policy], reward.take(policy), backed_up
        for _ in range(min(2 + 2 * number, 40)):
            values = chain @ values
            values += paid
    return np.where(model.terminal, 0, backed_up + (low + high) / 2), float(high - low) / 2


def steps_to_best_reward(model: MDP) -> Ints:
    """0 where it can't be reached."""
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
    one before has just found, so one sweep carries the news as many steps as there are groups.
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

        # Good news spreads faster than bad, so begin at the worth of a typical step taken for ever.
        typical = np.median(best_of(model, model.expected_reward)[model.live])
        self.values = np.where(model.terminal[order], 0.0, typical / (1 - gamma))
        self.blocks = [
            (slice(first, stop), transition[pairs], reward.take(pairs))
            for first, stop in pairwise(offsets(np.bincount(group, minlength=groups)[:groups]))
            if len(pairs := _by_action(model, order[first:stop]).ravel())
        ]
        self.gamma, self.sweeps = gamma, 0

    def _sweep(self, values: Floats) -> Floats:
        """Changes the values in place, and gives the size of each change."""
        check_time()
        before = values.copy()
        for states, block, paid in self.blocks:
            q = block @ values
            q += paid
            np.maximum.reduce(q.reshape(-1, states.stop - states.start), out=values[states])
        return np.abs(np.subtract(values, before, out=before), out=before)

    def until(self, accuracy: float) -> tuple[Floats, float]:
        error = np.inf
        while error > accuracy and self.sweeps < MAX_ROUNDS:
            error = float(self._sweep(self.values).max()) * self.gamma / (1 - self.gamma)
            self.sweeps += 1
        return self.values[self.place], error

    def to_the_last_digit(self) -> tuple[Floats, float]:
        """An error of 0 if every value, however tiny, stops changing in good time."""
        values = self.values.copy()
        for _ in range(PATIENCE * self.sweeps + 100):
            if (self._sweep(values) <= LAST_DIGITS * (1 - self.gamma) * np.abs(values)).all():
                return values[self.place], 0.0
        return values[self.place], np.inf
