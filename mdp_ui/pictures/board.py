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
_GLYPHS = np.array(
    [
        "".join(g for g, bit in zip("←↑↓→", (8, 1, 4, 2), strict=True) if mask & bit)
        for mask in range(16)
    ]
)
#: Where there is room for one sign only, a slanting arrow stands for a tie of two, and + for more.
_ONE_GLYPH = np.array(list(" ↑→↗↓↕↘+←↖↔+↙+++"))
_SYMBOLS = {"meta": "symbols"}


class Board(Picture):
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows, self.columns = np.array(grid.places).T.copy()
        self.labelled = max(grid.height, grid.width) <= LABELLED_SIDE
        self.live = np.flatnonzero([grid.cells[r][c].kind != "terminal" for r, c in grid.places])
        self.x, self.y = self.columns[self.live].tolist(), self.rows[self.live].tolist()
        self.targets = list(zip(self.x, self.y, self.live.tolist(), strict=True))
        self._above, self._below = [y - 0.17 for y in self.y], [y + 0.22 for y in self.y]

    def draw(self, model: MDP, scene: Scene) -> Figure:
        numbered = self.labelled and not scene.compact
        with_values = numbered and scene.values is not None and scene.q is None
        traces = [self._floor(scene), self._fixtures, self._seams]
        if scene.chances:
            traces.append(self._tint(scene))
        traces.append(self._route(model, scene.route, faint=with_values or bool(scene.chances)))
        traces.append(self._outline(scene.selected))
        if scene.q is not None and numbered:
            traces += self._q_values(scene.q, scene.actions)
        elif scene.actions is not None:
            traces.append(self._arrows(scene.actions, with_values, scene.compact))
        if with_values and scene.values is not None:
            text = [scene.label(value) for value in scene.values[self.live].tolist()]
            y = self.y if scene.actions is None else self._below
            traces.append(labels(self.x, y, text, CELL_INK, "0.27u"))
        if self.labelled:
            traces.append(self._prizes(scene.compact))
        if numbered:
            traces += [self._corner_marks, self._chance_labels(scene)]
        elif scene.agent is None:
            traces.append(self._start_ring)
        if scene.agent is not None:
            x, y = self._at([scene.agent])
            ended = bool(model.terminal[scene.agent])
            style: Trace = {"symbol": "circle-open", "line": {"width": "0.08u"}} if ended else {}
            traces.append(dots(x, y, CELL_ACCENT, "0.8u" if ended else "0.5u", **style))
        figure = canvas(traces, (-0.5, self.grid.width - 0.5), (self.grid.height - 0.5, -0.5))
        return figure | {"targets": self.targets}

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
        z = [
            [{"wall": 3, "terminal": 1 + int(np.sign(cell.reward))}.get(cell.kind) for cell in row]
            for row in self.grid.cells
        ]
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
        down = [(c - 0.5, y) for c in range(width + 1) for y in (-1, height, None)]
        across = [(x, r - 0.5) for r in range(height + 1) for x in (-1, width, None)]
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
        text = [
            percent(scene.chances[state], coarse=scene.chances[state] > 0.99) for state in states
        ]
        return labels(x, y + 0.31, text, ink, "0.25u", weight=700)

    def _ink(self, row: int, column: int) -> str:
        cell = self.grid.cells[row][column]
        return "#ffffff" if cell.kind == "terminal" and cell.reward < 0 else CELL_INK

    def _prizes(self, compact: bool) -> Trace:
        places = [(r, c) for r, c in self.grid.places if self.grid.cells[r][c].kind == "terminal"]
        text = [signed(self.grid.cells[r][c].reward) for r, c in places]
        size = min(0.42 if compact else 0.32, 1.5 / max(map(len, text), default=1))
        x, y, ink = [c for _, c in places], [r for r, _ in places], [self._ink(*p) for p in places]
        return labels(x, y, text, ink, f"{size:.3f}u", weight=700)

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

    def _arrows(self, actions: Bools, above_values: bool, compact: bool) -> Trace:
        masks = actions.reshape(-1, 4) @ (1, 2, 4, 8)
        if not self.labelled:
            return labels(self.x, self.y, _ONE_GLYPH[masks].tolist(), CELL_INK, "0.95u") | _SYMBOLS
        text = [
            "+" if compact and len(arrows) > 2 else arrows for arrows in _GLYPHS[masks].tolist()
        ]
        # Tied arrows stand side by side, and shrink to share the cell.
        size = 0.36 if above_values else 0.5
        sizes = [f"{min(size, 1.1 / (len(arrows) or 1)):.2f}u" for arrows in text]
        return (
            labels(self.x, self._above if above_values else self.y, text, CELL_INK, sizes)
            | _SYMBOLS
        )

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

    def _outline(self, states: Sequence[int]) -> Trace:
        square = 0.45 * np.array([[-1, 1, 1, -1, -1, 1, np.nan], [-1, -1, 1, 1, -1, -1, np.nan]])
        x, y = (
            np.add.outer(side, corners).ravel()
            for side, corners in zip(self._at(states), square, strict=True)
        )
        return line(x, y, CELL_ACCENT, width="0.06u" if self.labelled else "0.2u")
