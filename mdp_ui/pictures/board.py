"""A grid world as a board. However large it is, it takes the same few traces."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mdp_core import MDP, Grid
from mdp_core.arrays import Bools, Floats
from mdp_core.files.maps import cell_text
from mdp_core.grid import STEPS, Cell, cell_name
from mdp_ui.pictures import colours
from mdp_ui.pictures.charts import Trace, canvas, dots, labels, line
from mdp_ui.pictures.colours import CELL_ACCENT, CELL_INK, PAPER
from mdp_ui.pictures.scene import Figure, Picture, Scene
from mdp_ui.words.numbers import NOISE, fixed, percent, signed

#: Past this many cells a side, numbers give way to hovering.
LABELLED_SIDE = 14
#: Room for the numbers of the rows and columns, in cells.
MARGIN = 0.4
#: Where there is room for one sign only, a slanting arrow stands for a tie of two, and + for more.
_ONE_GLYPH = np.array(list(" ↑→↗↓↕↘+←↖↔+↙+++"))


class Board(Picture):
    legend = (
        "Each cell is a state. S is the start, and dark cells are walls. A cell with a ring ends "
        "the episode, and the number in the ring is its reward."
    )
    action_sign, value_sign = "arrow", "number"
    marks = "Blue is above 0 and red below. Dotted cells are where the move may land."
    q_marks = (
        "Each cell shows four Q-values, each on the side that its action moves to. The largest is "
        "in a white disc."
    )

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows, self.columns = np.array(grid.places).T.copy()
        self.labelled = max(grid.height, grid.width) <= LABELLED_SIDE
        self.live = np.flatnonzero([grid.cells[r][c].kind != "terminal" for r, c in grid.places])
        self.x, self.y = self.columns[self.live].tolist(), self.rows[self.live].tolist()
        self.targets = list(zip(self.x, self.y, self.live.tolist(), strict=True))
        self._below = [y + 0.23 for y in self.y]

    def draw(self, model: MDP, scene: Scene) -> Figure:
        numbered = self.labelled and not scene.compact
        with_values = numbered and scene.values is not None and scene.q is None
        traces = [self._floor(scene), self._fixtures, self._seams]
        if scene.chances:
            traces.append(self._tint(scene))
        traces.append(self._route(model, scene.route, faint=with_values or bool(scene.chances)))
        traces.append(self._outline(scene.selected, CELL_ACCENT, 0.45))
        traces.append(self._outline(scene.read, colours.CELL_VALUE, 0.39, dash="dot"))
        if scene.q is not None and numbered:
            traces += self._q_values(scene.q, scene.actions)
        elif scene.actions is not None:
            traces.append(self._arrows(scene.actions, with_values))
        if with_values and scene.values is not None:
            text = [scene.label(value) for value in scene.values[self.live].tolist()]
            y = self.y if scene.actions is None else self._below
            traces.append(labels(self.x, y, text, CELL_INK, "0.27u"))
        if self.labelled:
            traces += self._prizes(scene.compact, lift=0.13 if scene.chances else 0)
        if numbered:
            traces += [self._corner_marks, self._chance_labels(scene)]
        elif scene.agent is None:
            traces.append(self._start_ring)
        if scene.agent is not None:
            x, y = self._at([scene.agent])
            ended = bool(model.terminal[scene.agent])
            style: Trace = {"symbol": "circle-open", "line": {"width": "0.08u"}} if ended else {}
            traces.append(dots(x, y, CELL_ACCENT, "0.8u" if ended else "0.5u", **style))
        edge = -0.5 if scene.compact else -0.5 - self._margin
        if not scene.compact:
            traces.append(self._numbering)
        figure = canvas(traces, (edge, self.grid.width - 0.5), (self.grid.height - 0.5, edge))
        return figure | {"targets": self.targets, "isNarrow": self.grid.width <= 6}

    def on_paper(self) -> str:
        def box(cell: Cell) -> str:
            return f'<td class="{cell.kind}">{cell_text(cell).strip(".#").replace("-", "−")}</td>'

        header = "".join(f"<th>c{column + 1}</th>" for column in range(self.grid.width))
        rows = (
            f"<tr><th>r{r}</th>{''.join(map(box, row))}</tr>"
            for r, row in enumerate(self.grid.cells, 1)
        )
        return f'<table class="board"><tr><td></td>{header}</tr>{"".join(rows)}</table>'

    def _at(self, states: Sequence[int]) -> tuple[Any, Any]:
        return self.columns[list(states)], self.rows[list(states)]

    @cached_property
    def _margin(self) -> float:
        return MARGIN * max(1, max(self.grid.height, self.grid.width) / 6)

    @cached_property
    def _numbering(self) -> Trace:
        """Every row and column or, on a large board, the first and every fifth."""
        rows, columns = (
            [i for i in range(count) if self.labelled or i == 0 or i % 5 == 4]
            for count in (self.grid.height, self.grid.width)
        )
        edge = -0.5 - self._margin / 2
        x, y = [edge] * len(rows) + columns, rows + [edge] * len(columns)
        text = [str(i + 1) for i in rows + columns]
        return labels(x, y, text, colours.MUTED, f"{0.5 * self._margin:.2f}u")

    @cached_property
    def _ends(self) -> dict[tuple[int, int], int]:
        """Each terminal cell: 1 for a goal, −1 for a danger, and 0 for neither.

        Where no ending pays anything, one that costs no more than a step usually does is a goal.
        """
        cells = {(r, c): self.grid.cells[r][c] for r, c in self.grid.places}
        pays = {place: cell.reward for place, cell in cells.items() if cell.kind == "terminal"}
        least = max([*pays.values(), -1])
        return {at: 1 if paid >= least else int(np.sign(paid)) for at, paid in pays.items()}

    @cached_property
    def _names(self) -> list[list[str]]:
        return [[cell_name(r, c) for c in range(self.grid.width)] for r in range(self.grid.height)]

    def _heatmap(self, z: Any, scale: Any, low: float, high: float, **more: Any) -> Trace:
        fixed_parts = {"type": "heatmap", "showscale": False, "hoverongaps": False}
        return fixed_parts | {"z": z, "colorscale": scale, "zmin": low, "zmax": high, **more}

    def _floor(self, scene: Scene) -> Trace:
        z = np.full((self.grid.height, self.grid.width), np.nan, dtype=np.float32)
        z[self.y, self.x] = 0
        hover = "%{text}"
        if scene.values is not None:
            far = 1e38  # Stands for infinity, which JSON lacks.
            z[self.y, self.x] = np.clip(np.nan_to_num(scene.values[self.live]), -far, far)
            z[np.abs(z) < NOISE] = 0
            if np.isfinite(scene.values).all():
                hover += f": {scene.quantity} %{{z:.4~g}}"
        hover += "<extra></extra>"
        return self._heatmap(z, *colours.colour_range(scene), text=self._names, hovertemplate=hover)

    @cached_property
    def _fixtures(self) -> Trace:
        """Walls and terminal cells."""
        palette = [colours.PENALTY, colours.NOTHING, colours.PRIZE, colours.WALL]
        z = [[3 if cell.kind == "wall" else None for cell in row] for row in self.grid.cells]
        for (row, column), worth in self._ends.items():
            z[row][column] = 1 + worth
        text = [
            [
                {
                    "wall": f"{name}: wall",
                    "terminal": f"{name}: pays {signed(cell.reward)}, and ends",
                }.get(cell.kind, "")
                for name, cell in zip(names, row, strict=True)
            ]
            for names, row in zip(self._names, self.grid.cells, strict=True)
        ]
        scale = [[i / 3, colour] for i, colour in enumerate(palette)]
        return self._heatmap(z, scale, 0, 3, text=text, hoverinfo="text")

    @cached_property
    def _seams(self) -> Trace:
        width, height = self.grid.width, self.grid.height
        down = [(c - 0.5, y) for c in range(width + 1) for y in (-0.5, height, None)]
        across = [(x, r - 0.5) for r in range(height + 1) for x in (-0.5, width, None)]
        x, y = zip(*down, *across, strict=True)
        return line(x, y, PAPER, width="0.045u")

    def _tint(self, scene: Scene) -> Trace:
        states = [state for state, chance in scene.chances.items() if chance >= 0.005]
        strength = [0.35 + 0.65 * scene.chances[state] for state in states]
        on_floor = np.isin(states, self.live)
        x, y = self._at(states)
        return dots(
            x, y, colours.CELL_PROBABILITY, "0.95u", symbol="square", opacity=strength * on_floor
        )

    def _chance_labels(self, scene: Scene) -> Trace:
        states = [state for state, chance in scene.chances.items() if chance >= 0.005]
        x, y = self._at(states)
        ink = [self._ink(r, c) for r, c in zip(y, x, strict=True)]
        text = [percent(scene.chances[state], coarse=True) for state in states]
        return labels(x, y + 0.31, text, ink, "0.23u", weight=700)

    def _ink(self, row: int, column: int) -> str:
        return "#ffffff" if self._ends.get((row, column)) == -1 else CELL_INK

    def _prizes(self, compact: bool, lift: float) -> list[Trace]:
        """A reward stands in a ring, so that it isn't taken for a value."""
        text = [signed(self.grid.cells[r][c].reward) for r, c in self._ends]
        x, y = [c for _, c in self._ends], [r - lift for r, _ in self._ends]
        ink, longest = [self._ink(*place) for place in self._ends], max(map(len, text), default=1)
        if compact:
            return [labels(x, y, text, ink, f"{min(0.42, 1.5 / longest):.3f}u", weight=700)]
        rings = dots(x, y, ink, "0.56u", symbol="circle-open", line={"width": "0.025u"})
        return [rings, labels(x, y, text, ink, f"{min(0.26, 0.76 / longest):.3f}u", weight=700)]

    @cached_property
    def _corner_marks(self) -> Trace:
        """The S of the start, and the bonuses of cells that pay on entry."""
        cells = [(x, y, self.grid.cells[y][x]) for x, y in zip(self.x, self.y, strict=True)]
        marked = [(x, y, cell) for x, y, cell in cells if cell.kind == "start" or cell.reward]
        text = [signed(cell.reward) if cell.reward else "S" for *_, cell in marked]
        ink = [colours.CELL_REWARD if cell.reward else CELL_INK for *_, cell in marked]
        x, y = [x - 0.39 for x, _, _ in marked], [y - 0.29 for _, y, _ in marked]
        return labels(x, y, text, ink, "0.21u", "middle right", weight=700)

    @cached_property
    def _start_ring(self) -> Trace:
        return dots(*self._at([self.grid.start]), CELL_INK, "0.8u", symbol="circle-open")

    def _arrows(self, actions: Bools, above_values: bool) -> Trace:
        """Actions that tie point outwards from one centre."""
        chosen = actions.reshape(-1, 4)
        if not self.labelled:
            glyphs = _ONE_GLYPH[chosen @ (1, 2, 4, 8)].tolist()
            return labels(self.x, self.y, glyphs, CELL_INK, "0.95u") | {"meta": "symbols"}
        cell, action = np.nonzero(chosen)
        lift, reach = (0.18, 0.2) if above_values else (0, 0.3)
        centre = np.array(self.x)[cell] + 1j * (np.array(self.y)[cell] - lift)
        heading = reach * (np.array(STEPS) @ (1j, 1))[action]
        is_alone = (chosen.sum(axis=1) == 1)[cell, np.newaxis]
        alone = np.array([-0.8, 0.8, 0.3 + 0.45j, 0.8, 0.3 - 0.45j, np.nan])
        tied = np.array([0.25, 1.05, 0.72 + 0.3j, 1.05, 0.72 - 0.3j, np.nan])
        points = (
            centre[:, np.newaxis] + heading[:, np.newaxis] * np.where(is_alone, alone, tied)
        ).ravel()
        return line(points.real.round(3), points.imag.round(3), CELL_INK, width=f"{reach / 8}u")

    def _q_values(self, q: Floats, best: Bools | None) -> list[Trace]:
        offsets = np.array(STEPS) * (0.28, 0.245)
        x = np.add.outer(self.x, offsets[:, 1]).ravel()
        y = np.add.outer(self.y, offsets[:, 0]).ravel()
        largest = np.abs(q).max()
        digits = 2 if largest < 1.5 else 1 if largest < 15 else 0
        text = [fixed(round(value, digits), digits) for value in q.tolist()]
        if digits == 2:
            text = [number.replace("0.", ".") for number in text]
        best = np.zeros(len(q), bool) if best is None else best
        badge = dots(x[best], y[best], "#ffffff", "0.4u", opacity=0.85)
        return [
            badge,
            labels(x, y, text, CELL_INK, "0.2u", weight=np.where(best, 700, 400).tolist()),
        ]

    def _route(self, model: MDP, route: Sequence[int], faint: bool) -> Trace:
        states = [*model.outcome_state[list(route[:1])], *model.next_state[list(route)]]
        x, y = (np.array(side, dtype=float) for side in self._at(states))
        if len(states) > 1 and model.terminal[states[-1]]:  # Stop short of the cell's number.
            x[-1], y[-1] = 0.35 * x[-2] + 0.65 * x[-1], 0.35 * y[-2] + 0.65 * y[-1]
        return line(
            x, y, CELL_ACCENT, width="0.3u" if faint else "0.16u", opacity=0.2 if faint else 0.45
        )

    def _outline(
        self, states: Sequence[int], colour: str, half: float, dash: str = "solid"
    ) -> Trace:
        square = half * np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]])
        x, y = (
            np.add.outer(side, corners).ravel()
            for side, corners in zip(self._at(states), square, strict=True)
        )
        return line(x, y, colour, dash=dash, width="0.055u" if self.labelled else "0.2u")
