"""The flaky tram: a shortest-path problem that can fail."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mdp_core.policy_evaluation import policy_sweeps
from mdp_core.value_iteration import value_sweeps
from mdp_plots import charts
from mdp_plots.colours import ACCENT, MUTED, RIVAL, VALUE
from mdp_plots.names import escape, listed
from mdp_plots.numbers import count, fixed, short
from mdp_plots.scene import Scene, scale_of
from mdp_ui.experiments.episode_outcomes import optimal_outcomes
from mdp_ui.experiments.tram import LECTURE_TOLERANCE, lecture_runs, offers, start_values
from mdp_ui.layout import router
from mdp_ui.stage import backups, game
from mdp_ui.stage.hidden_answer import question_only, rules
from mdp_ui.stage.lesson import FIRST, Lesson, Question
from mdp_ui.stage.parts import Box, Parts, split
from mdp_ui.stage.pictures import picture, side_by_side
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.markup import figures, table, value_text
from mdp_ui.text.sums import working
from mdp_ui.worlds.drawing import draw

lesson = Lesson(
    __file__,
    tries={
        "Make the tram just not worth it": {"step": "where", "failure": 0.6},
        "Go to stop 100": {"step": "where", "stops": 100},
        "Start the sweeps from zero": {"step": "algorithms", "initial": 0},
    },
    question=Question(
        "Suppose that the tram is your best action, and it fails three times. What is best now?",
        ["Give up and walk", "Try the tram again"],
        right=1,
        why="The lost minutes are gone whatever you do. You are at the same stop with the same "
        "chances, so the same action is best.",
    ),
)


def caveat(view: View) -> str:
    """Rewards are minutes only if none of them is discounted."""
    return "With γ below 1, later minutes count for less." if view.gamma < 1 else ""


@lesson.step("Let it fail")
def fail(view: View) -> Parts:
    if view.asks("What is the quickest way if the tram never fails? And if it does?"):
        return question_only(view)
    failure = view.setting.parameters["failure"]
    settings = view.setting.but(failure=0), view.setting
    scale = max(scale_of(setting.solution.values) for setting in settings)
    boards, results = [], []
    for setting in settings:
        episodes = optimal_outcomes(setting)
        boards.append(
            draw(setting, Scene(setting.solution.values, scale=scale, traffic=episodes.traffic))
        )
        words = view.world.behaviour_words(setting.model, episodes.behaviour)
        results.append((words, value_text(setting.start_value)))
    boards[0]["isMinor"] = True
    headings = ["A reliable tram", f"A tram that fails with probability {short(failure)}"]
    (reliable, reliable_value), (flaky, flaky_value) = results
    sentence = say(
        view,
        f"With a reliable tram the best route <b>{reliable}</b>, for {reliable_value}.",
        f"With yours, the best policy <b>{flaky}</b>, for {flaky_value} on average.",
        caveat(view),
    )
    view.mention(runs=short(1 - failure), failure=short(failure))
    return [side_by_side(boards, headings, headed=True), sentence]


@lesson.step("Ride it")
def ride(view: View) -> Parts:
    return game.play(view, aside=rules(view))


@lesson.step("Where it pays", [FIRST, "stops"])
def where(view: View) -> Parts:
    if view.asks("At which stops does the tram beat walking?"):
        return question_only(view)
    setting, stops = view.setting, offers(view.setting)
    gains = [offer.tram - offer.walk for offer in stops]
    colours = [ACCENT if offer.rides else MUTED for offer in stops]
    bars = charts.bars([offer.stop for offer in stops], gains, colours, "gain")
    x = charts.axis("stop", dtick=1 if len(stops) <= 12 else 5)
    figure = charts.chart([bars], x, charts.axis("Q(tram) − Q(walk)"))
    chart = picture(figure, "What the tram gains over walking, at each stop.")
    worths = [(view.world.policies[name].title, v) for name, v in start_values(setting).items()]
    worths.append(("Optimal", setting.start_value))
    best = {(True, False): "walk", (False, True): "tram", (True, True): "either"}
    rows = [
        (stop, fixed(walk), fixed(tram), best[walks, rides])
        for stop, walk, tram, walks, rides in stops
    ]
    marked = [row for row, offer in enumerate(stops) if offer.rides]
    panel = [
        figures((title, fixed(value, 2)) for title, value in worths),
        table(("Stop", "Q(walk)", "Q(tram)", "Best"), rows, "lrrr", marked),
    ]

    paying = [str(offer.stop) for offer in stops if not offer.walks]
    if len(paying) > 1:
        places = f"The tram beats walking at <b>stops {listed(paying)}</b>."
    elif paying:
        places = f"The tram beats walking only at <b>stop {paying[0]}</b>."
    else:
        places = "The tram beats walking <b>nowhere</b>."
    runs = 1 - setting.parameters["failure"]
    minutes = working(lambda pen: pen.given(2) / pen.given(runs), 2 / runs, 2)
    sentence = say(
        view,
        places,
        f"A ride takes {minutes} = <b>{fixed(2 / runs, 2)}</b> minutes on average, counting its "
        "failures.",
        caveat(view),
    )
    return [split([chart], panel, (6, 5)), sentence]


def source(title: str, function: Callable[..., object], other: Callable[..., object]) -> str:
    """A function's body, with the lines marked that the other lacks."""
    lines, others = (
        textwrap.dedent(inspect.getsource(each).partition(":\n")[2]).splitlines()
        for each in (function, other)
    )
    marked = (escape(each) if each in others else f"<mark>{escape(each)}</mark>" for each in lines)
    return f'<p class="source"><b># {title}</b><br>{"<br>".join(marked)}</p>'


@lesson.step("One line apart", ["gamma"])
def algorithms(view: View) -> Parts:
    start = view.model.start
    initial = view.dial(
        replace(backups.FIRST_GUESS, default=-100.0, low=-200.0, high=100.0, step=5)
    )
    if view.asks(
        f"Both begin from {short(initial)}. Which needs fewer sweeps, and where do they end?"
    ):
        return question_only(view)
    runs = lecture_runs(view.setting, initial)
    names = "Evaluating “tram if offered”", "Value iteration"
    traces, results = [], []
    for name, run, colour, dash in zip(names, runs, (RIVAL, VALUE), ("dash", "solid"), strict=True):
        starts = [values[start] for values in run.replay()]
        traces.append(charts.line(np.arange(run.rounds + 1), starts, colour, name, dash))
        sweeps, value = count(run.rounds, "sweep"), value_text(starts[-1])
        if run.converged:
            results.append(f"{name} stops after <b>{sweeps}</b>, at {value}.")
        else:
            results.append(f"{name} is cut off after <b>{sweeps}</b>, at {value}.")
    figure = charts.chart(traces, charts.axis("sweep"), charts.axis("V(stop 1)"))
    alt = "The value of the first stop after each sweep, for both algorithms."
    sentence = say(
        view,
        f"Both start at {short(initial)}, and run to a change of {LECTURE_TOLERANCE:.5f}.",
        *results,
    )
    sources = Box(
        [
            source("Policy evaluation", policy_sweeps, value_sweeps),
            source("Value iteration", value_sweeps, policy_sweeps),
        ],
        look="sources",
    )
    return [picture(figure, alt), sentence, sources]


if __name__ == "__main__":
    router.run_from_page()
