"""Any model, unrolled by one step. A large one shows the neighbourhood of a single state."""

import numpy as np

from mdp_core import MDP
from mdp_core.arrays import Bools
from mdp_core.bellman import first_marked
from mdp_ui.pictures.graph import NAME_LENGTH, Edge, Fork, Graph, Node, Plan, render
from mdp_ui.pictures.scene import Figure, Scene

ROWS, ROW_HEIGHT = 10, 0.95
THUMBNAIL_STATES = 4
READ_BEFORE = "Next states show their values of the round before"
#: The x of states, of actions, of the arrows' elbows, and of next states.
WHOLE, NEIGHBOURHOOD = (1.5, 4.3, 5.5, 8.6), (4.1, 6.8, 7.8, 10.7)

Branches = dict[int, list[int]]


class Tree(Graph):
    def draw(self, model: MDP, scene: Scene) -> Figure:
        focus = next(s for s in (scene.agent, scene.focus, model.start) if s is not None)
        if model.terminal[focus]:
            focus = int(model.outcome_state[scene.route[-1]]) if len(scene.route) else model.start
        if scene.compact and scene.actions is not None:
            return render(model, scene, _thumbnail(model, scene.actions))
        whole = len(model.reward) <= ROWS
        states = model.live.tolist() if whole else [focus]
        plan = _unroll(
            model,
            {s: _branches(model, scene, s) for s in states},
            WHOLE if whole else NEIGHBOURHOOD,
        )
        if not whole:
            _add_context(model, plan, focus)
        if scene.values_before is not None:
            plan.notes.append(READ_BEFORE)
        return render(model, scene, plan)


def _branches(model: MDP, scene: Scene, state: int) -> Branches:
    """The actions and outcomes that there is room for: the chosen and the likely ones first."""
    pairs, chosen = list(model.pairs(state)), scene.actions
    if model.first_outcome[pairs[-1] + 1] - model.first_outcome[pairs[0]] <= ROWS:
        return {pair: list(model.outcomes(pair)) for pair in pairs}
    pairs = sorted(sorted(pairs, key=lambda pair: chosen is not None and not chosen[pair])[:3])
    likely = (sorted(model.outcomes(pair), key=lambda o: -model.probability[o]) for pair in pairs)
    return {
        pair: outcomes[: ROWS // len(pairs)] for pair, outcomes in zip(pairs, likely, strict=True)
    }


def _unroll(model: MDP, branches: dict[int, Branches], columns: tuple[float, ...]) -> Plan:
    """Each outcome gets a row. An action sits level with its outcomes, and a state with its
    actions.
    """
    state_x, fork_x, elbow_x, end_x = columns
    rows = sum(len(outcomes) for forks in branches.values() for outcomes in forks.values())
    height = max(rows, 6) * ROW_HEIGHT + 0.7
    landings = {model.next_state[o] for f in branches.values() for some in f.values() for o in some}
    longest = max(len(str(model.states[state])) for state in landings)
    plan = Plan((end_x + 1 + 0.24 * min(longest, NAME_LENGTH), height), 0.43, 0.32)
    heights = iter(height - 0.2 - (height - 0.7) / rows * (np.arange(rows) + 0.5))
    for state, forks in branches.items():
        levels = {
            pair: [float(next(heights)) for _ in outcomes] for pair, outcomes in forks.items()
        }
        here = complex(state_x, np.mean([y for some in levels.values() for y in some]))
        plan.nodes.append(Node(state, here, here + 0.66j))
        for pair, outcomes in forks.items():
            fork = complex(fork_x, np.mean(levels[pair]))
            plan.forks.append(Fork(pair, here, fork, fork + _label_offset(fork - here, outcomes)))
            for outcome, y in zip(outcomes, levels[pair], strict=True):
                end = complex(end_x, y)
                plan.edges.append(Edge(outcome, complex(elbow_x, y), end, 0, 0.38, stem=fork))
                plan.nodes.append(
                    Node(int(model.next_state[outcome]), end, end + 0.52, leaf_of=pair)
                )
    return plan


def _label_offset(slope: complex, outcomes: list[int]) -> complex:
    """An action's name keeps clear of its own lines. It has room below only if it has two rows."""
    is_lower = slope.imag < -0.1
    if len(outcomes) > 1:
        return -0.7 - 0.42j if is_lower else -0.7 + 0.42j
    return 0.45 + 0.34j if is_lower else 0.34j


def _add_context(model: MDP, plan: Plan, focus: int) -> None:
    """A few of the states that lead here, and a note of what is left out."""
    before = np.unique(model.outcome_state[model.next_state == focus])
    before, here = before[before != focus][:4], plan.nodes[0].at
    for place, state in enumerate(before.tolist()):
        at = complex(1.5, here.imag + 1.4 * ((len(before) - 1) / 2 - place))
        plan.nodes.append(Node(state, at, at + 0.66j))
        plan.feeders.append((at, here))
    outcomes = int((model.outcome_state == focus).sum())
    note = f"Around one of {model.size:,} states"
    if len(plan.edges) < outcomes:
        note += f", with {len(plan.edges)} of its {outcomes:,} outcomes"
    plan.notes.append(note)


def _thumbnail(model: MDP, chosen: Bools) -> Plan:
    """The start and the first few other states, each beside its first chosen action."""
    states = list(dict.fromkeys([model.start, *model.live[:THUMBNAIL_STATES].tolist()]))[
        :THUMBNAIL_STATES
    ]
    plan, policy = Plan((6, 1.3 * len(states)), 0.25, 0.3), first_marked(model, chosen)
    for row, state in enumerate(states):
        here = complex(1.3, 1.3 * (len(states) - row) - 0.95)
        plan.nodes.append(Node(state, here, here + 0.58j))
        plan.forks.append(Fork(int(policy[state]), here, here + 3.2, here + 3.2 + 0.58j))
    return plan
