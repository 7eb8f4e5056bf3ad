"""The worlds that are not grids."""

from collections.abc import Hashable, Iterator
from enum import Enum
from itertools import pairwise

from mdp_core import MDP, first_actions, named_policy
from mdp_core.arrays import Ints
from mdp_core.building import Row
from mdp_ui.words.names import listed
from mdp_ui.words.numbers import short
from mdp_ui.worlds.behaviour import Habit
from mdp_ui.worlds.layouts import NumberLine, Placed
from mdp_ui.worlds.world import Hazard, Move, NamedPolicy, Parameter, World


def _last_actions(model: MDP) -> Ints:
    return first_actions(model) + (model.action_count - 1).clip(0)


TABLE = "the table"


def _dice(end_chance: float, stay_pays: float, quit_pays: float) -> MDP:
    return MDP.from_rows(
        [
            (TABLE, "stay", TABLE, 1 - end_chance, stay_pays),
            (TABLE, "stay", "end", end_chance, stay_pays),
            (TABLE, "quit", "end", 1, quit_pays),
        ]
    )


DICE = World(
    key="dice",
    title="The dice game",
    story=(
        "Quit and take a lump sum. Or stay, take a round's pay, and let a die decide if you go on."
    ),
    credit="From Stanford's CS221.",
    gamma=1,
    parameters=(
        Parameter(
            "end_chance", "Ending chance", 1 / 3, 0.01, 0.99, 0.01,
            "The chance that the game ends after you stay.", (0.1, 0.9), (0.2, 0.25, 0.4),
        ),
        Parameter("stay_pays", "Pay for staying", 4.0, 0.0, 10.0, 0.25, swept=(0, 10)),
        Parameter("quit_pays", "Pay for quitting", 10.0, 0.0, 20.0, 0.5, swept=(0, 20)),
    ),
    build=_dice,
    layout=Placed(
        span=(9, 5.6),
        states={TABLE: (1, 2.5), "end": (8, 2.5)},
        actions={(TABLE, "stay"): (4.5, 3.7, 0, -0.5), (TABLE, "quit"): (4.5, 0.9, 0, -0.45)},
        bends={(TABLE, "stay", TABLE): -0.55},
    ),
    rules=lambda end_chance, stay_pays, quit_pays: (
        f"Quit pays {short(quit_pays)} and ends the game. Stay pays {short(stay_pays)}, and then "
        f"the game ends with probability {short(end_chance)}. Otherwise you are still at the table."
    ),
    scenarios={
        "A fair die": {},
        "Impatient": {"gamma": 0.8},
        "Short games": {"end_chance": 0.5},
        "Long games": {"end_chance": 0.1},
    },
    wrong_guess=("end_chance", 0.5),
    policies={
        "always_stay": NamedPolicy("Always stay", first_actions),
        "always_quit": NamedPolicy("Always quit", _last_actions),
    },
    ending_names={"end": "the end"},
    routes=lambda _: {
        "Stay three times": [(TABLE, "stay", TABLE)] * 2 + [(TABLE, "stay", "end")],
        "Quit at once": [(TABLE, "quit", "end")],
    },
    habit=Habit(
        lambda model, policy: model.action_of(policy[model.start]),
        lambda _, action: {"stay": "stays", "quit": "quits"}[action],
        counts_endings=False,
    ),
)  # fmt: skip


def _tram(failure: float, stops: int) -> MDP:
    def rows() -> Iterator[Row]:
        for stop in range(1, stops):
            here = f"stop {stop}"
            yield here, "walk", f"stop {stop + 1}", 1, -1
            if 2 * stop <= stops:
                yield here, "tram", f"stop {2 * stop}", 1 - failure, -2
                yield here, "tram", here, failure, -2

    return MDP.from_rows(rows())


def _tram_routes(model: MDP) -> dict[str, list[Move]]:
    def route(ride: bool) -> list[Move]:
        moves: list[Move] = []
        stop = 1
        while stop < model.size:
            action, onward = (
                ("tram", 2 * stop) if ride and 2 * stop <= model.size else ("walk", stop + 1)
            )
            moves.append((f"stop {stop}", action, f"stop {onward}"))
            stop = onward
        return moves

    return {"Ride when you can": route(True), "Walk all the way": route(False)}


def _boardings(model: MDP, policy: Ints) -> tuple[int, ...]:
    """The stops at which the policy takes the tram, on its way from the first."""
    stop, rides = 1, []
    while stop < model.size:
        if model.action_of(policy[stop - 1]) == "tram":
            rides.append(stop)
            stop *= 2
        else:
            stop += 1
    return tuple(rides)


def _boardings_words(_: MDP, stops: tuple[int, ...]) -> str:
    if len(stops) > 1:
        return f"rides from stops {listed(list(map(str, stops)))}"
    return f"rides from stop {stops[0]}" if stops else "walks all the way"


TRAM = World(
    key="tram",
    title="The flaky tram",
    story="Get to the last stop quickly. Walking gains one stop. The tram doubles your stop's "
    "number, when it runs.",
    credit="From Stanford's CS221.",
    gamma=1,
    parameters=(
        Parameter(
            "failure", "Failure chance", 0.4, 0.0, 0.99, 0.01,
            "The chance that the tram leaves you where you are.", (0, 0.8), (0.2, 0.3, 0.4),
        ),
        Parameter("stops", "Stops", 10, 2, 100, 1),
    ),
    build=_tram,
    layout=NumberLine("stop", "action"),
    rules=lambda failure, stops: (
        f"Stop {stops} ends the episode. Walk goes from stop i to i + 1 and pays −1. Tram is "
        f"offered where 2i ≤ {stops} and pays −2. It fails with probability {short(failure)} and "
        "leaves you at i, and otherwise goes to stop 2i."
    ),
    scenarios={
        "Reliable": {"failure": 0},
        "Flaky": {},
        "Hopeless": {"failure": 0.7},
        "Impatient": {"gamma": 0.5},
    },
    wrong_guess=("failure", 0.7),
    noun="stop",
    policies={
        "always_walk": NamedPolicy("Always walk", first_actions),
        "tram_if_offered": NamedPolicy("Tram if offered", _last_actions),
    },
    example=("stop 3", "tram"),
    watched="stop 5",
    poor_policy="tram_if_offered",
    routes=_tram_routes,
    habit=Habit(_boardings, _boardings_words, counts_endings=False),
)  # fmt: skip

GOAL = 100


def _gambler(heads: float) -> MDP:
    return MDP.from_rows(
        (
            (
                f"capital {capital}",
                f"stake {stake}",
                f"capital {capital + won}",
                chance,
                capital + won == GOAL,
            )
            for capital in range(1, GOAL)
            for stake in range(1, min(capital, GOAL - capital) + 1)
            for won, chance in ((stake, heads), (-stake, 1 - heads))
        ),
        start="capital 25",
    )


def _bets(*capitals: int) -> list[Move]:
    return [(f"capital {a}", f"stake {abs(b - a)}", f"capital {b}") for a, b in pairwise(capitals)]


class Stake(Enum):
    LEAST = "stakes 1"
    SOME = "stakes some"
    ALL = "stakes all"


def _first_stake(model: MDP, policy: Ints) -> Stake:
    pairs = model.pairs(model.start)
    return {pairs[0]: Stake.LEAST, pairs[-1]: Stake.ALL}.get(policy[model.start], Stake.SOME)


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
    rules=lambda heads: (
        f"You win your stake with probability {short(heads)} and otherwise lose it. Reaching "
        f"{GOAL} pays 1, and all other moves pay 0. The episode ends at 0 and at {GOAL}."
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
        "bold": NamedPolicy("Bold", _last_actions),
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
    habit=Habit(_first_stake, lambda _, stake: stake.value),
)  # fmt: skip


def _forest(fire: float) -> MDP:
    def rows() -> Iterator[Row]:
        for age, waiting_pays in enumerate((0, 0, 4)):
            yield f"age {age}", "wait", f"age {min(age + 1, 2)}", 1 - fire, waiting_pays
            yield f"age {age}", "wait", "age 0", fire, waiting_pays
            yield f"age {age}", "cut", "age 0", 1, age

    return MDP.from_rows(rows())


def _cutting_ages(model: MDP, policy: Ints) -> tuple[int, ...]:
    return tuple(age for age in range(model.size) if model.action_of(policy[age]) == "cut")


def _cutting_words(_: MDP, ages: tuple[int, ...]) -> str:
    return f"cuts at age {listed(list(map(str, ages)))}" if ages else "always waits"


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
    layout=Placed(
        span=(11.6, 8.2),
        states={"age 0": (0.9, 4.1), "age 1": (5.4, 4.1), "age 2": (9.9, 4.1)},
        actions={
            ("age 0", "wait"): (2.5, 4.1, 0, -0.45), ("age 0", "cut"): (0.9, 0.9, 0, -0.45),
            ("age 1", "wait"): (7, 4.1, 0, -0.45), ("age 1", "cut"): (6.8, 2.5, 1, 0),
            ("age 2", "wait"): (9.1, 7.2, 0, 0.45), ("age 2", "cut"): (9.9, 0.9, 0, -0.45),
        },
        bends={("age 2", "wait", "age 2"): 0.3},
        # Six arrows lead back to age 0. Two more copies of it keep them from crossing.
        copies={("wait", "age 0"): (4, 7.2), ("cut", "age 0"): (4.2, 0.9)},
    ),
    rules=lambda fire: (
        f"Wait pays 4 at age 2 and otherwise 0. Then fire, with probability {short(fire)}, resets "
        "the age to 0. Otherwise the age goes up by one, to at most 2. Cut pays the age and "
        "resets it to 0."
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
    habit=Habit(_cutting_ages, _cutting_words, counts_endings=False),
)  # fmt: skip
