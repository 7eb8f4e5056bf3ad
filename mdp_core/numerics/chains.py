"""The Markov chain that a policy leaves behind, and the totals along it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.errors import TooLongError
from mdp_core.model import MDP
from mdp_core.numerics.graphs import components, steps_to
from mdp_core.numerics.linear import RESIDUAL, Solver, solver_for
from mdp_core.numerics.precision import Precise, at, exact_sum, surplus
from mdp_core.policies import Policy, chosen_by, pair_weights
from mdp_core.ties import ALLOWANCE, needs_precision

#: Rounding grows with the number of steps that count. Past this, refining no longer removes it.
LONGEST_HORIZON = 1e13
#: Visits are not refined, so they can be followed for fewer steps.
MOST_VISITS = 2e9
MAX_REFINEMENTS = 30


class Chain(NamedTuple):
    """One link for each outcome that the policy can meet."""

    outcome: Ints
    source: Ints
    target: Ints
    probability: Floats


def chain_of(model: MDP, policy: Policy) -> Chain:
    weights = pair_weights(model, policy)[model.outcome_pair]
    outcome = np.flatnonzero(weights > 0)
    probability = weights[outcome] * model.probability[outcome]
    return Chain(outcome, model.outcome_state[outcome], model.next_state[outcome], probability)


def policy_values(model: MDP, gamma: float, policy: Policy) -> Floats:
    """Solve V = r + gamma P V for one policy. See `evaluate_policy`."""
    return precise_values(model, gamma, policy).nearest


def precise_values(model: MDP, gamma: float, policy: Policy) -> Precise:
    chain, reward = chain_of(model, policy), chosen_by(model, model.expected_reward, policy)
    cut = np.zeros(len(chain.source), dtype=bool)
    if 1 - gamma < 10 / LONGEST_HORIZON and not reward[model.live].all():
        # Once no reward can follow, it doesn't matter how long the episode goes on.
        cut = (steps_to(reward != 0, chain.source, chain.target) == np.inf)[chain.target]
    if gamma < 1:
        return _totals(model, gamma, chain, cut, reward)

    label, trapped = traps(model, chain)
    gains = trapped & (np.bincount(label, reward > 0) > 0)[label]
    losses = trapped & (np.bincount(label, reward < 0) > 0)[label]
    # A trap that both pays and charges is judged by one round trip from one of its states.
    mixed = gains & losses
    anchor = np.zeros(model.size, dtype=bool)
    anchor[np.flatnonzero(mixed)[np.unique(label[mixed], return_index=True)[1]]] = True
    cut |= (trapped & ~mixed)[chain.source] | anchor[chain.target]
    values, remainder = _totals(model, gamma, chain, cut, reward)

    if gains.any() or losses.any():
        rising = (gains & ~mixed) | (anchor & (values >= 0))
        falling = (losses & ~mixed) | (anchor & (values <= 0))
        up, down = (steps_to(end, chain.source, chain.target) < np.inf for end in (rising, falling))
        values[up], values[down], values[up & down] = np.inf, -np.inf, np.nan
    return Precise(values, remainder)


def _totals(model: MDP, gamma: float, chain: Chain, cut: Bools, reward: Floats) -> Precise:
    """Terminal states need no equation. A link to one, or a link that is cut, leads to -1."""
    live, row = model.live, model.live_position
    chain = chain._replace(source=row[chain.source], target=np.where(cut, -1, row[chain.target]))
    onward = np.flatnonzero(chain.target >= 0)
    links = chain.source[onward], chain.target[onward], gamma * chain.probability[onward]
    solve = solver_for(*links, len(live), model.copies)
    sides = np.ones((len(live), 3))
    sides[:, 0], sides[:, 1] = reward[live], np.abs(reward[live])
    total, magnitude, horizon = solve(sides).T
    if not (horizon.min() > 0.5 and horizon.max() < LONGEST_HORIZON):
        raise TooLongError
    values, remainder = np.zeros(model.size), np.zeros(model.size)
    if needs_precision(model, gamma):
        paid = model.expected_reward[model.outcome_pair[chain.outcome]]
        total, remainder[live] = _refined(solve, chain, paid, gamma, total, horizon.max())
    # Gains and losses that cancel leave rounding dust, which would break ties.
    is_dust = np.abs(total) <= np.minimum(1e-14 * np.abs(magnitude), ALLOWANCE)
    values[live] = np.where(is_dust, 0.0, total)
    remainder[live] += total - values[live]
    return Precise(values, remainder)


def _refined(
    solve: Solver, chain: Chain, paid: Floats, gamma: float, rough: Floats, horizon: float
) -> Precise:
    """Iterative refinement: find exactly how far off the equations are, and solve for that."""
    values = Precise(np.append(rough, 0), np.zeros(len(rough) + 1))  # The last is state -1.
    for _ in range(MAX_REFINEMENTS):
        here, there = at(values, chain.source), at(values, chain.target)
        missing = surplus(chain.source, chain.probability, paid, gamma, here, there)
        correction = np.append(solve(missing[:, None]), 0)
        values = exact_sum(values.nearest, values.remainder + correction)
        size, moved = np.abs(values.nearest), np.abs(correction)
        # The next correction would be smaller than this one by RESIDUAL * horizon.
        negligible = max(1e-18, 1e-24 / (RESIDUAL * horizon)) * size.max()
        if moved.max() <= negligible and (moved <= ALLOWANCE * np.maximum(size, 1)).all():
            return Precise(values.nearest[:-1], values.remainder[:-1])
    raise TooLongError


def eventual_total(model: MDP, policy: Policy, paid: Floats) -> Floats:
    """Roughly, the total of `paid` under a policy that is too slow to evaluate at gamma 1.

    A trillion steps are followed. What they collect is divided by their chance of ending the
    episode, since it will take that many such stretches to end.
    """
    chain = chain_of(model, policy)
    over = model.terminal | traps(model, chain)[1]
    weight = (1 - 10 / LONGEST_HORIZON) * chain.probability * ~over[chain.source]
    solve = solver_for(chain.source, chain.target, weight, model.size)
    total, ended = solve(np.column_stack([chosen_by(model, paid, policy), over])).T
    return total / np.maximum(ended, 1e-200)


def traps(model: MDP, chain: Chain) -> tuple[Ints, Bools]:
    """Label the chain's components, and mark the states in those that it can never leave."""
    label = components(chain.source, chain.target, model.size)
    exits = np.bincount(label[chain.source], label[chain.source] != label[chain.target], model.size)
    return label, (exits[label] == 0) & ~model.terminal


def expected_visits(model: MDP, policy: Policy, starts: Ints) -> tuple[Floats, bool]:
    """Visits to each state before the episode ends or is trapped, and whether it may never end."""
    chain = chain_of(model, policy)
    trapped = traps(model, chain)[1]
    begun = np.zeros(model.size, dtype=bool)
    begun[starts] = True
    reached = steps_to(begun, chain.target, chain.source) < np.inf
    weight = chain.probability * (reached & ~trapped)[chain.source]

    def visits_if(survival: float) -> Floats:
        solve = solver_for(chain.target, chain.source, survival * weight, model.size, model.copies)
        return np.where(reached, solve(1.0 * begun[:, None])[:, 0], 0)

    with suppress(TooLongError):
        visits = visits_if(1)
        if visits.min() > -1e-9 and visits.max() < MOST_VISITS:
            return visits.clip(0), bool((reached & trapped).any())
    # Rounding can't follow an episode for billions of steps, so those count as never ending.
    return visits_if(1 - 1 / MOST_VISITS).clip(0), True
