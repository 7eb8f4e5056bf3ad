"""The course: its pages, in order."""

from typing import NamedTuple


class Page(NamedTuple):
    name: str
    title: str
    blurb: str
    #: The one world that it is about, if it doesn't run on whichever the reader chose.
    world: str | None = None
    #: The same for single steps: each one's name, and its world.
    step_worlds: tuple[tuple[str, str], ...] = ()

    def world_of(self, step: str | None) -> str | None:
        return dict(self.step_worlds).get(step or "", self.world)


PARTS = {
    "The problem": (
        Page("start", "Play", "Try it before any definition."),
        Page("transitions", "Transitions", "What an action can lead to."),
        Page("discount", "Discount", "Adding up rewards over time."),
        Page("dice", "The dice game", "A first equation, with one state.", "dice"),
        Page("evaluation", "Policy evaluation", "What a way of acting is worth."),
    ),
    "Solving it": (
        Page("bellman", "The Bellman equation", "What the best values must satisfy."),
        Page("value_iteration", "Value iteration", "Repeat the equation until it holds."),
        Page("sweep", "Changing the rules", "How rewards and risk shape behaviour."),
        Page("policy_iteration", "Policy iteration", "Evaluate, improve, repeat."),
    ),
    "Going further": (
        Page("tram", "The flaky tram", "A shortest path that can fail.", "tram"),
        Page("horizon", "Horizons", "When time runs out, or never does."),
        Page(
            "q_learning",
            "Q-learning",
            "When the rules are unknown.",
            step_worlds=(("sarsa", "cliff_walking"),),
        ),
    ),
    "Your turn": (
        Page("build", "Build a world", "Bring a map or a table."),
        Page("exercises", "Exercises", "Practise, with instant marking."),
        Page("deck", "Your deck", "Teach from your own slides."),
    ),
}
PAGES = [page for part in PARTS.values() for page in part]
LESSONS = [page for page in PAGES if page not in PARTS["Your turn"]]
BY_NAME = {page.name: page for page in PAGES}


DECK = BY_NAME["deck"]


def neighbour(name: str, offset: int) -> Page | None:
    """The page so many places after (or before) this one."""
    position = list(BY_NAME).index(name) + offset
    return PAGES[position] if 0 <= position < len(PAGES) else None
