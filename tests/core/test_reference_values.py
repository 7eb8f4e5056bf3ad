"""Values from an independent solver. Many also appear in the sources that the worlds credit."""

import numpy as np
import pytest
from pytest import approx

from mdp_core import (
    evaluate_by_sweeps,
    evaluate_policy,
    first_actions,
    policy_iteration,
    q_learning,
    simulate,
    solve,
    terms,
    uniform_policy,
    value_iteration,
)
from mdp_core.bellman import first_best
from mdp_ui.experiments import episode_outcomes, policy_rounds, sweep_1d
from mdp_ui.worlds.behaviour import Flow
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.routes import widest_stream
from mdp_ui.worlds.setting import Setting


def at(world, **changes):
    return Setting.default(WORLDS[world]).but(**changes)


CLIFF = at("cliff").model


def test_a_transition():
    pair = CLIFF.pair("r4c2", "right")
    landings = {CLIFF.states[t.next_state]: t.probability for t in terms(CLIFF, np.zeros(27), pair)}
    assert landings == approx({"r4c3": 0.8, "r5c2": 0.1, "r4c2": 0.1})
    assert CLIFF.expected_reward[pair] == approx(-1)
    assert len(CLIFF.live) == 19


def test_the_bellman_check():
    solution = solve(CLIFF, 0.9)
    assert solution.q[CLIFF.pairs(CLIFF.start)] == approx([2.854, 0.926, -7.540, 1.354], abs=5e-4)
    assert solution.values[[CLIFF.index["r3c1"], CLIFF.index["r4c2"]]] == approx(
        [3.325, 2.260], abs=5e-4
    )


def test_the_first_rounds_and_the_bounds():
    result = value_iteration(CLIFF, 0.9)
    followed = result.history[1:4, [CLIFF.index["r3c5"], CLIFF.index["r3c4"]]]
    assert followed.ravel() == approx([8, 0.8, 8, 5.832, 9.166, 6.343], abs=5e-4)
    fading = 0.9 ** np.arange(result.rounds)
    assert (result.run.changes <= 10 * fading).all()
    errors = np.abs(result.history - solve(CLIFF, 0.9).values).max(axis=1)
    assert (errors[:-1] <= fading * errors[0]).all()


@pytest.mark.parametrize(
    ("name", "value", "sweeps", "ends", "steps", "route"),
    [
        ("Firm floor", 5.9049, 9, (0, 0, 1), 6, "r4c2 r4c3 r4c4 r3c4 r3c5 r3c6"),
        (
            "Slippery",
            2.853868,
            50,
            (0.00649, 0.00649, 0.98702),
            13.023,
            "r3c1 r2c1 r1c1 r1c2 r1c3 r1c4 r1c5 r1c6 r2c6 r3c6",
        ),
        (
            "Patient",
            8.690174,
            77,
            (0.00646, 0.00646, 0.98707),
            13.030,
            "r3c1 r2c1 r1c1 r1c2 r1c3 r1c4 r1c5 r1c6 r2c6 r3c6",
        ),
        (
            "Impatient",
            0.010396,
            18,
            (0, 0.88962, 0.11038),
            9.525,
            "r3c1 r2c1 r1c1 r1c2 r1c3 r2c3 r3c3",
        ),
        (
            "Costly steps",
            -2.861858,
            30,
            (0.26701, 0.08924, 0.64375),
            5.999,
            "r4c2 r4c3 r4c4 r3c4 r3c5 r3c6",
        ),
    ],
)
def test_scenarios(name, value, sweeps, ends, steps, route):
    setting = at("cliff", **WORLDS["cliff"].scenarios[name])
    model, found = setting.model, episode_outcomes.optimal_outcomes(setting)
    assert setting.start_value == approx(value, abs=1e-6)
    assert value_iteration(model, setting.gamma).rounds == sweeps
    assert [found.chances[end] for end in (-10, 1, 10)] == approx(ends, abs=1e-5)
    assert found.mean_steps == approx(steps, abs=1e-3)
    goal = episode_outcomes.ending_groups(setting.world, model)[found.behaviour.endings[0]]
    stream = widest_stream(Flow(model, found.traffic, goal))
    assert [model.states[s] for s in model.next_state[stream]] == route.split()


def test_the_wrong_policy():
    policy = at("cliff", slip=0).solution.policy
    assert evaluate_policy(CLIFF, 0.9, policy)[CLIFF.start] == approx(0.637311, abs=1e-6)
    assert episode_outcomes.outcomes_of(at("cliff"), policy).chances[-10] == approx(
        0.29667, abs=1e-5
    )


def test_ties_on_a_firm_floor():
    best = at("cliff", slip=0).solution.best_actions
    assert {state: " ".join(actions) for state, actions in best.items() if len(actions) > 1} == {
        **dict.fromkeys(["r1c5", "r2c5"], "right down"),
        **dict.fromkeys(["r4c4", "r4c5"], "up right"),
        "r2c1": "up down",
    }


def test_policy_iteration():
    result = policy_iteration(CLIFF, 0.9)
    assert result.rounds == 6
    starts = [done.values[CLIFF.start] for done in result.history]
    assert starts == approx([0.0293, 0.1114, 0.1571, 0.4854, 2.8485, 2.8539], abs=5e-5)
    assert [(done.policy != done.improved).sum() for done in result.history] == [7, 7, 8, 3, 1, 0]
    assert policy_rounds.improvement(
        at("cliff"), tuple(first_actions(at("cliff").model))
    ).sweeps == [66, 137, 141, 151, 42, 77]


@pytest.mark.parametrize(
    ("setting", "name", "low", "high", "expected"),
    [
        (at("cliff"), "slip", 0, 0.5, [0.087456]),
        (at("cliff"), "gamma", 0.2, 1, [0.508783]),
        (at("cliff", slip=0), "gamma", 0.2, 1, [0.1 ** (1 / 3)]),
        (at("cliff"), "step_cost", 0, 5, [0.667902, 1.281869, 4.177880]),
        (at("dice"), "gamma", 0, 1, [0.9]),
        (at("tram"), "failure", 0.3, 0.9, [0.6]),
    ],
)
def test_flips(setting, name, low, high, expected):
    flips = [at for at in sweep_1d.changes(setting, name).flips if low < at < high]
    assert flips == approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        (at("cliff", gamma=1), 9.812611),
        (at("dice"), 12),
        (at("tram", stops=100), -58 / 3),
        (at("volcano"), 13.776171),
        (at("volcano", slip=0.2), 7.481037),
        (at("volcano", slip=0.3), 1.903340),
        (at("frozen_lake"), 0.542026),
        (at("frozen_lake", gamma=1), 0.823529),
    ],
)
def test_start_values(setting, expected):
    assert setting.start_value == approx(expected, abs=1e-6)
    assert policy_iteration(setting.model, setting.gamma).values == approx(setting.solution.values)


def named_values(world):
    setting = at(world)
    model, policies = setting.model, setting.world.policies
    return {
        title: evaluate_policy(model, 1, of(model))[model.start] for title, of in policies.values()
    }


def test_dice():
    assert named_values("dice") == approx({"Always stay": 12, "Always quit": 10})


def test_tram():
    setting = at("tram")
    assert named_values("tram") == approx({"Always walk": -9, "Tram if offered": -12})
    assert 3 * setting.solution.values == approx([-22, -19, -16, -13, -10, -12, -9, -6, -3, 0])
    assert [s for s, best in setting.solution.best_actions.items() if "tram" in best] == ["stop 5"]
    riding = setting.world.policies["tram_if_offered"].of(setting.model)
    for initial, sweeps in ((-100, (28, 22)), (0, (23, 20))):
        evaluation = evaluate_by_sweeps(setting.model, 1, riding, 1e-5, initial)
        assert (
            evaluation.rounds,
            value_iteration(setting.model, 1, 1e-5, initial).rounds,
        ) == sweeps


def test_four_by_three():
    setting = at("four_by_three")
    expected = [0.8516, 0.9078, 0.9578, 0.8016, 0.7003, 0.7453, 0.6953, 0.6514, 0.4279]
    assert setting.solution.values[setting.model.live] == approx(expected, abs=5e-5)


def test_corners():
    model = at("corners").model
    expected = [0, 14, 20, 22, 14, 18, 20, 20, 20, 20, 18, 14, 22, 20, 14, 0]
    assert -evaluate_policy(model, 1, uniform_policy(model)) == approx(expected)
    assert policy_iteration(model, 1, first_actions(model)).values == approx(solve(model, 1).values)


def test_gambler():
    solution = at("gambler").solution
    assert solution.values[[24, 49, 74]] == approx([0.16, 0.4, 0.64])
    assert solution.best_actions["capital 51"] == ["stake 1", "stake 49"]


def test_forest():
    solution = at("forest").solution
    assert solution.values == approx([26.244, 29.484, 33.484])
    assert list(solution.best_actions.values()) == [["wait"]] * 3


def test_simulation_is_seeded_and_counts_cut_off_episodes():
    policy = solve(CLIFF, 0.9).policy
    first, again, other = (simulate(CLIFF, 0.9, policy, 500, seed).returns for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
    short = simulate(CLIFF, 0.9, policy, 500, max_steps=3)
    assert short.cut_off == (~CLIFF.terminal[short.last_state]).sum() > 400


@pytest.mark.slow
def test_q_learning_finds_a_good_policy_for_nearly_every_seed():
    def worth(seed):
        q = q_learning(CLIFF, 0.9, seed=seed).q[-1]
        policy = first_best(CLIFF, q)
        return evaluate_policy(CLIFF, 0.9, policy)[CLIFF.start]

    assert min(map(worth, range(40))) > 0.95 * 2.853868
