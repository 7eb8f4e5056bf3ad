"""Time limits and long-run averages, against every policy tried in turn on dense matrices."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given

from mdp_core import MDP, evaluate_average, finite_horizon, long_run_average, read_map, solve
from tests.core.test_against_linear_program import tables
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


def policies(choices):
    choices = {state: actions for state, actions in choices.items() if actions}
    return (dict(zip(choices, each, strict=True)) for each in product(*choices.values()))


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
