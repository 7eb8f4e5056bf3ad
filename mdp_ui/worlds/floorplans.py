"""Find the board in a table whose states are named like cells."""

import math
import re

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Ints
from mdp_core.grid import STEPS, Cell
from mdp_plots.layouts import Floorplan

#: States such as "end" may be off the board.
MOST_OTHERS = 3
_NAMES = (
    re.compile(r"r(\d{1,4})[ _]?c(\d{1,4})", re.IGNORECASE),
    re.compile(r"[(\[]? ?(-?\d{1,4}) ?[,;] ?(-?\d{1,4}) ?[)\]]?"),
)
_HEADINGS = {
    word: heading
    for heading, words in enumerate(
        ("up north u n ↑", "right east r e →", "down south d s ↓", "left west l w ←")
    )
    for word in words.split()
}


def _numbers(name: str) -> tuple[int, int] | None:
    found = next(filter(None, (pattern.fullmatch(name) for pattern in _NAMES)), None)
    return found and (int(found[1]), int(found[2]))


def floorplan_of(model: MDP, max_side: int) -> Floorplan | None:
    names = list(map(str, model.states))
    numbers = list(map(_numbers, names))
    on_board = np.array([pair is not None for pair in numbers])
    count = int(on_board.sum())
    if model.size - count > min(MOST_OTHERS, count - 1) or len({*numbers} - {None}) < count:
        return None
    headings = [_HEADINGS.get(str(action).lower(), -1) for action in model.actions]
    points = np.array([pair or (0, 0) for pair in numbers])
    order, signs = _orientation(model, points, on_board, headings)
    points = points[:, order] * signs
    corner, size = points[on_board].min(axis=0), np.ptp(points[on_board], axis=0) + 1
    if size.max() > max_side:
        return None
    places = [
        (row, column) if is_on else None
        for (row, column), is_on in zip((points - corner).tolist(), on_board, strict=True)
    ]
    kinds = _cells(model, on_board.tolist())
    cells = [[Cell("wall")] * size[1] for _ in range(size[0])]
    for place, cell in zip(places, kinds, strict=True):
        if place:
            cells[place[0]][place[1]] = cell
    rows, columns = (((corner[i] + np.arange(size[i])) * signs[i]).tolist() for i in (0, 1))
    has_exits = any(kinds[state].kind == "terminal" for state in model.live)
    return Floorplan(tuple(map(tuple, cells)), places, names, headings, rows, columns, has_exits)


def _orientation(
    model: MDP, points: Ints, on_board: Bools, headings: list[int]
) -> tuple[list[int], Ints]:
    """Which of the two numbers runs down the board and which across, and which way.

    (2,3) is a row and a column in some books, and x and y in others. The moves tell which.
    """
    meant = np.array([*STEPS, (0, 0)])[headings][model.pair_action[model.outcome_pair]]
    moved = points[model.next_state] - points[model.outcome_state]
    is_step = on_board[model.next_state] & on_board[model.outcome_state]
    is_step &= np.abs(moved).sum(axis=1) == 1
    agreement = (meant.T * model.probability * is_step) @ moved
    is_swapped = np.abs(agreement[:, ::-1]).trace() > np.abs(agreement).trace()
    order = [1, 0] if is_swapped else [0, 1]
    return order, np.where(agreement[:, order].diagonal() < 0, -1, 1)


def _cells(model: MDP, on_board: list[bool]) -> list[Cell]:
    def ending(rewards: object) -> Cell:
        amounts = np.unique(np.asarray(rewards))
        return Cell("terminal", float(amounts[0]) if len(amounts) == 1 else math.nan)

    def cell(state: int) -> Cell:
        if model.terminal[state]:
            return ending(model.reward[model.next_state == state])
        outcomes = model.outcomes(model.pairs(state)[0])
        if model.action_count[state] == 1 and not any(
            on_board[landing] for landing in model.next_state[outcomes]
        ):
            return ending(model.reward[outcomes])
        return Cell("start" if state == model.start else "floor")

    return list(map(cell, range(model.size)))
