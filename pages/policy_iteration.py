"""Policy iteration: evaluate, improve, repeat."""

import math
from itertools import pairwise

import numpy as np
import streamlit as st

from mdp_core import MDP, listings
from mdp_core.policies import marks
from mdp_ui.cache import cached
from mdp_ui.frame.page import show
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import RIVAL, VALUE
from mdp_ui.pictures.drawing import draw
from mdp_ui.pictures.scene import Scene, scale_of
from mdp_ui.shell.lesson import Lesson, Question
from mdp_ui.shell.view import View
from mdp_ui.studies import films, policy_rounds
from mdp_ui.studies.policy_rounds import Improvement, improvement, is_finite
from mdp_ui.widgets import controls, plot
from mdp_ui.widgets.sentences import say
from mdp_ui.words import formulas
from mdp_ui.words.markup import span, table, value_text
from mdp_ui.words.names import as_markdown
from mdp_ui.words.numbers import count, fixed, superscript
from mdp_ui.worlds.setting import Setting

HEADER = ("Round", "Start value", "Actions changed", "Sweeps")

lesson = Lesson(
    __file__,
    "Can you improve a policy directly?",
    "Start with any policy. Work out what it is worth, switch to whatever then looks better, and "
    "repeat.",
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


def starting_seed(view: View) -> int | None:
    model = view.model
    firsts = set(model.pair_action[model.first_pair[model.live]].tolist())
    first = as_markdown(model.actions[min(firsts)]) if len(firsts) == 1 else "the first action"
    options = {"first": f"Start from {first} everywhere", "random": "Start from a random policy"}
    return view.seed if controls.choice(view, "Start from", "from", options) == "random" else None


def table_rows(model: MDP, run: Improvement) -> list[tuple[int, str, str, str]]:
    rows = []
    for number, (done, sweeps) in enumerate(zip(run.history, run.sweeps, strict=True), 1):
        too_many = f"over {run.cap:,}" if is_finite(done) else "endless"
        changed = np.count_nonzero(done.improved != done.policy)
        value = span("value", fixed(done.values[model.start]))
        rows.append((number, value, f"{changed:,}", f"{sweeps:,}" if sweeps else too_many))
    return rows


def captions(setting: Setting, run: Improvement, number: int) -> tuple[str, str]:
    """For the two halves of a round."""
    done, noun = run.history[number - 1], setting.world.noun
    evaluated = (
        "<b>Evaluate.</b> Followed exactly, these actions make the start worth "
        f"{value_text(done.values[setting.model.start])}."
    )
    if not is_finite(done):
        evaluated += (
            f" From some {noun}s they may never end the episode, so at γ = 1 those have no "
            "finite value."
        )
    if changed := np.count_nonzero(done.improved != done.policy):
        return evaluated, (
            "<b>Improve.</b> With these values, a better action turns up in "
            f"<b>{count(int(changed), noun)}</b> (outlined)."
        )
    return evaluated, (
        f"<b>Improve.</b> No {noun} has a better action, so this policy is <b>optimal</b>. It took "
        f"{count(number, 'round')}."
    )


@cached
def film(setting: Setting, seed: int | None, focus: int, numbers: tuple[int, ...]) -> bytes:
    model, run = setting.model, improvement(setting, seed)
    rows, scale = table_rows(model, run), scale_of(run.history[-1].values)
    frames = []
    for before, number in pairwise([0, *numbers]):
        policy, values, improved = run.history[number - 1]
        evaluated, outcome = captions(setting, run, number)
        row, changed = rows[number - 1], np.flatnonzero(improved != policy).tolist()
        evaluated += plot.skipped(before, number, "round")
        halves = (
            ("evaluate", policy, list[int](), evaluated, (*row[:2], "", row[3])),
            ("improve", improved, changed, outcome, row),
        )
        earlier = rows[max(number - 12, 0) : number - 1]
        later = [[span("later", str(cell)) for cell in each] for each in rows[number:][:8]]
        for half, (verb, shown, outlined, caption, line) in enumerate(halves):
            actions = marks(model, shown)
            scene = Scene(values, scale=scale, actions=actions, selected=outlined, focus=focus)
            frames.append(
                plot.Frame(
                    number + half / 2,
                    f"Round {number}: {verb}",
                    [draw(setting, scene)],
                    caption,
                    table(HEADER, [*earlier, line, *later], "lrrr", [len(earlier)]),
                    is_stop=number <= 2 or number == len(rows),
                )
            )
    return plot.encode(frames)


@lesson.step(
    "Evaluate and improve",
    formulas.IMPROVEMENT,
    code=[listings.policy_iteration, listings.policy_evaluation],
)
def rounds(view: View) -> None:
    seed, at = starting_seed(view), view.address.number("round", 1.0, 1, 10**6)
    last = len(improvement(view.setting, seed).history)
    numbers = films.thinned(last, films.room(view.model) // 2, [int(at)])[1:]
    plot.play(
        view,
        "rounds",
        film(view.setting, seed, view.state(), tuple(numbers)),
        ["The policy's actions and values at this round. Changed actions are outlined."],
        at,
        lambda place: view.address.put(round=place),
        view.pick_state,
        spare=3,
    )
    view.mention(exponent=f"{math.log10(policy_rounds.TOLERANCE):.0f}")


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
def race(view: View) -> None:
    model, run = view.model, improvement(view.setting, starting_seed(view))
    rival = policy_rounds.rival(view.setting, run)
    starts = [done.values[model.start] for done in run.history]
    numbers = np.arange(1, len(starts) + 1)
    traces = [
        charts.line(np.arange(len(rival.starts)), rival.starts, RIVAL, "value iteration", "dash"),
        charts.line(numbers, starts, VALUE, "policy iteration", mode="lines+markers"),
    ]
    picture, panel = st.columns(2, gap="medium")
    with picture:
        x = charts.axis("round", range=[0, max(len(rival.starts) - 1, len(starts)) + 0.5])
        figure = charts.chart(traces, x, charts.axis("start value"))
        plot.show(view, "race", figure, "The start value by round, for both algorithms.", spare=3)
    panel.html(table(HEADER, table_rows(model, run), "lrrr", spare=3))

    sweeps, rival_sweeps = count(run.total_sweeps, "sweep"), count(rival.rounds, "sweep")
    if not all(map(is_finite, run.history)):
        work = "Sweeps alone would never finish evaluating a policy that doesn't end."
    elif None in run.sweeps:
        work = f"That is as many linear solves, or over {sweeps}."
    else:
        work = f"That is as many linear solves, or {sweeps}."
    say(
        view,
        f"The number of possible policies is <b>{policies_in_words(model)}</b>. It finds a best "
        f"one in <b>{count(len(starts), 'round')}</b>.",
        work,
        f"To the same tolerance, value iteration takes <b>{rival_sweeps}</b>."
        if rival.converged
        else f"Value iteration is still going after <b>{rival_sweeps}</b>.",
        "Both reach the same policy, ties apart."
        if rival.agrees
        else "It has not reached that policy by then.",
    )


if __name__ == "__main__":
    show(lesson)
