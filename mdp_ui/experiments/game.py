"""A world played move by move: by hand, or by the best policy."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from mdp_core import MDP
from mdp_core.simulation import discounted_return, rollout, sample_outcomes
from mdp_ui.worlds.setting import Setting

#: A game that doesn't end is stopped after this many moves, and the agent's after this many.
LONGEST_GAME = 200
AGENT_MOVES = 40


@dataclass
class Game:
    """One reader's play on one setting."""

    rules: Hashable
    seed: int
    number: int = 0
    outcomes: list[int] = field(default_factory=list)
    #: The reader's moves, in all their games.
    moves_made: int = 0
    #: The move at which the best policy took over.
    agent_from: int | None = None
    #: The action that the reader chose last.
    chosen: Hashable | None = None
    #: The returns of the games that the reader finished unaided.
    returns: deque[float] = field(default_factory=lambda: deque(maxlen=1000))

    def state(self, model: MDP) -> int:
        return int(model.next_state[self.outcomes[-1]]) if self.outcomes else model.start

    def has_ended(self, model: MDP) -> bool:
        return bool(model.terminal[self.state(model)])

    def is_over(self, model: MDP) -> bool:
        is_stopped = self.agent_from is not None or len(self.outcomes) >= LONGEST_GAME
        return is_stopped or self.has_ended(model)

    def total(self, setting: Setting) -> float:
        return discounted_return(setting.model.reward[self.outcomes], setting.gamma)

    def dice(self) -> list[int]:
        return [self.seed, self.number, len(self.outcomes)]

    def restart(self) -> None:
        self.number, self.outcomes, self.agent_from = self.number + 1, [], None

    def move(self, setting: Setting, action: Hashable) -> None:
        """A move after the end begins the next game."""
        model = setting.model
        if self.is_over(model):
            self.restart()
        for pair in model.pairs(self.state(model)):
            if model.action_of(pair) == action:
                self.outcomes.append(int(sample_outcomes(model, pair, 1, self.dice())[0]))
                self.moves_made += 1
                if self.has_ended(model):
                    self.returns.append(self.total(setting))
                return

    def hand_over(self, setting: Setting) -> None:
        model = setting.model
        if self.is_over(model):
            self.restart()
        self.agent_from = len(self.outcomes)
        self.outcomes += rollout(
            model, setting.solution.policy, self.dice(), AGENT_MOVES, self.state(model)
        )
