"""The dice game, which is small enough to solve by algebra."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mdp_core.arrays import Floats
from mdp_ui.worlds.setting import Setting

Verdict = Literal["stay", "quit", "tie"]


@dataclass(frozen=True)
class Dice:
    gamma: float
    end_chance: float
    stay_pays: float
    quit_pays: float

    @classmethod
    def of(cls, setting: Setting) -> Dice:
        return cls(**setting.dials)

    @property
    def go_on(self) -> float:
        return 1 - self.end_chance

    @property
    def weight(self) -> float:
        """w: what the next round counts for."""
        return self.gamma * self.go_on

    @property
    def stay(self) -> float:
        """The value of always staying."""
        return self.stay_pays / (1 - self.weight)

    def stay_at(self, gammas: Floats) -> Floats:
        return self.stay_pays / (1 - gammas * self.go_on)

    @property
    def better(self) -> Verdict:
        if math.isclose(self.stay, self.quit_pays, rel_tol=1e-10):
            return "tie"
        return "stay" if self.stay > self.quit_pays else "quit"

    def stay_then_quit(self, rounds: Floats) -> Floats:
        fading = self.weight**rounds
        return (1 - fading) * self.stay + fading * self.quit_pays

    @property
    def level_gamma(self) -> float | None:
        """The one discount at which the two are level, if there is just one."""
        if not self.quit_pays:
            return None
        gamma = round((1 - self.stay_pays / self.quit_pays) / self.go_on, 12)
        return gamma if 0 <= gamma <= 1 else None

    @property
    def level_stay_pays(self) -> float:
        return (1 - self.weight) * self.quit_pays

    @property
    def ending_faces(self) -> int | None:
        """How many faces of a die end the game, if the chance is that of a real die."""
        faces = round(6 * self.end_chance)
        return faces if math.isclose(faces, 6 * self.end_chance) else None

    def face(self, has_ended: bool, seed: list[int]) -> int:
        """A roll that fits what happened."""
        ending = self.ending_faces or 0
        faces = range(1, ending + 1) if has_ended else range(ending + 1, 7)
        return int(np.random.default_rng(seed).choice(faces))
