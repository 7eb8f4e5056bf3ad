"""How the rewards, the risk and the discount shape the best behaviour."""

import math
from dataclasses import replace

from mdp_core import MDP, listings
from mdp_core.policies import marks
from mdp_plots.curves import sweep_chart
from mdp_plots.names import action_name, listed, state_name
from mdp_plots.numbers import count, fixed, percent, short
from mdp_plots.scene import Figure, Scene, scale_of
from mdp_ui.experiments import sampling, sweep_1d
from mdp_ui.experiments.episode_outcomes import EpisodeOutcomes, optimal_behaviour, optimal_outcomes
from mdp_ui.experiments.scenarios import Transfer, simulate_best, transfer
from mdp_ui.experiments.sweep_2d import region_map
from mdp_ui.layout import router
from mdp_ui.stage import controls, crowd, piles
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Box, Html, Parts, split
from mdp_ui.stage.pictures import picture, side_by_side
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.markup import figures, span, table, value_text
from mdp_ui.worlds.catalogue import DIAL_NAMES
from mdp_ui.worlds.drawing import draw
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter, World

ZOOMS = {1: "All", 10: "×10", 100: "×100"}

lesson = Lesson(
    __file__,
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


def risk(world: World, episodes: EpisodeOutcomes) -> list[tuple[str, str]]:
    """The chance of the ending to be feared, if the world has one."""
    hazard = world.hazard
    return [(hazard.label, percent(episodes.chances[hazard.ending]))] if hazard else []


def swept_dials(world: World) -> list[Parameter]:
    """The discount, and next the dial that matters most to a planner."""
    gamma, *others = (dial for dial in world.dials if dial.swept)
    return [gamma, *sorted(others, key=lambda dial: dial.name != world.wrong_guess[0])]


def doing(setting: Setting) -> str:
    return setting.world.behaviour_words(setting.model, optimal_behaviour(setting))


def best_policy(view: View) -> Parts:
    solution, episodes = view.setting.solution, optimal_outcomes(view.setting)
    scene = Scene(solution.values, actions=solution.best, traffic=episodes.traffic)
    value, steps = fixed(view.setting.start_value), fixed(episodes.mean_steps, 1)
    return [
        picture(view.draw(scene), "Values, best actions and where the agent goes."),
        figures([("Start value", value), *risk(view.world, episodes), ("Mean steps", steps)]),
    ]


@lesson.step("One agent", DIAL_NAMES)
def one(view: View) -> Parts:
    sentence = f"At {view.setting.describe()}, the agent <b>{doing(view.setting)}</b>."
    return [*best_policy(view), say(view, sentence)]


def flips_in_words(changes: sweep_1d.Changes, word: str) -> str:
    digits = min(changes.digits, 3)
    places = listed(list(dict.fromkeys(f"{at:.{digits}f}" for at in changes.flips)))
    if changes.has_more_flips:
        return f"The behaviour flips many times, first near {word} <b>{places}</b>."
    if changes.flips:
        special = (f" Exactly {short(end)} is a special case." for end in changes.special)
        return f"The behaviour flips at {word} <b>{places}</b>.{''.join(special)}"
    if changes.special:
        ends = listed([short(end) for end in changes.special])
        return f"It behaves alike at every setting that was tried but {word} <b>{ends}</b>."
    return "It behaves alike at every setting that was tried."


def switches(model: MDP, change: sweep_1d.Change) -> str:
    def switch(state: int) -> str:
        old, new = (action_name(model, each[state], 16) for each in (change.before, change.after))
        return f"{state_name(model, state, 16)} from {old} to {new}"

    return listed(list(map(switch, change.states)), most=3)


def latest_change(model: MDP, changes: sweep_1d.Changes, passed: int) -> str:
    change = changes.of_policy[passed - 1]
    return f"The policy last changed at {change.at:.{changes.digits}f}: {switches(model, change)}."


def changes_table(model: MDP, changes: sweep_1d.Changes, word: str, passed: int) -> str:
    rows = [(f"{each.at:.{changes.digits}f}", switches(model, each)) for each in changes.of_policy]
    title = f"The policy has {count(len(rows), 'change')}"
    if not changes.is_complete:
        title = "The policy changes too often to list"
    return table((f"At {word}", title), rows, marked=[passed - 1])


def zoomed(view: View, dial: Parameter) -> Parameter:
    """The window stays put while the dial moves within it."""
    zoom, now = controls.choice(view, "Zoom", "zoom", ZOOMS), view.setting.dials[dial.name]
    centre = view.address.number(f"around{zoom}", float(now), dial.low, dial.high)
    window = sweep_1d.window(dial, zoom, centre)
    if not window.low <= now <= window.high:
        centre, window = now, sweep_1d.window(dial, zoom, now)
    view.address.put(**{f"around{each}": centre if each == zoom > 1 else None for each in ZOOMS})
    return window


def change_buttons(view: View, dial: Parameter, changes: sweep_1d.Changes, now: float) -> None:
    low, high = dial.limits
    stops = [min(max(stop, low), high) for stop in changes.stops]
    earlier = max((stop for stop in stops if stop < now), default=None)
    later = min((stop for stop in stops[1:] if stop > now), default=None)
    for label, stop in (("Previous", earlier), ("Next change", later)):
        button = controls.setter(view, label, **{dial.name: stop})
        view.add(replace(button, is_disabled=stop is None))


@lesson.step(
    "Where it flips",
    [],
    Code([listings.find_flip], "find_flip(lambda g: 4 / (1 - g * 2 / 3) > 10, 0, 1)"),
)
def drag(view: View) -> Parts:
    setting, model, world = view.setting, view.model, view.world
    labels = {dial.name: dial.label for dial in swept_dials(world)}
    name = controls.choice(view, "Dial", "dial", labels, list(labels)[1], form="menu")
    usual = world.dial(name)
    dial = zoomed(view, usual.reaching(setting.dials[name]))
    # Only a zoom changes the slider. One that stretched would shrink again in mid-drag.
    now = view.dial(usual if dial.step == usual.step else dial)
    # They don't depend on this dial, but each change of another has to find them anew.
    is_draft = bool(view.visit.turning - {name}) and view.takes_a_draft()
    changes = sweep_1d.changes(setting, name, is_draft)
    passed = sum(change.at < now for change in changes.of_policy)
    is_hidden = view.asks(f"At what {dial.word} will the agent behave differently?", name)
    if not is_hidden:
        change_buttons(view, dial, changes, now)
    scene, value = Scene(), math.nan
    if setting.has_answer:
        latest = changes.of_policy[passed - 1].states if passed else []
        best, traffic = setting.solution, optimal_outcomes(setting).traffic
        scene = Scene(best.values, actions=best.best, traffic=traffic, selected=latest)
        value = setting.start_value
    if is_hidden:
        return question_only(view, scene)
    if later := [at for at in changes.flips if now <= at < usual.high]:
        past = math.ceil(later[0] / usual.step + 0.01) * usual.step
        view.then("To the next flip", None, **{name: min(past, usual.high)})
    curve = sweep_1d.value_curve(setting, name, dial.low, dial.high)
    places = [change.at for change in changes.of_policy]
    chart = sweep_chart(curve.points, curve.starts, places, changes.flips, dial.word)
    chart |= {"marker": [now, value]}
    headings = [f"At {setting.describe(name)}", f"The start's value, by {dial.word}"]
    both = side_by_side([view.draw(scene), chart], headings, headed=True)
    sentence = say(
        view,
        f"At {setting.describe(name)} the agent <b>{doing(setting)}</b>.",
        flips_in_words(changes, dial.word),
        latest_change(model, changes, passed) if passed else "",
    )
    if view.presenting:
        return [both, sentence]
    listing = Html(changes_table(model, changes, dial.word, passed), look="last-on-phone")
    return [both, sentence, listing]


def simulated(scenario: Setting, seed: int) -> str:
    found = simulate_best(scenario, seed)
    value = " ± ".join(map(fixed, found.value)) if found.value else "no estimate"
    lines = [f"simulated: {span('term', value)}"]
    if found.hazard:
        lines.append(f"and {100 * found.hazard[0]:.2f}–{100 * found.hazard[1]:.2f}%")
    if found.cut_off:
        lines.append(f"{found.cut_off:,} cut off at step {found.longest}")
    return f"<small>{'<br>'.join(lines)}</small>"


def character(view: View, title: str, case: Setting, scale: float, is_checked: bool) -> Parts:
    if not case.has_answer:
        return ['<p class="facts">No finite values at these settings.</p>']
    solution, episodes = case.solution, optimal_outcomes(case)
    scene = Scene(
        solution.values, scale=scale, actions=solution.best, traffic=episodes.traffic, compact=True
    )
    alt = f"{title}: the agent {doing(case)}."
    facts = [f"Value {value_text(case.start_value)}"]
    facts += [f"{label}: <b>{chance}</b>" for label, chance in risk(case.world, episodes)]
    checked = simulated(case, view.seed) if is_checked else ""
    return [
        picture(draw(case, scene), alt),
        f'<p class="facts">{"&ensp;".join(span("term", fact) for fact in facts)}{checked}</p>',
    ]


@lesson.step("Characters", DIAL_NAMES)
def scenarios(view: View) -> Parts:
    setting, world = view.setting, view.world
    characters = [
        f"{title.lower()} ({Setting.default(world).but(**changes).describe(*changes)})"
        for title, changes in world.scenarios.items()
    ]
    if view.asks(f"How does the agent act in each case: {listed(characters)}?"):
        return question_only(view)
    is_checked = controls.toggle(view, "Check by simulation", "check")
    usual = Setting.default(world)
    cases = {"Yours": setting} | {
        title: usual.but(**changes) for title, changes in world.scenarios.items()
    }
    varied = [name for name in usual.dials if len({c.dials[name] for c in cases.values()}) > 1]
    scale = max(scale_of(each.solution.values) for each in cases.values() if each.has_answer)
    columns = []
    for title, case in cases.items():
        dials = ", ".join(span("term", case.describe(name)) for name in varied)
        heading = f'<p class="facts"><b>{title}</b> <small>{dials}</small></p>'
        parts = character(view, title, case, scale, is_checked)
        columns.append(Box([heading, *parts], look="scenario"))
    sentence = say(
        view,
        f"At your own settings ({setting.describe()}) the agent <b>{doing(setting)}</b>.",
        f"Start value: {value_text(setting.start_value)}.",
        *(f"{label}: <b>{chance}</b>." for label, chance in risk(world, optimal_outcomes(setting))),
    )
    view.mention(episodes=f"{sampling.EPISODES:,}")
    return [Box(columns, look="scenarios"), sentence]


def two_crowds(view: View, *plans: Transfer) -> list[Figure]:
    """They pile up by ending or, where there is no choice of endings, by return."""
    played = [sampling.play(view.setting, plan.policy, crowd.luck(view)) for plan in plans]
    reach = [*(each for one in played for each in one.returns), *(plan.value for plan in plans)]
    drawn = []
    for (policy, value, episodes, _), walked in zip(plans, played, strict=True):
        if len(episodes.chances) > 1:
            piled = piles.by_ending(view.setting, walked.outcomes, episodes.chances)
        else:
            piled = piles.by_return(walked.returns, value, reach)
        actions = marks(view.model, policy)
        scene = Scene(actions=actions, traffic=episodes.traffic, focus=view.state())
        drawn.append(crowd.over_piles(view, scene, walked.outcomes, piled))
    return drawn


@lesson.step("The wrong plan", ["gamma"])
def wrong_plan(view: View) -> Parts:
    setting, model, world = view.setting, view.model, view.world
    name, guess = world.wrong_guess
    dial = world.dial(name)
    label = f"Planned {dial.word}"
    assumed = view.dial(replace(dial, name="assumed", label=label, default=float(guess)))
    view.dial(dial)
    plan = transfer(setting.but(**{name: assumed}), setting)
    question = f"This policy was planned for {dial.word} {short(assumed)}. How does it fare here?"
    if view.asks(question):
        return question_only(view, Scene(actions=marks(model, plan.policy), focus=view.state()))
    crowd.add_buttons(view)
    true = setting.describe(name)
    headings = [f"Planned for {dial.word} {short(assumed)}", f"Planned for the true {true}"]
    best = Transfer(setting.solution.policy, setting.start_value, optimal_outcomes(setting), True)
    crowds = two_crowds(view, plan, best)
    both = side_by_side(crowds, headings, view.pick_state, headed=True)
    worth, optimum = plan.value, value_text(setting.start_value)
    if plan.is_as_good:
        as_good = f"From the start this policy does as well as any, at {optimum}."
        return [both, say(view, as_good, "Try other settings.")]
    risks = zip(risk(world, plan.episodes), risk(world, best.episodes), strict=True)
    sentence = say(
        view,
        f"With the true {true}, the policy made for {short(assumed)} is worth {value_text(worth)}, "
        f"against the best policy's {optimum}.",
        *(f"{label}: <b>{chance}</b> against {other}." for (label, chance), (_, other) in risks),
    )
    return [both, sentence]


@lesson.step("The map", [])
def atlas(view: View) -> Parts:
    setting, world = view.setting, view.world
    dials = swept_dials(world)
    pairs = {f"{a.name}-{b.name}": (a, b) for i, a in enumerate(dials) for b in dials[i + 1 :]}
    labels = {key: f"{a.word} and {b.word}" for key, (a, b) in pairs.items()}
    across, up = pairs[controls.choice(view, "Map of", "axes", labels, form="menu")]
    view.dial(across)
    view.dial(up)
    # The map doesn't depend on its own two dials, but each change of another needs a new one.
    is_draft = bool(view.visit.turning - {across.name, up.name}) and view.takes_a_draft()
    figure, key, letters, regions = region_map(setting, across, up, is_draft)

    def go(point: list[float]) -> None:
        view.address.put(**{across.name: float(point[0]), up.name: float(point[1])})

    seen = dict.fromkeys(each for row in regions.behaviours for each in row)
    words = listed([world.behaviour_words(view.model, each) for each in seen], "or", 8)
    alt = f"A map over {across.word} and {up.word}. The agent {words}."
    entries = "&ensp; ".join(f"<b>{letter}</b>&nbsp;{name}" for letter, name in key.items())
    left: Parts = [picture(figure, alt, go), f'<p class="note key">{entries}</p>']
    letter = letters.get(optimal_behaviour(setting))
    sentence = say(
        view,
        f"At the dot ({setting.describe(across.name, up.name)}) the agent <b>{doing(setting)}</b>.",
        f"That is region <b>{letter}</b>." if letter else "",
        "Click the map to go anywhere.",
    )
    view.mention(settings=f"{len(regions.x) * len(regions.y):,}")
    return [split(left, best_policy(view), (6, 5)), sentence]


if __name__ == "__main__":
    router.run_from_page()
