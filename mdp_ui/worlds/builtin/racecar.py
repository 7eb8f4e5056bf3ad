"""The racing car that can overheat."""

from mdp_core import MDP, first_actions, named_policy
from mdp_core.arrays import Ints
from mdp_core.policies import last_actions
from mdp_plots.numbers import short
from mdp_ui.worlds.behaviour import PolicyHabit
from mdp_ui.worlds.world import Hazard, NamedPolicy, Parameter, World

_DRIVING = {
    ("slow",): "always drives slowly",
    ("fast", "slow"): "speeds only while it is cool",
    ("fast", "fast"): "speeds until it overheats",
}


def _racecar(warming: float, fast_pays: float, breakdown: float) -> MDP:
    return MDP.from_rows(
        [
            ("cool", "slow", "cool", 1, 1),
            ("cool", "fast", "cool", 1 - warming, fast_pays),
            ("cool", "fast", "warm", warming, fast_pays),
            ("warm", "slow", "cool", 0.5, 1),
            ("warm", "slow", "warm", 0.5, 1),
            ("warm", "fast", "overheated", 1, -breakdown),
        ]
    )


def _speeds(model: MDP, policy: Ints) -> tuple[object, ...]:
    """Its speed when cool and, if that can warm it, when warm."""
    cool, warm = map(model.action_of, policy[model.live])
    return (cool,) if cool == "slow" else (cool, warm)


RACECAR = World(
    key="racecar",
    title="The racing car",
    story="Driving fast can pay more, but it warms the engine. Speed when it is warm, and it is "
    "ruined.",
    credit="From Berkeley's CS188.",
    gamma=0.9,
    parameters=(
        Parameter(
            "warming", "Warming chance", 0.5, 0.01, 0.99, 0.01,
            "The chance that driving fast warms a cool engine.", (0.1, 0.9), (0.2, 0.3, 0.4),
        ),
        Parameter(
            "fast_pays", "Pay for speeding", 2.0, 0.0, 5.0, 0.25, swept=(0, 4), is_reward=True
        ),
        Parameter(
            "breakdown", "Cost of overheating", 10.0, -20.0, 20.0, 0.5, swept=(-20, 20),
            is_reward=True,
        ),
    ),
    build=_racecar,
    rules=lambda warming, fast_pays, breakdown: (
        f"When cool, slow pays 1 and stays cool. Fast pays {short(fast_pays)}, and leads to warm "
        f"with probability {short(warming)} and otherwise to cool. When warm, slow pays 1, and "
        f"leads to cool or warm with probability 0.5 each. Fast pays {short(-breakdown)} and "
        "leads to overheated, which ends the episode."
    ),
    scenarios={
        "Lecture": {},
        "Patient": {"gamma": 0.99},
        "Speed pays little": {"fast_pays": 0.5},
        "Insured": {"breakdown": -20},
    },
    wrong_guess=("fast_pays", 0.5),
    policies={
        "always_slow": NamedPolicy("Always slow", first_actions),
        "always_fast": NamedPolicy("Always fast", last_actions),
        "fast_when_cool": NamedPolicy(
            "Fast when cool", lambda model: named_policy(model, {"cool": "fast"})
        ),
    },
    example=("cool", "fast"),
    watched="cool",
    poor_policy="always_slow",
    hazard=Hazard("overheated", "Overheats"),
    routes=lambda _: {
        "Drive slowly": [("cool", "slow", "cool")] * 6,
        "Flat out": [("cool", "fast", "cool"), ("cool", "fast", "warm"),
                     ("warm", "fast", "overheated")],
    },
    habit=PolicyHabit(_speeds, lambda _, speeds: _DRIVING[speeds]),
)  # fmt: skip
