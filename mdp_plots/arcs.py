"""Graphs whose states stand in a row or a ring, and stay there whatever the links are."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from mdp_plots.charts import GAP
from mdp_plots.placement import ROOM, Label, Link, Node, Placement, nearest_in

Points = NDArray[np.complex128]

#: In lines: how far a loop reaches beyond its node, and a row's diamonds beyond their states.
LOOP, STEM = 2.0, 6.4
#: Where along its link a label may stand, best first.
SPOTS = 0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8
#: A curve is worked out at many points, and drawn through a few.
_T, DRAWN_POINTS = np.linspace(0, 1, 161), 14


@lru_cache(maxsize=64)
def in_a_row(
    nodes: tuple[Node, ...], links: tuple[Link, ...], count: int, sides: tuple[int, ...]
) -> Placement | None:
    """The first `count` nodes are the states. Each link is above them (side 1) or below (−1).

    None if the labels don't fit.
    """
    widest = max(node.size for node in nodes)
    pitch = max(min((ROOM.real - widest - 1) / (count - 1), widest + 4), widest + 0.8)
    ends = [link[:2] for link in links]
    returns = [tail >= count and (head, tail) in ends for tail, head in ends]
    stem = STEM + 1.8 * any(returns)  # A branch that comes back needs room for its label too.
    places = [complex(pitch * node) for node in range(len(nodes))]
    for (tail, head, _), side in zip(links, sides, strict=True):
        if head >= count:
            places[head] = places[tail] + side * (widest / 2 + stem) * 1j
    curves, pinned = [], {}
    for number, ((tail, head, label), side) in enumerate(zip(links, sides, strict=True)):
        if head >= count:  # An action's name stands beyond its diamond.
            pinned[number] = places[head] + side * (0.6 + label.imag / 2) * 1j
        if tail == head:
            curves.append(_loop(nodes[tail], places[tail], side * 1j))
            continue
        twins = sum(
            each == (ends[number], side) for each in zip(ends[:number], sides, strict=False)
        )
        arch = side * 1j * (6 * (max(tail, head) < count) + 4 * twins)
        bow = 3 * (-1) ** twins if returns[number] else arch
        curves.append(_arc(nodes[tail], places[tail], nodes[head], places[head], bow))
    reach = widest / 2 + 1.5 + 20j
    labels = _label_places(nodes, places, links, curves, -reach, places[count - 1] + reach, pinned)
    if labels is None:
        return None
    boxes = labels + [(at, node.size * (1 + 1j)) for at, node in zip(places, nodes, strict=True)]
    corners = np.concatenate([*curves, *([at - box / 2, at + box / 2] for at, box in boxes)])
    return _placement(places, curves, labels, *_bounds(corners, 0))


@lru_cache(maxsize=256)
def in_a_ring(nodes: tuple[Node, ...], links: tuple[Link, ...], is_roomy: bool) -> Placement | None:
    """Clockwise from the top left. A roomy ring has space for labels. None if they don't fit."""
    count, widest = len(nodes), max(node.size for node in nodes)
    radius = (widest + (1.4 if is_roomy else 2)) / 2 / np.sin(np.pi / max(count, 2))
    ring = np.exp(1j * np.pi * (0.5 + (1 - 2 * np.arange(count)) / count)) * (count > 1)
    across = down = float(radius)
    if is_roomy and count > 1:
        across = max(radius, (ROOM.real - widest - 2 * LOOP - 3) / np.ptp(ring.real))
        down = max(radius, 8.5)
    places = (across * ring.real + 1j * down * ring.imag).round(6).tolist()
    curves = []
    for tail, head, _ in links:
        start, end = places[tail], places[head]
        if tail == head:
            # Outwards, and upright where it can be, since labels are wide.
            outward = complex(0.3 * start.real / across, start.imag / down) if count > 2 else 1j
            curves.append(_loop(nodes[tail], start, outward / abs(outward)))
            continue
        # Each bows to its left, clear of any way back. In a large ring it avoids the nodes between.
        bow = 1j * (end - start) / abs(end - start) * min(1 + abs(end - start) / 6, 3.2)
        bow *= any(link[:2] == (head, tail) for link in links)
        if count > 6 and (head - tail) % count not in (1, count - 1):
            bow = 0.6 * bow - 0.2 * (start + end)
        curves.append(_arc(nodes[tail], start, nodes[head], end, bow))
    margin = widest / 2 + LOOP
    for_labels = 1.5 * complex(count > 4, 1) if is_roomy and count <= 8 else 0
    low, high = _bounds(np.array(places), complex(margin, margin) + for_labels)
    labels = _label_places(nodes, places, links, curves, low, high, {})
    return None if labels is None else _placement(places, curves, labels, low, high)


def _bounds(points: Points, margin: complex) -> tuple[complex, complex]:
    x, y = points.real, points.imag
    return complex(x.min(), y.min()) - margin, complex(x.max(), y.max()) + margin


def _arc(tail: Node, start: complex, head: Node, end: complex, bow: complex) -> Points:
    """From rim to rim. Its middle is moved by half of `bow`."""
    points = start + _T * (end - start) + 2 * _T * (1 - _T) * bow
    return points[(tail.gap_to(points - start) >= 0) & (head.gap_to(points - end) >= 0)]


def _loop(node: Node, place: complex, outward: complex) -> Points:
    radius = 0.7 * LOOP
    circle = node.size / 2 + LOOP - radius - radius * np.exp(-2j * np.pi * _T)
    return place + outward * circle[node.gap_to(outward * circle) >= 0]


def _is_within(offsets: Points, box: complex | Points) -> NDArray[np.bool_]:
    return (2 * np.abs(offsets.real) < box.real) & (2 * np.abs(offsets.imag) < box.imag)


def _label_places(
    nodes: Sequence[Node],
    places: Sequence[complex],
    links: Sequence[Link],
    curves: Sequence[Points],
    low: complex,
    high: complex,
    pinned: dict[int, complex],
) -> list[Label] | None:
    """Each label in turn takes the spot, on or beside its link, that hides least of the others.

    It never covers a node, a label or an arrowhead. None if one has no such spot.
    """
    found = {}
    taken = [(curve[-1], 0.8 + 0.8j) for curve in curves]
    for number in sorted(range(len(links)), key=lambda n: (n not in pinned, len(curves[n]))):
        box, curve = links[number].label, curves[number]
        if not box:
            continue
        shifts = np.outer([0, 0.3 * box.real, 0.55j * box.imag, 0.55 * box.real], [1, -1]).flat[1:]
        spots = np.array([curve[int(at * len(curve))] + by for by, at in product(shifts, SPOTS)])
        spots = np.array([pinned[number]]) if number in pinned else spots
        is_free = _is_within(spots - (low + high) / 2, high - low - box)
        for node, place in zip(nodes, places, strict=True):
            is_free &= node.gap_to(nearest_in(spots, box, place) - place) > 0
        for place, other in taken:
            is_free &= ~_is_within(spots - place, box + other)
        if not is_free.any():
            return None
        hides = [_is_within(each[::2, np.newaxis] - spots, box).mean(axis=0) for each in curves]
        own = hides.pop(number)
        is_too_much = own > (0 if links[number].tail == links[number].head else 0.45)
        cost = np.count_nonzero(hides, axis=0) + 2 * is_too_much + np.arange(len(spots)) / 50
        found[number] = complex(spots[np.where(is_free, cost, np.inf).argmin()])
        taken.append((found[number], box))
    return [(found.get(number, 0j), link.label) for number, link in enumerate(links)]


def _placement(
    places: list[complex],
    curves: Sequence[Points],
    labels: list[Label],
    low: complex,
    high: complex,
) -> Placement:
    middles, boxes = np.array(labels, complex).reshape(-1, 2).T
    thinned, strokes = [], []
    for curve in curves:
        kept = np.linspace(0, len(curve) - 1, DRAWN_POINTS).round().astype(int)
        thinned.append(curve[kept].tolist())
        is_hidden = _is_within(curve[:, np.newaxis] - middles, boxes).any(axis=1)
        (edges,) = np.nonzero(np.diff(is_hidden))
        kept = np.unique([*kept[~is_hidden[kept]], *edges, *(edges + 1)]).astype(int)
        strokes.append(np.where(is_hidden, GAP, curve)[kept].tolist())
    return Placement(places, thinned, strokes, labels, low, high)
