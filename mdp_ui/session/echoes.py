"""Tell a reader's choice from an echo.

With each request the browser sends the value of every control. If the app has just corrected one,
and the browser hasn't heard yet, the old value comes back and looks like a change: a second click
on Undo would type the old map back in. So a return to an outdated value counts only if it is the
one thing that the request brings.
"""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Echoes:
    #: By control: the value that it was last given, and those that the browser may still have.
    given: dict[str, object] = field(default_factory=dict)
    outdated: dict[str, list[object]] = field(default_factory=dict)
    doubtful: list[Callable[[], object]] = field(default_factory=list)

    def give(self, name: str, value: object, reported: object) -> None:
        if reported == value:
            self.outdated.pop(name, None)
        else:
            earlier = self.outdated.get(name, [])[-20:]
            self.outdated[name] = [*earlier, reported, self.given.get(name, reported)]
        self.given[name] = value

    def hear(self, name: str, value: object, act: Callable[[], object]) -> None:
        # The last value given is outdated too, if the run that was to correct it was cut short.
        if value in (*self.outdated.get(name, ()), self.given.get(name)):
            self.doubtful.append(act)
        else:
            act()

    def settle(self, is_only_news: bool) -> None:
        doubtful, self.doubtful = self.doubtful, []
        for act in doubtful if is_only_news else ():
            act()
