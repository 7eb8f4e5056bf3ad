"""Sampling: one move, one episode, or many episodes stepped together."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Floats, Ints, offsets
from mdp_core.errors import check_gamma, check_time
from mdp_core.model import MDP
from mdp_core.numerics.chains import chain_of
from mdp_core.policies import Policy, PolicyLike, as_policy, pair_weights

Seed = int | list[int] | np.random.Generator
#: Half the width of a 95% interval, in standard errors.
Z = 1.96


def sample_outcomes(model: MDP, pair: int, count: int, seed: Seed) -> Ints:
    """Take one action `count` times, and return the outcomes that came up."""
    outcomes = np.array(model.outcomes(pair))
    return np.random.default_rng(seed).choice(outcomes, count, p=model.probability[outcomes])


def rollout(model: MDP, policy: Policy, seed: Seed, max_steps: int, start: int) -> list[int]:
    """The outcomes of one episode, in order."""
    rng, weights = np.random.default_rng(seed), pair_weights(model, policy)
    state, outcomes = start, list[int]()
    while len(outcomes) < max_steps and not model.terminal[state]:
        pairs = np.array(model.pairs(state))
        pair = int(rng.choice(pairs, p=weights[pairs]))
        outcomes.append(int(sample_outcomes(model, pair, 1, rng)[0]))
        state = int(model.next_state[outcomes[-1]])
    return outcomes


def share_edges(probability: Floats, group_start: Ints) -> Floats:
    """Cumulative probabilities, restarting at each group. `group_start` is given for each entry."""
    running = np.cumsum(probability)
    return running - (running - probability)[group_start]


def discounted_return(rewards: Floats, gamma: float) -> float:
    return float(rewards @ gamma ** np.arange(len(rewards)))


@dataclass(frozen=True, eq=False)
class Episodes:
    """Simulated episodes. Each array has an entry for each episode."""

    returns: Floats
    steps: Ints
    last_state: Ints
    #: Where the last move was made from.
    last_but_one: Ints
    #: How many episodes were still going at `max_steps`. Their returns are incomplete.
    cut_off: int
    #: If they were recorded, each episode's outcomes in order.
    outcomes: list[list[int]]


def simulate(
    model: MDP,
    gamma: float,
    policy: PolicyLike,
    episodes: int,
    seed: Seed = 0,
    max_steps: int = 1000,
    record: bool = False,
) -> Episodes:
    """Monte Carlo evaluation: sample the return G = r_0 + gamma r_1 + gamma^2 r_2 + ...

    The mean of the returns estimates V(start), unless episodes were `cut_off` while their later
    rewards still counted. Sutton and Barto, section 5.1.

    Args:
        model: the MDP. Every episode begins at its start.
        gamma: the discount, from 0 to 1.
        policy: {state: action}, or any other form that `as_policy` takes.
        episodes: how many to run. They are stepped together.
        seed: the same seed gives the same episodes.
        max_steps: where an episode is cut off.
        record: whether to keep every move, which takes time and memory.
    """
    check_gamma(gamma)
    rng, chain = np.random.default_rng(seed), chain_of(model, as_policy(model, policy))
    reward, ends = model.reward[chain.outcome], model.terminal[chain.target]
    link_count = np.bincount(chain.source, minlength=model.size)
    first_link = offsets(link_count)
    edge = share_edges(chain.probability, first_link[chain.source])
    edge[first_link[model.live + 1] - 1] = 1
    all_edges = edge + first_link[chain.source]
    # A guide table (Chen and Asau): the link at the start of each slice of each state's draws.
    slices = 2 ** max(min(7, 16 - model.size.bit_length()), 0)
    slice_starts = np.add.outer(first_link[:-1], np.arange(slices) / slices).ravel()
    guide, onward = all_edges.searchsorted(slice_starts, "right"), chain.target * slices

    returns, steps = np.zeros(episodes), np.zeros(episodes, dtype=np.intp)
    last_link = np.zeros(episodes, dtype=np.intp)
    going = np.arange(0 if model.terminal[model.start] else episodes)
    row, total = np.full(len(going), model.start * slices), np.zeros(len(going))
    outcomes = [list[int]() for _ in range(episodes if record else 0)]
    for step in range(max_steps if len(going) else 0):
        check_time()
        draw = rng.random(len(going))
        link = guide.take(row + (draw * slices).astype(np.intp))
        past = np.flatnonzero(edge.take(link) <= draw)
        link[past] = all_edges.searchsorted(first_link[row[past] // slices] + draw[past], "right")
        total += gamma**step * reward.take(link)
        if record:
            for episode, outcome in zip(going.tolist(), chain.outcome[link].tolist(), strict=True):
                outcomes[episode].append(outcome)
        over = ends.take(link) if step + 1 < max_steps else np.ones(len(going), dtype=bool)
        done = np.flatnonzero(over)
        if len(done):
            finished, rest = going.take(done), np.flatnonzero(~over)
            returns[finished], steps[finished] = total.take(done), step + 1
            last_link[finished] = link.take(done)
            going, link, total = going.take(rest), link.take(rest), total.take(rest)
            if not len(going):
                break
        row = onward.take(link)
    last, before = (
        np.where(steps, end.take(last_link), model.start) for end in (chain.target, chain.source)
    )
    return Episodes(returns, steps, last, before, int((~model.terminal[last]).sum()), outcomes)


class RunningMean(NamedTuple):
    """The mean of the first n returns and its 95% margin, for a spread of n."""

    n: Floats
    mean: Floats
    margin: Floats


def running_mean(returns: Floats, points: int = 120) -> RunningMean:
    n = np.unique(np.geomspace(1, len(returns), points).round())
    last, shifted = n.astype(int) - 1, returns - returns[0]
    mean, square = np.cumsum(shifted)[last] / n, np.cumsum(shifted**2)[last] / n
    margin = Z * np.sqrt((square - mean**2).clip(0) / np.maximum(n - 1, 1))
    return RunningMean(n, mean + returns[0], np.where(margin > 1e-12 * abs(returns[0]), margin, 0))
