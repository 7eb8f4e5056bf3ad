"""The loop that value iteration and policy evaluation share: sweep until little changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats
from mdp_core.errors import MDPError, check_time
from mdp_core.model import MDP

MAX_SWEEPS = 200_000

#: Takes a first guess, and yields the values after each sweep.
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
    if not (isinstance(value, int | float | np.number) and np.isfinite(value)):
        raise MDPError(f"The first guess must be one finite number, not {value!r:.40}.")
    return np.where(model.terminal, 0.0, value)


class Convergence(NamedTuple):
    """How a run of value iteration approached V*."""

    #: By round, from round 1: the largest change, and the largest distance to V* (if V* exists).
    changes: Floats
    errors: Floats | None
    converged: bool
    #: The last round whose best actions differ from the round before. Later rounds, had there been
    #: any, might have changed them again.
    settled: int
    #: Whether every action that is best in the last round is optimal.
    ends_optimal: bool

    @property
    def rounds(self) -> int:
        return len(self.changes)
