"""How rounds of policy iteration begin, go on and are capped, whoever runs them."""

from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import greedy, switched_to
from mdp_core.model import MDP
from mdp_core.numerics import undiscounted
from mdp_core.policies import first_actions

MAX_ROUNDS = 10_000
STILL_CHANGING = f"The policy was still changing after {MAX_ROUNDS} rounds."
#: A discount at which every policy can still be evaluated, however slowly it ends.
ALMOST_ONE = 1 - 1e-9


def improve(model: MDP, gamma: float, values: Floats, policy: Ints) -> Ints:
    """Switch to a greedy action wherever the current one is not among the best."""
    if gamma == 1:
        return undiscounted.improve(model, values, policy)
    return switched_to(model, policy, greedy(model, gamma, values))


def starting_policy(model: MDP, gamma: float) -> Ints:
    return undiscounted.finite_policy(model) if gamma == 1 else first_actions(model)
