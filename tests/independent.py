"""Textbook methods on dense arrays, from a model's rows. They share no code with the solver."""

import numpy as np


class Plain:
    def __init__(self, model, gamma):
        self.gamma, self.states = gamma, list(model.states)
        place = {state: i for i, state in enumerate(self.states)}
        self.pairs = list(dict.fromkeys(row[:2] for row in model.rows()))
        self.row = {pair: i for i, pair in enumerate(self.pairs)}
        self.chances = np.zeros((len(self.pairs), len(self.states)))
        self.rewards = np.zeros(len(self.pairs))
        for state, action, next_state, chance, reward in model.rows():
            self.chances[self.row[state, action], place[next_state]] += chance
            self.rewards[self.row[state, action]] += chance * reward
        self.owner = np.array([place[state] for state, _ in self.pairs])
        self.start = model.start

    def q(self, values):
        return self.rewards + self.gamma * self.chances @ values

    def backup(self, values):
        best = np.full(len(values), -np.inf)
        np.maximum.at(best, self.owner, self.q(values))
        return np.where(best > -np.inf, best, 0)

    def rounds(self, count):
        """V_0 to V_count."""
        history = [np.zeros(len(self.states))]
        for _ in range(count):
            history.append(self.backup(history[-1]))
        return np.array(history)

    def optimum(self):
        values = np.zeros(len(self.states))
        while np.abs((new := self.backup(values)) - values).max() > 1e-15 * np.abs(new).max():
            values = new
        return new

    def settles(self):
        """Whether rewards stop coming in."""
        *_, before, last = self.rounds(3000)
        return self.gamma < 1 or np.abs(last - before).max() < 1e-12

    def greedy(self, values, slack):
        return self.q(values) >= self.backup(values)[self.owner] - slack

    def chain(self, policy):
        """P under {state: action}. A terminal state leads to itself."""
        matrix = np.eye(len(self.states))
        for state, action in policy.items():
            matrix[self.states.index(state)] = self.chances[self.row[state, action]]
        return matrix

    def in_the_end(self, policy):
        """{state: the chance of being there} after a great many moves from the start."""
        chances = np.linalg.matrix_power(self.chain(policy), 2**22)[self.start]
        return dict(zip(self.states, chances, strict=True))
