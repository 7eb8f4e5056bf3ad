"""What if time runs out, or never does?"""

import numpy as np

from mdp_core import MDP, finite_horizon, listings
from mdp_core.horizon import TimeLimited
from mdp_plots.horizons import countdown_chart, per_step_chart, scaled_chart
from mdp_plots.names import listed, marked_actions, state_name
from mdp_plots.numbers import count, fixed, short
from mdp_plots.scene import Scene
from mdp_ui.experiments import horizons
from mdp_ui.layout import router
from mdp_ui.stage import controls, pickers
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import FIRST, Code, Lesson, Question
from mdp_ui.stage.parts import Parts, split
from mdp_ui.stage.pictures import picture, side_by_side
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table
from mdp_ui.text.markup import span, table, value_text
from mdp_ui.text.sums import working
from mdp_ui.worlds.drawing import picture_of
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter, discount

MOVES = Parameter(
    "moves", "Moves left", 3, 1, 20, 1, "Then the episode is stopped.", typed=(1, 100)
)
TABLE_COLUMNS, TABLE_ROWS = 4, 300

lesson = Lesson(
    __file__,
    tries={
        "Run along the cliff's edge": {"world": "cliff", "moves": 8},
        "Have time to go round": {"world": "cliff", "moves": 11},
        "Plan three months of stock": {"world": "inventory", "step": "backwards"},
        "Race for ever": {"world": "racecar", "step": "average"},
    },
    question=Question(
        "With a time limit, an agent comes to the same state twice. Is the same action best?",
        ["Yes, by the Markov property", "Not necessarily"],
        right=1,
        why="The second time it has fewer moves left, so other prizes are in reach. The Markov "
        "property still holds, once the moves left are counted as part of the state.",
    ),
)


def timed(view: View) -> tuple[Setting, TimeLimited]:
    """A time limit keeps totals finite, so here the discount begins at 1."""
    moves = view.dial(MOVES)
    setting = view.setting.but(gamma=view.dial(discount(1)))
    return setting, finite_horizon(setting.model, setting.gamma, moves)


def stretches_in_words(stretches: list[horizons.Stretch], names: list[str]) -> str:
    if len(stretches) == 1:
        return f"That is so with anything from 1 to {stretches[0].last} moves left."
    if len(stretches) > 4:
        return f"From 1 to {stretches[-1].last} moves left, it changes {len(stretches) - 1} times."
    parts = [
        f"{name} with {first}" if first == last else f"{name} with {first} to {last}"
        for (first, last, _), name in zip(stretches, names, strict=True)
    ]
    return f"That depends on the moves left: {listed(parts)}."


@lesson.step("A time limit", [FIRST])
def deadline(view: View) -> Parts:
    (setting, now), model, state = timed(view), view.model, view.state()
    pickers.state_picker_if_needed(view, state)
    found = horizons.countdown(setting, state, max(MOVES.high, now.horizon))
    names = [
        marked_actions(model, np.isin(range(model.pair_count), each.pairs), state, "or", 3)
        for each in found.stretches
    ]
    traffic = horizons.traffic_in_time(now, state)
    scene = Scene(now.values, actions=now.best, traffic=traffic, selected=[state], focus=state)
    name, left = state_name(model, state), count(now.horizon, "move")
    if view.asks(f"With {left} left, what is best at {name}? Would more time change that?", state):
        return question_only(view, Scene(selected=[state], focus=state))
    if later := [each.first for each in found.stretches[:4] if each.first > now.horizon]:
        view.then("More time", moves=later[0])
    bands = [(s.first, s.last, words) for s, words in zip(found.stretches, names, strict=True)]
    both = side_by_side(
        [view.draw(scene), countdown_chart(found.values, bands, now.horizon)],
        [f"With {left} left", f"The value and best action at {name}"],
        view.pick_state,
        headed=True,
    )
    sentence = say(
        view,
        f"With {left} left, {name} is worth {value_text(now.values[state])}, and the best there "
        f"is <b>{marked_actions(model, now.best, state, 'or', 3)}</b>.",
        stretches_in_words(found.stretches, names),
    )
    return [both, sentence]


def stages_table(model: MDP, now: TimeLimited, state: int) -> str:
    """In the order in which they are lived, which is the reverse of how they are found."""
    stages = list(reversed(now.stages.values()))[:TABLE_COLUMNS]
    states = sorted({*model.live[:TABLE_ROWS].tolist(), state})

    def cell(stage: TimeLimited, row: int) -> str:
        actions = marked_actions(model, stage.best, row, "or", 2)
        return f"{span('value', fixed(stage.values[row]))}<small>{actions}</small>"

    rows = [[state_name(model, s, 16), *(cell(stage, s) for stage in stages)] for s in states]
    header = ["Moves left", *(str(stage.horizon) for stage in stages)]
    sheet = table(header, rows, "l" + "r" * len(stages), [states.index(state)])
    return f'<div class="stages">{sheet}</div>'


@lesson.step(
    "Working backwards",
    [],
    Code([listings.q_value, listings.backward_induction], "backward_induction(dice, 1, 3)"),
)
def backwards(view: View) -> Parts:
    (setting, now), model, state = timed(view), view.model, view.state(view.world.watched)
    pickers.state_picker(view, state)
    name, k = state_name(model, state), now.horizon
    if view.asks(
        f"These are the values with {k - 1} left. What is {name} worth with {k}?", state, k
    ):
        return question_only(view, Scene(now.later, selected=[state], focus=state))
    sums = backup_table(model, setting.gamma, now.later, model.pairs(state), now.best)
    sentence = say(
        view,
        f"With {count(k, 'move')} left, the backup at {name} reads the values with {k - 1} left, "
        f"and gives V<sub>{k}</sub> = {value_text(now.values[state])}.",
        f"That is just what round {k} of value iteration gives at γ = {short(setting.gamma)}.",
    )
    return [split([stages_table(model, now, state)], [sums], look="sums"), sentence]


def for_ever(view: View, state: int) -> tuple[Setting, bool, horizons.LongRun]:
    """The setting with its discount left aside, whether episodes start over, and the gains."""
    setting, restarts = view.setting.but(gamma=0), False
    pickers.state_picker_if_needed(view, state)
    if view.model.terminal.any():
        usual = horizons.needs_restarts(Setting.default(view.world))
        restarts = controls.toggle(view, "Start again whenever it ends", "restart", usual)
    return setting, restarts, horizons.long_run(setting, restarts)


def about_the_gains(model: MDP, found: horizons.LongRun, state: int, restarts: bool) -> str:
    states = model.live if restarts else np.arange(model.size)
    furthest = int(states[np.abs(found.gains[states] - found.gains[state]).argmax()])
    if fixed(found.gains[furthest]) != fixed(found.gains[state]):
        return f"From {state_name(model, furthest)} it is {fixed(found.gains[furthest])}."
    if restarts and found.best.sum() > 2 * len(model.live):
        return "Many actions tie: there is no hurry when the end only starts it all again."
    return "It is the same from every state."


@lesson.step("No end at all", [FIRST])
def average(view: View) -> Parts:
    model, state = view.model, view.state()
    setting, restarts, found = for_ever(view, state)
    gains, scene = (
        found.gains,
        Scene(found.gains, actions=found.best, selected=[state], focus=state),
    )
    totals, name = horizons.totals(setting, restarts, state), state_name(model, state)
    if view.asks(f"From {name}, how much can be earned per step in the long run?", state):
        return question_only(view)
    both = side_by_side(
        [
            picture_of(view.world).draw(horizons.endless(model, restarts), scene),
            per_step_chart(totals, gains[state]),
        ],
        ["The gain, and the actions that earn it", f"Reward per step from {name}"],
        view.pick_state,
        headed=True,
    )
    sentence = say(
        view,
        f"From {name}, the best that can be had in the long run is "
        f"{span('reward', f'<b>{fixed(gains[state])}</b>')} a step.",
        about_the_gains(model, found, state, restarts),
        f"The best total in {len(totals)} moves is {value_text(totals[-1])}.",
        "Once an episode has ended, every step pays 0."
        if model.terminal.any() and not (restarts or gains[state])
        else "",
    )
    return [both, sentence]


@lesson.step("Patience")
def patience(view: View) -> Parts:
    gamma, state = view.dial(discount(min(view.world.gamma, 0.9))), view.state()
    pickers.state_picker(view, state)
    setting, restarts, (gains, _) = for_ever(view, state)
    gammas, scaled = horizons.scaled_values(setting, restarts)
    name, gain = state_name(view.model, state), span("reward", f"<b>{fixed(gains[state])}</b>")
    if view.asks(f"As γ nears 1, which number does (1 − γ) V* tend to at {name}?", state):
        return question_only(view)
    if gamma < 0.99:
        view.then("Be more patient", gamma=0.99)
    if gamma < 1:
        value = horizons.discounted(setting.but(gamma=gamma), restarts)[state]
        now = (1 - gamma) * value
        product = working(
            lambda pen: (pen.given(1) - pen.given(gamma)).whole * pen.found(value, "value"), now
        )
        sentence = f"At {name}, (1 − γ) V* = {product} = <b>{fixed(now)}</b>. The gain is {gain}."
    else:
        now = gains[state]
        sentence = f"At γ = 1 the product says nothing. Its limit at {name} is the gain, {gain}."
    figure = scaled_chart(gammas, scaled[:, state], gains[state]) | {"marker": [gamma, now]}
    alt = "(1 − γ) V* over γ, rising or falling to the gain."
    return [picture(figure, alt), say(view, sentence)]


if __name__ == "__main__":
    router.run_from_page()
