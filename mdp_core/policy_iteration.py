"""Policy iteration: evaluate, improve, repeat."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.errors import MDPError, NotConvergedError, TooLongError, check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.rounds import (
    ALMOST_ONE,
    MAX_ROUNDS,
    STILL_CHANGING,
    improve,
    starting_policy,
)
from mdp_core.policies import PolicyLike, as_policy, policy_by_name
from mdp_core.solution import Solution


class Round(NamedTuple):
    policy: Ints
    values: Floats
    improved: Ints


@dataclass(frozen=True, eq=False, repr=False)
class PolicyIteration(Solution):
    history: tuple[Round, ...]

    @property
    def rounds(self) -> int:
        """Evaluations made, counting the last, which changed nothing."""
        return len(self.history)

    @property
    def policies_by_name(self) -> list[dict[Hashable, Hashable]]:
        """The policy that each round evaluated, as {state: action}."""
        return [policy_by_name(self.model, done.policy) for done in self.history]


def policy_iteration(model: MDP, gamma: float, policy: PolicyLike | None = None) -> PolicyIteration:
    """Find V for pi exactly, set pi(s) <- arg max over a of Q(s, a), and repeat until pi holds.

    A state keeps its action on a tie. Sutton and Barto, section 4.3.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.
        policy: where to begin, as {state: action} or in any other deterministic form that
            `as_policy` takes. By default the first action everywhere, or at gamma 1 one that ends.
    """
    check_gamma(gamma)
    first = _default_start(model, gamma) if policy is None else as_policy(model, policy)
    if first.dtype.kind == "f":
        raise MDPError("Policy iteration starts from a deterministic policy.")
    history = tuple(policy_rounds(model, gamma, first))
    return PolicyIteration(model, gamma, history[-1].values, history)


def policy_rounds(model: MDP, gamma: float, policy: Ints) -> Iterator[Round]:
    for _ in range(MAX_ROUNDS):
        values = policy_values(model, gamma, policy)
        improved = improve(model, gamma, values, policy)
        yield Round(policy, values, improved)
        if np.array_equal(improved, policy):
            return
        policy = improved
    raise NotConvergedError(STILL_CHANGING)


def _default_start(model: MDP, gamma: float) -> Ints:
    """If the usual one ends too slowly to be evaluated, the best at a slightly smaller discount."""
    policy = starting_policy(model, gamma)
    if gamma > ALMOST_ONE:
        try:
            policy_values(model, gamma, policy)
        except TooLongError:
            return policy_iteration(model, ALMOST_ONE).policy
    return policy
