"""Ordering stock for a shop."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mdp_core import MDP, first_actions
from mdp_core.arrays import Ints
from mdp_core.policies import last_actions
from mdp_plots.numbers import short
from mdp_ui.worlds.behaviour import PolicyHabit
from mdp_ui.worlds.world import NamedPolicy, Parameter, World

ROOM, UNIT_COST = 3, 2
#: The chance that 0, 1 and 2 units are asked for.
DEMAND = (0.25, 0.5, 0.25)


def _months() -> Iterator[tuple[int, int, int, float]]:
    """Each way that a month can go: its first stock, its order, its sales and their chance."""
    for stock in range(ROOM + 1):
        for order in range(ROOM - stock + 1):
            held = stock + order
            for sold, chance in enumerate(DEMAND[: held + 1]):
                yield stock, order, sold, sum(DEMAND[sold:]) if sold == held else chance


_STOCK, _ORDER, _SOLD, _ = np.transpose(list(_months()))
_UNPAID = MDP.from_rows(
    (f"stock {stock}", f"order {order}", f"stock {stock + order - sold}", chance, 0)
    for stock, order, sold, chance in _months()
)


def _inventory(fee: float, price: float, storage: float) -> MDP:
    cost = fee * (_ORDER > 0) + UNIT_COST * _ORDER + storage * (_STOCK + _ORDER)
    return replace(_UNPAID, reward=price * _SOLD - cost)


def _orders(model: MDP, policy: Ints) -> tuple[int, ...]:
    """The most stock at which it orders, and how much it orders when it has none."""
    orders = (policy - model.first_pair[:-1]).tolist()
    ordering = [stock for stock, order in enumerate(orders) if order]
    return (max(ordering), orders[0]) if orders[0] else ()


def _orders_words(_: MDP, orders: tuple[int, ...]) -> str:
    if not orders:
        return "leaves the shelf empty"
    most, target = orders
    if most:
        return f"refills to {target} when down to {most}"
    return f"sells out, then orders {target}"


INVENTORY = World(
    key="inventory",
    title="The shop's stock",
    story="Each month, decide how much to order. Orders and storage cost money, and an empty "
    "shelf sells nothing. It never ends.",
    credit="From Puterman, section 3.2.",
    gamma=0.9,
    parameters=(
        Parameter(
            "fee", "Order fee", 4.0, 0.0, 12.0, 0.25, "Paid once, however much is ordered.",
            (0, 12), (2, 3, 4, 5), is_reward=True,
        ),
        Parameter(
            "price", "Price", 8.0, 0.0, 20.0, 0.5, "What a sale pays.", (2, 20), is_reward=True
        ),
        Parameter(
            "storage", "Storage cost", 1.0, 0.0, 5.0, 0.1, "For each unit.", (0, 4), is_reward=True
        ),
    ),
    build=_inventory,
    rules=lambda fee, price, storage: (
        f"The shop has room for {ROOM} units, and may order any number that fits. An order "
        f"arrives at once, and costs {short(fee)} plus {UNIT_COST} a unit. Ordering 0 is free. "
        f"Storage then costs {short(storage)} for "
        "each unit held. Customers ask for 0, 1 or 2 units, with probabilities 0.25, 0.5 and "
        f"0.25, and buy as many as there are. Each unit sold pays {short(price)}."
    ),
    scenarios={
        "Textbook": {},
        "Free delivery": {"fee": 0},
        "High prices": {"price": 20},
        "Impatient": {"gamma": 0.3},
    },
    wrong_guess=("fee", 0.0),
    policies={
        "never_order": NamedPolicy("Never order", first_actions),
        "fill_up": NamedPolicy("Always fill up", last_actions),
    },
    example=("stock 0", "order 2"),
    watched="stock 0",
    poor_policy="fill_up",
    routes=lambda _: {
        "One large order": [("stock 0", "order 3", "stock 2"), ("stock 2", "order 0", "stock 1"),
                            ("stock 1", "order 0", "stock 0")],
        "Three small orders": [("stock 0", "order 1", "stock 0")] * 3,
    },
    habit=PolicyHabit(_orders, _orders_words),
)  # fmt: skip
