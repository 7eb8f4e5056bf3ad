"""What a solver returns: optimal values, and everything that can be read off them."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import first_marked, q_values
from mdp_core.errors import TooLongError
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.undiscounted import heading_for_the_end
from mdp_core.policies import marks, policy_by_name
from mdp_core.ties import allowance, greedy, needs_precision

if TYPE_CHECKING:
    import pandas as pd

RESULT_COLUMNS = ["state", "value", "best_actions"]


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """V* at one discount, with the Q-values and best actions that follow from it."""

    model: MDP
    gamma: float
    #: In the order of `model.states`.
    values: Floats

    def __repr__(self) -> str:
        return f"{type(self).__name__}(gamma={self.gamma}, values={self.values})"

    @cached_property
    def exact(self) -> Solution:
        """The same solution with values as accurate as floating point allows."""
        return self

    @cached_property
    def q(self) -> Floats:
        """The Q-value of each pair."""
        return q_values(self.model, self.gamma, self.values)

    @cached_property
    def best(self) -> Bools:
        """Marks the optimal pairs, ties included, but not those that only put off the end."""
        best = greedy(self.model, self.gamma, self.values)
        return heading_for_the_end(self.model, self.values, best) if self.gamma == 1 else best

    @cached_property
    def policy(self) -> Ints:
        """The first best pair of each state."""
        return first_marked(self.model, self.best)

    @cached_property
    def policy_by_name(self) -> dict[Hashable, Hashable]:
        """{state: its first best action}, for the states that are not terminal."""
        return policy_by_name(self.model, self.policy)

    @cached_property
    def values_by_name(self) -> dict[Hashable, float]:
        """{state: V(state)}."""
        return self.model.by_state(self.values)

    @cached_property
    def q_by_name(self) -> dict[Hashable, dict[Hashable, float]]:
        """{state: {action: Q(state, action)}}."""
        return self.model.by_pair(self.q)

    @cached_property
    def best_actions(self) -> dict[Hashable, list[Hashable]]:
        """The names of each state's best actions."""
        model = self.model
        names: dict[Hashable, list[Hashable]] = {state: [] for state in model.states}
        pairs = np.flatnonzero(self.best)
        for state, action in zip(model.pair_state[pairs], model.pair_action[pairs], strict=True):
            names[model.states[state]].append(model.actions[action])
        return names

    def records(self) -> list[tuple[Hashable, float, str]]:
        """A row for each state: its name, its value, and its best actions joined by a bar."""
        ties = ("|".join(map(str, actions)) for actions in self.best_actions.values())
        return list(zip(self.model.states, self.values.tolist(), ties, strict=True))

    def to_frame(self) -> pd.DataFrame:
        """`records` as a DataFrame with the columns state, value and best_actions."""
        import pandas as pd  # Slow to import, and nothing else here needs it.

        return pd.DataFrame(self.records(), columns=RESULT_COLUMNS)


@dataclass(frozen=True, eq=False, repr=False)
class ExactSolution(Solution):
    #: A policy that is known to earn the values. `policy` may choose other actions that tie.
    optimal_policy: Ints

    @cached_property
    def best(self) -> Bools:
        """Two actions can agree to 15 digits, and yet one lose much when it is taken again and
        again. Where the first of the tied actions does, only `optimal_policy`'s counts as best.
        """
        model, best = self.model, super().best
        if needs_precision(model, self.gamma):
            first = first_marked(model, best)
            with suppress(TooLongError):
                if not np.array_equal(first, self.optimal_policy):
                    loss = self.values - policy_values(model, self.gamma, first)
                    is_sound = (loss <= 2 * allowance(self.values))[model.pair_state]
                    return np.where(is_sound, best, marks(model, self.optimal_policy))
        return best
