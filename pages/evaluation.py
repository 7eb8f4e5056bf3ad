"""What a policy is worth: by simulation, by sweeps, and by a linear solve."""

from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from mdp_core import evaluate_policy, listings
from mdp_core.arrays import Floats
from mdp_core.simulation import rollout
from mdp_plots.curves import guess_chart
from mdp_plots.estimates import error_chart, estimate_charts
from mdp_plots.names import abbreviations, action_name, marked_actions, state_name
from mdp_plots.numbers import at_most, count, fixed, short, signed
from mdp_plots.scene import Scene, scale_of
from mdp_ui.experiments import evaluation, sampling
from mdp_ui.experiments.crowds import WALKERS
from mdp_ui.experiments.episode_outcomes import traffic_of
from mdp_ui.layout import router
from mdp_ui.stage import backups, controls, crowd, game, pickers, pictures, piles
from mdp_ui.stage.backups import FIRST_GUESS, tolerance_dial
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Button, Part, Parts, split
from mdp_ui.stage.pictures import Frame, Wanted, film, picture, side_by_side
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table
from mdp_ui.text.markup import span, table, value_text
from mdp_ui.text.problems import WAYS_OUT
from mdp_ui.text.stories import latest_move
from mdp_ui.text.sums import Pen, Written, pen_for

LONGEST_ROLLOUT = 50
MOST_BACKUPS = 200
MOST_EQUATIONS = 40
SMALL_CHANGE = 1e-5
STAY, TRUE = '{"in": "stay"}', '{"in": 12, "end": 0}'

lesson = Lesson(
    __file__,
    tries={
        "Average ten thousand walks on the cliff": {
            "world": "cliff",
            "step": "episodes",
            "episodes": sampling.EPISODES,
        },
        "Wander at random between two corners": {
            "world": "corners",
            "step": "exact",
            "policy": "random",
        },
        "Spoil one action of the best policy": {"step": "loss", "policy": "own"},
    },
    question=Question(
        "With γ below 1, you start the sweeps from 100 instead of 0. What changes?",
        ["The values that they settle on", "How long they take", "Both"],
        right=1,
        why="Each sweep multiplies what is left of the first guess by γ, so the guess fades away. "
        "It changes the journey and not the destination.",
    ),
)


def draw_again(view: View) -> None:
    view.next_seed()
    view.address.put(move=None)
    view.visit.effects.film = "replay"


def moves_table(view: View, route: list[int]) -> str:
    """The last few moves of a route."""
    model, gamma = view.model, view.gamma
    rewards = model.reward[route]
    returns = np.cumsum(rewards * gamma ** np.arange(len(route))).tolist()

    def adds_up(pen: Pen) -> bool:
        terms = (pen.given(reward) * pen.found(gamma**t) for t, reward in enumerate(rewards))
        return all(map(Written.gives, accumulate(terms), returns, strict=True))

    pen = pen_for(adds_up)
    rows = [
        (
            t,
            span(
                "term",
                f"{state_name(model, model.outcome_state[o], 12)}, "
                f"{action_name(model, model.outcome_pair[o], 12)}",
            ),
            span("reward", signed(model.reward[o])),
            pen.found(gamma**t).text,
            fixed(returns[t]),
        )
        for t, o in list(enumerate(route))[-7:]
    ]
    return table(("t", "Move", "Reward", "γᵗ", "Return"), rows, "llrrr", [len(rows) - 1])


@lesson.step(
    "One episode", code=Code([listings.rollout], f'rollout(dice, 1, {STAY}, "in", seed=1)')
)
def episode(view: View) -> Parts:
    model = view.model
    picked = pickers.policy_picker(view)
    view.add(Button("Again", partial(draw_again, view)))
    longest = LONGEST_ROLLOUT if model.size <= 400 else 20
    route = rollout(model, picked.policy, view.seed, longest, model.start)
    stops = pictures.first_and_last("Move", len(route))
    position = pictures.film_position(view, "move", lambda _: list(range(len(route) + 1)), stops)

    def frame(moves: int) -> Frame:
        so_far = route[:moves]
        if so_far:
            caption = latest_move(model, view.gamma, so_far, "The agent")
        else:
            caption = f"The agent is at <b>{state_name(model, model.start)}</b>. Press play."
        if moves == len(route) and not model.terminal[model.next_state[route[-1]]]:
            caption += " It is <b>cut off</b> here, unfinished."
        figure, aside = game.picture_after(view, so_far, picked.actions), moves_table(view, so_far)
        return Frame(f"Move {moves}", [figure], caption, aside)

    def frames(wanted: Wanted) -> list[Frame]:
        return [frame(moves) for _, moves in wanted]

    return [film(position, frames, ["The policy, and the episode so far."], picked.on_click)]


def returns_picture(view: View, picked: pickers.Picked, found: sampling.MonteCarloEstimate) -> Part:
    """A crowd that piles up by its returns or, for too many to draw, charts of those."""
    returns, walks = found.played.returns, found.played.outcomes
    if walks:
        histogram = piles.by_return(returns, found.exact)
        scene = Scene(actions=picked.actions, traffic=traffic_of(view.model, picked.policy))
        figure = crowd.over_piles(view, scene, walks, histogram)
        alt = f"{len(walks)} walkers follow the policy."
        return crowd.beside_piles(figure, alt, picked.on_click, histogram)
    figures = estimate_charts(returns, found.running, found.exact)
    if not found.is_sound:
        return side_by_side(figures[:1], ["The returns so far"], headed=True)
    headings = ["The returns", "Their average, episode by episode"]
    return side_by_side(figures, headings, headed=True)


@lesson.step(
    "Many episodes",
    ["gamma"],
    code=Code(
        [listings.rollout, listings.monte_carlo], f'monte_carlo(dice, 1, {STAY}, "in", 1000)'
    ),
)
def episodes(view: View) -> Parts:
    picked = pickers.policy_picker(view, "optimal")
    sizes = {size: f"{size:,}" for size in (WALKERS, sampling.EPISODES)}
    size = controls.choice(view, "Episodes", "episodes", sizes)
    view.add(Button("Again", view.next_seed), crowd.PAUSE)
    if view.asks(
        "What will this policy's returns come to on average?", view.address.text("policy")
    ):
        return question_only(view, Scene(actions=picked.actions))
    found = sampling.estimate(view.setting, picked.policy, view.seed, size)
    if size < sampling.EPISODES:
        view.then(f"Play {sampling.EPISODES:,}", episodes=sampling.EPISODES)
    returns, cut_off = found.played.returns, found.played.cut_off
    cut = f"<b>{cut_off:,} of them</b> had to be cut off at step {found.longest:,}"
    truth = f"The exact value is {value_text(found.exact)}."
    if not found.is_sound:
        if not np.isfinite(found.exact):
            truth = (
                f"This policy may never end, and has no finite value: <b>{fixed(found.exact)}</b>."
            )
        unfinished = f"{cut}, with rewards still to come." if cut_off else ""
        nothing = f"The average of these {size:,} episodes estimates nothing."
        return [returns_picture(view, picked, found), say(view, nothing, unfinished, truth)]

    mean, margin = f"<b>{fixed(found.running.mean[-1])}</b>", fixed(found.running.margin[-1])
    if found.is_luck:
        average = (
            f"{size:,} episodes average {mean}. They were all alike, which gives no estimate of "
            "the error."
        )
    else:
        average = f"{size:,} episodes average {mean} ± {margin} (95% confidence)."
    if found.is_miss:
        truth += " This time the band misses it, as it sometimes will."
    if not view.presenting:
        error = error_chart(returns, found.running, found.exact)
        view.below.append(picture(error, "The error of the average, beside σ / √N."))
    unfinished = f"{cut}, which shifts the mean by only {fixed(found.shift)}."
    sentence = say(view, average, truth, unfinished if cut_off else "")
    return [returns_picture(view, picked, found), sentence]


def policy_and_state_pickers(view: View, state: int) -> pickers.Picked:
    picked = pickers.policy_picker(view, clicks_edit=False)
    pickers.state_picker_if_needed(view, state)
    return picked


def not_finite(view: View, state: int) -> str:
    return (
        f"From {state_name(view.model, state)} this policy may go on for ever, and at γ = 1 it has "
        f"no finite value. {WAYS_OUT}"
    )


@lesson.step(
    "Q-values", ["gamma"], code=Code([listings.q_value], f'q_value(dice, 1, {TRUE}, "in", "stay")')
)
def q(view: View) -> Parts:
    model, state = view.model, view.state()
    picked = policy_and_state_pickers(view, state)
    values = evaluate_policy(model, view.gamma, picked.policy)
    doing = "any action" if picked.actions is None else marked_actions(model, picked.actions, state)
    question = f"The policy takes {doing} at {state_name(model, state)}. What is its value V there?"
    view.asks(question, state, view.address.text("policy"))
    name, value = state_name(model, state), value_text(values[state])
    if not np.isfinite(values[state]):
        sentence = not_finite(view, state)
    elif picked.actions is None:
        sentence = f"This policy picks at random, so the value of {name} is the average Q, {value}."
    else:
        sentence = f"At {name} the policy takes <b>{doing}</b>, so its value is that Q, {value}."
    scene = Scene(values, actions=picked.actions)
    return [backups.q_values_at_state(view, scene, picked.actions), say(view, sentence)]


def backed_up(view: View) -> list[int]:
    def parse(text: str) -> list[int]:
        states = [int(state) for state in text.split("-")][:MOST_BACKUPS]
        if not np.isin(states, view.model.live).all():
            raise ValueError(text)
        return states

    return view.address.read("done", [], parse)


def back_up(view: View, state: int) -> None:
    view.address.put(done="-".join(map(str, [*backed_up(view), state])))
    view.pick_state(state)


@lesson.step("One backup", ["gamma"])
def backup(view: View) -> Parts:
    model, done, state = view.model, backed_up(view), view.state(view.world.watched)
    if view.is_for_notes:  # Paper can't be clicked.
        done = done or [state]
    picked = policy_and_state_pickers(view, state)
    label, is_full = (
        f"Back up {abbreviations([model.states[state]], 16)[0]}",
        len(done) == MOST_BACKUPS,
    )
    view.add(
        Button(label, partial(back_up, view, state), name="Back up", is_disabled=is_full),
        controls.setter(view, "Start over", done=None),
    )
    before, after = evaluation.backups(view.setting, picked.policy, done)
    exact, last = evaluate_policy(model, view.gamma, picked.policy), done[-1] if done else state
    pairs = backups.taken_at(model, last, picked.actions)
    if len(done) < 3:
        feeder = evaluation.leading_to(model, picked.policy, last, done) if done else state
        view.then("Back one up", lambda: back_up(view, feeder))
    scene = Scene(after, scale=scale_of(exact), actions=picked.actions, focus=last)
    if done:
        scene = replace(scene, selected=[last], read=backups.states_read(model, pairs))
    alt = "The guesses so far. Choose a state to back it up."
    guesses = picture(view.draw(scene), alt, partial(back_up, view))
    sums = backup_table(model, view.gamma, before, pairs if done else [])
    name, old, new = state_name(model, last), value_text(before[last]), value_text(after[last])
    if not done:
        news = f"Every guess is 0. Click a {view.world.noun} to back it up."
    elif is_full:
        news = (
            f"That is {MOST_BACKUPS} backups, the most that this step keeps. Start over, or go on."
        )
    elif before[last] == after[last]:
        news = (
            f"The guess for {name} stays at {new}. It agrees with the guesses that it reads, for "
            "now."
        )
    else:
        truth = value_text(exact[last])
        news = f"The guess for {name} goes from {old} to {new}. Its true value is {truth}."
    return [split([guesses], [sums], (8, 9), "sums"), say(view, news)]


def last_sweep(found: evaluation.IterativeEvaluation, gamma: float, tolerance: float) -> str:
    if not found.is_finite:
        return "The policy may never end, and at γ = 1 some of its values are not finite."
    sweeps = count(found.run.rounds, "sweep")
    if not found.run.converged:
        return f"It is cut off after {sweeps}, <b>not converged</b>."
    if gamma == 1 and found.error > max(1000 * tolerance, 0.5):
        return (
            f"It stops after {sweeps}, <b>{fixed(found.error)} off</b>: at γ = 1, a loop can keep "
            "a wrong guess alive."
        )
    return (
        f"It stops after <b>{sweeps}</b>, and no value is off by more than {at_most(found.error)}."
    )


EVALUATION = Code([listings.policy_evaluation], f"policy_evaluation(dice, 1, {STAY})")


@lesson.step("Sweeps", ["gamma"], EVALUATION)
def exact(view: View) -> Parts:
    tolerance = view.dial(tolerance_dial(SMALL_CHANGE), is_in_view=False)
    initial = view.dial(FIRST_GUESS, is_in_view=False)
    model, state = view.model, view.state(view.world.watched)
    picked = policy_and_state_pickers(view, state)
    found = evaluation.sweeps(view.setting, picked.policy, tolerance, initial)
    last, name = found.run.rounds, state_name(model, state)
    position = backups.sweep_position(view, "Sweep", last)
    pairs = backups.taken_at(model, state, picked.actions)
    look = Scene(scale=scale_of(found.run.values), actions=picked.actions)

    def frame(earlier: int, number: int, before: Floats, after: Floats) -> Frame:
        if number == 0:
            caption = f"Every guess starts at {short(initial)}. Step forward to sweep once."
        else:
            old, new = value_text(before[state]), value_text(after[state])
            moves = f"leaves {name} at {new}" if old == new else f"takes {name} from {old} to {new}"
            caption = f"Sweep {number} {moves}. Its true value is {value_text(found.exact[state])}."
        if number == last:
            caption += f" {last_sweep(found, view.gamma, tolerance)}"
        return backups.sweep_frame(
            view,
            backups.Sweep("Sweep", number, before, after, tolerance),
            look,
            pairs,
            pictures.frame_label("Sweep", number, last, position),
            caption + pictures.skipped(earlier, number, "sweep"),
        )

    def frames(wanted: Wanted) -> list[Frame]:
        known = found.around(number for _, number in wanted)
        return [frame(earlier, number, *known[number]) for earlier, number in wanted]

    alt = "The guesses after this sweep, with those that changed marked."
    return [film(position, frames, [alt], view.pick_state)]


@lesson.step("Bootstrapping", ["gamma"], EVALUATION)
def bootstrap(view: View) -> Parts:
    initial, tolerance = view.dial(FIRST_GUESS), view.dial(tolerance_dial(SMALL_CHANGE), False)
    start = view.model.start
    picked = pickers.policy_picker(view, clicks_edit=False)
    found = evaluation.sweeps(view.setting, picked.policy, tolerance, initial)
    starts = [values[start] for values in found.run.replay()]
    if initial != FIRST_GUESS.high:
        view.then("Guess far too high", initial=FIRST_GUESS.high)
    figure = guess_chart(starts, found.exact[start], FIRST_GUESS.high)
    news = f"From a first guess of {short(initial)}, the start goes to {value_text(starts[-1])}."
    return [
        picture(figure, "The guess at the start, sweep by sweep."),
        say(view, news, last_sweep(found, view.gamma, tolerance)),
    ]


@lesson.step(
    "A linear solve",
    ["gamma"],
    code=Code([listings.linear_solve], f"linear_solve(dice, 1, {STAY})"),
)
def system(view: View) -> Parts:
    model, state = view.model, view.state()
    picked = policy_and_state_pickers(view, state)
    values = evaluate_policy(model, view.gamma, picked.policy)
    is_hidden = view.asks("How many equations and unknowns does that make? What solves them?")
    shown = None if is_hidden else values
    read = backups.states_read(model, backups.taken_at(model, state, picked.actions))
    scene = Scene(shown, actions=picked.actions, selected=[state], read=read, focus=state)
    solution = picture(view.draw(scene), "The solution.", view.pick_state)
    sums = backups.equations_table(view, picked.policy, shown, state, MOST_EQUATIONS)
    if np.isfinite(values[state]):
        sentence = (
            f"That makes {count(len(model.live), 'equation')}, with as many unknowns. In the "
            f"solution, {state_name(model, state)} is worth {value_text(values[state])}."
        )
    else:
        sentence = not_finite(view, state)
    return [split([solution], [sums], (2, 3), "sums"), say(view, sentence)]


@lesson.step("Against the best")
def loss(view: View) -> Parts:
    model, noun, best = view.model, view.world.noun, view.setting.solution
    picked = pickers.policy_picker(view, "random")
    if view.asks(
        "Where does this policy lose most against the best one?", view.address.text("policy")
    ):
        return question_only(view, Scene(actions=picked.actions))
    values, gaps, worst = evaluation.loss(view.setting, picked.policy)
    figure = view.draw(Scene(gaps, quantity="loss", actions=picked.actions, focus=view.state()))
    losses = picture(figure, "How much the policy loses in each state.", picked.on_click)
    pen = pen_for(
        lambda pen: all(
            (pen.found(best.values[s]) - pen.found(values[s])).gives(gaps[s]) for s in worst
        )
    )
    rows = [
        (
            state_name(model, state, 14),
            pen.found(values[state]).text,
            pen.found(best.values[state]).text,
            f"<b>{fixed(gaps[state])}</b>",
            marked_actions(model, best.best, state, "or", 2),
        )
        for state in worst
    ]
    header = noun.capitalize(), "Gets", "Could get", "Loss", "By taking"
    sheet = table(header, rows or [("none", "", "", "", "")], "lrrrl")
    worth, optimum = value_text(values[model.start]), value_text(best.values[model.start])
    if worst:
        sentence = (
            f"From the start this policy is worth {worth}, and the best one {optimum}. It loses "
            f"most at <b>{state_name(model, worst[0])}</b>."
        )
    else:
        sentence = (
            f"This policy loses nothing in any {noun}. It is optimal, and worth {optimum} from the "
            "start. Choose another, or spoil your own by clicking the picture."
        )
    return [split([losses], [sheet]), say(view, sentence)]


if __name__ == "__main__":
    router.run_from_page()
