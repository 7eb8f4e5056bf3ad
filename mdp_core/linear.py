"""Solve x = b + W x, where W holds a policy's (discounted) transition probabilities."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from mdp_core.errors import NotConvergedError, check_time
from mdp_core.model import Floats, Ints

DENSE_STATES = 120
# Limits on the estimated arithmetic of a sparse factorisation: always fine, and the last resort.
CHEAP_FACTORS = 2e8
AFFORDABLE_FACTORS = 5e10
TOO_LONG = "Episodes last so long that rounding would spoil the answer. Try a smaller discount."


def solve_chain(source: Ints, target: Ints, weight: Floats, b: Floats, copies: int = 1) -> Floats:
    """W[source, target] = weight, and each column of `b` is a right-hand side.

    The direct methods never swap rows. These matrices don't need it, and without it a value of
    1e-30 keeps all its digits and a value of 0 stays exactly 0, which ties depend on.
    """
    check_time()
    try:
        if len(b) <= DENSE_STATES * copies:
            return _solve_dense(source, target, weight, b, copies)
        return _solve_sparse(source, target, weight, b)
    except (np.linalg.LinAlgError, RuntimeError):
        raise NotConvergedError(TOO_LONG) from None


def _solve_dense(source: Ints, target: Ints, weight: Floats, b: Floats, copies: int) -> Floats:
    size = len(b) // copies
    # Shrinking each row against the one above (by a power of 2: exact) keeps LAPACK from swapping.
    shrink = np.tile(2.0 ** (min(480 // size, 40) * (size // 2 - np.arange(size))), copies)
    cells = np.bincount(source * size + target % size, -weight * shrink[source], len(b) * size)
    matrices = cells.astype(float, copy=False).reshape(copies, size * size)
    matrices[:, :: size + 1] += shrink[:size]
    sides = (b * shrink[:, None]).reshape(copies, size, -1)
    return np.linalg.solve(matrices.reshape(copies, size, size), sides).reshape(b.shape)


def _solve_sparse(source: Ints, target: Ints, weight: Floats, b: Floats) -> Floats:
    size = len(b)
    matrix = sparse.eye_array(size) - sparse.csr_array((weight, (source, target)), (size, size))
    work = _factor_work(sparse.csr_array(matrix))
    if work > max(CHEAP_FACTORS, 3 * size**2):  # A flat grid stays below the second.
        # Richly connected models fill their factors in, but they also mix fast, so iterate.
        answer = _solve_iteratively(sparse.csr_array(matrix), b)
        if answer is not None:
            return answer
        if work > AFFORDABLE_FACTORS:
            raise NotConvergedError("This model is too large and tangled. Try a smaller discount.")
    return np.asarray(linalg.splu(sparse.csc_array(matrix), diag_pivot_thresh=0).solve(b), float)


def _factor_work(matrix: sparse.csr_array) -> float:
    """An upper estimate, from how far each row reaches back in a bandwidth-reducing order."""
    links = sparse.csr_array(abs(matrix) + abs(matrix.T) + sparse.eye_array(matrix.shape[0]))
    rank = np.argsort(csgraph.reverse_cuthill_mckee(links, symmetric_mode=True))
    reach = rank - np.minimum.reduceat(rank[links.indices], links.indptr[:-1])
    return float(np.square(reach, dtype=float).sum())


def _solve_iteratively(matrix: sparse.csr_array, b: Floats) -> Floats | None:
    answer = np.zeros_like(b)
    for column, side in enumerate(b.T):
        x = np.zeros(len(side))
        for _ in range(6):  # Restarting from the true residual recovers the last digits.
            check_time()
            residual = side - matrix @ x
            if np.abs(residual).max() <= 1e-14 * np.abs(x).max():
                break
            size = np.abs(residual).max()
            x += size * linalg.bicgstab(matrix, residual / size, rtol=1e-8, maxiter=100)[0]
        else:
            return None
        answer[:, column] = x
    return answer
