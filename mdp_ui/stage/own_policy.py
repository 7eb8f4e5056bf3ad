"""A policy that the reader makes by hand: one for each world, kept by the names of its states.

It begins as the best policy at the default settings, and holds still as the dials move.
"""

import json
from contextlib import suppress

import numpy as np

from mdp_core import MDP, MDPError, first_actions
from mdp_core.arrays import Ints
from mdp_ui.session.history import History, Version
from mdp_ui.stage.view import View
from mdp_ui.worlds import links
from mdp_ui.worlds.setting import Setting

#: The reader's changes, as {state: action}.
Edits = dict[str, str]
NO_EDITS = "none"


def history_of(view: View) -> History:
    return view.visit.work[f"policy {view.world.key}"]


def _from_link(model: MDP, text: str) -> Edits | None:
    """A link has them as state.action pairs of positions, as in 3.1-7.0, or says "none"."""
    if text == NO_EDITS:
        return {}
    try:
        positions = [map(int, edit.split(".")) for edit in text.split("-")]
        return {
            str(model.states[state]): str(model.action_of(model.pairs(state)[action]))
            for state, action in positions
        }
    except ValueError, IndexError, OverflowError:
        return None


def _saved(version: Version) -> Edits:
    with suppress(ValueError, TypeError):
        return dict(json.loads(links.unpack(version.good)))
    return {}


def _pairs(model: MDP, edits: Edits) -> dict[int, int]:
    """Those of the edits that fit this model."""
    pairs = {}
    for state, action in edits.items():
        with suppress(MDPError):
            pair = model.pair(state, action)
            pairs[int(model.pair_state[pair])] = pair
    return pairs


def _edits(view: View) -> Edits:
    history, model = history_of(view), view.model
    own = _saved(history.own)
    linked = _from_link(model, history.linked)
    # While the history is blank, the browser may have yet to say what the reader's own is.
    if linked is None or (not history.is_blank and _pairs(model, linked) == _pairs(model, own)):
        history.linked = ""
        return own
    return linked


def policy(view: View) -> Ints:
    """Also puts it in the address."""
    model, usual = view.model, Setting.default(view.world)
    chosen, pairs = first_actions(model), _pairs(model, _edits(view))
    if np.array_equal(usual.model.first_pair, model.first_pair):
        with suppress(MDPError):
            chosen = usual.solution.policy.copy()
    chosen[list(pairs)] = list(pairs.values())
    positions = (f"{state}.{pair - model.first_pair[state]}" for state, pair in pairs.items())
    view.address.put(own="-".join(positions) or NO_EDITS)
    return chosen


def set_action(view: View, state: int, pair: int | None = None) -> None:
    """Give a state this pair or, with none given, its next one."""
    model, history = view.model, history_of(view)
    if state not in model.live:
        return
    if pair is None:
        pairs = model.pairs(state)
        pair = pairs[(pairs.index(int(policy(view)[state])) + 1) % len(pairs)]
    edits = _edits(view)
    if history.linked:
        history.linked = links.pack(json.dumps(edits))
    edits[str(model.states[state])] = str(model.action_of(pair))
    history.push(Version(links.pack(json.dumps(edits))))
    view.pick_state(state)
