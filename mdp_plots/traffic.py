"""A policy's traffic as a stream, in which each link is as wide as the moves that it carries."""

from collections.abc import Iterable, Sequence

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_plots.charts import Trace, filled

#: A link with less than this share of the busiest one's traffic is too thin to see.
FAINTEST = 0.005
MOST_LINKS = 400

#: Half a circle, from the left of a ribbon's end round to its right.
_CAP = np.exp(1j * np.linspace(np.pi / 2, -np.pi / 2, 5))
#: In the figure's units. A ribbon that is thinner has square ends, which take fewer points.
_THIN = 0.08


def busiest(traffic: Floats) -> Ints:
    """The positions of the links that are worth drawing."""
    visible = np.flatnonzero(traffic > FAINTEST * traffic.max(initial=0))
    return np.sort(visible[np.argsort(-traffic[visible], kind="stable")[:MOST_LINKS]])


def ribbons(
    curves: Iterable[Sequence[complex]], widths: Iterable[float], colour: str, opacity: float
) -> Trace:
    """Curves with round ends, for a figure whose two axes have the same scale."""
    return filled(map(_outline, curves, widths, strict=True), colour, opacity)


def _outline(curve: Sequence[complex], width: float) -> list[complex]:
    points = np.array(curve, complex)
    ahead = width / 2 * np.exp(1j * np.angle(np.gradient(points)))
    left, right = (points + 1j * ahead)[1:-1], (points - 1j * ahead)[-2:0:-1]
    cap = _CAP[[0, -1]] if width < _THIN else _CAP
    return [*left, *(points[-1] + ahead[-1] * cap), *right, *(points[0] - ahead[0] * cap)]
