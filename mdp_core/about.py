"""A world's title and story."""

from typing import NamedTuple

LONGEST_TITLE, LONGEST_STORY = 60, 300


class About(NamedTuple):
    title: str = ""
    story: str = ""

    def tidied(self) -> About:
        """Both cut to one line and to their limits, so that they read back unchanged."""

        def line(text: str, longest: int) -> str:
            words = "".join(c if c.isprintable() else " " for c in text[: 10 * longest]).split()
            return " ".join(words)[:longest].strip(" ,;")

        return About(line(self.title, LONGEST_TITLE), line(self.story, LONGEST_STORY))
