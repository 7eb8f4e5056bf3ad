"""Value iteration, round by round, and why it converges."""

from functools import partial

import numpy as np

from mdp_core import MDP, listings
from mdp_core.arrays import Floats
from mdp_core.files.writing import write_rounds
from mdp_core.two_states import iterates
from mdp_plots.curves import convergence_chart
from mdp_plots.geometry import distance
from mdp_plots.names import action_name, marked_actions, state_name
from mdp_plots.numbers import at_most, bounding, count, fixed, rounded, short
from mdp_plots.plane import Plane, window_around
from mdp_plots.scene import Scene
from mdp_ui.experiments import value_rounds
from mdp_ui.experiments.plane import best_point, policy_points
from mdp_ui.experiments.value_rounds import TOLERANCE, Method, Rounds, Snapshot
from mdp_ui.layout import router
from mdp_ui.stage import backups, controls, pickers, pictures
from mdp_ui.stage.backups import FIRST_GUESS, tolerance_dial
from mdp_ui.stage.hidden_answer import question_only, rules
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Download, Parts, Row, split
from mdp_ui.stage.pictures import Frame, Wanted, film, picture
from mdp_ui.stage.plane import (
    axis_names,
    in_address,
    need_two_states,
    read_point,
    round_point,
    with_handle,
)
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import shown_q
from mdp_ui.text.exports import CSV_ENCODING
from mdp_ui.text.markup import span, table, value_text
from mdp_ui.text.problems import WAYS_OUT
from mdp_ui.text.sums import pen_for, working
from mdp_ui.worlds.world import Parameter

ROUNDS_IN_CLASS = 3
TABLE_ROUNDS, TABLE_ROWS = 7, 300
PLANE_ROUNDS, PLANE_ROWS = 400, 11
BOX = Parameter("round", "Round k", 3, 0, 30, 1, typed=(0, PLANE_ROUNDS))
SECOND_DISCOUNT = Parameter("other", "A second γ", 0.99, 0.0, 1.0, 0.01)
LOOP_CHECK = listings.check_loops, listings.q_value
SYNCHRONOUS = Code([listings.value_iteration, *LOOP_CHECK], "value_iteration(dice, gamma=1)")

lesson = Lesson(
    __file__,
    tries={
        "See a best action flip": {"world": "cliff", "round": 2},
        "Finish exactly, on a firm floor": {"world": "cliff", "slip": 0, "step": "converge"},
        "Wait for a world that never ends": {"world": "forest", "step": "converge", "error": True},
    },
    question=Question(
        "The best actions have stopped changing. Have the values converged?",
        ["Yes, they settle together", "Not necessarily"],
        right=1,
        why="To choose an action you need only the right <i>order</i> of the Q-values, and that "
        "often comes long before their last digits do. Compare the last policy change with the "
        "stopping round.",
    ),
)


def method_of(view: View, is_in_view: bool) -> Method:
    initial = view.dial(FIRST_GUESS, is_in_view)
    return Method(view.dial(tolerance_dial(TOLERANCE), is_in_view), initial)


def ending(last: int, converged: bool, error: float | None, tolerance: float) -> str:
    if error is None:
        return (
            "At γ = 1 the rewards here never stop, so there are no finite values to find. "
            f"{WAYS_OUT}"
        )
    distance = f"The values end within {at_most(error)} of V*."
    if not converged:
        return f"It is cut off after {count(last, 'round')}, <b>not converged</b>. {distance}"
    return (
        f"It stops at <b>round {last}</b>, where the change falls below {short(tolerance)}. "
        f"{distance}"
    )


def caption(model: MDP, run: Rounds, method: Method, number: int, now: Snapshot, state: int) -> str:
    if number == 0:
        return f"Every value starts as a guess of {short(method.initial)}. Step forward to round 1."
    name, old, new = state_name(model, state), now.values_before[state], now.values[state]
    bound = bounding(run.changes[number - 1], 3)
    if fixed(old) == fixed(new):
        moved = f"In round {number}, {name} stays at {value_text(new)}."
    else:
        # With too few digits, the two could seem further apart than the largest change.
        pen = pen_for(
            lambda pen: abs((pen.found(new) - pen.found(old)).value) <= bound.value * 1.000001
        )
        before, after = (
            span("value", f"<b>{rounded(v, 3, pen.extra).text}</b>") for v in (old, new)
        )
        moved = f"In round {number}, {name} goes from {before} to {after}."
    if number > 1 and (now.best != now.best_before)[model.pairs(state)].any():
        was, best = (
            marked_actions(model, each, state, "or", 3) for each in (now.best_before, now.best)
        )
        moved += f" Its best action flips from {was} to <b>{best}</b>."
    if number == run.last:
        return f"{moved} {ending(run.last, run.converged, run.error, method.tolerance)}"
    return f"{moved} No value changes by more than {bound.text}."


@lesson.step("One round", code=SYNCHRONOUS)
def rounds(view: View) -> Parts:
    # Links of release 1 have the positions of some states in place of one name.
    followed = view.address.read("follow", -1, lambda text: int(text.split("-")[-1]))
    view.address.put(follow=None)
    view.pick_state(followed)
    method, state = method_of(view, is_in_view=False), view.state(view.world.watched)
    pickers.state_picker_if_needed(view, state)
    setting, model = view.setting, view.model
    run = value_rounds.rounds(setting, method)
    position = backups.sweep_position(view, "Round", run.last, ROUNDS_IN_CLASS)

    def frame(earlier: int, number: int, now: Snapshot) -> Frame:
        news = caption(model, run, method, number, now, state)
        if view.presenting and number < min(ROUNDS_IN_CLASS, run.last):
            news += f" <b>What will {state_name(model, state)} be after round {number + 1}?</b>"
        return backups.sweep_frame(
            view,
            backups.Sweep("Round", number, now.values_before, now.values, method.tolerance),
            Scene(scale=run.scale, actions=now.best),
            model.pairs(state),
            pictures.frame_label("Round", number, run.last, position),
            news + pictures.skipped(earlier, number, "round"),
        )

    def frames(wanted: Wanted) -> list[Frame]:
        known = value_rounds.snapshots(setting, method, (number for _, number in wanted))
        return [frame(earlier, number, known[number]) for earlier, number in wanted]

    alt = "Values and best actions at this round, with those that changed marked."
    return [film(position, frames, [alt], view.pick_state)]


def rounds_table(view: View, method: Method, last: int, shows_q: bool) -> str:
    """Only what has changed since the round before is in colour."""
    model, first = view.model, max(last - TABLE_ROUNDS + 1, int(shows_q))
    numbers = range(first, first + TABLE_ROUNDS)
    known = value_rounds.values_at(view.setting, method, range(max(first - 2, 0), last + 1))
    if shows_q:
        known = {k + 1: shown_q(model, view.gamma, values) for k, values in known.items()}
        rows = {
            pair: f"{state_name(model, model.pair_state[pair], 16)}, {action_name(model, pair, 16)}"
            for pair in range(min(model.pair_count, TABLE_ROWS))
        }
    else:
        rows = {state: state_name(model, state, 24) for state in model.live[:TABLE_ROWS].tolist()}
    texts = {k: [fixed(known[k][row]) for row in rows] for k in known}

    def near(k: int, text: str) -> str:
        """A phone has room for the last three rounds."""
        return text if k in texts and last - 3 < k <= last else span("far", text)

    def cell(k: int, place: int) -> str:
        if k not in texts or k > last:
            return span("far", "")
        is_new = k - 1 not in texts or texts[k][place] != texts[k - 1][place]
        return near(k, span("value" if is_new else "muted", texts[k][place]))

    lines = [
        [span("term", name), *(cell(k, i) for k in numbers)] for i, name in enumerate(rows.values())
    ]
    header = ["State", *(near(k, f"{'Q' if shows_q else 'V'}<sub>{k}</sub>") for k in numbers)]
    return f'<div class="rounds">{table(header, lines, "l" + "r" * len(numbers))}</div>'


@lesson.step("Every round", ["gamma", "terminals"], SYNCHRONOUS)
def every_round(view: View) -> Parts:
    model, method = view.model, method_of(view, is_in_view=False)
    run = value_rounds.rounds(view.setting, method)
    first = TABLE_ROUNDS - 1 if view.is_for_notes else 1
    number = min(
        view.dial(Parameter("round", "Round k", first, 0, run.last, 1, typed=(0, 10**6))), run.last
    )

    def as_csv() -> bytes:
        setting = view.setting.but()
        values, q = value_rounds.every_round(setting, method)
        return write_rounds(setting.model, values, q).encode(CSV_ENCODING)

    shows_q = controls.choice(view, "Show", "show", {"v": "Values", "q": "Q-values"}) == "q"
    if number < min(ROUNDS_IN_CLASS, run.last):
        view.then(f"Round {number + 1}", round=number + 1)
    if number == 0:
        news = f"Every value starts as a guess of {short(method.initial)}."
    elif number == run.last:
        news = ending(run.last, run.converged, run.error, method.tolerance)
    else:
        change = at_most(run.changes[number - 1], 3)
        news = f"Round {number} changes no value by more than <b>{change}</b>."
    sheet = rounds_table(view, method, number, shows_q)
    is_cut = (model.pair_count if shows_q else len(model.live)) > TABLE_ROWS
    if view.presenting:
        return [sheet, say(view, news, f"The first {TABLE_ROWS} rows are shown." if is_cut else "")]
    room, notes = value_rounds.room_in_table(model), []
    if is_cut:
        notes.append(f"The first {TABLE_ROWS} rows are shown, and the download has them all.")
    if run.last > room:
        notes.append(f"The download stops at round {room:,}.")
    download = Row([Download("The rounds as a table", "rounds.csv", as_csv)])
    return [sheet, say(view, news, *notes), download]


def how_it_went(name: str, run: Rounds) -> str:
    if run.error is None:
        return f"{name} has no finite values to find at γ = 1."
    if not run.converged:
        return f"{name} is cut off at round {run.last:,}, all that there is time for."
    return f"{name} stops at <b>round {run.last:,}</b>, within {at_most(run.error)} of V*."


@lesson.step(
    "Guess and order",
    ["gamma"],
    Code(
        [listings.value_iteration_in_place, *LOOP_CHECK], "value_iteration_in_place(dice, gamma=1)"
    ),
)
def order(view: View) -> Parts:
    method = method_of(view, is_in_view=True)
    is_backwards = controls.toggle(
        view, "In place, go from the last state to the first", "backwards"
    )
    methods = {
        "Synchronous": method,
        "In place": method._replace(is_in_place=True, is_backwards=is_backwards),
    }
    runs = {name: value_rounds.rounds(view.setting, each) for name, each in methods.items()}
    last, scale = max(run.last for run in runs.values()), runs["Synchronous"].scale
    position = backups.sweep_position(view, "Round", last, ROUNDS_IN_CLASS)
    outcomes = " ".join(how_it_went(name, run) for name, run in runs.items())

    def frame(earlier: int, number: int, now: list[Floats]) -> Frame:
        if number == 0:
            news = f"Both start from a guess of {short(method.initial)}."
        elif np.abs(now[0] - now[1]).max() < 5e-4:
            news = f"After round {number} the two differ by less than 0.0005."
        else:
            state = int(np.abs(now[0] - now[1]).argmax())
            one, other = (value_text(values[state]) for values in now)
            name = state_name(view.model, state)
            news = f"After round {number} they differ most at {name}: {one}, against {other}."
        end = "<b>Which will stop first?</b>" if view.presenting and number < last else outcomes
        return Frame(
            pictures.frame_label("Round", number, last, position),
            [view.draw(Scene(values, scale=scale, focus=view.state())) for values in now],
            f"{news} {end}{pictures.skipped(earlier, number, 'round')}",
            headings=list(methods),
        )

    def values_after(name: str, wanted: Wanted) -> list[Floats]:
        """The one that stops first keeps its last values."""
        numbers = [min(number, runs[name].last) for _, number in wanted]
        known = value_rounds.values_at(view.setting, methods[name], numbers)
        return [known[number] for number in numbers]

    def frames(wanted: Wanted) -> list[Frame]:
        both = (values_after(name, wanted) for name in methods)
        return [frame(earlier, k, now) for (earlier, k), *now in zip(wanted, *both, strict=True)]

    return [film(position, frames, list(methods), view.pick_state)]


@lesson.step("Convergence", ["gamma"])
def converge(view: View) -> Parts:
    setting, gamma = view.setting, view.gamma
    view.dial(view.world.dial("gamma"))
    tolerance = view.dial(tolerance_dial(TOLERANCE))
    with_error = controls.toggle(view, "True error", "error")
    is_asked_for = view.address.number("other", -1.0, 0, 1) >= 0
    compares = controls.toggle(view, "Compare two γ", "both", is_asked_for)
    other = view.dial(SECOND_DISCOUNT, is_in_view=compares)
    if view.asks("Which settles first, the policy or the values? By how many rounds?"):
        return question_only(view)
    if not compares:
        view.then("Compare two γ", both=True)
    gammas = [gamma, other] if compares else [gamma]
    runs = [(each, value_rounds.convergence(setting.but(gamma=each), tolerance)) for each in gammas]
    figure = convergence_chart(runs, view.model.reward_bound, tolerance, with_error)
    alt = "The largest change in each round, under its bound."
    run, second = runs[0][1], runs[-1][1]
    settling = f"Up to then, the policy last changed in <b>round {run.settled}</b>."
    compared = f"At γ = {short(other)} it takes {count(second.rounds, 'round')}."
    if not second.converged:
        compared = f"At γ = {short(other)} it is still going at round {second.rounds:,}."
    sentence = say(
        view,
        ending(
            run.rounds, run.converged, None if run.errors is None else run.errors[-1], tolerance
        ),
        settling if run.errors is not None else "",
        "It is not yet optimal." if run.errors is not None and not run.ends_optimal else "",
        compared if compares else "",
        "At γ = 1 the bound is flat, and promises nothing." if 1 in gammas else "",
    )
    return [picture(figure, alt), sentence]


def distances_table(view: View, path: Floats, best: Floats, number: int) -> str:
    """The last few rounds up to this one, or else the first few."""
    away, first = distance(path, best), max(number - PLANE_ROWS + 1, 0)
    text = partial(fixed, digits=3 if np.abs(path).max() < 1000 else 1)
    rows = [
        (k, *map(text, path[k]), text(away[k]), span("value", text(away[0] * view.gamma**k)))
        for k in range(first, first + PLANE_ROWS)
    ]
    header = "k", *axis_names(view, 8), "Off by", "At most"
    return table(header, rows, "lrrrr", [number - first])


def promise(gamma: float, away: Floats, number: int) -> str:
    """`away` has each round's distance from V*."""
    if not away[0]:
        return "This guess is V* itself, so no round moves it."
    start = f"The guess starts {fixed(away[0])} from V*."
    if gamma == 1:
        rounds, left = count(len(away) - 1, "round"), fixed(away[-1])
        return (
            f"{start} At γ = 1 the boxes do not shrink, so they promise only that it gets no "
            f"further away. After {rounds} it is <b>{left}</b> away."
        )
    if number == 0:
        return f"{start} That sets the size of the first box."
    bound = away[0] * gamma**number
    product = working(lambda pen: pen.found(away[0]) * pen.given(gamma) ** number, bound)
    return (
        f"{start} After round {number} it is <b>{fixed(away[number])}</b> away, within the "
        f"promised {product} = <b>{fixed(bound)}</b>."
    )


@lesson.step("Why it settles", ["gamma"])
def plane(view: View) -> Parts:
    need_two_states(view)
    view.dial(view.world.dial("gamma"))
    number, model, gamma = view.dial(BOX), view.model, view.gamma
    best, policies = best_point(view.setting), policy_points(view.setting)
    window = window_around(best, [np.zeros(2), *policies.values()], room=1)
    guess = read_point(view, "guess", round_point(window, best, 0.8, 0.3), window, best)
    path, board = iterates(model, gamma, guess, PLANE_ROUNDS), Plane(model, window, best, policies)
    away = distance(path, best)
    if view.asks(
        f"This guess is {fixed(away[0])} from V*. How far can it be after "
        f"{count(number, 'round')}, at most?"
    ):
        figure = board.contraction(path[:1], 1, 0)
        panel = rules(view)
    else:
        figure = board.contraction(path, gamma, number)
        panel = distances_table(view, path, best, number)
    if not view.address.text("guess"):
        view.then("Guess elsewhere", guess=in_address(round_point(window, best, -0.7, 0.6)))
    alt = "The path of value iteration to V*, in boxes that shrink by γ."
    return [
        split(
            [with_handle(figure, alt, "guess", "The first guess", guess)], [panel], (5, 4), "sums"
        ),
        say(view, promise(gamma, away, number)),
    ]


if __name__ == "__main__":
    router.run_from_page()
