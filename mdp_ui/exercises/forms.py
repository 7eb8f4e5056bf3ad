"""What an exercise is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from mdp_core import MDP, MDPError
from mdp_plots.names import escape
from mdp_plots.numbers import fixed, rounded
from mdp_plots.scene import Scene
from mdp_ui.exercises.mistakes import Mistake

#: A number, or the names of all the actions that are right.
Answer = float | tuple[str, ...]

USUAL_DIGITS = 3
#: Beyond these, two computers may disagree.
RELIABLE_DIGITS = 11
#: Between an answer and a mistake, in units of the last digit. Rounding moves each by half of one.
#: It is not a round number, so that no gap lands on it and leaves the verdict to rounding error.
CLEAR_GAP = 1.2000003


class NoQuestionError(MDPError):
    """What was drawn has no answer, or no draw was worth asking."""


def exponent(number: float) -> int:
    """The power of ten of its first digit. 0.999999999 counts as 1."""
    return int(f"{number:.6e}".partition("e")[2])


@dataclass(frozen=True)
class Part:
    """One thing to fill in."""

    answer: Answer
    #: What each usual mistake would give.
    mistakes: dict[Mistake, Answer] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    #: In a question with several parts, such as "V₂" and "r3c4". Plain text.
    symbol: str = "Answer"
    of: str = ""

    @property
    def label(self) -> str:
        return f"{self.symbol}({escape(self.of)})" if self.of else self.symbol

    @property
    def wrong_numbers(self) -> dict[Mistake, float]:
        """Leaves out the mistakes that change nothing here, such as forgetting a reward of 0."""
        numbers = {m: each for m, each in self.mistakes.items() if isinstance(each, float)}
        return {mistake: each for mistake, each in numbers.items() if each != self.answer}

    def without_roundoff(self, reward_bound: float) -> Part:
        """Numbers that are equal on paper become equal here, on any computer."""
        if isinstance(answer := self.answer, tuple):
            return self
        wrong = self.wrong_numbers
        # The rewards count too, for a sum whose terms cancel.
        size = max(map(abs, [answer, *wrong.values(), reward_bound / 1000]))
        decimals = RELIABLE_DIGITS - 1 - exponent(size)
        cleaned = round(answer, decimals) + 0.0
        mistakes: dict[Mistake, Answer] = dict.fromkeys(self.mistakes, cleaned)
        for mistake, each in wrong.items():
            if abs(each - answer) > CLEAR_GAP * 10.0 ** (1 - decimals):
                mistakes[mistake] = round(each, decimals)
        return replace(self, answer=cleaned, mistakes=mistakes)

    @property
    def digits(self) -> int:
        """How many significant digits it takes to tell the answer from every mistake."""
        if isinstance(answer := self.answer, tuple) or not answer:
            return USUAL_DIGITS
        gap = min((abs(wrong / answer - 1) for wrong in self.wrong_numbers.values()), default=1)
        enough = range(USUAL_DIGITS, RELIABLE_DIGITS)
        return next((n for n in enough if gap > CLEAR_GAP / 10 ** (n - 1)), RELIABLE_DIGITS)

    def is_precise(self, given: float) -> bool:
        """Whether this number is the answer to all of its significant `digits`."""
        if isinstance(answer := self.answer, tuple):
            return False
        return abs(given - answer) <= 0.5000003 * 10.0 ** (exponent(answer) + 1 - self.digits)

    @property
    def answer_text(self) -> str:
        """A number has at least three decimals, and at least its significant `digits`."""
        if isinstance(self.answer, tuple):
            return escape(" or ".join(self.answer))
        if abs(self.answer) >= 1e7:
            return rounded(self.answer, extra=self.digits - 2).text
        return fixed(self.answer, max(3, self.digits - 1 - exponent(self.answer)))


@dataclass(frozen=True)
class Candidate:
    """An exercise as it is drawn. Most are dropped, so the solution is written only on demand."""

    ask: str
    given: str
    write_solution: Callable[[], str]
    parts: tuple[Part, ...]
    scene: Scene | None
    #: The pairs whose outcomes the student needs, and the outcome whose probability is asked for.
    pairs: Sequence[int] = ()
    unknown: int | None = None
    #: Extra credit, when the most instructive of several is chosen.
    merit: float = 0
    #: Whether it can be answered without thought, or not at all.
    is_pointless: bool = False
    model: MDP | None = None

    def without_roundoff(self, reward_bound: float) -> Candidate:
        bound = reward_bound if self.unknown is None else 1  # A probability holds no reward.
        return replace(self, parts=tuple(part.without_roundoff(bound) for part in self.parts))

    @property
    def digits(self) -> int:
        return max((part.digits for part in self.parts), default=USUAL_DIGITS)


@dataclass(frozen=True)
class Exercise:
    title: str
    #: These three are HTML.
    ask: str
    given: str
    solution: str
    parts: tuple[Part, ...]
    #: None if it needs no picture.
    scene: Scene | None
    #: In place of parts, the model that is to be written down.
    model: MDP | None = None

    @property
    def answer_text(self) -> str:
        if len(self.parts) == 1:
            return self.parts[0].answer_text
        return "; ".join(f"{part.label} = {part.answer_text}" for part in self.parts)
