"""The parts of a board that never change: walls, prizes, traps, portals and numbering."""

import math
from functools import cached_property
from itertools import groupby
from string import ascii_uppercase
from typing import Any

import numpy as np

from mdp_core.grid import Cell, Place, cell_name
from mdp_plots import colours
from mdp_plots.charts import Trace, dots, filled, labels, line
from mdp_plots.colours import CELL_INK, PAPER
from mdp_plots.layouts import Floorplan, destination
from mdp_plots.numbers import short, signed

#: Past this many cells a side, numbers give way to hovering.
LABELLED_SIDE = 14
#: Room for the numbers of the rows and columns, in cells.
MARGIN = 0.4
SHORTEST_CLIFF = 3
#: How far down its cell the rock reaches, point by point along the edge.
_TEETH = 0.01j * np.array([8, 15, 4, 10, 19, 5, 9, 3, 17, 12, 5, 11, 18])

_PAPER_KEY = {
    "start": "S is the start.",
    "wall": "Grey cells are walls.",
    "terminal": "A bold number is what a terminal cell pays.",
    "floor": "A number in brackets is a bonus, which a floor cell pays each time it is entered.",
    "trap": "A shaded cell that names another is a trap.",
    "portal": "A white cell that names another is a portal.",
}


def heatmap(z: Any, scale: Any, low: float, high: float, **more: Any) -> Trace:
    fixed_parts = {"type": "heatmap", "showscale": False, "hoverongaps": False}
    return fixed_parts | {"z": z, "colorscale": scale, "zmin": low, "zmax": high, **more}


def _prize(cell: Cell) -> str:
    return "end" if math.isnan(cell.reward) else signed(cell.reward)


class Background:
    """Makes those traces once, for all the figures of one board."""

    def __init__(self, floorplan: Floorplan) -> None:
        self.floorplan, self.height, self.width = (
            floorplan,
            len(floorplan.cells),
            len(floorplan.cells[0]),
        )
        self.cells = {
            (r, c): cell for r, row in enumerate(floorplan.cells) for c, cell in enumerate(row)
        }
        self.labelled = max(self.height, self.width) <= LABELLED_SIDE
        self.margin = MARGIN * max(1, max(self.height, self.width) / 6)

    def of_kind(self, kind: str) -> dict[Place, Cell]:
        return {place: cell for place, cell in self.cells.items() if cell.kind == kind}

    @cached_property
    def names(self) -> list[list[str]]:
        names = [[cell_name(r, c) for c in range(self.width)] for r in range(self.height)]
        for place, name in zip(self.floorplan.places, self.floorplan.names, strict=True):
            if place:
                names[place[0]][place[1]] = name
        return names

    @cached_property
    def _worth(self) -> dict[Place, int]:
        """Each terminal cell and trap: 1 for a goal, −1 for a danger, and 0 for neither.

        Where no ending pays anything, one that costs no more than a step usually does is a goal.
        """
        pays = {at: np.nan_to_num(cell.reward) for at, cell in self.of_kind("terminal").items()}
        least = max([*pays.values(), -1])
        ends = {at: 1 if paid >= least else int(np.sign(paid)) for at, paid in pays.items()}
        return ends | {at: int(np.sign(cell.reward)) for at, cell in self.of_kind("trap").items()}

    def ink(self, place: Place) -> str:
        return "#ffffff" if self._worth.get(place) == -1 else CELL_INK

    def is_pit(self, place: Place) -> bool:
        """Whether entering the cell is a fall."""
        return self._worth.get(place, 1) < 1

    def is_blocked(self, point: complex) -> bool:
        cell = self.cells.get((round(point.imag), round(point.real)))
        return cell is None or cell.kind == "wall"

    def _description(self, place: Place) -> str:
        cell, name = self.cells[place], self.names[place[0]][place[1]]
        if cell.kind == "trap":
            onward = cell_name(*self.floorplan.jumps[place])
            return f"{name}: pays {_prize(cell)}, and leads to {onward}"
        if cell.kind == "terminal":
            pays = "" if math.isnan(cell.reward) else f"pays {_prize(cell)}, and "
            return f"{name}: {pays}ends"
        return "wall" if cell.kind == "wall" else ""

    @cached_property
    def blocks(self) -> Trace:
        """The cells that have a colour of their own."""
        palette = [colours.PENALTY, colours.NOTHING, colours.PRIZE, colours.WALL]
        z = [[3 if cell.kind == "wall" else None for cell in row] for row in self.floorplan.cells]
        for (row, column), worth in self._worth.items():
            z[row][column] = 1 + worth
        text = [[self._description((r, c)) for c in range(self.width)] for r in range(self.height)]
        scale = [[i / 3, colour] for i, colour in enumerate(palette)]
        return heatmap(z, scale, 0, 3, text=text, hoverinfo="text")

    @cached_property
    def seams(self) -> Trace:
        down = [(c - 0.5, y) for c in range(self.width + 1) for y in (-0.5, self.height, None)]
        across = [(x, r - 0.5) for r in range(self.height + 1) for x in (-0.5, self.width, None)]
        x, y = zip(*down, *across, strict=True)
        return line(x, y, PAPER, width="0.045u")

    @cached_property
    def cliff(self) -> list[Trace]:
        """Dangers side by side in the bottom row are a drop, under a jagged edge of rock."""
        row = self.height - 1
        top, bottom = (row - 0.48) * 1j, (row + 0.5) * 1j
        depth = 0.5 if self.of_kind("trap") else 1  # A trap's words take two lines.
        drops, edges = [], []
        for is_danger, run in groupby(range(self.width), lambda c: self._worth.get((row, c)) == -1):
            if is_danger and row and len(columns := list(run)) >= SHORTEST_CLIFF:
                left, right = columns[0] - 0.48, columns[-1] + 0.48
                drops.append([left + top, right + top, right + bottom, left + bottom])
                teeth = np.linspace(right, left, 4 * len(columns) + 1) + top
                edges.append(
                    [left + top, right + top, *(teeth + depth * np.resize(_TEETH, len(teeth)))]
                )
        shading = {"type": "vertical", "colorscale": [[0, colours.DEPTHS], [1, colours.PENALTY]]}
        drop = filled(drops, colours.PENALTY) | {"fillgradient": shading}
        return [drop, filled(edges, colours.ROCK)]

    @cached_property
    def numbering(self) -> Trace:
        """Every row and column or, on a large board, the first and every fifth."""
        rows, columns = (
            {i: short(n) for i, n in enumerate(numbers) if self.labelled or i == 0 or n % 5 == 0}
            for numbers in (self.floorplan.row_labels, self.floorplan.column_labels)
        )
        edge = -0.5 - self.margin / 2
        x, y = [*[edge] * len(rows), *columns], [*rows, *[edge] * len(columns)]
        text = [*rows.values(), *columns.values()]
        return labels(x, y, text, colours.MUTED, f"{0.5 * self.margin:.2f}u")

    def prizes(self, compact: bool, lift: float) -> list[Trace]:
        """A terminal cell's reward stands in a ring, so that it isn't taken for a value."""
        ends = self.of_kind("terminal")
        text, ink = list(map(_prize, ends.values())), list(map(self.ink, ends))
        x, y = [c for _, c in ends], [r - lift for r, _ in ends]
        longest = max(map(len, text), default=1)
        if compact:
            return [labels(x, y, text, ink, f"{min(0.42, 1.5 / longest):.3f}u", weight=700)]
        rings = dots(x, y, ink, "0.56u", symbol="circle-open", line={"width": "0.025u"})
        return [rings, labels(x, y, text, ink, f"{min(0.26, 0.76 / longest):.3f}u", weight=700)]

    @cached_property
    def traps(self) -> Trace:
        traps = self.of_kind("trap")
        text = [f"<b>{_prize(cell)}</b><br>{destination(cell)}" for cell in traps.values()]
        x, y = [c for _, c in traps], [r for r, _ in traps]
        longest = max((len(destination(cell)) for cell in traps.values()), default=1)
        return labels(x, y, text, list(map(self.ink, traps)), f"{min(0.27, 1.8 / longest):.3f}u")

    def corner_marks(self, with_pay: bool) -> Trace:
        """On the left, the start and what a cell pays. On the right, both ends of a portal."""
        marks = [(place, "S", -1, CELL_INK) for place in self.of_kind("start")]
        for place, cell in (self.of_kind("floor") | self.of_kind("portal")).items():
            if with_pay and cell.reward:
                marks.append((place, signed(cell.reward), -1, colours.CELL_REWARD))
        letters: dict[Place, str] = {}
        for place, letter in zip(self.of_kind("portal"), ascii_uppercase, strict=False):
            for end, mark in ((place, letter), (self.floorplan.jumps[place], f"{letter}′")):
                letters[end] = letters.get(end, "") + mark
        marks += [(place, text, 1, colours.CELL_REWARD) for place, text in letters.items()]
        return labels(
            [c + 0.43 * side for (_, c), _, side, _ in marks],
            [r - 0.33 for (r, _), *_ in marks],
            [text for _, text, _, _ in marks],
            [colour for *_, colour in marks],
            "0.2u",
            ["middle left" if side > 0 else "middle right" for _, _, side, _ in marks],
            weight=700,
        )

    @cached_property
    def start_ring(self) -> Trace:
        starts = self.of_kind("start")
        x, y = [c for _, c in starts], [r for r, _ in starts]
        return dots(x, y, CELL_INK, "0.8u", symbol="circle-open")

    def on_paper(self, rows: range, columns: range) -> str:
        """A part of the board as an HTML table, with a key to the signs that are in it."""

        def box(place: Place) -> str:
            cell = self.cells[place]
            text = {"start": "S", "terminal": _prize(cell)}.get(cell.kind, "")
            if cell.kind == "floor" and cell.reward:
                text = f"({_prize(cell)})"
            elif place in self.floorplan.jumps:
                text = f"{_prize(cell)} <i>{destination(cell)}</i>"
            return f'<td class="{cell.kind}">{text}</td>'

        header = "".join(f"<th>{short(self.floorplan.column_labels[c])}</th>" for c in columns)
        lines = "".join(
            f"<tr><th>{short(self.floorplan.row_labels[r])}</th>"
            f"{''.join(box((r, c)) for c in columns)}</tr>"
            for r in rows
        )
        cells = [self.cells[r, c] for r in rows for c in columns]
        kinds = {cell.kind for cell in cells if cell.kind != "floor" or cell.reward}
        key = " ".join(words for kind, words in _PAPER_KEY.items() if kind in kinds)
        longest = max(
            len(_prize(cell)) + (cell.kind == "floor" and bool(cell.reward)) for cell in cells
        )
        size = f"--columns: {len(columns) + 1}; --letters: {max(longest, 3)}"
        return (
            f'<table class="board" style="{size}"><tr><td></td>{header}</tr>{lines}</table>'
            f'<p class="note">{key}</p>'
        )
