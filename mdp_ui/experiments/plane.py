"""What the steps on the plane of values work out from a setting with two states."""

import numpy as np

from mdp_core import evaluate_policy, first_actions, linear_program
from mdp_core.arrays import Floats
from mdp_core.policies import last_actions
from mdp_core.two_states import every_policy
from mdp_plots.plane import Pairs
from mdp_ui.cache import cached
from mdp_ui.experiments import policy_rounds
from mdp_ui.worlds.setting import Setting

MOST_POLICIES = 36


def best_point(setting: Setting) -> Floats:
    return setting.solution.values[setting.model.live]


@cached
def policy_points(setting: Setting) -> dict[Pairs, Floats]:
    """The policies whose values are finite. Of very many, those on two runs of policy iteration."""
    model, live = setting.model, setting.model.live
    if model.action_count[live].prod() <= MOST_POLICIES:
        valued = [(p, evaluate_policy(model, setting.gamma, p)) for p in every_policy(model)]
    else:
        starts = (tuple(start(model).tolist()) for start in (first_actions, last_actions))
        runs = (policy_rounds.history(setting, start) for start in starts)
        valued = [(done.policy, done.values) for run in runs for done in run]
    return {
        tuple(policy[live].tolist()): values[live]
        for policy, values in valued
        if np.isfinite(values).all()
    }


@cached
def visits(setting: Setting) -> Floats:
    return linear_program(setting.model, setting.gamma).visits
