"""Managing a forest."""

from collections.abc import Hashable, Iterator

from mdp_core import MDP, first_actions, named_policy
from mdp_core.arrays import Ints
from mdp_core.building import Row
from mdp_plots.numbers import short
from mdp_ui.worlds.behaviour import PolicyHabit
from mdp_ui.worlds.world import Move, NamedPolicy, Parameter, World

#: What waiting pays in the oldest forest.
WILDLIFE = 4


def _forest(fire: float, wildlife: float = WILDLIFE) -> MDP:
    def rows() -> Iterator[Row]:
        for age, waiting_pays in enumerate((0, 0, wildlife)):
            yield f"age {age}", "wait", f"age {min(age + 1, 2)}", 1 - fire, waiting_pays
            yield f"age {age}", "wait", "age 0", fire, waiting_pays
            yield f"age {age}", "cut", "age 0", 1, age

    return MDP.from_rows(rows())


_CUTTING = (
    "cuts every year",
    "cuts the forest young, at age 1",
    "cuts the forest when it is old",
    "lets the forest grow old",
)


def _cutting_age(model: MDP, policy: Ints) -> int:
    """The forest never gets older than this. 3 if it is never cut."""
    return next((age for age in range(3) if model.action_of(policy[age]) == "cut"), 3)


def _cut_at(age: int) -> NamedPolicy:
    cuts: dict[Hashable, Hashable] = {f"age {older}": "cut" for older in range(age, 3)}
    return NamedPolicy(f"Cut at age {age}", lambda model: named_policy(model, cuts))


_GROW: list[Move] = [("age 0", "wait", "age 1"), ("age 1", "wait", "age 2")]

FOREST = World(
    key="forest",
    title="The forest",
    story="Each year, cut the forest for wood or let it grow for wildlife, at the risk of fire. "
    "It never ends.",
    credit="From the MDP Toolbox.",
    gamma=0.9,
    parameters=(
        Parameter(
            "fire", "Fire chance", 0.1, 0.0, 0.99, 0.01,
            "The chance that a forest left to grow burns down.", (0.1, 0.9), (0.1, 0.2, 0.3),
        ),
    ),
    build=_forest,
    rewards={"wildlife": WILDLIFE},
    rules=lambda fire, wildlife=WILDLIFE: (
        f"Wait pays {short(wildlife)} at age 2 and otherwise 0. Then fire, with probability "
        f"{short(fire)}, resets the age to 0. Otherwise the age goes up by one, to at most 2. Cut "
        "pays the age and resets it to 0."
    ),
    scenarios={
        "Toolbox": {},
        "Patient": {"gamma": 0.99},
        "Impatient": {"gamma": 0.2},
        "Tinder dry": {"fire": 0.8},
    },
    wrong_guess=("fire", 0.8),
    policies={
        "always_wait": NamedPolicy("Always wait", first_actions),
        "cut_at_age_1": _cut_at(1),
        "cut_at_age_2": _cut_at(2),
    },
    example=("age 2", "wait"),
    watched="age 1",
    poor_policy="cut_at_age_2",
    routes=lambda _: {
        "Let it grow": _GROW + [("age 2", "wait", "age 2")] * 6,
        "Cut it young": [_GROW[0], ("age 1", "cut", "age 0")] * 4,
    },
    habit=PolicyHabit(_cutting_age, lambda _, age: _CUTTING[age]),
)  # fmt: skip
