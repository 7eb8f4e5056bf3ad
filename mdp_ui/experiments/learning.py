"""Q-learning: the updates of one pair, and whole runs of training."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mdp_core import NotConvergedError, evaluate_policy, q_learning
from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import best_of
from mdp_core.errors import check_time
from mdp_core.q_learning import step_size
from mdp_core.simulation import sample_outcomes
from mdp_ui.cache import cached
from mdp_ui.worlds.setting import Setting


class Updates(NamedTuple):
    """Samples of one pair, whose next states already have their true values."""

    outcomes: Ints
    targets: Floats
    #: The estimate of Q before any sample, and after each.
    estimates: list[float]
    #: Every target that could come up.
    possible: Floats


def updates(setting: Setting, pair: int, samples: int, alpha: float, seed: int) -> Updates:
    model = setting.model
    target = model.reward + setting.gamma * setting.solution.values[model.next_state]
    outcomes = sample_outcomes(model, pair, samples, seed)
    estimates = accumulate(
        target[outcomes].tolist(), lambda q, seen: q + alpha * (seen - q), initial=0.0
    )
    return Updates(outcomes, target[outcomes], list(estimates), target[model.outcomes(pair)])


class TrainingOptions(NamedTuple):
    """The reader's choices for a run of training, in the order of `q_learning`'s arguments."""

    episodes: int
    alpha: float
    epsilon: float
    seed: int
    start_anywhere: bool

    def step_size(self, after: int) -> float:
        return step_size(self.alpha, after, self.episodes)


class Checkpoint(NamedTuple):
    """The learner after some episodes."""

    episodes: int
    values: Floats
    #: Greedy, with equal chances for the actions that tie.
    policy: Floats
    visits: Floats
    #: The pairs that it has never tried, of those in the states where it has been.
    untried: int
    #: What its policy is really worth at the start. None if that is out of reach.
    worth: float | None
    #: The state whose value is furthest from V*, and by how much.
    furthest: int
    error: float


def moments(setting: Setting, episodes: int) -> list[int]:
    """After how many episodes a film has a frame."""
    frames = 19 if setting.model.size <= 400 else 10
    return sorted({0, episodes, *np.geomspace(1, episodes, frames).astype(int).tolist()})


@cached
def training(
    setting: Setting, options: TrainingOptions, after: tuple[int, ...]
) -> list[Checkpoint]:
    model, optimal = setting.model, setting.solution.values
    needed = options if any(after) else options._replace(episodes=0)
    run = q_learning(model, setting.gamma, *needed, snapshots=after)
    history = []
    for episodes, q, tries in zip(run.episodes, run.q, run.visits, strict=True):
        if episodes not in after:
            continue
        values = best_of(model, q)
        is_greedy = q == values[model.pair_state]
        policy = is_greedy / np.bincount(model.pair_state, is_greedy)[model.pair_state]
        visits = np.bincount(model.pair_state, tries, model.size).astype(float)
        untried = int(np.count_nonzero((tries == 0) & (visits[model.pair_state] > 0)))
        errors = np.abs(values - optimal)
        worth, furthest = _worth(setting, policy), int(errors.argmax())
        history.append(
            Checkpoint(episodes, values, policy, visits, untried, worth, furthest, errors[furthest])
        )
    return history


def _worth(setting: Setting, policy: Floats) -> float | None:
    try:
        return float(evaluate_policy(setting.model, setting.gamma, policy)[setting.model.start])
    except NotConvergedError:
        check_time()
        return None
