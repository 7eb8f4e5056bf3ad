"""Grid worlds: a rectangle of cells and the rule for moving between them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.errors import ModelError
from mdp_core.model import MDP

ACTIONS = ("up", "right", "down", "left")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))

Slide = Literal["sideways", "anywhere"]


class Cell(NamedTuple):
    """A floor cell may pay `reward` on entry; a terminal cell pays it and ends the episode."""

    kind: Literal["floor", "wall", "start", "terminal"]
    reward: float = 0.0


def cell_name(row: int, column: int) -> str:
    return f"r{row + 1}c{column + 1}"


class _Moves(NamedTuple):
    """Every outcome a grid allows, in the order of `MDP`. Only the numbers await the settings."""

    first_pair: Ints
    pair_action: Ints
    pair: Ints
    next_state: Ints
    pays: Floats
    costs: Bools
    intended: Floats
    slipped: Floats


@dataclass(frozen=True)
class Grid:
    cells: tuple[tuple[Cell, ...], ...]
    slide: Slide = "sideways"
    #: What the reader skipped or had to assume, if the grid came from a file.
    remarks: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if any(len(row) != self.width for row in self.cells):
            raise ModelError("Every row of a map must have the same number of cells.")
        starts = [cell_name(r, c) for r, c in self.places if self.cells[r][c].kind == "start"]
        if not starts:
            raise ModelError("The map has no start. Mark one cell with S.")
        if len(starts) > 1:
            raise ModelError(f"The map has a start at {starts[0]} and at {starts[1]}. Keep one S.")

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.cells[0])

    @cached_property
    def places(self) -> tuple[tuple[int, int], ...]:
        """The (row, column) of each state, counted from 0: every cell but the walls."""
        return tuple(
            (r, c)
            for r, row in enumerate(self.cells)
            for c, cell in enumerate(row)
            if cell.kind != "wall"
        )

    @cached_property
    def states(self) -> tuple[str, ...]:
        return tuple(cell_name(*place) for place in self.places)

    @cached_property
    def start(self) -> int:
        return next(s for s, (r, c) in enumerate(self.places) if self.cells[r][c].kind == "start")

    def model(self, slip: float = 0.0, step_cost: float = 0.0) -> MDP:
        """The MDP in which a move goes astray with probability `slip` and costs `step_cost`."""
        if not 0 <= slip <= 1:
            raise ModelError(f"The slip must be between 0 and 1, not {slip}.")
        if not abs(step_cost) < np.inf:
            raise ModelError(f"The step cost must be a finite number, not {step_cost}.")
        moves = self._moves
        probability = (1 - slip) * moves.intended + slip * moves.slipped
        possible = probability > 0
        return MDP(
            states=self.states,
            actions=ACTIONS,
            first_pair=moves.first_pair,
            pair_action=moves.pair_action,
            first_outcome=offsets(np.bincount(moves.pair[possible])),
            next_state=moves.next_state[possible],
            probability=probability[possible],
            reward=(moves.pays - step_cost * moves.costs)[possible],
            start=self.start,
            file_remarks=self.remarks,
        )

    @cached_property
    def _moves(self) -> _Moves:
        cells = [self.cells[r][c] for r, c in self.places]
        terminal = np.array([cell.kind == "terminal" for cell in cells])
        pays = np.array([cell.reward for cell in cells], dtype=float)
        live = np.flatnonzero(~terminal)

        # A border of walls makes the edge behave like any other wall.
        rows, columns = np.array(self.places).T + 1
        state_at = np.full((self.height + 2, self.width + 2), -1)
        state_at[rows, columns] = np.arange(len(cells))
        ahead = np.stack([state_at[rows[live] + dr, columns[live] + dc] for dr, dc in STEPS], 1)
        ahead = np.where(ahead < 0, live[:, None], ahead)

        # Each action heads straight on, or turns right, left or (if it may slide anywhere) back.
        turns = np.array([0, 1, 3, 2])
        share = [0, 1 / 2, 1 / 2, 0] if self.slide == "sideways" else [1 / 4] * 4
        landing = ahead[:, (np.arange(4)[:, None] + turns) % 4].reshape(-1, 4)
        # Two ways to bump are one outcome, listed where the first of them was.
        same = landing[:, :, None] == landing[:, None, :]
        intended, slipped = same[:, :, 0].astype(float), same @ np.array(share)
        keep = (same.argmax(axis=2) == np.arange(4)) & (intended + slipped > 0)
        pair, next_state = np.nonzero(keep)[0], landing[keep]
        return _Moves(
            first_pair=offsets(4 * ~terminal),
            pair_action=np.tile(np.arange(4), len(live)),
            pair=pair,
            next_state=next_state,
            pays=np.where(next_state == live[pair // 4], 0.0, pays[next_state]),
            costs=~terminal[next_state],
            intended=intended[keep],
            slipped=slipped[keep],
        )
