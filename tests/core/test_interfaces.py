"""The command line, Gymnasium and MDP Toolbox arrays."""

import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from scipy import sparse

from mdp_core import MDP, ModelError, solve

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
def test_errors_go_to_standard_error(tmp_path, content, gamma, message):
    if content:
        (tmp_path / "file").write_text(content)
    result = python("-m", "mdp_core", tmp_path / "file", "--gamma", gamma)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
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
        (P * [[[1]], [[0]]], R, r"Row 0 of P\[1\] sums to 0"),
        (P, R * np.nan, "state 0, action 0.* finite"),
    ],
)
def test_bad_arrays(transitions, rewards, message):
    with pytest.raises(ModelError, match=message):
        MDP.from_arrays(transitions, rewards)


def test_a_model_is_immutable():
    with pytest.raises(ValueError, match="read-only"):
        MDP.from_arrays(P, R).reward[0] = 1
