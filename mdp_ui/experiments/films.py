"""Which rounds of a long run a film has room for."""

from collections.abc import Iterable

import numpy as np

from mdp_core import MDP


def room(model: MDP) -> int:
    """How many frames."""
    return 60 if model.size <= 400 else 24


def thinned(last: int, frames: int, also: Iterable[int] = ()) -> list[int]:
    """Of the rounds 0 to `last`: all the early ones, then ever fewer, and those in `also`."""
    if last < frames:
        return list(range(last + 1))
    later = np.geomspace(frames // 2, last, frames // 2).round().astype(int).tolist()
    return sorted({*range(frames // 2), *later, *(number for number in also if number <= last)})
