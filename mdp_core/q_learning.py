"""Q-learning and SARSA: find good actions from sampled moves, without reading the probabilities."""

from bisect import bisect
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from itertools import chain, count, pairwise

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.errors import MDPError, check_gamma, check_time
from mdp_core.model import MDP
from mdp_core.policies import first_actions, policy_by_name
from mdp_core.simulation import share_edges

#: One action: the draws at which its outcomes meet, and the next state and reward of each.
Outcomes = tuple[list[float], list[tuple[int, float]]]


class _Learner:
    """A tabular epsilon-greedy learner, which sees the model only through sampled steps.

    It uses lists and draws its numbers in bulk: one step at a time, NumPy is ten times slower.
    """

    def __init__(self, model: MDP, gamma: float, epsilon: float, seed: int, is_sarsa: bool) -> None:
        rng = np.random.default_rng(seed)
        self.draw = chain.from_iterable(rng.random(4096).tolist() for _ in count()).__next__
        self.outcomes, self.choose = _outcome_lists(model), self.epsilon_greedy(epsilon)
        self.gamma, self.epsilon, self.is_sarsa = gamma, epsilon, is_sarsa
        self.q = [[0.0] * actions for actions in model.action_count.tolist()]
        self.visits = [[0] * len(row) for row in self.q]

    def epsilon_greedy(self, epsilon: float) -> Callable[[list[float]], int]:
        """A function from a state's Q-values to an action. It breaks ties at random."""
        draw = self.draw

        def choose(row: list[float]) -> int:
            if draw() < epsilon:
                return int(draw() * len(row))
            best = max(row)
            action, ties = row.index(best), row.count(best)
            if ties > 1:
                for _ in range(int(draw() * ties)):
                    action = row.index(best, action + 1)
            return action

        return choose

    def episode(self, state: int, alpha: float, max_steps: int) -> float:
        """Learn from one episode, and give its total reward."""
        q, visits, outcomes, draw = self.q, self.visits, self.outcomes, self.draw
        gamma, choose, is_sarsa = self.gamma, self.choose, self.is_sarsa
        total, next_action = 0.0, None
        for _ in range(max_steps):
            here = q[state]
            action = choose(here) if next_action is None else next_action
            visits[state][action] += 1
            edges, results = outcomes[state][action]
            state, reward = results[bisect(edges, draw())]
            total += reward
            there = q[state]
            if not there:  # A terminal state.
                here[action] += alpha * (reward - here[action])
                break
            if is_sarsa:
                next_action = choose(there)
            onward = max(there) if next_action is None else there[next_action]
            here[action] += alpha * (reward + gamma * onward - here[action])
        return total


@dataclass(frozen=True, eq=False)
class Training:
    """Snapshots: row i shows the learner after `episodes[i]` episodes, a column for each pair."""

    model: MDP
    episodes: list[int]
    q: Floats
    visits: Ints
    #: The total reward of every episode, with no discount.
    rewards: Floats
    #: Each state's pair with the largest Q at the end of training. Ties are broken at random.
    policy: Ints

    @property
    def q_by_name(self) -> dict[Hashable, dict[Hashable, float]]:
        """{state: {action: Q(state, action)}} at the end of training."""
        return self.model.by_pair(self.q[-1])

    @property
    def policy_by_name(self) -> dict[Hashable, Hashable]:
        """{state: the action with the largest Q} at the end of training."""
        return policy_by_name(self.model, self.policy)


def q_learning(
    model: MDP,
    gamma: float,
    episodes: int = 3000,
    alpha: float = 0.2,
    epsilon: float = 0.5,
    seed: int = 0,
    start_anywhere: bool = True,
    max_steps: int = 50,
    snapshots: Collection[int] = (),
    decay: bool = True,
) -> Training:
    """Q(s, a) <- Q(s, a) + alpha [r + gamma max over a' of Q(s', a') - Q(s, a)], from Q = 0.

    Sutton and Barto, section 6.5. Ties between the best known actions are broken at random.

    Args:
        model: the MDP. The learner only samples it.
        gamma: the discount, from 0 to 1.
        episodes: how many to learn from.
        alpha: the step size of the first episode.
        epsilon: the chance of trying a random action in place of the best known.
        seed: the same seed gives the same run.
        start_anywhere: begin each episode in a random state, not at the model's start.
        max_steps: where an episode is cut off.
        snapshots: episodes after which to keep a copy of Q, besides the first and the last.
        decay: let the step size fall steadily towards 0. Otherwise it stays at `alpha`.
    """
    learner = _Learner(model, gamma, epsilon, seed, is_sarsa=False)
    return _train(model, learner, episodes, alpha, start_anywhere, max_steps, snapshots, decay)


def sarsa(
    model: MDP,
    gamma: float,
    episodes: int = 3000,
    alpha: float = 0.2,
    epsilon: float = 0.5,
    seed: int = 0,
    start_anywhere: bool = True,
    max_steps: int = 50,
    snapshots: Collection[int] = (),
    decay: bool = True,
) -> Training:
    """Q(s, a) <- Q(s, a) + alpha [r + gamma Q(s', a') - Q(s, a)], where a' is taken next.

    So it learns the values of the policy that it follows, exploration included. Sutton and Barto,
    section 6.4. The arguments are those of `q_learning`.
    """
    learner = _Learner(model, gamma, epsilon, seed, is_sarsa=True)
    return _train(model, learner, episodes, alpha, start_anywhere, max_steps, snapshots, decay)


def step_size(alpha: float, done: int, episodes: int) -> float:
    """The step size after `done` episodes. It falls linearly from `alpha` to 0."""
    return alpha * (1 - done / episodes)


def _train(
    model: MDP,
    learner: _Learner,
    episodes: int,
    alpha: float,
    start_anywhere: bool,
    max_steps: int,
    snapshots: Collection[int],
    decay: bool,
) -> Training:
    check_gamma(learner.gamma)
    if not (0 <= alpha <= 1 and 0 <= learner.epsilon <= 1):
        raise MDPError("The step size alpha and the exploration epsilon must be between 0 and 1.")
    live, rewards = model.live.tolist(), []
    wanted = sorted({0, episodes, *(episode for episode in snapshots if 0 < episode < episodes)})
    kept_q, kept_visits = [np.zeros(model.pair_count)], [np.zeros(model.pair_count, int)]
    for episode in range(episodes):
        check_time()
        start = live[int(learner.draw() * len(live))] if start_anywhere else model.start
        rate = step_size(alpha, episode, episodes) if decay else alpha
        rewards.append(learner.episode(start, rate, max_steps))
        if episode + 1 == wanted[len(kept_q)]:
            kept_q.append(np.fromiter(chain.from_iterable(learner.q), float))
            kept_visits.append(np.fromiter(chain.from_iterable(learner.visits), int))
    greedy = learner.epsilon_greedy(0)
    policy = first_actions(model) + np.array([greedy(row) if row else 0 for row in learner.q])
    snapshots_kept = np.array(kept_q), np.array(kept_visits)
    return Training(model, wanted, *snapshots_kept, np.array(rewards), policy)


def _outcome_lists(model: MDP) -> list[list[Outcomes]]:
    """Indexed by state, and then by the action's place among those of the state."""
    results = list(zip(model.next_state.tolist(), model.reward.tolist(), strict=True))
    edges = share_edges(model.probability, model.first_outcome[model.outcome_pair]).tolist()
    pairs = [(edges[a : b - 1], results[a:b]) for a, b in pairwise(model.first_outcome.tolist())]
    return [pairs[a:b] for a, b in pairwise(model.first_pair.tolist())]
