"""Policy iteration: evaluate, improve, repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdp_core import undiscounted
from mdp_core.bellman import first_marked, greedy
from mdp_core.errors import MDPError, NotConvergedError, check_gamma
from mdp_core.evaluation import policy_values
from mdp_core.model import MDP, Floats, Ints
from mdp_core.policies import check_policy, first_actions
from mdp_core.solution import Solution

MAX_ROUNDS = 10_000


class Round(NamedTuple):
    policy: Ints
    values: Floats
    improved: Ints


def policy_rounds(model: MDP, gamma: float, policy: Ints) -> Iterator[Round]:
    for _ in range(MAX_ROUNDS):
        values = policy_values(model, gamma, policy)
        improved = improve(model, gamma, values, policy)
        yield Round(policy, values, improved)
        if np.array_equal(improved, policy):
            return
        policy = improved
    raise NotConvergedError(f"The policy was still changing after {MAX_ROUNDS} rounds.")


def improve(model: MDP, gamma: float, values: Floats, policy: Ints) -> Ints:
    """Switch to a greedy action wherever the current one is not among the best."""
    if gamma == 1:
        return _improve_undiscounted(model, values, policy)
    best = greedy(model, gamma, values)
    return np.where(best[policy] | model.terminal, policy, first_marked(model, best))


def _improve_undiscounted(model: MDP, values: Floats, policy: Ints) -> Ints:
    undiscounted.check_not_infinite(model, values)
    values = np.where(np.isnan(values), -np.inf, values)
    best = greedy(model, 1, values)
    improved = np.where(best[policy] | model.terminal, policy, first_marked(model, best))
    # Where every action looks infinitely bad, being greedy says nothing: head for the end.
    hopeless = (model.transition @ values)[improved] == -np.inf
    if hopeless[model.live].any():
        return np.where(hopeless, undiscounted.finite_policy(model), improved)
    if np.array_equal(improved, policy):
        rest = undiscounted.rest_instead(model, values, best)
        return np.where(rest >= 0, rest, policy)
    return improved


def starting_policy(model: MDP, gamma: float) -> Ints:
    return undiscounted.finite_policy(model) if gamma == 1 else first_actions(model)


@dataclass(frozen=True, eq=False, repr=False)
class PolicyIteration(Solution):
    history: tuple[Round, ...]

    @property
    def rounds(self) -> int:
        """Evaluations made, counting the last, which changed nothing."""
        return len(self.history)


def policy_iteration(model: MDP, gamma: float, policy: Ints | None = None) -> PolicyIteration:
    """Solve from `policy`: by default the first action everywhere, or at gamma 1 one that ends."""
    check_gamma(gamma)
    policy = starting_policy(model, gamma) if policy is None else policy
    check_policy(model, policy)
    if policy.dtype.kind == "f":
        raise MDPError("Policy iteration starts from a deterministic policy.")
    history = tuple(policy_rounds(model, gamma, policy))
    return PolicyIteration(model, gamma, history[-1].values, history)
