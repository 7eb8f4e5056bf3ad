"""Six kinds of question, made from a seed and a world, with the answers that common slips give."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mdp_core import MDP, evaluate_policy, greedy, q_values, terms
from mdp_core.arrays import Floats
from mdp_core.policies import drawn_policy, uniform_policy
from mdp_core.simulation import discounted_return, rollout
from mdp_ui.arithmetic import backup_table, best_names, written_sum
from mdp_ui.cache import cached
from mdp_ui.pictures.scene import Scene
from mdp_ui.setting import Setting
from mdp_ui.text import (
    action_name,
    escape,
    fixed,
    short,
    signed,
    span,
    state_name,
    superscript,
    table,
)
from mdp_ui.worlds.world import World

# Worksheets are reprinted from their seeds, so these choices and the order of draws must not
# change.
DISCOUNTS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
ATTEMPTS = 25

FORGOT_GAMMA = "You left out γ."
DISCOUNTED_FIRST = "You discounted the first reward. Only what comes after it is discounted."
IGNORED_CHANCE = "You ignored slipping: you counted only the likeliest outcome."
FORGOT_REWARD = "You left out the reward for the move itself."


@dataclass(frozen=True)
class Question:
    #: These three are HTML.
    ask: str
    given: str
    solution: str
    #: A number, or the names of all the actions that are right.
    answer: float | tuple[str, ...]
    #: What each usual mistake would give.
    slips: dict[str, float | tuple[str, ...]]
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
        span(
            "term",
            f"V({state_name(model, state)}) = "
            + ("?" if state == unknown else span("value", short(values[state]))),
        )
        + " (terminal)" * bool(model.terminal[state])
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


def _slipped_q(model: MDP, gamma: float, values: Floats, pairs: list[int]) -> dict[str, Floats]:
    """The Q-values of these pairs under each usual mistake."""
    right, reward = q_values(model, gamma, values)[pairs], model.expected_reward[pairs]
    likeliest = [max(model.outcomes(pair), key=lambda o: model.probability[o]) for pair in pairs]
    return {
        FORGOT_GAMMA: q_values(model, 1, values)[pairs],
        DISCOUNTED_FIRST: right - (1 - gamma) * reward,
        IGNORED_CHANCE: model.reward[likeliest] + gamma * values[model.next_state[likeliest]],
        FORGOT_REWARD: right - reward,
    }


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
            IGNORED_CHANCE: float(target == likeliest),
            "That is the chance of landing anywhere else.": 1 - chance,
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
    written = " + ".join(
        f"{short(gamma)}{superscript(t)} × {span('reward', short(r))}"
        for t, r in enumerate(rewards)
    )
    return Question(
        "The agent makes these moves, in this order. What is their discounted return?",
        table(("From", "Action", "Lands in", "Reward"), rows, "lllr"),
        f"<p>The first reward counts in full: G = {written} = <b>{fixed(total)}</b>.</p>",
        total,
        {FORGOT_GAMMA: float(rewards.sum()), DISCOUNTED_FIRST: gamma * total},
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
        f"<p>Q = {written_sum(model, gamma, values, pair, 0)} = <b>{fixed(answer)}</b>.</p>",
        answer,
        {slip: float(q[0]) for slip, q in _slipped_q(model, gamma, values, [pair]).items()},
        Scene(values, selected=[state], focus=state),
    )


def value_round(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = _some_state(model, rng, choices=2), _guesses(model, rng)
    pairs = list(model.pairs(state))
    q = q_values(model, gamma, values)[pairs]
    slips: dict[str, float | tuple[str, ...]] = {
        slip: float(wrong.max()) for slip, wrong in _slipped_q(model, gamma, values, pairs).items()
    }
    slips["You averaged over the actions. Value iteration takes the largest."] = float(q.mean())
    return Question(
        "Suppose value iteration begins from these guesses. What is "
        f"<b>V({state_name(model, state)})</b> after one round?",
        _values_table(setting, values, pairs) + _offered(model, state),
        backup_table(model, gamma, values, pairs, greedy(model, gamma, values), digits=0)
        + f"<p>The new value is the largest Q, <b>{fixed(q.max())}</b>.</p>",
        float(q.max()),
        slips,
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
    wrong = {slip: float(q[0]) for slip, q in _slipped_q(model, gamma, values, [pair]).items()}
    slips: dict[str, float | tuple[str, ...]] = {
        slip: wrong[slip] / (1 - kept) for slip in (DISCOUNTED_FIRST, FORGOT_REWARD)
    }
    slips[f"You left out the chance of staying in {name}, which puts V on both sides."] = rest
    if staying < 1:
        slips[FORGOT_GAMMA] = wrong[FORGOT_GAMMA] / (1 - staying)
    if staying < 0.5:
        slips[IGNORED_CHANCE] = wrong[IGNORED_CHANCE]
    solving = (
        f" = {fixed(rest)} + {short(kept)} V. So V = {fixed(rest)} / {short(1 - kept)}"
        * bool(staying)
    )
    return Question(
        f"A policy takes <b>{action_name(model, pair)}</b> at <b>{name}</b>. Given its values "
        f"elsewhere, what is its value at {name}?",
        _values_table(setting, values, [pair], unknown=state),
        f"<p>V = {written_sum(model, gamma, values, pair, 2, unknown=state)}{solving} = "
        f"<b>{fixed(answer)}</b>.</p>",
        answer,
        slips,
        Scene(actions=np.arange(model.pair_count) == pair, selected=[state], focus=state),
        merit=float(0 < staying < 1) + 2 * (abs(answer) > 0.05),
    )


def improvement(setting: Setting, rng: np.random.Generator) -> Question:
    model, gamma = setting.model, setting.gamma
    state, values = _some_state(model, rng, choices=2), _guesses(model, rng)
    pairs, best = list(model.pairs(state)), greedy(model, gamma, values)
    names = np.array([str(model.action_of(pair)) for pair in pairs])
    slips = _slipped_q(model, gamma, values, pairs)
    return Question(
        "Suppose that a policy had these values, and you were to improve it. Which action is "
        f"best at <b>{state_name(model, state)}</b>?",
        _values_table(setting, values, pairs),
        backup_table(model, gamma, values, pairs, best, digits=0)
        + f"<p>Take the largest Q: <b>{best_names(model, best, state, 'or')}</b>.</p>",
        tuple(names[best[pairs]].tolist()),
        {slip: tuple(names[np.isclose(q, q.max())].tolist()) for slip, q in slips.items()},
        Scene(values, selected=[state], focus=state),
        options=tuple(names.tolist()),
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


def _telling_slips(question: Question) -> int:
    """How many of the slips give an answer clearly unlike the right one and the other slips'."""
    if isinstance(question.answer, tuple):
        return sum(slip != question.answer for slip in question.slips.values())
    seen, telling = [question.answer], 0
    for wrong in question.slips.values():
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
    return replace(max(drawn, key=lambda q: _telling_slips(q) + q.merit), title=title)
