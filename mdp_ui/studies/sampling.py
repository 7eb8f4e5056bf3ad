"""Estimates from simulated episodes, with their uncertainty."""

import math
from typing import NamedTuple

import numpy as np

from mdp_core import endings, evaluate_policy, simulate
from mdp_core.arrays import Floats
from mdp_core.policies import Policy
from mdp_core.simulation import Episodes
from mdp_ui.worlds.setting import Setting

EPISODES = 10_000
MAX_STEPS = 1000
#: Half the width of a 95% interval, in standard errors.
Z = 1.96


def play(setting: Setting, policy: Policy, seed: int, episodes: int = EPISODES) -> Episodes:
    """Episodes run to their end, unless they are very long on average.

    Those are cut off once the discount has left next to nothing to count, or at `MAX_STEPS`.
    """
    gamma, limit = setting.gamma, 30 * MAX_STEPS
    if endings(setting.model, policy).mean_steps > MAX_STEPS:
        fading = math.log(1e-6) / math.log(max(gamma, 0.5)) if gamma < 1 else MAX_STEPS
        limit = min(MAX_STEPS, math.ceil(fading))
    return simulate(setting.model, gamma, policy, episodes, seed, limit)


class Running(NamedTuple):
    """The mean of the first n returns and its 95% margin, for a spread of n."""

    n: Floats
    mean: Floats
    margin: Floats


def running_mean(returns: Floats, points: int = 120) -> Running:
    n = np.unique(np.geomspace(1, len(returns), points).round())
    last, shifted = n.astype(int) - 1, returns - returns[0]
    mean, square = np.cumsum(shifted)[last] / n, np.cumsum(shifted**2)[last] / n
    margin = Z * np.sqrt((square - mean**2).clip(0) / np.maximum(n - 1, 1))
    return Running(n, mean + returns[0], np.where(margin > 1e-12 * abs(returns[0]), margin, 0))


class Estimate(NamedTuple):
    """A policy's value at the start, by simulation and exactly."""

    returns: Floats
    running: Running
    exact: float
    cut_off: int
    longest: int
    #: What cutting episodes off has added to their mean. Not finite if the exact value isn't.
    shift: float

    @property
    def is_miss(self) -> bool:
        """Whether the exact value lies outside the confidence band."""
        gap = abs(self.running.mean[-1] - self.shift - self.exact)
        return bool(gap > self.running.margin[-1] > 0)

    @property
    def is_luck(self) -> bool:
        """Whether the returns all came out alike, though they need not have."""
        is_right = np.isclose(self.returns[0] - self.shift, self.exact, atol=1e-4)
        return bool(np.ptp(self.returns) == 0 and not is_right)


def estimate(setting: Setting, policy: Policy, seed: int, episodes: int = EPISODES) -> Estimate:
    values = evaluate_policy(setting.model, setting.gamma, policy)
    played = play(setting, policy, seed, episodes)
    with np.errstate(invalid="ignore"):
        missing = float(np.mean(setting.gamma**played.steps * values[played.last_state]))
    return Estimate(
        played.returns,
        running_mean(played.returns),
        float(values[setting.model.start]),
        played.cut_off,
        int(played.steps.max()),
        -missing,
    )


def share_interval(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible when there are few hits or none."""
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    margin = Z * math.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return max(centre - margin, 0), min(centre + margin, 1)
