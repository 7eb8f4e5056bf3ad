"""A graph's nodes and links, and where they are put.

Lengths are in lines of text, and a point is x + yj.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mdp_plots.charts import GAP

#: The largest picture that can be read on a phone; and the largest for a narrow column.
ROOM, TALL_ROOM = complex(37, 33), complex(28, 40)
#: Lines in one unit of the figure. A click counts within half a unit of its target.
UNIT = 4.5

#: Where a label's middle is, and its width and height.
Label = tuple[complex, complex]


class Node(NamedTuple):
    size: float
    is_round: bool = True

    def gap_to(self, offsets: Any) -> Any:
        """How far outside its rim some points are, given their offsets from its centre."""
        square = np.maximum(np.abs(offsets.real), np.abs(offsets.imag))
        return (np.abs(offsets) if self.is_round else square) - self.size / 2


class Link(NamedTuple):
    tail: int
    head: int
    #: The width and height of its label.
    label: complex


@dataclass(frozen=True)
class Placement:
    places: list[complex]
    #: For each link: points from the rim of its tail to the rim of its head; the same line with a
    #: `GAP` wherever it passes under a label; and its own label.
    curves: list[list[complex]]
    strokes: list[list[complex]]
    labels: list[Label]
    #: Two opposite corners.
    low: complex
    high: complex

    def crowding(self, room: complex) -> float:
        """The graph's size as a share of the room. Above 1, it doesn't fit."""
        size = self.high - self.low
        return max(size.real / room.real, size.imag / room.imag)

    @cached_property
    def crossings(self) -> int:
        """Two segments cross if each has its ends on both sides of the other."""
        points = np.array([point for curve in self.curves for point in (*curve, GAP)], complex)
        along = np.diff(points).conj()[:, np.newaxis]
        sides = (along * (points - points[:-1, np.newaxis])).imag
        straddles = sides[:, :-1] * sides[:, 1:] < -1e-9
        return int((straddles & straddles.T).sum()) // 2


def nearest_in(middle: Any, box: complex, point: complex) -> Any:
    """The nearest point of a box of this size, or of each of many."""
    x = np.clip(point.real, middle.real - box.real / 2, middle.real + box.real / 2)
    return x + 1j * np.clip(point.imag, middle.imag - box.imag / 2, middle.imag + box.imag / 2)


def xy(points: Iterable[complex]) -> tuple[list[float], list[float]]:
    """In the figure's units."""
    scaled = (np.array(list(points), complex) / UNIT).round(3)
    return scaled.real.tolist(), scaled.imag.tolist()


def size(lines: float) -> str:
    return f"{lines / UNIT:.3f}u"
