"""What its author calls a world, and says about it."""

from typing import NamedTuple

LONGEST_TITLE, LONGEST_STORY = 60, 300


class About(NamedTuple):
    title: str = ""
    story: str = ""

    def tidied(self) -> "About":
        """Each on one line and within its limit, so that it reads back from a file unchanged."""

        def line(text: str, longest: int) -> str:
            words = "".join(c if c.isprintable() else " " for c in text[: 10 * longest]).split()
            return " ".join(words)[:longest].strip(" ,;")

        return About(line(self.title, LONGEST_TITLE), line(self.story, LONGEST_STORY))
