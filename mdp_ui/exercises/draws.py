"""Random choices for exercises, the same on every computer and in every release.

NumPy may change what its generators give for a seed, so these come from SHAKE-256. A saved recipe
depends on each of them, and on the order in which they are drawn.
"""

from collections.abc import Sequence
from hashlib import shake_256

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Floats, Ints
from mdp_ui.exercises.forms import exponent
from mdp_ui.exercises.paper import MOST_OUTCOMES, outcome_counts


class Draws:
    def __init__(self, *seed: int | str) -> None:
        self._seed, self._drawn = "/".join(map(str, seed)), 0

    def integers(self, low: int, high: int, count: int) -> Ints:
        """From `low` up to but not including `high`."""
        self._drawn += 1
        data = shake_256(f"{self._seed}/{self._drawn}".encode()).digest(4 * count)
        return low + np.frombuffer(data, "<u4").astype(np.int64) % (high - low)

    def integer(self, low: int, high: int) -> int:
        return int(self.integers(low, high, 1)[0])

    def toss(self) -> bool:
        return bool(self.integer(0, 2))

    def choice(self, items: Sequence[int] | Ints) -> int:
        return int(items[self.integer(0, len(items))])

    def sample[T](self, items: Sequence[T], count: int) -> list[T]:
        """Without replacement, in random order."""
        left = list(items)
        return [left.pop(self.integer(0, len(left))) for _ in range(count)]

    def state(self, model: MDP, actions: int = 1) -> int:
        """One with so many actions if there is one, and with few enough outcomes for paper."""
        outcomes = outcome_counts(model)[model.live]
        enough = model.action_count[model.live] >= min(actions, int(model.action_count.max()))
        small = outcomes <= max(MOST_OUTCOMES, int(outcomes[enough].min()))
        return self.choice(model.live[enough & small])

    def walk(self, model: MDP, start: int, steps: int) -> list[int]:
        """The outcomes of some moves in a row. Rare ones come up as often as likely ones."""
        state, route = start, list[int]()
        while len(route) < steps and not model.terminal[state]:
            first, stop = model.first_outcome[model.first_pair[state : state + 2]].tolist()
            route.append(self.integer(first, stop))
            state = int(model.next_state[route[-1]])
        return route

    def digits_like(self, model: MDP, rewards: Floats, count: int) -> Floats:
        """Digits from 1 to 9, times the power of ten of one of these rewards.

        Beside much larger rewards a mistake with the values would not show, and vice versa.
        """
        sizes = rewards[np.abs(rewards) > 1e-9 * model.reward_bound]
        size = sizes[self.integer(0, len(sizes))] if len(sizes) else model.reward_bound / 2
        return self.integers(1, 10, count).astype(float) * float(f"1e{exponent(size)}")

    def guesses(self, model: MDP, state: int) -> Floats:
        """Made-up values for a backup at this state."""
        rewards = model.expected_reward[model.pairs(state)]
        return np.where(model.terminal, 0.0, self.digits_like(model, rewards, model.size))

    def policy_at_a_state(self, model: MDP, gamma: float) -> tuple[int, Floats]:
        """The pair that a policy takes somewhere, and its values. They are made up."""
        state = self.state(model)
        return self.choice(model.pairs(state)), self.guesses(model, state)
