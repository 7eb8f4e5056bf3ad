"""A grid world as a board. However large it is, it takes the same few traces."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.grid import STEPS
from mdp_plots import colours
from mdp_plots.board_background import Background, heatmap
from mdp_plots.board_moves import route_trace, track_of, traffic_traces
from mdp_plots.charts import Trace, canvas, dots, filled, labels, line
from mdp_plots.colours import CELL_ACCENT, CELL_INK
from mdp_plots.layouts import Floorplan
from mdp_plots.names import action_name, listed, state_name
from mdp_plots.numbers import NOISE, fixed, percent
from mdp_plots.scene import Figure, Picture, Scene
from mdp_plots.tracks import agent_trace

SIDE_FOR_Q = 8
#: The least chance of being in a state that is marked.
WORTH_SHOWING = 0.005
#: Where there is room for one sign only, a slanting arrow stands for a tie of two, and + for more.
_ONE_GLYPH = np.array(list(" ↑→↗↓↕↘+←↖↔+↙+++"))


class Board(Picture):
    action_sign, value_sign = "arrow", "number"
    marks = "Blue is above 0 and red below. Dotted cells are where the move may land."

    def __init__(self, floorplan: Floorplan) -> None:
        self.floorplan, self.background = floorplan, Background(floorplan)
        self.labelled, self.headings = self.background.labelled, np.array(floorplan.headings)
        self.is_on_board = np.array([place is not None for place in floorplan.places])
        self.rows, self.columns = np.array([at or (0, 0) for at in floorplan.places]).T.copy()
        self.is_floor = np.array(
            [bool(at and self.background.cells[at].kind != "terminal") for at in floorplan.places]
        )
        #: The states that have a value to show.
        self.valued = np.flatnonzero(self.is_on_board if floorplan.has_exits else self.is_floor)
        self.x, self.y = self.columns[self.valued].tolist(), self.rows[self.valued].tolist()
        self.targets = list(zip(self.x, self.y, self.valued.tolist(), strict=True))
        self.places = [(at[1], at[0], state) for state, at in enumerate(floorplan.places) if at]
        is_floor = self.is_floor[self.valued]
        self._centred = (np.array(self.y) + 0.31 * ~is_floor).tolist()
        self._below = (np.array(self.y) + np.where(is_floor, 0.23, 0.31)).tolist()
        inks = list(map(self.background.ink, zip(self.y, self.x, strict=True)))
        self._value_ink = inks if floorplan.has_exits else CELL_INK
        self._corner_marks = cache(self.background.corner_marks)  # Every frame of a film has them.
        self.legend = _legend(self.background)
        self.has_room_for_q = max(self.background.height, self.background.width) <= SIDE_FOR_Q
        self.q_marks = (
            "Each cell shows its Q-values, each on the side that its action moves to. The largest "
            "is in a white disc."
            if self.has_room_for_q
            else "The cells are too small for Q-values, so each shows where the largest leads."
        )

    def draw(self, model: MDP, scene: Scene) -> Figure:
        background, numbered = self.background, self.labelled and not scene.compact
        with_q = numbered and self.has_room_for_q and scene.q is not None
        with_values = numbered and scene.values is not None and not with_q
        traces = [self._floor(scene), background.blocks, background.seams, *background.cliff]
        if scene.chances:
            traces.append(self._tint(scene))
        if scene.traffic is not None:
            traces += traffic_traces(background, model, scene.traffic)
        is_faint = with_values or bool(scene.chances)
        traces.append(route_trace(background, model, scene.route, is_faint))
        traces.append(self._change_marks(scene.changed))
        traces.append(self._outline(scene.selected, CELL_ACCENT, 0.45))
        for is_dark, colour in ((False, colours.CELL_VALUE), (True, colours.DARK_CELL_VALUE)):
            read = [s for s in self._shown(scene.read) if self._is_dark(s) == is_dark]
            traces.append(self._outline(read, colour, 0.39, dash="dot"))
        if with_q and scene.q is not None:
            traces += self._q_values(model, scene.q, scene.actions)
        elif scene.actions is not None:
            traces += self._actions(model, scene.actions, with_values)
        if with_values and scene.values is not None:
            text = [scene.label(value) for value in scene.values[self.valued].tolist()]
            y = self._centred if scene.actions is None else self._below
            traces.append(labels(self.x, y, text, self._value_ink, "0.27u"))
        if self.labelled:
            is_lifted = scene.chances or (with_values and self.floorplan.has_exits)
            traces += [
                *background.prizes(scene.compact, 0.14 if is_lifted else 0),
                background.traps,
            ]
        if numbered:
            # Q-values reach into the corners, and include what the cell pays.
            traces += [self._corner_marks(with_pay=not with_q), self._chance_labels(scene)]
        elif scene.agent is None:
            traces.append(background.start_ring)
        if scene.agent is not None:
            traces.append(self._agent(model, scene, scene.agent))
        edge = -0.5 if scene.compact else -0.5 - background.margin
        if not scene.compact:
            traces.append(background.numbering)
        bottom = background.height - 0.5
        if scene.chances and not self.is_on_board.all():
            traces.append(self._chances_off_board(model, scene, bottom + background.margin / 2))
            bottom += background.margin
        figure = canvas(traces, (edge, background.width - 0.5), (bottom, edge))
        figure["tracks"] = [track_of(background, model, outcome) for outcome in scene.moves]
        figure["places"] = self.places
        return figure | {"targets": self.targets}

    def can_pick_any_state(self, model: MDP) -> bool:
        return bool(self.is_on_board[model.live].all())

    def on_paper(self) -> str:
        return self.background.on_paper(range(self.background.height), range(self.background.width))

    def close_up(self, states: Sequence[int]) -> str:
        x, y = self._at(states)
        if self.labelled or not len(x):
            return ""
        rows = range(max(y.min() - 1, 0), min(y.max() + 2, self.background.height))
        columns = range(max(x.min() - 1, 0), min(x.max() + 2, self.background.width))
        return self.background.on_paper(rows, columns)

    def _shown(self, states: Sequence[int]) -> list[int]:
        return [state for state in states if self.is_on_board[state]]

    def _at(self, states: Sequence[int]) -> tuple[Any, Any]:
        return self.columns[self._shown(states)], self.rows[self._shown(states)]

    def _is_dark(self, state: int) -> bool:
        return self.background.ink((self.rows[state], self.columns[state])) != CELL_INK

    def _floor(self, scene: Scene) -> Trace:
        z = np.full((self.background.height, self.background.width), np.nan, dtype=np.float32)
        z[self.y, self.x] = 0
        hover = "%{text}"
        if scene.values is not None:
            far = 1e38  # Stands for infinity, which JSON lacks.
            z[self.y, self.x] = np.clip(np.nan_to_num(scene.values[self.valued]), -far, far)
            z[np.abs(z) < NOISE] = 0
            if np.isfinite(scene.values).all():
                hover += f": {scene.quantity} %{{z:.4~g}}"
        hover += "<extra></extra>"
        names = self.background.names
        return heatmap(z, *colours.colour_range(scene), text=names, hovertemplate=hover)

    def _agent(self, model: MDP, scene: Scene, state: int) -> Trace:
        """An agent that has left the board is drawn in the last cell that it was in."""
        last = self._shown([*model.outcome_state[list(scene.route)], state])[-1:]
        if not last:
            return dots([], [], CELL_ACCENT)
        at = complex(self.columns[last[0]], self.rows[last[0]])
        if self.is_floor[last[0]] or not self.labelled:
            return agent_trace(at, "0.56u" if self.labelled else "0.9u")
        return agent_trace(at + 0.32 + 0.32j, "0.3u")  # Clear of the cell's number.

    def _change_marks(self, states: Sequence[int]) -> Trace:
        """A folded corner."""
        x, y = self._at(states)
        corner = np.array([0.16 - 0.48j, 0.48 - 0.48j, 0.48 - 0.16j])
        return filled(np.add.outer(x + 1j * y, corner), colours.CELL_CHANGE)

    def _likely(self, scene: Scene) -> list[int]:
        return self._shown([s for s, chance in scene.chances.items() if chance >= WORTH_SHOWING])

    def _tint(self, scene: Scene) -> Trace:
        states = self._likely(scene)
        strength = [0.35 + 0.65 * scene.chances[state] for state in states] * self.is_floor[states]
        x, y = self._at(states)
        return dots(x, y, colours.CELL_PROBABILITY, "0.95u", symbol="square", opacity=strength)

    def _chance_labels(self, scene: Scene) -> Trace:
        states = self._likely(scene)
        x, y = self._at(states)
        ink = list(map(self.background.ink, zip(y, x, strict=True)))
        text = [percent(scene.chances[state], coarse=True) for state in states]
        return labels(x, y + 0.31, text, ink, "0.23u", weight=700)

    def _chances_off_board(self, model: MDP, scene: Scene, y: float) -> Trace:
        parts = [
            f"{state_name(model, state, 10)} {percent(chance, coarse=True)}"
            for state, chance in scene.chances.items()
            if chance >= WORTH_SHOWING and not self.is_on_board[state]
        ]
        text = f"Off the board: {listed(parts)}" if parts else ""
        size = f"{0.5 * self.background.margin:.2f}u"
        return labels([(self.background.width - 1) / 2], [y], [text], colours.PROBABILITY, size)

    def _moves(self, model: MDP, marked: Bools) -> tuple[Ints, Ints, Ints]:
        """The marked pairs of floor cells, with the state and the heading of each."""
        pairs = np.flatnonzero(marked & self.is_floor[model.pair_state])
        return pairs, model.pair_state[pairs], self.headings[model.pair_action[pairs]]

    def _actions(self, model: MDP, actions: Bools, above_values: bool) -> list[Trace]:
        """Arrows, which fan out where actions tie. An action with no direction gets its name."""
        pairs, states, headings = self._moves(model, actions)
        is_arrow = headings >= 0
        cells, headings = states[is_arrow], headings[is_arrow]
        if not self.labelled:
            codes = np.zeros(model.size, int)
            np.bitwise_or.at(codes, cells, 2**headings)
            glyphs = _ONE_GLYPH[codes[self.valued]].tolist()
            return [labels(self.x, self.y, glyphs, CELL_INK, "0.95u") | {"meta": "symbols"}]
        lift, reach = (0.18, 0.2) if above_values else (0, 0.3)
        centre = self.columns[cells] + 1j * (self.rows[cells] - lift)
        heading = reach * (np.array(STEPS) @ (1j, 1))[headings]
        is_alone = (np.bincount(cells, minlength=1) == 1)[cells, np.newaxis]
        alone = np.array([-0.8, 0.8, 0.3 + 0.45j, 0.8, 0.3 - 0.45j, np.nan])
        tied = np.array([0.25, 1.05, 0.72 + 0.3j, 1.05, 0.72 - 0.3j, np.nan])
        points = (
            centre[:, np.newaxis] + heading[:, np.newaxis] * np.where(is_alone, alone, tied)
        ).ravel()
        arrows = line(points.real.round(3), points.imag.round(3), CELL_INK, width=f"{reach / 8}u")
        # As many as fit in a cell, at the smallest legible size, when the board fills a phone.
        letters = max(54 // max(self.background.width, 6), 3)
        named: dict[int, list[int]] = {}
        for pair, state in zip(pairs[~is_arrow].tolist(), states[~is_arrow].tolist(), strict=True):
            named.setdefault(state, []).append(pair)
        x, y = self._at(list(named))
        text = [
            action_name(model, first, letters - bool(others)) + ("+" if others else "")
            for first, *others in named.values()
        ]
        height = np.where(np.isin(list(named), cells), -0.42, lift)  # Clear of any arrows.
        size = f"{min(1.55 / letters, 0.26):.2f}u"
        return [arrows, labels(x, y - height, text, CELL_INK, size, weight=700)]

    def _q_values(self, model: MDP, q: Floats, best: Bools | None) -> list[Trace]:
        pairs, states, headings = self._moves(model, self.headings[model.pair_action] >= 0)
        offsets = (np.array(STEPS) * (0.28, 0.245))[headings]
        x, y = self.columns[states] + offsets[:, 1], self.rows[states] + offsets[:, 0]
        largest = np.abs(q[pairs]).max(initial=0)
        digits = 2 if largest < 1.5 else 1 if largest < 15 else 0
        text = [fixed(round(value, digits), digits) for value in q[pairs].tolist()]
        if digits == 2:
            text = [number.replace("0.", ".") for number in text]
        best = np.zeros(len(pairs), bool) if best is None else best[pairs]
        badge = dots(x[best], y[best], "#ffffff", "0.4u", opacity=0.85)
        return [
            badge,
            labels(x, y, text, CELL_INK, "0.2u", weight=np.where(best, 700, 400).tolist()),
        ]

    def _outline(
        self, states: Sequence[int], colour: str, half: float, dash: str = "solid"
    ) -> Trace:
        square = half * np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]])
        x, y = (
            np.add.outer(side, corners).ravel()
            for side, corners in zip(self._at(states), square, strict=True)
        )
        return line(x, y, colour, dash=dash, width="0.055u" if self.labelled else "0.2u")


def _legend(background: Background) -> str:
    sentences = ["Each cell is a state. S is the start, and dark cells are walls."]
    if background.floorplan.has_exits:
        sentences.append(
            "A cell with a ring is an exit. The number in the ring is its reward, and any number "
            "under that is its value."
        )
    elif background.of_kind("terminal"):
        sentences.append(
            "A cell with a ring ends the episode, and the number in the ring is its reward."
        )
    if background.of_kind("trap"):
        sentences.append("A cell that names another is a trap. It is no state, as nobody stays.")
    if background.of_kind("portal"):
        sentences.append("A portal, such as A, leads to the cell marked A′.")
    return " ".join(sentences)
