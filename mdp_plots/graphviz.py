"""Have Graphviz place a graph's nodes, curves and labels.

It is given only numbers, never a name. Lengths are in lines of text, and a point is x + yj.
"""

import json
import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pygraphviz

#: Graphviz's points in a line of text.
LINE = 14
#: What a picture usually has to fit, at a size that can be read there; and one in a narrow column.
ROOM, TALL_ROOM = complex(42, 29), complex(28, 40)

#: A point that Plotly leaves a gap at, to draw many curves as one trace.
GAP = complex(np.nan, np.nan)

_T = np.linspace(0, 1, 6)[1:, np.newaxis]
_BEZIER = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
_one_at_a_time = threading.Lock()  # Graphviz keeps its state in globals.


class Node(NamedTuple):
    size: float
    is_round: bool = True


class Link(NamedTuple):
    tail: int
    head: int
    #: The width and height of its label.
    label: tuple[float, float]


class Placement(NamedTuple):
    places: list[complex]
    #: For each link: points from the rim of its tail to the rim of its head, and its label's place.
    curves: list[list[complex]]
    labels: list[complex]
    #: The far corner. The near one is 0.
    corner: complex
    crossings: int

    def crowding(self, room: complex) -> float:
        """The graph's size as a share of the room. Above 1, it doesn't fit."""
        return max(self.corner.real / room.real, self.corner.imag / room.imag)


@lru_cache(maxsize=256)
def in_layers(nodes: tuple[Node, ...], links: tuple[Link, ...], room: complex) -> Placement:
    """Across the page, unless it is much more compact down the page."""
    lines = ["nodesep=0.22; ranksep=0.15", *_node_lines(nodes)]
    for number, link in enumerate(links):
        width, height = (round(side * LINE) for side in link.label)
        box = f'<table fixedsize="true" border="0" width="{width}" height="{height}">'
        label = f"<{box}<tr><td></td></tr></table>>" if width else '""'
        lines.append(f"{link.tail} -> {link.head} [id={number}, label={label}]")

    def going(direction: str) -> Placement:
        places, edges, corner = _run("dot", [f"rankdir={direction}", *lines])
        drawn = [edges[str(number)] for number in range(len(links))]
        curves = [_curve(edge["pos"]) for edge in drawn]
        labels = [_point(edge.get("lp", "0,0")) for edge in drawn]
        return Placement(places[: len(nodes)], curves, labels, corner, _crossings(curves))

    across = going("LR")
    if across.crowding(room) < 0.8:
        return across
    down = going("TB")
    return down if down.crowding(room) < 0.9 * across.crowding(room) else across


@lru_cache(maxsize=256)
def in_a_ring(
    nodes: tuple[Node, ...], links: tuple[Link, ...], fixed: int, room: complex
) -> Placement:
    """The first `fixed` nodes stand in a ring, whatever the links are. Labels sit on the lines."""
    spacing = max(node.size for node in nodes) + (1.4 if links else 0.6)
    radius = max(fixed * spacing / (2 * np.pi), 10.5 if links else spacing / 2)
    ring = -radius * np.exp(-2j * np.pi * np.arange(fixed) / fixed)
    lines = ['overlap=vpsc; sep="+4"; esep="+1"; splines=true', *_node_lines(nodes)]
    across, down = (1.3, 0.9) if room.real > room.imag else (0.9, 1.3)
    for number, place in enumerate(ring):
        x, y = _inches(across * place.real), _inches(down * place.imag)
        lines.append(f'{number} [pos="{x},{y}!"]')
    for number, (tail, head, (width, height)) in enumerate(links):
        label = len(nodes) + number
        lines.append(f"{label} [shape=box, width={_inches(width)}, height={_inches(height)}]")
        for half, start, end, node in (("a", tail, label, tail), ("b", label, head, head)):
            length = _inches(nodes[node].size / 2 + 2.6)
            lines.append(f"{start} -> {end} [id={half}{number}, len={length}]")
    places, edges, corner = _run("neato", lines)
    curves = [
        [*_curve(edges[f"a{number}"]["pos"]), GAP, *_curve(edges[f"b{number}"]["pos"])]
        for number in range(len(links))
    ]
    return Placement(places[: len(nodes)], curves, places[len(nodes) :], corner, _crossings(curves))


def _inches(lines: float) -> str:
    return f"{lines * LINE / 72:.3f}"


def _node_lines(nodes: tuple[Node, ...]) -> Iterator[str]:
    yield 'node [label="", fixedsize=true]; edge [dir=none]'
    for number, node in enumerate(nodes):
        side, shape = _inches(node.size), "circle" if node.is_round else "square"
        yield f"{number} [shape={shape}, width={side}, height={side}]"


def _run(program: str, lines: list[str]) -> tuple[list[complex], dict[str, Any], complex]:
    """The nodes' places in their order, the edges by their ids, and the far corner."""
    with _one_at_a_time:
        graph = pygraphviz.AGraph(string="\n".join(["digraph {", *lines, "}"]))
        drawn = json.loads(graph.draw(format="json0", prog=program))
        graph.close()
    places = [_point(node["pos"]) for node in drawn["objects"]]
    return places, {edge["id"]: edge for edge in drawn.get("edges", [])}, _point(drawn["bb"])


def _point(text: str) -> complex:
    return complex(*map(float, text.split(",")[-2:])) / LINE


def _curve(spline: str) -> list[complex]:
    """Graphviz gives a first point, and then three more for each cubic piece."""
    points = list(map(_point, spline.split()))
    pieces = (_BEZIER @ points[i : i + 4] for i in range(0, len(points) - 1, 3))
    return [points[0], *(point for piece in pieces for point in piece.tolist())]


def _crossings(curves: list[list[complex]]) -> int:
    """Count the crossings. Two segments cross if each has its ends on both sides of the other."""
    points = np.array([point for curve in curves for point in (*curve, GAP)], complex)
    along = np.diff(points).conj()[:, np.newaxis]
    sides = (along * (points - points[:-1, np.newaxis])).imag
    straddles = sides[:, :-1] * sides[:, 1:] < -1e-9
    return int((straddles & straddles.T).sum()) // 2
