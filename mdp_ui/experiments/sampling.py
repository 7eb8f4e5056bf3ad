"""Estimates from simulated episodes, with their uncertainty."""

import math
from typing import NamedTuple

import numpy as np

from mdp_core import endings, evaluate_policy, simulate
from mdp_core.policies import Policy
from mdp_core.simulation import Episodes, RunningMean, Seed, Z, running_mean
from mdp_plots.numbers import NOISE
from mdp_ui.experiments.crowds import WALKERS
from mdp_ui.worlds.setting import Setting

EPISODES = 10_000
#: Mean lengths of an episode: one that is quick to simulate, and the most that there is time for.
QUICK_STEPS, MOST_STEPS = 1000, 2500
#: Where even an episode that is meant to run to its end is cut off.
LONGEST_EPISODE = 50_000


def play(setting: Setting, policy: Policy, seed: Seed, episodes: int = WALKERS) -> Episodes:
    """Run episodes to their end or, if they are long, until the discount leaves next to nothing.

    If there is time for neither, they are cut off early. A crowd's moves are recorded.
    """
    gamma, mean_steps = setting.gamma, endings(setting.model, policy).mean_steps
    fading = math.log(1e-6) / math.log(max(gamma, 0.5)) if gamma < 1 else math.inf
    if mean_steps > QUICK_STEPS and fading <= MOST_STEPS:
        limit = math.ceil(fading)
    else:
        limit = LONGEST_EPISODE if mean_steps <= MOST_STEPS else QUICK_STEPS
    return simulate(setting.model, gamma, policy, episodes, seed, limit, episodes <= WALKERS)


class MonteCarloEstimate(NamedTuple):
    """A policy's value at the start, by simulation and exactly."""

    played: Episodes
    running: RunningMean
    exact: float
    #: What cutting episodes off has added to their mean. Not finite if the exact value isn't.
    shift: float

    @property
    def is_sound(self) -> bool:
        """Whether the mean estimates the value: cutting episodes off has hardly moved it."""
        harmless = max(self.running.margin[-1] / 10, 1e-5 * abs(self.exact), NOISE)
        return math.isfinite(self.exact) and bool(abs(self.shift) <= harmless)

    @property
    def longest(self) -> int:
        return int(self.played.steps.max())

    @property
    def is_miss(self) -> bool:
        """Whether the exact value lies outside the confidence band."""
        gap = abs(self.running.mean[-1] - self.exact)
        return bool(gap > self.running.margin[-1] > 0)

    @property
    def is_luck(self) -> bool:
        """Whether the returns all came out alike, though they need not have."""
        returns = self.played.returns
        is_right = np.isclose(returns[0] - self.shift, self.exact, atol=1e-4)
        return bool(np.ptp(returns) == 0 and not is_right)


def estimate(
    setting: Setting, policy: Policy, seed: int, episodes: int = EPISODES
) -> MonteCarloEstimate:
    values = evaluate_policy(setting.model, setting.gamma, policy)
    played = play(setting, policy, seed, episodes)
    with np.errstate(invalid="ignore"):
        missing = float(np.mean(setting.gamma**played.steps * values[played.last_state]))
    return MonteCarloEstimate(
        played, running_mean(played.returns), float(values[setting.model.start]), -missing
    )


def share_interval(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible when there are few hits or none."""
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    margin = Z * math.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return max(centre - margin, 0), min(centre + margin, 1)
