"""Moves on a board: a route, a policy's traffic, and the tracks of those who walk them."""

from collections import defaultdict
from collections.abc import Sequence

from mdp_core import MDP
from mdp_core.arrays import Floats
from mdp_core.grid import STEPS, Place
from mdp_plots.board_background import Background
from mdp_plots.charts import Trace, line
from mdp_plots.colours import CELL_ACCENT, CELL_FALL
from mdp_plots.tracks import Track, track
from mdp_plots.traffic import busiest, ribbons

#: In cells: the widest stream and the thinnest, and how far from a number a line stops.
WIDEST, THINNEST, CLEARANCE = 0.36, 0.014, 0.3
#: In cells: how far a walker gets before a slip pulls it aside, and before a wall stops it.
LUNGE, BUMP = 0.32, 0.38


def _point(place: Place) -> complex:
    return complex(place[1], place[0])


def _cells(board: Background, model: MDP, outcome: int) -> list[Place]:
    """Where an outcome begins, any trap that it falls into, and where it lands."""
    floorplan = board.floorplan
    here, there = (floorplan.places[at[outcome]] for at in (model.outcome_state, model.next_state))
    if not (here and there):
        return [here] if here else []
    meant = floorplan.headings[model.pair_action[model.outcome_pair[outcome]]]
    for down, across in (STEPS[meant], *STEPS) if floorplan.jumps else ():
        beside = here[0] + down, here[1] + across
        if floorplan.jumps.get(beside) == there:
            kind, reward, _ = board.cells[beside]
            if kind == "trap" and reward == model.reward[outcome]:
                return [here, beside, there]
    return [here, there]


def _short_of(board: Background, start: complex, end: Place, by: float) -> complex:
    """The middle of a cell or, if it has a number there, a point before that."""
    if board.cells[end].kind not in ("terminal", "trap") or start == _point(end):
        return _point(end)
    way = _point(end) - start
    return _point(end) - by * way / abs(way)


def _arch(start: complex, end: complex) -> list[complex]:
    """A leap bows to one side, so that it doesn't hide the walk back."""
    if abs(end - start) < 1.5:
        return [start, end]
    bow = 1.8j * (end - start) / abs(end - start)
    return [start + t * (end - start) + t * (1 - t) * bow for t in (i / 10 for i in range(11))]


def route_trace(board: Background, model: MDP, route: Sequence[int], faint: bool) -> Trace:
    moves = [_cells(board, model, outcome) for outcome in route]
    places = [at for number, cells in enumerate(moves) for at in cells[bool(number) :]]
    points = list(map(_point, places))
    if len(places) > 1:
        points[-1] = _short_of(board, points[-2], places[-1], CLEARANCE + 0.05)
    x, y = [point.real for point in points], [point.imag for point in points]
    return line(
        x, y, CELL_ACCENT, width="0.3u" if faint else "0.16u", opacity=0.2 if faint else 0.45
    )


def traffic_traces(board: Background, model: MDP, traffic: Floats) -> list[Trace]:
    """The stream, and the falls. Moves there and back share a link, and staying put is a spot."""
    links: dict[tuple[Place, Place], float] = defaultdict(float)
    for outcome in busiest(traffic).tolist():
        if len(cells := _cells(board, model, outcome)) > 1:
            here, there = cells[:2]
            links[(there, here) if (there, here) in links else (here, there)] += traffic[outcome]
    onward = [moves for (here, there), moves in links.items() if here != there]
    most = max(onward or links.values(), default=1)

    def trace(falls: bool, colour: str, opacity: float) -> Trace:
        curves, widths = [], []
        for (here, there), moves in links.items():
            if board.is_pit(there) == falls:
                widths.append(min(max(WIDEST * moves / most, THINNEST), WIDEST))
                end = _short_of(board, _point(here), there, CLEARANCE + widths[-1] / 2)
                curves.append(_arch(_point(here), end))
        return ribbons(curves, widths, colour, opacity)

    return [trace(False, CELL_ACCENT, 0.3), trace(True, CELL_FALL, 0.9)]


def track_of(board: Background, model: MDP, outcome: int) -> Track:
    cells = _cells(board, model, outcome)
    if len(cells) < 2:
        return track(map(_point, cells))
    here, there = map(_point, cells[:2])
    points, aim = _arch(here, there), None
    heading = board.floorplan.headings[model.pair_action[model.outcome_pair[outcome]]]
    if heading >= 0 and abs(there - here) <= 1 and board.cells[cells[0]].kind != "portal":
        meant = _point(STEPS[heading])
        if there == here:
            # Straight into a wall or, if none is ahead, slipping into one.
            ways = [meant * turn for turn in (1, 1j, -1j, -1)]
            way = next((way for way in ways if board.is_blocked(here + way)), meant)
            points = [here, here + BUMP * way, here]
        else:
            way = there - here
        if way != meant:
            points.insert(1, here + LUNGE * meant)
            aim = here + meant
    if board.is_pit(cells[1]):
        return track(points, "fall", aim)
    points[-1] = _short_of(board, points[-2], cells[1], 0.5)
    return track(points, "walk", aim)
