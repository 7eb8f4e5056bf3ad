"""A rectangle divided into regions, known at a grid of points and along the borders."""

from bisect import bisect
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

#: A row and a column of the map.
Place = tuple[int, int]


class RegionGrid(NamedTuple):
    x: list[float]
    y: list[float]
    #: Indexed by [y][x]: any key that tells one region from another.
    behaviours: Sequence[Sequence[Any]]
    #: For neighbouring places that behave differently, where the border runs, as x + yj.
    borders: dict[tuple[Place, Place], complex]

    def at(self, place: Place) -> complex:
        return complex(self.x[place[1]], self.y[place[0]])

    def border_between(self, one: Place, other: Place) -> complex:
        """Half way, unless it is known better."""
        halfway = (self.at(one) + self.at(other)) / 2
        return self.borders.get((min(one, other), max(one, other)), halfway)

    def square(self, row: int, column: int) -> Square:
        """Cut the square between four settings from its middle to the borders on its sides."""
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        alike = [self.behaviours[r][c] for r, c in corners]
        is_border = [one != other for one, other in pairwise([*alike, alike[0]])]
        cuts = [self.border_between(*side) for side in pairwise([*corners, corners[0]])]
        borders = list(compress(cuts, is_border))
        middle = sum(borders or cuts) / len(borders or cuts)
        if len(borders) == 3:  # One border runs past two like corners, and the other ends on it.
            side = is_border.index(False)
            middle = (cuts[side - 1] + cuts[side - 3]) / 2
        pieces = {at: [self.at(at), cuts[i], middle, cuts[i - 1]] for i, at in enumerate(corners)}
        return Square(pieces, [(cut, middle) for cut in borders])

    def shown_at(self, point: complex) -> list[Any]:
        """The behaviour of the piece that a point lies in. On a cut, there may be none."""
        column = min(bisect(self.x, point.real), len(self.x) - 1) - 1
        row = min(bisect(self.y, point.imag), len(self.y) - 1) - 1
        centre = (self.at((row, column)) + self.at((row + 1, column + 1))) / 2
        point += 1e-6 * (centre - point) + 1e-12j  # Off the square's sides.

        def is_around(piece: list[complex]) -> bool:
            rays = np.array(piece) - point
            return bool(abs(np.angle(np.roll(rays, 1) * rays.conj()).sum()) > 4)

        pieces = self.square(row, column).pieces
        return [self.behaviours[r][c] for (r, c), piece in pieces.items() if is_around(piece)]


class Square(NamedTuple):
    #: For each corner, the polygon that takes its behaviour.
    pieces: dict[Place, list[complex]]
    #: The ends of each straight stretch of border.
    lines: list[tuple[complex, complex]]
