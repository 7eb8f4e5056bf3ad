"""A world with a time limit, and a world that never ends."""

from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, finite_horizon, long_run_average, solve, sweep
from mdp_core.arrays import Bools, Floats
from mdp_core.horizon import TimeLimited
from mdp_core.traffic import moves_from
from mdp_core.value_iteration import value_sweeps
from mdp_ui.cache import cached
from mdp_ui.experiments.batch_solve import affordable
from mdp_ui.worlds.setting import Setting

LONG_RUN = 100


class Stretch(NamedTuple):
    """From `first` to `last` moves left, these pairs of one state are the best."""

    first: int
    last: int
    pairs: tuple[int, ...]


class Countdown(NamedTuple):
    #: One state's value with 1, 2, 3 and so on moves left.
    values: list[float]
    stretches: list[Stretch]


@cached
def countdown(setting: Setting, state: int, longest: int) -> Countdown:
    stages, pairs = (
        finite_horizon(setting.model, setting.gamma, longest).stages,
        setting.model.pairs(state),
    )
    stretches = []
    for best, same in groupby(stages, lambda left: [p for p in pairs if stages[left].best[p]]):
        numbers = list(same)
        stretches.append(Stretch(numbers[0], numbers[-1], tuple(best)))
    return Countdown([float(stage.values[state]) for stage in stages.values()], stretches)


def traffic_in_time(solution: TimeLimited, state: int) -> Floats:
    """For each outcome, the moves that are expected from this state as the time runs down."""
    model = solution.model
    traffic, chances = np.zeros(len(model.reward)), np.zeros(model.size)
    chances[state] = 1
    for stage in reversed(solution.stages.values()):
        moves = moves_from(model, stage.policy, chances)
        traffic += moves
        chances[:] = np.bincount(model.next_state, moves, model.size)
    return traffic


def endless(model: MDP, restarts: bool) -> MDP:
    """With `restarts`, a move that would end the episode leads to the start."""
    is_sent_back = model.terminal[model.next_state] & restarts
    return replace(model, next_state=np.where(is_sent_back, model.start, model.next_state))


class LongRun(NamedTuple):
    gains: Floats
    best: Bools


@cached
def long_run(setting: Setting, restarts: bool) -> LongRun:
    found = long_run_average(endless(setting.model, restarts))
    return LongRun(found.values, found.best)


def needs_restarts(setting: Setting) -> bool:
    """Whether the best episodes simply end, which leaves nothing to average."""
    ends = setting.model.terminal.any()
    return bool(ends and setting.but(gamma=1).has_answer)


@cached
def totals(setting: Setting, restarts: bool, state: int) -> Floats:
    """The state's best total reward with 1 to `LONG_RUN` moves left."""
    model = endless(setting.model, restarts)
    rounds = islice(value_sweeps(model, 1, np.zeros(model.size)), LONG_RUN)
    return np.array([values[state] for values in rounds])


@cached
def discounted(setting: Setting, restarts: bool) -> Floats:
    """V*, for a discount below 1."""
    return solve(endless(setting.model, restarts), setting.gamma).values


@cached
def scaled_values(setting: Setting, restarts: bool) -> tuple[Floats, Floats]:
    """Discounts that crowd towards 1, and a row of (1 − γ) V* for each."""
    points = int(np.clip(affordable(setting.model) // 4, 6, 30))
    gammas = 1 - np.linspace(1, 0.04, points) ** 2
    values = sweep([endless(setting.model, restarts)], gammas).values[:, 0]
    return gammas, (1 - gammas[:, np.newaxis]) * values
