"""Solve x = b + W x, where W holds a policy's (discounted) transition probabilities."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.errors import NotConvergedError, TooLongError, check_time

DENSE_STATES = 120
# Limits on the estimated arithmetic of a sparse factorisation: always fine, and the last resort.
CHEAP_FACTORS = 2e8
AFFORDABLE_FACTORS = 5e10
#: A cautious guess at how much of that arithmetic is done in a second.
WORK_PER_SECOND = 1e9
#: Every method here leaves the equations off by at most this share of the largest unknown.
RESIDUAL = 1e-14

#: Takes right-hand sides b, one in each column, and gives the solutions x.
Solver = Callable[[Floats], Floats]


def solver_for(source: Ints, target: Ints, weight: Floats, size: int, copies: int = 1) -> Solver:
    """W[source, target] = weight. It has `copies` equal blocks along its diagonal.

    The direct methods never swap rows. These matrices don't need it, and without it a value of
    1e-30 keeps all its digits and a value of 0 stays exactly 0, which ties depend on.
    """
    check_time()
    if size <= DENSE_STATES * copies:
        return partial(solve_dense, source, target, weight, copies)
    links = sparse.csr_array((weight, (source, target)), (size, size))
    if _is_cheap(work := banded_order(links)[1], size):
        return factorised(links)
    return IterativeSolver(links, work).solve


def solve_dense(source: Ints, target: Ints, weight: Floats, copies: int, b: Floats) -> Floats:
    size = len(b) // copies
    # Shrinking each row against the one above (by a power of 2: exact) keeps LAPACK from swapping.
    shrink = np.tile(2.0 ** (min(480 // size, 40) * (size // 2 - np.arange(size))), copies)
    cells = np.bincount(source * size + target % size, -weight * shrink[source], len(b) * size)
    matrices = cells.astype(float, copy=False).reshape(copies, size * size)
    matrices[:, :: size + 1] += shrink[:size]
    sides = (b * shrink[:, None]).reshape(copies, size, -1)
    try:
        return np.linalg.solve(matrices.reshape(copies, size, size), sides).reshape(b.shape)
    except np.linalg.LinAlgError:
        raise TooLongError from None


def factorised(links: sparse.csr_array) -> Solver:
    matrix = sparse.csc_array(sparse.eye_array(links.shape[0]) - links)
    try:
        return linalg.splu(matrix, diag_pivot_thresh=0).solve
    except RuntimeError:
        raise TooLongError from None


def banded_order(links: sparse.csr_array) -> tuple[Ints, float]:
    """An order that keeps linked states close, and a bound on the work of factorising in it."""
    both_ways = sparse.csr_array(links + links.T + sparse.eye_array(links.shape[0]))
    # A few states that very many lead to would bring all the rest together, so they go last.
    degree = np.diff(both_ways.indptr)
    is_hub = degree > 3 * degree.mean()
    hubs, others = np.flatnonzero(is_hub), np.flatnonzero(~is_hub)
    if len(hubs):
        both_ways = both_ways[others][:, others]
    order = csgraph.reverse_cuthill_mckee(both_ways, symmetric_mode=True)
    rank = np.argsort(order)
    reach = rank - np.minimum.reduceat(rank[both_ways.indices], both_ways.indptr[:-1]) + len(hubs)
    return np.append(others[order], hubs), float(np.square(reach, dtype=float).sum())


def _is_cheap(work: float, size: int) -> bool:
    return work <= max(CHEAP_FACTORS, 3 * size**2)  # A flat grid stays below the second.


class IterativeSolver:
    """For matrices whose LU factors would be nearly dense. Each method is tried until one works."""

    def __init__(self, links: sparse.csr_array, work: float) -> None:
        self.links, self.work = links, work
        self.matrix = sparse.csr_array(sparse.eye_array(links.shape[0]) - links)
        self.methods = [self.by_krylov, self.by_preconditioned_krylov, self.by_factors]

    def solve(self, b: Floats) -> Floats:
        columns: list[Floats] = []
        while len(columns) < b.shape[1]:
            with np.errstate(all="ignore"):  # A method that breaks down fails its own check.
                x = self.methods[0](b[:, len(columns)])
            if x is None:
                del self.methods[0]
            else:
                columns.append(x)
        return np.column_stack(columns)

    def by_krylov(
        self, b: Floats, preconditioner: linalg.LinearOperator | None = None
    ) -> Floats | None:
        """BiCGSTAB, which is quick where the chain mixes quickly."""
        x = np.zeros(len(b))
        for _ in range(8):  # Restarting from the true residual recovers the last digits.
            residual = b - self.matrix @ x
            size = np.abs(residual).max()
            if size <= RESIDUAL * np.abs(x).max():
                return x
            correction, unfinished = linalg.bicgstab(
                self.matrix,
                residual / size,
                rtol=1e-8,
                maxiter=100 if preconditioner is None else 300,
                M=preconditioner,
                callback=lambda _: check_time(),
            )
            x += size * correction
            if (unfinished > 0 and preconditioner is None) or not np.isfinite(x).all():
                break
        return None

    def by_preconditioned_krylov(self, b: Floats) -> Floats | None:
        """BiCGSTAB, helped by exact solves of the system that has only the likelier links."""
        return self.by_krylov(b, self._preconditioner)

    @cached_property
    def _preconditioner(self) -> linalg.LinearOperator:
        staying = sparse.diags_array(self.links.diagonal())
        moves = sparse.coo_array(self.links - staying)
        likeliest = moves.col == sparse.csr_array(moves).argmax(axis=1)[moves.row]
        largest = np.bincount(moves.row, moves.data * likeliest)[moves.row]

        def only(kept: Bools) -> sparse.csr_array:
            places = moves.row[kept], moves.col[kept]
            return sparse.coo_array((moves.data[kept], places), moves.shape).tocsr() + staying

        broad = only(moves.data >= largest / 20)
        is_cheap = _is_cheap(banded_order(broad)[1], broad.shape[0])
        solve = factorised(broad if is_cheap else only(likeliest))
        return linalg.LinearOperator(moves.shape, solve, dtype=float)

    def by_factors(self, b: Floats) -> Floats:
        return self._factors(b)

    @cached_property
    def _factors(self) -> Solver:
        if self.work > AFFORDABLE_FACTORS:
            raise NotConvergedError("This model is too large to solve. Try a smaller discount.")
        check_time(needed=self.work / WORK_PER_SECOND)  # Once begun, it can't be stopped.
        return factorised(self.links)
