"""How the rewards, the risk and the discount shape the best behaviour."""

from typing import Any

import numpy as np
import streamlit as st

from mdp_core import find_flips
from mdp_core.policies import marks
from mdp_ui.cache import cached
from mdp_ui.frame.page import show
from mdp_ui.pictures import charts
from mdp_ui.pictures.colours import ACCENT, INK, VALUE
from mdp_ui.pictures.drawing import draw
from mdp_ui.pictures.regions import region_map
from mdp_ui.pictures.scene import Figure, Scene, scale_of
from mdp_ui.shell.lesson import Lesson, Question
from mdp_ui.shell.view import View
from mdp_ui.studies import behaviour, sampling
from mdp_ui.studies.outlook import Outlook, optimal_behaviour, optimal_outlook
from mdp_ui.studies.scenarios import check, transplant
from mdp_ui.widgets import controls, plot
from mdp_ui.widgets.sentences import say
from mdp_ui.words.markup import figures, value_text
from mdp_ui.words.names import listed
from mdp_ui.words.numbers import fixed, percent, short
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import World

lesson = Lesson(
    __file__,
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


def risk(world: World, outlook: Outlook) -> list[tuple[str, str]]:
    """The chance of the ending to be feared, if the world has one."""
    hazard = world.hazard
    return [(hazard.label, percent(outlook.chances[hazard.ending]))] if hazard else []


def doing(setting: Setting) -> str:
    return setting.world.behaviour_words(setting.model, optimal_behaviour(setting))


@cached
def card(scenario: Setting, seed: int) -> tuple[Figure, str]:
    """A small picture of the best policy, and its exact numbers, each checked by simulation."""
    solution, outlook, simulated = (
        scenario.solution,
        optimal_outlook(scenario),
        check(scenario, seed),
    )
    facts = (
        f"Start value {value_text(scenario.start_value)}"
        f"<small>sim. {fixed(simulated.mean)} ± {fixed(simulated.margin)}</small>"
    )
    if simulated.hazard:
        (label, chance), (low, high) = risk(scenario.world, outlook)[0], simulated.hazard
        facts += f"{label}: <b>{chance}</b><small>sim. {100 * low:.2f}–{100 * high:.2f}%</small>"
    if outlook.mean_steps < np.inf:
        facts += f"{outlook.mean_steps:.1f} steps on average"
    else:
        facts += "May never end" if any(outlook.chances.values()) else "Never ends"
    if simulated.cut_off:
        facts += f"<small>{simulated.cut_off:,} cut off at step {simulated.longest}</small>"
    scene = Scene(solution.values, actions=solution.best, route=outlook.route, compact=True)
    return draw(scenario, scene), f'<p class="facts">{facts}</p>'


@lesson.step("Scenarios")
def scenarios(view: View) -> None:
    setting, world = view.setting, view.world
    usual = Setting.default(world)
    varied = [
        name for name in usual.dials if any(name in each for each in world.scenarios.values())
    ]
    columns = st.columns(len(world.scenarios))
    for column, (title, changes) in zip(columns, world.scenarios.items(), strict=True):
        scenario = usual.but(**changes)
        with column:
            settings = scenario.describe(*varied)
            st.html(f'<p class="facts scenario"><b>{title}</b><small>{settings}</small></p>')
            if not scenario.has_answer:
                st.html('<p class="facts">No finite values at these settings.</p>')
                continue
            figure, facts = card(scenario, view.seed)
            alt = f"{title}: the agent {doing(scenario)}."
            plot.show(view, title.replace(" ", "_"), figure, alt, spare=12.5)
            st.html(facts)
    say(
        view,
        f"At your own settings ({setting.describe()}) the agent <b>{doing(setting)}</b>.",
        f"Start value: {value_text(setting.start_value)}.",
        *(f"{label}: <b>{chance}</b>." for label, chance in risk(world, optimal_outlook(setting))),
    )
    view.mention(episodes=f"{sampling.EPISODES:,}")


@lesson.step("The wrong plan")
def wrong_plan(view: View) -> None:
    setting, model, world = view.setting, view.model, view.world
    name, guess = world.wrong_guess
    dial, best = world.dial(name), setting.solution
    picture, panel = st.columns([7, 2], gap="medium")
    with panel:
        label = f"The plan's {dial.word}"
        assumed = controls.slider(view, label, "assumed", guess, dial.low, dial.high, dial.step)
    plan = transplant(setting.but(**{name: assumed}), setting)
    scale, focus = max(scale_of(plan.values), scale_of(best.values)), view.state()
    pictures = [
        view.draw(Scene(each.values, scale=scale, actions=marks(model, each.policy), focus=focus))
        for each in (plan, best)
    ]
    true = setting.describe(name)
    with picture:
        headings = [f"Planned for {dial.word} {short(assumed)}", f"Planned for the true {true}"]
        plot.show_row(view, "wrong", pictures, headings, view.pick_state, headed=True)
    worth, optimum = plan.values[model.start], value_text(setting.start_value)
    panel.html(figures([("Its start value", fixed(worth)), *risk(world, plan.outlook)]))
    if plan.is_as_good:
        say(
            view, f"From the start this plan does as well as any, at {optimum}. Try other settings."
        )
        return
    risks = zip(risk(world, plan.outlook), risk(world, optimal_outlook(setting)), strict=True)
    say(
        view,
        f"With the true {true}, the plan made for {short(assumed)} is worth {value_text(worth)}, "
        f"against the best policy's {optimum}.",
        *(f"{label}: <b>{chance}</b> against {other}." for (label, chance), (_, other) in risks),
    )


def changes_in_words(changes: behaviour.Changes, word: str) -> str:
    places = listed(list(dict.fromkeys(f"{at:.{changes.digits}f}" for at in changes.flips)))
    if changes.has_more:
        return f"The behaviour flips many times, first near {word} <b>{places}</b>."
    if changes.flips:
        special = (f" At {short(end)} it is different again." for end in changes.special)
        return f"The behaviour flips at {word} <b>{places}</b>.{''.join(special)}"
    if changes.special:
        ends = listed([short(end) for end in changes.special])
        return f"It behaves alike at every setting of this slider but {word} <b>{ends}</b>."
    return "It behaves alike at every setting of this slider."


@cached
def track_film(setting: Setting, name: str, points: tuple[float, ...]) -> bytes:
    model, world, word = setting.model, setting.world, setting.world.dial(name).word
    track = behaviour.track(setting, name, points)
    changes = behaviour.changes(setting, name, points, track.behaviours)
    starts, summary = track.values[:, model.start], changes_in_words(changes, word)
    curve = charts.line(points, starts, VALUE, "start value")
    rules = [charts.rule("x", at, colour=INK) for at in changes.flips]
    base = charts.chart([curve], charts.axis(word), charts.axis("start value"), rules)
    # Values near γ = 1 can dwarf the rest, so the colours are scaled to the bulk of the frames.
    scale = float(np.quantile([scale_of(values) for values in track.values], 0.9))
    frames: list[plot.Frame] = []
    for i, (point, now) in enumerate(zip(points, track.behaviours, strict=True)):
        scene = Scene(track.values[i], scale=scale, actions=track.best[i] & (now is not None))
        chart = base | {"data": [curve, charts.dots([point], [starts[i]], ACCENT, 14)]}
        label = f"{word} {short(point)}"
        worth = f"Start value: {value_text(starts[i])}." if now else "Its values are not finite."
        caption = (
            f"At {label} the agent <b>{world.behaviour_words(model, now)}</b>. {worth} {summary}"
        )
        is_stop = i > 0 and now != track.behaviours[i - 1] and not frames[-1].is_stop
        frames.append(plot.Frame(point, label, [draw(setting, scene), chart], caption, "", is_stop))
    return plot.encode(frames)


@lesson.step("Drag a dial", code=[find_flips])
def drag(view: View) -> None:
    setting, world = view.setting, view.world
    labels = {dial.name: dial.label for dial in world.dials if dial.swept}
    with view.toolbar:
        look: dict[str, Any] = {"menu": True, "width": 220} if len(labels) > 3 else {}
        dial = world.dial(
            controls.choice(view, "Dial", "dial", labels, world.parameters[0].name, **look)
        )
    now, room = setting.dials[dial.name], behaviour.points_for(view.model, 51, 1)
    points = tuple(sorted({now, *dial.spread(dial.low, dial.high, room)}))
    film = track_film(setting.but(**{dial.name: dial.default}), dial.name, points)
    alts = [
        "Values and best actions at this setting.",
        f"The start value over {dial.word}. Dotted lines mark flips.",
    ]
    plot.play(view, "drag", film, alts, now, lambda at: view.address.put(**{dial.name: float(at)}))


@lesson.step("The map")
def atlas(view: View) -> None:
    setting, world = view.setting, view.world
    dials = [dial for dial in world.dials if dial.swept]
    pairs = {f"{a.name}-{b.name}": (a, b) for i, a in enumerate(dials) for b in dials[i + 1 :]}
    with view.toolbar:
        labels = {key: f"{a.word} and {b.word}" for key, (a, b) in pairs.items()}
        across, up = pairs[controls.choice(view, "Map of", "axes", labels, menu=True, width=330)]
    regions = behaviour.atlas(setting, across, up)
    figure, key = region_map(setting, regions, across, up)

    def go(point: list[float]) -> None:
        view.address.put(**{across.name: float(point[0]), up.name: float(point[1])})

    left, right = st.columns([6, 5], gap="medium")
    with left:
        seen = dict.fromkeys(each for row in regions.behaviours for each in row)
        words = listed([world.behaviour_words(view.model, each) for each in seen], "or", 8)
        alt = f"A map over {across.word} and {up.word}. The agent {words}."
        plot.show(view, "atlas", figure, alt, go, spare=3)
        entries = (f"<b>{letter}:</b>&nbsp;{name}" for letter, name in key.items())
        st.html(f'<p class="note key">{"&ensp; ".join(entries)}</p>')
    solution, outlook = setting.solution, optimal_outlook(setting)
    with right:
        scene = Scene(solution.values, actions=solution.best, route=outlook.route)
        alt = "Values, best actions and the likeliest route at the dot."
        plot.show(view, "here", view.draw(scene), alt, spare=3.8)
        value = "Start value", fixed(setting.start_value)
        st.html(
            figures([value, *risk(world, outlook), ("Mean steps", fixed(outlook.mean_steps, 1))])
        )
    say(
        view,
        f"At the dot ({setting.describe(across.name, up.name)}) the agent <b>{doing(setting)}</b>.",
        "Click the map to go anywhere.",
        secret=False,
    )
    view.mention(settings=f"{len(regions.x) * len(regions.y):,}")


if __name__ == "__main__":
    show(lesson)
