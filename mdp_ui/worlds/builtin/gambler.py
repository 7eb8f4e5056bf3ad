"""The gambler's problem."""

from dataclasses import replace
from enum import Enum
from functools import cache
from itertools import pairwise

import numpy as np

from mdp_core import MDP, first_actions
from mdp_core.arrays import Floats
from mdp_core.policies import last_actions
from mdp_plots.layouts import NumberLine
from mdp_plots.numbers import short
from mdp_ui.worlds.behaviour import Flow, TrafficHabit
from mdp_ui.worlds.world import Hazard, Move, NamedPolicy, Parameter, World

GOAL, PRIZE = 100, 1


@cache
def _fair_game() -> MDP:
    return MDP.from_rows(
        (
            (
                f"capital {capital}",
                f"stake {stake}",
                f"capital {capital + won}",
                0.5,
                1 if capital + won == GOAL else 0,
            )
            for capital in range(1, GOAL)
            for stake in range(1, min(capital, GOAL - capital) + 1)
            for won in (stake, -stake)
        ),
        start="capital 25",
    )


def _gambler(heads: float, prize: float = PRIZE) -> MDP:
    """The fair game with other numbers, which is far quicker than reading 5,000 rows again."""
    fair = _fair_game()
    chances = np.tile([heads, 1 - heads], fair.pair_count)
    return replace(fair, probability=chances, reward=prize * fair.reward)


def _bets(*capitals: int) -> list[Move]:
    return [(f"capital {a}", f"stake {abs(b - a)}", f"capital {b}") for a, b in pairwise(capitals)]


class Betting(Enum):
    #: Most of its bets are as large as the rules allow.
    BOLD = "bets boldly"
    #: Most are one coin.
    TIMID = "bets timidly"
    MODERATE = "bets moderately"


def _betting(model: MDP, traffic: Floats) -> Betting:
    bets = traffic[::2] + traffic[1::2]  # Each is won or lost.
    choosing = np.flatnonzero(model.action_count > 1)
    least, most = model.first_pair[choosing], model.first_pair[choosing + 1] - 1
    if 2 * bets[most].sum() > bets.sum():
        return Betting.BOLD
    return Betting.TIMID if 2 * bets[least].sum() > bets.sum() else Betting.MODERATE


def _fortune(flow: Flow) -> tuple[Betting, bool]:
    """How it bets, and whether it is likelier to win than to lose."""
    return _betting(flow.model, flow.traffic), flow.model.index[f"capital {GOAL}"] in flow.goal


def _fortune_words(_: MDP, fortune: tuple[Betting, bool], __: str) -> str:
    betting, wins = fortune
    return f"{betting.value} and usually {'wins' if wins else 'goes broke'}"


GAMBLER = World(
    key="gambler",
    title="The gambler",
    story="Stake whole coins on the toss of a coin, until you reach 100 or lose them all.",
    credit="From Sutton and Barto, example 4.3.",
    gamma=1,
    parameters=(
        Parameter(
            "heads", "Chance of heads", 0.4, 0.05, 0.95, 0.01,
            "The chance of winning each toss.", (0.3, 0.7), (0.3, 0.4, 0.45),
        ),
    ),
    build=_gambler,
    layout=NumberLine("capital", "stake"),
    rewards={"prize": PRIZE},
    rules=lambda heads, prize=PRIZE: (
        f"Stake any whole number from 1 up to your capital, but no more than you lack of {GOAL}. "
        f"You win your stake with probability {short(heads)} and otherwise lose it. Reaching "
        f"{GOAL} pays {short(prize)}, and all other moves pay 0. The episode ends at 0 and "
        f"at {GOAL}."
    ),
    scenarios={
        "Textbook": {},
        "Poor odds": {"heads": 0.25},
        "Good odds": {"heads": 0.55},
        "Good odds, hurried": {"heads": 0.55, "gamma": 0.99},
    },
    wrong_guess=("heads", 0.55),
    policies={
        "timid": NamedPolicy("Timid", first_actions),
        "bold": NamedPolicy("Bold", last_actions),
    },
    example=("capital 25", "stake 10"),
    watched="capital 50",
    poor_policy="timid",
    ending_names={"capital 0": "ruin", f"capital {GOAL}": "the goal"},
    hazard=Hazard("capital 0", "Goes broke"),
    routes=lambda _: {
        "Five small wins": _bets(25, 40, 55, 70, 85, 100),
        "Two bold wins": _bets(25, 50, 100),
    },
    habit=TrafficHabit(_fortune, _fortune_words),
)  # fmt: skip
