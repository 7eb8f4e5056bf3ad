"""What a given policy is worth: by sweeps, and against the best."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from mdp_core import evaluate_by_sweeps, evaluate_policy
from mdp_core.arrays import Floats
from mdp_core.policies import Policy
from mdp_ui.studies import films
from mdp_ui.studies.value_rounds import ROUNDS_IF_ENDLESS, round_cap
from mdp_ui.worlds.setting import Setting


class Sweeps(NamedTuple):
    exact: Floats
    #: The largest change in each sweep, from sweep 1.
    changes: Floats
    converged: bool
    #: For the sweeps that a film has room for: the values before and after.
    kept: dict[int, tuple[Floats, Floats]]

    @property
    def rounds(self) -> int:
        return len(self.changes)

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.exact).all())

    @property
    def error(self) -> float:
        return float(np.abs(self.kept[self.rounds][1] - self.exact).max())


def sweeps(setting: Setting, policy: Policy, tol: float, initial: float, also: int) -> Sweeps:
    """`also` is a sweep that the film must have."""
    model, gamma = setting.model, setting.gamma
    exact = evaluate_policy(model, gamma, policy)
    cap = round_cap(model) if np.isfinite(exact).all() else ROUNDS_IF_ENDLESS
    run = evaluate_by_sweeps(model, gamma, policy, tol, initial, cap)
    wanted = set(films.thinned(run.rounds, films.room(model), [also]))
    steps = enumerate(pairwise(chain([run.initial], run.replay())))
    kept = {number: both for number, both in steps if number in wanted}
    return Sweeps(exact, run.changes, run.converged, kept)


class Loss(NamedTuple):
    values: Floats
    #: V* less those values.
    gaps: Floats
    #: The few states that lose most, worst first.
    worst: list[int]


def loss(setting: Setting, policy: Policy) -> Loss:
    best = setting.solution.values
    values = evaluate_policy(setting.model, setting.gamma, policy)
    gaps = best - values
    gaps[np.abs(gaps) <= 1e-9 * np.abs(best) + 1e-15 * np.abs(best).max()] = 0
    order = np.argsort(-np.nan_to_num(gaps, nan=np.inf), kind="stable")[:6].tolist()
    return Loss(values, gaps, [state for state in order if gaps[state] != 0])
