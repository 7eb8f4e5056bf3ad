"""Bring your own problem: a map or a transition table."""

from mdp_ui import course, url
from mdp_ui.editors import map_editor, table_draft, table_editor
from mdp_ui.lesson import Lesson
from mdp_ui.worlds import custom
from mdp_ui.worlds.world import World


def edited_world(worlds: dict[str, World]) -> World:
    if (
        url.read("step", "", str) == ""
        and url.read("world", "", str) == "table"
        and url.is_arriving()
    ):
        url.put(step="table")
    editor = table_draft if url.read("step", "", str) in ("table", "last") else map_editor
    return editor.edited_world(worlds)


lesson = Lesson(__file__, world=edited_world)


def invitation() -> None:
    if lesson.world.key in lesson.worlds and not lesson.presenting:
        with lesson.beside_steps:
            lesson.link(
                course.PAGES[0], "**Take this world through the lessons →**", world=lesson.world.key
            )


@lesson.step("A map")
def grid() -> None:
    invitation()
    map_editor.show(lesson)
    lesson.explain(
        f"""
        ## Writing a map
        | Write | For |
        |---|---|
        | `.` | floor. In a paste from a spreadsheet, an empty cell is floor too |
        | `#` | a wall |
        | `S` | the start |
        | `+10`, `-1`, `0` | a terminal cell that pays that much |
        | `~+2`, `~-5` | floor that pays that much on every entry, less the step cost |

        FrozenLake's letters (`SFFF`, `FHFH`) work as they are. A last line `slip: any direction`
        makes slips go any way, as on the volcano. A map can be up to
        {custom.MAX_SIDE}×{custom.MAX_SIDE}. When cells get too small for their numbers, point at
        one to read it.
        """
    )


@lesson.step("A table")
def table() -> None:
    invitation()
    table_editor.show(lesson)
    lesson.explain(
        f"""
        ## Writing a table
        Each row is one outcome: in this **state**, this **action** leads to that **next_state**
        with this **probability**, and pays this **reward**. The probabilities of each action must
        sum to 1. You can write them as `0.25`, `0,25`, `1/4` or `25%`.

        A state with no rows of its own is terminal. So is a misspelt one, so check the list above.
        In a file, a **cost** column can stand in for the reward, and a **done** column can mark the
        rows that end the episode. If the columns have other names, the page asks which is which.
        A table can have up to {custom.MAX_STATES:,} states and {custom.MAX_BYTES // 2**20}&nbsp;MB.
        """
    )


lesson.show(
    "What about your own problem?",
    "Paint a map, or enter any MDP as a table. It joins the World menu, and every lesson runs on "
    "it.",
)
