"""The algorithms in plain Python, each whole and standing alone. The lessons show these.

They take `model.to_dict()`, in which a terminal state has no actions:

    {"in": {"stay": [(2 / 3, "in", 4), (1 / 3, "end", 4)], "quit": [(1, "end", 10)]}, "end": {}}

They are written to be read. The rest of the package does the same on arrays, much faster, and
also copes with loops that never end at gamma 1. Where those would mislead these, they raise.
"""

from collections.abc import Callable, Hashable

import numpy as np

State = Hashable
Action = Hashable
#: For each state and action, its outcomes: (probability, next state, reward).
Model = dict[State, dict[Action, list[tuple[float, State, float]]]]
Policy = dict[State, Action]
Values = dict[State, float]


def expected_reward(model: Model, state: State, action: Action) -> float:
    return sum(probability * reward for probability, _, reward in model[state][action])


def discounted_return(rewards: list[float], gamma: float) -> float:
    return sum(gamma**t * reward for t, reward in enumerate(rewards))


def q_value(model: Model, gamma: float, values: Values, state: State, action: Action) -> float:
    q = 0.0
    for probability, next_state, reward in model[state][action]:
        q += probability * (reward + gamma * values[next_state])
    return q


def linear_solve(model: Model, gamma: float, policy: Policy) -> Values:
    place = {state: i for i, state in enumerate(model)}
    left, right = np.eye(len(model)), np.zeros(len(model))
    for state, action in policy.items():
        for probability, next_state, reward in model[state][action]:
            left[place[state], place[next_state]] -= gamma * probability
            right[place[state]] += probability * reward
    if np.linalg.cond(left) > 1e12:
        raise RuntimeError("The policy may never end, so the equations have no single solution.")
    return dict(zip(model, np.linalg.solve(left, right).tolist(), strict=True))


def policy_evaluation(model: Model, gamma: float, policy: Policy, tol: float = 1e-9) -> Values:
    values = dict.fromkeys(model, 0.0)
    for _ in range(100_000):
        new_values = dict.fromkeys(model, 0.0)
        for state, action in policy.items():
            for probability, next_state, reward in model[state][action]:
                new_values[state] += probability * (reward + gamma * values[next_state])
        change = max(abs(new_values[state] - values[state]) for state in model)
        values = new_values
        if change < tol:
            return values
    raise RuntimeError("The values did not settle.")


def value_iteration(model: Model, gamma: float, tol: float = 1e-9) -> Values:
    values = dict.fromkeys(model, 0.0)
    for _ in range(100_000):
        new_values = {}
        for state, actions in model.items():
            q = dict.fromkeys(actions, 0.0)
            for action, outcomes in actions.items():
                for probability, next_state, reward in outcomes:
                    q[action] += probability * (reward + gamma * values[next_state])
            new_values[state] = max(q.values(), default=0.0)
        change = max(abs(new_values[state] - values[state]) for state in model)
        values = new_values
        if change < tol:
            check_loops(model, gamma, values)
            return values
    raise RuntimeError("The values did not settle.")


def value_iteration_in_place(model: Model, gamma: float, tol: float = 1e-9) -> Values:
    values = dict.fromkeys(model, 0.0)
    for _ in range(100_000):
        change = 0.0
        for state, actions in model.items():
            q = dict.fromkeys(actions, 0.0)
            for action, outcomes in actions.items():
                for probability, next_state, reward in outcomes:
                    q[action] += probability * (reward + gamma * values[next_state])
            best = max(q.values(), default=0.0)
            change = max(change, abs(best - values[state]))
            values[state] = best  # The next state already reads this.
        if change < tol:
            check_loops(model, gamma, values)
            return values
    raise RuntimeError("The values did not settle.")


def policy_iteration(model: Model, gamma: float, policy: Policy) -> Policy:
    for _ in range(1000):
        values = policy_evaluation(model, gamma, policy, tol=1e-12)
        improved = dict(policy)
        for state in policy:
            q = dict.fromkeys(model[state], 0.0)
            for action, outcomes in model[state].items():
                for probability, next_state, reward in outcomes:
                    q[action] += probability * (reward + gamma * values[next_state])
            best = max(q, key=lambda action: q[action])
            if q[best] > q[policy[state]] + 1e-9:  # On a tie, keep the action.
                improved[state] = best
        if improved == policy:
            check_loops(model, gamma, values)
            return policy
        policy = improved
    raise RuntimeError("The policy did not settle.")


def linear_program(model: Model, gamma: float) -> Values:
    from scipy.optimize import linprog

    place = {state: i for i, state in enumerate(model)}
    left, right = [], []  # Each action gives one row of: left @ V <= right.
    for state, actions in model.items():
        for outcomes in actions.values():
            row, expected_reward = np.zeros(len(model)), 0.0
            row[place[state]] = -1
            for probability, next_state, reward in outcomes:
                row[place[next_state]] += gamma * probability
                expected_reward += probability * reward
            left.append(row)
            right.append(-expected_reward)
    bounds = [(None, None) if actions else (0, 0) for actions in model.values()]
    result = linprog(np.ones(len(model)), left, right, bounds=bounds)  # The least sum of V.
    if not result.success:
        raise RuntimeError("The constraints have no lowest corner. Use gamma below 1.")
    values = dict(zip(model, result.x.tolist(), strict=True))
    check_loops(model, gamma, values)
    return values


def check_loops(model: Model, gamma: float, values: Values) -> None:
    # At gamma 1, a loop that pays nothing is worth 0, but any value satisfies its equation.
    if gamma < 1:
        return

    def best_actions_stay(state: State, loop: set[State]) -> list[bool]:
        q = {action: q_value(model, gamma, values, state, action) for action in model[state]}
        best = [action for action in q if q[action] > max(q.values()) - 1e-6]
        return [all(there in loop for _, there, _ in model[state][action]) for action in best]

    # A value below 0 is wrong if the agent can stay in the loop, and one above 0 if it must.
    for sign, can_or_must in ((-1, any), (1, all)):
        loop = {state for state in model if sign * values[state] > 1e-6}
        while leaving := {s for s in loop if not can_or_must(best_actions_stay(s, loop))}:
            loop -= leaving
        if loop:
            raise RuntimeError("A loop that pays nothing keeps a wrong value. Use gamma below 1.")


def backward_induction(model: Model, gamma: float, horizon: int) -> dict[int, Policy]:
    values = dict.fromkeys(model, 0.0)  # With no moves left, there is nothing to collect.
    policies = {}
    for moves_left in range(1, horizon + 1):
        new_values, policy = dict.fromkeys(model, 0.0), {}
        for state, actions in model.items():
            q = {action: q_value(model, gamma, values, state, action) for action in actions}
            if q:
                policy[state] = max(q, key=q.__getitem__)
                new_values[state] = q[policy[state]]
        values, policies[moves_left] = new_values, policy
    return policies


def rollout(model: Model, gamma: float, policy: Policy, state: State, seed: int) -> float:
    rng = np.random.default_rng(seed)
    total = 0.0
    for t in range(100_000):
        if not model[state] or gamma**t < 1e-12:  # It is over, or nothing later counts.
            return total
        outcomes = model[state][policy[state]]
        chances = [probability for probability, _, _ in outcomes]
        _, state, reward = outcomes[rng.choice(len(outcomes), p=chances)]
        total += gamma**t * reward
    raise RuntimeError("The episode did not end.")


def monte_carlo(model: Model, gamma: float, policy: Policy, state: State, episodes: int) -> float:
    returns = [rollout(model, gamma, policy, state, seed) for seed in range(episodes)]
    return sum(returns) / episodes


def find_flip(behaviour: Callable[[float], Hashable], low: float, high: float) -> float:
    at_low = behaviour(low)
    while high - low > 1e-6:
        middle = (low + high) / 2
        if behaviour(middle) == at_low:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def q_learning(
    model: Model, gamma: float, start: State, steps: int, alpha: float, epsilon: float, seed: int
) -> dict[State, dict[Action, float]]:
    rng = np.random.default_rng(seed)
    q = {state: dict.fromkeys(actions, 0.0) for state, actions in model.items()}
    state = start
    for step in range(steps):
        actions = list(q[state])
        if rng.random() >= epsilon:  # Be greedy. Ties are broken at random.
            best = max(q[state].values())
            actions = [action for action in actions if q[state][action] == best]
        action = actions[rng.integers(len(actions))]
        outcomes = model[state][action]  # The world draws one. The learner sees only that.
        chances = [probability for probability, _, _ in outcomes]
        _, next_state, reward = outcomes[rng.choice(len(outcomes), p=chances)]
        target = reward + gamma * max(q[next_state].values(), default=0.0)
        step_size = alpha * (1 - step / steps)
        q[state][action] += step_size * (target - q[state][action])
        state = next_state if model[next_state] else start
    return q


def sarsa(
    model: Model, gamma: float, start: State, steps: int, alpha: float, epsilon: float, seed: int
) -> dict[State, dict[Action, float]]:
    rng = np.random.default_rng(seed)
    q = {state: dict.fromkeys(actions, 0.0) for state, actions in model.items()}

    def choose(state: State) -> Action:
        actions = list(q[state])
        if rng.random() >= epsilon:  # Be greedy. Ties are broken at random.
            best = max(q[state].values())
            actions = [action for action in actions if q[state][action] == best]
        return actions[rng.integers(len(actions))]

    state, action = start, choose(start)
    for _ in range(steps):
        outcomes = model[state][action]
        chances = [probability for probability, _, _ in outcomes]
        _, landing, reward = outcomes[rng.choice(len(outcomes), p=chances)]
        next_state = landing if model[landing] else start
        next_action = choose(next_state)
        onward = q[landing][next_action] if model[landing] else 0.0  # Q-learning takes the max.
        q[state][action] += alpha * (reward + gamma * onward - q[state][action])
        state, action = next_state, next_action
    return q
