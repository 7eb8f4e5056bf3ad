"""Q-learning: find good actions from sampled moves, without reading the probabilities."""

from bisect import bisect
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import first_best
from mdp_core.errors import MDPError, check_gamma, check_time
from mdp_core.model import MDP
from mdp_core.policies import policy_by_name
from mdp_core.simulation import share_edges

Draw = Callable[[], float]


def learn_from_episode(
    step: Callable[[int, int], tuple[int, float]],
    q: list[list[float]],
    state: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    draw: Draw,
    max_steps: int,
) -> Iterator[tuple[int, int]]:
    for _ in range(max_steps):
        here = q[state]
        action = int(draw() * len(here)) if draw() < epsilon else here.index(max(here))
        next_state, reward = step(state, action)
        there = q[next_state]  # Empty in a terminal state.
        target = reward + gamma * max(there) if there else reward
        here[action] += alpha * (target - here[action])
        yield state, action
        if not there:
            return
        state = next_state


@dataclass(frozen=True, eq=False)
class Training:
    """Snapshots: row i shows the learner after `episodes[i]` episodes, a column for each pair."""

    model: MDP
    episodes: list[int]
    q: Floats
    visits: Ints

    @property
    def q_by_name(self) -> dict[Hashable, dict[Hashable, float]]:
        """{state: {action: Q(state, action)}} at the end of training."""
        return self.model.by_pair(self.q[-1])

    @property
    def policy_by_name(self) -> dict[Hashable, Hashable]:
        """{state: the action with the largest Q} at the end of training."""
        return policy_by_name(self.model, first_best(self.model, self.q[-1]))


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
) -> Training:
    """Q(s, a) <- Q(s, a) + alpha [r + gamma max over a' of Q(s', a') - Q(s, a)], from Q = 0.

    Sutton and Barto, section 6.5.

    Args:
        model: the MDP. The learner only samples it.
        gamma: the discount, from 0 to 1.
        episodes: how many to learn from.
        alpha: the step size of the first episode. It falls steadily towards 0.
        epsilon: the chance of trying a random action in place of the best known.
        seed: the same seed gives the same run.
        start_anywhere: begin each episode in a random state, not at the model's start.
        max_steps: where an episode is cut off.
        snapshots: episodes after which to keep a copy of Q, besides the first and the last.
    """
    check_gamma(gamma)
    if not (0 <= alpha <= 1 and 0 <= epsilon <= 1):
        raise MDPError("The step size alpha and the exploration epsilon must be between 0 and 1.")
    rng = np.random.default_rng(seed)
    # Plain lists and numbers drawn in bulk: one step at a time, NumPy would be ten times slower.
    draw = chain.from_iterable(rng.random(4096).tolist() for _ in count()).__next__
    step, live = _environment(model, draw), model.live.tolist()
    q = [[0.0] * actions for actions in model.action_count.tolist()]
    visits = [[0] * len(row) for row in q]
    wanted = sorted({0, episodes, *(episode for episode in snapshots if 0 < episode < episodes)})
    kept_q, kept_visits = [np.zeros(model.pair_count)], [np.zeros(model.pair_count, int)]
    for episode in range(episodes):
        check_time()
        start = live[int(draw() * len(live))] if start_anywhere else model.start
        rate = alpha * (1 - episode / episodes)
        for state, action in learn_from_episode(
            step, q, start, gamma, rate, epsilon, draw, max_steps
        ):
            visits[state][action] += 1
        if episode + 1 == wanted[len(kept_q)]:
            kept_q.append(np.fromiter(chain.from_iterable(q), float))
            kept_visits.append(np.fromiter(chain.from_iterable(visits), int))
    return Training(model, wanted, np.array(kept_q), np.array(kept_visits))


def _environment(model: MDP, draw: Draw) -> Callable[[int, int], tuple[int, float]]:
    """All that the learner gets of the model: try an action, see one next state and reward."""
    results = list(zip(model.next_state.tolist(), model.reward.tolist(), strict=True))
    first_pair, first = model.first_pair.tolist(), model.first_outcome.tolist()
    edges = share_edges(model.probability, model.first_outcome[model.outcome_pair]).tolist()

    def step(state: int, action: int) -> tuple[int, float]:
        pair = first_pair[state] + action
        return results[bisect(edges, draw(), first[pair], first[pair + 1] - 1)]

    return step
