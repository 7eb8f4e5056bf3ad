"""Every algorithm against exact fractions, on small models with chances from 1 down to 1e-7."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from mdp_core import (
    MDP,
    NotConvergedError,
    UnboundedError,
    endings,
    evaluate_average,
    evaluate_by_sweeps,
    evaluate_policy,
    finite_horizon,
    long_run_average,
    policy_iteration,
    solve,
    sweep,
    time_limit,
    value_iteration,
)
from tests import exact
from tests.exact import ORDINARY, RARE, TINY, policies, table_of, values_of

#: With `TINY` for a discount of 1, a total above this is an infinite one.
INFINITE = 1e60
REWARDS = [(-2, -1, 0, 0, 0, 1, Fraction(1, 10)), (0, 0, 0, 0, 1), (0, 0, -1, -2), (0, 0, 0, 1, -1)]
DISCOUNTS = [1, 1, 1, 0.9, 1 - 1e-6, 1 - 1e-12, 1 - 1e-15]

few_and_many = pytest.mark.parametrize(
    "seeds", [range(30), pytest.param(range(30, 2000), marks=pytest.mark.slow)], ids=str
)


def about(numbers):
    return pytest.approx([float(number) for number in numbers], rel=1e-6, abs=1e-6)


def chances(seed):
    return [ORDINARY, ORDINARY + RARE, RARE, RARE][seed % 4]


def episodic(seed):
    """A third of these pay only at the end, so that values are level and near-ties abound."""
    rows = exact.random_rows(seed, chances(seed), REWARDS[seed // 4 % 4], ends=0.9)
    if seed % 3 == 0:
        rows = [(s, a, to, p, (reward + 2 * a + s) * (to == "end")) for s, a, to, p, reward in rows]
    return MDP.from_rows(rows), table_of(rows)


@few_and_many
def test_long_run_averages(seeds):
    for seed in seeds:
        rows = exact.random_rows(seed, chances(seed))
        model, table = MDP.from_rows(rows), table_of(rows)
        found, every = long_run_average(model), policies(table)
        tried = [exact.gain_and_bias(table, policy) for policy in every]
        gains = np.max([gain for gain, _ in tried], axis=0)
        biases = [bias for gain, bias in tried if np.allclose(gain, gains, 1e-14, 1e-60)]
        assert found.values[model.live] == about(gains), seed
        assert found.bias[model.live] == about(np.max(biases, axis=0)), seed
        for policy in policies(found.best_actions):
            assert tried[every.index(policy)][0] == about(gains), seed
        assert evaluate_average(model, every[-1])[model.live] == about(tried[-1][0]), seed


@few_and_many
def test_optimal_values_and_policies(seeds):
    for seed in seeds:
        (model, table), gamma = episodic(seed), DISCOUNTS[seed % 7]
        discount = 1 - TINY if gamma == 1 else gamma
        best, swept = exact.best_values(table, discount), sweep([model, model], [gamma])
        if max(map(abs, best)) > INFINITE:
            assert np.isnan(swept.values).all(), seed
            for solver in (solve, policy_iteration, value_iteration):
                with pytest.raises(UnboundedError):
                    solver(model, gamma)
            continue
        answers = [(swept.values[0, 1], swept.policy_by_name(0, 1))]
        for found in (solve(model, gamma), policy_iteration(model, gamma)):
            answers.append((found.values, found.policy_by_name))
        for values, policy in answers:
            assert values[model.live] == about(best), seed
            assert values_of(table, policy, discount) == about(best), seed


@few_and_many
def test_policy_evaluation(seeds):
    for seed in seeds:
        (model, table), gamma = episodic(seed), DISCOUNTS[seed % 7]
        policy = policies(table)[-1]
        totals = np.array(values_of(table, policy, 1 - TINY if gamma == 1 else gamma), float)
        found = evaluate_policy(model, gamma, policy)[model.live]
        has_limit = ~np.isnan(found)
        expected = np.where(np.abs(totals) > INFINITE, np.copysign(np.inf, totals), totals)
        assert found[has_limit] == about(expected[has_limit]), seed
        assert has_limit.all() or model.reward.min() < 0 < model.reward.max(), seed


@few_and_many
def test_endings(seeds):
    for seed in seeds:
        model, table = episodic(seed)
        policy, rows = policies(table)[-1], list(model.rows())
        ending = table_of((s, a, to, p, to == "end") for s, a, to, p, _ in rows)
        counting = table_of((s, a, to, p, 1) for s, a, to, p, _ in rows)
        chance, steps = (values_of(each, policy, 1 - TINY)[0] for each in (ending, counting))
        found = endings(model, policy)
        assert [found.probability.sum(), found.never] == about([chance, 1 - chance]), seed
        assert [found.mean_steps] == about([np.inf if steps > INFINITE else steps]), seed


@few_and_many
def test_time_limits(seeds):
    for seed in seeds:
        model, table = episodic(seed)
        values = {}
        for _ in range(8):
            values = {
                state: max(
                    sum(p * (reward + values.get(to, 0)) for p, to, reward in outcomes)
                    for outcomes in actions.values()
                )
                for state, actions in table.items()
            }
        assert finite_horizon(model, 1, 8).values[model.live] == about(values.values()), seed


@pytest.mark.parametrize("seeds", [range(24), pytest.param(range(24, 300), marks=pytest.mark.slow)])
def test_sweeps_are_within_their_stated_error_or_say_that_they_are_not(seeds):
    answered = 0
    for seed in seeds:
        model, table = episodic(seed)
        policy, best = policies(table)[-1], np.array(exact.best_values(table, 1 - TINY), float)
        run = evaluate_by_sweeps(model, 0.99, policy, tol=1e-8)
        assert run.values[model.live] == about(values_of(table, policy, 0.99)), seed
        # The limit only spares the test the 200,000 sweeps that come before some refusals.
        with suppress(UnboundedError, NotConvergedError), time_limit(0.05):
            values = value_iteration(model, 1, tol=1e-9).values
            assert values[model.live] == about(best), seed
            answered += 1
    assert answered > len(seeds) / 4


def test_a_sweep_has_no_false_ties_when_another_model_has_no_answer():
    model, table = episodic(723)  # Its first tied actions lose value in the end.
    endless = replace(model, next_state=model.outcome_state, reward=np.ones(len(model.reward)))
    swept = sweep([model, endless], [1])
    assert np.isnan(swept.values[0, 1]).all()
    earned = values_of(table, swept.policy_by_name(0, 0), 1 - TINY)
    assert earned == about(exact.best_values(table, 1 - TINY))


def walk(length, up, top):
    """Quit for 1, or walk for nothing against the drift, to a prize of 10."""
    rows = [(s, "quit", "end", 1, 1) for s in range(length)]
    rows += [(s, "walk", s + 1, up, 0) for s in range(length)]
    rows += [(s, "walk", max(s - 1, 0), 1 - up, 0) for s in range(length)]
    rows += [(length, "collect", "end", 1, 10)]
    if top == "can walk back":
        rows += [(length, "walk", length - 1, 1, 0)]
    return MDP.from_rows(rows)


@pytest.mark.parametrize("top", ["can walk back", "must collect"])
@pytest.mark.parametrize(
    ("length", "up"),
    [(60, 0.3), (20, 1e-7), pytest.param(3000, 0.3, marks=pytest.mark.slow), (500, 1e-7)],
)
def test_a_prize_is_found_however_long_it_takes_to_reach(length, up, top):
    model = walk(length, up, top)
    for found in (solve(model, 1), policy_iteration(model, 1)):
        assert found.values[:-1] == pytest.approx(10)
        assert found.best_actions[0] == ["walk"]
    with pytest.raises(NotConvergedError, match="state 0 too slowly"):
        value_iteration(model, 1)


def test_a_long_walk_that_costs_a_little_is_not_worth_it():
    rows = [(*row[:4], -1e-18 if row[1] == "walk" else row[4]) for row in walk(60, 0.3, "").rows()]
    found = solve(MDP.from_rows(rows), 1)
    assert (found.values[0], found.policy_by_name[0]) == (pytest.approx(1), "quit")
    assert found.values[59] > 4


@pytest.mark.parametrize("shaping", [0, 0.1])
def test_a_long_corridor_in_which_every_action_ties(shaping):
    moves = [("left", 1, 0.2), ("left", -1, 0.8), ("right", 1, 0.8), ("right", -1, 0.2)]
    rows = [(s, action, max(s + step, 0), p) for s in range(5000) for action, step, p in moves]
    rows += [(s, "back", s - 1, 1) for s in range(1, 5000)] * bool(shaping)
    rows = [(s, a, to, p, (to == 5000) / 3 + shaping * (to - s)) for s, a, to, p in rows]
    model = MDP.from_rows(rows)
    assert solve(model, 1).values[0] == pytest.approx(1 / 3 + 5000 * shaping)


def test_value_iteration_goes_on_while_small_changes_still_add_up():
    model = MDP.from_rows([("a", "go", "a", 0.9999, 0), ("a", "go", "end", 0.0001, 1)])
    assert value_iteration(model, 1, tol=1e-5).values[0] == pytest.approx(1, abs=0.01)
