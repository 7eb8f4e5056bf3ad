"""Policy iteration in decimal arithmetic, with enough digits for any gain that could add up.

It is slow, so it is only for the last rounds, and only where floats can't settle the matter.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Context, Decimal, localcontext

import numpy as np

from mdp_core.arrays import Decimals, Floats, Ints
from mdp_core.bellman import best_of, first_best, td_errors
from mdp_core.errors import Endless, TooLongError, UnboundedError
from mdp_core.model import MDP
from mdp_core.numerics.chains import chain_of, closed_classes, equations_of
from mdp_core.numerics.equations import decimals
from mdp_core.numerics.upper_bound import is_proven_optimal
from mdp_core.ties import ROUNDING

#: In outcomes backed up at about 100 digits, over all rounds.
MOST_WORK = 2e7
MAX_ROUNDS = 200
#: No float below 1 has a horizon 1 / (1 - gamma) with more digits than this.
USUAL_DIGITS = 16


def finish_in_decimals(model: MDP, gamma: float, policy: Ints) -> tuple[Ints, Floats]:
    """An optimal policy and V*, from a policy that floats can't improve."""
    enough = horizon_digits(model) if gamma == 1 else USUAL_DIGITS
    # That bound is far too cautious for a large model, so first try with few digits.
    for digits in [USUAL_DIGITS, enough] if enough > 100 else [enough]:
        with in_decimals(model, digits) as exact:
            policy, values = exact.iterate_policies(Decimal(gamma), policy)
        if digits == enough or is_proven_optimal(model, gamma, values.astype(float)):
            break
    return policy, values.astype(float)


def horizon_digits(model: MDP) -> int:
    """The digits in the most steps that any policy can take, on average, to end or be trapped.

    At worst it needs every state's rarest outcome to come up, all in a row.
    """
    firsts = model.first_outcome[model.first_pair[model.live]]
    rarest = np.minimum.reduceat(model.probability, firsts)
    return math.ceil(math.log10(model.size) - np.log10(rarest).sum())


@contextmanager
def in_decimals(model: MDP, digits_of_horizon: int) -> Iterator[DecimalModel]:
    """Within this block, decimal arithmetic is precise enough for a horizon of so many digits."""
    # The values grow with the horizon, while the gains that matter shrink with it.
    digits = 2 * digits_of_horizon + 30 + int(math.log10(max(model.reward_bound, 1)))
    rounds = int(MOST_WORK / len(model.reward) / max(1, digits / 100) ** 2)
    if not rounds:
        raise TooLongError
    with localcontext(Context(prec=digits)):
        least_gain = Decimal(min(model.reward_bound, 1) or 1) / 10 ** (digits_of_horizon + 9)
        yield DecimalModel(model, least_gain, min(rounds, MAX_ROUNDS))


class DecimalModel:
    """A model's numbers as Decimals. An advantage below `least_gain` counts as a tie."""

    def __init__(self, model: MDP, least_gain: Decimal, rounds: int) -> None:
        self.model, self.least_gain, self.rounds = model, least_gain, rounds
        self.probability = decimals(model.probability)
        self.reward = decimals(model.reward * (model.expected_reward != 0)[model.outcome_pair])

    def values(self, gamma: Decimal, policy: Ints) -> Decimals:
        """V for a policy. At gamma 1 it must be one that ends."""
        chain = chain_of(self.model, policy)
        equations = replace(
            equations_of(self.model, chain, self.reward[chain.outcome], gamma),
            probability=self.probability[chain.outcome],
        )
        values = np.full(self.model.size, Decimal(0))
        values[self.model.live] = equations.in_decimals(self.least_gain / 100)
        return values

    def advantages(self, gamma: Decimal, values: Decimals) -> Decimals:
        """Q(s, a) - V(s) for each pair."""
        here, there = values[self.model.outcome_state], values[self.model.next_state]
        errors = td_errors(self.reward, gamma, here, there)
        return np.add.reduceat(self.probability * errors, self.model.first_outcome[:-1])

    def iterate_policies(self, gamma: Decimal, policy: Ints) -> tuple[Ints, Decimals]:
        """An optimal policy, and V*."""
        model = self.model
        for _ in range(self.rounds):
            values = self.values(gamma, policy)
            advantage = self.advantages(gamma, values)
            gain = (advantage / self.least_gain).astype(float)  # It could be below any float.
            improved = np.where(best_of(model, gain) > 1, first_best(model, gain), policy)
            if gamma == 1:
                improved = self._ending(policy, improved, advantage.astype(float))
            if np.array_equal(improved, policy):
                return policy, values
            policy = improved
        raise TooLongError

    def _ending(self, policy: Ints, improved: Ints, gain: Floats) -> Ints:
        """An improvement that never ends gains for ever, unless its gain is only the rounding of
        the model's own numbers. Then it is taken back.
        """
        model = self.model
        while (trapped := closed_classes(model, chain_of(model, improved))[1]).any():
            for state in np.flatnonzero(trapped & (gain[improved] > ROUNDING * model.reward_bound)):
                raise UnboundedError(model.states[state], Endless.PAYS_FOR_EVER)
            improved = np.where(trapped, policy, improved)
        return improved
