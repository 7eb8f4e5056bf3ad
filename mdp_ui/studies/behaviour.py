"""What the best policy does, in a few words, as one or two dials turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, find_flips, sweep
from mdp_core.arrays import Bools, Floats
from mdp_core.parameter_sweep import Flip, Sweep
from mdp_ui.cache import cached
from mdp_ui.setting import Setting
from mdp_ui.studies.routes import ending_groups, likeliest
from mdp_ui.worlds.world import Parameter

NO_ANSWER = "has no finite value"
MOST_FLIPS = 6
#: Outcomes to solve in one sweep. It sets how finely larger worlds are swept.
BUDGET = 1_200_000
LARGE = 2_000


def points_for(model: MDP, most: int, dimensions: int) -> int:
    """How many values of each dial there is time for."""
    cost = len(model.reward) * (4 if model.size > 120 else 1)
    return int(np.clip((BUDGET / cost) ** (1 / dimensions) / (3 - dimensions) ** 2, 5, most))


def _run(setting: Setting, changes: Sequence[dict[str, float]], gammas: Sequence[float]) -> Sweep:
    # Built afresh, since thousands of passing models would flush the cache.
    return sweep([setting.world.build(**setting.parameters | change) for change in changes], gammas)


def _behaviours(setting: Setting, swept: Sweep) -> list[str]:
    """One for each setting of the sweep, discount by discount."""
    model, world = setting.model, setting.world
    groups = ending_groups(world, model)
    ends = swept.endings.reshape(-1, model.size)
    chances = np.array([ends[:, states].sum(axis=1) for states in groups.values()]).T.tolist()
    solved = np.isfinite(swept.values[..., model.start]).ravel()
    return [
        world.behaviour(
            model, policy, likeliest(dict(zip(groups, chances[i], strict=True)) if groups else {})
        )
        if solved[i]
        else NO_ANSWER
        for i, policy in enumerate(swept.policy.reshape(-1, model.size))
    ]


@cached
def behaviour(setting: Setting) -> str:
    return _behaviours(setting, _run(setting, [{}], [setting.gamma]))[0]


class Track(NamedTuple):
    """The solution at each of a dial's values."""

    values: Floats
    best: Bools
    behaviours: list[str]


def track(setting: Setting, name: str, points: Sequence[float]) -> Track:
    if name == "gamma":
        swept = _run(setting, [{}], points)
    else:
        swept = _run(setting, [{name: point} for point in points], [setting.gamma])
    shape = len(points), -1
    return Track(
        swept.values.reshape(shape), swept.best.reshape(shape), _behaviours(setting, swept)
    )


def flips(
    setting: Setting, name: str, points: Sequence[float], behaviours: Sequence[str]
) -> list[Flip]:
    """Bisect between neighbouring points whose behaviours differ."""
    known = dict(zip(points, behaviours, strict=True))

    def at(point: float) -> str:
        return known.get(point) or track(setting, name, [point]).behaviours[0]

    tolerance = 2e-5 if len(setting.model.reward) < LARGE else 4e-3
    # What happens only at the very end of the range is a special case, not a flip.
    inside = [points[0] + tolerance, *points[1:-1], points[-1] - tolerance]
    gaps = [i for i in range(len(points) - 1) if behaviours[i] != behaviours[i + 1]][:MOST_FLIPS]
    found = (find_flips(at, inside[i], inside[i + 1], tolerance) for i in gaps)
    return [flip for some in found for flip in some][:MOST_FLIPS]


class Atlas(NamedTuple):
    x: list[float]
    y: list[float]
    #: Indexed by [y][x].
    behaviours: list[list[str]]


def atlas(setting: Setting, across: Parameter, up: Parameter) -> Atlas:
    """The behaviours over two dials, wide enough to take in the current setting."""
    spans = []
    for dial in (across, up):
        low, high = dial.swept or (dial.low, dial.high)
        inside = low <= setting.dials[dial.name] <= high
        spans.append(
            tuple(
                dial.spread(
                    *((low, high) if inside else (dial.low, dial.high)),
                    points_for(setting.model, 41, 2),
                )
            )
        )
    # The map is the same wherever on it the reader stands.
    anywhere = setting.but(**{across.name: across.default, up.name: up.default})
    return _atlas(anywhere, across.name, spans[0], up.name, spans[1])


@cached
def _atlas(
    setting: Setting, across: str, x: tuple[float, ...], up: str, y: tuple[float, ...]
) -> Atlas:
    if across == "gamma":
        turned = _atlas(setting, up, y, across, x).behaviours
        return Atlas(list(x), list(y), [list(row) for row in zip(*turned, strict=True)])
    if up == "gamma":
        names = _behaviours(setting, _run(setting, [{across: a} for a in x], y))
        return Atlas(
            list(x), list(y), [names[i : i + len(x)] for i in range(0, len(names), len(x))]
        )
    return Atlas(list(x), list(y), [track(setting.but(**{up: b}), across, x).behaviours for b in y])
