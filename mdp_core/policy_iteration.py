"""Policy iteration: evaluate, improve, repeat."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import switched_to
from mdp_core.errors import MDPError, NotConvergedError, check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.numerics.rounds import MAX_ROUNDS, STILL_CHANGING, starting_policy
from mdp_core.numerics.undiscounted import check_not_infinite, finite_policy
from mdp_core.policies import PolicyLike, as_policy, policy_by_name
from mdp_core.solution import ExactSolution
from mdp_core.solver import solve_exactly
from mdp_core.ties import allowance, greedy, needs_precision


class Round(NamedTuple):
    policy: Ints
    values: Floats
    improved: Ints


@dataclass(frozen=True, eq=False, repr=False)
class PolicyIteration(ExactSolution):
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
    if policy is None:
        first, values = starting_policy(model, gamma)
    else:
        first = as_policy(model, policy)
        if first.dtype.kind == "f":
            raise MDPError("Policy iteration starts from a deterministic policy.")
        values = policy_values(model, gamma, first)
    history = tuple(_rounds(model, gamma, first, values))
    return PolicyIteration(model, gamma, history[-1].values, history[-1].policy, history)


def _rounds(model: MDP, gamma: float, policy: Ints, values: Floats) -> Iterator[Round]:
    for _ in range(MAX_ROUNDS):
        improved = _improved(model, gamma, values, policy)
        if np.array_equal(improved, policy) and needs_precision(model, gamma):
            improved = _past_hidden_gains(model, gamma, values, policy)
        yield Round(policy, values, improved)
        if np.array_equal(improved, policy):
            return
        policy, values = improved, policy_values(model, gamma, improved)
    raise NotConvergedError(STILL_CHANGING)


def _improved(model: MDP, gamma: float, values: Floats, policy: Ints) -> Ints:
    """Switch to a greedy action wherever the present one is not among the best."""
    check_not_infinite(model, values)
    values = np.where(np.isnan(values), -np.inf, values)
    improved = switched_to(model, policy, greedy(model, gamma, values))
    # At gamma 1 every action may look infinitely bad. Then head for the end.
    hopeless = ((model.transition @ values)[improved] == -np.inf) & ~model.terminal
    return np.where(hopeless, finite_policy(model), improved) if hopeless.any() else improved


def _past_hidden_gains(model: MDP, gamma: float, values: Floats, policy: Ints) -> Ints:
    """Take the optimal action wherever a gain is left that one step ahead looks like a tie.

    Resting for ever at gamma 1 is such a gain, and so is a tiny one that adds up over many steps.
    """
    best = solve_exactly(model, gamma, values)
    is_short = best.values - values > 2 * allowance(values)
    return best.optimal_policy if is_short.any() else policy
