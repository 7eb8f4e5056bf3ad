"""Random models, solved here and by a linear program that shares no code with the solver."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linprog

from mdp_core import (
    MDP,
    UnboundedError,
    endings,
    evaluate_by_sweeps,
    evaluate_policy,
    policy_iteration,
    read_map,
    simulate,
    solve,
    sweep,
    uniform_policy,
    value_iteration,
)


def linear_program(rows, states, gamma, floor=None):
    """The smallest V with V(s) >= r + gamma P V for every action; None if there is none."""
    index = {state: i for i, state in enumerate(states)}
    pairs = {pair: k for k, pair in enumerate(dict.fromkeys(row[:2] for row in rows))}
    matrix, bound = sparse.lil_array((len(pairs), len(states))), np.zeros(len(pairs))
    for (state, _), k in pairs.items():
        matrix[k, index[state]] = -1
    for state, action, next_state, probability, reward in rows:
        matrix[pairs[state, action], index[next_state]] += gamma * probability
        bound[pairs[state, action]] -= probability * reward
    live = {state for state, _ in pairs}
    limits = [(floor, None) if state in live else (0, 0) for state in states]
    return linprog(np.ones(len(states)), matrix.tocsr(), bound, bounds=limits).x


@st.composite
def tables(draw, rewards=(-2, -1, 0, 1, 2), always_ends=False):
    """Few distinct numbers, so that ties and loops that pay nothing are common."""
    size, rows = draw(st.integers(1, 5)), []
    for state in range(size):
        for action in range(draw(st.integers(1, 3))):
            targets = draw(st.lists(st.integers(0, size), min_size=1, max_size=3))
            targets += [size] * always_ends
            reward = draw(st.sampled_from(rewards))
            rows += [(state, action, target, 1 / len(targets), reward) for target in targets]
    return rows


def check_all_solvers(rows, gamma, floor=None):
    model = MDP.from_rows(rows)
    expected = linear_program(rows, model.states, gamma, floor)
    if expected is None:
        with pytest.raises(UnboundedError):
            solve(model, gamma)
        return
    results = (
        solve(model, gamma),
        policy_iteration(model, gamma),
        value_iteration(model, gamma, 1e-10),
    )
    for result in results:
        assert result.values == pytest.approx(expected, abs=1e-6)
        assert evaluate_policy(model, gamma, result.policy) == pytest.approx(expected, abs=1e-6)
    if (
        gamma < 1 and model.size < 10
    ):  # In larger models, true gaps get below the program's accuracy.
        gap = expected[model.pair_state] - results[0].q
        assert results[0].best[gap < 1e-13].all()
        assert not results[0].best[gap > 1e-7].any()


@given(tables(), st.sampled_from([0, 0.1, 0.5, 0.9, 0.99]))
def test_discounted(rows, gamma):
    check_all_solvers(rows, gamma)


@given(tables(always_ends=True))
def test_undiscounted_and_sure_to_end(rows):
    check_all_solvers(rows, 1)


@given(tables(rewards=(0, 0, 0, 1)))
def test_undiscounted_with_loops_that_pay_nothing_or_pay_for_ever(rows):
    check_all_solvers(rows, 1, floor=0)


@given(tables(rewards=(-2, -1, 0, 0, 0, 1)))
def test_undiscounted_with_mixed_signs_is_the_best_of_all_policies(rows):
    model = MDP.from_rows(rows)
    choices = [model.pairs(state) or [-1] for state in range(model.size)]
    totals = np.array([evaluate_policy(model, 1, np.array(p)) for p in itertools.product(*choices)])
    best = np.where(np.isnan(totals), -np.inf, totals).max(axis=0)
    try:
        result = solve(model, 1)
    except UnboundedError:
        assert np.isnan(totals).any() or not np.isfinite(best).all()
    else:
        assert result.values == pytest.approx(best, abs=1e-9)
        assert evaluate_policy(model, 1, result.policy) == pytest.approx(best, abs=1e-9)


@given(tables(always_ends=True), st.sampled_from([0, 0.9, 1]))
def test_three_ways_to_evaluate_a_random_policy(rows, gamma):
    model = MDP.from_rows(rows)
    policy = uniform_policy(model)
    exact = evaluate_policy(model, gamma, policy)
    assert evaluate_by_sweeps(model, gamma, policy, 1e-10).values == pytest.approx(exact, abs=1e-7)
    played = simulate(model, gamma, policy, 4000, seed=1)
    assert abs(played.returns.mean() - exact[0]) <= 5 * played.returns.std() / 4000**0.5 + 1e-9
    assert played.steps.mean() == pytest.approx(endings(model, policy).mean_steps, rel=0.1)


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99, 1])
def test_a_large_grid(gamma):
    cells = np.random.default_rng(0).choice(
        [".", "#", "-5", "~-1"], (18, 18), p=[0.85, 0.05, 0.05, 0.05]
    )
    cells[0, 0], cells[-1, -1] = "S", "9"
    model = read_map("\n".join(map(" ".join, cells))).model(0.2, 0.05)
    check_all_solvers(list(model.rows()), gamma)


@pytest.mark.parametrize("gamma", [0.9, 0.9999, 1])
def test_a_large_tangled_model_satisfies_the_bellman_equation(gamma):
    rng, size = np.random.default_rng(0), 3000
    rows = [
        (state, action, int(target), 0.2, rng.normal())
        for state in range(size)
        for action in range(3)
        for target in [*rng.integers(size, size=4), size if state % 10 == 0 else state - state % 10]
    ]
    result = solve(MDP.from_rows(rows), gamma)
    assert result.exact.q.reshape(-1, 3).max(axis=1) == pytest.approx(result.exact.values[:-1])
    assert result.values == pytest.approx(result.exact.values, abs=1e-6)
    assert policy_iteration(result.model, gamma).values == pytest.approx(result.values, abs=1e-6)


def test_tiny_values_are_not_ties():
    model = read_map("S" + " ." * 150 + " +1").model(0.2)
    assert {tuple(best) for best in solve(model, 0.1).best_actions.values()} == {("right",), ()}


def test_a_sweep_agrees_with_solving_one_by_one():
    grid = read_map(". . . +1\n. # . -1\nS . . .")
    models = [grid.model(slip, cost) for slip in (0, 0.3, 1) for cost in (0, 0.1, -0.1)]
    gammas = [0, 0.5, 1, 0.9]
    swept = sweep(models, gammas)
    for (g, gamma), (m, model) in itertools.product(enumerate(gammas), enumerate(models)):
        try:
            alone = solve(model, gamma)
        except UnboundedError:
            assert np.isnan(swept.values[g, m]).all()
            continue
        assert swept.values[g, m] == pytest.approx(alone.values)
        assert (swept.policy[g, m] == alone.policy).all()
        assert swept.endings[g, m] == pytest.approx(endings(model, alone.policy).probability)
