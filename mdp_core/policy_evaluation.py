"""Policy evaluation: what a fixed policy is worth, by a linear solve or by sweeps."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.bellman import q_values
from mdp_core.convergence import MAX_SWEEPS, Run, constant_values, run_sweeps
from mdp_core.errors import check_gamma
from mdp_core.model import MDP
from mdp_core.numerics.chains import policy_values
from mdp_core.policies import Policy, PolicyLike, as_policy, chosen_by, pair_weights

#: Sweeps of a policy that will never settle are cut off after this many.
SWEEPS_IF_ENDLESS = 1000


def evaluate_policy(model: MDP, gamma: float, policy: PolicyLike) -> Floats:
    """Solve V(s) = sum over s' of P(s' | s, pi(s)) [R(s, pi(s), s') + gamma V(s')] exactly.

    There is one linear equation for each state. Puterman, section 6.1.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.
        policy: pi, as {state: action} or in any other form that `as_policy` takes.

    Returns:
        V, in the order of `model.states`. At gamma 1 a policy may never end. Where its total is
        then infinite the value is +inf or -inf, and where the total has no limit it is nan.
    """
    check_gamma(gamma)
    return policy_values(model, gamma, as_policy(model, policy))


def policy_sweeps(model: MDP, gamma: float, values: Floats, policy: Policy) -> Iterator[Floats]:
    for _ in range(MAX_SWEEPS):
        q = q_values(model, gamma, values)
        values = chosen_by(model, q, policy)
        yield values


def evaluate_by_sweeps(
    model: MDP,
    gamma: float,
    policy: PolicyLike,
    tol: float = 1e-6,
    initial: float = 0.0,
    cap: int = MAX_SWEEPS,
) -> Run:
    """Repeat V(s) <- Q(s, pi(s)) in all states at once. Sutton and Barto, section 4.1.

    Args:
        model: the MDP.
        gamma: the discount, from 0 to 1.
        policy: pi, as {state: action} or in any other form that `as_policy` takes.
        tol: stop when no value changes by as much as this.
        initial: the first guess, for every state that is not terminal.
        cap: stop after this many sweeps. Look at `converged` before trusting `values`.
    """
    check_gamma(gamma)
    policy = as_policy(model, policy)
    if gamma == 1 and cap == MAX_SWEEPS and not np.isfinite(policy_values(model, 1, policy)).all():
        cap = SWEEPS_IF_ENDLESS
    sweeps = partial(policy_sweeps, model, gamma, policy=pair_weights(model, policy))
    return run_sweeps(sweeps, constant_values(model, initial), tol, cap)
