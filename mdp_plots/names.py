"""The names of states and actions, as HTML.

Names may come from a reader's own table. They are escaped here, and go only into HTML and Plotly
labels. Markdown never sees one, except through `as_markdown`.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from os.path import commonprefix
from weakref import WeakKeyDictionary

from mdp_core import MDP
from mdp_core.arrays import Bools

LONGEST_NAME = 40
#: No name is longer than this.
IN_FULL = 200

_shortened: WeakKeyDictionary[MDP, dict[Hashable, list[str]]] = WeakKeyDictionary()


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def escape(text: Hashable, longest: int = 10_000) -> str:
    return html.escape(_cut(str(text), longest), quote=False)


def abbreviations(names: Sequence[Hashable], longest: int = LONGEST_NAME) -> list[str]:
    """Shorten the long names, so that no two of them come out alike."""
    texts = [str(name) for name in names]
    alike: dict[str, list[int]] = defaultdict(list)
    for place, text in enumerate(texts):
        if len(text) > longest:
            alike[_cut(text, longest)].append(place)
    for cut, places in alike.items():
        shared = commonprefix([texts[place] for place in places])  # noqa: RUF071 (not paths)
        # Keep the word in which they first differ, and as much of their beginning as fits.
        start = max(shared.rfind(" ") + 1, len(shared) - longest // 3)
        for place in places:
            rest = _cut(texts[place][start:], longest - 1)
            head = shared[: longest - 1 - len(rest)].rstrip()
            texts[place] = cut if len(places) == 1 else f"{head}…{rest}"
    uses = Counter(texts)
    return [
        text if uses[text] == 1 else f"{_cut(text, longest - 4)} #{number}"
        for number, text in enumerate(texts, 1)
    ]


def _name(model: MDP, names: Sequence[Hashable], place: int, longest: int) -> str:
    text = str(names[place])
    if len(text) > longest:
        known, key = _shortened.setdefault(model, {}), (names is model.states, longest)
        if key not in known:
            known[key] = abbreviations(names, longest)
        text = known[key][place]
    return escape(text)


def state_name(model: MDP, state: int, longest: int = LONGEST_NAME) -> str:
    return _name(model, model.states, state, longest)


def action_name(model: MDP, pair: int, longest: int = LONGEST_NAME) -> str:
    return _name(model, model.actions, model.pair_action[pair], longest)


def listed(items: Sequence[str], joiner: str = "and", most: int = 6, noun: str = "others") -> str:
    """`noun` is what to call those that there is no room for."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} {noun}"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def marked_actions(
    model: MDP, marked: Bools, state: int, joiner: str = "and", most: int = 6
) -> str:
    names = [action_name(model, pair) for pair in model.pairs(state) if marked[pair]]
    if len(names) == model.action_count[state] > 1:
        return "any action" if joiner == "or" else "all actions"
    return listed(names, joiner, most, "other actions")


def as_markdown(name: Hashable) -> str:
    """A name for a widget's label. Anything but plain words goes in an inert code span."""
    text = " ".join(str(name).split())[:IN_FULL]
    if re.fullmatch(r"[^\W_]+( [+−]?[^\W_]+)*", text):
        return text
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text.replace(':material/', ':material∕')} {fence}"
