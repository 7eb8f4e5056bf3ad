"""Policy iteration, run for showing, and its race against value iteration."""

import math
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, evaluate_by_sweeps, policy_iteration, q_values
from mdp_core.bellman import best_of
from mdp_core.policies import chosen_by
from mdp_core.policy_iteration import Round
from mdp_ui.cache import cached
from mdp_ui.experiments.value_rounds import Method, iterate_values, round_cap
from mdp_ui.worlds.setting import Setting

TOLERANCE = 1e-9
SWEEPS_SHOWN = 60


class Improvement(NamedTuple):
    history: tuple[Round, ...]
    #: What each evaluation takes by sweeps from zero. None where they don't settle within the cap.
    sweeps: list[int | None]
    cap: int

    @property
    def total_sweeps(self) -> int:
        """A lower bound, if some evaluation hit the cap."""
        return sum(taken or self.cap for taken in self.sweeps)


def is_finite(done: Round) -> bool:
    return bool(np.isfinite(done.values).all())


@cached
def history(setting: Setting, start: tuple[int, ...]) -> tuple[Round, ...]:
    _ = setting.solution  # Raises at once, and says why, if there is nothing to converge to.
    return policy_iteration(setting.model, setting.gamma, np.array(start)).history


@cached
def improvement(setting: Setting, start: tuple[int, ...]) -> Improvement:
    model, gamma, rounds = setting.model, setting.gamma, history(setting, start)
    cap = max(300, round_cap(model) * 4 // max(len(rounds), 4))

    def sweeps_for(done: Round) -> int | None:
        if not is_finite(done):
            return None
        run = evaluate_by_sweeps(model, gamma, done.policy, TOLERANCE, cap=cap)
        return run.rounds if run.converged else None

    return Improvement(rounds, list(map(sweeps_for, rounds)), cap)


class ValueIterationRun(NamedTuple):
    """Value iteration, to the same tolerance."""

    rounds: int
    converged: bool
    #: One state's value in its first rounds, from round 0.
    values: list[float]
    #: Whether policy iteration's last policy is greedy for its last values.
    agrees: bool


def value_iteration_run(setting: Setting, run: Improvement, state: int) -> ValueIterationRun:
    model, sweeps = setting.model, iterate_values(setting, Method(TOLERANCE))
    shown = max(SWEEPS_SHOWN, len(run.history))
    values = [float(each[state]) for each in islice(sweeps.replay(), shown + 1)]
    q = q_values(model, setting.gamma, sweeps.values)
    chosen = chosen_by(model, q, run.history[-1].policy)
    agrees = np.allclose(chosen, best_of(model, q), rtol=1e-7, atol=1e-7)
    return ValueIterationRun(sweeps.rounds, sweeps.converged, values, agrees)


class PolicyCount(NamedTuple):
    """How many deterministic policies a model has."""

    log10: float
    #: (actions, states), where the count is one power.
    power: tuple[int, int] | None


def policy_count(model: MDP) -> PolicyCount:
    choices = Counter(model.action_count[model.action_count > 1].tolist())
    log10 = sum(states * math.log10(actions) for actions, states in choices.items())
    is_power = len(choices) == 1 and choices.total() > 1
    return PolicyCount(log10, next(iter(choices.items())) if is_power else None)
