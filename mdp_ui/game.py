"""Playing a world by hand, or watching the best policy play it."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st

from mdp_core import MDP, MDPError
from mdp_core.simulation import discounted_return, rollout, sample_outcomes
from mdp_ui import plot
from mdp_ui.lesson import Lesson
from mdp_ui.pictures.scene import Scene
from mdp_ui.setting import Setting
from mdp_ui.text import (
    action_name,
    as_markdown,
    count,
    figures,
    fixed,
    percent,
    signed,
    span,
    state_name,
)

#: A world that never ends is played for this many moves at most.
LONGEST_GAME = 200
AGENT_MOVES = 40
ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


@dataclass
class Game:
    """One reader's play on one setting."""

    rules: Hashable
    seed: int
    number: int = 0
    outcomes: list[int] = field(default_factory=list)
    #: The move at which the best policy took over.
    agent_from: int | None = None
    #: The returns of the games that the reader finished unaided.
    returns: deque[float] = field(default_factory=lambda: deque(maxlen=1000))

    def state(self, model: MDP) -> int:
        return int(model.next_state[self.outcomes[-1]]) if self.outcomes else model.start

    def is_over(self, model: MDP) -> bool:
        stopped = self.agent_from is not None or len(self.outcomes) >= LONGEST_GAME
        return stopped or bool(model.terminal[self.state(model)])

    def dice(self) -> list[int]:
        return [self.seed, self.number, len(self.outcomes)]

    def restart(self) -> None:
        self.number, self.outcomes, self.agent_from = self.number + 1, [], None

    def move(self, setting: Setting, action: Hashable) -> None:
        """A move after the end begins the next game."""
        model = setting.model
        if self.is_over(model):
            self.restart()
        for pair in model.pairs(self.state(model)):
            if model.action_of(pair) == action:
                self.outcomes.append(int(sample_outcomes(model, pair, 1, self.dice())[0]))
                if model.terminal[self.state(model)]:
                    self.returns.append(
                        discounted_return(model.reward[self.outcomes], setting.gamma)
                    )
                return

    def hand_over(self, setting: Setting) -> None:
        model = setting.model
        if self.is_over(model):
            self.restart()
        self.agent_from = len(self.outcomes)
        self.outcomes += rollout(
            model, setting.solution.policy, self.dice(), AGENT_MOVES, self.state(model)
        )


def current_game(lesson: Lesson) -> Game:
    """Changing a setting changes the rules, so it starts the score afresh."""
    rules = lesson.setting.cache_key, lesson.seed
    game: Game | None = st.session_state.get("_game")
    if game is None or game.rules != rules:
        game = st.session_state["_game"] = Game(rules, lesson.seed)
    return game


def narrate(setting: Setting, route: list[int], who: str) -> str:
    """The latest move of a route, and the return so far."""
    model = setting.model
    outcome = route[-1]
    pair, landing = model.outcome_pair[outcome], model.next_state[outcome]
    chance, ended = model.probability[outcome], model.terminal[landing]
    place = setting.world.ending(model, landing) if ended else state_name(model, landing)
    went = "stayed at" if landing == model.outcome_state[outcome] else "came to"
    odds = f" (a chance of {span('probability', percent(chance))})" * bool(chance < 1)
    total = fixed(discounted_return(model.reward[route], setting.gamma))
    return (
        f"{who} chose <b>{action_name(model, pair)}</b> and {went} <b>{place}</b>{odds}. "
        f"Reward {span('reward', signed(model.reward[outcome]))}. "
        + (
            f"The episode is over after {count(len(route), 'move')}, with a return of "
            if ended
            else "Return so far: "
        )
        + f"<b>{total}</b>."
    )


def route_frames(
    setting: Setting, route: list[int], first: int, who: str, **scene: Any
) -> list[plot.Frame]:
    """A frame for each move of a route, from move `first` on."""
    model = setting.model
    frames = []
    for moves in range(first, len(route) + 1):
        so_far = route[:moves]
        here = int(model.next_state[so_far[-1]]) if so_far else model.start
        figure = setting.draw(Scene(route=so_far, agent=here, **scene))
        caption = (
            narrate(setting, so_far, who)
            if moves > first
            else f"{who} is at <b>{state_name(model, here)}</b>."
        )
        frames.append(plot.Frame(moves, f"Move {moves}", [figure], caption))
    return frames


def play(lesson: Lesson, aside: str = "", show_best: bool = True) -> None:
    """The picture, the buttons, the score and the story of the last move."""
    setting, model, game = lesson.setting, lesson.model, current_game(lesson)
    for action in plot.unseen("keys", lesson.arrow_keys):
        game.move(setting, action)
    try:
        best: float | None = setting.start_value
    except MDPError:
        best = None
    picture, panel = st.columns([6, 5], gap="medium")
    with picture:
        first = len(game.outcomes) if game.agent_from is None else game.agent_from
        frames = [
            replace(frame, caption="") for frame in route_frames(setting, game.outcomes, first, "")
        ]
        alt = f"{lesson.world.title}. You are at {state_name(model, game.state(model))}."
        watching = f"game {game.number}" * (game.agent_from is not None)
        plot.play("game", plot.encode(frames), [alt], at=first, autoplay=watching)
    with panel:
        _moves(lesson, game)
        with st.container(horizontal=True):
            st.button("Start again", on_click=game.restart)
            if show_best:
                st.button(
                    "Let the optimal agent play",
                    on_click=game.hand_over,
                    args=(setting,),
                    disabled=best is None,
                )
        total = discounted_return(model.reward[game.outcomes], setting.gamma)
        average = fixed(float(np.mean(game.returns))) if game.returns else "–"
        score = [
            ("Return", fixed(total)),
            (f"Your average ({count(len(game.returns), 'game')})", average),
        ]
        if show_best:
            score.append(
                (
                    "Best possible average",
                    span("value", "unbounded" if best is None else fixed(best)),
                )
            )
        st.html(figures(score) + aside)
    lesson.say(_story(setting, game), secret=False)


def _story(setting: Setting, game: Game) -> str:
    model = setting.model
    if not game.outcomes:
        return f"You are at <b>{state_name(model, model.start)}</b>. Choose an action."
    if game.agent_from is None:
        again = " Choose an action to play again." * game.is_over(model)
        return narrate(setting, game.outcomes, "You") + again
    end, moves = game.state(model), count(len(game.outcomes) - game.agent_from, "move")
    result = (
        f"ends at <b>{setting.world.ending(model, end)}</b>"
        if model.terminal[end]
        else "is still going"
    )
    total = fixed(discounted_return(model.reward[game.outcomes], setting.gamma))
    return (
        f"After {moves} the optimal agent {result}, with a return of <b>{total}</b>. It is best "
        "on average, which is no promise about one game."
    )


def _moves(lesson: Lesson, game: Game) -> None:
    model, setting = lesson.model, lesson.setting
    state = model.start if game.is_over(model) else game.state(model)
    actions = [model.action_of(pair) for pair in model.pairs(state)]
    if len(actions) > 4 or model.action_count.max() > 8:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            action = st.selectbox("Action", actions, width=200)
            st.button("Go", type="primary", on_click=game.move, args=(setting, action))
        return
    is_compass = actions == list(ARROWS)
    with st.container(horizontal=True, key="compass" if is_compass else "moves"):
        for number, action in enumerate(actions):
            label = f"{ARROWS[str(action)]} {action}" if is_compass else as_markdown(action)
            key = f"move_{action if is_compass else number}"
            st.button(
                label,
                key=key,
                type="primary",
                width="stretch" if is_compass else "content",
                on_click=game.move,
                args=(setting, action),
            )
