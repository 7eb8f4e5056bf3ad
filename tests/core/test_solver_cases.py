"""Models on which published solvers have gone wrong."""

import json
import time
from pathlib import Path

import numpy as np
import pytest

from mdp_core import (
    MDP,
    MDPError,
    NotConvergedError,
    UnboundedError,
    endings,
    evaluate_policy,
    first_actions,
    policy_iteration,
    read_map,
    solve,
    time_limit,
    value_iteration,
)
from mdp_core.errors import time_left

CASES = json.loads((Path(__file__).parents[1] / "data/solver-cases.json").read_text())
SOLVERS = [solve, policy_iteration, lambda model, gamma: value_iteration(model, gamma, tol=1e-10)]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, solver):
    if "expect_error" in case:
        with pytest.raises(MDPError, match=case["expect_error"].partition(":")[0]):
            solver(MDP.from_rows(case["rows"]), case["gamma"])
        return
    model = MDP.from_rows(case["rows"])
    result = solver(model, case["gamma"])
    assert dict(zip(model.states, result.values, strict=True)) == pytest.approx(case["expect"])
    for state, actions in case.get("optimal_actions", {}).items():
        assert result.best_actions[state] == actions


@pytest.mark.parametrize("gamma", [0.9, pytest.param(0.99999, marks=pytest.mark.slow), 1])
def test_long_chain_stays_sparse(gamma):
    size = 100_000
    model = MDP.from_rows((s, "go", s + 1, 1, -1) for s in range(size))
    left = size - np.arange(size + 1)
    expected = -left if gamma == 1 else -(1 - gamma**left) / (1 - gamma)
    np.testing.assert_allclose(solve(model, gamma).values, expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_resting_for_ever_can_be_best(solver):
    model = MDP.from_rows([("a", "leave", "end", 1, -1), ("a", "rest", "a", 1, 0)])
    result = solver(model, 1)
    assert result.values[0] == 0
    assert result.best_actions["a"] == ["rest"]


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_reward_that_must_be_paid_back_is_not_counted(solver):
    rows = [("a", "rest", "a", 1, 0), ("a", "borrow", "b", 1, 1), ("b", "repay", "end", 1, -2)]
    assert solver(MDP.from_rows(rows), 1).values == pytest.approx([0, -2, 0])


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    "rows",
    [
        [("a", "go", "b", 1, 1), ("b", "go", "a", 1, -1)],
        [("a", "go", "b", 1, 1), ("b", "go", "a", 1, -1), ("a", "leave", "end", 1, -5)],
        [("a", "go", "a", 1, -1)],
        [("a", "leave", "end", 1, 100), ("a", "go", "a", 1, 0.001)],
    ],
)
def test_totals_without_a_finite_limit_name_a_state(rows, solver):
    with pytest.raises(UnboundedError, match="state a"):
        solver(MDP.from_rows(rows), 1)


def test_a_policy_that_never_ends_has_a_value_not_an_exception():
    rows = [
        *[("up", "go", "up", 1, 1), ("down", "go", "down", 1, -1), ("idle", "go", "idle", 1, 0)],
        *[("a", "go", "b", 1, 1), ("b", "go", "a", 1, -1), ("c", "go", "idle", 1, 7)],
        *[("d", "go", "e", 1, 1), ("e", "go", "d", 1, -3)],
    ]
    model = MDP.from_rows(rows)
    np.testing.assert_array_equal(
        evaluate_policy(model, 1, first_actions(model)),
        [np.inf, -np.inf, 0, np.nan, np.nan, 7, -np.inf, -np.inf],
    )


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("gamma", [-0.1, 1.1, float("nan")])
def test_bad_discounts_are_refused(solver, gamma):
    with pytest.raises(MDPError, match="between 0 and 1"):
        solver(MDP.from_rows([("a", "go", "end", 1, 1)]), gamma)


def test_an_episode_against_the_drift_ends_at_last():
    rows = [(s, "go", max(s + d, 0), p, 0) for s in range(60) for d, p in ((1, 0.2), (-1, 0.8))]
    model = MDP.from_rows(rows)
    ends = endings(model, first_actions(model))
    # Getting from s to s + 1 takes 5 steps, and four times as long as from s - 1 to s.
    assert (ends.never, ends.mean_steps) == (0, pytest.approx(5 * (4**61 - 184) / 9))


def test_among_ties_at_gamma_1_the_policy_heads_for_the_end():
    model = read_map("S" + " ." * 39 + ("\n" + ". " * 40) * 38 + "\n" + ". " * 39 + "1").model(0.2)
    assert endings(model, solve(model, 1).policy).mean_steps < 120


def test_a_value_of_zero_is_exactly_zero_even_near_gamma_1():
    rows = [("a", "go", "a", 1, 0), ("b", "go", "a", 0.1, 4), ("b", "go", "b", 0.9, 4)]
    assert solve(MDP.from_rows(rows), 0.99).values[0] == 0


def test_tiny_values_are_told_apart_on_a_grid_too_large_for_cheap_factors():
    rows = [["."] * 150 for _ in range(150)]
    rows[0][0], rows[-1][-1] = "S", "1"
    best = solve(read_map("\n".join(map(" ".join, rows))).model(0.2), 0.5).best_actions
    assert best["r1c1"] == ["right", "down"]


def test_waiting_uses_none_of_a_time_limit():
    with time_limit(0.3):
        time.sleep(0.4)
        assert time_left() > 0.2


def test_a_cap_never_passes_for_convergence():
    model = MDP.from_rows([("a", "go", "a", 1, 1)])
    with time_limit(0), pytest.raises(NotConvergedError, match="more time"):
        value_iteration(model, 0.9)
    with pytest.raises(NotConvergedError, match="too slowly"):
        value_iteration(MDP.from_rows([("a", "go", "a", 1, 1e-7)]), 1 - 1e-12)
