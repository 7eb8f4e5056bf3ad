"""Solve finite Markov decision processes. Start with `MDP.from_rows` and `solve`."""

from mdp_core.average import evaluate_average, long_run_average
from mdp_core.bellman import q_values, terms
from mdp_core.endings import endings
from mdp_core.errors import MDPError, ModelError, NotConvergedError, UnboundedError, time_limit
from mdp_core.files.columns import ColumnsError
from mdp_core.files.maps import read_map, write_map
from mdp_core.files.tables import read_table
from mdp_core.files.writing import write_table
from mdp_core.grid import Grid
from mdp_core.horizon import finite_horizon
from mdp_core.linear_program import linear_program
from mdp_core.model import MDP
from mdp_core.parameter_sweep import find_flips, sweep
from mdp_core.policies import first_actions, named_policy, policy_by_name, uniform_policy
from mdp_core.policy_evaluation import evaluate_by_sweeps, evaluate_policy
from mdp_core.policy_iteration import policy_iteration
from mdp_core.q_learning import q_learning, sarsa
from mdp_core.simulation import simulate
from mdp_core.solution import Solution
from mdp_core.solver import solve
from mdp_core.ties import greedy
from mdp_core.traffic import traffic
from mdp_core.value_iteration import value_iteration

__all__ = [
    "MDP",
    "ColumnsError",
    "Grid",
    "MDPError",
    "ModelError",
    "NotConvergedError",
    "Solution",
    "UnboundedError",
    "endings",
    "evaluate_average",
    "evaluate_by_sweeps",
    "evaluate_policy",
    "find_flips",
    "finite_horizon",
    "first_actions",
    "greedy",
    "linear_program",
    "long_run_average",
    "named_policy",
    "policy_by_name",
    "policy_iteration",
    "q_learning",
    "q_values",
    "read_map",
    "read_table",
    "sarsa",
    "simulate",
    "solve",
    "sweep",
    "terms",
    "time_limit",
    "traffic",
    "uniform_policy",
    "value_iteration",
    "write_map",
    "write_table",
]
