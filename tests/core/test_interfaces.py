"""The command line, Gymnasium and MDP Toolbox arrays."""

import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from scipy import sparse

from mdp_core import MDP, ModelError, read_table, solve
from mdp_core.__main__ import main

ROOT = Path(__file__).parents[2]


def python(*arguments):
    return subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, capture_output=True, encoding="utf-8"
    )


def test_the_command_line_solves_a_map(tmp_path):
    (tmp_path / "map.csv").write_text("S,.\n.,+1")
    result = python("-m", "mdp_core", tmp_path / "map.csv", "--gamma", "0.5", "--slip", "0")
    assert result.stdout.splitlines()[:2] == ["state,value,best_actions", "r1c1,0.5,right|down"]


@pytest.mark.parametrize(
    ("content", "gamma", "message"),
    [
        (None, "0.9", "No such file"),
        ("s,a,s',p,r\nx,go,y,0.9,1", "0.9", "Row 2"),
        ("s,a,s',p,r\nx,go,x,1,1", "1", "state x is unbounded"),
        ("s,a,s',p,r\nx,go,x,1,1", "2", "between 0 and 1"),
        ("x,go,y,1,1", "0.9", "No header"),
        ("S . .\n. 1", "0.9", "Row 2 of the map"),
    ],
)
def test_errors_go_to_standard_error(tmp_path, capsys, content, gamma, message):
    if content:
        (tmp_path / "file").write_text(content)
    assert main([str(tmp_path / "file"), "--gamma", gamma]) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert message in printed.err


@pytest.mark.slow
def test_the_command_line_exits_with_1_after_an_error(tmp_path):
    result = python("-m", "mdp_core", tmp_path / "file", "--gamma", "0.9")
    assert (result.returncode, result.stdout) == (1, "")
    assert "No such file" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_solver_stands_alone():
    heavy = "{'streamlit', 'plotly', 'pandas', 'gymnasium', 'mdp_ui'}"
    assert (
        python("-c", f"import sys, mdp_core; print({heavy} & set(sys.modules))").stdout == "set()\n"
    )


@pytest.mark.parametrize(
    ("name", "gamma", "state", "expected"),
    [
        ("FrozenLake-v1", 0.99, 0, 0.542026),
        ("FrozenLake-v1", 1, 0, 0.823529),
        ("FrozenLake8x8-v1", 1, 0, 1),
        ("CliffWalking-v1", 1, 36, -13),
        # About to drop off. Without `terminated` it could be paid for ever.
        ("Taxi-v4", 1, 16, 20),
    ],
)
def test_gymnasium(name, gamma, state, expected):
    table = gymnasium.make(name).unwrapped.P
    model = MDP.from_gymnasium(table)
    assert model.states[: len(table)] == tuple(range(len(table)))
    assert solve(model, gamma).values[state] == pytest.approx(expected, abs=1e-6)


def test_an_environment_brings_its_start():
    environment = gymnasium.make("CliffWalking-v1")
    for model in (MDP.from_gymnasium(environment), MDP.from_gymnasium(environment.unwrapped.P, 36)):
        assert model.states[model.start] == 36
        assert solve(model, 0.99).values[model.start] == pytest.approx(-12.248, abs=1e-3)


def test_a_table_that_has_been_through_json():
    table = {
        0: {0: [(0.7, 1, 0.0, False), (0.3, 0, 0.0, False)]},
        1: {0: [(0.6, 2, 5.0, True), (0.4, 0, 0.0, False)], 1: [(1.0, 0, 0.0, False)]},
        2: {0: [(1.0, 2, 0.0, True)]},
    }
    model = MDP.from_gymnasium(json.loads(json.dumps(table)), start="1")
    assert (model.states, model.start) == ((0, 1, 2, "end"), 1)
    assert solve(model, 0.9).values == pytest.approx([3.755962, 4.352146, 0, 0])


@pytest.mark.parametrize(
    ("source", "message"),
    [(gymnasium.make("CartPole-v1"), "no table P"), ({0: {1: [(1, 0)]}}, "State 0, action 1")],
)
def test_what_is_no_gymnasium_table(source, message):
    with pytest.raises(ModelError, match=message):
        MDP.from_gymnasium(source)


class Windy(FrozenLakeEnv):
    def step(self, action):
        return super().step(0)


class Doubled(gymnasium.RewardWrapper):
    def reward(self, reward):
        return 2 * reward


def lake():
    return gymnasium.make("FrozenLake-v1")


@pytest.mark.parametrize(
    ("environment", "rule"),
    [
        (gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle_passenger"),
        (wrappers.TransformReward(lake(), abs), "TransformReward"),
        (wrappers.TimeLimit(Doubled(lake()), 5), "Doubled"),
        (wrappers.StickyAction(lake(), 0.25), "StickyAction"),
        (Windy(), "Windy has a step method"),
    ],
)
def test_a_rule_that_the_table_lacks_is_refused(environment, rule):
    with pytest.raises(ModelError, match=rule):
        MDP.from_gymnasium(environment)
    assert MDP.from_gymnasium(environment.unwrapped.P).size == len(environment.unwrapped.P) + 1


def test_what_is_not_carried_over_gets_a_remark():
    watched = wrappers.RecordEpisodeStatistics(wrappers.TimeLimit(lake(), 30))
    assert "after 30 steps" in MDP.from_gymnasium(watched).remarks[0]
    assert not MDP.from_gymnasium(lake().unwrapped).file_remarks
    taxi = MDP.from_gymnasium(gymnasium.make("Taxi-v4", is_rainy=True))
    assert "starts in any of 300 states" in taxi.remarks[1]


def test_a_goal_is_not_out_of_reach():
    assert MDP.from_gymnasium(lake()).unreachable == []
    assert MDP.from_gymnasium(gymnasium.make("CliffWalking-v1")).unreachable == [*range(37, 47)]
    walled_in = gymnasium.make("FrozenLake-v1", desc=["SHG"])
    assert MDP.from_gymnasium(walled_in).unreachable == [2]


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1", "Taxi-v4"])
def test_p_in_a_json_file_is_the_same_model(name):
    table = gymnasium.make(name).unwrapped.P
    saved, imported = read_table(json.dumps(table, default=int)), MDP.from_gymnasium(table)
    values = solve(saved, 0.9).values_by_name
    assert [values[str(s)] for s in table] == pytest.approx(solve(imported, 0.9).values[:-1])
    assert saved.unreachable == list(map(str, imported.unreachable))


P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
PER_TRANSITION = np.repeat(R.T[:, :, None], 3, axis=2)


@pytest.mark.parametrize(
    ("transitions", "rewards"),
    [
        (P, R),
        (P.tolist(), R.tolist()),
        (P, PER_TRANSITION),
        (P, [0, 0, 4]),
        (P, list(R.T)),
        (P, R.T.tolist()),
        (P, tuple(R.T[:, :, None])),
        (P, sparse.csr_matrix(R)),
        (list(map(sparse.csr_matrix, P)), list(map(sparse.csr_matrix, PER_TRANSITION))),
    ],
)
def test_toolbox_arrays(transitions, rewards):
    assert solve(MDP.from_arrays(transitions, rewards), 0.9).values == pytest.approx(
        [26.244, 29.484, 33.484]
    )


@pytest.mark.parametrize(
    ("transitions", "rewards", "message"),
    [
        (P, R.T, "transpose"),
        ([np.eye(2)] * 2, [np.array([0, 1]), np.array([2, 3])], "could list either"),
        (P, 4, "R must have the shape"),
        (P[0], R, "square matrix"),
        (P * 0.9, R, "state 0, action 0 sum to 0.9"),
        (P * [[[1]], [[0]]], R, r"state 0, action 1 sum to 0, not 1. P was read as \(A, S, S\)"),
        (P, R * np.nan, "state 0, action 0.* finite"),
    ],
)
def test_bad_arrays(transitions, rewards, message):
    with pytest.raises(ModelError, match=message):
        MDP.from_arrays(transitions, rewards)


@pytest.mark.parametrize("actions", [2, 3])
@pytest.mark.parametrize(
    ("layout", "axes"), [("ASS", (0, 1, 2)), ("(S, A, S)", (1, 0, 2)), ("ssa", (1, 2, 0))]
)
def test_every_layout_gives_the_same_model(actions, layout, axes):
    rng = np.random.default_rng(0)
    chances, pays = rng.dirichlet(np.ones(3), (actions, 3)), rng.random((actions, 3, 3))
    chances[0, 1] = 0, 0, 1
    expected = [
        (s, a, t, chances[a, s, t], pays[a, s, t])
        for s, a, t in np.ndindex(3, actions, 3)
        if chances[a, s, t]
    ]
    for told in (layout, None) if actions != 3 else (layout,):
        model = MDP.from_arrays(chances.transpose(axes), pays.transpose(axes), layout=told)
        assert (list(model.rows()), model.remarks) == (expected, ())
    by_pair = MDP.from_arrays(chances.transpose(axes), pays[:, :, 0].T, layout=layout)
    assert by_pair.expected_reward == pytest.approx(pays[:, :, 0].T.ravel())


def test_a_layout_that_the_shape_cannot_tell_is_named():
    assert "read as (A, S, S)" in MDP.from_arrays([np.eye(2)] * 2, [0, 1]).remarks[0]
    with pytest.raises(ModelError, match=r"shape \(2, 3, 3\), which is not \(S, A, S\)"):
        MDP.from_arrays(P, R, layout="SAS")


@pytest.mark.parametrize("unused", [[0.5, 0.5], [0, 0], [np.nan, 7]])
def test_minus_infinity_marks_an_action_that_is_not_offered(unused):
    """Puterman's example in section 3.1, whose values are -8.571 and -20 at 0.95."""
    chances = [[[0.5, 0.5], [0, 1]], [[0, 1], unused]]
    model = MDP.from_arrays(chances, [[5, 10], [-1, -np.inf]], layout="SAS")
    assert model.remarks == ("Left out, having a reward of -inf: 1 / 1.",)
    assert solve(model, 0.95).values == pytest.approx([-8.571429, -20])


def test_minus_infinity_in_rows():
    rows = [("a", "x", "b", 0.5, 9), ("a", "x", "c", 0.5, -np.inf), ("b", "go", "a", 1, 1)]
    kept = [("a", "y", "b", 1, 2)]
    model = MDP.from_rows([*rows, *kept, ("a", "y", "c", 0, -np.inf)])
    assert (sorted(model.rows()), model.states[model.start]) == ([*kept, rows[2]], "a")
    with pytest.raises(ModelError, match="Row 1: every action of state a"):
        MDP.from_rows(rows)
    with pytest.raises(ModelError, match="Row 4: the probabilities for state a, action y"):
        MDP.from_rows([*rows, ("a", "y", "b", 0.5, 2)])


def test_a_model_is_immutable():
    with pytest.raises(ValueError, match="read-only"):
        MDP.from_arrays(P, R).reward[0] = 1
