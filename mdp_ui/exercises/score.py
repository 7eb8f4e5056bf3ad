"""Which questions of a set a student has tried, and how they fared."""

import re
from typing import NamedTuple

MOST_KEPT = 200
_ENTRY = re.compile(r"(\d)\.(\d{1,3})([rw])")


class Score(NamedTuple):
    #: By kind and attempt, whether it was right. The first verdict on a question stands.
    verdicts: dict[tuple[int, int], bool]

    @classmethod
    def read(cls, text: str) -> Score:
        entries = _ENTRY.findall(text)[-MOST_KEPT:]
        return cls({(int(kind), int(n)): verdict == "r" for kind, n, verdict in entries})

    def __str__(self) -> str:
        entries = self.verdicts.items()
        return "-".join(f"{kind}.{n}{'r' if right else 'w'}" for (kind, n), right in entries)

    def with_verdict(self, kind: int, attempt: int, right: bool) -> Score:
        return Score({**self.verdicts, (kind, attempt): self.verdicts.get((kind, attempt), right)})

    @property
    def missed(self) -> list[int]:
        """The kinds whose latest question was not right."""
        latest = {kind: right for (kind, _), right in self.verdicts.items()}
        return [kind for kind, right in latest.items() if not right]

    def next_attempt(self, kind: int) -> int:
        return max((n + 1 for each, n in self.verdicts if each == kind), default=0)
