"""Traffic, against published numbers and against powers of the dense transition matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mdp_core import (
    MDP,
    MDPError,
    NotConvergedError,
    evaluate_policy,
    first_actions,
    long_run_average,
    read_map,
    solve,
    traffic,
    uniform_policy,
)
from mdp_ui.experiments.episode_outcomes import FADING, optimal_outcomes, traffic_of
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.core.test_against_linear_program import tables


def at(key, **dials):
    return Setting.default(WORLDS[key]).but(**dials)


def visits(moves, state):
    return sum(number for (source, _), number in moves.items() if source == state)


def chain(*links):
    model = MDP.from_rows((source, "go", target, chance, 0) for source, target, chance in links)
    return model, first_actions(model)


def test_the_cliff():
    cliff = at("cliff")
    moves = traffic(cliff.model, cliff.solution.policy_by_name)
    assert [visits(moves, cell) for cell in ("r4c1", "r3c1", "r1c1")] == approx([1.176471] * 3)
    assert (moves["r4c1", "r3c1"], moves["r4c1", "r4c2"]) == approx((0.941176, 0.117647), abs=1e-6)
    assert sum(moves.values()) == approx(13.023, abs=1e-3)
    moves = traffic(cliff.model, at("cliff", slip=0).solution.policy)
    assert (moves["r4c1", "r4c2"], moves["r4c1", "r5c1"]) == approx((8 / 9, 1 / 9))
    assert ("r4c1", "r4c1") not in moves


def test_discounted_visits_are_the_dual_of_the_linear_program():
    moves = traffic(at("racecar").model, {"cool": "fast", "warm": "slow"}, gamma=0.9)
    assert (visits(moves, "cool"), visits(moves, "warm")) == approx((5.5, 4.5))


def test_the_machine_of_hillier_and_lieberman():
    wear = {0: {1: 7 / 8, 2: 1 / 16, 3: 1 / 16}, 1: {1: 3 / 4, 2: 1 / 8, 3: 1 / 8}}
    wear[2] = {2: 1 / 2, 3: 1 / 2}
    costs = (0, 1000, 3000)
    rows = [(s, "nothing", t, p, -costs[s]) for s in wear for t, p in wear[s].items()]
    rows += [(2, "overhaul", 1, 1, -4000), *((s, "replace", 0, 1, -6000) for s in (1, 2, 3))]
    model = MDP.from_rows(rows)
    moves = traffic(model, long_run_average(model).policy_by_name)
    assert [21 * visits(moves, state) for state in range(4)] == approx([2, 15, 2, 2])


def by_powers(model, weights, gamma):
    """Add up the powers of P by doubling. A chain that rests half of the time has no period."""
    step, one = np.zeros((model.size, model.size)), np.eye(model.size)
    for state, action, next_state, chance, _ in model.rows():
        step[model.index[state], model.index[next_state]] += (
            weights[model.pair(state, action)] * chance
        )
    total, power, limit = one, gamma * step, (step + np.diag(model.terminal) + one) / 2
    for _ in range(24):
        total, power, limit = total + total @ power, power @ power, limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    may_never_end = gamma == 1 and limit[model.start, model.live].sum() > 1e-9
    return (limit if may_never_end else total)[model.start, :, np.newaxis] * step


@given(tables(), st.sampled_from([0, 0.5, 0.99, 1, 1, 1]), st.booleans())
def test_any_table_under_a_fixed_or_a_random_policy(rows, gamma, is_random):
    model = MDP.from_rows(rows)
    weights = uniform_policy(model)
    if not is_random:
        weights = np.isin(range(model.pair_count), first_actions(model)).astype(float)
    found = np.zeros((model.size, model.size))
    for (source, target), number in traffic(model, model.by_pair(weights), gamma).items():
        assert number > 0
        found[model.index[source], model.index[target]] = number
    assert found == approx(by_powers(model, weights, gamma), abs=1e-8)


def test_each_closed_class_counts_with_the_chance_of_getting_there():
    forks = ("in", "a", 0.5), ("in", "still", 0.2), ("in", "end", 0.3)
    model, policy = chain(*forks, ("a", "b", 1), ("b", "a", 1), ("still", "still", 1))
    expected = {("a", "b"): 0.25, ("b", "a"): 0.25, ("still", "still"): 0.2}
    assert traffic(model, policy) == approx(expected)
    assert traffic(model, policy, start="b") == approx({("a", "b"): 0.5, ("b", "a"): 0.5})
    assert traffic(model, policy, start="end") == {}


def test_rare_events_count_in_full():
    assert traffic(*chain(("a", "a", 1), ("a", "end", 1e-18)))["a", "a"] == approx(1e18)
    moves = traffic(*chain(("a", "a", 1), ("a", "b", 1e-18), ("b", "b", 1), ("b", "a", 3e-18)))
    assert (moves["a", "a"], moves["b", "b"]) == approx((0.75, 0.25))


def test_a_queue_whose_first_state_is_hardly_ever_seen():
    steps = (1, 0.75), (-1, 0.25)
    links = [(s, min(max(s + step, 0), 19_999), p) for s in range(20_000) for step, p in steps]
    moves = traffic(*chain(*links))
    assert (visits(moves, 19_999), visits(moves, 19_998)) == approx((2 / 3, 2 / 9))


def test_a_large_chain_with_no_pattern_is_in_balance():
    targets = np.random.default_rng(0).integers(20_000, size=(20_000, 4)).tolist()
    moves = traffic(*chain(*((s, t, 0.25) for s, row in enumerate(targets) for t in row)))
    leaving, arriving = (
        np.bincount(ends, list(moves.values()), 20_000) for ends in np.transpose(list(moves))
    )
    assert leaving.sum() == approx(1)
    assert leaving == approx(arriving, abs=1e-12)


def test_what_cannot_be_counted_is_refused():
    model = read_map("S" + " ." * 59 + ("\n" + ". " * 60) * 58 + "\n" + ". " * 59 + "+1").model(0.2)
    away = {state: ["up", "left"] for state in model.states}
    with pytest.raises(NotConvergedError):
        traffic(model, away)
    assert sum(traffic(model, away, 0.9).values()) == approx(10)
    with pytest.raises(MDPError, match="between 0 and 1"):
        traffic(model, away, 1.5)


def test_pictures_show_an_episode_or_the_long_run_or_the_way_into_a_loop():
    cliff = at("cliff")
    moves = optimal_outcomes(cliff).traffic
    assert moves @ cliff.model.reward == approx(
        evaluate_policy(cliff.model, 1, cliff.solution.policy)[cliff.model.start]
    )
    forest = at("forest").model
    assert traffic_of(forest, solve(forest, 0.9).policy) @ forest.reward == approx(3.24)
    firm = at("cliff", slip=0).model
    always_up = traffic_of(firm, first_actions(firm))
    assert sorted(always_up[always_up > 0]) == approx(
        [FADING**2, FADING, 1, FADING**3 / (1 - FADING)]
    )
