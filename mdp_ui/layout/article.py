"""What Streamlit draws of a page, as plain data. The script runs again only if this changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mdp_ui.session.course import Page
from mdp_ui.stage.lesson import Code
from mdp_ui.stage.parts import Html, Native


class Dialog(NamedTuple):
    title: str
    parts: Sequence[Native | Html]
    width: Literal["small", "medium", "large"] = "small"


@dataclass
class Article:
    page: Page
    is_presenting: bool
    is_for_notes: bool
    #: Plain text.
    heading: str = ""
    #: Markdown, in the course's own words.
    introduction: str = ""
    more: str = ""
    proof: str = ""
    code: Code | None = None
    #: In order: the step's native parts, and the names of the regions that the stage fills.
    step: Sequence[Native | str] = ()
    dialog: Dialog | None = None
