"""Six kinds of question, made from a seed and a world, with what the usual mistakes give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdp_core import MDP, evaluate_policy, greedy, q_values, terms
from mdp_core.arrays import Floats
from mdp_core.policies import drawn_policy, uniform_policy
from mdp_core.simulation import discounted_return, rollout
from mdp_ui.cache import cached
from mdp_ui.exercises.mistakes import Mistake, mistaken_q
from mdp_ui.pictures.scene import Scene
from mdp_ui.words import names
from mdp_ui.words.arithmetic import backup_table, written_backup, written_return
from mdp_ui.words.markup import span, table
from mdp_ui.words.names import IN_FULL, escape, marked_actions
from mdp_ui.words.numbers import fixed, short, signed
from mdp_ui.words.sums import working
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

# Worksheets are reprinted from their seeds, so these choices and the order of draws must not
# change.
DISCOUNTS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
ATTEMPTS = 25

# On paper, nothing shows the rest of a shortened name.
state_name = partial(names.state_name, longest=IN_FULL)
action_name = partial(names.action_name, longest=IN_FULL)

Answer = float | tuple[str, ...]


@dataclass(frozen=True)
class Question:
    #: These three are HTML.
    ask: str
    given: str
    solution: str
    #: A number, or the names of all the actions that are right.
    answer: Answer
    #: What each usual mistake would give.
    mistakes: dict[Mistake, Answer]
    scene: Scene
    options: tuple[str, ...] = ()
    title: str = ""
    #: Extra credit, when the most instructive of several is chosen.
    merit: float = 0

    @property
    def answer_text(self) -> str:
        return (
            escape(" or ".join(self.answer))
            if isinstance(self.answer, tuple)
            else fixed(self.answer)
        )


def paper_setting(world: World, seed: int) -> Setting:
    """Round numbers, and a γ that can't be mistaken for one of the probabilities."""
    rng = np.random.default_rng([seed, 0])
    chosen = {p.name: float(rng.choice(p.on_paper)) for p in world.parameters if p.on_paper}
    setting = Setting.default(world).but(**chosen)
    chances = np.append(setting.model.probability, list(chosen.values()))
    for candidates in (DISCOUNTS, np.arange(51, 100) / 100, np.arange(5001, 10_000) / 10_000):
        for gamma in rng.permutation(candidates):
            if not np.isclose(chances, gamma, rtol=0, atol=1e-9).any():
                return setting.but(gamma=float(gamma))
    return setting


def _some_state(model: MDP, rng: np.random.Generator, choices: int = 1) -> int:
    """One with at least so many actions if there is one, and with few enough outcomes for paper."""
    outcomes = np.diff(model.first_outcome[model.first_pair])[model.live]
    enough = model.action_count[model.live] >= min(choices, model.action_count.max())
    small = outcomes <= max(12, outcomes[enough].min())
    return int(rng.choice(model.live[enough & small]))


def _guesses(model: MDP, rng: np.random.Generator) -> Floats:
    return np.where(model.terminal, 0.0, rng.integers(1, 10, model.size))


def _values_table(
    setting: Setting, values: Floats, pairs: list[int], unknown: int | None = None
) -> str:
    """The values of the states that these actions can reach; and their outcomes, if no rules give
    those.
    """
    model = setting.model
    reached = sorted({part.next_state for pair in pairs for part in terms(model, values, pair)})
    listing = "; ".join(
        f"V({state_name(model, state)})&nbsp;=&nbsp;"
        + ("?" if state == unknown else span("value", short(values[state])))
        + (" (terminal)" if model.terminal[state] else "")
        for state in reached
    )
    return f"<p>{listing}</p>" + _outcomes_table(setting, pairs)


def _outcomes_table(setting: Setting, pairs: list[int], hidden: int | None = None) -> str:
    model = setting.model
    rows = [
        (
            action_name(model, pair),
            state_name(model, model.next_state[o]),
            "?" if o == hidden else short(model.probability[o]),
            signed(model.reward[o]),
        )
        for pair in pairs
        for o in model.outcomes(pair)
    ]
    return (
        ""
        if setting.rules
        else table(("Action", "Lands in", "Probability", "Reward"), rows, "llrr", spare=10)
    )


def transition(setting: Setting, rng: np.random.Generator) -> Question:
    model, state = setting.model, _some_state(setting.model, rng)
    pair = int(rng.choice(model.pairs(state)))
    outcome = int(rng.choice(model.outcomes(pair)))
    target = int(model.next_state[outcome])
    parts = terms(model, np.zeros(model.size), pair)
    chance = sum(part.probability for part in parts if part.next_state == target)
    likeliest = max(parts, key=lambda part: part.probability).next_state
    everywhere = ", ".join(
        f"{state_name(model, p.next_state)} with {span('probability', short(p.probability))}"
        for p in parts
    )
    return Question(
        f"From <b>{state_name(model, state)}</b> the agent chooses "
        f"<b>{action_name(model, pair)}</b>. "
        f"What is the probability that its next state is <b>{state_name(model, target)}</b>?",
        _outcomes_table(setting, [pair], hidden=outcome),
        f"<p>Add up every way of landing in each state. This action leads to {everywhere}. These "
        f"sum to 1, and the answer is <b>{short(chance)}</b>.</p>",
        chance,
        {
            Mistake.IGNORED_CHANCE: float(target == likeliest),
            Mistake.COMPLEMENT: 1 - chance,
        },
        Scene(selected=[state], focus=state, compact=not setting.rules),
        merit=float(target == state),
    )


def discounted(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    paying = model.outcome_state[model.reward != 0]
    start = int(rng.choice(paying if len(paying) and rng.random() < 0.5 else model.live))
    route = rollout(model, uniform_policy(model), rng, 4, start)
    rewards = model.reward[route]
    total = discounted_return(rewards, gamma)
    rows = [
        (
            state_name(model, model.outcome_state[o]),
            action_name(model, model.outcome_pair[o]),
            state_name(model, model.next_state[o]),
            span("reward", signed(model.reward[o])),
        )
        for o in route
    ]
    written = written_return(rewards, gamma, range(len(rewards)))
    return Question(
        "The agent makes these moves, in this order. What is their discounted return?",
        table(("From", "Action", "Lands in", "Reward"), rows, "lllr"),
        f"<p>The first reward counts in full: G = {written} = <b>{fixed(total)}</b>.</p>",
        total,
        {Mistake.FORGOT_GAMMA: float(rewards.sum()), Mistake.DISCOUNTED_FIRST: gamma * total},
        Scene(route=route, selected=[start], focus=start),
        merit=min(len(route), 3) / 3,
    )


def q_value(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = _some_state(model, rng), _guesses(model, rng)
    pair = int(rng.choice(model.pairs(state)))
    answer = float(q_values(model, gamma, values)[pair])
    return Question(
        f"With these guesses for V, what is <b>Q({state_name(model, state)}, "
        f"{action_name(model, pair)})</b>?",
        _values_table(setting, values, [pair]),
        f"<p>Q = {written_backup(model, gamma, values, pair, answer, 0)} = "
        f"<b>{fixed(answer)}</b>.</p>",
        answer,
        {mistake: float(q[0]) for mistake, q in mistaken_q(model, gamma, values, [pair]).items()},
        Scene(values, selected=[state], focus=state),
    )


def value_round(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = _some_state(model, rng, choices=2), _guesses(model, rng)
    pairs = list(model.pairs(state))
    q = q_values(model, gamma, values)[pairs]
    mistakes: dict[Mistake, Answer] = {
        mistake: float(wrong.max())
        for mistake, wrong in mistaken_q(model, gamma, values, pairs).items()
    }
    mistakes[Mistake.AVERAGED] = float(q.mean())
    return Question(
        "Suppose value iteration begins from these guesses. What is "
        f"<b>V({state_name(model, state)})</b> after one round?",
        _values_table(setting, values, pairs) + _offered(model, state),
        backup_table(
            model, gamma, values, pairs, greedy(model, gamma, values), digits=0, longest=IN_FULL
        )
        + f"<p>The new value is the largest Q, <b>{fixed(q.max())}</b>.</p>",
        float(q.max()),
        mistakes,
        Scene(values, selected=[state], focus=state),
    )


def policy_value(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    policy, state = drawn_policy(model, int(rng.integers(2**31))), _some_state(model, rng)
    pair, values = int(policy[state]), evaluate_policy(model, gamma, policy).round(2)
    values[state] = 0
    staying = sum(
        part.probability for part in terms(model, values, pair) if part.next_state == state
    )
    rest, kept = float(q_values(model, gamma, values)[pair]), gamma * staying
    answer, name = rest / (1 - kept), state_name(model, state)
    wrong = {
        mistake: float(q[0]) for mistake, q in mistaken_q(model, gamma, values, [pair]).items()
    }
    mistakes: dict[Mistake, Answer] = {
        mistake: wrong[mistake] / (1 - kept)
        for mistake in (Mistake.DISCOUNTED_FIRST, Mistake.FORGOT_REWARD)
    }
    mistakes[Mistake.FORGOT_STAYING] = rest
    if staying < 1:
        mistakes[Mistake.FORGOT_GAMMA] = wrong[Mistake.FORGOT_GAMMA] / (1 - staying)
    if staying < 0.5:
        mistakes[Mistake.IGNORED_CHANCE] = wrong[Mistake.IGNORED_CHANCE]
    solved = np.where(np.arange(model.size) == state, answer, values)
    steps = [written_backup(model, gamma, solved, pair, answer, 2, unknown=state)]
    if staying:
        quotient = working(lambda pen: pen.given(rest) / pen.given(1 - kept), answer)
        steps.append(f"{short(rest)} + {short(kept)} V. So V = {quotient}")
    return Question(
        f"A policy takes <b>{action_name(model, pair)}</b> at <b>{name}</b>. Given its values "
        f"elsewhere, what is its value at {name}?",
        _values_table(setting, values, [pair], unknown=state),
        f"<p>V = {' = '.join(steps)} = <b>{fixed(answer)}</b>.</p>",
        answer,
        mistakes,
        Scene(actions=np.arange(model.pair_count) == pair, selected=[state], focus=state),
        merit=float(0 < staying < 1) + 2 * (abs(answer) > 0.05),
    )


def improvement(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = _some_state(model, rng, choices=2), _guesses(model, rng)
    pairs, best = list(model.pairs(state)), greedy(model, gamma, values)
    actions = np.array([str(model.action_of(pair)) for pair in pairs])
    mistakes = mistaken_q(model, gamma, values, pairs)
    return Question(
        "Suppose that a policy had these values, and you were to improve it. Which action is "
        f"best at <b>{state_name(model, state)}</b>?",
        _values_table(setting, values, pairs),
        backup_table(model, gamma, values, pairs, best, digits=0, longest=IN_FULL)
        + f"<p>Take the largest Q: <b>{marked_actions(model, best, state, 'or')}</b>.</p>",
        tuple(actions[best[pairs]].tolist()),
        {
            mistake: tuple(actions[np.isclose(q, q.max())].tolist())
            for mistake, q in mistakes.items()
        },
        Scene(values, selected=[state], focus=state),
        options=tuple(actions.tolist()),
    )


def _offered(model: MDP, state: int) -> str:
    return (
        "<p>The actions there: "
        f"{escape(', '.join(str(model.action_of(p)) for p in model.pairs(state)))}.</p>"
    )


KINDS: dict[str, Callable[[Setting, np.random.Generator], Question]] = {
    "Transition": transition,
    "Return": discounted,
    "Q-value": q_value,
    "Value iteration": value_round,
    "Policy value": policy_value,
    "Improvement": improvement,
}


def _telling_mistakes(question: Question) -> int:
    """How many of the mistakes give an answer clearly unlike the right one and each other's."""
    if isinstance(question.answer, tuple):
        return sum(mistake != question.answer for mistake in question.mistakes.values())
    seen, telling = [question.answer], 0
    for wrong in question.mistakes.values():
        if isinstance(wrong, float) and not np.isclose(seen, wrong, rtol=0.04, atol=0.01).any():
            seen.append(wrong)
            telling += 1
    return telling


@cached
def question(setting: Setting, seed: int, number: int) -> Question:
    """The most instructive of several drawn at random. `number` counts from 0."""
    title, make = list(KINDS.items())[number]
    rng = np.random.default_rng([seed, number + 1])
    drawn = (make(setting, rng) for _ in range(ATTEMPTS if setting.model.size <= 120 else 3))
    return replace(max(drawn, key=lambda q: _telling_mistakes(q) + q.merit), title=title)
