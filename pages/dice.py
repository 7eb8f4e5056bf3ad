"""The dice game: the smallest MDP with a real decision in it."""

import numpy as np
import streamlit as st

from mdp_core import evaluate_policy
from mdp_ui import formulas, game, plot, url
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import INK, MUTED, RIVAL, VALUE
from mdp_ui.pictures.estimates import mean_chart, mean_traces
from mdp_ui.pictures.scene import Scene
from mdp_ui.studies import sampling
from mdp_ui.text import fixed, listed, short, span, table, value_text

lesson = Lesson(__file__, world=lambda worlds: worlds["dice"])
setting, model, gamma = lesson.setting, lesson.model, lesson.setting.gamma
end_chance, stay_pays, quit_pays = setting.parameters.values()
go_on = 1 - end_chance
policies = {name: make(model) for name, make in lesson.world.policies.items()}
stay, leave = (
    float(evaluate_policy(model, gamma, policy)[model.start]) for policy in policies.values()
)
better = (
    "tie" if np.isclose(stay, leave, rtol=1e-10, atol=0) else "stay" if stay > leave else "quit"
)
VERDICTS = {"stay": "Staying is better.", "quit": "Quitting is better.", "tie": "It is a tie."}


def die() -> str:
    """A face that fits the last move. Only a whole number of sixths can be rolled on a die."""
    playing, ending_faces = game.current_game(lesson), 6 * end_chance
    if (
        not np.isclose(ending_faces, round(ending_faces), atol=0.025)
        or not 0 < round(ending_faces) < 6
    ):
        return ""
    rule = (
        "After you stay, a roll of "
        f"{listed([str(n + 1) for n in range(round(ending_faces))], 'or')} ends the game."
    )
    last = playing.outcomes[-1:]
    if not last or model.action_of(model.outcome_pair[last[0]]) != "stay":
        return f'<p class="die"><span class="face"></span>{rule}</p>'
    faces = range(round(ending_faces)) if playing.is_over(model) else range(round(ending_faces), 6)
    face = int(np.random.default_rng(playing.dice()).choice(faces)) + 1
    pips = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}[face]
    dots = "".join(f"<i{' class=pip' * (str(place) in pips)}></i>" for place in range(9))
    return (
        '<p class="die"><span class="face" role="img" aria-label="You rolled '
        f'{face}">{dots}</span>{rule}</p>'
    )


@lesson.step("Play")
def play() -> None:
    game.play(lesson, aside=die(), show_best=False)
    if lesson.presenting:
        return
    st.header("Commit to an answer", anchor=False)
    guesses = {"Always stay": "stay", "Always quit": "quit", "Stay a few rounds, then quit": "mix"}
    guess = st.radio("Which earns the most on average?", guesses, index=None)
    if guess:
        st.session_state["_dice_guess"] = guess
        st.button("See if you are right", type="primary", on_click=lambda: url.put(step="answer"))
    lesson.explain(
        """
        ## Reading the diagram
        A circle is a state, where you choose, and a square ends the game. A diamond is an action,
        where chance takes over. Each arrow out of a diamond shows its probability and, in brackets,
        its reward.
        """
    )


@lesson.step("The answer")
def answer() -> None:
    picture, panel = st.columns([6, 5], gap="medium")
    traces, means = [], []
    for (name, policy), colour in zip(policies.items(), (VALUE, RIVAL), strict=True):
        running = sampling.running_mean(sampling.play(setting, policy, lesson.seed).returns)
        traces += mean_traces(running, colour, name)
        means.append(f"{fixed(running.mean[-1], 2)} ± {running.margin[-1]:.2f}")
    with picture:
        figure = mean_chart(traces, [stay, leave], (0, 1.6 * max(stay, leave) or 1))
        plot.show(
            "answer",
            figure,
            "The running mean return of staying and of quitting, closing in on the exact values.",
        )
    with panel:
        rows = zip(
            policies, means, (span("secret", value_text(v)) for v in (stay, leave)), strict=True
        )
        st.html(table(("Policy", f"{sampling.EPISODES:,} games", "Exact"), rows, "lrr"))
        paid, chance, value = (
            formulas.reward(short(stay_pays)),
            formulas.probability(short(go_on)),
            formulas.value("V"),
        )
        st.latex(rf"{value} = {paid} + {short(gamma)} \times {chance} \times {value}")
        st.latex(rf"{value} = \frac{{{paid}}}{{1 - {short(gamma)} \times {chance}}}")
    guess = st.session_state.get("_dice_guess")
    lesson.say(
        f"Always staying is worth {value_text(stay)}, and quitting {value_text(leave)}. "
        f"<b>{VERDICTS[better]}</b>" + (f" You said: {guess.lower()}." if guess else "")
    )
    lesson.explain(
        """
        ## One line instead of ten thousand games
        Call the value of always staying $V$. You collect one payment for certain. Then, if the game
        goes on, you are exactly where you began, and that is worth $V$ again, one step later. The
        unknown appears on both sides, so solve for it. This is the Bellman equation of a world with
        one state.
        """
    )


@lesson.step("Stay, then quit")
def mix() -> None:
    lesson.formula(r"V_k = (1 - w^k)\,V_\text{stay} + w^k\,V_\text{quit}")
    rounds = np.arange(13)
    fading = (gamma * go_on) ** rounds
    worth = (1 - fading) * stay + fading * leave
    text = [fixed(value, 1) for value in worth.tolist()]
    traces = [
        charts.line(
            rounds,
            worth,
            INK,
            "value",
            mode="lines+markers+text",
            text=text,
            textposition="bottom right" if stay > leave else "top right",
        )
    ]
    rules = [
        charts.rule(
            "y", stay, "always stay", VALUE, "dash", yanchor="bottom" if stay >= leave else "top"
        ),
        charts.rule(
            "y",
            leave,
            "quit at once",
            RIVAL,
            "dash",
            textposition="end",
            xanchor="right",
            yanchor="top" if stay >= leave else "bottom",
        ),
    ]
    room = 0.2 * abs(stay - leave) + 0.05
    y = charts.axis("expected return", range=[min(stay, leave) - room, max(stay, leave) + room])
    figure = charts.chart(
        traces, charts.axis("k, the rounds that you stay before quitting", dtick=1), y, rules
    )
    plot.show(
        "mix",
        figure,
        "The value of staying k rounds and then quitting lies between the two pure strategies.",
    )
    lesson.say(
        f"Staying k rounds is a weighted average of {value_text(leave)} and {value_text(stay)}, "
        f"with w = γ × {span('probability', short(go_on))} = {short(gamma * go_on)}. An average "
        "<b>never beats</b> the better of the two."
    )
    lesson.explain(
        """
        ## The die has no memory
        It is tempting to stay for a while and then "lock in your winnings". But what you have won
        is yours either way, and the game ahead is the same in round five as in round one. If
        staying was right then, it is right now.

        The same goes for every finite MDP with γ below 1, and for those at γ = 1 whose episodes
        end: **some best policy is deterministic**, and looks at nothing but the state. Tossing a
        coin between actions only averages their Q-values, and an average can't beat the largest.

        Games against an opponent are different. In rock, paper, scissors any fixed choice can be
        exploited, and the best strategy is random. A die does not adapt to you.
        """
    )


def tipping_point(value: float, low: float, high: float, direction: str) -> str:
    return (
        f"{direction} {short(value)}"
        if low <= value <= high and (value or direction == "above")
        else "always"
        if stay > leave
        else "never"
    )


@lesson.step("When it flips")
def flips() -> None:
    lesson.formula(r"\text{stay if } r_\text{stay} > (1 - w)\,r_\text{quit}")
    gammas, w = np.linspace(0, 1, 101), gamma * go_on
    balance = (1 - stay_pays / quit_pays) / go_on if quit_pays else -np.inf
    picture, panel = st.columns([6, 5], gap="medium")
    with picture:
        traces = [
            charts.line(gammas, stay_pays / (1 - gammas * go_on), VALUE, "always stay"),
            charts.line([0, 1], [leave] * 2, RIVAL, "quit", "dash"),
            charts.dots([gamma] * 2, [stay, leave], [VALUE, RIVAL], 12),
        ]
        rules = [charts.rule("x", balance, colour=MUTED)] * bool(0 <= balance <= 1)
        figure = charts.chart(
            traces,
            charts.axis("discount γ", range=[0, 1.01]),
            charts.axis("value", rangemode="tozero"),
            rules,
        )
        plot.show(
            "flips", figure, "The values of staying and of quitting, as curves over the discount."
        )
    rows = [
        ("Discount γ", short(gamma), tipping_point(balance, 0, 1, "above")),
        (
            "Pay for staying",
            short(stay_pays),
            tipping_point((1 - w) * quit_pays, 0, np.inf, "above"),
        ),
        ("Pay for quitting", short(quit_pays), tipping_point(stay, 0, np.inf, "below")),
    ]
    with panel:
        st.html(
            table(
                ("Change only", "Now", "Staying wins"),
                [(*row[:2], span("secret", row[2])) for row in rows],
                "lrr",
            )
        )
        scene = Scene(setting.solution.values, actions=setting.solution.best, q=setting.solution.q)
        plot.show(
            "best", setting.draw(scene), "The game, with the Q-value of each action.", spare=9.5
        )
    crossing = (
        f"The two are level at γ = <b>{short(balance)}</b>."
        if 0 <= balance <= 1
        else "No discount changes that."
    )
    lesson.say(f"At your settings: <b>{VERDICTS[better].lower()}</b> {crossing}")
    lesson.explain(
        r"""
        ## Patience and risk are the same thing here
        Staying pays in instalments, and quitting pays at once. So a smaller γ hurts only staying.
        The discount and the chance of going on appear only as their product $w$: an agent that is
        impatient behaves just like a patient one with a less friendly die.
        """
    )


lesson.show(
    "Take the money, or roll again?",
    f"Quit, and take {short(quit_pays)}. Or stay, take {short(stay_pays)}, and risk the game "
    "ending on you. Play a few games first.",
    tries={
        "Find the exact tie": {"step": "flips", "gamma": 0.9},
        "Make quitting better": {"step": "mix", "quit_pays": 15},
        "Play with a friendly die": {"step": "answer", "end_chance": 0.1},
    },
    question=Question(
        "Staying was the best action in round 1. You have now survived five rolls in a row. What "
        "is best?",
        ["Quit, since your luck must run out", "Stay", "Toss a coin"],
        right=1,
        why=(
            "You are in the same state as in round 1, with the same chances ahead, so the same "
            "action is best."
        ),
    ),
)
