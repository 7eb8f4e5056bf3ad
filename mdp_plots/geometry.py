"""Squares, half-planes and the placing of labels, for the plane of values."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats

#: A letter's size and a small marker's radius, as shares of a window on a phone.
LETTER, MARKER = np.array([0.023, 0.06]), 0.018
#: Where a label can stand, in Plotly's words and as a direction from its point.
SIDES = {
    "middle right": (1, 0), "middle left": (-1, 0), "bottom right": (1, -1), "top left": (-1, 1),
    "top right": (1, 1), "bottom left": (-1, -1), "bottom center": (0, -1), "top center": (0, 1),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Square:
    centre: Floats
    #: Half its side.
    radius: float

    @property
    def low(self) -> Floats:
        return self.centre - self.radius

    @property
    def high(self) -> Floats:
        return self.centre + self.radius

    @property
    def corners(self) -> Floats:
        """Anticlockwise, from the bottom left."""
        return self.centre + self.radius * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

    def shares(self, points: Floats) -> Floats:
        """How far across and up it the points are, from 0 to 1."""
        return (points - self.low) / (2 * self.radius)


def distance(one: Floats, other: Floats) -> Floats:
    """The largest difference in any coordinate. All points this far from one make a square."""
    return np.abs(one - other).max(axis=-1)


def crossings(polygon: Floats, normal: Floats, level: float) -> dict[int, Floats]:
    """Where the line normal @ point = level crosses a convex polygon, by each edge's number."""
    height = polygon @ normal - level
    ends = zip(polygon, np.roll(polygon, -1, 0), height, np.roll(height, -1), strict=True)
    return {
        edge: start + (end - start) * before / (before - after)
        for edge, (start, end, before, after) in enumerate(ends)
        if (before >= 0) != (after >= 0)
    }


def clipped(polygon: Floats, normal: Floats, level: float) -> Floats:
    """The part of a convex polygon in which normal @ point >= level."""
    is_kept = polygon @ normal >= level
    if is_kept.all():
        return polygon
    crossed, corners = crossings(polygon, normal, level), []
    for edge, corner in enumerate(polygon):
        corners += [corner] * bool(is_kept[edge]) + ([crossed[edge]] if edge in crossed else [])
    return np.reshape(corners, (-1, 2))


def along(corners: Floats, count: int = 40) -> Floats:
    """So many points on each stretch of a path."""
    return np.linspace(corners[:-1], corners[1:], count).reshape(-1, 2)


def clearance(points: Floats, others: Floats) -> Floats:
    """How far each point is from the nearest of the others."""
    return distance(points[:, None], others).min(axis=1, initial=np.inf)


class Label(NamedTuple):
    #: HTML, and its colour.
    text: str
    colour: str
    #: The points that it may stand beside, and on which `SIDES` of them. The first are the best.
    points: Floats
    sides: Sequence[str] = tuple(SIDES)
    #: The size of the mark that it stands beside, in `MARKER`s.
    gap: float = 1.4

    def gap_on(self, side: str) -> float:
        """On a diagonal it is kept both across and up, so half as much is enough."""
        return self.gap / 2 if all(SIDES[side]) else self.gap


class Placed(NamedTuple):
    label: Label
    point: Floats
    side: str


def place_labels(
    window: Square, labels: Sequence[Label], marks: Floats, lines: Floats
) -> list[Placed]:
    """Put each in the window, clear of other `marks` and of earlier labels, or else leave it out.

    Of the places that are clear, it takes the one that covers fewest of the points in `lines`.
    """
    centres, on_lines = window.shares(marks), window.shares(lines)
    halves, placed = np.full(centres.shape, 1.3 * MARKER), []
    for label in labels:
        half = LETTER * (len(html.unescape(label.text)), 1) / 2
        choices = list(product(label.points, label.sides))
        anchors = window.shares(np.reshape([point for point, _ in choices], (-1, 1, 2)))
        offsets = [(half + label.gap_on(side) * MARKER) * SIDES[side] for _, side in choices]
        spots = anchors + np.reshape(offsets, (-1, 1, 2))
        meets = (np.abs(spots - centres) < halves + half).all(axis=2)
        is_clear = ~(meets & (distance(anchors, centres) > MARKER / 2)).any(axis=1)
        is_clear &= (np.abs(spots - 0.5) + half <= 0.5).all(axis=(1, 2))
        if is_clear.any():
            covered = (np.abs(spots - on_lines) < half + MARKER / 2).all(axis=2).sum(axis=1)
            chosen = np.where(is_clear, covered, np.inf).argmin()
            centres, halves = np.vstack([centres, spots[chosen]]), np.vstack([halves, half])
            placed.append(Placed(label, *choices[chosen]))
    return placed
