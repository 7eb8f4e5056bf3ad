"""Grid worlds: a rectangle of cells and the rule for moving between them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from mdp_core.about import About
from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.errors import ModelError
from mdp_core.model import MDP

ACTIONS = ("up", "right", "down", "left")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
#: The action of a terminal cell under the convention of that name, and the state that it leads to.
EXIT, END = "exit", "end"

#: Where a slip can go: to either side, or in any of the four directions.
SlipRule = Literal["sideways", "anywhere"]
#: How a terminal cell pays its number: on entry, in place of the step cost; on entry, less the
#: step cost (Sutton and Barto); or by an action of its own (CS188).
Terminals = Literal["entry", "entry_and_step", "exit"]
TERMINALS: tuple[Terminals, ...] = get_args(Terminals)
#: A row and a column, counted from 0.
Place = tuple[int, int]


class Cell(NamedTuple):
    """A cell of a grid. When its `reward` is paid depends on its kind.

    Floor pays it on entry, and a terminal cell pays it and ends the episode. A trap pays it on
    entry and sends the agent on, so it is no state. A portal pays it for any action, and sends the
    agent on.
    """

    kind: Literal["floor", "wall", "start", "terminal", "trap", "portal"]
    reward: float = 0.0
    #: Where a trap or a portal leads. None is the start.
    leads_to: Place | None = None


def cell_name(row: int, column: int) -> str:
    return f"r{row + 1}c{column + 1}"


class _Moves(NamedTuple):
    """A grid's outcomes in the order of `MDP`, before the slip and the step cost are applied."""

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
    slide: SlipRule = "sideways"
    #: What the reader skipped or had to assume, if the grid came from a file.
    remarks: tuple[str, ...] = field(default=(), compare=False)
    terminals: Terminals = "entry"
    #: What it pays to walk into a wall or the edge, before the step cost.
    bump: float = 0.0
    about: About = field(default_factory=About)

    def __post_init__(self) -> None:
        if self.terminals not in TERMINALS:
            raise ModelError(f"terminals must be one of {', '.join(TERMINALS)}.")
        if any(len(row) != self.width for row in self.cells):
            raise ModelError("Every row of a map must have the same number of cells.")
        starts = [cell_name(*place) for place in self.places_of("start")]
        if not starts:
            raise ModelError("The map has no start. Mark one cell with S.")
        if len(starts) > 1:
            raise ModelError(f"The map has a start at {starts[0]} and at {starts[1]}. Keep one S.")
        for place, (row, column) in self.jumps.items():
            is_inside = row in range(self.height) and column in range(self.width)
            if not is_inside or self.cells[row][column].kind not in ("floor", "start", "portal"):
                raise ModelError(
                    f"Cell {cell_name(*place)} leads to {cell_name(row, column)}, which must be "
                    "a floor cell of the map."
                )

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.cells[0])

    def places_of(self, *kinds: str) -> list[Place]:
        return [
            (r, c)
            for r, row in enumerate(self.cells)
            for c, cell in enumerate(row)
            if cell.kind in kinds
        ]

    @cached_property
    def places(self) -> tuple[Place, ...]:
        """The row and column of each state. Walls and traps are not states."""
        return tuple(self.places_of("floor", "start", "terminal", "portal"))

    @cached_property
    def jumps(self) -> dict[Place, Place]:
        """Where each trap and each portal leads."""
        return {
            (r, c): self.cells[r][c].leads_to or self.places[self.start]
            for r, c in self.places_of("trap", "portal")
        }

    @cached_property
    def has_exits(self) -> bool:
        return self.terminals == "exit" and bool(self.places_of("terminal"))

    @cached_property
    def states(self) -> tuple[str, ...]:
        """The states' names: the cells, and then `END` if terminal cells have an exit action."""
        names = tuple(cell_name(*place) for place in self.places)
        return (*names, END) if self.has_exits else names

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
            actions=(*ACTIONS, EXIT) if self.has_exits else ACTIONS,
            first_pair=moves.first_pair,
            pair_action=moves.pair_action,
            first_outcome=offsets(np.bincount(moves.pair[possible])),
            next_state=moves.next_state[possible],
            probability=probability[possible],
            reward=(moves.pays - step_cost * moves.costs)[possible],
            start=self.start,
            file_remarks=self.remarks,
            about=self.about,
        )

    @cached_property
    def _moves(self) -> _Moves:
        # The cells in one row, with a border that makes the edge behave like any other wall.
        kind = np.pad([[c.kind for c in row] for row in self.cells], 1, constant_values="wall")
        kind, width = kind.ravel(), self.width + 2
        number = np.pad([[float(c.reward) for c in row] for row in self.cells], 1).ravel()
        is_terminal, is_trap, is_portal = (kind == each for each in ("terminal", "trap", "portal"))

        def spots(places: object) -> Ints:
            return (np.array(places, np.intp).reshape(-1, 2) + 1) @ (width, 1)

        home = spots(self.places)
        state_at = np.full(len(kind), -1)
        state_at[home] = np.arange(len(home))
        onward = state_at.copy()
        onward[spots(list(self.jumps))] = state_at[spots(list(self.jumps.values()))]

        counts = np.where(is_terminal[home], self.has_exits, len(ACTIONS))
        first_pair = offsets(np.append(counts, 0) if self.has_exits else counts)
        here = np.repeat(home, counts)
        action = np.arange(len(here)) - np.repeat(first_pair[: len(home)], counts)
        is_exit, is_sure = is_terminal[here], is_terminal[here] | is_portal[here]

        # Each action heads straight on, or turns right, left or (if it may slide anywhere) back.
        turns = np.array([0, 1, 3, 2])
        share = [0, 1 / 2, 1 / 2, 0] if self.slide == "sideways" else [1 / 4] * 4
        ahead = here[:, None] + (np.array(STEPS) @ (width, 1))[(action[:, None] + turns) % 4]
        entered = np.where((kind == "wall")[ahead] | is_sure[:, None], here[:, None], ahead)

        # Two ways to bump are one outcome, listed where the first of them was.
        same = entered[:, :, None] == entered[:, None, :]
        intended, slipped = same[:, :, 0].astype(float), same @ np.array(share)
        keep = (same.argmax(axis=2) == np.arange(4)) & (intended + slipped > 0)
        pair, there = np.nonzero(keep)[0], entered[keep]

        pays_later = is_portal | (is_terminal & self.has_exits)
        is_free = is_trap | (is_terminal & (self.terminals == "entry"))
        return _Moves(
            first_pair=first_pair,
            pair_action=np.where(is_exit, len(ACTIONS), action),
            pair=pair,
            next_state=np.select(
                [is_exit[pair], is_sure[pair] | is_trap[there]],
                [len(home), onward[there]],
                state_at[there],
            ),
            pays=np.select(
                [is_sure[pair], there == here[pair], pays_later[there]],
                [number[there], self.bump, 0.0],
                number[there],
            ),
            costs=~(is_exit[pair] | is_free[there]),
            intended=intended[keep],
            slipped=slipped[keep],
        )
