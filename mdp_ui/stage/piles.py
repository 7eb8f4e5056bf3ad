"""Where a crowd's walkers end up: in the rows of a table, or in a histogram of their returns.

The markup is the finished picture, with a dot for each walker. browser/crowd.js hides each dot
until its walker arrives.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mdp_core.arrays import Floats
from mdp_plots.numbers import NOISE, fixed, percent, short
from mdp_ui.experiments.crowds import Walk, ending_of
from mdp_ui.text.markup import span, table
from mdp_ui.worlds.behaviour import Ending
from mdp_ui.worlds.setting import Setting

MOST_ENDINGS, MOST_BINS, MOST_TICKS = 4, 20, 6
#: A histogram's usual height, as a share of its width.
SHAPE = 0.6
_OTHER_ENDINGS = object()


class Piles(NamedTuple):
    markup: str
    #: For each walker, the position of its pile.
    ends: list[int]


class Pile(NamedTuple):
    #: What stands before its count, in HTML.
    cells: Sequence[str]
    look: Literal["prize", "danger", "plain"] = "plain"


def _heap(walkers: int, look: str) -> str:
    return f'<span class="heap {look}">{"<i></i>" * walkers}</span>'


def by_key(
    header: Sequence[str], piles: Mapping[Hashable, Pile], keys: Sequence[Hashable]
) -> Piles:
    """A row for each pile. `keys` says which pile each walker ends in."""
    counts, position = Counter(keys), {key: number for number, key in enumerate(piles)}
    rows = [
        (*cells, span("count", str(counts[key])) + _heap(counts[key], look))
        for key, (cells, look) in piles.items()
    ]
    align = "l" + "r" * (len(header) - 2)
    return Piles(table(header, rows, align), [position[key] for key in keys])


def by_ending(
    setting: Setting, walks: Sequence[Walk], chances: Mapping[Ending, float], unfinished: str = ""
) -> Piles:
    """`unfinished` names a row for those who don't end. Unnamed, it is there only if needed."""
    world, model = setting.world, setting.model
    endings, hazard = world.endings(model), world.hazard
    keys = [ending_of(model, endings, walk) for walk in walks]

    def pile(words: str, chance: float, look: Literal["prize", "danger", "plain"]) -> Pile:
        return Pile((words, span("probability", percent(max(chance, 0)))), look)

    likeliest = sorted(chances, key=lambda ending: -chances[ending])[:MOST_ENDINGS]
    piles: dict[Hashable, Pile] = {
        ending: pile(f"Reaches {world.ending_words(model, ending)}", chance, "prize")
        for ending, chance in chances.items()
        if ending in likeliest
    }
    if hazard and hazard.ending in piles:
        piles[hazard.ending] = pile(hazard.label, chances[hazard.ending], "danger")
    if others := [chance for ending, chance in chances.items() if ending not in piles]:
        piles[_OTHER_ENDINGS] = pile("Ends elsewhere", sum(others), "prize")
        keys = [key if key is None or key in piles else _OTHER_ENDINGS for key in keys]
    never = 1 - sum(chances.values())
    if unfinished or None in keys or never > 1e-9:
        piles[None] = pile(unfinished or "Still going", never, "plain")
    return by_key(("Ending", "Chance", f"Of {len(walks)} walkers"), piles, keys)


def _round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


def by_return(returns: Floats, value: float, reach: Sequence[float] = ()) -> Piles:
    """A histogram, with lines at the value and at the mean. Its axis also covers `reach`."""
    covered = np.array([*returns, value, *reach])
    covered = covered[np.isfinite(covered)]
    # Returns that differ only by rounding, or by being cut off, are as good as alike.
    largest = np.abs(covered).max()
    least = 0.01 * largest if largest > 10_000 * NOISE else 1
    width = _round_step(max(np.ptp(covered), least) / (MOST_BINS - 3))
    spare = max(MOST_BINS // 2 - round(np.ptp(covered) / width), 2) // 2
    first = round(covered.min() / width) - spare
    bins = round(covered.max() / width) + spare - first + 1
    ends = np.rint(returns / width).astype(int) - first
    counts = np.bincount(ends, minlength=bins).tolist()
    abreast = math.ceil(math.sqrt(max(counts) / (SHAPE * bins)))

    def mark(look: str, at: float, words: str) -> str:
        share = (at / width - first + 0.5) / bins
        return f'<span class="{look}" style="--at: {share:.4f}">{words}</span>'

    step = max(_round_step(bins * width / MOST_TICKS), width)
    ticks = step * np.arange(
        math.ceil(first * width / step), (first + bins - 1) * width // step + 1
    )
    marks = [mark("tick", at, short(round(at, 12))) for at in ticks.tolist()]
    if math.isfinite(value):
        marks.append(mark("value", value, f"<b>value {fixed(value)}</b>"))
    marks.append(mark("mean", returns.mean(), f"<b>mean {fixed(returns.mean())}</b>"))
    spoken = f"The {len(returns)} returns, from {fixed(returns.min())} to {fixed(returns.max())}."
    sizes = (
        f"--across: {bins * abreast}; --abreast: {abreast}; --rows: {-(-max(counts) // abreast)}"
    )
    heaps = "".join(_heap(count, "prize") for count in counts)
    return Piles(
        f'<div class="histogram" role="img" aria-label="{spoken}" style="{sizes}">'
        f'{heaps}{"".join(marks)}</div><p class="note">return</p>',
        ends.tolist(),
    )
