"""The longer kinds of question that exams set. Each is about a few states, and has many parts."""

from dataclasses import replace

import numpy as np

from mdp_core import MDP, greedy, q_values
from mdp_core.arrays import Floats, Ints
from mdp_core.bellman import best_of
from mdp_core.policies import drawn_policy, uniform_policy
from mdp_core.simulation import rollout
from mdp_ui.exercises import paper
from mdp_ui.exercises.forms import Answer, NoQuestionError, Part, Question
from mdp_ui.exercises.mistakes import Mistake
from mdp_ui.exercises.paper import action_name, state_name
from mdp_ui.exercises.questions import best_action, mistaken_best
from mdp_ui.pictures.scene import Scene
from mdp_ui.words.arithmetic import backup_table, target, written_equation
from mdp_ui.words.markup import span, table
from mdp_ui.words.names import IN_FULL, listed, marked_actions
from mdp_ui.words.numbers import fixed, short, signed
from mdp_ui.words.sums import Pen, Written, working
from mdp_ui.worlds.setting import Setting

ROUNDS = "₁₂₃"
MOVES, ACTIONS_LISTED = 4, 4
STEP_SIZES = (0.1, 0.2, 0.25, 0.4, 0.5)


def _landings(model: MDP, pairs: list[int]) -> list[int]:
    return sorted({int(model.next_state[o]) for pair in pairs for o in model.outcomes(pair)})


def _with_a_neighbour(
    model: MDP, rng: np.random.Generator, state: int, pairs: list[int]
) -> list[int]:
    """The state, and one that these pairs of it lead to, if any has few enough outcomes."""
    counts = paper.outcome_counts(model)
    near = [
        s for s in _landings(model, pairs) if s != state and 0 < counts[s] <= paper.MOST_OUTCOMES
    ]
    return sorted([state, int(rng.choice(near))]) if near else [state]


def _pairs_of(model: MDP, states: list[int]) -> list[int]:
    return [pair for state in states for pair in model.pairs(state)]


def _bold(model: MDP, states: list[int]) -> str:
    return listed([f"<b>{state_name(model, state)}</b>" for state in states])


def rounds_table(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    first = paper.some_state(model, rng, choices=2)
    asked = _with_a_neighbour(model, rng, first, list(model.pairs(first)))
    is_asked = np.isin(np.arange(model.size), asked)
    history, parts, solution = [paper.guesses(model, rng)], [], ""
    for index in ROUNDS:
        old = history[-1]
        new, best = best_of(model, q_values(model, gamma, old)), greedy(model, gamma, old)
        for state in asked:
            pairs = list(model.pairs(state))
            mistakes = mistaken_best(model, gamma, old, pairs)
            in_place = np.where(is_asked & (np.arange(model.size) < state), new, old)
            mistakes[Mistake.IN_PLACE] = float(q_values(model, gamma, in_place)[pairs].max())
            parts.append(
                Part(float(new[state]), mistakes, (), f"V{index}", str(model.states[state]))
            )
            solution += (
                f"<p>{parts[-1].label} is the largest Q, <b>{parts[-1].answer_text}</b>:</p>"
                + backup_table(model, gamma, old, pairs, best, digits=2, longest=IN_FULL)
            )
        history.append(np.where(is_asked, new, new.round(2)))  # The others are used as printed.

    def row(state: int) -> list[str]:
        if state in asked:
            return [f"<b>{state_name(model, state)}</b>", short(history[0][state]), "?", "?", "?"]
        note = " (terminal)" if model.terminal[state] else ""
        return [state_name(model, state) + note, *(short(v[state]) for v in history[:-1]), ""]

    rows = map(row, dict.fromkeys([*asked, *_landings(model, _pairs_of(model, asked))]))
    return Question(
        f"Value iteration begins from V₀. Fill in three rounds for {_bold(model, asked)}.",
        table(["State", *(f"V{index}" for index in f"₀{ROUNDS}")], rows, "lrrrr")
        + paper.outcomes_table(setting, _pairs_of(model, asked)),
        solution,
        tuple(part for row in range(len(asked)) for part in parts[row :: len(asked)]),
        Scene(selected=asked, focus=asked[0]),
    )


def _solved(model: MDP, gamma: float, pairs: Ints, known: Floats, paid: Floats) -> Floats:
    """The values of the states of these pairs, which are 0 in `known`."""
    chances = model.transition[pairs].toarray()
    left = np.eye(len(pairs)) - gamma * chances[:, model.pair_state[pairs]]
    if abs(np.linalg.det(left)) < 1e-6:
        return np.full(len(pairs), np.nan)
    return np.asarray(np.linalg.solve(left, paid + gamma * chances @ known), float)


def policy_round(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    policy, first = drawn_policy(model, int(rng.integers(2**31))), paper.some_state(model, rng, 2)
    asked = _with_a_neighbour(model, rng, first, [int(policy[first])])
    known, taken = paper.finite_values(model, gamma, policy), policy[asked]
    known[asked], paid = 0, model.expected_reward[taken]
    values = known.copy()
    values[asked] = _solved(model, gamma, taken, known, paid)
    if np.isnan(values).any():
        raise NoQuestionError
    constants = q_values(model, gamma, known)[taken]
    wrong = {
        Mistake.ONE_SWEEP: constants,
        Mistake.FORGOT_GAMMA: _solved(model, 1, taken, known, paid),
        Mistake.FORGOT_REWARD: _solved(model, gamma, taken, known, 0 * paid),
    }
    best, parts, choices, equations, improving = greedy(model, gamma, values), [], [], "", ""
    for place, state in enumerate(asked):
        name, chances = str(model.states[state]), model.transition[[taken[place]]].toarray()[0]
        mistakes: dict[Mistake, Answer] = {
            mistake: float(each[place])
            for mistake, each in wrong.items()
            if np.isfinite(each[place])
        }
        parts.append(Part(float(values[state]), mistakes, (), "V", name))
        weights = {there: gamma * chances[there] for there in asked if gamma * chances[there]}
        equations += f"<p>{written_equation(model, state, constants[place], weights, IN_FULL)}</p>"
        if model.action_count[state] > 1:
            choices.append(
                replace(best_action(model, gamma, values, state), symbol="new π", of=name)
            )
            improving += (
                f"<p>At {state_name(model, state)}, take "
                f"<b>{marked_actions(model, best, state, 'or')}</b>:</p>"
                + backup_table(model, gamma, values, model.pairs(state), best, 2, longest=IN_FULL)
            )
    taking = listed(
        [f"<b>{action_name(model, policy[s])}</b> at {_bold(model, [s])}" for s in asked]
    )
    results = listed([f"{part.label} = <b>{part.answer_text}</b>" for part in parts])
    return Question(
        f"A policy π takes {taking}. Carry out a round of policy iteration there: find "
        f"{'those values' if asked[1:] else 'that value'} exactly, and then improve π.",
        paper.values_table(setting, known, _pairs_of(model, asked), unknown=asked),
        f"<p><b>Evaluate.</b> Put in all that is known:</p>{equations}<p>So {results}.</p>"
        f"<p><b>Improve.</b></p>{improving}",
        (*parts, *choices),
        Scene(actions=np.isin(np.arange(model.pair_count), taken), selected=asked, focus=asked[0]),
        merit=float(not best[taken].all()),
        is_pointless=not choices,
    )


def _moves_that_meet_again(model: MDP, rng: np.random.Generator) -> list[int]:
    """A short walk, and then its first move once more, so that later updates read earlier ones."""
    moves = rollout(model, uniform_policy(model), rng, MOVES - 1, paper.some_state(model, rng))
    while len(moves) < MOVES - 1:
        moves += rollout(model, uniform_policy(model), rng, 1, int(model.outcome_state[moves[0]]))
    return [*moves, moves[0]]


def learning_updates(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    alpha = float(rng.choice([size for size in STEP_SIZES if size != gamma]))
    moves = _moves_that_meet_again(model, rng)
    taken = model.outcome_pair[moves].tolist()
    states = list(dict.fromkeys([*model.outcome_state[moves], *model.next_state[moves]]))
    listing = {
        state: [p for i, p in enumerate(model.pairs(state)) if i < ACTIONS_LISTED or p in taken]
        for state in states
    }
    first = np.zeros(model.pair_count)
    for pairs in listing.values():
        first[pairs] = rng.integers(1, 10, len(pairs))
    q, parts, rows, solution = first.copy(), [], [], ""
    for number, (move, pair) in enumerate(zip(moves, taken, strict=True), 1):
        state, there, reward = model.outcome_state[move], model.next_state[move], model.reward[move]
        old, onward = q[pair], max(q[model.pairs(there)], default=0.0)
        follows = number < MOVES and model.pair_state[taken[number]] == there
        aim = reward + gamma * onward
        wrong = {
            Mistake.FORGOT_GAMMA: old + alpha * (reward + onward - old),
            Mistake.WHOLE_STEP: aim,
            Mistake.KEPT_OLD: old + alpha * aim,
            Mistake.STALE: (1 - alpha) * first[pair]
            + alpha * (reward + gamma * first[listing[there]].max(initial=0)),
        }
        if follows:
            wrong[Mistake.NOT_THE_LARGEST] = old + alpha * (reward + gamma * q[taken[number]] - old)
        q[pair] = old + alpha * (aim - old)
        mistakes: dict[Mistake, Answer] = {mistake: float(each) for mistake, each in wrong.items()}
        parts.append(Part(float(q[pair]), mistakes, (), f"Q after move {number}"))
        sums = _written_update(old, alpha, reward, gamma, onward, q[pair])
        names = state_name(model, state), action_name(model, pair), state_name(model, there)
        solution += (
            f"<p>{number}. Q({names[0]}, {names[1]}) = {sums} = <b>{fixed(q[pair])}</b>.</p>"
        )
        rows.append((number, *names, span("reward", signed(reward))))

    def in_words(state: int) -> str:
        known = [f"{action_name(model, pair)} {short(first[pair])}" for pair in listing[state]]
        rest = ["any other 0"] if len(known) < model.action_count[state] else []
        return f"{state_name(model, state)}: {', '.join(known + rest) or 'terminal'}"

    return Question(
        f"A Q-learner with <b>α = {short(alpha)}</b> sees these moves, in this order. After each, "
        "what is the Q-value that it has just updated?",
        f"<p>Q begins as follows. {'; '.join(map(in_words, states))}.</p>"
        + table(("Move", "From", "Action", "Lands in", "Reward"), rows, "llllr"),
        f"<p>Each time, Q ← Q + α (r + γ × the next state's largest Q − Q).</p>{solution}",
        tuple(parts),
        Scene(route=moves[:1], selected=states, focus=int(states[0])),
        merit=float(model.reward[moves].any()),
    )


def _written_update(
    old: float, alpha: float, reward: float, gamma: float, onward: float, new: float
) -> str:
    def write(pen: Pen) -> Written:
        aim = target(pen, reward, gamma, pen.given(onward, "value"))
        return pen.given(old) + pen.given(alpha) * (aim - pen.given(old)).whole

    return working(write, new)
