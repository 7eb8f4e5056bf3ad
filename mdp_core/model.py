"""The one model: named states, the actions each offers, and their chance outcomes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from mdp_core import building, importing, remarks
from mdp_core.about import About
from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.building import Row
from mdp_core.errors import ModelError


@dataclass(frozen=True, eq=False, repr=False)
class MDP:
    """A finite Markov decision process, stored like a sparse matrix in compressed row form.

    A *pair* is one action in one state. State `s` owns the pairs from `first_pair[s]` up to
    `first_pair[s + 1]`, and pair `k` owns the outcomes from `first_outcome[k]` up to
    `first_outcome[k + 1]`. A state with no pairs is terminal.
    """

    states: tuple[Hashable, ...]
    actions: tuple[Hashable, ...]
    first_pair: Ints
    pair_action: Ints
    first_outcome: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    start: int = 0
    #: Pairs whose probabilities were a little off, with what they summed to before rescaling.
    rescaled: tuple[tuple[int, float], ...] = ()
    #: How many unconnected models of equal size lie side by side in this one (see `sweep`).
    copies: int = 1
    #: What was skipped, ignored or assumed in reading the model from a file, rows or arrays.
    file_remarks: tuple[str, ...] = ()
    about: About = field(default_factory=About)
    #: States in which the source ends episodes. Here those steps lead to a terminal state instead.
    final_states: frozenset[Hashable] = frozenset()

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __repr__(self) -> str:
        return f"MDP({self.size} states, {self.pair_count} state-action pairs)"

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Any]], start: Hashable | None = None) -> MDP:
        """Build a model from rows of (state, action, next_state, probability, reward).

        States are listed as they first appear in the first column, then the terminal ones. A
        reward of -inf marks an action that the state doesn't offer, and that action is left out.
        """
        return cls(**building.fields_from_rows(rows, start))

    @classmethod
    def from_gymnasium(cls, table: Any, start: Hashable | None = None) -> MDP:
        """Build a model from a Gymnasium environment, or from its table `env.unwrapped.P`.

        States keep their numbers, and every terminated step leads to one more, "end". The start is
        `start`, or else the environment's likeliest, or else the table's first state.

        Raises:
            ModelError: the environment has a rule or a wrapper that its table P doesn't hold.
        """
        return cls(**importing.fields_from_gymnasium(table, start))

    @classmethod
    def from_arrays(cls, transitions: Any, rewards: Any, layout: str | None = None) -> MDP:
        """Build a model from arrays, dense or sparse. States and actions are numbered from 0.

        Args:
            transitions: P(s' | s, a). The state's axis always comes before the next state's.
            rewards: of shape (S,), (S, A) or that of `transitions`, or a list that holds a vector
                of length S for each action. -inf marks an action that the state doesn't offer.
            layout: the axes of `transitions`: "ASS" (MDP Toolbox), "SAS" (QuantEcon) or "SSA". By
                default the shape tells. If S equals A it can't, and `remarks` say what was assumed.
        """
        return cls(**importing.fields_from_arrays(transitions, rewards, layout))

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        """What the author should check: assumptions, terminal and unreachable states, rescaling."""
        return (
            *self.file_remarks,
            *remarks.terminal_states([self.states[s] for s in np.flatnonzero(self.terminal)]),
            *remarks.unreachable_states(self.unreachable, self.states[self.start]),
            *remarks.rescaled_actions(self.rescaled_by_name),
        )

    @property
    def rescaled_by_name(self) -> list[tuple[Hashable, Hashable, float]]:
        """Each rescaled action as (state, action, what its probabilities summed to)."""
        return [
            (self.states[self.pair_state[pair]], self.action_of(pair), total)
            for pair, total in self.rescaled
        ]

    @cached_property
    def unreachable(self) -> list[Hashable]:
        """The names of the states that no moves lead to from the start."""
        parts = self.probability, self.next_state, self.first_outcome[self.first_pair]
        links = sparse.csr_array(parts, shape=(self.size, self.size), copy=True)
        reached = csgraph.breadth_first_order(links, self.start, return_predecessors=False)
        names = (self.states[s] for s in np.setdiff1d(np.arange(self.size), reached))
        return [name for name in names if name not in self.final_states]

    @property
    def size(self) -> int:
        return len(self.states)

    @property
    def pair_count(self) -> int:
        return len(self.pair_action)

    @cached_property
    def index(self) -> dict[Hashable, int]:
        """Each state's position in `states`."""
        return {name: state for state, name in enumerate(self.states)}

    @cached_property
    def action_count(self) -> Ints:
        return np.diff(self.first_pair)

    @cached_property
    def actions_everywhere(self) -> int:
        """How many actions every state offers that isn't terminal. 0 if they differ."""
        most = int(self.action_count.max())
        return most if most * len(self.live) == self.pair_count else 0

    @cached_property
    def terminal(self) -> Bools:
        return self.first_pair[1:] == self.first_pair[:-1]

    @cached_property
    def live(self) -> Ints:
        """The states that are not terminal."""
        return np.flatnonzero(~self.terminal)

    @cached_property
    def live_position(self) -> Ints:
        """Each state's position in `live`, or -1."""
        return np.where(self.terminal, -1, np.cumsum(~self.terminal) - 1)

    @cached_property
    def pair_state(self) -> Ints:
        return np.repeat(np.arange(self.size), self.action_count)

    @cached_property
    def outcome_pair(self) -> Ints:
        return np.repeat(np.arange(self.pair_count), np.diff(self.first_outcome))

    @cached_property
    def outcome_state(self) -> Ints:
        return self.pair_state[self.outcome_pair]

    @cached_property
    def transition(self) -> sparse.csr_array:
        """P(s' | s, a), with a row for each pair and a column for each next state."""
        parts = (
            self.probability,
            self.next_state.astype(np.int32),
            self.first_outcome.astype(np.int32),
        )
        return sparse.csr_array(parts, shape=(self.pair_count, self.size))

    @cached_property
    def expected_reward(self) -> Floats:
        mean = self.expectation(self.reward)
        # A fair bet must come to exactly 0, or at gamma 1 its rounding error would pile up.
        mean[np.abs(mean) < 1e-15 * self.expectation(np.abs(self.reward))] = 0
        return mean

    @cached_property
    def reward_bound(self) -> float:
        """R_max: no single reward is larger than this in size."""
        return float(np.abs(self.reward).max())

    def pairs(self, state: int) -> range:
        return range(self.first_pair[state], self.first_pair[state + 1])

    def outcomes(self, pair: int) -> range:
        return range(self.first_outcome[pair], self.first_outcome[pair + 1])

    def action_of(self, pair: int) -> Hashable:
        return self.actions[self.pair_action[pair]]

    def position(self, state: Hashable) -> int:
        """Where a state, given by name, stands in `states`."""
        if state not in self.index:
            raise ModelError(f"The model has no state {state!r}.")
        return self.index[state]

    def pair(self, state: Hashable, action: Hashable) -> int:
        """The pair for a state and an action, both given by name."""
        for pair in self.pairs(self.position(state)):
            if self.action_of(pair) == action:
                return pair
        raise ModelError(f"The model has no action {action!r} in state {state!r}.")

    def expectation(self, per_outcome: Floats | Bools) -> Floats:
        """For each pair, the average of a number over its outcomes."""
        return np.add.reduceat(self.probability * per_outcome, self.first_outcome[:-1])

    def by_state(self, per_state: NDArray[Any]) -> dict[Hashable, Any]:
        """An array with an entry for each state, such as V, as {state: entry}."""
        return dict(zip(self.states, per_state.tolist(), strict=True))

    def by_pair(self, per_pair: NDArray[Any]) -> dict[Hashable, dict[Hashable, Any]]:
        """An array such as Q as {state: {action: entry}}. Terminal states are left out."""
        entries = per_pair.tolist()
        return {
            self.states[state]: {self.action_of(pair): entries[pair] for pair in self.pairs(state)}
            for state in self.live.tolist()
        }

    def to_dict(self) -> dict[Hashable, dict[Hashable, list[tuple[float, Hashable, float]]]]:
        """{state: {action: [(probability, next_state, reward), ...]}}, as the listings take it."""
        table: dict[Hashable, dict[Hashable, Any]] = {state: {} for state in self.states}
        for state, action, next_state, probability, reward in self.rows():
            table[state].setdefault(action, []).append((probability, next_state, reward))
        return table

    def rows(self) -> Iterator[Row]:
        """The rows that `from_rows` would rebuild this model from."""
        for state, action, next_state, probability, reward in zip(
            self.outcome_state.tolist(),
            self.pair_action[self.outcome_pair].tolist(),
            self.next_state.tolist(),
            self.probability.tolist(),
            self.reward.tolist(),
            strict=True,
        ):
            names = self.states[state], self.actions[action], self.states[next_state]
            yield *names, probability, reward
