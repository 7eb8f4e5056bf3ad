"""The dice game: the smallest MDP with a real decision in it."""

import numpy as np

from mdp_core import evaluate_policy
from mdp_core.policies import marks
from mdp_plots import charts
from mdp_plots.colours import INK, MUTED, RIVAL, VALUE
from mdp_plots.names import listed
from mdp_plots.numbers import fixed, short
from mdp_plots.scene import Scene
from mdp_ui.experiments import sampling
from mdp_ui.experiments.dice import Dice
from mdp_ui.layout import router
from mdp_ui.stage import controls, game
from mdp_ui.stage.die import die
from mdp_ui.stage.hidden_answer import question_only, rules
from mdp_ui.stage.lesson import Lesson, Question
from mdp_ui.stage.parts import Parts, split
from mdp_ui.stage.pictures import picture
from mdp_ui.stage.sentences import say
from mdp_ui.stage.view import View
from mdp_ui.text.markup import plain, span, table, value_text
from mdp_ui.text.sums import working
from mdp_ui.worlds.catalogue import DIAL_NAMES

VERDICTS = {"stay": "Staying is better.", "quit": "Quitting is better.", "tie": "It is a tie."}
GUESSES = {"stay": "Always stay", "quit": "Always quit", "mix": "Stay a few rounds, then quit"}
#: The name under which the browser keeps the reader's guess.
GUESS = "dice guess"

lesson = Lesson(
    __file__,
    tries={
        "Find the exact tie": {"step": "flips", "gamma": 0.9},
        "Make quitting better": {"step": "mix", "quit_pays": 15},
        "Play with a friendly die": {"step": "answer", "end_chance": 0.1},
    },
    question=Question(
        "Suppose that staying is best in round 1, and you then survive five rolls in a row. What "
        "is best now?",
        ["Quit, since your luck must run out", "Stay", "Toss a coin"],
        right=1,
        why=(
            "You are in the same state as in round 1, with the same chances ahead, so the same "
            "action is best."
        ),
    ),
)


def latest_roll(view: View) -> str:
    """A face that fits the last move. Only a whole number of sixths can be rolled on a die."""
    model, dice, playing = view.model, Dice.of(view.setting), game.current_game(view)
    if not dice.ending_faces:
        return ""
    faces = listed([str(face + 1) for face in range(dice.ending_faces)], "or")
    moves = [model.action_of(pair) for pair in model.outcome_pair[playing.outcomes]]
    face = dice.face(playing.has_ended(model), playing.dice()) if moves[-1:] == ["stay"] else None
    cube = die(face, playing.moves_made % 2 == 1)
    return f'<p class="die">{cube}After you stay, a roll of {faces} ends the game.</p>'


@lesson.step("Play")
def play(view: View) -> Parts:
    question = "Before you go on: which earns most on average?"
    guess = None if view.presenting else controls.prediction(view, question, GUESSES, GUESS)
    return [*game.play(view, rules(view), show_best=False, prop=latest_roll(view)), guess]


def fraction(above: str, below: str) -> str:
    spoken = plain(f"{above} divided by ({below})")
    return (
        f'<span class="fraction" role="img" aria-label="{spoken}">'
        f"<span>{above}</span><span>{below}</span></span>"
    )


def derivation(dice: Dice) -> str:
    """The equation for the value of always staying, and its solution."""
    paid, value = span("reward", short(dice.stay_pays)), span("value", "<i>V</i>")
    chance = span("probability", short(dice.go_on))
    in_symbols = fraction(paid, f"1 − <i>γ</i> × {chance}")
    in_numbers = fraction(paid, f"1 − {short(dice.gamma)} × {chance}")
    return (
        f"<p>You are paid for this round. With chance {short(dice.go_on)} you are then back at the "
        "table, one step later, which counts for γ:</p>"
        f'<p class="equation">{value} = {paid} + <i>γ</i> × {chance} × {value}</p>'
        "<p>Gather the two <i>V</i> on one side, and divide:</p>"
        f'<p class="equation">{value} = {in_symbols} = {in_numbers}</p>'
    )


@lesson.step("The first equation")
def answer(view: View) -> Parts:
    dice = Dice.of(view.setting)
    if view.asks("What is always staying worth? Is that more than quitting?"):
        return question_only(view)
    staying = view.world.policies["always_stay"].of(view.model)
    values = evaluate_policy(view.model, view.gamma, staying)
    figure = view.draw(Scene(values, actions=marks(view.model, staying)))
    check, panel = sampling.estimate(view.setting, staying, view.seed), [derivation(dice)]
    if check.is_sound:
        panel.append(
            f'<p class="muted">As a check, {sampling.EPISODES:,} games average '
            f"{fixed(check.running.mean[-1], 2)} ± {check.running.margin[-1]:.2f}.</p>"
        )
    guess = GUESSES.get(view.visit.work.note(GUESS, ""))
    sentence = say(
        view,
        f"Always staying is worth {value_text(dice.stay)}, and quitting "
        f"{value_text(dice.quit_pays)}. <b>{VERDICTS[dice.better]}</b>",
        f"You said: {guess.lower()}." if guess else "",
    )
    alt = "The game, with the value of always staying."
    return [split([picture(figure, alt)], panel), sentence]


@lesson.step("Stay, then quit", ["quit_pays", "gamma"])
def mix(view: View) -> Parts:
    if view.asks("Can staying for a few rounds, and then quitting, beat both pure policies?"):
        return question_only(view)
    dice, rounds = Dice.of(view.setting), np.arange(13.0)
    stay, leave, worth = dice.stay, dice.quit_pays, dice.stay_then_quit(rounds)
    over, under = ("bottom", "top") if stay >= leave else ("top", "bottom")
    text = {
        "text": [fixed(each, 1) for each in worth[:4].tolist()],
        "textposition": f"{over} right",
    }
    curve = charts.line(rounds, worth, INK, "value", mode="lines+markers+text") | text
    far_end = {"textposition": "end", "xanchor": "right"}
    levels = [
        charts.rule("y", stay, "always stay", VALUE, "dash", yanchor=over),
        charts.rule("y", leave, "quit at once", RIVAL, "dash", yanchor=under, **far_end),
    ]
    room = 0.2 * abs(stay - leave) + 0.05
    x = charts.axis("k, the rounds that you stay before quitting", dtick=1)
    y = charts.axis("expected return", range=[min(stay, leave) - room, max(stay, leave) + room])
    alt = "The value of staying k rounds and then quitting lies between the two pure strategies."
    weight = working(
        lambda pen: pen.given(dice.gamma) * pen.given(dice.go_on, "probability"), dice.weight
    )
    sentence = say(
        view,
        f"Staying k rounds is a weighted average of {value_text(leave)} and {value_text(stay)}, "
        f"with w = {weight} = {fixed(dice.weight)}. An average <b>never beats</b> the better of "
        "the two.",
    )
    return [picture(charts.chart([curve], x, y, levels), alt), sentence]


def winning_ranges(dice: Dice) -> list[tuple[str, str, str]]:
    """For each dial alone: its name, where it stands, and where staying is better."""
    level, throughout = dice.level_gamma, "always" if dice.better == "stay" else "never"
    discounts = throughout if level is None else f"above {fixed(level)}"
    return [
        ("Discount γ", short(dice.gamma), "never" if level == 1 else discounts),
        ("Pay for staying", short(dice.stay_pays), f"above {fixed(dice.level_stay_pays)}"),
        (
            "Pay for quitting",
            short(dice.quit_pays),
            f"below {fixed(dice.stay)}" if dice.stay else "never",
        ),
    ]


@lesson.step("When it flips", DIAL_NAMES)
def flips(view: View) -> Parts:
    if view.asks("At which discount are staying and quitting worth the same?"):
        return question_only(view)
    dice, solution = Dice.of(view.setting), view.setting.solution
    gammas, level = np.linspace(0, 1, 101), dice.level_gamma
    traces = [
        charts.line(gammas, dice.stay_at(gammas), VALUE, "always stay"),
        charts.line([0, 1], [dice.quit_pays] * 2, RIVAL, "quit", "dash"),
        charts.dots([dice.gamma] * 2, [dice.stay, dice.quit_pays], [VALUE, RIVAL], 12),
    ]
    crossing = [] if level is None else [charts.rule("x", level, colour=MUTED)]
    x, y = charts.axis("discount γ", range=[0, 1.01]), charts.axis("value", rangemode="tozero")
    alt = "The values of staying and of quitting, as curves over the discount."
    figure = view.draw(Scene(solution.values, actions=solution.best))
    panel: Parts = [
        table(("Change only", "Now", "Staying wins"), winning_ranges(dice), "lrr"),
        picture(figure, "The game, with its better action."),
    ]
    sentence = say(
        view,
        f"<b>{VERDICTS[dice.better]}</b>",
        "No discount changes that."
        if level is None
        else f"The two are level at γ = <b>{fixed(level)}</b>.",
    )
    return [split([picture(charts.chart(traces, x, y, crossing), alt)], panel, (6, 5)), sentence]


if __name__ == "__main__":
    router.run_from_page()
