"""A world's worksheet for a seed. Teachers reprint these, so their questions must never change."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from mdp_core import MDP, evaluate_policy
from mdp_core.arrays import Floats, Ints
from mdp_core.policies import drawn_policy, uniform_policy
from mdp_core.simulation import rollout
from mdp_plots.names import escape
from mdp_ui.exercises import kinds
from mdp_ui.exercises.draws import Draws
from mdp_ui.exercises.forms import Candidate
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.puzzles import puzzles
from mdp_ui.exercises.sheets import article, document, on_paper
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

KINDS = kinds.KEYS[:6]
DISCOUNTS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class WorksheetDraws(Draws):
    """From NumPy's generator, with guesses from 1 to 9 and a policy's true values."""

    def __init__(self, *seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def integers(self, low: int, high: int, count: int) -> Ints:
        return self._rng.integers(low, high, count)

    def toss(self) -> bool:
        return self._rng.random() < 0.5

    def sample[T](self, items: Sequence[T], count: int) -> list[T]:
        places = self._rng.choice(len(items), count, replace=False)
        return [items[place] for place in places.tolist()]

    def walk(self, model: MDP, start: int, steps: int) -> list[int]:
        return rollout(model, uniform_policy(model), self._rng, steps, start)

    def digits_like(self, model: MDP, rewards: Floats, count: int) -> Floats:
        return self.integers(1, 10, count).astype(float)

    def policy_at_a_state(self, model: MDP, gamma: float) -> tuple[int, Floats]:
        policy, state = drawn_policy(model, self.integer(0, 2**31)), self.state(model)
        return int(policy[state]), evaluate_policy(model, gamma, policy).round(2)


def paper_setting(world: World, seed: int) -> Setting:
    """Round numbers, and a γ that can't be mistaken for one of the probabilities."""
    rng = np.random.default_rng([seed, 0])
    chosen = {p.name: float(rng.choice(p.on_paper)) for p in world.parameters if p.on_paper}
    setting = Setting.default(world).but(**chosen)
    chances = np.append(setting.model.probability, list(chosen.values()))
    for candidates in (DISCOUNTS, np.arange(51, 100) / 100, np.arange(5001, 10_000) / 10_000):
        for gamma in rng.permutation(candidates):
            if not np.isclose(chances, gamma, rtol=0, atol=1e-9).any():
                return setting.but(gamma=float(gamma))
    return setting


def best_candidate(setting: Setting, seed: int, kind: str) -> Candidate:
    """The one in which most mistakes stand apart, counted as release 1.0 counts them."""

    def worth(candidate: Candidate) -> float:
        (part,) = candidate.parts
        wrong = [each for m, each in part.mistakes.items() if m != Mistake.REWARD_ALONE]
        if isinstance(part.answer, tuple):
            return sum(each != part.answer for each in wrong)
        seen = [part.answer]
        for each in wrong:
            if isinstance(each, float) and all(
                abs(s - each) > 0.01 + 0.04 * abs(each) for s in seen
            ):
                seen.append(each)
        is_sizeable = kind == "policy_value" and abs(part.answer) > 0.05
        return len(seen) - 1 + candidate.merit + 2 * is_sizeable

    drawn = kinds.candidates(setting, kind, WorksheetDraws(seed, KINDS.index(kind) + 1))
    best = max(islice(drawn, 25 if setting.model.size <= 120 else 3), key=worth)
    return best.without_roundoff(setting.model.reward_bound)


def worksheet(world: World, seed: int, with_answers: bool) -> str:
    setting, usual = paper_setting(world, seed), Setting.default(world)
    title = f"{escape(world.title)}: {'answer key' if with_answers else 'worksheet'} {seed}"
    chosen = [(kind, best_candidate(setting, seed, kind)) for kind in KINDS]
    sheet = on_paper(setting, kinds.written_out(setting, chosen))
    goals = "".join(
        f"<li>{goal.words}. One answer: <b>{usual.but(**solution).describe()}</b></li>"
        if with_answers
        else f"<li>{goal.words}</li>"
        for goal, solution in puzzles(usual)
    )
    if goals:
        goals = (
            "<section><h2>In the app</h2><p>Find settings at which the agent…</p>"
            f"<ul>{goals}</ul></section>"
        )
    return document(title, [article(title, sheet, with_answers) + goals])
