"""What an action can lead to, and the five parts of an MDP."""

from functools import partial

import numpy as np

from mdp_core import MDP, listings
from mdp_core.simulation import sample_outcomes
from mdp_plots.names import abbreviations, action_name, escape, listed, state_name
from mdp_plots.numbers import count, fixed, short, signed
from mdp_plots.scene import Scene
from mdp_ui.layout import router
from mdp_ui.stage import pickers
from mdp_ui.stage.lesson import FIRST, Code, Lesson, Question
from mdp_ui.stage.parts import Button, Parts, split
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import written_expected_reward
from mdp_ui.text.markup import span, table

MOST_ROWS = 30
MANY = 1000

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
    view.address.put(samples=times, draw=view.address.number("draw", 0, 0, 10**6) + 1)


def outcomes_table(model: MDP, pair: int, drawn: list[int]) -> str:
    def tally(outcomes: range) -> str:
        return f"{sum(outcome in outcomes for outcome in drawn):,}" if drawn else "–"

    outcomes, rows = model.outcomes(pair), []
    for o in outcomes[:MOST_ROWS]:
        name = state_name(model, model.next_state[o])
        stays = model.next_state[o] == model.pair_state[pair]
        chance = span("probability", short(model.probability[o]))
        reward = span("reward", signed(model.reward[o]))
        rows.append((f"{name} (stays)" if stays else name, chance, reward, tally(range(o, o + 1))))
    if rest := outcomes[MOST_ROWS:]:
        rows.append((f"{len(rest):,} more", short(model.probability[rest].sum()), "", tally(rest)))
    rows.append(("<b>Total</b>", "<b>1</b>", "", tally(outcomes)))
    return table(("Lands in", "Probability", "Reward", "Sampled"), rows, "lrrr", spare=7)


@lesson.step(
    "One move", [FIRST], Code([listings.expected_reward], 'expected_reward(dice, "in", "stay")')
)
def move(view: View) -> Parts:
    model, address = view.model, view.address
    pair = pickers.example_pair(view)
    once = Button("Sample once", partial(sample, view, 1))
    many = Button(f"Sample {MANY:,} times", partial(sample, view, MANY))
    view.add(once, many)
    times, attempt = address.option("samples", (0, 1, MANY), 0), address.number("draw", 0, 0, 10**6)
    drawn = sample_outcomes(model, pair, times, [view.seed, attempt]).tolist()

    state, outcomes = int(model.pair_state[pair]), model.outcomes(pair)
    chances = np.bincount(model.next_state[outcomes], model.probability[outcomes])
    scene = Scene(
        chances={int(s): float(chances[s]) for s in np.flatnonzero(chances)},
        actions=np.arange(model.pair_count) == pair,
        selected=[state],
        focus=state,
        route=drawn if times == 1 else (),
    )
    what = f"<b>{action_name(model, pair)}</b> from <b>{state_name(model, state)}</b>"
    alt = f"Where {what} may land, as listed in the table."
    landings = picture(view.draw(scene), alt, view.pick_state, spare=3)

    view.asks(f"What is the expected reward of {what}?", pair)
    if times < MANY:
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
    return [split([landings], [outcomes_table(model, pair, drawn)]), sentence]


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
