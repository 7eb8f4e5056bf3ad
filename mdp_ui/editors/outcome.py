"""What the editors say of the work that they hold."""

from mdp_core import MDPError
from mdp_plots.scene import Scene
from mdp_ui.session import course
from mdp_ui.session.history import History
from mdp_ui.session.storage import Storage
from mdp_ui.session.visit import Visit
from mdp_ui.stage.parts import Button
from mdp_ui.stage.view import View
from mdp_ui.text.markup import page_link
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
    if history.linked:
        return f"This {kind} came with the link. Change anything to make it your own."
    return how_to_keep(view.visit, kind)


def how_to_keep(visit: Visit, kind: str) -> str:
    """For the reader's own map, table or deck. No browser promises to keep it."""
    packed = visit.work[kind].own.good
    stored = f"This browser stores your {kind}, but may clear it."
    if visit.part(Storage).trouble:
        stored = f"This browser is not storing your {kind}."
    if links.parameter(packed) == packed:
        return f"{stored} To keep it, download it or save the link from Share."
    return f"{stored} It is <b>too large for the link to carry</b>, so download it to keep it."


def invitation(view: View) -> str | None:
    if view.presenting:
        return None
    key, words = view.world.key, "Take this world through the lessons →"
    link = page_link(words, course.PAGES[0].name, world=key, attributes=f'data-world="{key}"')
    return f'<p class="invitation">{link}</p>'


def cancel_refusal(history: History) -> Button | None:
    """It puts away the message about an edit or a file that was not taken."""
    return Button("Cancel", history.forget_refusal) if history.refusal else None
