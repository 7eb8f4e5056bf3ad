"""Have Graphviz place a graph's nodes, curves and labels. It is given numbers, never a name."""

import json
import threading
from functools import lru_cache

import numpy as np
import pygraphviz

from mdp_plots.placement import Link, Node, Placement

#: Graphviz's points in a line of text, and in an inch.
LINE, INCH = 14, 72

_T = np.linspace(0, 1, 6)[1:, np.newaxis]
_BEZIER = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
_one_at_a_time = threading.Lock()  # Graphviz keeps its state in globals.


@lru_cache(maxsize=256)
def in_layers(nodes: tuple[Node, ...], links: tuple[Link, ...], room: complex) -> Placement:
    """Across the page, if it fits, or else down the page."""
    across = _run(nodes, links, "LR")
    return across if across.crowding(room) <= 1 else _run(nodes, links, "TB")


def _source(nodes: tuple[Node, ...], links: tuple[Link, ...], direction: str) -> str:
    lines = [
        f"digraph {{ rankdir={direction}; nodesep=0.22; ranksep=0.15",
        'node [label="", fixedsize=true]; edge [dir=none]',
    ]
    for number, node in enumerate(nodes):
        side, shape = f"{node.size * LINE / INCH:.3f}", "circle" if node.is_round else "square"
        lines.append(f"{number} [shape={shape}, width={side}, height={side}]")
    for number, link in enumerate(links):
        width, height = round(link.label.real * LINE), round(link.label.imag * LINE)
        box = f'<table fixedsize="true" border="0" width="{width}" height="{height}">'
        label = f"<{box}<tr><td></td></tr></table>>"
        lines.append(f"{link.tail} -> {link.head} [id={number}, label={label}]")
    return "\n".join([*lines, "}"])


def _run(nodes: tuple[Node, ...], links: tuple[Link, ...], direction: str) -> Placement:
    with _one_at_a_time:
        graph = pygraphviz.AGraph(string=_source(nodes, links, direction))
        drawn = json.loads(graph.draw(format="json0", prog="dot"))
        graph.close()
    places = [_point(node["pos"]) for node in drawn["objects"]]
    edges = sorted(drawn["edges"], key=lambda edge: int(edge["id"]))
    curves = [_curve(edge["pos"]) for edge in edges]
    labels = [(_point(edge["lp"]), link.label) for edge, link in zip(edges, links, strict=True)]
    return Placement(places, curves, curves, labels, 0, _point(drawn["bb"]))


def _point(text: str) -> complex:
    return complex(*map(float, text.split(",")[-2:])) / LINE


def _curve(spline: str) -> list[complex]:
    """Graphviz gives a first point, and then three more for each cubic piece."""
    points = list(map(_point, spline.split()))
    pieces = (_BEZIER @ points[i : i + 4] for i in range(0, len(points) - 1, 3))
    return [points[0], *(point for piece in pieces for point in piece.tolist())]
