"""The linear program, against reference values, exact fractions and the solver."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.models import random_grid
from mdp_core import (
    MDP,
    MDPError,
    NotConvergedError,
    UnboundedError,
    linear_program,
    listings,
    solve,
    time_limit,
)
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.core.test_against_linear_program import tables
from tests.core.test_rare_events import DISCOUNTS, episodic
from tests.core.test_solver_cases import CASES
from tests.independent import Plain

RACECAR = Setting.default(WORLDS["racecar"]).model


def about(values):
    return pytest.approx(values, rel=1e-6, abs=1e-6)


def test_the_racing_car():
    found = linear_program(RACECAR, 0.9)
    assert found.values_by_name == about({"cool": 15.5, "warm": 14.5, "overheated": 0})
    assert found.policy_by_name == {"cool": "fast", "warm": "slow"}
    assert found.visits_by_name == {
        "cool": about({"slow": 0, "fast": 5.5}),
        "warm": about({"slow": 4.5, "fast": 0}),
    }


@pytest.mark.parametrize(
    ("key", "gamma", "value"),
    [
        ("cliff", 0.9, 2.853868),
        ("cliff", 1, 9.812611),
        ("dice", 1, 12),
        ("tram", 1, -22 / 3),
        ("frozen_lake", 1, 0.8235294),
        ("forest", 0.9, 26.244),
    ],
)
def test_reference_values(key, gamma, value):
    model = Setting.default(WORLDS[key]).model
    found = linear_program(model, gamma)
    assert found.values[model.start] == about(value)
    assert found.visits @ model.expected_reward == about(value)


def assert_like_solve(model, gamma):
    try:
        expected = solve(model, gamma)
    except UnboundedError as refusal:
        with pytest.raises(UnboundedError) as raised:
            linear_program(model, gamma)
        assert str(raised.value) == str(refusal)
        return
    found = linear_program(model, gamma)
    assert found.values == about(expected.values)
    assert found.best_actions == expected.best_actions
    assert found.visits @ model.expected_reward == about(expected.values[model.start])


@pytest.mark.parametrize("gamma", [0, 0.1, 0.9, 0.999, 1])
@pytest.mark.parametrize("key", WORLDS)
def test_every_world(key, gamma):
    assert_like_solve(Setting.default(WORLDS[key]).model, gamma)


@given(tables(), st.sampled_from([0, 0.5, 0.99, 1]))
def test_random_models(rows, gamma):
    assert_like_solve(MDP.from_rows(rows), gamma)


@pytest.mark.parametrize("case", [c for c in CASES if "expect" in c], ids=lambda case: case["name"])
def test_models_that_other_solvers_got_wrong(case):
    found = linear_program(MDP.from_rows(case["rows"]), case["gamma"])
    assert found.values_by_name == about(case["expect"])


@given(tables(), st.sampled_from([0, 0.5, 0.9]))
def test_visits_are_those_of_the_policy_that_they_describe(rows, gamma):
    model = MDP.from_rows(rows)
    visits, plain = linear_program(model, gamma).visits, Plain(model, gamma)
    arrivals = (np.arange(model.size) == model.start) + gamma * visits @ plain.chances
    assert np.bincount(plain.owner, visits) == about(arrivals[model.live])


def test_with_rare_outcomes_it_is_accurate_or_raises():
    refused = 0
    for seed in range(70):
        model, gamma = episodic(seed)[0], DISCOUNTS[seed % len(DISCOUNTS)]
        try:
            assert linear_program(model, gamma).values == about(solve(model, gamma).values)
        except NotConvergedError:
            refused += 1
        except UnboundedError:
            continue
    assert 0 < refused < 20


def test_it_refuses_a_bad_discount_and_keeps_to_a_time_limit():
    with pytest.raises(MDPError, match="between 0 and 1"):
        linear_program(RACECAR, 1.5)
    with time_limit(0), pytest.raises(NotConvergedError, match="more time"):
        linear_program(Setting.default(WORLDS["cliff"]).model, 0.9)


@given(tables(), st.sampled_from([0, 0.5, 0.9, 1]))
def test_the_listing_agrees_with_the_solver_or_raises(rows, gamma):
    model = MDP.from_rows(rows)
    try:
        values = listings.linear_program(model.to_dict(), gamma)
    except RuntimeError:
        assert gamma == 1
    else:
        assert values == about(solve(model, gamma).values_by_name)


@pytest.mark.parametrize("side", [17, 23])
@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.99])
def test_a_model_so_large_that_solve_only_approaches_its_values(side, gamma):
    model = random_grid(side).model(0.2)
    found = linear_program(model, gamma)
    assert found.values == pytest.approx(solve(model, gamma).values, abs=1e-6, rel=1e-6)
    assert found.visits @ model.expected_reward == pytest.approx(found.values[model.start])
