"""The plane of values: one axis for each of two states, so that a whole guess is a point."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Floats
from mdp_core.two_states import Constraint
from mdp_plots import charts
from mdp_plots.charts import Trace
from mdp_plots.colours import ACCENT, FAINT, INK, MUTED, PAPER, RIVAL, VALUE
from mdp_plots.geometry import (
    Label,
    Square,
    along,
    clearance,
    clipped,
    crossings,
    distance,
    place_labels,
)
from mdp_plots.names import action_name, state_name
from mdp_plots.scene import Figure

#: Two marks that are closer than this share of the window's radius can't be told apart.
NEAR = 0.025
MOST_BOXES = 16
#: Of more policies than this, only those that matter at the moment are named.
MOST_NAMED = 6
#: In letters, for a name on the picture.
LONGEST = 10
_HALO = ", ".join(["0 0 3px var(--paper)"] * 3)
_NO_POINTS = np.empty((0, 2))
#: A policy, by its pair in each of the two states.
Pairs = tuple[int, ...]


def policy_name(model: MDP, pairs: Pairs, longest: int = LONGEST) -> str:
    return ", ".join(action_name(model, pair, longest) for pair in pairs)


def constraint_name(model: MDP, constraint: Constraint, longest: int = LONGEST) -> str:
    action = "resting" if constraint.pair is None else action_name(model, constraint.pair, longest)
    return f"{state_name(model, constraint.state, longest)}: {action}"


def window_around(best: Floats, points: Iterable[Floats], room: float) -> Square:
    """It holds the points, and reaches past V*, `best`, by `room` times the distance to them."""
    shown, size = np.array([best, *points]), float(np.abs(best).max())
    reach = float(distance(shown, best).max())
    if reach <= 1e-6 * size:
        reach = size or 1.0
    low = np.minimum(shown.min(axis=0), best - room * reach)
    high = np.maximum(shown.max(axis=0), best + room * reach)
    return Square((low + high) / 2, 0.58 * (high - low).max())


def _curves(curves: Iterable[Any], colour: str, dash: str = "solid", width: float = 1) -> Trace:
    """All in one trace, with gaps between them."""
    points = np.array([point for curve in curves for point in (*curve, (np.nan, np.nan))])
    x, y = points.reshape(-1, 2).T.copy()
    return charts.line(x, y, colour, dash=dash, width=width)


def _tint(polygons: Iterable[Floats], colour: str, opacity: float) -> Trace:
    fill = {"fill": "toself", "fillcolor": colour, "opacity": opacity}
    return _curves(filter(len, polygons), colour, width=0) | fill


def _dots(points: Any, colour: str, size: Any, **marker: Any) -> Trace:
    x, y = np.reshape(points, (-1, 2)).T.copy()
    return charts.dots(x, y, colour, size, line={"color": PAPER, "width": 1}, **marker)


def _outline(box: Square) -> Floats:
    return box.corners[[0, 1, 2, 3, 0]]


@dataclass(frozen=True, eq=False)
class Plane:
    model: MDP
    window: Square
    #: V*, or None while it is to be found.
    best: Floats | None
    #: The policies to mark, each with its values.
    policies: Mapping[Pairs, Floats]

    def contraction(self, path: Floats, gamma: float, number: int) -> Figure:
        """Value iteration's `path`, in boxes that shrink by γ. Round `number` stands out."""
        best, seen = self.best, NEAR * self.window.radius
        assert best is not None
        first = float(distance(path[0], best))
        # Where boxes would run together, only every few rounds have one.
        stride = int(np.ceil(-0.1 / np.log(gamma))) if 0 < gamma < 1 else 1
        rounds = np.arange(1 if gamma == 1 else MOST_BOXES) * stride
        boxes = [Square(best, size) for size in first * gamma**rounds if size > seen]
        box = Square(best, first * gamma**number)
        travelled = np.append(0, distance(path[1:], path[:-1]).cumsum())
        apart = path[np.unique(travelled // seen, return_index=True)[1]]
        traces = [
            _tint([Square(best, first).corners], VALUE, 0.07),
            _tint([box.corners], VALUE, 0.13),
            _curves(map(_outline, boxes), VALUE) | {"opacity": 0.3},
            _curves([_outline(box)], VALUE, width=2.5),
            _curves([[*apart, path[-1]]], ACCENT, width=2.5),
            _dots(apart, ACCENT, 7) | {"cliponaxis": True},
            _dots(path[number], VALUE, 14) | {"cliponaxis": True},
        ]
        corners = box.corners[[1, 3, 0, 2]].clip(self.window.low, self.window.high)
        inwards = "top left", "bottom right", "top right", "bottom left"
        labels = [
            Label("first guess", ACCENT, path[:1], gap=2.2),
            Label(f"round {number} is in here", VALUE, corners, inwards),
        ]
        return self._figure(traces, labels, np.vstack([apart, along(_outline(box))]), path[0])

    def hops(self, visited: Floats) -> Figure:
        """Policy iteration so far. All that is no worse than its last policy is tinted."""
        (left, bottom), (right, top) = visited[-1], self.window.high
        better = np.array([(left, top), (left, bottom), (right, bottom), (right, top)])
        heads = [0] + [17] * (len(visited) - 1)
        traces = [
            _tint([better], VALUE, 0.12),
            _curves([better[:3]], VALUE, "dot", 1.5),
            _curves([visited], ACCENT, width=3),
            _dots(visited, ACCENT, heads, symbol="arrow", angleref="previous", standoff=10),
            charts.dots([left], [bottom], ACCENT, 22, symbol="circle-open", line={"width": 3}),
        ]
        labels = [Label("no worse", VALUE, better[3:], ["bottom left"])]
        figure = self._figure(
            traces, labels, np.vstack([along(visited), along(better[:3])]), visited=visited
        )
        targets = [(*at.tolist(), number) for number, at in enumerate(self.policies.values())]
        return figure | {"targets": targets}

    def program(
        self, constraints: Sequence[Constraint], drawn: Sequence[Constraint], point: Floats
    ) -> Figure:
        """The region that the `constraints` allow, and a numbered line for each that is `drawn`."""
        corners = region = self.window.corners
        for each in constraints:
            region = clipped(region, each.normal, each.reward)
        lines = {
            number: np.array(list(ends.values()))
            for number, each in enumerate(drawn, 1)
            if (ends := crossings(corners, each.normal, each.reward))
        }
        broken = [number for number in lines if drawn[number - 1].slack(point) < 0]
        colours = [MUTED if number in broken else VALUE for number in lines]
        discs = self._room_on(list(lines.values()))
        x, y = discs.T.copy()
        numbers = charts.labels(x, y, list(map(str, lines)), PAPER, weight=700)
        traces = [
            _tint(map(self._shadow, drawn), MUTED, 0.18),
            _tint([] if self.best is None else [region], VALUE, 0.3),
            _curves([crossings(corners, np.ones(2), point.sum()).values()], ACCENT, "dot", 1.5),
            _curves((lines[number] for number in lines if number not in broken), VALUE, width=2),
            _curves((lines[number] for number in broken), MUTED, "dash", 2),
            numbers
            | {"mode": "markers+text", "marker": {"size": "1.4em", "color": colours, "opacity": 1}},
        ]
        labels = [Label("your point", ACCENT, point[None], gap=2.2)]
        on_lines = np.vstack([_NO_POINTS, *map(along, lines.values())])
        figure = self._figure(traces, labels, on_lines, point, discs)
        return figure | {"areas": [clipped(corners, c.normal, c.reward).tolist() for c in drawn]}

    def _shadow(self, constraint: Constraint) -> Floats:
        """A strip along the side of its line that it forbids."""
        normal, level = constraint.normal, constraint.reward
        depth = 0.05 * self.window.radius * float(np.hypot(*normal))
        forbidden = clipped(self.window.corners, -normal, -level)
        return clipped(forbidden, normal, level - depth) if depth else _NO_POINTS

    def _room_on(self, lines: Sequence[Floats]) -> Floats:
        """A point on each line, clear of other marks, and as far as can be from other lines."""
        spots, chosen = [along(line)[4:-4] for line in lines], list[Floats]()
        for number, own in enumerate(spots):
            others = np.vstack([_NO_POINTS, *spots[:number], *spots[number + 1 :]])
            marks = np.vstack([_NO_POINTS, *chosen, *self.policies.values()])
            is_free = clearance(own, marks) > 0.25 * self.window.radius
            chosen.append(own[np.lexsort((clearance(own, others), is_free))[-1]])
        return np.reshape(chosen, (-1, 2))

    def _figure(
        self,
        traces: Sequence[Trace],
        labels: Sequence[Label],
        lines: Floats,
        point: Floats | None = None,
        discs: Floats = _NO_POINTS,
        visited: Floats = _NO_POINTS,
    ) -> Figure:
        """The policies, V* and the reader's `point`, over the `traces`.

        Labels keep clear of those and of the `discs`, and where they can of the `lines`.
        """
        model, window = self.model, self.window
        squares = np.reshape(list(self.policies.values()), (-1, 2))
        star, handle = (_NO_POINTS if at is None else at[None] for at in (self.best, point))
        names = [policy_name(model, pairs) for pairs in self.policies]
        matters = clearance(squares, np.vstack([star, visited])) <= 1e-9 * window.radius
        named = [
            Label(names[number], RIVAL, squares[[number]])
            for number in np.argsort(~matters, kind="stable")
            if matters[number] or len(names) <= MOST_NAMED
        ]
        wanted = [Label("V*", INK, star), *labels, *named]
        placed = place_labels(window, wanted, np.vstack([squares, star, handle, discs]), lines)
        x, y = np.reshape([each.point for each in placed], (-1, 2)).T.copy()
        words = charts.labels(
            x, y, [each.label.text for each in placed], [each.label.colour for each in placed],
            at=[each.side for each in placed], weight=600, shadow=_HALO,
        )  # fmt: skip
        gaps = [12 * each.label.gap_on(each.side) for each in placed]
        hover = {"hovertext": names, "hoverinfo": "text"}
        marks = [
            _dots(squares, RIVAL, 12, symbol="square") | hover,
            _dots(star, INK, 15, symbol="star"),
            _dots(handle, ACCENT, 18),
            # An invisible marker keeps the words off their point.
            words | {"mode": "markers+text", "marker": {"size": gaps, "opacity": 0}},
        ]
        x_axis, y_axis = (
            charts.axis(
                f"V({state_name(model, state, 24)})", range=[low, high], nticks=7, showgrid=False,
                zeroline=True, zerolinecolor=FAINT, ticks="outside", tickcolor=MUTED, showline=True,
                linecolor=MUTED, tickangle=0, minexponent=2 if window.radius > 1 else 3,
            )
            for state, low, high in zip(model.live, window.low, window.high, strict=True)
        )  # fmt: skip
        # The same margins across as up, so that a square is drawn square.
        margin = {"l": "3.8em", "r": "0.4em", "t": "0.9em", "b": "3.3em"}
        figure = charts.chart([*traces, *marks], x_axis, y_axis, margin=margin, showlegend=False)
        return figure | {"span": [10, 10]}
