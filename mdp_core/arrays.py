"""The kinds of array that a model is made of."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
#: Python's `Decimal`s, which have as many digits as they are asked to.
Decimals = NDArray[np.object_]


def offsets(counts: NDArray[Any]) -> Ints:
    """Where lists of these lengths begin once laid end to end, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, dtype=np.intp)
    np.cumsum(counts, out=starts[1:])
    return starts
