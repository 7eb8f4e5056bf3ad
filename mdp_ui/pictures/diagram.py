"""A small world as a graph that its author has laid out."""

from dataclasses import dataclass

from mdp_core import MDP
from mdp_ui.pictures.graph import Edge, Fork, Graph, Node, Plan, render
from mdp_ui.pictures.scene import Figure, Scene
from mdp_ui.worlds.layouts import Placed


@dataclass(frozen=True)
class Diagram(Graph):
    layout: Placed

    def draw(self, model: MDP, scene: Scene) -> Figure:
        layout = self.layout
        nodes = [Node(model.index[name], complex(*at)) for name, at in layout.states.items()]
        nodes += [
            Node(model.index[name], complex(*at), is_copy=True)
            for (_, name), at in layout.copies.items()
        ]
        plan = Plan(layout.span, 0.84, 0.3 + layout.span[0] / 150, nodes)
        for pair, state in enumerate(model.pair_state):
            name, action = model.states[state], model.action_of(pair)
            x, y, right, up = layout.actions[name, action]
            fork = complex(x, y)
            plan.forks.append(
                Fork(pair, complex(*layout.states[name]), fork, fork + complex(right, up))
            )
            for outcome in model.outcomes(pair):
                target = model.states[model.next_state[outcome]]
                end = complex(*layout.copies.get((action, target), layout.states[target]))
                bend = layout.bends.get((name, action, target), 0)
                plan.edges.append(Edge(outcome, fork, end, bend, 0.42))
        return render(model, scene, plan)
