"""A small world as a graph that its author has laid out."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from mdp_core import MDP
from mdp_ui.pictures.graph import Edge, Fork, Node, Plan, render
from mdp_ui.pictures.scene import Figure, Picture, Scene


@dataclass(frozen=True)
class Diagram(Picture):
    span: tuple[float, float]
    states: Mapping[Hashable, tuple[float, float]]
    #: By (state, action): x and y, then the offset of the label.
    actions: Mapping[tuple[Hashable, Hashable], tuple[float, float, float, float]]
    #: By (state, action, next state): how far the arrow bows to its left.
    bends: Mapping[tuple[Hashable, Hashable, Hashable], float]
    #: By (action, next state): where to draw that state again, for these arrows to end at.
    copies: Mapping[tuple[Hashable, Hashable], tuple[float, float]] = field(default_factory=dict)

    def draw(self, model: MDP, scene: Scene) -> Figure:
        nodes = [Node(model.index[name], complex(*at)) for name, at in self.states.items()]
        nodes += [
            Node(model.index[name], complex(*at), is_copy=True)
            for (_, name), at in self.copies.items()
        ]
        plan = Plan(self.span, 0.84, 0.3 + self.span[0] / 150, nodes)
        for pair, state in enumerate(model.pair_state):
            name, action = model.states[state], model.action_of(pair)
            x, y, right, up = self.actions[name, action]
            fork = complex(x, y)
            plan.forks.append(
                Fork(pair, complex(*self.states[name]), fork, fork + complex(right, up))
            )
            for outcome in model.outcomes(pair):
                target = model.states[model.next_state[outcome]]
                end = complex(*self.copies.get((action, target), self.states[target]))
                bend = self.bends.get((name, action, target), 0)
                plan.edges.append(Edge(outcome, fork, end, bend, 0.42))
        return render(model, scene, plan)
