"""The tram against walking, stop by stop and sweep by sweep."""

from typing import NamedTuple

import numpy as np

from mdp_core import evaluate_by_sweeps, evaluate_policy
from mdp_core.convergence import Run
from mdp_ui.experiments.value_rounds import Method, iterate_values, round_cap
from mdp_ui.worlds.setting import Setting

LECTURE_TOLERANCE = 1e-5


class Offer(NamedTuple):
    """A stop at which the tram runs: each action's Q, and whether it is among the best."""

    stop: int
    walk: float
    tram: float
    walks: bool
    rides: bool


def offers(setting: Setting) -> list[Offer]:
    model, solution = setting.model, setting.solution
    return [
        Offer(state + 1, *solution.q[pairs].tolist(), *solution.best[pairs].tolist())
        for state in np.flatnonzero(model.action_count == 2).tolist()
        for pairs in [model.pairs(state)]
    ]


def start_values(setting: Setting) -> dict[str, float]:
    """What each of the world's own policies is worth."""
    model = setting.model
    return {
        name: float(evaluate_policy(model, setting.gamma, policy.of(model))[model.start])
        for name, policy in setting.world.policies.items()
    }


def lecture_runs(setting: Setting, initial: float) -> tuple[Run, Run]:
    """Evaluating "tram if offered", and value iteration."""
    model = setting.model
    policy = setting.world.policies["tram_if_offered"].of(model)
    return (
        evaluate_by_sweeps(
            model, setting.gamma, policy, LECTURE_TOLERANCE, initial, round_cap(model)
        ),
        iterate_values(setting, Method(LECTURE_TOLERANCE, initial)),
    )
