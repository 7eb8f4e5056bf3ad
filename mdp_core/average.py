"""Worlds that never end: the best reward per step in the long run.

As gamma nears 1, V*(s) nears g(s) / (1 - gamma) + h(s), where g is the gain and h the bias. So we
solve the discounted problem at a gamma very close to 1, in as many digits as that takes, and then
prove that it was close enough. Periodic chains, and gains that differ between states, need no
special care this way. Puterman, sections 8.2 and 10.1.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints, offsets
from mdp_core.errors import NotConvergedError, TooLongError
from mdp_core.model import MDP
from mdp_core.numerics.chains import chain_of
from mdp_core.numerics.graphs import classes_of, looping, owners
from mdp_core.numerics.high_precision import horizon_digits, in_decimals
from mdp_core.numerics.merging import merge
from mdp_core.numerics.rounds import iterate_policies
from mdp_core.policies import PolicyLike, as_policy
from mdp_core.solution import Solution
from mdp_core.solver import solve_exactly
from mdp_core.ties import TIE, allowance

#: The best policy at this discount, which floats can find, is often the answer already.
PATIENT = 1 - 1e-6
#: Up to this size, even the longest horizon that the model could have costs little to allow for.
FEW_STATES = 30
TOO_SLOW = (
    "The long run takes too many steps to set in for a model of this size. Try a discount below 1."
)


@dataclass(frozen=True, eq=False, repr=False)
class Average(Solution):
    """`values` are the gains: each state's reward per step in the long run."""

    #: How much more each state collects in all than its gain at every step would come to.
    bias: Floats
    #: Marks the pairs that keep both the best gain and the best bias.
    conserving: Bools

    @cached_property
    def q(self) -> Floats:
        """The gain after taking each pair once."""
        return self.model.transition @ self.values

    @cached_property
    def best(self) -> Bools:
        """Any policy that keeps to these has the best gain."""
        return self.conserving


def long_run_average(model: MDP) -> Average:
    """The gain g(s): the limit of V_k(s) / k at gamma 1, and of (1 - gamma) V*(s) as gamma nears 1.

    It may differ between states, and it is 0 wherever the best episodes end. Among policies with
    the best gain, this finds those with the best bias h, which satisfy

        g(s) + h(s) = max over a of sum over s' of P(s' | s, a) [R(s, a, s') + h(s')].
    """
    for found, scaled, least, most in _ever_nearer_to_one(model):
        if _agree(found.values, scaled, least, most).all():
            return found
    raise NotConvergedError(TOO_SLOW)


def evaluate_average(model: MDP, policy: PolicyLike) -> Floats:
    """One policy's reward per step in the long run, from each state.

    Args:
        model: the MDP.
        policy: {state: action}, or any other form that `as_policy` takes.
    """
    chain = chain_of(model, as_policy(model, policy))
    without_choices = replace(
        model,
        first_pair=offsets(~model.terminal),
        pair_action=np.zeros(len(model.live), dtype=np.intp),
        first_outcome=offsets(np.bincount(chain.source, minlength=model.size)[model.live]),
        next_state=chain.target,
        probability=chain.probability,
        reward=model.reward[chain.outcome],
    )
    for found, _, least, most in _ever_nearer_to_one(without_choices):
        # The bounds hold even where the policy takes too long to reach its loops for the discount.
        if _agree(least, most).all():
            return np.where(_agree(found.values, most), found.values, most)
    raise NotConvergedError(TOO_SLOW)


class _Attempt(NamedTuple):
    found: Average
    #: (1 - gamma) V*. The gain of any loop of best pairs is an average of these.
    scaled: Floats
    #: No policy made of `found.best` gains less than `least`, and no policy more than `most`.
    least: Floats
    most: Floats


def _ever_nearer_to_one(model: MDP) -> Iterator[_Attempt]:
    """Solve with ever more nines in gamma, for as long as the model's size allows."""
    policy = iterate_policies(model, PATIENT).policy
    first = 12 + (min(horizon_digits(model), 100) if model.size <= FEW_STATES else 0)
    with suppress(TooLongError):
        for nines in (first, 2 * first, 4 * first):
            policy, scaled, found = _at_discount(model, nines, policy)
            least = -_best_last_loop(model, found.best, -scaled)
            most = _best_last_loop(model, np.ones(model.pair_count, dtype=bool), scaled)
            yield _Attempt(found, scaled, least, most)


def _at_discount(model: MDP, nines: int, policy: Ints) -> tuple[Ints, Floats, Average]:
    """The optimal policy, (1 - gamma) V*, and the gain and bias that they point to."""
    with in_decimals(model, nines) as exact:
        rate = Decimal(10) ** -nines  # 1 - gamma
        policy, values = exact.iterate_policies(1 - rate, policy)
        # V = g / rate + h at two rates gives two equations for g and h.
        at_double = exact.values(1 - 2 * rate, policy)
        gain = (2 * rate * (values - at_double)).astype(float)
        bias = 2 * at_double - values
        advantage = exact.advantages(1 - rate, values)
        in_the_limit = 2 * advantage - exact.advantages(1 - 2 * rate, at_double)
        scaled, bias, advantage, in_the_limit = (
            each.astype(float) for each in (rate * values, bias, advantage, in_the_limit)
        )
    negligible = float(rate) * model.reward_bound
    gain[np.abs(gain) <= negligible] = 0
    step = np.abs(model.reward) + np.abs(bias[model.next_state] - bias[model.outcome_state])
    is_tied = in_the_limit >= -TIE * model.expectation(step) - negligible
    best = is_tied & (advantage >= -allowance(gain)[model.pair_state])
    return policy, scaled, Average(model, 1.0, gain, bias, best)


def _best_last_loop(model: MDP, allowed: Bools, worth: Floats) -> Floats:
    """Every run ends, or stays for ever in an end component. Steer it to where `worth` is best."""
    loops = looping(model, allowed)
    label = classes_of(model, loops[model.outcome_pair])
    unpaid = replace(model, reward=np.zeros(len(model.reward)))
    merged = merge(unpaid, label, allowed & ~loops, np.where(owners(model, loops), worth, -np.inf))
    return solve_exactly(merged.model, 1).values[merged.state]


def _agree(*gains: Floats) -> Bools:
    return np.ptp(gains, axis=0) <= 5 * allowance(gains[-1])
