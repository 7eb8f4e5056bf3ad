"""What an action can lead to, and the five parts of an MDP."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from mdp_core import MDP, listings
from mdp_core.simulation import sample_outcomes
from mdp_plots.names import abbreviations, action_name, escape, listed, state_name
from mdp_plots.numbers import count, fixed, short, signed
from mdp_plots.scene import Scene
from mdp_ui.experiments.crowds import WALKERS
from mdp_ui.layout import router
from mdp_ui.stage import crowd, pickers
from mdp_ui.stage.lesson import FIRST, Code, Lesson, Question
from mdp_ui.stage.parts import Button, Parts, split
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.piles import Pile, Piles, by_key
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import written_expected_reward
from mdp_ui.text.markup import span, table

#: Past the first number of outcomes the table scrolls, and past the second it lumps them.
FEW_ROWS, MOST_ROWS = 8, 30

lesson = Lesson(
    __file__,
    tries={
        "Walk the cliff edge on a firm floor": {"world": "cliff", "slip": 0},
        "Aim at +1, and see what else can happen": {
            "world": "cliff",
            "state": "r4c3",
            "action": "up",
        },
        "Bump into a corner": {"world": "cliff", "state": "r1c1", "action": "up"},
    },
    question=Question(
        "On a slippery floor the agent chooses “right”. Where is it next?",
        ["One cell to the right", "We know only the chances", "That depends on its earlier moves"],
        right=1,
        why="The action that is chosen is not what happens. It only selects a set of chances, and "
        "by the Markov property earlier moves play no part in them.",
    ),
)


def sample(view: View, times: int) -> None:
    view.address.put(samples=times)
    crowd.send_another(view)


def outcome_piles(model: MDP, pair: int, drawn: list[int]) -> Piles:
    outcomes = model.outcomes(pair)
    rows: dict[Hashable, Pile] = {}
    for o in outcomes[:MOST_ROWS]:
        name = state_name(model, model.next_state[o])
        stays = model.next_state[o] == model.pair_state[pair]
        chance = span("probability", short(model.probability[o]))
        reward = span("reward", signed(model.reward[o]))
        rows[o] = Pile((f"{name} (stays)" if stays else name, chance, reward))
    if rest := outcomes[MOST_ROWS:]:
        rows[rest] = Pile((f"{len(rest):,} more", short(model.probability[rest].sum()), ""))
    keys = [o if o in rows else rest for o in drawn]
    return by_key(("Lands in", "Chance", "Reward", "Sampled"), rows, keys)


@lesson.step(
    "One move", [FIRST], Code([listings.expected_reward], 'expected_reward(dice, "in", "stay")')
)
def move(view: View) -> Parts:
    model, address = view.model, view.address
    pair = pickers.example_pair(view)
    once = Button("Sample once", partial(sample, view, 1))
    many = Button(f"Sample {WALKERS} times", partial(sample, view, WALKERS))
    view.add(once, many, crowd.PAUSE)
    times = min(address.number("samples", 0, 0, 10**6), WALKERS)
    seed, attempt = crowd.luck(view)
    drawn = sample_outcomes(model, pair, times, [seed, attempt]).tolist()

    state, outcomes = int(model.pair_state[pair]), model.outcomes(pair)
    chances = np.bincount(model.next_state[outcomes], model.probability[outcomes])
    scene = Scene(
        chances={int(s): float(chances[s]) for s in np.flatnonzero(chances)},
        actions=np.arange(model.pair_count) == pair,
        selected=[state],
        focus=state,
    )
    what = f"<b>{action_name(model, pair)}</b> from <b>{state_name(model, state)}</b>"
    alt = f"Where {what} may land, as listed in the table."
    piles = outcome_piles(model, pair, drawn)
    if times == 1:
        scene = replace(scene, route=drawn, moves=drawn, agent=int(model.next_state[drawn[0]]))
    if times > 1:
        figure = crowd.over_piles(view, scene, [[outcome] for outcome in drawn], piles)
    else:
        figure = view.draw(scene)
    is_long = len(outcomes) > FEW_ROWS
    landings = crowd.beside_piles(figure | {"turn": attempt}, alt, view.pick_state, piles, is_long)

    view.asks(f"What is the expected reward of {what}?", pair)
    if times < WALKERS:
        button = many if times else once
        view.then(button.label, button.act)
    sampled = ""
    if times == 1:
        landing = state_name(model, model.next_state[drawn[0]])
        sampled = f"This time it landed in {landing} and paid {signed(model.reward[drawn[0]])}."
    elif times:
        sampled = f"The {times:,} samples paid {fixed(model.reward[drawn].mean())} on average."
    sentence = say(
        view,
        f"The expected reward of {what} is {written_expected_reward(model, pair)} = "
        f"<b>{fixed(model.expected_reward[pair])}</b>.",
        sampled,
    )
    return [landings, sentence]


@lesson.step("The five parts", [FIRST])
def parts(view: View) -> Parts:
    model = view.model
    alt = f"{escape(view.world.title)}, and its start."
    world = picture(view.draw(Scene(agent=model.start)), alt)
    most, fewest = model.action_count.max(), model.action_count[model.live].min()
    actions = listed([escape(name) for name in abbreviations(model.actions, 20)], most=5)
    if fewest < most:
        actions += f" ({fewest} to {most} in a state)"
    amounts, outcomes = np.unique(model.reward).tolist(), np.diff(model.first_outcome)
    if len(amounts) < 7:
        rewards = listed([signed(amount) for amount in amounts], "or")
    else:
        rewards = f"{signed(amounts[0])} to {signed(amounts[-1])}"
    widest = count(int(outcomes.max()), "outcome")
    rows = [
        ("<i>S</i>", "States", f"{model.size:,}, including {model.terminal.sum():,} terminal"),
        ("<i>A</i>", "Actions", actions),
        (span("probability", "<i>P</i>"), "Transitions", f"at most {widest} for each action"),
        (span("reward", "<i>R</i>"), "Rewards", rewards),
        ("<i>γ</i>", "Discount", short(view.gamma)),
    ]
    if (outcomes > 1).all():
        luck = "Every action here has more than one outcome, so no path is sure to be walked."
    elif (outcomes > 1).any():
        luck = "Some actions here have more than one outcome, so chance has a say in your path."
    else:
        luck = (
            "At these settings every action has just one outcome, so this is an ordinary search "
            "problem."
        )
    return [split([world], [table(("Symbol", "Part", "In this world"), rows)]), say(view, luck)]


if __name__ == "__main__":
    router.run_from_page()
