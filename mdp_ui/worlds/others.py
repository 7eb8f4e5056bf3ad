"""The worlds that are not grids."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from mdp_core import MDP, first_actions, named_policy
from mdp_core.arrays import Ints
from mdp_core.building import Row
from mdp_ui.pictures.diagram import Diagram
from mdp_ui.pictures.line import Line
from mdp_ui.text import action_name, listed, short
from mdp_ui.worlds.world import Move, Parameter, World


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
    picture=Diagram(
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
        "The lecture": {},
        "Impatient": {"gamma": 0.8},
        "Short games": {"end_chance": 0.5},
        "Long games": {"end_chance": 0.1},
    },
    wishful=("end_chance", 0.5),
    policies={"Always stay": first_actions, "Always quit": _last_actions},
    ending_names={"end": "the end"},
    routes=lambda _: {
        "Stay three times": [(TABLE, "stay", TABLE)] * 2 + [(TABLE, "stay", "end")],
        "Quit at once": [(TABLE, "quit", "end")],
    },
    behaviour=lambda model, policy, _: f"{action_name(model, policy[model.start])}s",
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


def _tram_behaviour(model: MDP, policy: Ints, _: str | None) -> str:
    stop, rides = 0, []
    while not model.terminal[stop]:
        riding = model.action_of(policy[stop]) == "tram"
        rides += [str(stop + 1)] * riding
        stop = 2 * stop + 1 if riding else stop + 1
    return (
        f"rides from stop{'s' * (len(rides) > 1)} {listed(rides)}" if rides else "walks all the way"
    )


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
        Parameter("stops", "Stops n", 10, 2, 100, 1),
    ),
    build=_tram,
    picture=Line("stop", "action"),
    rules=lambda failure, stops: (
        f"Stop {stops} ends the episode. Walk goes from stop i to i + 1 and pays −1. Tram is "
        f"offered where 2i ≤ {stops} and pays −2. It fails with probability {short(failure)} and "
        "leaves you at i, and otherwise goes to stop 2i."
    ),
    scenarios={
        "Reliable": {"failure": 0},
        "The lecture": {},
        "Hopeless": {"failure": 0.7},
        "Impatient": {"gamma": 0.5},
    },
    wishful=("failure", 0.7),
    noun="stop",
    policies={"Always walk": first_actions, "Tram if offered": _last_actions},
    example=("stop 3", "tram"),
    followed=("stop 5", "stop 1"),
    routes=_tram_routes,
    behaviour=_tram_behaviour,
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


def _gambler_behaviour(model: MDP, policy: Ints, ending: str | None) -> str:
    pair = policy[model.start]
    size = (
        "all"
        if pair == model.pairs(model.start)[-1]
        else "1"
        if model.pair_action[pair] == 0
        else "some"
    )
    return f"stakes {size} and usually ends at {ending}"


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
    picture=Line("capital", "stake"),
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
    wishful=("heads", 0.55),
    policies={"Timid": first_actions, "Bold": _last_actions},
    example=("capital 25", "stake 10"),
    followed=("capital 25", "capital 50", "capital 75"),
    ending_names={"capital 0": "ruin", f"capital {GOAL}": "the goal"},
    hazard=("ruin", "Goes broke"),
    routes=lambda _: {
        "Five small wins": _bets(25, 40, 55, 70, 85, 100),
        "Two bold wins": _bets(25, 50, 100),
    },
    behaviour=_gambler_behaviour,
)  # fmt: skip


def _forest(fire: float) -> MDP:
    def rows() -> Iterator[Row]:
        for age, waiting_pays in enumerate((0, 0, 4)):
            yield f"age {age}", "wait", f"age {min(age + 1, 2)}", 1 - fire, waiting_pays
            yield f"age {age}", "wait", "age 0", fire, waiting_pays
            yield f"age {age}", "cut", "age 0", 1, age

    return MDP.from_rows(rows())


def _forest_behaviour(model: MDP, policy: Ints, _: str | None) -> str:
    ages = [str(age) for age in model.live if model.action_of(policy[age]) == "cut"]
    return f"cuts at age {listed(ages)}" if ages else "always waits"


def _cut_at(age: int) -> Callable[[MDP], Ints]:
    return lambda model: named_policy(model, {f"age {older}": "cut" for older in range(age, 3)})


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
    picture=Diagram(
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
    wishful=("fire", 0.8),
    policies={"Always wait": first_actions, "Cut at age 1": _cut_at(1), "Cut at age 2": _cut_at(2)},
    example=("age 2", "wait"),
    followed=("age 1", "age 2"),
    routes=lambda _: {
        "Let it grow": _GROW + [("age 2", "wait", "age 2")] * 6,
        "Cut it young": [_GROW[0], ("age 1", "cut", "age 0")] * 4,
    },
    behaviour=_forest_behaviour,
)  # fmt: skip
