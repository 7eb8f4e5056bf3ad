"""SARSA against Q-learning, over many runs of training."""

from collections import Counter
from collections.abc import Callable
from statistics import mode
from typing import NamedTuple

import numpy as np

from mdp_core import MDP, q_learning, sarsa
from mdp_core.arrays import Floats, Ints
from mdp_core.policies import pair_weights, uniform_policy
from mdp_core.q_learning import Training
from mdp_ui.cache import cached
from mdp_ui.worlds.setting import Setting

EPISODES, LONGEST_EPISODE, MOST_RUNS = 500, 200, 20
#: No new run is begun after so many moves, so that long episodes don't make a long wait.
MOST_MOVES = 600_000
#: The last episodes, whose rewards are averaged.
LATE = 100


class Learned(NamedTuple):
    #: By episode, the total reward averaged over the runs.
    rewards: Floats
    #: A greedy route of the commonest length, how many runs have one so long, and its policy.
    route: list[int]
    runs_on_route: int
    policy: Ints
    arrives: bool

    @property
    def late_reward(self) -> float:
        return float(self.rewards[-LATE:].mean())


class Comparison(NamedTuple):
    runs: int
    q_learning: Learned
    sarsa: Learned


def _greedy_route(model: MDP, policy: Ints) -> tuple[int, ...]:
    """Follow the policy's likeliest outcomes until the episode ends or a state repeats."""
    route, seen = [], [model.start]
    while not (model.terminal[seen[-1]] or seen[-1] in seen[:-1]):
        route.append(max(model.outcomes(policy[seen[-1]]), key=model.probability.__getitem__))
        seen.append(int(model.next_state[route[-1]]))
    return tuple(route)


def exploring(model: MDP, policy: Ints, epsilon: float) -> Floats:
    """The ε-greedy policy: with chance ε, it takes any action at random."""
    return (1 - epsilon) * pair_weights(model, policy) + epsilon * uniform_policy(model)


def _learned(model: MDP, runs: list[Training]) -> Learned:
    policies = [run.policy for run in runs]
    routes = [_greedy_route(model, policy) for policy in policies]
    arriving = [route for route in routes if model.terminal[model.next_state[route[-1]]]]
    length, times = Counter(map(len, arriving or routes)).most_common(1)[0]
    route = mode(each for each in arriving or routes if len(each) == length)
    rewards = np.mean([run.rewards for run in runs], axis=0)
    return Learned(rewards, list(route), times, policies[routes.index(route)], bool(arriving))


@cached
def compare(
    setting: Setting, alpha: float, epsilon: float, seed: int, most_runs: int
) -> Comparison:
    model, moves = setting.model, 0
    runs: dict[Callable[..., Training], list[Training]] = {q_learning: [], sarsa: []}
    for number in range(most_runs):
        for learn, done in runs.items():
            done.append(
                learn(
                    model, setting.gamma, EPISODES, alpha, epsilon, seed * MOST_RUNS + number,
                    start_anywhere=False, max_steps=LONGEST_EPISODE, decay=False,
                )
            )  # fmt: skip
            moves += int(done[-1].visits[-1].sum())
        if moves > MOST_MOVES:
            break
    return Comparison(len(runs[sarsa]), *(_learned(model, done) for done in runs.values()))
