"""Policy iteration: evaluate, improve, repeat."""

from collections.abc import Sequence

import numpy as np

from mdp_core import MDP, first_actions, listings, q_values
from mdp_core.policies import drawn_policy, marks
from mdp_core.policy_iteration import Round
from mdp_plots import charts
from mdp_plots.colours import RIVAL, VALUE
from mdp_plots.names import abbreviations, action_name, state_name
from mdp_plots.numbers import count, fixed, superscript
from mdp_plots.scene import Scene, scale_of
from mdp_ui.experiments import films, policy_rounds
from mdp_ui.experiments.policy_rounds import Improvement, improvement, is_finite
from mdp_ui.layout import router
from mdp_ui.stage import backups, controls, pickers
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Parts, split
from mdp_ui.stage.pictures import Frame, Wanted, film, film_position, picture, skipped
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import backup_table
from mdp_ui.text.markup import span, table, value_text
from mdp_ui.worlds.setting import Setting

#: A world with no more states than this has all its equations shown.
SMALL = 20
HEADER = ("Round", "Start value", "Actions changed", "Sweeps")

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


def starting_policy(view: View, picks_state: bool) -> tuple[int, ...]:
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
        if picks_state:
            pickers.state_picker_if_needed(view, view.state())
        policy = first_actions(model) if name == "first" else drawn_policy(model, view.seed)
    return tuple(policy.tolist())


def table_rows(model: MDP, run: Improvement) -> list[tuple[int, str, str, str]]:
    rows = []
    for number, (done, sweeps) in enumerate(zip(run.history, run.sweeps, strict=True), 1):
        too_many = f"over {run.cap:,}" if is_finite(done) else "endless"
        changed = np.count_nonzero(done.improved != done.policy)
        value = span("value", fixed(done.values[model.start]))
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
        aside = backups.equations_table(setting, done.policy, done.values, state, SMALL, spare=6)
    else:
        verb, policy, read = "improve", done.improved, []
        outlined = np.flatnonzero(done.improved != done.policy).tolist()
        caption, pairs = improved(setting, done, number, state), model.pairs(state)
        aside = backup_table(model, view.gamma, done.values, pairs, marks(model, policy), spare=6)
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
    history = policy_rounds.history(view.setting, starting_policy(view, picks_state=True))
    last, room = len(history), films.room(view.model) // 2

    def places(at: float) -> list[float]:
        return [k + half for k in films.thinned(last, room, [int(at)])[1:] for half in (0.0, 0.5)]

    def frames(wanted: Wanted) -> list[Frame]:
        return [frame(view, history, earlier, place) for earlier, place in wanted]

    stops = {at: "Improve" if at % 1 else "Evaluate" for at in places(1)}
    position = film_position(view, "round", places, stops, first=1.0, hides_length=True)
    alt = "The policy's actions and values at this round."
    return [film(position, frames, [alt], view.pick_state, spare=3)]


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
    model, run = view.model, improvement(view.setting, starting_policy(view, picks_state=False))
    if view.asks(
        f"There are {policies_in_words(model)} policies. How many will policy iteration try?"
    ):
        return question_only(view, spare=3)
    other = policy_rounds.value_iteration_run(view.setting, run)
    starts = [done.values[model.start] for done in run.history]
    numbers = np.arange(1, len(starts) + 1)
    traces = [
        charts.line(np.arange(len(other.starts)), other.starts, RIVAL, "value iteration", "dash"),
        charts.line(numbers, starts, VALUE, "policy iteration", mode="lines+markers"),
    ]
    x = charts.axis("round", range=[0, max(len(other.starts) - 1, len(starts)) + 0.5])
    figure = charts.chart(traces, x, charts.axis("start value"))
    chart = picture(figure, "The start value by round, for both algorithms.", spare=3)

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
        f"finds a best one in <b>{count(len(starts), 'round')}</b>.",
        work,
        f"Value iteration takes <b>{other_sweeps}</b>."
        if other.converged
        else f"Value iteration is still going after <b>{other_sweeps}</b>.",
        "Both reach the same policy, ties apart."
        if other.agrees
        else "It has not reached that policy by then.",
    )
    return [split([chart], [table(HEADER, table_rows(model, run), "lrrr", spare=3)]), sentence]


if __name__ == "__main__":
    router.run_from_page()
