"""What a fixed policy is worth and where it ends up, found exactly by linear algebra."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdp_core.errors import NotConvergedError, check_gamma
from mdp_core.graphs import components, steps_to
from mdp_core.linear import TOO_LONG, solve_chain
from mdp_core.model import MDP, Bools, Floats, Ints
from mdp_core.policies import Policy, check_policy, chosen_by, pair_weights

#: Rounding error grows with the number of steps that count. Past this it would exceed 1e-6.
LONGEST_HORIZON = 2e9


class Chain(NamedTuple):
    """The Markov chain that a policy leaves behind: one link for each outcome it can meet."""

    outcome: Ints
    source: Ints
    target: Ints
    probability: Floats


def chain_of(model: MDP, policy: Policy) -> Chain:
    weights = pair_weights(model, policy)[model.outcome_pair]
    outcome = np.flatnonzero(weights > 0)
    probability = weights[outcome] * model.probability[outcome]
    return Chain(outcome, model.outcome_state[outcome], model.next_state[outcome], probability)


def evaluate_policy(model: MDP, gamma: float, policy: Policy) -> Floats:
    """V for a policy, from the linear equations V = r + gamma P V.

    At gamma 1 a policy may never end. Where its total is then infinite the value is +inf or
    -inf, and where the total has no limit it is nan.
    """
    check_gamma(gamma)
    check_policy(model, policy)
    return policy_values(model, gamma, policy)


def policy_values(model: MDP, gamma: float, policy: Policy) -> Floats:
    """`evaluate_policy` without the checks on its input."""
    chain, reward = chain_of(model, policy), chosen_by(model, model.expected_reward, policy)
    if gamma < 1:
        return _totals(model, chain, gamma * chain.probability, reward)

    label, trapped = _traps(model, chain)
    gains = trapped & (np.bincount(label, reward > 0) > 0)[label]
    losses = trapped & (np.bincount(label, reward < 0) > 0)[label]
    # A trap that both pays and charges is judged by one round trip from one of its states.
    mixed = gains & losses
    anchor = np.zeros(model.size, dtype=bool)
    anchor[np.flatnonzero(mixed)[np.unique(label[mixed], return_index=True)[1]]] = True
    cut = (trapped & ~mixed)[chain.source] | anchor[chain.target]
    values = _totals(model, chain, chain.probability * ~cut, reward)

    if gains.any() or losses.any():
        rising = (gains & ~mixed) | (anchor & (values >= 0))
        falling = (losses & ~mixed) | (anchor & (values <= 0))
        up, down = (steps_to(end, chain.source, chain.target) < np.inf for end in (rising, falling))
        values[up], values[down], values[up & down] = np.inf, -np.inf, np.nan
    return values


def _totals(model: MDP, chain: Chain, weight: Floats, reward: Floats) -> Floats:
    """Solve V = reward + weight V. Terminal states are worth 0, so they need no equation."""
    live, row = model.live, model.live_position
    sides = np.ones((len(live), 3))
    sides[:, 0], sides[:, 1] = reward[live], np.abs(reward[live])
    onward = np.flatnonzero(row[chain.target] >= 0)
    links = row[chain.source[onward]], row[chain.target[onward]], weight[onward]
    total, magnitude, horizon = solve_chain(*links, sides, model.copies).T
    if not (horizon.min() > 0.5 and horizon.max() < LONGEST_HORIZON):
        raise NotConvergedError(TOO_LONG)
    values = np.zeros(model.size)
    # Gains and losses that cancel leave rounding dust, which would break ties.
    values[live] = np.where(np.abs(total) <= 1e-14 * np.abs(magnitude), 0.0, total)
    return values


def _traps(model: MDP, chain: Chain) -> tuple[Ints, Bools]:
    """Label the chain's components, and mark the states in those that it can never leave."""
    label = components(chain.source, chain.target, model.size)
    exits = np.bincount(label[chain.source], label[chain.source] != label[chain.target], model.size)
    return label, (exits[label] == 0) & ~model.terminal


@dataclass(frozen=True, eq=False)
class Endings:
    """How episodes from one state turn out."""

    #: For each state, the chance that the episode ends there.
    probability: Floats
    #: The chance that it never ends, or goes on for billions of steps.
    never: float
    #: Infinite if it may never end.
    mean_steps: float


def endings(model: MDP, policy: Policy, start: int | None = None) -> Endings:
    """Exact ending probabilities and mean episode length, from `start` or the model's own."""
    check_policy(model, policy)
    starts = np.array([model.start if start is None else start])
    visits, may_go_on = expected_visits(model, policy, starts)
    probability = np.where(model.terminal, visits, 0)
    if may_go_on:
        return Endings(probability, max(0.0, 1 - float(probability.sum())), np.inf)
    return Endings(probability, 0.0, float(visits[model.live].sum()))


def expected_visits(model: MDP, policy: Policy, starts: Ints) -> tuple[Floats, bool]:
    """Visits to each state before the episode ends or is trapped, and whether it may never end."""
    chain = chain_of(model, policy)
    trapped = _traps(model, chain)[1]
    begun = np.zeros(model.size, dtype=bool)
    begun[starts] = True
    reached = steps_to(begun, chain.target, chain.source) < np.inf
    weight = chain.probability * (reached & ~trapped)[chain.source]

    def visits_if(survival: float) -> Floats:
        links = chain.target, chain.source, survival * weight
        return np.where(reached, solve_chain(*links, 1.0 * begun[:, None], model.copies)[:, 0], 0)

    with suppress(NotConvergedError):
        visits = visits_if(1)
        if visits.min() > -1e-9 and visits.max() < LONGEST_HORIZON:
            return visits.clip(0), bool((reached & trapped).any())
    # Rounding can't follow an episode for billions of steps, so those count as never ending.
    return visits_if(1 - 1 / LONGEST_HORIZON).clip(0), True
