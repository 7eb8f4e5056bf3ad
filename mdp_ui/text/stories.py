"""An episode, told move by move."""

from collections.abc import Sequence

from mdp_core import MDP
from mdp_core.simulation import discounted_return
from mdp_plots.names import action_name, state_name
from mdp_plots.numbers import count, fixed, percent, signed
from mdp_ui.text.markup import span


def latest_move(model: MDP, gamma: float, route: Sequence[int], who: str) -> str:
    """The last move of a route, and the return so far."""
    outcome = route[-1]
    landing, chance = model.next_state[outcome], model.probability[outcome]
    action, place = action_name(model, model.outcome_pair[outcome]), state_name(model, landing)
    if landing == model.outcome_state[outcome]:
        move = f"{who} chose <b>{action}</b> and stayed at <b>{place}</b>"
    else:
        move = f"{who} chose <b>{action}</b> and came to <b>{place}</b>"
    if chance < 1:
        move += f" (a chance of {span('probability', percent(chance))})"
    reward = f"Reward {span('reward', signed(model.reward[outcome]))}."
    total = fixed(discounted_return(model.reward[list(route)], gamma))
    if model.terminal[landing]:
        moves = count(len(route), "move")
        return (
            f"{move}. {reward} The episode is over after {moves}, with a return of <b>{total}</b>."
        )
    return f"{move}. {reward} Return so far: <b>{total}</b>."
