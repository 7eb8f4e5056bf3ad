"""The words of graphs and heatmaps, as HTML, and the room that they need, in lines of text."""

import html
import math
import textwrap
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from mdp_core import MDP
from mdp_plots.names import action_name, escape, state_name
from mdp_plots.numbers import short
from mdp_plots.placement import Node
from mdp_plots.scene import Scene

LEADING = 1.3
#: Room for a reward such as (−10.25). Keeping it lets a dial change digits, and move nothing.
REWARD_WIDTH = 3.6
#: In letters.
NAME_WIDTH, ACTION_WIDTH = 10, 9


def _letter_width(letter: str) -> float:
    if letter in " .,:;'()/fijlrtI":
        return 0.32
    if letter in "mwMW%…@" or unicodedata.east_asian_width(letter) in "WF":
        return 0.86 if letter.isascii() else 1
    return 0.66 if letter.isupper() else 0.55 if letter.isalpha() else 0.52


@lru_cache(maxsize=4096)
def width_of(markup: str) -> float:
    return sum(map(_letter_width, html.unescape(markup)))


def tinted(text: str, colour: str) -> str:
    return text and f'<span style="color:{colour}">{text}</span>'


def _brief(number: float, letters: int, digits: int) -> str:
    """Exact if that takes no more letters than these, or else to so many significant digits."""
    exact = short(number)
    if len(exact.removeprefix("−")) <= letters:
        return exact
    return min(exact, short(float(f"{number:.{digits}g}")), key=len)


def chance_text(scene: Scene, probability: float) -> str:
    """A probability below 1 is never rounded up to 1."""
    brief = _brief(probability, 6, 3)
    return "?" if scene.hides_chances else short(probability) if brief == "1" else brief


def reward_text(amount: float) -> str:
    return f"({'+' if amount > 0 else ''}{_brief(amount, 5, 4)})"


def shared_reward(model: MDP, outcomes: Sequence[int]) -> str:
    """Empty if these outcomes pay different rewards."""
    rewards = set(model.reward[list(outcomes)].tolist())
    return reward_text(rewards.pop()) if len(rewards) == 1 else ""


def name_lines(model: MDP, state: int, count: int) -> list[str]:
    """A name, wrapped to suit a circle. It is cut shorter if the `count` of states is large."""
    letters, longest = (NAME_WIDTH + 1, 24) if count <= 5 else (8, 14)
    name = html.unescape(state_name(model, state, longest))
    lines = textwrap.wrap(name, letters) or [name]
    for width in range(7, letters):
        narrower = textwrap.wrap(name, width, break_long_words=False)
        if len(narrower) <= max(len(lines), 2) and max(map(len, narrower), default=99) <= width:
            return list(map(escape, narrower))
    return list(map(escape, lines))


def chosen_text(model: MDP, scene: Scene, state: int) -> str:
    """A state's first chosen action, and + if it has others."""
    pairs = [] if scene.actions is None else [p for p in model.pairs(state) if scene.actions[p]]
    more = "+" if pairs[1:] else ""
    return action_name(model, pairs[0], ACTION_WIDTH - len(more)) + more if pairs else ""


def state_nodes(
    model: MDP, scene: Scene, states: Sequence[int], names_actions: bool = False
) -> list[Node]:
    """Each has room for its name, for any number, and perhaps for any action's name."""
    below = [] if scene.compact else [2.9 if model.reward_bound < 5000 else 3.6]
    actions = (escape(action, ACTION_WIDTH) for action in model.actions[:100])
    action = max(map(width_of, actions))
    nodes = []
    for state in states:
        widths = [1.05 * width_of(line) for line in name_lines(model, state, len(states))] + below
        if is_round := not model.terminal[state]:
            widths += [action] * names_actions
            # The circle holds the far corner of each line.
            heights = [LEADING * abs(2 * n + 1 - len(widths)) + 0.9 for n in range(len(widths))]
            size = max(map(math.hypot, widths, heights, strict=True))
        else:
            size = max(*widths, LEADING * len(widths))
        nodes.append(Node(round(size + 0.4, 1), is_round))
    return nodes
