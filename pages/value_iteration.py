"""Value iteration, round by round, and why it converges."""

import numpy as np

from mdp_core import MDP, listings
from mdp_core.arrays import Floats
from mdp_core.files.writing import write_rounds
from mdp_plots.curves import convergence_chart
from mdp_plots.names import action_name, marked_actions, state_name
from mdp_plots.numbers import at_most, bounding, count, fixed, rounded, short
from mdp_plots.scene import Scene
from mdp_ui.experiments import films, value_rounds
from mdp_ui.experiments.value_rounds import TOLERANCE, Method, Rounds, Snapshot
from mdp_ui.layout import router
from mdp_ui.stage import backups, controls, pickers, pictures
from mdp_ui.stage.backups import FIRST_GUESS, tolerance_dial
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Download, Parts, Row
from mdp_ui.stage.pictures import FilmPosition, Frame, Wanted, film, picture
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table, shown_q
from mdp_ui.text.exports import CSV_ENCODING
from mdp_ui.text.markup import span, table, value_text
from mdp_ui.text.problems import WAYS_OUT
from mdp_ui.text.sums import pen_for
from mdp_ui.worlds.world import Parameter

ROUNDS_IN_CLASS = 3
TABLE_ROUNDS, TABLE_ROWS = 7, 300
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


def round_in_view(view: View, last: int) -> FilmPosition:
    return pictures.film_position(
        view,
        "round",
        lambda at: films.thinned(last, films.room(view.model), [at]),
        pictures.first_and_last("Round", last, ROUNDS_IN_CLASS),
    )


@lesson.step("One round", code=SYNCHRONOUS)
def rounds(view: View) -> Parts:
    # Links of release 1 have the positions of some states in place of one name.
    followed = view.address.read("follow", -1, lambda text: int(text.split("-")[-1]))
    view.address.put(follow=None)
    view.pick_state(followed)
    method, state = method_of(view, is_in_view=False), view.state(view.world.watched)
    has_picker = pickers.state_picker_if_needed(view, state)
    setting, model = view.setting, view.model
    run = value_rounds.rounds(setting, method)
    position = round_in_view(view, run.last)

    def frame(earlier: int, number: int, now: Snapshot) -> Frame:
        pairs = model.pairs(state) if number else []
        before = Scene(now.values_before, scale=run.scale)
        after = Scene(now.values, scale=run.scale, actions=now.best)
        news = caption(model, run, method, number, now, state)
        if view.presenting and number < min(ROUNDS_IN_CLASS, run.last):
            news += f" <b>What will {state_name(model, state)} be after round {number + 1}?</b>"
        return Frame(
            pictures.frame_label("Round", number, run.last, position),
            backups.reads_and_writes(setting, before, after, state, pairs),
            news + pictures.skipped(earlier, number, "round"),
            working=backup_table(model, setting.gamma, now.values_before, pairs, now.best),
            headings=backups.headings("round", number),
        )

    def frames(wanted: Wanted) -> list[Frame]:
        known = value_rounds.snapshots(setting, method, (number for _, number in wanted))
        return [frame(earlier, number, known[number]) for earlier, number in wanted]

    alts = ["The values of the round before.", "Values and best actions at this round."]
    return [film(position, frames, alts, view.pick_state, spare=4.8 if has_picker else 1.8)]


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
    return f'<div class="rounds">{table(header, lines, "l" + "r" * len(numbers), spare=3)}</div>'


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
    position = round_in_view(view, last)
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

    return [film(position, frames, list(methods), view.pick_state, spare=5)]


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
        return question_only(view, spare=3)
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
    return [picture(figure, alt, spare=3), sentence]


if __name__ == "__main__":
    router.run_from_page()
