"""Value iteration and policy evaluation by sweeps: the same loop, but for one line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

import numpy as np

from mdp_core.bellman import best_of, greedy, q_values
from mdp_core.errors import MDPError, NotConvergedError, check_gamma, check_time
from mdp_core.evaluation import evaluate_policy, policy_values
from mdp_core.graphs import looping
from mdp_core.model import MDP, Floats
from mdp_core.policies import Policy, check_policy, chosen_by, pair_weights
from mdp_core.solver import Estimate, solve
from mdp_core.undiscounted import finite_policy

MAX_SWEEPS = 200_000


def value_sweeps(model: MDP, gamma: float, values: Floats) -> Iterator[Floats]:
    for _ in range(MAX_SWEEPS):
        q = q_values(model, gamma, values)
        values = best_of(model, q)
        yield values


def policy_sweeps(model: MDP, gamma: float, values: Floats, policy: Policy) -> Iterator[Floats]:
    for _ in range(MAX_SWEEPS):
        q = q_values(model, gamma, values)
        values = chosen_by(model, q, policy)
        yield values


Sweeps = Callable[[Floats], Iterator[Floats]]


@dataclass(frozen=True, eq=False)
class Run:
    """Sweeps made until one changed nothing by as much as the tolerance, or until a cap."""

    sweeps: Sweeps
    initial: Floats
    values: Floats
    #: The largest change that each sweep made.
    changes: Floats
    converged: bool

    @property
    def rounds(self) -> int:
        return len(self.changes)

    def replay(self) -> Iterator[Floats]:
        """V_0, V_1 and so on. They are made again, so that a long run needs no memory."""
        yield self.initial
        yield from islice(self.sweeps(self.initial), self.rounds)


def run_sweeps(sweeps: Sweeps, initial: Floats, tol: float, cap: int = MAX_SWEEPS) -> Run:
    if not tol > 0:
        raise MDPError(f"The tolerance must be above 0, not {tol}.")
    values, changes = initial, []
    for new_values in islice(sweeps(initial), cap):
        check_time()
        changes.append(np.abs(new_values - values).max())
        values = new_values
        if changes[-1] < tol:
            break
    return Run(sweeps, initial, values, np.array(changes), bool(changes[-1] < tol))


def constant_values(model: MDP, value: float) -> Floats:
    """A first guess: the same everywhere, except that terminal states are worth 0."""
    return np.where(model.terminal, 0.0, value)


def evaluate_by_sweeps(
    model: MDP,
    gamma: float,
    policy: Policy,
    tol: float = 1e-6,
    initial: float = 0.0,
    cap: int = MAX_SWEEPS,
) -> Run:
    """Evaluate a policy by bootstrapping. Look at `converged` before trusting `values`."""
    check_gamma(gamma)
    check_policy(model, policy)
    if (
        gamma == 1
        and cap == MAX_SWEEPS
        and not np.isfinite(evaluate_policy(model, 1, policy)).all()
    ):
        cap = 1000  # It will never settle, so there is no point in waiting long.
    sweeps = partial(policy_sweeps, model, gamma, policy=pair_weights(model, policy))
    return run_sweeps(sweeps, constant_values(model, initial), tol, cap)


@dataclass(frozen=True, eq=False, repr=False)
class ValueIteration(Estimate):
    run: Run

    @property
    def rounds(self) -> int:
        return self.run.rounds

    @cached_property
    def history(self) -> Floats:
        """Row k holds the values after k rounds."""
        return np.array(list(self.run.replay()))


def value_iteration(
    model: MDP, gamma: float, tol: float = 1e-6, initial: float = 0.0
) -> ValueIteration:
    """Sweep all states at once, from `initial`, until the largest change is below `tol`."""
    check_gamma(gamma)
    sweeps, start = partial(value_sweeps, model, gamma), constant_values(model, initial)
    run = (
        run_sweeps(sweeps, start, tol)
        if gamma < 1
        else _run_undiscounted(model, sweeps, start, tol)
    )
    if not run.converged:
        raise NotConvergedError(f"The values were still changing after {run.rounds} rounds.")
    return ValueIteration(model, gamma, run.values, run)


def _run_undiscounted(model: MDP, sweeps: Sweeps, start: Floats, tol: float) -> Run:
    """At gamma 1 a loop that pays nothing keeps any guess alive, so sweeps can settle wrongly."""
    exact = solve(model, 1)
    if not looping(model, greedy(model, 1, exact.values)).any():
        return run_sweeps(sweeps, start, tol)
    run = run_sweeps(sweeps, start, tol, cap=MAX_SWEEPS // 10)
    if run.converged and np.allclose(run.values, exact.values, rtol=100 * tol, atol=100 * tol):
        return run
    # From below they always climb to the right answer, if a state that can rest starts at 0 or
    # more.
    below = policy_values(model, 1, finite_policy(model))
    resting = model.pair_state[looping(model, model.expected_reward == 0)]
    below[resting] = below[resting].clip(0)
    return run_sweeps(sweeps, below, tol)
