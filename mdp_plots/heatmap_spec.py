"""Which rows and columns a model's heatmap has room for, and their words and sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdp_core import MDP
from mdp_plots.graph_text import (
    ACTION_WIDTH,
    NAME_WIDTH,
    REWARD_WIDTH,
    chance_text,
    reward_text,
    shared_reward,
    state_nodes,
    width_of,
)
from mdp_plots.names import action_name, state_name
from mdp_plots.neighbours import in_order, nearest, outcomes_from
from mdp_plots.placement import ROOM, Node
from mdp_plots.scene import Scene

#: It always has room for the first number of columns, and never for more than the second.
FEWEST_COLUMNS, MOST_COLUMNS = 6, 12
#: The most rows of a whole model, and of a part of one.
MOST_ROWS, ROWS_OF_A_PART = 18, 12
#: In lines: a row's height, the gap between two actions, and the width of a Q-value.
ROW, BETWEEN, Q_WIDTH = 1.5, 0.5, 3.8


@dataclass
class Heatmap:
    """Its cells lie to the right of the origin and below it. Lengths are in lines of text."""

    model: MDP
    scene: Scene
    #: The columns and the rows.
    states: Sequence[int]
    pairs: Sequence[int]
    #: Whether rewards are in the cells. If not, each row's expected reward is at its end.
    has_rewards: bool

    @cached_property
    def cells(self) -> dict[tuple[int, int], list[int]]:
        """The outcomes in each, by its pair and its next state."""
        cells: dict[tuple[int, int], list[int]] = {}
        for pair in self.pairs:
            outcomes = np.array(self.model.outcomes(pair))
            for outcome in outcomes[np.isin(self.model.next_state[outcomes], self.states)].tolist():
                cells.setdefault((pair, int(self.model.next_state[outcome])), []).append(outcome)
        return cells

    def _numbers(self, outcomes: list[int]) -> tuple[str, str]:
        """A cell's probability, and its reward."""
        chance = chance_text(self.scene, round(self.model.probability[outcomes].sum(), 15))
        if not self.has_rewards:
            return chance, ""
        return chance, shared_reward(self.model, outcomes) or "(varies)"

    @cached_property
    def numbers(self) -> list[tuple[str, str]]:
        return list(map(self._numbers, self.cells.values()))

    @cached_property
    def nodes(self) -> list[Node]:
        return state_nodes(self.model, self.scene, self.states)

    @cached_property
    def row_names(self) -> list[str]:
        return [state_name(self.model, self.model.pair_state[p], NAME_WIDTH) for p in self.pairs]

    @cached_property
    def action_names(self) -> dict[int, str]:
        """By the first row of each action."""
        _, firsts = np.unique(self.model.pair_action[list(self.pairs)], return_index=True)
        return {
            row: action_name(self.model, self.pairs[row], ACTION_WIDTH) for row in firsts.tolist()
        }

    @cached_property
    def row_rewards(self) -> list[str]:
        model, hides = self.model, self.scene.hides_chances
        return [
            shared_reward(model, model.outcomes(pair))
            or ("(?)" if hides else reward_text(float(f"{model.expected_reward[pair]:.3g}")))
            for pair in ([] if self.has_rewards else self.pairs)
        ]

    @cached_property
    def margins(self) -> tuple[float, float, float, float]:
        """The widths of the actions' names, the rows' names, the rewards and the Q-values."""
        actions = 1.05 * max(map(width_of, ["action", *self.action_names.values()])) + 0.6
        names = 1.05 * max(map(width_of, ["from", *self.row_names])) + 0.6
        rewards = 0 if self.has_rewards else max(map(width_of, ["reward", *self.row_rewards])) + 0.6
        return actions, names, rewards, Q_WIDTH * (self.scene.q is not None)

    @cached_property
    def column(self) -> float:
        """As wide as there is room for, so that new digits move nothing."""
        text = max((width_of(" ".join(each).strip()) for each in self.numbers), default=0)
        node = self.widest_node + 0.6
        chance = max((width_of(chance) for chance, _ in self.numbers), default=0)
        roomy = max(node, chance + 0.8 + REWARD_WIDTH * self.has_rewards)
        share = (ROOM.real - sum(self.margins)) / len(self.states)
        return max(min(roomy, share), text + 0.4, node / 2)

    @property
    def fits(self) -> bool:
        return sum(self.margins[:2]) + self.right < ROOM.real + 0.01

    @cached_property
    def row_y(self) -> dict[int, float]:
        """By pair."""
        gaps = np.cumsum([row in self.action_names for row in range(len(self.pairs))]) - 1
        depths = ROW * (np.arange(len(self.pairs)) + 0.5) + BETWEEN * gaps
        return dict(zip(self.pairs, (-depths).tolist(), strict=True))

    @property
    def width(self) -> float:
        return self.column * len(self.states)

    @property
    def widest_node(self) -> float:
        return max(node.size for node in self.nodes)

    @property
    def right(self) -> float:
        """The right edge, which the last state may overhang."""
        return self.width + max(sum(self.margins[2:]), (self.widest_node - self.column) / 2)

    def column_x(self, state: int) -> float:
        return self.column * (self.states.index(state) + 0.5)

    def centre(self, pair: int, state: int) -> complex:
        return complex(self.column_x(state), self.row_y[pair])


def fitted(model: MDP, scene: Scene, first: Sequence[int]) -> Heatmap:
    """As much of the model as fits, beginning with these states. The very first has actions."""
    near = nearest(model, first, MOST_COLUMNS)
    for count in range(len(near), min(len(near), FEWEST_COLUMNS) - 1, -1):
        states = in_order(model, near[:count])
        pairs = sorted(
            _rows(model, scene, near[:count]),
            key=lambda pair: (model.pair_action[pair], states.index(int(model.pair_state[pair]))),
        )
        for has_rewards in (True, False):
            if (heatmap := Heatmap(model, scene, states, pairs, has_rewards)).fits:
                return heatmap
    return heatmap


def _rows(model: MDP, scene: Scene, states: Sequence[int]) -> list[int]:
    """The first state's actions, chosen ones first; then those of states that stay among these."""
    most = MOST_ROWS if model.pair_count <= MOST_ROWS else ROWS_OF_A_PART
    chosen = scene.actions
    pairs = sorted(model.pairs(states[0]), key=lambda pair: chosen is not None and not chosen[pair])
    for state in states[1:]:
        has_room = len(pairs) + model.action_count[state] <= most
        if has_room and np.isin(model.next_state[outcomes_from(model, state)], states).all():
            pairs += model.pairs(state)
    return pairs[:most]
