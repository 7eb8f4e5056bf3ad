"""Policy iteration: evaluate, improve, repeat."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy

import numpy as np

from mdp_core import MDP, NotConvergedError, first_actions, listings, q_values
from mdp_core.arrays import Floats, Ints
from mdp_core.policies import drawn_policy, marks
from mdp_core.policy_iteration import Round
from mdp_core.two_states import Constraint, constraints
from mdp_plots import charts
from mdp_plots.colours import RIVAL, VALUE
from mdp_plots.names import abbreviations, action_name, listed, state_name
from mdp_plots.numbers import NOISE, count, fixed, short, superscript
from mdp_plots.plane import Plane, constraint_name, policy_name, window_around
from mdp_plots.scene import Scene, scale_of
from mdp_ui.experiments import films, policy_rounds
from mdp_ui.experiments.plane import best_point, policy_points, visits
from mdp_ui.experiments.policy_rounds import Improvement, improvement, is_finite
from mdp_ui.layout import router
from mdp_ui.stage import backups, controls, pickers
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Button, Choice, Parts, split
from mdp_ui.stage.pictures import Frame, Wanted, film, film_position, picture, skipped
from mdp_ui.stage.plane import (
    axis_names,
    in_address,
    need_two_states,
    point_text,
    read_point,
    round_point,
    with_handle,
)
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table
from mdp_ui.text.markup import plain, span, table, value_text
from mdp_ui.worlds.setting import Setting

#: A world with no more states than this has all its equations shown.
SMALL = 20
MOST_CONSTRAINTS = 8
HEADER = ("Round", "Value", "Actions changed", "Sweeps")

lesson = Lesson(
    __file__,
    tries={
        "Start from a random policy": {"from": "random"},
        "Start from one that never ends": {"world": "corners"},
        "Race a very patient forester": {
            "world": "forest",
            "gamma": 0.99,
            "step": "race",
            "from": "random",
            "seed": 1,
        },
    },
    question=Question(
        "Can policy iteration get stuck on a policy that is good, but not the best?",
        ["Yes, like any hill climbing", "Only from a bad start", "No"],
        right=2,
        why="If no single action can be improved, the values satisfy the optimality equation, and "
        "with γ below 1 that has just one solution. There are no local optima.",
    ),
)


def rewinding(view: View, control: Button | Choice) -> Button | Choice:
    """A new starting policy is a new film, which opens on its first frame."""

    def act(*chosen: str) -> None:
        control.act(*chosen)
        view.address.put(round=None)

    rewinds = copy(control)
    rewinds.act = act
    return rewinds


def starting_policy(view: View) -> tuple[int, ...]:
    model = view.model
    firsts = set(model.pair_action[model.first_pair[model.live]].tolist())
    first = (
        abbreviations([model.actions[min(firsts)]], 12)[0] if len(firsts) == 1 else "first action"
    )
    options = {
        "first": f"From {first} everywhere",
        "random": "From random actions",
        "own": "From your own policy",
    }
    name = controls.choice(view, "Start from", "from", options, form="menu")
    if name == "own":
        policy = pickers.own_policy_editor(view, clicks_edit=False).policy
    else:
        policy = first_actions(model) if name == "first" else drawn_policy(model, view.seed)
    for control in list(view.toolbar.values()):
        if isinstance(control, Button | Choice) and control.name != view.world.noun.capitalize():
            view.toolbar[control.name] = rewinding(view, control)
    pickers.state_picker(view, view.state())
    return tuple(policy.tolist())


def table_rows(state: int, run: Improvement) -> list[tuple[int, str, str, str]]:
    rows = []
    for number, (done, sweeps) in enumerate(zip(run.history, run.sweeps, strict=True), 1):
        too_many = f"over {run.cap:,}" if is_finite(done) else "endless"
        changed = np.count_nonzero(done.improved != done.policy)
        value = span("value", fixed(done.values[state]))
        rows.append((number, value, f"{changed:,}", f"{sweeps:,}" if sweeps else too_many))
    return rows


def evaluated(setting: Setting, done: Round, state: int) -> str:
    name = state_name(setting.model, state)
    sentence = (
        f"<b>Evaluate.</b> Under these actions, {name} is worth {value_text(done.values[state])}."
    )
    if is_finite(done):
        return sentence
    return (
        f"{sentence} From some {setting.world.noun}s they may never end the episode, so at γ = 1 "
        "those have no finite value."
    )


def improved(setting: Setting, done: Round, number: int, state: int) -> str:
    model, noun, name = setting.model, setting.world.noun, state_name(setting.model, state)
    changed = int(np.count_nonzero(done.improved != done.policy))
    if not changed:
        return (
            f"<b>Improve.</b> No {noun} has a better action, so this policy is <b>optimal</b>. It "
            f"took {count(number, 'round')}."
        )
    old, new = (action_name(model, policy[state]) for policy in (done.policy, done.improved))
    if done.policy[state] == done.improved[state]:
        here = f"At {name} the action is still <b>{old}</b>."
    elif not np.isfinite(q_values(model, setting.gamma, done.values)[model.pairs(state)]).any():
        here = f"At {name} no Q is finite, so it takes the nearest way out: <b>{new}</b>."
    else:
        here = f"At {name} it switches from {old} to <b>{new}</b>."
    return f"<b>Improve.</b> The policy changes in <b>{count(changed, noun)}</b> (marked). {here}"


def frame(view: View, history: Sequence[Round], earlier: float, place: float) -> Frame:
    """Round k is evaluated at k, and improved at k + ½."""
    setting, model, state, number = view.setting, view.model, view.state(), int(place)
    done, scale = history[number - 1], max(scale_of(each.values) for each in history)
    if place == number:
        verb, policy, outlined = "evaluate", done.policy, [state]
        read = backups.states_read(model, [done.policy[state]])
        caption = evaluated(setting, done, state) + skipped(int(earlier), number, "round")
        aside = backups.equations_table(view, done.policy, done.values, state, SMALL)
    else:
        verb, policy, read = "improve", done.improved, []
        outlined = np.flatnonzero(done.improved != done.policy).tolist()
        caption, pairs = improved(setting, done, number, state), model.pairs(state)
        aside = backup_table(model, view.gamma, done.values, pairs, marks(model, policy))
    actions = marks(model, policy)
    scene = Scene(
        done.values, scale=scale, actions=actions, selected=outlined, read=read, focus=state
    )
    return Frame(f"Round {number}: {verb}", [view.draw(scene)], caption, aside)


@lesson.step(
    "Evaluate and improve",
    ["gamma"],
    code=Code(
        [
            listings.policy_evaluation,
            listings.policy_iteration,
            listings.check_loops,
            listings.q_value,
        ],
        'policy_iteration(dice, 1, {"in": "quit"})',
    ),
)
def rounds(view: View) -> Parts:
    history = policy_rounds.history(view.setting, starting_policy(view))
    last, room = len(history), films.room(view.model) // 2

    def places(at: float) -> list[float]:
        return [k + half for k in films.thinned(last, room, [int(at)])[1:] for half in (0.0, 0.5)]

    def frames(wanted: Wanted) -> list[Frame]:
        return [frame(view, history, earlier, place) for earlier, place in wanted]

    stops = {at: "Improve" if at % 1 else "Evaluate" for at in places(1)}
    position = film_position(view, "round", places, stops, first=1.0, hides_length=True)
    alt = "The policy's actions and values at this round."
    return [film(position, frames, [alt], view.pick_state)]


def hop(model: MDP, history: Sequence[Round], number: int) -> str:
    def named(policy: Ints) -> str:
        return f"<b>{policy_name(model, tuple(policy[model.live]), 24)}</b>"

    done = history[number - 1]
    worth = f"The policy {named(done.policy)} is worth {point_text(done.values[model.live])}."
    if number == len(history):
        return f"{worth} Improving it changes no action, so it is <b>optimal</b>: this point is V*."
    return f"{worth} Improving it gives {named(done.improved)}."


@lesson.step("From policy to policy", ["gamma"])
def hops(view: View) -> Parts:
    need_two_states(view)
    model, best, points = view.model, best_point(view.setting), policy_points(view.setting)
    starts = {"-".join(map(str, pairs)): pairs for pairs in points}
    worst = min(starts, key=lambda key: points[starts[key]].sum())
    options = {key: f"From {plain(policy_name(model, each, 24))}" for key, each in starts.items()}
    start, menu = controls.tied_choice(view, "Start from", "start", options, worst, "menu")
    view.add(rewinding(view, menu))
    policy = first_actions(model)
    policy[model.live] = starts[start]
    history = policy_rounds.history(view.setting, tuple(policy.tolist()))
    numbers, window = range(1, len(history) + 1), window_around(best, points.values(), room=0.15)
    stops = dict.fromkeys(numbers, "Improve")
    position = film_position(
        view, "round", lambda _: list(numbers), stops, first=1, hides_length=True
    )

    def frame(number: int) -> Frame:
        done, visited = history[number - 1], [each.values[model.live] for each in history[:number]]
        board = Plane(model, window, best if number == len(history) else None, points)
        tables = (
            backup_table(
                model, view.gamma, done.values, model.pairs(state), marks(model, done.improved),
                longest=16, title=f"At {state_name(model, state, 12)}",
            )
            for state in model.live
        )  # fmt: skip
        caption = hop(model, history, number)
        return Frame(f"Round {number}", [board.hops(np.array(visited))], caption, "".join(tables))

    def start_from(number: int) -> None:
        if number in range(len(starts)):
            view.address.put(start=list(starts)[number], round=None)

    alt = "Each policy's values as a point, and the hops of policy iteration between them."
    return [film(position, lambda wanted: [frame(int(k)) for _, k in wanted], [alt], start_from)]


def policies_in_words(model: MDP) -> str:
    log10, power = policy_rounds.policy_count(model)
    if log10 < 6:
        sign, size = "=", f"{10**log10:,.0f}"
    else:
        mantissa, carry = f"{10 ** (log10 % 1):.1e}".split("e")
        sign, size = "≈", f"{mantissa} × 10{superscript(int(log10) + int(carry))}"
    if power:
        return f"{power[0]}{superscript(power[1])} {sign} {size}"
    return size if sign == "=" else f"about {size}"


@lesson.step("Against value iteration")
def race(view: View) -> Parts:
    model, run = view.model, improvement(view.setting, starting_policy(view))
    if view.asks(
        f"There are {policies_in_words(model)} policies. How many will policy iteration try?"
    ):
        return question_only(view)
    state = view.state()
    other, name = (
        policy_rounds.value_iteration_run(view.setting, run, state),
        state_name(model, state, 24),
    )
    values = [done.values[state] for done in run.history]
    numbers = np.arange(1, len(values) + 1)
    traces = [
        charts.line(np.arange(len(other.values)), other.values, RIVAL, "value iteration", "dash"),
        charts.line(numbers, values, VALUE, "policy iteration", mode="lines+markers"),
    ]
    x = charts.axis("round", range=[0, max(len(other.values) - 1, len(values)) + 0.5])
    figure = charts.chart(traces, x, charts.axis(f"value of {name}"))
    chart = picture(figure, f"The value of {name} by round, for both algorithms.")

    sweeps, other_sweeps = count(run.total_sweeps, "sweep"), count(other.rounds, "sweep")
    if not all(map(is_finite, run.history)):
        work = "Sweeps alone would never finish evaluating a policy that doesn't end."
    elif None in run.sweeps:
        work = f"That is as many linear solves, or over {sweeps}."
    else:
        work = f"That is as many linear solves, or {sweeps}."
    sentence = say(
        view,
        f"The number of possible policies is <b>{policies_in_words(model)}</b>. Policy iteration "
        f"finds a best one in <b>{count(len(values), 'round')}</b>.",
        work,
        f"Value iteration takes <b>{other_sweeps}</b>."
        if other.converged
        else f"Value iteration is still going after <b>{other_sweeps}</b>.",
        "Both reach the same policy, ties apart."
        if other.agrees
        else "It has not reached that policy by then.",
    )
    return [split([chart], [table(HEADER, table_rows(state, run), "lrrr")]), sentence]


def program_table(view: View, rows: Sequence[Constraint], left_out: int, point: Floats) -> str:
    model, unknowns = view.model, axis_names(view)

    def line(number: int, each: Constraint) -> tuple[str, str, str]:
        onward = zip(each.weights.tolist(), unknowns, strict=True)
        terms = [span("term", f"{short(weight)} {name}") for weight, name in onward if weight]
        q = " + ".join([span("reward", short(each.reward)), *terms])
        inequality = f"{unknowns[model.live_position[each.state]]} ≥ {q}"
        return (
            span("term", f"{span('disc', str(number + 1))} {constraint_name(model, each, 8)}"),
            f'<div data-area="{number}">{inequality}</div>',
            fixed(each.slack(point)),
        )

    lines = [line(*each) for each in enumerate(rows)]
    if left_out:
        lines.append(("…", f"and {left_out:,} more, none of them nearer to equality at V*", ""))
    broken = [number for number, each in enumerate(rows) if each.slack(point) < 0]
    header = "Action", f"Minimise {' + '.join(unknowns)}", "V − Q"
    return table(header, lines, "llr", broken)


def verdict(model: MDP, rows: Sequence[Constraint], point: Floats, best: Floats) -> str:
    if np.array_equal(point, best):
        tight = [constraint_name(model, each, 24) for each in rows if not each.slack(point)]
        return (
            f"This is the lowest corner, <b>V*</b> = {point_text(best)}, with a sum of "
            f"{value_text(best.sum())}. V equals Q for <b>{listed(tight, most=4)}</b>."
        )
    worst = min(rows, key=lambda each: each.slack(point))
    if worst.slack(point) < 0:
        return (
            f"The point {point_text(point)} is not allowed. For "
            f"<b>{constraint_name(model, worst, 24)}</b>, Q is more than V by "
            f"<b>{fixed(-worst.slack(point))}</b>."
        )
    return (
        f"The point {point_text(point)} keeps every constraint, and its sum is "
        f"{value_text(point.sum())}. Some allowed point has a smaller sum."
    )


def dual(view: View) -> str:
    model, taken = view.model, visits(view.setting)
    counts = [
        f"{action_name(model, pair, 16)} at {state_name(model, model.pair_state[pair], 16)} "
        f"<b>{fixed(taken[pair])}</b> times"
        for pair in np.flatnonzero(taken > NOISE).tolist()
    ]
    start = state_name(model, model.start, 16)
    return (
        f'<p class="note">The <b>dual</b> program counts discounted visits. From {start}, an '
        f"optimal policy takes {listed(counts) or 'no action but to rest'}.</p>"
    )


@lesson.step(
    "The linear program",
    ["gamma"],
    Code(
        [listings.linear_program, listings.check_loops, listings.q_value],
        "linear_program(dice, gamma=1)",
    ),
)
def program(view: View) -> Parts:
    need_two_states(view)
    model, best, points = view.model, best_point(view.setting), policy_points(view.setting)
    window, every = window_around(best, points.values(), room=0.8), constraints(model, view.gamma)
    point = read_point(view, "point", round_point(window, best, 0.55, 0.55), window, best)
    nearest = sorted(range(len(every)), key=lambda number: every[number].slack(best))
    rows = [every[number] for number in sorted(nearest[:MOST_CONSTRAINTS])]
    is_hidden = view.asks("Which points keep every constraint? Which of them has the least sum?")
    if not np.array_equal(point, best):
        view.then("To the corner", point=in_address(best))
    panel = [program_table(view, rows, len(every) - len(rows), point)]
    if not is_hidden:
        with suppress(NotConvergedError):  # Very near γ = 1. The picture doesn't need SciPy.
            panel.append(dual(view))
    figure = Plane(model, window, None if is_hidden else best, points).program(every, rows, point)
    alt = "A line for each action, and the region that they allow. V* is its lowest corner."
    plane = with_handle(figure, alt, "point", "Your point", point)
    return [
        split([plane], panel, (1, 1), "sums"),
        say(view, verdict(model, every, point, best)),
    ]


if __name__ == "__main__":
    router.run_from_page()
