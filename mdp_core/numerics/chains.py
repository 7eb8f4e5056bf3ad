"""The Markov chain that a policy makes of a model: its values, its closed classes, its visits."""

from contextlib import suppress
from decimal import Context, Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdp_core.arrays import Bools, Floats, Ints
from mdp_core.errors import TooLongError
from mdp_core.model import MDP
from mdp_core.numerics.elimination import Elimination
from mdp_core.numerics.equations import LONGEST_HORIZON, Equations, decimals
from mdp_core.numerics.graphs import components, steps_to
from mdp_core.numerics.linear import solver_for
from mdp_core.policies import Policy, chosen_by, pair_weights
from mdp_core.ties import needs_precision

#: Past this many visits, a linear solve in floats is off by more than the promised accuracy.
MOST_VISITS = 2e9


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


def equations_of(
    model: MDP, chain: Chain, reward: NDArray[Any], gamma: float | Decimal
) -> Equations:
    """An equation for each state that isn't terminal. `reward` has a number for each link."""
    row = np.append(model.live_position, -1)
    links = row[chain.source], row[chain.target], chain.probability, reward
    return Equations(*links, gamma, len(model.live), model.copies)


def policy_values(model: MDP, gamma: float, policy: Policy) -> Floats:
    """Solve V = r + gamma P V for one policy. See `evaluate_policy`."""
    chain, reward = chain_of(model, policy), chosen_by(model, model.expected_reward, policy)

    def totals(cut: Bools) -> Floats:
        """The values, if the episode ended on the links that are `cut`."""
        shortened = chain._replace(target=np.where(cut, -1, chain.target))
        paid = model.reward[chain.outcome] * (reward != 0)[chain.source]
        values = np.zeros(model.size)
        values[model.live] = equations_of(model, shortened, paid, gamma).in_floats(
            reward[model.live], refine=needs_precision(model, gamma)
        )
        return values

    cut = np.zeros(len(chain.source), dtype=bool)
    if 1 - gamma < 10 / LONGEST_HORIZON and not reward[model.live].all():
        # Once no reward can follow, it doesn't matter how long the episode goes on.
        cut = (steps_to(reward != 0, chain.source, chain.target) == np.inf)[chain.target]
    if gamma < 1:
        return totals(cut)

    label, trapped = closed_classes(model, chain)
    gains = trapped & (np.bincount(label, reward > 0) > 0)[label]
    losses = trapped & (np.bincount(label, reward < 0) > 0)[label]
    # A class that both pays and charges is judged by one round trip from one of its states.
    mixed = gains & losses
    anchor = np.zeros(model.size, dtype=bool)
    anchor[np.flatnonzero(mixed)[np.unique(label[mixed], return_index=True)[1]]] = True
    values = totals(cut | (trapped & ~mixed)[chain.source] | anchor[chain.target])
    if gains.any() or losses.any():
        rising = (gains & ~mixed) | (anchor & (values >= 0))
        falling = (losses & ~mixed) | (anchor & (values <= 0))
        up, down = (steps_to(end, chain.source, chain.target) < np.inf for end in (rising, falling))
        values[up], values[down], values[up & down] = np.inf, -np.inf, np.nan
    return values


def closed_classes(model: MDP, chain: Chain) -> tuple[Ints, Bools]:
    """Label the chain's classes, and mark the states in those that it never leaves or ends in."""
    label = components(chain.source, chain.target, model.size)
    exits = np.bincount(label[chain.source], label[chain.source] != label[chain.target], model.size)
    return label, (exits[label] == 0) & ~model.terminal


def expected_visits(model: MDP, policy: Policy, starts: Ints) -> tuple[Floats, bool]:
    """Visits to each state before the episode ends or is trapped, and whether it may never end."""
    chain = chain_of(model, policy)
    trapped = closed_classes(model, chain)[1]
    first = np.zeros(model.size)
    first[starts] = 1
    reached = steps_to(first > 0, chain.target, chain.source) < np.inf
    taken = (reached & ~trapped)[chain.source]
    try:
        return visits_along(model, chain, taken, first, reached), bool((reached & trapped).any())
    except TooLongError:
        # The chain is too large to follow for billions of steps, so those count as never ending.
        return visits_along(model, chain, taken, first, reached, 1 - 2 / MOST_VISITS), True


def visits_along(
    model: MDP, chain: Chain, taken: Bools, first: Floats, reached: Bools, gamma: float = 1
) -> Floats:
    """Solve N = first + gamma N P for the visits N, where P has only the links that are `taken`.

    `reached` marks the states that those can lead to. From each, the chain must stop in the end.
    """
    source, target, chance = chain.source[taken], chain.target[taken], chain.probability[taken]
    with suppress(TooLongError):
        solve = solver_for(target, source, gamma * chance, model.size, model.copies)
        # The second column starts from every state, and so shows if any takes too long to leave.
        visits = solve(np.column_stack([first, reached])) * reached[:, None]
        if gamma < 1 - 1 / MOST_VISITS or (visits.min() > -1e-9 and visits.max() < MOST_VISITS):
            return visits[:, 0].clip(0)
    stops = np.bincount(chain.source, chain.probability * (1 - gamma * taken), model.size)
    stops[model.terminal] = 1
    with localcontext(Context(prec=20)):
        states = Elimination(source, target, decimals(gamma * chance), decimals(stops))
        return states.solve(decimals(first), transposed=True).astype(float)
