"""How the rewards, the risk and the discount shape the best behaviour."""

import numpy as np
import streamlit as st

from mdp_core import MDPError, evaluate_policy, find_flips
from mdp_core.policies import marks
from mdp_ui import plot, url
from mdp_ui.cache import cached
from mdp_ui.lesson import Lesson, Question
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, INK, VALUE
from mdp_ui.pictures.regions import region_map
from mdp_ui.pictures.scene import Figure, Scene, scale_of
from mdp_ui.setting import Setting
from mdp_ui.studies import behaviour, routes, sampling
from mdp_ui.text import figures, fixed, listed, percent, short, span, value_text

lesson = Lesson(__file__)
setting, model, world = lesson.setting, lesson.model, lesson.world
dials = {dial.name: dial for dial in world.dials if dial.swept}


def risk(fate: routes.Fate) -> list[tuple[str, str]]:
    """The chance of the ending to be feared, if the world has one."""
    return [(world.hazard[1], percent(fate.chances[world.hazard[0]]))] if world.hazard else []


@cached
def card(scenario: Setting, seed: int) -> tuple[Figure, str]:
    """A small picture of the best policy, and its exact numbers, each checked by simulation."""
    solution, fate = scenario.solution, routes.optimal_fate(scenario)
    played = sampling.play(scenario, solution.policy, seed)
    estimate = sampling.running_mean(played.returns, points=2)
    facts = (
        f"Start value {value_text(scenario.start_value)}"
        f"<small>sim. {fixed(estimate.mean[-1])} ± {fixed(estimate.margin[-1])}</small>"
    )
    if world.hazard:
        falls = np.isin(
            played.last_state, routes.ending_groups(world, scenario.model)[world.hazard[0]]
        )
        low, high = sampling.share_interval(int(falls.sum()), len(falls))
        facts += (
            "{} <b>{}</b>".format(*risk(fate)[0])
            + f"<small>sim. {100 * low:.2f}–{100 * high:.2f}%</small>"
        )
    never = "May never end" if any(fate.chances.values()) else "Never ends"
    facts += f"{fate.mean_steps:.1f} steps on average" if fate.mean_steps < np.inf else never
    if played.cut_off:
        facts += f"<small>{played.cut_off:,} cut off at step {played.steps.max()}</small>"
    scene = Scene(solution.values, actions=solution.best, route=fate.route, compact=True)
    return scenario.draw(scene), f'<p class="facts">{facts}</p>'


@lesson.step("Scenarios")
def scenarios() -> None:
    usual = Setting.default(world)
    varied = [
        name for name in usual.dials if any(name in changes for changes in world.scenarios.values())
    ]
    columns = st.columns(len(world.scenarios))
    for column, (title, changes) in zip(columns, world.scenarios.items(), strict=True):
        scenario = usual.but(**changes)
        with column:
            st.html(
                '<p class="facts '
                f'scenario"><b>{title}</b><small>{scenario.describe(*varied)}</small></p>'
            )
            try:
                figure, facts = card(scenario, lesson.seed)
            except MDPError:
                st.html('<p class="facts">No answer at these settings.</p>')
                continue
            plot.show(
                title.replace(" ", "_"),
                figure,
                f"{title}: the agent {behaviour.behaviour(scenario)}.",
                spare=12.5,
            )
            st.html(facts)
    danger = "".join(
        f" {verb}: <b>{chance}</b>." for verb, chance in risk(routes.optimal_fate(setting))
    )
    lesson.say(
        f"At your own settings ({setting.describe()}) the agent "
        f"<b>{behaviour.behaviour(setting)}</b>. "
        f"Start value: {value_text(setting.start_value)}.{danger}"
    )
    lesson.explain(
        f"""
        ## One algorithm, different characters
        Nobody told any of these agents to be careful, hasty or brave. Each has the best policy for
        its own numbers. **Whoever designs the rewards designs the behaviour.**

        An agent "usually ends" at its likeliest ending. The figures in bold are exact: they come
        from solving linear equations. Under each, "sim." is a check: the 95% confidence interval
        from {sampling.EPISODES:,} simulated episodes. About one in twenty should miss.
        """
    )


@lesson.step("The wrong plan")
def wrong_plan() -> None:
    name, wish = world.wishful
    dial = world.dial(name)
    picture, panel = st.columns([7, 2], gap="medium")
    with panel:
        assumed = url.slider(
            f"The plan's {dial.word}", "assumed", wish, dial.low, dial.high, dial.step
        )
    policies = setting.but(**{name: assumed}).solution.policy, setting.solution.policy
    worths = evaluate_policy(model, setting.gamma, policies[0]), setting.solution.values
    fates = routes.fate(setting, policies[0]), routes.optimal_fate(setting)
    scale = max(map(scale_of, worths))
    pictures = [
        setting.draw(Scene(values, scale=scale, actions=marks(model, policy), focus=lesson.state()))
        for policy, values in zip(policies, worths, strict=True)
    ]
    with picture:
        headings = [
            f"Planned for {dial.word} {short(assumed)}",
            f"Planned for the true {setting.describe(name)}",
        ]
        plot.show_row("wrong", pictures, headings, lesson.pick_state, headed=True)
    naive, best = (float(values[model.start]) for values in worths)
    panel.html(figures([("Its start value", fixed(naive)), *risk(fates[0])]))
    if naive >= best - 1e-9 * abs(best):
        lesson.say(
            f"From the start this plan does as well as any, at {value_text(best)}. Move the two "
            "settings further apart."
        )
    else:
        danger = "".join(
            f" {verb}: <b>{chance}</b> against {least}."
            for (verb, chance), (_, least) in zip(*map(risk, fates), strict=True)
        )
        lesson.say(
            f"With the true {setting.describe(name)}, the plan made for {short(assumed)} is worth "
            f"{value_text(naive)}, against the best policy's {value_text(best)}.{danger}"
        )
    lesson.explain(
        """
        ## Optimal for the model, not for the world
        Both pictures show what a policy is really worth, under your settings. The left one was the
        best policy for a different setting. A solver finds the best answer to the model that you
        give it, and leaves no margin for any risk that the model leaves out.
        """
    )


@cached
def track_film(setting: Setting, name: str, points: tuple[float, ...]) -> bytes:
    track, word = behaviour.track(setting, name, points), dials[name].word
    flips = behaviour.flips(setting, name, points, track.behaviours)
    starts, digits = track.values[:, model.start], 3 if len(model.reward) < behaviour.LARGE else 2
    curve = charts.line(points, starts, VALUE, "start value")
    rules = [charts.rule("x", flip.at, colour=INK) for flip in flips]
    base = charts.chart([curve], charts.axis(word), charts.axis("start value"), rules)
    places = listed(list(dict.fromkeys(f"{flip.at:.{digits}f}" for flip in flips)))
    more = " (the first few)" * (len(flips) == behaviour.MOST_FLIPS)
    summary = (
        f"The behaviour flips at {word} <b>{places}</b>{more}."
        if flips
        else "It behaves alike across the whole range."
    )
    # Values near γ = 1 can dwarf the rest, so the colours are scaled to the bulk of the frames.
    scale = float(np.quantile([scale_of(values) for values in track.values], 0.9))
    frames: list[plot.Frame] = []
    for i, point in enumerate(points):
        solved = np.isfinite(starts[i])
        picture = setting.draw(Scene(track.values[i], scale=scale, actions=track.best[i] & solved))
        chart = base | {"data": [curve, charts.dots([point], [starts[i]], ACCENT, 14)]}
        worth = f" Start value: {value_text(starts[i])}." if solved else ""
        caption = (
            f"At {word} {short(point)} the agent <b>{track.behaviours[i]}</b>.{worth} {summary}"
        )
        is_stop = (
            i > 0 and track.behaviours[i] != track.behaviours[i - 1] and not frames[-1].is_stop
        )
        frames.append(
            plot.Frame(point, f"{word} {short(point)}", [picture, chart], caption, is_stop=is_stop)
        )
    return plot.encode(frames)


@lesson.step("Drag a dial")
def drag() -> None:
    with lesson.beside_steps:
        labels = {name: dial.label for name, dial in dials.items()}
        dial = dials[
            url.choice(
                "Dial",
                "dial",
                labels,
                world.parameters[0].name,
                menu=len(dials) > 3,
                width=220 if len(dials) > 3 else "content",
                label_visibility="collapsed",
            )
        ]
    now = setting.dials[dial.name]
    points = sorted({now, *dial.spread(dial.low, dial.high, behaviour.points_for(model, 51, 1))})
    film = track_film(setting.but(**{dial.name: dial.default}), dial.name, tuple(points))
    alts = [
        "Values and best actions at this setting.",
        f"The start value over {dial.word}. Dotted lines mark flips.",
    ]
    plot.play("drag", film, alts, now, lambda point: url.put(**{dial.name: float(point)}))
    lesson.explain(
        """
        ## Values bend, policies jump
        As a dial turns, the value changes gradually (as long as γ is below 1), but the best action
        switches all at once, at the point where two Q-values cross. The dotted lines mark where the
        behaviour named in the sentence changes. Each is found by **bisection**: solve at the
        midpoint of two settings that behave differently, keep the half whose ends still differ, and
        repeat.
        """,
        code=[find_flips],
    )


@lesson.step("The map")
def atlas() -> None:
    names = list(dials)
    pairs = {f"{a}-{b}": (dials[a], dials[b]) for i, a in enumerate(names) for b in names[i + 1 :]}
    with lesson.beside_steps:
        labels = {key: f"{a.word} and {b.word}" for key, (a, b) in pairs.items()}
        across, up = pairs[
            url.choice("Map of", "axes", labels, menu=True, label_visibility="collapsed", width=330)
        ]
    here = setting.dials[across.name], setting.dials[up.name]
    regions = behaviour.atlas(setting, across, up)
    figure, key = region_map(regions, across, up, here)

    def go(point: list[float]) -> None:
        url.put(**{across.name: float(point[0]), up.name: float(point[1])})

    left, right = st.columns([6, 5], gap="medium")
    with left:
        seen = listed(sorted({name for row in regions.behaviours for name in row}), "or", 8)
        plot.show(
            "atlas",
            figure,
            f"A map over {across.word} and {up.word}. The agent {seen}.",
            go,
            spare=3,
        )
        entries = "&emsp;".join(
            span("term", f"<b>{letter}</b> {name}") for letter, name in list(key.items())
        )
        st.html(f'<p class="note key">{entries.replace("&emsp;", "&ensp; ")}</p>')
    solution, fate = setting.solution, routes.optimal_fate(setting)
    with right:
        scene = Scene(solution.values, actions=solution.best, route=fate.route)
        plot.show(
            "here",
            setting.draw(scene),
            "Values, best actions and the likeliest route at the dot.",
            spare=3.8,
        )
        steps = f"{fate.mean_steps:.1f}" if fate.mean_steps < np.inf else "∞"
        st.html(
            figures(
                [("Start value", fixed(setting.start_value)), *risk(fate), ("Mean steps", steps)]
            )
        )
    lesson.say(
        f"At the dot ({setting.describe(across.name, up.name)}) the agent "
        f"<b>{behaviour.behaviour(setting)}</b>. "
        "Click the map to go anywhere.",
        secret=False,
    )
    lesson.explain(
        f"""
        ## Whoever designs the rewards designs the behaviour
        This map is {len(regions.x) * len(regions.y):,} separate MDPs, each solved exactly. The
        agent is optimal in every one, even where it does something that you would never want. It
        has no idea what you meant. If a behaviour looks foolish, look for the mistake in the
        rewards.
        """
    )


lesson.show(
    "When does the agent change its mind?",
    "The best policy depends on the numbers that define the world. Change those, and its "
    "character changes.",
    tries={
        "Make living so costly that it jumps": {
            "world": "cliff",
            "step": "atlas",
            "step_cost": 4.5,
            "axes": "gamma-step_cost",
        },
        "Find the slip that scares it off the edge": {
            "world": "cliff",
            "step": "drag",
            "slip": 0.08,
        },
        "Send a firm-floor plan onto ice": {"world": "cliff", "step": "wrong_plan", "slip": 0.4},
    },
    question=Question(
        "You add the same amount to the reward of every move. Can the best policy change?",
        ["No, every policy gains the same", "Yes, if episodes can end"],
        right=1,
        why="A longer episode collects the bonus more often, so a bonus favours dawdling and a "
        "cost favours haste. Only in a world that never ends does every policy gain the same.",
    ),
)
