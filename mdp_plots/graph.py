"""Worlds with no layout of their own: as a graph or, where that would be a tangle, as heatmaps."""

import numpy as np

from mdp_core import MDP
from mdp_plots import graph_links, graph_spec, heatmap, heatmap_spec
from mdp_plots.diagram import Diagram, finished, marked_outcomes
from mdp_plots.names import state_name
from mdp_plots.scene import Figure, Picture, Scene
from mdp_plots.traffic import busiest

#: The most outcomes that a ring shows.
RING_OUTCOMES = 32


class Graph(Picture):
    legend = (
        "A circle is a state, and a square ends the episode. Rewards are in brackets. Where an "
        "action's line forks at a diamond, chance decides, and each branch shows its probability. "
        "A model too tangled for that has a heatmap for each action, from rows to columns."
    )
    action_sign, value_sign = "purple line", "state's number"
    marks = "The purple ring is the chosen state, and blue rings are where it may lead."
    q_marks = "Each action that is drawn has its Q-value, in blue. The best have a purple line."

    def can_pick_any_state(self, model: MDP) -> bool:
        return model.size <= heatmap_spec.FEWEST_COLUMNS

    def draw(self, model: MDP, scene: Scene) -> Figure:
        return finished(model, scene, _diagram(model, scene))


def _diagram(model: MDP, scene: Scene) -> Diagram:
    """The whole graph if it is clear. If not, a ring for one policy or route, or else heatmaps."""
    if scene.compact:
        return _ring(model, scene)
    if spec := graph_spec.whole(model, scene):
        return graph_links.diagram_of(model, scene, spec, marked_outcomes(model, scene))
    is_about_a_state = scene.focus is not None or scene.agent is not None
    if scene.traffic is not None or (len(scene.route) and not is_about_a_state):
        return _ring(model, scene)
    table = heatmap_spec.fitted(model, scene, _foremost(model, scene))
    lacks_values = len(table.states) < model.size and scene.values is not None and scene.q is None
    if lacks_values and len(graph_spec.ring_states(model, scene, [model.start])) == model.size:
        return _ring(model, scene)
    return heatmap.diagram_of(table)


def _foremost(model: MDP, scene: Scene) -> list[int]:
    """The states that a scene is about, beginning with one that has actions."""
    last_left = model.outcome_state[list(scene.route[-1:])].tolist()
    likeliest = sorted(scene.chances, key=lambda state: -scene.chances[state])
    about = scene.agent, scene.focus, *last_left, *scene.selected, *likeliest
    states = [int(state) for state in about if state is not None]
    return [next((state for state in states if not model.terminal[state]), model.start), *states]


def _ring(model: MDP, scene: Scene) -> Diagram:
    """One policy, or one route. Which states it has doesn't depend on the policy."""
    marked, first = marked_outcomes(model, scene), [model.start]
    if scene.traffic is not None:
        weights, subject = scene.traffic, "the moves that the policy makes"
        marked = scene.traffic > 0
    elif scene.actions is not None and (scene.compact or len(scene.route)):
        weights, subject = model.probability * marked, "the outcomes of the chosen actions"
    elif len(scene.route):
        weights, subject = 1.0 * marked, "the moves of the route"
        first = [int(model.outcome_state[scene.route[0]]), *model.next_state[marked].tolist()]
    else:
        state = _foremost(model, scene)[0]
        weights = model.probability * (model.outcome_state == state)
        subject = f"the outcomes of {state_name(model, state, 16)}"
    states = graph_spec.ring_states(model, scene, first)
    is_inside = np.isin(model.outcome_state, states) & np.isin(model.next_state, states)
    outcomes = busiest(weights * is_inside)
    outcomes = np.sort(outcomes[np.argsort(-weights[outcomes], kind="stable")[:RING_OUTCOMES]])
    some = "some of " if len(outcomes) < np.count_nonzero(weights) else ""
    notes = [] if scene.compact else [f"Only {some}{subject} are drawn."]
    if len(states) < model.size:
        notes.append(f"Only {len(states)} of {model.size:,} states")
    spec = graph_spec.ring(model, scene, states, outcomes.tolist())
    diagram = graph_links.diagram_of(model, scene, spec, marked)
    return diagram._replace(notes=notes, names_actions=True)
