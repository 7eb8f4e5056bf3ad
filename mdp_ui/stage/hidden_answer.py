"""What stands on the projector in place of a step that would give its answer away."""

from mdp_plots.names import escape
from mdp_plots.scene import Scene
from mdp_ui.stage.parts import Parts, split
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View


def rules(view: View) -> str:
    return f'<div class="rules muted"><p>{view.setting.rules}</p></div>'


def question_only(view: View, scene: Scene | None = None) -> Parts:
    """The world and its rules, over the question that `view.asks` has put."""
    figure = view.draw(scene or Scene(focus=view.state()))
    alt = f"{escape(view.world.title)}, without the answer."
    return [split([picture(figure, alt, view.pick_state)], [rules(view)], (3, 2)), say(view)]
