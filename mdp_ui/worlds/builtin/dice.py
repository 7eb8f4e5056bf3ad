"""The dice game."""

from mdp_core import MDP, first_actions
from mdp_core.policies import last_actions
from mdp_plots.numbers import short
from mdp_ui.worlds.behaviour import PolicyHabit
from mdp_ui.worlds.world import NamedPolicy, Parameter, World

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
        Parameter(
            "stay_pays", "Pay for staying", 4.0, 0.0, 10.0, 0.25, swept=(0, 10), is_reward=True
        ),
        Parameter(
            "quit_pays", "Pay for quitting", 10.0, 0.0, 20.0, 0.5, swept=(0, 20), is_reward=True
        ),
    ),
    build=_dice,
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
        "always_quit": NamedPolicy("Always quit", last_actions),
    },
    ending_names={"end": "the end"},
    routes=lambda _: {
        "Stay three times": [(TABLE, "stay", TABLE)] * 2 + [(TABLE, "stay", "end")],
        "Quit at once": [(TABLE, "quit", "end")],
    },
    habit=PolicyHabit(
        lambda model, policy: model.action_of(policy[model.start]),
        lambda _, action: {"stay": "stays at the table", "quit": "quits with the lump sum"}[action],
    ),
)  # fmt: skip
