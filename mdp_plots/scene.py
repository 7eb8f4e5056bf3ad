"""What to show of a world, whichever kind of picture the world has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Literal

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools, Floats
from mdp_plots.numbers import fixed, rounded

#: Plotly's `data` and `layout`, with additions for mdp_ui/stage/browser/pane.js:
#: - `span`: the picture's width and height in its own units, which fix its shape;
#: - `lines`: the width, in lines of text, of a figure whose text has little room to be enlarged;
#: - `targets`: what can be clicked, as (x, y, id); or `lattice`: the x and y of a grid of them;
#: - `isPaintable`: whether it takes strokes over those;
#: - `places` and `areas`: every state, as (x, y, state), and the polygons, that a term can light;
#: - `marker`: a dot that moves with no redrawing; `handle`: a point that the reader drags;
#: - `tracks`, and a `crowd` that follows them, or the agent's `turn`;
#: - `isMinor`: on the first of two figures, it makes a phone open on the second;
#: - `key`: lines that the page shows beside it, and that a download needs too.
#: Sizes may be given in its units ("0.3u"; with no span, the width is 1u) or in lines ("2em").
Figure = dict[str, Any]

#: The digits that a label has room for, and the most labels that any picture shows.
MOST_DIGITS, MOST_LABELS = 5, 200


@dataclass(frozen=True, eq=False)
class Scene:
    #: A number for each state.
    values: Floats | None = None
    quantity: Literal["value", "loss", "visits"] = "value"
    #: The size of number that gets the strongest colour. Fix it to keep colours still in a film.
    scale: float | None = None
    #: The pairs to show as chosen.
    actions: Bools | None = None
    #: A number for each pair.
    q: Floats | None = None
    #: The chance of being in each of some states.
    chances: Mapping[int, float] = field(default_factory=dict)
    #: Outcomes, in the order in which they happen.
    route: Sequence[int] = ()
    #: For each outcome, the moves that a policy is expected to make by it.
    traffic: Floats | None = None
    #: Outcomes that walkers will make. The figure gets `tracks`, with a `Track` for each.
    moves: Sequence[int] = ()
    #: States whose values have just changed.
    changed: Sequence[int] = ()
    #: States to outline.
    selected: Sequence[int] = ()
    #: States that a backup reads.
    read: Sequence[int] = ()
    agent: int | None = None
    #: The state to centre on, in a picture that can't show them all.
    focus: int | None = None
    #: A thumbnail, with as little text as possible.
    compact: bool = False
    #: For a question that asks for a probability.
    hides_chances: bool = False
    #: Whether the room for the picture is higher than it is wide.
    is_tall: bool = False

    @property
    def limit(self) -> float:
        return self.scale or (1.0 if self.values is None else scale_of(self.values))

    def label(self, number: float, coarse: bool = False) -> str:
        """A number, short enough for a picture."""
        if self.quantity == "visits":
            return f"{number:.0f}" if number < 10_000 else f"{number / 1000:.0f}k"
        if np.isnan(number):
            return "?"
        return _label(number, 0 if coarse else self._decimals, coarse)

    @cached_property
    def _decimals(self) -> int:
        """The fewest that tell the values apart. In a film they follow the fixed scale."""
        if self.scale:
            power = math.floor(math.log10(self.scale))
            return max(3 - power if self.scale > 10 else 1 - power, 0)
        if self.values is None:
            return 0
        values = np.unique(self.values[np.isfinite(self.values)])
        if len(values) > MOST_LABELS or not values.any():
            return 0
        # A gap that is small in itself, and beside the others, isn't worth a digit.
        least = max(min(0.01, np.ptp(values[values != 0]) / 50), 1e-6 * self.limit)
        neighbours = [(a, b) for a, b in pairwise(values.tolist()) if b - a >= least]
        for decimals in range(MOST_DIGITS):
            if all(_label(a, decimals) != _label(b, decimals) for a, b in neighbours):
                return decimals
        return MOST_DIGITS


def _label(number: float, decimals: int, coarse: bool = False) -> str:
    """Three digits, or two if `coarse`. It takes more to reach these decimals, if there is room."""
    size = abs(number)
    if 1e6 <= size < 1e9:
        return f"{_label(number / 1e6, 3)}M"
    if size >= 1e9:
        return rounded(number, extra=2).text
    whole = len(str(int(size)))
    return fixed(number, max(3 - whole - coarse, min(decimals, MOST_DIGITS - whole), 0))


def scale_of(values: Floats) -> float:
    """The largest absolute value that is finite, or 1 if that is 0."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0


class Picture(ABC):
    #: How to read the picture; and its words for how it shows an action and a value.
    legend: str
    action_sign: ClassVar[str]
    value_sign: ClassVar[str]
    #: How it marks a backup, and how it shows Q-values.
    marks: ClassVar[str]
    q_marks: str

    @abstractmethod
    def draw(self, model: MDP, scene: Scene) -> Figure: ...

    def can_pick_any_state(self, model: MDP) -> bool:
        """Whether the picture shows every state, large enough to click."""
        return False

    def on_paper(self) -> str:
        """HTML for a worksheet, where the rules in words are not enough."""
        return ""

    def close_up(self, states: Sequence[int]) -> str:
        """HTML for the surroundings of these states, if the picture is too small for them."""
        return ""
