"""A crowd on a picture. Python samples the walks, and browser/motion.js plays them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from mdp_plots.scene import Figure, Scene
from mdp_ui.experiments.crowds import WALKERS, Walk, shortened
from mdp_ui.stage.parts import Box, Button, Html, split
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.piles import Piles
from mdp_ui.stage.view import View

#: Its words follow the crowd, and it needs no server.
PAUSE = Html(
    '<button type="button" class="button pause-crowd" disabled>Pause</button>', name="pause"
)


def luck(view: View) -> list[int]:
    """The seed of the crowd in view. Sending another leaves all other samples as they are."""
    return [view.seed, view.address.number("draw", 0, 0, 10**6)]


def send_another(view: View) -> None:
    view.address.put(draw=luck(view)[1] + 1)


def add_buttons(view: View) -> None:
    view.add(PAUSE, Button(f"Send {WALKERS} more", partial(send_another, view)))


def over_piles(view: View, scene: Scene, walks: Sequence[Walk], piles: Piles) -> Figure:
    """The scene with a crowd on it, and its piles under it.

    The piles follow a dial at once. The walks are then left out, until Replay asks for them.
    """
    walks = [] if view.visit.turning else walks
    model, endings = view.model, view.world.endings(view.model)
    track_of: dict[int, int] = {}
    tracks = [
        [track_of.setdefault(outcome, len(track_of)) for outcome in shortened(model, endings, walk)]
        for walk in walks
    ]
    figure = view.draw(replace(scene, moves=list(track_of)))
    crowd = {"walks": tracks, "ends": piles.ends, "piles": piles.markup}
    # Another draw is played again, even if it came out the same.
    return figure | {"crowd": crowd | {"draw": repr(luck(view)), "isStill": view.is_for_notes}}


def beside_piles(
    figure: Figure, alt: str, on_pick: Callable[[int], None], piles: Piles, scrolls: bool = False
) -> Box:
    """For a stage with one figure, which may be from `over_piles`."""
    look = "piles apart long" if scrolls else "piles apart"
    if "crowd" in figure:
        figure = figure | {"crowd": figure["crowd"] | {"piles": ""}}
    else:
        look += " still"
    walking = picture(figure, alt, on_pick)
    return split([walking], [Html(piles.markup, look=look)], look="crowd")
