"""Q-learning: acting well without being told the rules."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from mdp_core import listings, simulate
from mdp_core.arrays import Ints
from mdp_core.policies import marks
from mdp_plots.curves import SMOOTHING, rewards_chart, updates_chart
from mdp_plots.names import action_name, state_name
from mdp_plots.numbers import count, fixed
from mdp_plots.scene import Figure, Scene, scale_of
from mdp_ui.experiments import crowds, learning, sarsa_comparison
from mdp_ui.experiments.crowds import WALKERS
from mdp_ui.experiments.episode_outcomes import traffic_of
from mdp_ui.experiments.learning import Checkpoint, TrainingOptions
from mdp_ui.layout import router
from mdp_ui.stage import controls, crowd, pickers
from mdp_ui.stage.hidden_answer import question_only
from mdp_ui.stage.lesson import Code, Lesson, Question
from mdp_ui.stage.parts import Parts, split
from mdp_ui.stage.pictures import Frame, Wanted, film, film_position, picture, side_by_side
from mdp_ui.stage.piles import Pile, by_key
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.arithmetic import shown_q, target, written_backup
from mdp_ui.text.markup import span, table, value_text
from mdp_ui.text.sums import Pen, Written, working
from mdp_ui.text.terms import DEFINITIONS
from mdp_ui.worlds.setting import Setting
from mdp_ui.worlds.world import Parameter

ALPHA = Parameter("alpha", "Step size α", 0.2, 0.01, 1.0, 0.01, DEFINITIONS["step size"])
EPSILON = Parameter("epsilon", "Exploration ε", 0.5, 0.0, 1.0, 0.05, DEFINITIONS["exploration"])
EPISODES = Parameter("episodes", "Episodes", 3000, 100, 10_000, 100)
MOST_SAMPLES, RECENT = 1000, 20
AVERAGE = "Average many runs"

lesson = Lesson(
    __file__,
    tries={
        "Never explore": {
            "world": "cliff",
            "step": "training",
            "epsilon": 0,
            "anywhere": False,
            "episode": 3000,
        },
        "See where it has been": {
            "step": "training",
            "beside": "visits",
            "anywhere": False,
            "episode": 3000,
        },
        "Let both stop exploring": {"step": "sarsa", "epsilon": 0},
        "Believe only the last sample": {"alpha": 1, "samples": 50},
    },
    question=Question(
        "A learner always takes the action that it currently thinks best. Will it find the best "
        "policy?",
        ["Yes, given enough episodes", "Not necessarily"],
        right=1,
        why=(
            "An action that looks poor is never tried again, so a wrong estimate of it is never "
            "corrected."
        ),
    ),
)


def update_table(view: View, pair: int, alpha: float, updates: learning.Updates) -> str:
    model, gamma, values = view.model, view.gamma, view.setting.solution.values
    outcome, seen, (old, new) = updates.outcomes[-1], updates.targets[-1], updates.estimates[-2:]
    landing, exact = model.next_state[outcome], shown_q(model, gamma, values)[pair]

    def one_outcome(pen: Pen) -> Written:
        return target(pen, model.reward[outcome], gamma, pen.found(values[landing], "value"))

    def nudge(pen: Pen) -> Written:
        return pen.found(old) + pen.given(alpha) * (pen.found(seen) - pen.found(old)).whole

    planning = written_backup(model, gamma, values, pair, exact)
    sees = f"<b>Learning</b> sees one: {state_name(model, landing, 14)}"
    rows = [
        ("<b>Planning</b> averages every outcome", planning, value_text(exact)),
        (sees, working(one_outcome, seen), fixed(seen)),
        ("and moves part of the way", working(nudge, new), value_text(new)),
    ]
    return table(("Method", "Arithmetic", "Result"), rows, "llr")


@lesson.step("One update", ["gamma"])
def update(view: View) -> Parts:
    model, samples = view.model, view.address.number("samples", 1, 1, MOST_SAMPLES)
    alpha = view.dial(ALPHA)
    pair = pickers.example_pair(view, has_picture=False)
    view.add(
        controls.setter(view, "Sample again", samples=min(samples + 1, MOST_SAMPLES)),
        controls.setter(view, "50 more", samples=min(samples + 50, MOST_SAMPLES)),
        controls.setter(view, "Forget", samples=None),
    )
    if samples < 100:
        label, more = ("Sample again", 1) if samples < 3 else ("50 more", 50)
        view.then(label, samples=samples + more)
    updates = learning.updates(view.setting, pair, samples, alpha, view.seed)
    exact = shown_q(model, view.gamma, view.setting.solution.values)[pair]
    figure = updates_chart(updates.targets, updates.estimates, updates.possible, exact)
    alt = "The estimate after each sample, wandering around the exact backup."
    sums = update_table(view, pair, alpha, updates)
    recent_error = float(np.abs(np.subtract(updates.estimates[-RECENT:], exact)).mean())
    sentence = say(
        view,
        f"After {count(samples, 'sample')} of <b>{action_name(model, pair)}</b> at "
        f"<b>{state_name(model, model.pair_state[pair])}</b>, the estimate is "
        f"{value_text(updates.estimates[-1])}.",
        f"The exact backup, which needs the probabilities, gives {value_text(exact)}.",
        f"Over the last {RECENT} samples it was off by {fixed(recent_error)} on average."
        if samples > RECENT
        else "",
    )
    return [split([picture(figure, alt)], [sums], look="sums"), sentence]


def caption(setting: Setting, options: TrainingOptions, now: Checkpoint) -> str:
    if now.episodes == 0:
        return "The learner knows nothing yet: every Q is 0. Press play."
    best = value_text(setting.start_value)
    if now.worth is None:
        worth = f"The learned policy ends too slowly to be valued. The best is worth {best}."
    else:
        worth = (
            f"From the start, the learned policy is worth {value_text(now.worth)}, and the best "
            f"{best}."
        )
    if options.epsilon == 0 and now.untried:
        return (
            f"{worth} With no exploring, it never tries an action while another looks "
            "better. Where it has been, it has left "
            f"<b>{count(now.untried, 'action')}</b> untried."
        )
    visits = count(int(now.visits[now.furthest]), "visit")
    return (
        f"{worth} The value furthest from V* is at <b>{state_name(setting.model, now.furthest)}"
        f"</b>: off by {fixed(now.error)}, after <b>{visits}</b>."
    )


def frames(view: View, options: TrainingOptions, beside: str, wanted: Wanted) -> list[Frame]:
    best, focus = view.setting.solution, view.state()
    scale = scale_of(best.values)
    optimal = view.draw(Scene(best.values, scale=scale, actions=best.best, focus=focus))

    def frame(now: Checkpoint) -> Frame:
        actions = marks(view.model, now.policy)
        learned = view.draw(Scene(now.values, scale=scale, actions=actions, focus=focus))
        visits = Scene(now.visits, quantity="visits", focus=focus)
        return Frame(
            f"{count(now.episodes, 'episode')} · α {fixed(options.step_size(now.episodes), 2)}",
            [learned, optimal if beside == "optimal" else view.draw(visits)],
            caption(view.setting, options, now),
            headings=["Learned", beside.capitalize()],
        )

    after = tuple(episodes for _, episodes in wanted)
    return list(map(frame, learning.training(view.setting, options, after)))


@lesson.step(
    "Training",
    ["gamma"],
    Code(
        [listings.q_learning], 'q_learning(dice, 1, "in", 20_000, alpha=0.1, epsilon=0.5, seed=1)'
    ),
)
def training(view: View) -> Parts:
    epsilon, alpha = view.dial(EPSILON), view.dial(replace(ALPHA, label="First step size α"))
    episodes = view.dial(EPISODES, is_in_view=False)
    beside = controls.choice(
        view, "Compare with", "beside", {"optimal": "Beside V*", "visits": "Beside visits"}
    )
    anywhere = controls.toggle(view, "Start anywhere", "anywhere", True)
    moments = learning.moments(view.setting, episodes)
    stops = {after: f"Train for {after:,}" for after in [*moments[6::6], episodes]}
    position = film_position(
        view, "episode", lambda at: sorted({min(at, episodes), *moments}), stops
    )
    options = TrainingOptions(episodes, alpha, epsilon, view.seed, anywhere)
    alts = ["The learned values and actions.", "What they are compared with."]
    return [film(position, partial(frames, view, options, beside), alts, view.pick_state)]


def route_words(learned: sarsa_comparison.Learned, runs: int) -> str:
    if not learned.arrives:
        return "has no greedy route to the goal"
    share = f" in {learned.runs_on_route} of {runs} runs" if runs > 1 else ""
    return f"takes {count(len(learned.route), 'move')}{share}"


def exploring_board(view: View, greedy: Ints, epsilon: float, has_crowd: bool) -> Figure:
    """Where a learned policy leads those who explore as its learner did."""
    model, longest = view.model, sarsa_comparison.LONGEST_EPISODE
    policy = sarsa_comparison.exploring(model, greedy, epsilon)
    compact = view.presenting  # A slide has no room for small print.
    scene = Scene(actions=marks(model, greedy), traffic=traffic_of(model, policy), compact=compact)
    if not has_crowd:
        return view.draw(scene)
    played = simulate(model, 1, policy, WALKERS, crowd.luck(view), longest, record=True)
    is_fall = model.reward == model.reward.min()
    walks = [crowds.until(walk, is_fall) for walk in played.outcomes]
    rows: dict[Hashable, Pile] = {
        False: Pile(["Never falls"], "prize"),
        True: Pile(["Falls"], "danger"),
    }
    piles = by_key(("Walk", f"Of {WALKERS} walkers"), rows, [is_fall[w[-1]] for w in walks])
    return crowd.over_piles(view, scene, walks, piles)


@lesson.step(
    "SARSA",
    [],
    Code([listings.sarsa], 'sarsa(dice, 1, "in", 20_000, alpha=0.01, epsilon=0.1, seed=1)'),
)
def sarsa(view: View) -> Parts:
    epsilon = view.dial(replace(EPSILON, default=0.1, high=0.5, step=0.01, typed=(0, 1)))
    alpha = view.dial(replace(ALPHA, default=0.5))
    if view.asks("Which learner finds the shorter route? Which earns more while it learns?"):
        return question_only(view)
    averages = controls.toggle(view, AVERAGE, "runs")
    if not averages:
        view.then(AVERAGE, runs=True)
    runs = sarsa_comparison.MOST_RUNS if averages and not view.takes_a_draft() else 1
    found = sarsa_comparison.compare(view.setting, alpha, epsilon, view.seed, runs)
    both = found.q_learning, found.sarsa
    if not averages:
        crowd.add_buttons(view)
    boards = [exploring_board(view, each.policy, epsilon, not averages) for each in both]
    headings = [
        "Q-learning: target = r + γ <mark>max<sub>a′</sub> Q(s′, a′)</mark>",
        "SARSA: target = r + γ <mark>Q(s′, a′)</mark>",
    ]
    greedy, careful = (span("reward", f"<b>{fixed(each.late_reward, 1)}</b>") for each in both)
    trained = "one run" if found.runs == 1 else "each run"
    sentence = say(
        view,
        f"Acting greedily after {trained}, Q-learning {route_words(found.q_learning, found.runs)}, "
        f"and SARSA {route_words(found.sarsa, found.runs)}.",
        f"In their last {sarsa_comparison.LATE} episodes of training, Q-learning averages {greedy} "
        f"an episode and SARSA {careful}.",
    )
    view.mention(
        episodes=str(sarsa_comparison.EPISODES), longest=str(sarsa_comparison.LONGEST_EPISODE)
    )
    view.mention(runs=str(sarsa_comparison.MOST_RUNS), window=str(SMOOTHING))
    learned = side_by_side(boards, headings, headed=True)
    if not averages:
        return [learned, sentence]
    rewards = picture(
        rewards_chart(found.q_learning.rewards, found.sarsa.rewards, found.runs),
        f"Each learner's reward per episode, over {count(found.runs, 'run')}.",
    )
    return [learned, replace(rewards, look="last-on-phone"), sentence]


@lesson.step("The whole course", [])
def summary(view: View) -> Parts:
    methods = [
        ("What a policy is worth", "Policy evaluation", "Monte Carlo"),
        ("The best policy", "Value or policy iteration", "Q-learning"),
    ]
    uses = [
        ("Robots", "position and speed", "motor commands", "progress, less energy"),
        ("Inventory", "stock on hand", "how much to order", "sales, less storage"),
        ("Recommendation", "a person's history", "what to show next", "their satisfaction"),
        ("Language models", "the text so far", "the next token", "a score for the answer"),
    ]
    sentence = say(
        view,
        "One idea runs through it all: <b>value now = reward + γ × value next</b>, averaged over "
        "luck and maximised over choice.",
    )
    return [
        table(("To find", "If you know the rules", "If you can only try"), methods),
        table(("Used in", "State", "Action", "Reward"), uses),
        sentence,
    ]


if __name__ == "__main__":
    router.run_from_page()
