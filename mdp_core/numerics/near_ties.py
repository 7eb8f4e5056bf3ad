"""The last rounds of policy iteration, with 32 digits: a gain that 16 can't show may add up."""

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import best_of, first_best
from mdp_core.errors import NotConvergedError, TooLongError
from mdp_core.model import MDP
from mdp_core.numerics.chains import eventual_total, precise_values
from mdp_core.numerics.precision import at, surplus
from mdp_core.numerics.rounds import MAX_ROUNDS, STILL_CHANGING
from mdp_core.numerics.undiscounted import check_not_infinite
from mdp_core.ties import ALLOWANCE, ROUNDING

#: What refinement may leave of a value's error, as a share of it.
NOISE = 1e-21


def settle_near_ties(model: MDP, gamma: float, policy: Ints) -> Floats:
    """V*, from a policy that 16 digits can't improve."""
    paid, values = model.expected_reward[model.outcome_pair], precise_values(model, gamma, policy)
    for _ in range(MAX_ROUNDS):
        check_not_infinite(model, values.nearest)
        if not np.isfinite(values.nearest).all():  # A loop whose gain is lost in rounding.
            raise TooLongError
        here, there = at(values, model.outcome_state), at(values, model.next_state)
        gain = surplus(model.outcome_pair, model.probability, paid, gamma, here, there)
        step = model.expectation(np.abs(paid) + np.abs(there.nearest - here.nearest))
        scale = np.maximum(np.abs(values.nearest), 1)
        # The last bit of the model's own numbers is not worth chasing either.
        doubt = np.minimum(ROUNDING * step, ALLOWANCE * scale[model.pair_state])
        doubt += NOISE * (scale[model.pair_state] + step)
        sure = np.maximum(gain - doubt, 0)
        improved = np.where(best_of(model, sure) > 0, first_best(model, sure), policy)
        if np.array_equal(improved, policy):
            return values.nearest
        try:
            policy, values = improved, precise_values(model, gamma, improved)
        except TooLongError:
            if gamma == 1 and (eventual_total(model, improved, sure) <= ALLOWANCE * scale).all():
                return values.nearest
            raise
    raise NotConvergedError(STILL_CHANGING)
