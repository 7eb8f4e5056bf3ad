"""How the best policy behaves as one or two dials turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, find_flips, sweep
from mdp_core.arrays import Bools, Floats
from mdp_core.parameter_sweep import Sweep
from mdp_ui.cache import cached
from mdp_ui.studies.outlook import behaviour_of, ending_groups
from mdp_ui.worlds.behaviour import Behaviour
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

MOST_FLIPS = 6
#: Outcomes to solve in one sweep. It sets how finely larger worlds are swept.
BUDGET = 1_200_000
LARGE = 2_000


def points_for(model: MDP, most: int, dimensions: int) -> int:
    """How many values of each dial there is time for."""
    cost = len(model.reward) * (4 if model.size > 120 else 1)
    return int(np.clip((BUDGET / cost) ** (1 / dimensions) / (3 - dimensions) ** 2, 5, most))


def _run(setting: Setting, variants: Sequence[dict[str, float]], gammas: Sequence[float]) -> Sweep:
    # Built afresh, since thousands of passing models would flush the cache.
    return sweep([setting.world.build(**setting.parameters | each) for each in variants], gammas)


def _behaviours(setting: Setting, swept: Sweep) -> list[Behaviour | None]:
    """One for each setting of the parameter sweep, discount by discount. None: it has no answer."""
    model = setting.model
    groups = ending_groups(setting.world, model)
    ends = swept.endings.reshape(-1, model.size)
    chances = {ending: ends[:, states].sum(axis=1).tolist() for ending, states in groups.items()}
    solved = np.isfinite(swept.values[..., model.start]).ravel()
    return [
        behaviour_of(setting, policy, {ending: each[i] for ending, each in chances.items()})
        if solved[i]
        else None
        for i, policy in enumerate(swept.policy.reshape(-1, model.size))
    ]


class Track(NamedTuple):
    """The solution at each of a dial's values."""

    values: Floats
    best: Bools
    behaviours: list[Behaviour | None]


def track(setting: Setting, name: str, points: Sequence[float]) -> Track:
    if name == "gamma":
        swept = _run(setting, [{}], points)
    else:
        swept = _run(setting, [{name: point} for point in points], [setting.gamma])
    shape = len(points), -1
    return Track(
        swept.values.reshape(shape), swept.best.reshape(shape), _behaviours(setting, swept)
    )


class Changes(NamedTuple):
    """Where along a dial the behaviour changes."""

    flips: list[float]
    #: The decimals to which the flips are known.
    digits: int
    #: Whether there are more flips than these.
    has_more: bool
    #: The ends of the range that behave unlike the settings just inside them.
    special: list[float]


def changes(
    setting: Setting, name: str, points: Sequence[float], behaviours: Sequence[Behaviour | None]
) -> Changes:
    """Bisect between neighbouring points whose behaviours differ."""
    known = dict(zip(points, behaviours, strict=True))

    def at(point: float) -> Behaviour | None:
        if point not in known:
            known[point] = track(setting, name, [point]).behaviours[0]
        return known[point]

    digits, tolerance = (3, 2e-5) if len(setting.model.reward) < LARGE else (2, 4e-3)
    inside = [points[0] + tolerance, *points[1:-1], points[-1] - tolerance]
    special = [
        points[end]
        for end, neighbour in ((0, 1), (-1, -2))
        if behaviours[end] != behaviours[neighbour] and behaviours[end] != at(inside[end])
    ]
    gaps = [i for i in range(len(points) - 1) if behaviours[i] != behaviours[i + 1]]
    flips: list[float] = []
    for i in gaps:
        if len(flips) > MOST_FLIPS:
            break
        flips += [flip.at for flip in find_flips(at, inside[i], inside[i + 1], tolerance)]
    return Changes(flips[:MOST_FLIPS], digits, len(flips) > MOST_FLIPS, special)


class Atlas(NamedTuple):
    x: list[float]
    y: list[float]
    #: Indexed by [y][x].
    behaviours: list[list[Behaviour | None]]


def atlas(setting: Setting, across: Parameter, up: Parameter) -> Atlas:
    """The behaviours over two dials, wide enough to take in the current setting."""

    def points(dial: Parameter) -> tuple[float, ...]:
        low, high = dial.swept or (dial.low, dial.high)
        if not low <= setting.dials[dial.name] <= high:
            low, high = dial.low, dial.high
        return tuple(dial.spread(low, high, points_for(setting.model, 41, 2)))

    # The map is the same wherever on it the reader stands.
    anywhere = setting.but(**{across.name: across.default, up.name: up.default})
    return _atlas(anywhere, across.name, points(across), up.name, points(up))


@cached
def _atlas(
    setting: Setting, across: str, x: tuple[float, ...], up: str, y: tuple[float, ...]
) -> Atlas:
    if across == "gamma":
        turned = _atlas(setting, up, y, across, x).behaviours
        return Atlas(list(x), list(y), [list(row) for row in zip(*turned, strict=True)])
    if up == "gamma":
        found = _behaviours(setting, _run(setting, [{across: a} for a in x], y))
        return Atlas(
            list(x), list(y), [found[i : i + len(x)] for i in range(0, len(found), len(x))]
        )
    return Atlas(list(x), list(y), [track(setting.but(**{up: b}), across, x).behaviours for b in y])
