"""Playing a world by hand, or watching the best policy play it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from statistics import fmean
from typing import Any

from mdp_core.arrays import Bools
from mdp_plots.names import escape, state_name
from mdp_plots.numbers import count, fixed
from mdp_plots.scene import Figure, Scene
from mdp_ui.experiments.game import AGENT_MOVES, LONGEST_GAME, Game
from mdp_ui.stage.parts import Box, Button, Choice, Parts, row, split
from mdp_ui.stage.pickers import action_labels
from mdp_ui.stage.pictures import FilmPosition, Frame, Wanted, film
from mdp_ui.stage.sentences import narrate, reveal_button
from mdp_ui.stage.view import View
from mdp_ui.text.markup import figures, span
from mdp_ui.text.stories import latest_move
from mdp_ui.worlds.links import digest

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
MOVES_BY_CLICKER = 3
#: The browser keeps the scores of the latest setting, and of so many others.
SCORES_KEPT = 9


def current_game(view: View) -> Game:
    """Changing a setting changes the rules, so it starts the score afresh."""
    visit, rules = view.visit, digest(repr((view.setting.cache_key, view.seed)))
    if visit.game is None or visit.game.rules != rules:
        visit.game = Game(rules, view.seed)
    game = visit.game
    if not (game.number or game.outcomes or view.presenting):  # The browser may have a score.
        with suppress(LookupError, TypeError, ValueError):
            kept = visit.work.note("games", dict[str, Any]())[rules]
            game.number = int(kept["played"])
            game.returns.extend(map(float, kept["returns"]))
    return game


def _move(view: View, game: Game, action: Hashable) -> None:
    game.move(view.setting, action)
    if game.has_ended(view.model) and not view.presenting:
        work, score = view.visit.work, {"played": game.number + 1, "returns": [*game.returns]}
        others = [
            each for each in work.note("games", dict[str, Any]()).items() if each[0] != game.rules
        ]
        work.keep_note("games", dict([*others[-SCORES_KEPT:], (game.rules, score)]))


def _hand_over(view: View, game: Game) -> None:
    game.hand_over(view.setting)
    view.visit.effects.film = "replay"


def _cue_moves(view: View, game: Game) -> None:
    """A clicker makes the first few moves of one game, and then has it played out."""
    if game.is_over(view.model) or not view.setting.has_answer:
        return
    if len(game.outcomes) < MOVES_BY_CLICKER:
        best = view.model.action_of(view.setting.solution.policy[game.state(view.model)])
        view.then("Play a move", partial(_move, view, game, best))
    view.then("Play it out", partial(_hand_over, view, game))


def picture_after(
    view: View, route: Sequence[int], actions: Bools | None = None, game: int = 0
) -> Figure:
    """The browser plays the last move if its `turn` is later than that of the figure before."""
    here = int(view.model.next_state[route[-1]]) if route else view.model.start
    figure = view.draw(Scene(route=route, moves=route[-1:], agent=here, actions=actions))
    return figure | {"turn": game * (LONGEST_GAME + AGENT_MOVES + 1) + len(route)}


def play(view: View, aside: str = "", show_best: bool = True, prop: str = "") -> Parts:
    """The picture, the buttons, the story of the last move and the score, with `aside` below.

    A `prop`, such as a die, stands under the buttons.
    """
    model, game = view.model, current_game(view)
    actions = action_labels(model, model.start if game.is_over(model) else game.state(model))
    is_compass = list(actions) == list(ARROWS)
    if view.presenting:
        _cue_moves(view, game)

    def frames(wanted: Wanted) -> list[Frame]:
        routes = (game.outcomes[:moves] for _, moves in wanted)
        return [Frame("", [picture_after(view, route, game=game.number)]) for route in routes]

    last = len(game.outcomes)
    first = last if game.agent_from is None else game.agent_from
    board = film(
        FilmPosition("", list(range(first, last + 1)), last),
        frames,
        [f"{escape(view.world.title)}. You are at {state_name(model, game.state(model))}."],
        partial(_move, view, game) if is_compass else None,
        takes_arrows=is_compass,
    )
    hand_over, has_answer = partial(_hand_over, view, game), view.setting.has_answer
    agent = Button("Let the optimal agent play", hand_over, is_disabled=not has_answer)
    panel: Parts = [
        _moves(view, game, actions, is_compass),
        prop,
        narrate(_once_played(game, "The optimal agent is playing…", _story(view, game))),
        row(Button("Start again", game.restart), agent if show_best else None),
        _score(view, game, show_best),
    ]
    return [split([board], panel, (6, 5), "game"), aside]


def _moves(view: View, game: Game, actions: dict[str, str], is_compass: bool) -> Box:
    def button(label: str, action: str, look: str = "") -> Button:
        move = partial(_move, view, game, action)
        return Button(label, move, name=f"move {action}", look=f"primary {look}")

    if is_compass:
        arrows = [button(f"{arrow} {action}", action, action) for action, arrow in ARROWS.items()]
        return Box(arrows, look="compass")
    if len(actions) <= 4 and view.model.action_count.max() <= 8:
        return Box([button(label, action) for action, label in actions.items()], look="row moves")

    def choose(action: str) -> None:
        game.chosen = action

    # The reader's last choice stands for as long as it is on offer.
    names = list(actions)
    chosen = game.chosen or names[0]
    chosen = chosen if chosen in names else names[-1]
    go = Button("Go", partial(_move, view, game, chosen), look="primary")
    return row(Choice("Action", actions, str(chosen), choose, shows_label=True), go)


def _score(view: View, game: Game, show_best: bool) -> str:
    average = fixed(fmean(game.returns)) if game.returns else "–"
    score = [
        ("Return", _once_played(game, "…", fixed(game.total(view.setting)))),
        (f"Your average ({count(len(game.returns), 'game')})", average),
    ]
    if show_best:
        best = fixed(view.setting.start_value) if view.setting.has_answer else "unbounded"
        is_hidden = view.asks("What is the best possible average?")
        shown = reveal_button(view) if is_hidden else span("value", best)
        score.append(("Best possible average", shown))
    return figures(score)


def _once_played(game: Game, meanwhile: str, outcome: str) -> str:
    """The agent's game is a film, which mustn't be given away."""
    if game.agent_from is None:
        return outcome
    return span("during-film", meanwhile) + span("after-film", outcome)


def _story(view: View, game: Game) -> str:
    model = view.model
    if not game.outcomes:
        start = state_name(model, model.start)
        return f"{escape(view.world.story)} You are at <b>{start}</b>."
    if game.agent_from is None:
        story = latest_move(model, view.gamma, game.outcomes, "You")
        if game.has_ended(model):
            return f"{story} Choose an action to play again."
        if game.is_over(model):
            return (
                f"{story} A game is stopped after {LONGEST_GAME} moves, and this one doesn't count "
                "towards your average. Choose an action to play again."
            )
        return story
    total = fixed(game.total(view.setting))
    if not game.has_ended(model):
        return (
            f"The optimal agent is stopped after {AGENT_MOVES} moves, with a return so far of "
            f"<b>{total}</b>. Its episode has not ended."
        )
    moves = count(len(game.outcomes), "move")
    endings = view.world.endings(model)
    last = next(s for s in model.next_state[game.outcomes].tolist() if s in endings)
    ending = view.world.ending_words(model, endings[last])
    return (
        f"After {moves} in all, the optimal agent ends at <b>{ending}</b>, with a return of "
        f"<b>{total}</b>. It is best on average, which is no promise about one game."
    )
