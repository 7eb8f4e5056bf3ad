"""Policies and results by name, and the plain listings."""

import inspect

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdp_core
from mdp_core import MDP, MDPError, evaluate_policy, listings, policy_by_name, solve
from tests.core.test_against_linear_program import tables

RACECAR = MDP.from_rows(
    [
        ("cool", "slow", "cool", 1, 1),
        ("cool", "fast", "cool", 0.5, 2),
        ("cool", "fast", "warm", 0.5, 2),
        ("warm", "slow", "cool", 0.5, 1),
        ("warm", "slow", "warm", 0.5, 1),
        ("warm", "fast", "overheated", 1, -10),
    ]
)
BEST = {"cool": "fast", "warm": "slow"}
SLOW = {"cool": "slow", "warm": "slow"}


@pytest.mark.parametrize(
    "policy",
    [
        BEST,
        {**BEST, "overheated": None},
        {"cool": {"fast": 1.0, "slow": 0.0}, "warm": ["slow"]},
        solve(RACECAR, 0.9).best_actions,
        ["fast", "slow"],
        ("fast", "slow", None),
        np.array(["fast", "slow"]),
        solve(RACECAR, 0.9).policy,
        solve(RACECAR, 0.9).policy.tolist(),
    ],
)
def test_every_form_of_a_policy(policy):
    assert evaluate_policy(RACECAR, 0.9, policy) == pytest.approx([15.5, 14.5, 0])
    assert policy_by_name(RACECAR, policy) == BEST


def test_a_list_of_numbers_names_actions_where_it_can():
    forest = MDP.from_arrays([np.eye(3), np.eye(3)], [[0, 1], [0, 2], [0, 3]])
    assert evaluate_policy(forest, 0.5, [1, 0, 1]).tolist() == [2, 0, 6]


def test_rows_of_probabilities():
    forest = MDP.from_arrays([np.eye(3), np.eye(3)], [[0, 1], [0, 2], [0, 3]])
    rows = np.array([[1, 0], [0, 1], [0.5, 0.5]])
    for policy in (rows, rows.tolist(), dict(enumerate(rows)), [0, {1: 1}, [0.5, 0.5]]):
        assert evaluate_policy(forest, 0, policy).tolist() == [0, 2, 1.5]


def test_numbers_that_could_mean_two_things_are_refused():
    model = MDP.from_rows([("A", 1, "end", 1, 1), ("A", 0, "end", 1, 10)])
    for policy in (solve(model, 1).policy.tolist(), {"A": [1, 0]}):
        with pytest.raises(MDPError, match="could be actions or"):
            evaluate_policy(model, 1, policy)


def test_a_random_policy_by_name():
    policy = {"cool": {"slow": 0.5, "fast": 0.5}, "warm": {"slow": 0.5, "fast": 0.5}}
    assert policy_by_name(RACECAR, mdp_core.uniform_policy(RACECAR)) == policy
    assert evaluate_policy(RACECAR, 0, policy).tolist() == [1.5, -4.5, 0]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ({"cool": "fast"}, "actions of state warm"),
        ({**BEST, "hot": "slow"}, "no state 'hot'"),
        ({**BEST, "warm": "stop"}, "no action 'stop' in state 'warm'"),
        ({**BEST, "warm": {"slow": 0.5}}, "sum to 1"),
        (["fast"], "lists 1 actions for 3 states"),
        (np.array([1, 0, 0]), "An array holds pairs"),
        (None, "Give the policy as"),
    ],
)
def test_a_faulty_policy_is_explained(policy, message):
    with pytest.raises(MDPError, match=message):
        evaluate_policy(RACECAR, 0.9, policy)


def test_every_function_takes_and_gives_names():
    improved = mdp_core.policy_iteration(RACECAR, 0.9, SLOW)
    assert improved.policies_by_name == [SLOW, BEST]
    assert improved.values_by_name == pytest.approx({"cool": 15.5, "warm": 14.5, "overheated": 0})
    assert improved.q_by_name["warm"] == pytest.approx({"slow": 14.5, "fast": -10})
    assert mdp_core.value_iteration(RACECAR, 0.9).policy_by_name == BEST
    assert mdp_core.q_learning(RACECAR, 0.9, episodes=500).policy_by_name == BEST
    assert mdp_core.sweep([RACECAR] * 2, [0.9]).policy_by_name(0, 1) == BEST
    assert mdp_core.evaluate_by_sweeps(RACECAR, 0.8, SLOW, 1e-9).values == pytest.approx([5, 5, 0])
    assert mdp_core.simulate(RACECAR, 0.8, SLOW, 2).returns == pytest.approx([5, 5])
    reckless = {"cool": "fast", "warm": "fast"}
    assert mdp_core.endings(RACECAR, reckless).mean_steps == pytest.approx(3)
    assert mdp_core.endings(RACECAR, reckless, start="warm").mean_steps == pytest.approx(1)


@given(tables(always_ends=True), st.sampled_from([0, 0.9, 1]))
def test_the_listings_agree_with_the_solver(rows, gamma):
    model = MDP.from_rows(rows)
    plain, best = model.to_dict(), pytest.approx(solve(model, gamma).values_by_name, abs=1e-6)
    first = policy_by_name(model, mdp_core.first_actions(model))
    assert listings.value_iteration(plain, gamma) == best
    assert listings.policy_evaluation(plain, gamma, first) == pytest.approx(
        model.by_state(evaluate_policy(model, gamma, first)), abs=1e-6
    )
    found = listings.policy_iteration(plain, gamma, first)
    assert model.by_state(evaluate_policy(model, gamma, found)) == best


def test_rollouts_average_to_the_value():
    policy = {"cool": "fast", "warm": "fast"}
    returns = [listings.rollout(RACECAR.to_dict(), 0.9, policy, "cool", n) for n in range(2000)]
    error = np.std(returns) / 2000**0.5
    assert np.mean(returns) == pytest.approx(
        evaluate_policy(RACECAR, 0.9, policy)[0], abs=4 * error
    )


def test_the_q_learning_listing_learns_the_q_values():
    learnt = listings.q_learning(RACECAR.to_dict(), 0.9, "cool", 20_000, 0.1, 0.3, seed=0)
    for state, expected in solve(RACECAR, 0.9).q_by_name.items():
        assert learnt[state] == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize("name", mdp_core.__all__)
def test_the_public_names_are_documented(name):
    assert inspect.getdoc(getattr(mdp_core, name))
