"""What a question is made of."""

import math
from dataclasses import dataclass, field

from mdp_core import MDP, MDPError
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.pictures.scene import Scene
from mdp_ui.words.names import escape
from mdp_ui.words.numbers import fixed

#: A number, or the names of all the actions that are right.
Answer = float | tuple[str, ...]


class NoQuestionError(MDPError):
    """What was drawn has no answer, or no draw was worth asking."""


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
    def answer_text(self) -> str:
        """A number has three decimals and three significant digits, unlike any mistake's."""
        if isinstance(self.answer, tuple):
            return escape(" or ".join(self.answer))
        answer = self.answer
        gaps = [abs(wrong - answer) for wrong in self.mistakes.values() if isinstance(wrong, float)]
        finest = min([0.001, *(gap for gap in (abs(answer) / 100, *gaps) if gap > 1e-9)])
        return fixed(answer, -math.floor(math.log10(finest) + 1e-9))


@dataclass(frozen=True)
class Question:
    #: These three are HTML.
    ask: str
    given: str
    solution: str
    parts: tuple[Part, ...]
    #: None if it isn't about the world.
    scene: Scene | None
    title: str = ""
    #: Extra credit, when the most instructive of several is chosen.
    merit: float = 0
    #: Whether it can be answered without thought, or not at all.
    is_pointless: bool = False
    #: In place of parts, the model that is to be written down.
    model: MDP | None = None

    @property
    def answer_text(self) -> str:
        if len(self.parts) == 1:
            return self.parts[0].answer_text
        return "; ".join(f"{part.label} = {part.answer_text}" for part in self.parts)
