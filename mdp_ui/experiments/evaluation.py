"""What a given policy is worth: by sweeps, and against the best."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, evaluate_by_sweeps, evaluate_policy, q_values
from mdp_core.arrays import Bools, Floats
from mdp_core.convergence import Run
from mdp_core.policies import Policy, chosen_by, marks, pair_weights
from mdp_ui.experiments.value_rounds import ROUNDS_IF_ENDLESS, round_cap
from mdp_ui.worlds.setting import Setting


def backups(setting: Setting, policy: Policy, states: Sequence[int]) -> tuple[Floats, Floats]:
    """From guesses of 0, back up these states in turn: the guesses before the last, and after."""
    model = setting.model
    before = after = np.zeros(model.size)
    for state in states:
        before, after = after, after.copy()
        after[state] = chosen_by(model, q_values(model, setting.gamma, before), policy)[state]
    return before, after


def leading_to(model: MDP, policy: Policy, state: int, done: Sequence[int]) -> int:
    """The state that is likeliest to lead to this one, other than those that are `done`."""
    chances = pair_weights(model, policy)[model.outcome_pair] * model.probability
    is_way = (model.next_state == state) & ~np.isin(model.outcome_state, done)
    return int(model.outcome_state[(chances * is_way).argmax()])


class IterativeEvaluation(NamedTuple):
    exact: Floats
    run: Run

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.exact).all())

    @property
    def error(self) -> float:
        return float(np.abs(self.run.values - self.exact).max())

    def around(self, numbers: Iterable[int]) -> dict[int, tuple[Floats, Floats]]:
        """The guesses before and after each of these sweeps."""
        wanted = set(numbers)
        steps = islice(pairwise(chain([self.run.initial], self.run.replay())), max(wanted) + 1)
        return {number: both for number, both in enumerate(steps) if number in wanted}


def sweeps(setting: Setting, policy: Policy, tol: float, initial: float) -> IterativeEvaluation:
    model, gamma = setting.model, setting.gamma
    exact = evaluate_policy(model, gamma, policy)
    cap = round_cap(model) if np.isfinite(exact).all() else ROUNDS_IF_ENDLESS
    return IterativeEvaluation(exact, evaluate_by_sweeps(model, gamma, policy, tol, initial, cap))


class Equation(NamedTuple):
    """V(state) = reward + the sum of weight × V(next state). Terminal states are worth 0."""

    state: int
    reward: float
    weights: dict[int, float]


def equations(model: MDP, gamma: float, policy: Policy, states: Iterable[int]) -> list[Equation]:
    taken, found = pair_weights(model, policy), []
    for state in states:
        pairs = model.pairs(state)
        outcomes = range(model.first_outcome[pairs.start], model.first_outcome[pairs.stop])
        chances = taken[model.outcome_pair[outcomes]] * model.probability[outcomes]
        weights: dict[int, float] = {}
        for there, chance in zip(
            model.next_state[outcomes].tolist(), chances.tolist(), strict=True
        ):
            if gamma * chance and not model.terminal[there]:
                weights[there] = weights.get(there, 0) + gamma * chance
        found.append(Equation(state, float(taken[pairs] @ model.expected_reward[pairs]), weights))
    return found


def improvable(model: MDP, policy: Policy, best: Bools) -> list[int]:
    """The states where the policy may take an action that is not marked as best."""
    return list(np.unique(model.pair_state[marks(model, policy) & ~best]).tolist())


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
