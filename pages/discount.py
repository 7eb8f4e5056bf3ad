"""Returns, the discount, and why an answer has to be a policy."""

from itertools import accumulate
from typing import Any

import numpy as np
import streamlit as st

from mdp_core import find_flips
from mdp_core.simulation import discounted_return
from mdp_ui import formulas, plot, url
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, INK, MUTED, REWARD, RIVAL, VALUE
from mdp_ui.pictures.scene import Figure, Scene
from mdp_ui.studies import routes
from mdp_ui.text import (
    as_markdown,
    count,
    fixed,
    listed,
    percent,
    plain,
    short,
    span,
    superscript,
    table,
    value_text,
)

MEANINGS = {
    0: "Only the next reward counts",
    0.5: "Each step halves a reward",
    0.99: "About 100 steps matter",
    1: "Every reward counts in full",
}

lesson = Lesson(__file__)
setting, model, gamma = lesson.setting, lesson.model, lesson.setting.gamma
named_routes = routes.contrasting_routes(setting.but(gamma=0))


def weighing_chart(rewards: np.ndarray) -> Figure:
    """Three rows of bars: reward × weight = what it adds."""
    times = np.arange(len(rewards))
    weights = gamma**times
    reach = 1.45 * np.array(
        [min(rewards.min(), 0), max(rewards.max(), 0) or 1e-9 * bool(rewards.any()) or 1]
    )
    rows = (
        ("product", rewards * weights, VALUE, reach),
        ("weight γᵗ", weights, MUTED, [0, 1.45]),
        ("reward", rewards, REWARD, reach),
    )
    traces = []
    axes: dict[str, Any] = {}
    for row, (title, heights, colour, limits) in enumerate(rows):
        name = str(row + 1) * (row > 0)
        text = (
            [short(round(height, 2)) for height in heights.tolist()] if len(rewards) <= 10 else None
        )
        style = {
            "text": text,
            "textposition": "outside",
            "constraintext": "none",
            "yaxis": f"y{name}",
        }
        traces.append(charts.bars(times, heights, colour, title, **style))
        domain = [row / 3 + 0.02, (row + 1) / 3 - 0.02]
        axes[f"yaxis{name}"] = charts.axis(
            title, domain=domain, range=limits, showgrid=False, showticklabels=not text, nticks=3
        )
    x = charts.axis("step t", dtick=1 if len(rewards) <= 12 else None)
    return charts.chart(traces, x, axes.pop("yaxis"), showlegend=False, **axes)


@lesson.step("One route")
def route() -> None:
    lesson.formula(formulas.RETURN)
    names = list(named_routes)
    labels = {number: as_markdown(plain(name)) for number, name in enumerate(names, 1)}
    name = names[url.choice("Route", "route", labels, label_visibility="collapsed") - 1]
    rewards = model.reward[named_routes[name]]
    total = discounted_return(rewards, gamma)
    figures = [setting.draw(Scene(route=named_routes[name])), weighing_chart(rewards)]
    alts = [f"The route: {name}.", "Bars of each step's reward, its weight, and their product."]
    plot.show_row("route", figures, alts, spare=3)

    paid = [
        span("term", f"{short(gamma)}{superscript(t)} × {span('reward', short(rewards[t]))}")
        for t in np.flatnonzero(rewards).tolist()
    ]
    written = (
        " + ".join(paid if len(paid) <= 5 else [*paid[:3], "…", paid[-1]]) + " = " if paid else ""
    )
    lesson.say(
        f"If all goes as drawn, these {count(len(rewards), 'step')} return G = "
        f"{written}{value_text(total)}."
        if len(rewards) > 1
        else f"This single step returns G = {written}{value_text(total)}."
    )

    onward = list(
        accumulate(rewards[::-1].tolist(), lambda rest, paid: paid + gamma * rest, initial=0.0)
    )[::-1]
    backwards = [
        (
            t,
            f"{span('reward', short(rewards[t]))} + {short(gamma)} × {fixed(onward[t + 1])}",
            fixed(onward[t]),
        )
        for t in reversed(range(len(rewards)))
    ]
    lesson.explain(
        rf"""
        ## The return
        The **return** $G$ adds up a route's rewards, after multiplying the reward of step $t$ by
        the weight $\gamma^t$. Steps count from 0, so the first reward is never discounted.

        Take one factor of $\gamma$ out of all the later terms, and what remains is the return from
        the next step on: ${formulas.RECURSION}$. This small fact drives every algorithm in the
        course. Here it is at work, from the end of the route back to the start.
        """,
        table(("t", "reward + γ × the return after it", "Return from t"), backwards, "llr"),
        code=[discounted_return],
    )


@lesson.step("Near or far")
def compare() -> None:
    lesson.formula(formulas.RETURN)
    contenders = {name: model.reward[route] for name, route in list(named_routes.items())[:2]}

    def winner(discount: float) -> str:
        first, second = (discounted_return(rewards, discount) for rewards in contenders.values())
        return (
            "a tie"
            if abs(first - second) <= 1e-12 * abs(first)
            else list(contenders)[first < second]
        )

    gammas = np.linspace(0, 1, 101)
    flips = find_flips(winner, 0.001, 0.999)
    crossings = sorted({round(flip.at, 3) for flip in flips})
    traces = []
    for (name, rewards), colour, dash in zip(
        contenders.items(), (VALUE, RIVAL), ("solid", "dash"), strict=True
    ):
        curve = np.polynomial.polynomial.polyval(gammas, rewards)
        traces.append(
            charts.line(gammas, curve, colour, f"{name} ({count(len(rewards), 'step')})", dash)
        )
        traces.append(charts.dots([gamma], [discounted_return(rewards, gamma)], colour, 12))
    rules = [charts.rule("x", gamma, "", ACCENT, "solid")]
    rules += [
        charts.rule("x", at, f"cross at {at} ", INK, xanchor="right" if at > 0.4 else "left")
        for at in crossings
    ]
    picture, panel = st.columns([6, 5], gap="medium")
    with picture:
        figure = charts.chart(
            traces, charts.axis("discount γ", range=[0, 1.01]), charts.axis("return"), rules
        )
        plot.show("compare", figure, "The returns of two routes, as curves over the discount.")
    panel.html(
        table(
            ("γ", "Means", "Returns more"), [(g, text, winner(g)) for g, text in MEANINGS.items()]
        )
    )

    worth = [
        f"“{name}” returns {value_text(discounted_return(r, gamma))} in {count(len(r), 'step')}"
        for name, r in contenders.items()
    ]
    crossing = (
        f"The curves cross at γ = <b>{listed(list(map(str, crossings)))}</b>."
        if crossings
        else "The curves never cross."
    )
    lesson.say(f"At γ = {short(gamma)}, and if luck plays along, {listed(worth)}. {crossing}")
    largest = short(model.reward_bound)
    bound = (
        rf"Here that is ${largest} / (1 - {short(gamma)}) = "
        rf"{short(model.reward_bound / (1 - gamma))}$."
        if gamma < 1
        else (
            "At your γ of 1 there is no such bound, and a route that never ends may be worth "
            "infinitely much."
        )
    )
    lesson.explain(
        rf"""
        ## What the discount is for
        A smaller γ makes the agent less patient, so it can change which prize is worth going for.
        You can also read $1 - \gamma$ as the chance, at each step, that everything suddenly stops.

        These curves are for two particular routes, with every step going as drawn. What a way of
        acting is worth once luck is averaged in is the next lesson.

        The discount keeps returns finite, too. If no reward is larger in size than
        ${formulas.R_MAX}$ and $\gamma < 1$, then even an endless route has ${formulas.BOUND}$.
        {bound}
        """,
        proof=r"""
        Each term of the return is at most $\gamma^t R_{\max}$ in size, so
        $|G| \le R_{\max}\,T$, where $T = 1 + \gamma + \gamma^2 + \cdots$.

        Taking $\gamma$ out of all but the first term gives $T = 1 + \gamma T$. The series converges
        when $\gamma < 1$, so $T = 1 / (1 - \gamma)$.
        """,
    )


@lesson.step("Plan or policy")
def policy() -> None:
    lesson.formula(r"\pi : \text{state} \to \text{action}")
    fate = routes.optimal_fate(setting)
    plan = fate.route[: routes.LONGEST_ROUTE]
    after = routes.after_plan(model, plan)
    likely = np.argsort(-after)[:40].tolist()
    scenes = (
        Scene(
            chances={state: float(after[state]) for state in likely if after[state] > 0}, route=plan
        ),
        Scene(actions=setting.solution.best, focus=lesson.state()),
    )
    headings = [
        f"Where a fixed list of {count(len(plan), 'move')} leaves you",
        "A policy: an action for every state",
    ]
    plot.show_row(
        "policy", list(map(setting.draw, scenes)), headings, lesson.pick_state, headed=True
    )

    as_planned = percent(float(np.prod(model.probability[plan])))
    sentence = f"The list of moves goes exactly as planned <b>{as_planned}</b> of the time."
    if fate.aim:
        arrives = after[routes.ending_groups(lesson.world, model)[fate.aim]].sum()
        sentence += (
            f" By its last move it has reached {fate.aim} in <b>{percent(arrives)}</b> of "
            "episodes. The policy, which reacts for as long as it takes, gets there in "
            f"<b>{percent(fate.chances[fate.aim])}</b>."
        )
    else:
        sentence += " Then it runs out. The policy has an answer wherever the agent is, for ever."
    lesson.say(sentence)
    lesson.explain(
        r"""
        ## Policies
        A list of moves is made with your eyes shut. After one surprise the rest of it is meant for
        a place where you are not.

        A **policy** $\pi$ gives an action $\pi(s)$ for every state, including those you hope never
        to see. By the Markov property it needs no memory: the state is all that matters. To *solve*
        an MDP is to find a policy with the greatest expected return. Where the picture shows
        several actions in one state, they are equally good.
        """
    )


lesson.show(
    "Is a reward later worth a reward now?",
    "The discount γ shrinks a reward once for every step that you wait for it. Move γ and watch.",
    tries={
        "Make the cliff's +1 beat its +10": {"world": "cliff", "step": "compare", "gamma": 0.4},
        "Care about nothing but now": {"gamma": 0},
        "Trust a plan on a firm floor": {"world": "cliff", "step": "policy", "slip": 0},
    },
    question=Question(
        "You raise γ from 0.5 to 0.9. What happens to the weight of a distant reward?",
        ["It shrinks, since the discount is larger", "It grows", "It stays the same"],
        right=1,
        why=f"γ is the share that is <i>kept</i> at each step. Ten steps on, the weight rises from "
        f"{fixed(0.5**10)} to {fixed(0.9**10)}.",
    ),
)
