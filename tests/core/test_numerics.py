"""The promise of `solve`, and each method behind it, against something that shares no code."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from benchmarks.models import random_grid, random_model
from mdp_core import (
    MDP,
    NotConvergedError,
    UnboundedError,
    evaluate_policy,
    policy_iteration,
    read_map,
    solve,
    sweep,
    time_limit,
    value_iteration,
)
from mdp_core.numerics import large, linear, policy_guesses, rounds
from mdp_core.solver import solve_exactly
from mdp_ui.worlds.builtin.gambler import GAMBLER
from tests.core.test_against_linear_program import linear_program
from tests.exact import best_values, table_of


def assert_keeps_promise(rows, gamma):
    model, expected = MDP.from_rows(rows), list(map(float, best_values(table_of(rows), gamma)))
    assert solve(model, gamma).values[model.live] == pytest.approx(expected, rel=1e-6, abs=1e-6)


@st.composite
def near_ties(draw, leak=0.0):
    size, scale, rows = draw(st.integers(1, 3)), draw(st.sampled_from([1, -1, 1e-3, 1e9])), []
    for state, action in itertools.product(range(size), range(2)):
        reward = scale * (1 + draw(st.sampled_from([0, 1e-9, 3e-6, 9e-6, 1e-4, 1, -1])))
        targets = draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=3))
        rows += [(state, action, t, (1 - leak) / len(targets), reward) for t in targets]
        rows += [(state, action, "end", leak, reward)] if leak else []
    return rows


@given(near_ties(), st.sampled_from([0.5, 0.99, *(1 - 10.0**-k for k in (3, 4, 6, 8, 10, 12))]))
def test_near_ties_at_any_discount(rows, gamma):
    assert_keeps_promise(rows, gamma)


@given(st.sampled_from([1e-3, 1e-6, 1e-9, 1e-12]).flatmap(near_ties))
def test_near_ties_in_long_episodes(rows):
    assert_keeps_promise(rows, 1)


@pytest.mark.parametrize("solver", [solve, policy_iteration])
@pytest.mark.parametrize("gamma", [0.999999, 1 - 1e-10])
def test_a_near_tie_is_no_tie(solver, gamma):
    result = solver(
        MDP.from_rows([("A", "low", "A", 1, 1), ("A", "high", "A", 1, 1.000009)]), gamma
    )
    assert result.values[0] == pytest.approx(1.000009 / (1 - gamma), rel=1e-9)
    assert result.best_actions["A"] == ["high"]


@pytest.mark.parametrize("gamma", [0.5, 0.999999, 1])
def test_a_tie_that_only_rounding_breaks_is_a_tie(gamma):
    rows = [("s", "a", "x", 1, 0), ("s", "b", "y", 1, 0), ("x", "go", "end", 1, 0.1 + 0.2)]
    result = solve(MDP.from_rows([*rows, ("y", "go", "end", 1, 0.3)]), gamma)
    assert result.best_actions["s"] == ["a", "b"]


@pytest.mark.parametrize("gamma", [0.5, 1])
@pytest.mark.parametrize("gain", [5, 0.001, -5])
def test_huge_rewards_that_cancel(gamma, gain):
    rows = [("a", "pass", "end", 1, 0), ("a", "borrow", "b", 1, 1e12)]
    assert_keeps_promise([*rows, ("b", "repay", "end", 1, (gain - 1e12) / gamma)], gamma)


@pytest.mark.parametrize("gamma", [1 - 1e-12, 1 - 1e-15, 1])
def test_time_spent_where_nothing_more_is_paid_does_not_count(gamma):
    drift = [(s, "go", max(s + d, 0), p, 0) for s in range(60) for d, p in ((1, 0.2), (-1, 0.8))]
    model = MDP.from_rows([("a", "go", 0, 1, 3), *drift])
    assert solve(model, gamma).values.tolist() == [3] + [0] * 61


def chain(length, back=0.0, quit=0.0):
    for s in range(length):
        yield s, "quit", "end", 1, quit
        yield s, "wait", s, 1, 0
        yield s, "on", s + 1, 1 - back, s == length - 1
        yield s, "on", max(s - 1, 0), back, 0


@pytest.fixture
def evaluations(monkeypatch):
    """Counts the linear solves, which is what crawling consists of."""
    made, evaluate = [], rounds.policy_values
    monkeypatch.setattr(rounds, "policy_values", lambda *given: made.append(1) or evaluate(*given))
    return made


@pytest.mark.parametrize(
    "rows",
    [chain(12_000), chain(12_000, 0.1, 0.5), [*chain(12_000), ("decoy", "go", "end", 1, 5)]],
    ids=["plain", "slippery", "a larger reward elsewhere"],
)
def test_a_long_chain_takes_few_rounds(rows, evaluations):
    result = solve(MDP.from_rows(rows), 1)
    assert result.values[:12_000] == pytest.approx(1)
    assert result.best_actions[0] == ["on"]
    assert len(evaluations) < 30


@pytest.mark.parametrize("solver", [solve, policy_iteration])
@pytest.mark.parametrize("rungs", [45, 400])
def test_a_ladder_whose_likeliest_way_up_is_slow(solver, rungs):
    moves = [("risky", 1, 0.6), ("risky", -rungs, 0.4), ("safe", 1, 0.5), ("safe", 0, 0.5)]
    rows = [(s, a, max(s + d, 0), p, -1) for s in range(rungs) for a, d, p in moves]
    assert solver(MDP.from_rows(rows), 1).values[0] == pytest.approx(1 / 3 - 2 * rungs)


@pytest.mark.parametrize("solver", [solve, policy_iteration])
def test_a_shortest_way_that_is_too_slow_to_evaluate(solver):
    rows = [(s, "climb", max(s + d, 0), p, -1) for s in range(70) for d, p in ((1, 0.2), (-1, 0.8))]
    rows += [(s, "road", 100, 1, -1) for s in range(70)]
    rows += [(s, "road", s + 1, 1, -1) for s in range(100, 200)]
    model = MDP.from_rows(rows)
    assert solver(model, 1).values == pytest.approx(linear_program(rows, model.states, 1))


def ring(size, stray=0.001, actions=1):
    rng = np.random.default_rng(0)
    for s, action in itertools.product(range(size), range(actions)):
        reward = rng.normal()
        yield s, action, (s + 1 + action) % size, 1 - 3 * stray, reward
        yield from ((s, action, int(t), stray, reward) for t in rng.integers(size, size=3))


def by_plain_sweeps(model, gamma):
    rows, values = list(model.rows()), np.zeros(model.size)
    pairs = {pair: k for k, pair in enumerate(dict.fromkeys(row[:2] for row in rows))}
    pair, target = np.array([(pairs[row[:2]], model.index[row[2]]) for row in rows]).T
    chance, reward = np.array([row[3:] for row in rows]).T
    owner = np.array([model.index[state] for state, _ in pairs])
    for _ in range(int(np.log(1e-11) / np.log(gamma))):
        q = np.bincount(pair, chance * (reward + gamma * values[target]))
        values[owner] = -np.inf
        np.maximum.at(values, owner, q)
    return values


@pytest.mark.slow
def test_a_large_ring_that_mixes_slowly():
    model = MDP.from_rows(ring(10_000))
    expected = by_plain_sweeps(model, 0.99)
    assert solve(model, 0.99).values == pytest.approx(expected, abs=1e-6)
    assert solve(model, 0.99).exact.values == pytest.approx(expected, abs=1e-8)


def maze(seed, cost):
    kinds = [".", "#", "-5", "~+0.1"]
    cells = np.random.default_rng(seed).choice(kinds, (6, 60), p=[0.85, 0.1, 0.03, 0.02])
    cells[0, 0], cells[-1, -1] = "S", "9"
    return read_map("\n".join(map(" ".join, cells))).model(0.2, cost)


@pytest.mark.parametrize("gamma", [0.1, 0.9, 0.99])
@pytest.mark.parametrize(("seed", "cost"), [(0, 0), (1, 0.3), (2, -0.05)])
def test_each_way_to_approach_a_large_model_is_within_its_own_bound(gamma, seed, cost):
    model = maze(seed, cost)
    expected, steps = by_plain_sweeps(model, gamma), large.steps_to_best_reward(model)
    assert steps.max() >= large.LONG  # So `solve` orders its sweeps here.
    assert solve(model, gamma).values == pytest.approx(expected, abs=1e-6)
    for accuracy in (1e-2, 1e-6):
        for values, bound in (
            large.OrderedSweeps(model, gamma, steps).until(accuracy),
            large.modified_policy_iteration(model, gamma, accuracy),
        ):
            assert np.abs(values - expected).max() - 1e-9 <= bound <= accuracy


@pytest.mark.parametrize("gamma", [0.9, 0.99999, 1])
def test_looking_ahead_and_the_linear_program_each_reach_the_optimum(gamma):
    model = maze(3, 0.2)
    expected = linear_program(list(model.rows()), model.states, gamma)
    assert rounds.iterate_policies(model, gamma).values == pytest.approx(expected, abs=1e-5)
    policy = policy_guesses.by_linear_program(model, gamma, seconds=60)
    assert evaluate_policy(model, gamma, policy) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("stray", [0.001, 0.03, 0.25])
def test_each_linear_method_agrees_with_a_dense_solve(stray):
    links = sparse.csr_array(0.95 * MDP.from_rows(ring(100, stray)).transition)
    b = np.random.default_rng(0).normal(size=100)
    expected = pytest.approx(np.linalg.solve(np.eye(100) - links.toarray(), b), abs=1e-10)
    tangled, entries = linear.IterativeSolver(links, work=1e9), links.tocoo()
    answers = [method(b) for method in tangled.methods]
    assert answers[0] is not None or stray < 0.25  # Unguided, it gives up on a slow chain.
    assert all(answer == expected for answer in answers[answers[0] is None :])
    assert linear.solve_dense(*entries.coords, entries.data, 1, b[:, None])[:, 0] == expected


def test_a_factorisation_is_not_begun_if_it_would_overrun_the_time_limit():
    links = sparse.csr_array(0.9 * MDP.from_rows(ring(50)).transition)
    with time_limit(10), pytest.raises(NotConvergedError, match="more time"):
        linear.IterativeSolver(links, linear.AFFORDABLE_FACTORS).by_factors(np.ones(50))


@pytest.mark.parametrize("slip", [0.05, 0.2, 2 / 3])
@pytest.mark.parametrize("seed", [0, 1, 5, 8])
def test_a_lake_whose_best_policy_is_very_patient(seed, slip):
    cells = np.random.default_rng(seed).choice(["F", "H"], (20, 20), p=[0.88, 0.12])
    cells[0, 0], cells[-1, -1] = "S", "G"
    model = read_map("\n".join(map("".join, cells))).model(slip)
    result = solve(model, 1)
    expected = linear_program(list(model.rows()), model.states, 1, floor=0)
    assert result.values == pytest.approx(expected, abs=1e-5)
    assert evaluate_policy(model, 1, result.policy) == pytest.approx(result.values, abs=1e-6)


@pytest.mark.parametrize("heads", [0.56, 0.7, 0.95])
def test_timid_play_stays_among_the_best_where_its_lead_is_too_small_to_see(heads):
    best = solve(GAMBLER.build(heads), 1).best_actions
    assert all("stake 1" in best[f"capital {capital}"] for capital in range(1, 100))


def test_a_sweeps_tie_break_does_not_depend_on_the_other_models():
    models = list(map(read_map("SFFF\nFHFH\nFFFH\nHFFG").model, (0.001, 0.02, 0.51)))
    assert sweep(models, [1]).best[0].tolist() == [solve(each, 1).best.tolist() for each in models]


def test_a_large_model_that_ends_too_slowly_for_floats_is_refused():
    rows = [*ring(3000), (0, 1, "end", 1, 0)]
    with pytest.raises(NotConvergedError, match="last so long"):
        evaluate_policy(MDP.from_rows(rows), 1 - 1e-15, [0] * 3000)


def test_a_tiny_endless_gain_beside_huge_values_is_unbounded():
    rows = [("A", "go", "B", 1, 1), ("B", "go", "A", 1 - 1e-9, 1), ("B", "go", "end", 1e-9, 1)]
    with pytest.raises(UnboundedError):
        solve(MDP.from_rows([*rows, ("B", "idle", "B", 1, 1e-6)]), 1)


def test_value_iteration_begins_where_it_is_told_to_or_says_why_not():
    model = MDP.from_rows([("a", "rest", "a", 1, 0), ("a", "leave", "end", 1, 2)])
    assert value_iteration(model, 1, initial=1).history[:, 0].tolist() == [1, 2, 2]
    with pytest.raises(NotConvergedError, match="sweeps from 100 never reach the value of state a"):
        value_iteration(model, 1, initial=100)


def open_field(height, width, right="+10", left="."):
    rows = [["."] * width for _ in range(height)]
    rows[0][width // 2], rows[-1][-1], rows[-1][0] = "S", right, left
    return read_map("\n".join(map(" ".join, rows)))


@pytest.mark.parametrize("gamma", [0.3, 0.9, 0.99])
@pytest.mark.parametrize(
    "model",
    [
        open_field(30, 31).model(0.2, 0.04),
        open_field(30, 31).model(0, 0),
        open_field(45, 21, "+10", "+10").model(0.2, 0),
        open_field(45, 21, "+10", "-10").model(1, 0),
        open_field(30, 31, "-10").model(0.2, 0),
        random_grid(40).model(0.2, 0),
        random_model(500),
        MDP.from_rows(
            (s, a, (s + 1) % 300, 1, s % 2 + 1e-9 * a * (s % 3)) for s in range(300) for a in (0, 1)
        ),
    ],
)
def test_the_best_actions_of_a_large_model_are_those_of_a_linear_solve(model, gamma):
    found = pickle.loads(pickle.dumps(solve(model, gamma)))
    exact = solve_exactly(model, gamma)
    assert found.best_actions == exact.best_actions
    assert found.exact.values == pytest.approx(exact.values, rel=1e-9, abs=1e-13)
