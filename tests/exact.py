"""Small models with rare events, and their answers in exact fractions, by trying every policy."""

import random
from fractions import Fraction
from itertools import product

RARE = [Fraction(k, 10**n) for n in (3, 5, 6, 7, 7) for k in (1, 3)]
ORDINARY = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(1, 10), Fraction(1, 100)]
#: A discount this near 1 shows the long run of every model here.
TINY = Fraction(1, 10**150)


def random_rows(seed, chances, rewards=(-2, -1, 0, 0, 1, 1, 2, Fraction(1, 10)), ends=0.3):
    """Many outcomes are certain, so periodic and multichain models are common."""
    draw = random.Random(seed)
    size, rows = draw.randint(1, 5), []
    places = [*range(size), *["end"] * (draw.random() < ends)]
    for state in range(size):
        for action in range(draw.choice([1, 2, 2, 3] if size < 4 else [1, 2, 2])):
            others = [draw.choice(chances) for _ in range(draw.choice([0, 1, 1, 2]))]
            usual = draw.choice(rewards)
            for chance in [1 - sum(others), *others]:
                reward = usual if draw.random() < 0.7 else draw.choice(rewards)
                rows += [(state, action, draw.choice(places), chance, reward)] * (chance > 0)
    return rows


def table_of(rows):
    table = {}
    for state, action, target, chance, reward in rows:
        outcome = Fraction(chance), target, Fraction(reward)
        table.setdefault(state, {}).setdefault(action, []).append(outcome)
    return table


def policies(choices):
    """Every {state: action}, given {state: its actions}."""
    choices = {state: actions for state, actions in choices.items() if actions}
    return [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]


def values_of(table, policy, gamma):
    """By Gauss-Jordan elimination. An action's probabilities are scaled to sum to 1."""
    states, gamma = list(table), Fraction(gamma)
    matrix = [[Fraction(s == t) for t in states] + [Fraction(0)] for s in states]
    for row, state in zip(matrix, states, strict=True):
        outcomes = table[state][policy[state]]
        total = sum(chance for chance, _, _ in outcomes)
        for chance, target, reward in outcomes:
            row[-1] += chance / total * reward
            if target in table:
                row[states.index(target)] -= gamma * chance / total
    for i, pivot in enumerate(matrix):
        pivot[:] = [entry / pivot[i] for entry in pivot]
        for row in matrix[:i] + matrix[i + 1 :]:
            if row[i]:
                row[:] = [entry - row[i] * above for entry, above in zip(row, pivot, strict=True)]
    return [row[-1] for row in matrix]


def best_values(table, gamma):
    tried = [values_of(table, policy, gamma) for policy in policies(table)]
    return [max(column) for column in zip(*tried, strict=True)]


def gain_and_bias(table, policy):
    """The first two terms of V = gain / (1 - gamma) + bias + ..., to about 100 digits."""
    once, twice = (values_of(table, policy, 1 - k * TINY) for k in (1, 2))
    pairs = list(zip(once, twice, strict=True))
    return [float(2 * TINY * (a - b)) for a, b in pairs], [float(2 * b - a) for a, b in pairs]
