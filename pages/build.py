"""Bring your own problem: a map or a transition table."""

from mdp_ui.editors import map_editor, map_edits, table_editor, table_edits
from mdp_ui.layout import router
from mdp_ui.session.visit import Visit
from mdp_ui.stage.lesson import Lesson
from mdp_ui.stage.parts import Parts
from mdp_ui.stage.view import View
from mdp_ui.worlds import custom
from mdp_ui.worlds.catalogue import DIAL_NAMES
from mdp_ui.worlds.world import World


def edited_world(visit: Visit) -> World:
    address = visit.address
    if address.world == "table" and not address.text("step"):
        address.put(step="table")
    edits = table_edits if address.text("step") == "table" else map_edits
    return edits.edited_world(visit)


lesson = Lesson(__file__, world=edited_world)


@lesson.step("A map", [*DIAL_NAMES, "terminals"])
def grid(view: View) -> Parts:
    view.mention(side=str(custom.MAX_SIDE))
    return map_editor.describe(view)


@lesson.step("A table")
def table(view: View) -> Parts:
    view.mention(states=f"{custom.MAX_STATES:,}", megabytes=str(custom.MAX_BYTES // 2**20))
    return table_editor.describe(view)


if __name__ == "__main__":
    router.run_from_page()
