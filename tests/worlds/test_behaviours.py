"""The name of a behaviour must be true of the traffic, which these tests read by state names."""

import random
from collections import Counter

import pytest

from mdp_core import MDP, read_map, traffic
from mdp_ui.experiments.batch_solve import BatchSolver
from mdp_ui.experiments.episode_outcomes import optimal_behaviour, optimal_outcomes
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.custom import map_world, pack_map, pack_table, table_world
from mdp_ui.worlds.setting import Setting

CLIFF = ". . . . . .\n. # . # . .\n. # +1 . . +10\nS . . . . .\n-10 -10 -10 -10 -10 -10"


def name_of(setting):
    return setting.world.behaviour_words(setting.model, optimal_behaviour(setting))


def named(world, **dials):
    return name_of(Setting.default(world).but(**dials))


def anywhere(key, count=80):
    """Settings from the whole range of every dial, each with its name and its traffic."""
    usual, rng = Setting.default(WORLDS[key]), random.Random(0)
    for _ in range(count):
        dials = {
            dial.name: rng.choice(dial.spread(dial.low, dial.high, 101))
            for dial in usual.world.dials
            if dial.swept and rng.random() < 0.7
        }
        if (setting := usual.but(**dials)).has_answer:
            yield (
                setting,
                name_of(setting),
                Counter(traffic(setting.model, setting.solution.policy)),
            )


def leaving(moves, state):
    return sum(number for (source, _), number in moves.items() if source == state)


@pytest.mark.parametrize(
    ("key", "dials", "name"),
    [
        ("cliff", {}, "takes the long way round to +10"),
        ("cliff", {"slip": 0}, "hugs the cliff to +10"),
        ("cliff", {"gamma": 0.5}, "goes the long way round to settle for +1"),
        ("cliff", {"step_cost": 2}, "settles for +1"),
        ("cliff", {"step_cost": 5}, "jumps off the cliff"),
        ("cliff", {"slip": 0.8}, "lets slips carry it to +10"),
        ("cliff", {"step_cost": -5}, "tends to keep away from the prizes and the cliff"),
        ("volcano", {}, "braves the lava for the fine view, +20"),
        ("volcano", {"slip": 0.3}, "settles for the dull view, +2"),
        ("four_by_three", {}, "goes round the top to +1"),
        ("four_by_three", {"step_cost": 1}, "cuts past −1 to +1"),
        ("four_by_three", {"step_cost": 2}, "gives up and steps into −1"),
        ("corners", {}, "heads for the top corner"),
        ("frozen_lake", {}, "lets the ice slide it to the goal"),
        ("frozen_lake", {"slip": 0.7, "gamma": 0.5}, "most often falls into a hole"),
        ("frozen_lake", {"slip": 0.2, "step_cost": 1}, "jumps into a hole"),
        ("frozen_lake", {"slip": 0}, "walks between the holes to the goal"),
        ("teleports", {"slip": 0.2}, "takes teleport A more often than B"),
        ("teleports", {"gamma": 0.5}, "keeps to teleport B"),
        ("cliff_walking", {}, "walks along the edge"),
        ("gambler", {}, "bets boldly and usually goes broke"),
        ("gambler", {"heads": 0.55}, "bets timidly and usually wins"),
        ("forest", {}, "lets the forest grow old"),
        ("forest", {"fire": 0.8}, "cuts the forest young, at age 1"),
        ("inventory", {}, "sells out, then orders 3"),
        ("racecar", {"fast_pays": 0, "breakdown": -20}, "speeds until it overheats"),
        ("racecar", {"fast_pays": 0, "breakdown": -10.5}, "always drives slowly"),
        ("dice", {}, "stays at the table"),
    ],
)
def test_the_built_in_worlds(key, dials, name):
    assert named(WORLDS[key], **dials) == name


@pytest.mark.parametrize(
    ("key", "top", "bottom", "by_top", "by_bottom"),
    [
        ("cliff", ("r1c2", "r1c3"), ("r4c2", "r4c3"), "long way round", "hugs"),
        ("four_by_three", ("r1c2", "r1c3"), ("r3c2", "r3c3"), "round the top", "cuts past"),
    ],
)
def test_the_way_that_is_named_carries_more_traffic(key, top, bottom, by_top, by_bottom):
    seen = set()
    for _, name, moves in anywhere(key, 200):
        above, below = (moves[move] - moves[move[::-1]] for move in (top, bottom))
        if by_top in name or by_bottom in name:
            assert (above > below) == (by_top in name)
            seen.add(by_top in name)
    assert seen == {True, False}


def test_the_teleport_that_is_named_first_is_used_most():
    for _, name, moves in anywhere("teleports"):
        uses = [(moves["r1c2", "r5c2"], "A"), (moves["r1c4", "r3c4"], "B")]
        (fewer, other), (more, busier) = sorted(uses)
        if not more:
            assert name == "keeps away from both teleports"
        elif more > 9 * fewer:
            assert name == f"keeps to teleport {busier}"
        else:
            assert name == f"takes teleport {busier} more often than {other}"


def test_the_shop_orders_as_its_name_says():
    for setting, name, moves in anywhere("inventory"):
        orders = [int(order[-1]) for order in setting.solution.policy_by_name.values()]
        made = {
            s: s + order for s, order in enumerate(orders) if order and leaving(moves, f"stock {s}")
        }
        if not made:
            assert (name, list(moves)) == ("leaves the shelf empty", [("stock 0", "stock 0")])
        elif max(made):
            assert name == f"refills to {made[0]} when down to {max(made)}"
            assert made == dict.fromkeys(range(max(made) + 1), made[0])
        else:
            assert name == f"sells out, then orders {made[0]}"


def test_the_gambler_bets_as_its_name_says():
    for setting, name, moves in anywhere("gambler", 15):
        bets = Counter()
        for (before, after), number in moves.items():
            capital, stake = int(before[8:]), abs(int(after[8:]) - int(before[8:]))
            most = min(capital, 100 - capital)
            bets["boldly"] += number * (stake == most > 1)
            bets["timidly"] += number * (stake == 1 < most)
        assert all((how in name) == (2 * bets[how] > moves.total()) for how in bets)
        assert ("wins" in name) == (optimal_outcomes(setting).chances["capital 100"] > 0.5)


@pytest.mark.parametrize("terminals", ["entry", "entry_and_step", "exit"])
@pytest.mark.parametrize(
    ("text", "dials", "name"),
    [
        (CLIFF, {}, "takes the long way round to +10"),
        (CLIFF, {"slip": 0}, "passes close to danger on its way to +10"),
        (CLIFF, {"step_cost": 9}, "steps into −10 on purpose"),
        ("-1 -1 -1 -1 -1\nS . . . +9\n-1 -1 -1 -1 -1", {"slip": 0.3}, "most often falls into −1"),
        ("S . +1 # +5", {}, "heads for +1"),
        ("S . -1", {"step_cost": 1}, "heads for −1"),
        ("S . -1", {}, "tends to stay on the board for ever"),
        ("S . +3>S .", {}, "keeps coming back to r1c3"),
        ("S . +3>S +1", {}, "keeps coming back to r1c3"),
        ("+1 S -1\n. . .", {"slip": 0}, "heads for +1"),
    ],
)
def test_a_readers_map(text, dials, name, terminals):
    assert named(map_world(pack_map(read_map(f"{text}\nterminals: {terminals}"))), **dials) == name


WEAR = [("new", "run", "new", 0.8, 5), ("new", "run", "worn", 0.2, 5), ("new", "mend", "new", 1, 0)]
WEAR += [("worn", "run", "worn", 1, 1), ("worn", "mend", "new", 1, -2)]
TOSS = [("in", "toss", "heads", 0.5, 1), ("in", "toss", "tails", 0.5, 1)]
RING = [(s, f"go {s}", (s + 1) % 4, 1, 1) for s in range(4)] + [
    (s, "rest", s, 1, 0) for s in range(4)
]


@pytest.mark.parametrize(
    ("rows", "gamma", "name"),
    [
        (WEAR, 0.9, "mostly chooses “run”, sometimes “mend”, in the long run"),
        (WEAR, 0.1, "always chooses “run”, in the long run"),
        (
            [*WEAR, ("worn", "sell", "sold", 1, 99)],
            0.9,
            "mostly chooses “run”, sometimes “sell”, and most often ends at sold",
        ),
        ([*WEAR, ("worn", "sell", "sold", 1, 0)], 0.1, "always chooses “run”, and may never end"),
        (TOSS, 0.9, "ends equally often at heads and tails"),
        ([("in", "go", "out", 1, 0)], 0.9, "has no choice to make, and most often ends at out"),
        (RING, 0.9, "mixes many actions, in the long run"),
        (
            [("a", "<b>", "a", 1, 1), ("a", "{x}", "a", 1, 0)],
            0.9,
            "always chooses “&lt;b&gt;”, in the long run",
        ),
    ],
)
def test_a_readers_table(rows, gamma, name):
    assert named(table_world(pack_table(MDP.from_rows(rows))), gamma=gamma) == name


def test_a_table_of_cells_is_named_by_its_way():
    names = {slip: named(table_world(pack_table(read_map(CLIFF).model(slip)))) for slip in (0, 0.2)}
    assert names == {0: "takes a short way to r3c6", 0.2: "takes the long way round to r3c6"}


def test_policies_that_end_and_policies_that_do_not_share_a_batch():
    usual = Setting.default(map_world(pack_map(read_map("S . . +1\n. +3>S . -1"))))
    variants = [{"slip": slip, "step_cost": cost} for slip in (0, 0.3) for cost in (-9, 0, 2, 9)]
    found = [each.behaviour for each in BatchSolver(usual).solve(variants)]
    assert found == [optimal_behaviour(usual.but(**variant)) for variant in variants]
    assert {bool(each.endings) for each in found} == {True, False}
