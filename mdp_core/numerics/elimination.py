"""Solve a Markov chain's equations by removing its states one at a time.

This is Gaussian elimination as Grassmann, Taksar and Heyman arranged it. The chance of leaving a
state is the sum of the ways out, never 1 minus the chance of staying. With no subtraction, no
digits are lost, however rare the way out. It runs in plain Python, so it suits small chains only.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mdp_core.arrays import Ints
from mdp_core.errors import TooLongError, check_time
from mdp_core.numerics.linear import banded_order

#: In multiplications: under a second's worth.
MOST_WORK = 2e6


class Elimination:
    """Solves x = b + W x, where W[source, target] = weight, on floats or Decimals.

    `ending` is what each row of W lacks of 1: the chance that the chain stops there.
    """

    def __init__(self, source: Ints, target: Ints, weight: NDArray[Any], ending: NDArray[Any]):
        size, ends = len(ending), ending.tolist()
        pattern = sparse.csr_array((np.ones(len(source)), (source, target)), (size, size))
        order, work = banded_order(pattern)
        if work > MOST_WORK:
            raise TooLongError
        links: list[dict[int, Any]] = [{} for _ in range(size)]
        arrivals: list[set[int]] = [set() for _ in range(size)]
        for here, there, chance in zip(source.tolist(), target.tolist(), weight, strict=True):
            links[here][there] = links[here].get(there, 0) + chance
            arrivals[there].add(here)

        #: For each state as it is removed: its chance of leaving, its links out, and its links in.
        self.removed: list[tuple[int, Any, dict[int, Any], dict[int, Any]]] = []
        for state in order.tolist():
            check_time()
            onward = links[state]
            onward.pop(state, None)
            leaving = ends[state] + sum(onward.values())
            inward = {here: links[here].pop(state) for here in arrivals[state] - {state}}
            # Whatever led here now leads straight to where this state leads.
            for here, chance in inward.items():
                row, share = links[here], chance / leaving
                ends[here] += share * ends[state]
                for there, further in onward.items():
                    row[there] = row.get(there, 0) + share * further
            for there in onward:
                arrivals[there].update(inward)
                arrivals[there].discard(state)
            self.removed.append((state, leaving, onward, inward))

    def solve(self, b: NDArray[Any], transposed: bool = False) -> NDArray[Any]:
        """Solve x = b + W x or, if `transposed`, x = b + x W, whose answer counts visits."""
        x = b.tolist()
        for state, leaving, onward, inward in self.removed:
            share = x[state] / leaving
            for other, chance in (onward if transposed else inward).items():
                x[other] += chance * share
        for state, leaving, onward, inward in reversed(self.removed):
            links = inward if transposed else onward
            x[state] += sum(chance * x[other] for other, chance in links.items())
            x[state] /= leaving
        return np.array(x, dtype=b.dtype)
