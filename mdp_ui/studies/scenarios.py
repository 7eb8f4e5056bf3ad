"""Whole settings side by side: their best policies, and one's policy in another's world."""

from typing import NamedTuple

import numpy as np

from mdp_core import evaluate_policy
from mdp_core.arrays import Floats, Ints
from mdp_ui.cache import cached
from mdp_ui.studies import sampling
from mdp_ui.studies.outlook import Outlook, ending_groups, outlook
from mdp_ui.worlds.setting import Setting


class Check(NamedTuple):
    """The best policy's figures by simulation, with 95% confidence."""

    mean: float
    margin: float
    #: The chance of the world's hazard, if it has one.
    hazard: tuple[float, float] | None
    cut_off: int
    longest: int


@cached
def check(setting: Setting, seed: int) -> Check:
    played = sampling.play(setting, setting.solution.policy, seed)
    running, interval = sampling.running_mean(played.returns, points=2), None
    if hazard := setting.world.hazard:
        feared = ending_groups(setting.world, setting.model)[hazard.ending]
        hits = np.isin(played.last_state, feared) | np.isin(played.last_but_one, feared)
        interval = sampling.share_interval(int(hits.sum()), len(hits))
    return Check(
        running.mean[-1], running.margin[-1], interval, played.cut_off, int(played.steps.max())
    )


class Transplant(NamedTuple):
    """A policy that is best at one setting, followed at another."""

    policy: Ints
    values: Floats
    outlook: Outlook
    is_as_good: bool


def transplant(assumed: Setting, true: Setting) -> Transplant:
    policy, best = assumed.solution.policy, true.start_value
    values = evaluate_policy(true.model, true.gamma, policy)
    is_as_good = values[true.model.start] >= best - 1e-9 * abs(best)
    return Transplant(policy, values, outlook(true, policy), bool(is_as_good))
