"""How a world's states are laid out. `pictures.drawing` has a picture for each kind."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from mdp_core import Grid


@dataclass(frozen=True)
class NumberLine:
    """Numbered states, side by side."""

    state_title: str
    action_title: str


@dataclass(frozen=True)
class Placed:
    """A graph that its author has laid out."""

    span: tuple[float, float]
    states: Mapping[Hashable, tuple[float, float]]
    #: By (state, action): x and y, then the offset of the label.
    actions: Mapping[tuple[Hashable, Hashable], tuple[float, float, float, float]]
    #: By (state, action, next state): how far the arrow bows to its left.
    bends: Mapping[tuple[Hashable, Hashable, Hashable], float]
    #: By (action, next state): where to draw that state again, for these arrows to end at.
    copies: Mapping[tuple[Hashable, Hashable], tuple[float, float]] = field(default_factory=dict)


#: A table comes with no layout.
Layout = Grid | NumberLine | Placed | None
