"""How the actions of one state compare, under the optimal values."""

from typing import NamedTuple

import numpy as np

from mdp_core import greedy
from mdp_core.arrays import Bools
from mdp_ui.worlds.setting import Setting


class ActionRanking(NamedTuple):
    #: Marks the pairs with the largest Q.
    level: Bools
    #: Marks those among them that only put off the end, as some can at γ = 1.
    stalling: Bools
    #: The pair with the largest Q among the rest, and that with the smallest, if there are any.
    runner_up: int | None
    worst: int | None


def rank_actions(setting: Setting, state: int) -> ActionRanking:
    model, solution = setting.model, setting.solution
    here = model.pair_state == state
    level = greedy(model, setting.gamma, solution.values) & here
    rest = sorted(np.flatnonzero(here & ~level).tolist(), key=solution.q.__getitem__)
    stalling = level & ~solution.best
    return (
        ActionRanking(level, stalling, rest[-1], rest[0])
        if rest
        else ActionRanking(level, stalling, None, None)
    )
