"""Returns, the discount, and why an answer has to be a policy."""

import math
from dataclasses import replace

import numpy as np

from mdp_core import listings, returns
from mdp_core.simulation import discounted_return
from mdp_plots.curves import returns_chart, weighing_chart
from mdp_plots.names import listed
from mdp_plots.numbers import at_most, count, fixed, percent, short
from mdp_plots.scene import Scene
from mdp_ui.experiments import crowds, plans, sampling
from mdp_ui.experiments.episode_outcomes import optimal_outcomes
from mdp_ui.layout import router
from mdp_ui.stage import controls, crowd, piles
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Parts
from mdp_ui.stage.pictures import side_by_side
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import target, written_return
from mdp_ui.text.markup import plain, table, value_text
from mdp_ui.text.sums import working

lesson = Lesson(
    __file__,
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


def backwards_table(route: returns.Route, gamma: float) -> str:
    onward = route.returns_from_each_step(gamma)

    def row(t: int) -> tuple[int, str, str]:
        reward, later = route.rewards[t], onward[t + 1]
        written = working(lambda pen: target(pen, reward, gamma, pen.found(later)), onward[t])
        return t, written, fixed(onward[t])

    rows = map(row, reversed(range(len(route.rewards))))
    return table(("t", "reward + γ × the return after it", "Return from t"), rows, "llr")


@lesson.step(
    "One route", ["gamma"], Code([listings.discounted_return], "discounted_return([0, 0, 10], 0.9)")
)
def route(view: View) -> Parts:
    routes, gamma = plans.contrasting_routes(view.setting.but(gamma=0)), view.gamma
    labels = {number: plain(each.title) for number, each in enumerate(routes, 1)}
    chosen = routes[controls.choice(view, "Route", "route", labels) - 1]
    is_hidden = view.asks("What does this route return, if all goes as drawn?", chosen.title)
    bars = weighing_chart(chosen.rewards, gamma, with_products=not is_hidden)
    figures = [view.draw(Scene(route=chosen.outcomes)) | {"isMinor": True}, bars]
    headings = [f"The route: {chosen.title}", "Each reward × its weight"]

    total = value_text(discounted_return(chosen.rewards, gamma))
    if paying := np.flatnonzero(chosen.rewards).tolist():
        total = f"{written_return(chosen.rewards, gamma, paying)} = {total}"
    steps = count(len(chosen.rewards), "step")
    view.below.append(backwards_table(chosen, gamma))
    return [
        side_by_side(figures, headings, headed=True),
        say(view, f"If all goes as drawn, this route of {steps} returns G = {total}."),
    ]


@lesson.step("Near or far", ["gamma"])
def compare(view: View) -> Parts:
    gamma, largest = view.gamma, view.model.reward_bound
    first, second, *_ = plans.contrasting_routes(view.setting.but(gamma=0))
    crossings, lead = returns.crossings(first, second), returns.lead(first, second, gamma)
    if view.asks(f"Which route returns more at γ = {short(gamma)}? At which γ would that change?"):
        titles = [f"{each.title} ({count(len(each.rewards), 'step')})" for each in (first, second)]
        both = [view.draw(Scene(route=each.outcomes)) for each in (first, second)]
        return [side_by_side(both, titles, headed=True), say(view)]
    if below := [at for at in crossings if at < gamma]:
        view.then("Lower γ past the flip", gamma=math.floor(100 * below[-1] - 1e-6) / 100)
    winner, loser = (second, first) if lead < 0 else (first, second)
    figures = [
        view.draw(Scene(route=winner.outcomes)),
        returns_chart(first, second, gamma, crossings),
    ]
    headings = [f"The winner: {winner.title}" if lead else "A tie", "Both returns, at every γ"]

    more, less = (value_text(float(each.returns(gamma))) for each in (winner, loser))
    sentence = say(
        view,
        f"At γ = {short(gamma)}, <b>“{winner.title}” wins</b>: it returns {more}, against {less} "
        f"for “{loser.title}”."
        if lead
        else f"At γ = {short(gamma)} both routes return {more}.",
        f"The curves cross at γ = <b>{listed(list(map(fixed, crossings)))}</b>."
        if crossings
        else "Between 0 and 1, neither overtakes the other.",
    )
    if gamma < 1:
        bound = at_most(largest / (1 - gamma), 4)
        quotient = f"{short(largest)} / (1 − {short(gamma)})"
        view.mention(bound=f"Here that is {quotient}, so no return is larger in size than {bound}.")
    else:
        view.mention(
            bound="At your γ of 1 there is no such bound, and a route that never ends may be worth "
            "infinitely much."
        )
    return [side_by_side(figures, headings, headed=True), sentence]


@lesson.step("Plan or policy")
def policy(view: View) -> Parts:
    setting, model, best = view.setting, view.model, view.setting.solution
    plan, episodes = plans.fixed_plan(setting), optimal_outcomes(setting)
    headings = [
        f"A plan: a fixed list of {count(len(plan.actions), 'move')}",
        "A policy: an action for every state",
    ]
    planned, reacting = Scene(route=plan.route), Scene(actions=best.best, focus=view.state())
    if view.asks("How often does this list of moves go exactly as planned?"):
        both = [view.draw(planned), view.draw(reacting)]
        return [side_by_side(both, headings, view.pick_state, headed=True), say(view)]

    crowd.add_buttons(view)
    blind = crowds.follow_plan(model, plan.actions, crowd.luck(view))
    seeing = sampling.play(setting, best.policy, crowd.luck(view)).outcomes
    both = [
        crowd.over_piles(view, scene, walks, piles.by_ending(setting, walks, chances, unfinished))
        for scene, walks, chances, unfinished in (
            (planned, blind, plan.chances, "Out of moves"),
            (replace(reacting, traffic=episodes.traffic), seeing, episodes.chances, "Still going"),
        )
    ]
    if plan.aim is None:
        outcome = "Then it runs out. The policy has an answer wherever the agent is, for ever."
    else:
        outcome = (
            f"By its last move it has reached {view.world.ending_words(model, plan.aim)} in "
            f"<b>{percent(plan.chances[plan.aim])}</b> of episodes. The policy, which reacts for "
            f"as long as it takes, gets there in <b>{percent(episodes.chances[plan.aim])}</b>."
        )
    often = f"The plan goes exactly as planned <b>{percent(plan.as_planned)}</b> of the time."
    return [side_by_side(both, headings, view.pick_state, headed=True), say(view, often, outcome)]


if __name__ == "__main__":
    router.run_from_page()
