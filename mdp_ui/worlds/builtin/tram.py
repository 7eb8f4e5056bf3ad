"""The flaky tram."""

from collections.abc import Iterator

from mdp_core import MDP, first_actions
from mdp_core.arrays import Ints
from mdp_core.building import Row
from mdp_core.policies import last_actions
from mdp_plots.layouts import NumberLine
from mdp_plots.names import listed
from mdp_plots.numbers import short
from mdp_ui.worlds.behaviour import PolicyHabit
from mdp_ui.worlds.world import Move, NamedPolicy, Parameter, World

#: What each way of moving costs.
WALK, RIDE = 1, 2


def _tram(failure: float, stops: int, walk: float = WALK, ride: float = RIDE) -> MDP:
    def rows() -> Iterator[Row]:
        for stop in range(1, stops):
            here = f"stop {stop}"
            yield here, "walk", f"stop {stop + 1}", 1, -walk
            if 2 * stop <= stops:
                yield here, "tram", f"stop {2 * stop}", 1 - failure, -ride
                yield here, "tram", here, failure, -ride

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
    layout=NumberLine("stop", "action", tram_action="tram"),
    rewards={"walk": WALK, "ride": RIDE},
    rules=lambda failure, stops, walk=WALK, ride=RIDE: (
        f"Stop {stops} ends the episode. Walk goes from stop i to i + 1 and pays {short(-walk)}. "
        f"Tram is offered where 2i ≤ {stops} and pays {short(-ride)}. It fails with probability "
        f"{short(failure)} and leaves you at i, and otherwise goes to stop 2i."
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
        "tram_if_offered": NamedPolicy("Tram if offered", last_actions),
    },
    example=("stop 3", "tram"),
    watched="stop 5",
    poor_policy="tram_if_offered",
    routes=_tram_routes,
    habit=PolicyHabit(_boardings, _boardings_words),
)  # fmt: skip
