"""What stands on the projector in place of a step that would give its answer away."""

from mdp_plots.names import escape
from mdp_plots.scene import Scene
from mdp_ui.stage import layout, plot
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View


def pose(view: View, scene: Scene | None = None, spare: float = 0) -> None:
    """The world and its rules, over the question that `view.asks` has put."""
    picture, panel = layout.split(3, 2)
    with picture:
        figure = view.draw(scene or Scene(focus=view.state()))
        alt = f"{escape(view.world.title)}, without the answer."
        plot.show(view, "posed", figure, alt, view.pick_state, spare)
    panel.html(f'<div class="rules muted"><p>{view.setting.rules}</p></div>')
    say(view)
