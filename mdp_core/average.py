"""Worlds that never end: the best reward per step in the long run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.bellman import best_of, switched_to
from mdp_core.errors import NotConvergedError
from mdp_core.model import MDP
from mdp_core.numerics.long_run import LongRun
from mdp_core.numerics.rounds import MAX_ROUNDS, STILL_CHANGING
from mdp_core.policies import PolicyLike, as_policy, chosen_by
from mdp_core.solution import Solution
from mdp_core.solver import solve
from mdp_core.ties import TIE

#: The best policy at this discount is often the answer already.
PATIENT = 0.999


@dataclass(frozen=True, eq=False, repr=False)
class Average(Solution):
    """`values` are the gains: each state's reward per step in the long run."""

    #: How much more each state collects in all than its gain at every step would come to.
    bias: Floats

    @cached_property
    def q(self) -> Floats:
        """The gain after taking each pair once."""
        return self.model.transition @ self.values

    @cached_property
    def best(self) -> Bools:
        """Any policy that keeps to these has the best gain."""
        return _best_pairs(self.model, [self.values, self.bias])[-1]


def long_run_average(model: MDP) -> Average:
    """The gain g(s): the limit of V_k(s) / k at gamma 1, and of (1 - gamma) V*(s) as gamma nears 1.

    It may differ between states, and it is 0 wherever the best episodes end. Among policies with
    the best gain, this finds those with the best bias h, which satisfy

        g(s) + h(s) = max over a of sum over s' of P(s' | s, a) [R(s, a, s') + h(s')].

    It is policy iteration, so periodic chains are no trouble. Puterman, sections 9.2 and 10.3.
    """
    policy = solve(model, PATIENT).policy
    for _ in range(MAX_ROUNDS):
        run = LongRun(model, policy)
        gain, bias = run.gain_and_bias(chosen_by(model, model.expected_reward, policy))
        # A third measure, the bias of the bias, settles ties in a way that leads to the best bias.
        improved = _improved(model, policy, [gain, bias, run.gain_and_bias(-bias)[1]])
        if np.array_equal(improved, policy):
            run.check()
            return Average(model, 1.0, gain, bias)
        policy = improved
    raise NotConvergedError(STILL_CHANGING)


def evaluate_average(model: MDP, policy: PolicyLike) -> Floats:
    """One policy's reward per step in the long run, from each state.

    Args:
        model: the MDP.
        policy: {state: action}, or any other form that `as_policy` takes.
    """
    policy = as_policy(model, policy)
    run = LongRun(model, policy)
    run.check()
    return run.mean(chosen_by(model, model.expected_reward, policy))


def _improved(model: MDP, policy: Ints, measures: list[Floats]) -> Ints:
    """Switch for the sake of the first measure that any state can improve."""
    for best in _best_pairs(model, measures):
        if not best[policy[model.live]].all():
            return switched_to(model, policy, best)
    return policy


def _best_pairs(model: MDP, measures: list[Floats]) -> list[Bools]:
    """The pairs that lead to the best gain; those of them that are best for the bias; and so on."""
    kept, narrowing = np.ones(model.pair_count, bool), []
    for level, measure in enumerate(measures):
        here, there = measure[model.outcome_state], measure[model.next_state]
        # Judged outcome by outcome, so that even a tiny chance of a real loss counts.
        size = np.maximum(np.abs(here), np.abs(there))
        change = np.where(np.abs(there - here) > TIE * size, there - here, 0)
        score, width = model.expectation(change), TIE * model.expectation(size * (change != 0))
        if level:
            width = TIE * model.expectation(size + np.abs(model.reward))
        if level == 1:
            score += model.expected_reward
        least = np.where(kept, score - width, -np.inf)
        kept = kept & (score + width >= best_of(model, least)[model.pair_state])
        narrowing.append(kept)
    return narrowing
