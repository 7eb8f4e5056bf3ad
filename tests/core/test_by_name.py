"""Policies and results by name, and the plain listings."""

import inspect
import warnings
from contextlib import suppress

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
        solve(RACECAR, 0.9).q.reshape(2, 2).argmax(axis=1),
        np.array([1, 0, 0], np.uint8),
        np.array([1.0, 0.0, 0.0]),
        [1, 0, 0],
        np.array([[0, 1], [1, 0]]),
        np.array([[0, 1], [1, 0]], np.float32),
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


def random_arrays(seed):
    """P and R of up to 4 states and 3 actions, some of which a state may not offer."""
    rng = np.random.default_rng(seed)
    states, actions = rng.integers(1, 5), rng.integers(1, 4)
    pays = rng.normal(size=(states, actions))
    pays[
        (rng.random(pays.shape) < 0.3 * (seed % 2)) & (pays < pays.max(1, keepdims=True))
    ] = -np.inf
    return rng.dirichlet(np.ones(states), (actions, states)), pays


def value_of(chances, pays, rows):
    moves = np.einsum("sa,ast->st", rows, chances)
    return np.linalg.solve(np.eye(len(moves)) - 0.9 * moves, (rows * pays.clip(-99)).sum(axis=1))


def test_argmax_and_float32_are_read_as_meant():
    warned = 0
    for seed in range(300):
        chances, pays = random_arrays(seed)
        model, greedy = MDP.from_arrays(chances, pays, "ASS"), pays.argmax(axis=1)
        softmax = np.exp(pays, dtype=np.float32)
        softmax /= softmax.sum(axis=1, keepdims=True)
        expected = pytest.approx(value_of(chances, pays, softmax), abs=1e-4)
        for policy in (softmax, softmax.tolist(), softmax[np.isfinite(pays)]):
            assert evaluate_policy(model, 0.9, policy) == expected
        best = solve(model, 0.9)
        with warnings.catch_warnings(record=True, action="always") as caught:
            found = evaluate_policy(model, 0.9, greedy)
            if not caught:
                assert found == pytest.approx(value_of(chances, pays, np.eye(len(chances))[greedy]))
            warned += bool(caught)
            assert not caught or np.isinf(pays).any()
            assert evaluate_policy(model, 0.9, best.policy) == pytest.approx(best.values)
    assert warned < 15


def test_numbers_that_are_both_names_and_positions_are_refused():
    model = MDP.from_rows([(s, a, "end", 1, a) for s in "AB" for a in (1, 2)])
    assert evaluate_policy(model, 1, np.array([2, 1])).tolist() == [2, 1, 0]
    assert evaluate_policy(model, 1, np.array([1, 0])).tolist() == [2, 1, 0]
    with pytest.raises(MDPError, match="actions or their positions"):
        evaluate_policy(model, 1, np.array([1, 1]))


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
        (np.array([2, 0, 0]), "no action 2 in state 'cool'"),
        (np.array([0.5, 0.4, 1, 0]), "state cool. .* sum to 1, not 0.9"),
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


WAITING = {"A": {"leave": [(1, "end", -1)], "wait": [(1, "A", 0)]}, "end": {}}
BAIT = {
    "A": {"wait": [(1, "A", 0)], "go": [(1, "B", 1)]},
    "B": {"pay": [(1, "end", -2)]},
    "end": {},
}
DRIFTING = {s: {"go": [(0.1, "A", 1), (0.7, "B", 0), (0.2, "C", 0)]} for s in "ABC"}


@pytest.mark.parametrize(
    ("listing", "arguments"),
    [
        (listings.policy_iteration, (WAITING, 1, {"A": "leave"})),
        (listings.value_iteration, (BAIT, 1)),
        (listings.value_iteration_in_place, (BAIT, 1)),
        (listings.linear_solve, (DRIFTING, 1, dict.fromkeys("ABC", "go"))),
        pytest.param(
            listings.monte_carlo,
            (DRIFTING, 1, dict.fromkeys("ABC", "go"), "A", 1),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_listing_that_a_loop_would_mislead_raises(listing, arguments):
    with pytest.raises(RuntimeError):
        listing(*arguments)


@pytest.mark.slow
def test_at_gamma_1_a_listing_is_right_or_raises():
    rng, answered = np.random.default_rng(0), 0
    for _ in range(300):
        # Only a move towards the end pays, so every loop is free and every value finite.
        rows = [
            (s, a, there, 0.5, int(rng.integers(-3, 4)) if there // 2 > s // 2 else 0)
            for s in range(4)
            for a in "xy"
            for there in rng.integers(s // 2 * 2, s // 2 * 2 + 3, 2).tolist()
        ]
        model = MDP.from_rows(rows)
        plain, best = model.to_dict(), pytest.approx(solve(model, 1).values_by_name, abs=1e-5)
        for iterate in (listings.value_iteration, listings.value_iteration_in_place):
            with suppress(RuntimeError):
                assert iterate(plain, 1) == best
                answered += 1
        with suppress(RuntimeError):
            found = listings.policy_iteration(plain, 1, dict.fromkeys(range(4), "x"))
            assert model.by_state(evaluate_policy(model, 1, found)) == best
            answered += 1
    assert 750 < answered < 900


@pytest.mark.parametrize("name", ["q_learning", "sarsa"])
@pytest.mark.parametrize("cells", ["S . . . . +1", "+1 . . . . S"])
def test_a_learner_finds_the_goal_whichever_way_it_lies(name, cells):
    model = mdp_core.read_map(cells.replace(" ", "\n")).model()
    start, least = model.states[model.start], 0.656 if name == "q_learning" else 0.55
    for seed in range(3):
        run = getattr(mdp_core, name)(model, 0.9, epsilon=0.1, seed=seed, start_anywhere=False)
        plain = getattr(listings, name)(model.to_dict(), 0.9, start, 3000, 0.2, 0.1, seed)
        for q in (run.q_by_name, plain):
            assert least < max(q[start].values()) < 0.6562


@pytest.mark.parametrize("learn", [mdp_core.q_learning, mdp_core.sarsa])
def test_a_learner_favours_none_of_the_actions_that_tie(learn):
    model = MDP.from_rows([("A", a, "end", 1, -(a == "w")) for a in "xwyz"])
    assert learn(model, 1, 3000, epsilon=0).visits[-1] == pytest.approx([1000, 1, 1000, 1000], 0.1)
    assert {learn(model, 1, 30, seed=seed).policy_by_name["A"] for seed in range(20)} == {*"xyz"}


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
