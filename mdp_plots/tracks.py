"""The way that a walker takes through a picture for one outcome. The browser moves it along."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from mdp_plots.charts import Trace, dots
from mdp_plots.colours import CELL_ACCENT

#: On foot; ending in a fall; in a vehicle; or in one that fails to leave.
Motion = Literal["walk", "fall", "ride", "stall"]


class Track(TypedDict):
    #: Each is an x and a y. There are none if the picture doesn't show the move.
    points: list[tuple[float, float]]
    motion: Motion
    #: For a slip, the point that the walker was making for.
    meant: tuple[float, float] | None


def track(
    points: Iterable[complex], motion: Motion = "walk", meant: complex | None = None
) -> Track:
    """A point is x + yj, in the figure's coordinates."""

    def xy(point: complex) -> tuple[float, float]:
        return round(float(point.real), 3), round(float(point.imag), 3)

    aim = None if meant is None else xy(meant)
    return Track(points=list(map(xy, points)), motion=motion, meant=aim)


def agent_trace(at: complex, size: str) -> Trace:
    """A dot for paper. On screen, the browser draws the agent in its place and at its size."""
    rim = {"color": "#ffffff", "width": 1.5}
    return dots([at.real], [at.imag], CELL_ACCENT, size, line=rim) | {"meta": "agent"}
