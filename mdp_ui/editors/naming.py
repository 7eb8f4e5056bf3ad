"""A title and a story for the reader's own world."""

from collections.abc import Callable
from functools import partial

from mdp_core.about import LONGEST_STORY, LONGEST_TITLE, About
from mdp_ui.stage.parts import Box, TextBox


def boxes(about: About, rename: Callable[[str, str], None], is_disabled: bool) -> Box:
    """`rename` is given "title" or "story", and the new text."""
    title = TextBox(
        "Title", about.title, partial(rename, "title"), LONGEST_TITLE,
        placeholder="For the menu of worlds", is_disabled=is_disabled,
    )  # fmt: skip
    story = TextBox(
        "Story", about.story, partial(rename, "story"), LONGEST_STORY,
        placeholder="A sentence that says what it is about", is_disabled=is_disabled,
    )  # fmt: skip
    return Box([Box([title], 2), Box([story], 5)], look="row naming")
