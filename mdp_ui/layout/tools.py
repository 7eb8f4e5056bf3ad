"""What every page offers beside its lesson, and the dialogs that those buttons open."""

from collections.abc import Callable

from mdp_ui.layout import bar, downloads, my_work, notation, sharing
from mdp_ui.layout.article import Dialog
from mdp_ui.layout.world_menu import world_menu
from mdp_ui.session import course
from mdp_ui.stage.view import View


def buttons(view: View, can_change_world: bool) -> str:
    """On a narrow screen, some of them move into the menu."""
    visit, button = view.visit, bar.button
    more = [button("download", "Download figures and tables")]
    if view.presenting:
        row = [button("reset", "Reset"), button("share", "Share")]
        more.append(button("notation", "Notation"))
        if not view.address.text("deck"):
            more.append(button("add", "Add to deck"))
    else:
        movable = [("notation", "Notation")]
        row = [world_menu(visit, view.world)] if can_change_world else []
        if view.address.page != course.DECK:
            movable.append(("add", "Add to deck"))
            if view.address.text("deck"):  # One of its slides has been opened.
                row.append(button("exit", "Back to the deck"))
            more += [
                button("print", "Print this lesson"),
                bar.link(visit, course.DECK, None, "Your deck"),
            ]
        usual = [("share", "Share"), ("present", "Present")]
        row += [button(*each, 'class="roomy"') for each in movable]
        row += [button(*each, 'class="not-on-phone"') for each in usual]
        more = [button(*each, 'class="on-phone"') for each in usual] + more
        more += [button(*each, 'class="roomless"') for each in movable]
    more.append(button("work", "My work"))
    menu = f'<summary>More</summary><div class="outline">{"".join(more)}</div>'
    return f'<div class="tools">{"".join(row)}<details class="menu more">{menu}</details></div>'


def dialog(view: View) -> Dialog | None:
    return DIALOGS[view.visit.dialog](view) if view.visit.dialog else None


DIALOGS: dict[str, Callable[[View], Dialog]] = {
    "share": sharing.dialog,
    "notation": lambda _: notation.dialog(),
    "download": downloads.dialog,
    "work": my_work.dialog,
    "clear": my_work.confirm_clearing,
}
