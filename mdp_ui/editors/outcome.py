"""What both editors show of the world that they hold."""

from mdp_core import MDPError
from mdp_plots.scene import Scene
from mdp_ui.session.storage import Storage
from mdp_ui.stage.view import View
from mdp_ui.worlds import links


def solved_scene(view: View) -> tuple[Scene, MDPError | None]:
    """The values and best actions, or else the bare world and why it has none."""
    try:
        solution = view.setting.solution
    except MDPError as error:
        return Scene(focus=view.state()), error
    return Scene(solution.values, actions=solution.best, focus=view.state()), None


def whereabouts(view: View, kind: str) -> str:
    """Tell the reader what will bring this world back."""
    history = view.visit.work[kind]
    if view.world.digest != links.digest(history.shown.good):
        return "Change anything to make it your own."
    fits = links.parameter(history.shown.good) == history.shown.good
    if history.linked:
        return f"This {kind} came with the link. Change anything to make it your own."
    if view.visit.part(Storage).trouble:
        return f"Share gives a link that holds this {kind}." if fits else "Download it to keep it."
    if fits:
        return f"This browser keeps your {kind}, and Share gives a link that holds it."
    return (
        f"This browser keeps your {kind}. It is <b>too large for the link to carry</b>, so "
        "download it to share it."
    )
