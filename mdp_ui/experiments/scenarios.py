"""Whole settings side by side: their best policies, and one's policy in another's world."""

from typing import NamedTuple

import numpy as np

from mdp_core import evaluate_policy
from mdp_core.arrays import Ints
from mdp_ui.cache import cached
from mdp_ui.experiments import sampling
from mdp_ui.experiments.episode_outcomes import EpisodeOutcomes, ending_groups, outcomes_of
from mdp_ui.worlds.setting import Setting


class SimulatedBest(NamedTuple):
    """The best policy's figures by simulation, with 95% confidence."""

    #: The mean return and its margin. None if episodes were cut off too early.
    value: tuple[float, float] | None
    #: The chance of the world's hazard. None if it has none, or not all episodes ended.
    hazard: tuple[float, float] | None
    cut_off: int
    longest: int


@cached
def simulate_best(setting: Setting, seed: int) -> SimulatedBest:
    found = sampling.estimate(setting, setting.solution.policy, seed)
    played, interval = found.played, None
    if (hazard := setting.world.hazard) and not played.cut_off:
        feared = ending_groups(setting.world, setting.model)[hazard.ending]
        hits = np.isin(played.last_state, feared) | np.isin(played.last_but_one, feared)
        interval = sampling.share_interval(int(hits.sum()), len(hits))
    value = (found.running.mean[-1], found.running.margin[-1]) if found.is_sound else None
    return SimulatedBest(value, interval, played.cut_off, found.longest)


class Transfer(NamedTuple):
    """A policy that is best at one setting, followed at another."""

    policy: Ints
    #: What it is worth there, from the start.
    value: float
    episodes: EpisodeOutcomes
    is_as_good: bool


def transfer(assumed: Setting, true: Setting) -> Transfer:
    policy, best = assumed.solution.policy, true.start_value
    value = float(evaluate_policy(true.model, true.gamma, policy)[true.model.start])
    return Transfer(policy, value, outcomes_of(true, policy), value >= best - 1e-9 * abs(best))
