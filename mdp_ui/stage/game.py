"""Playing a world by hand, or watching the best policy play it."""

from collections.abc import Hashable, Sequence
from statistics import fmean

import streamlit as st

from mdp_core.arrays import Bools
from mdp_plots.names import escape, state_name
from mdp_plots.numbers import count, fixed
from mdp_plots.scene import Figure, Scene
from mdp_ui.experiments.game import AGENT_MOVES, LONGEST_GAME, Game
from mdp_ui.stage import controls, plot
from mdp_ui.stage.pickers import action_labels
from mdp_ui.stage.sentences import narrate, reveal_button
from mdp_ui.stage.view import View
from mdp_ui.text.markup import figures, span
from mdp_ui.text.stories import latest_move

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
MOVES_BY_CLICKER = 3


def current_game(view: View) -> Game:
    """Changing a setting changes the rules, so it starts the score afresh."""
    visit, rules = view.visit, (view.setting.cache_key, view.seed)
    if visit.game is None or visit.game.rules != rules:
        visit.game = Game(rules, view.seed)
    return visit.game


def _cue_moves(view: View, game: Game) -> None:
    """A clicker makes the first few moves of one game, and then has it played out."""
    if game.is_over(view.model) or not view.setting.has_answer:
        return
    if len(game.outcomes) < MOVES_BY_CLICKER:
        best = view.model.action_of(view.setting.solution.policy[game.state(view.model)])
        view.then("Play a move", lambda: game.move(view.setting, best))
    view.then("Play it out", lambda: game.hand_over(view.setting))


def picture_after(view: View, route: Sequence[int], actions: Bools | None = None) -> Figure:
    here = int(view.model.next_state[route[-1]]) if route else view.model.start
    return view.draw(Scene(route=route, agent=here, actions=actions))


def play(view: View, aside: str = "", show_best: bool = True) -> None:
    """The picture, the buttons, the story of the last move and the score, with `aside` below."""
    model, game = view.model, current_game(view)
    state = model.start if game.is_over(model) else game.state(model)
    actions = [model.action_of(pair) for pair in model.pairs(state)]

    def move(action: Hashable) -> None:
        game.move(view.setting, action)

    if view.presenting:
        _cue_moves(view, game)
    picture, panel = st.columns([6, 5], gap="medium")
    with picture:
        first = len(game.outcomes) if game.agent_from is None else game.agent_from
        frames = [
            plot.Frame(moves, "", [picture_after(view, game.outcomes[:moves])])
            for moves in range(first, len(game.outcomes) + 1)
        ]
        alt = f"{escape(view.world.title)}. You are at {state_name(model, game.state(model))}."
        is_compass = actions == list(ARROWS)
        plot.play(
            view,
            "game",
            plot.encode(frames),
            [alt],
            on_pick=move if is_compass else None,
            autoplay="" if game.agent_from is None else f"game {game.number}",
            spare=1 if view.presenting else 7,
            takes_arrows=is_compass,
        )
    with panel:
        if is_compass:
            with st.container(horizontal=True, key="compass"):
                for action, arrow in ARROWS.items():
                    label, key = f"{arrow} {action}", f"move_{action}"
                    st.button(
                        label, key, on_click=move, args=(action,), type="primary", width="stretch"
                    )
        elif len(actions) > 4 or model.action_count.max() > 8:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                _action_menu(view, game, actions)
                st.button("Go", type="primary", on_click=lambda: move(_chosen(game, actions)))
        else:
            with st.container(horizontal=True, key="moves"):
                for number, label in enumerate(action_labels(model, state)):
                    arguments = (actions[number],)
                    st.button(
                        label, f"move_{number}", on_click=move, args=arguments, type="primary"
                    )
        story = _once_played(game, "The optimal agent is playing…", _story(view, game))
        with st.container(key="story"):
            narrate(story)
        with st.container(horizontal=True):
            st.button("Start again", on_click=game.restart)
            if show_best:
                st.button(
                    "Let the optimal agent play",
                    on_click=lambda: game.hand_over(view.setting),
                    disabled=not view.setting.has_answer,
                )
        score = [
            ("Return", _once_played(game, "…", fixed(game.total(view.setting)))),
            (
                f"Your average ({count(len(game.returns), 'game')})",
                fixed(fmean(game.returns)) if game.returns else "–",
            ),
        ]
        if show_best:
            best = fixed(view.setting.start_value) if view.setting.has_answer else "unbounded"
            is_hidden = view.asks("What is the best possible average?")
            shown = reveal_button(view) if is_hidden else span("value", best)
            score.append(("Best possible average", shown))
        st.html(figures(score))
    st.html(aside)


def _chosen(game: Game, actions: list[Hashable]) -> Hashable:
    """The reader's last choice stands for as long as it is on offer."""
    if game.chosen is None:
        return actions[0]
    return game.chosen if game.chosen in actions else actions[-1]


def _action_menu(view: View, game: Game, actions: list[Hashable]) -> None:
    def choose(action: Hashable) -> None:
        game.chosen = action

    chosen = _chosen(game, actions)
    tie = controls.tie(view.visit, "game_action", chosen, choose)
    st.selectbox("Action", actions, actions.index(chosen), width=200, **tie)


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
