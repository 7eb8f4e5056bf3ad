"""Time limits and long-run averages, against every policy tried in turn on dense matrices."""

import numpy as np
import pytest
from hypothesis import given

from mdp_core import MDP, evaluate_average, finite_horizon, long_run_average, read_map, solve
from tests.core.test_against_linear_program import tables
from tests.exact import policies
from tests.independent import Plain


def gain_and_bias(plain, policy):
    """A chain that stands still half of the time has the same limit, and no period."""
    chain, one = plain.chain(policy), np.eye(len(plain.states))
    reward = [plain.rewards[plain.row[s, policy[s]]] if s in policy else 0 for s in plain.states]
    limit = (chain + one) / 2
    for _ in range(24):
        limit = limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    return limit @ reward, (np.linalg.inv(one - chain + limit) - limit) @ reward


@given(tables())
def test_the_gain_and_the_bias_are_the_best_of_any_policy(rows):
    model = MDP.from_rows(rows)
    plain, found = Plain(model, 1), long_run_average(model)
    tried = [gain_and_bias(plain, policy) for policy in policies(model.to_dict())]
    best = np.max([gain for gain, _ in tried], axis=0)
    assert found.values == pytest.approx(best, abs=1e-9)
    biases = [bias for gain, bias in tried if np.allclose(gain, best)]
    assert found.bias == pytest.approx(np.max(biases, axis=0), abs=1e-9)
    for policy in policies(found.best_actions):
        assert evaluate_average(model, policy) == pytest.approx(best, abs=1e-9)


@given(tables())
def test_a_time_limit_is_so_many_rounds(rows):
    model = MDP.from_rows(rows)
    plain, found = Plain(model, 1), finite_horizon(model, 1, 6)
    rounds = plain.rounds(6)
    for left, stage in [*found.stages.items(), (6, found)]:
        assert stage.values == pytest.approx(rounds[left])
        assert stage.best.tolist() == plain.greedy(rounds[left - 1], 1e-9).tolist()


def test_a_long_cycle_and_a_rare_way_out():
    cycle = [(s, "on", (s + 1) % 5000, 1, 5000 * (s == 0)) for s in range(5000)]
    leak = [(0, "grab", 1, 1 - 1e-7, 9000), (0, "grab", "out", 1e-7, 0)]
    found = long_run_average(MDP.from_rows(cycle + leak))
    assert found.values[:-1] == pytest.approx(1)
    assert found.best_actions[0] == ["on"]


def test_a_queue_whose_first_state_is_hardly_ever_seen():
    rows = [
        (s, "wait", min(max(s + step, 0), 999), chance, s)
        for s in range(1000)
        for step, chance in ((1, 0.75), (-1, 0.25))
    ]
    assert long_run_average(MDP.from_rows(rows)).values == pytest.approx(998.5)


@pytest.mark.parametrize(("prize", "step_cost"), [(5, 0), (5, 1), (5, -1), (-5, 0)])
def test_a_large_map_agrees_with_a_patient_discount(prize, step_cost):
    model = read_map("S" + " ." * 24 + ("\n" + " ." * 25) * 23 + "\n" + ". " * 24 + str(prize))
    model = model.model(0.2, step_cost)
    scaled = 1e-8 * solve(model, 1 - 1e-8).values
    assert long_run_average(model).values == pytest.approx(scaled, abs=1e-5)


def test_a_rare_way_into_a_poorer_loop_is_avoided():
    rows = [
        *[("a", "safe", "a", 0.999, 1), ("a", "safe", "b", 0.001, 1)],
        *[("b", "back", "a", 0.01, 1), ("b", "back", "b", 0.99, 1)],
        *[("a", "risky", "a", 0.999999, 2), ("a", "risky", "dead", 0.000001, 0)],
        ("dead", "idle", "dead", 1, 0.5),
    ]
    found = long_run_average(MDP.from_rows(rows))
    assert (found.values.tolist(), found.best_actions["a"]) == ([1, 1, 0.5], ["safe"])


def test_of_two_ways_into_one_loop_the_one_that_collects_more_is_best():
    rows = [("a", "x", "a", 0.999, 2), ("a", "x", "d", 0.001, 0), ("d", "idle", "d", 1, 0.1)]
    rows += [("a", "y", "a", 0.999999, 2), ("a", "y", "d", 0.000001, 0)]
    found = long_run_average(MDP.from_rows(rows))
    assert (found.values.tolist(), found.best_actions["a"]) == ([0.1, 0.1], ["y"])


@pytest.mark.parametrize("size", [1, 40])
def test_loops_that_gain_alike_tie(size):
    rows = [("s", "left", "a", 1, 0), ("s", "right", "b", 1, 0), ("a", "go", "a", 1, 0.3)]
    rows += [("b", "go", "b", 1 / 3, 0.1 + 0.4), ("b", "go", "b", 2 / 3, 0.2)]
    rows += [(extra, "go", "s", 1, 0) for extra in range(size)]
    assert long_run_average(MDP.from_rows(rows)).best_actions["s"] == ["left", "right"]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_map_that_never_ends_and_has_corners_that_are_hard_to_leave(seed):
    kinds = [".", "#", "~-1", "~-20>S", "~2"]
    cells = np.random.default_rng(seed).choice(kinds, (14, 30), p=[0.76, 0.14, 0.04, 0.05, 0.01])
    cells[0, 0] = "S"
    model = read_map("\n".join(map(" ".join, cells))).model(0.2)
    found = long_run_average(model)
    assert found.values == pytest.approx(1e-10 * solve(model, 1 - 1e-10).values, abs=1e-5)
    assert evaluate_average(model, found.policy) == pytest.approx(found.values, abs=1e-6)


def test_a_policy_that_ends_only_after_ages_gains_nothing():
    rows = [(s, "go", max(s + d, 0), p, 1) for s in range(90) for d, p in ((1, 0.2), (-1, 0.8))]
    assert not evaluate_average(MDP.from_rows(rows), ["go"] * 90).any()
