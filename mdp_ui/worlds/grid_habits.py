"""Name a policy's behaviour on a grid, from the widest stream of its traffic."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from mdp_core import MDP, Grid
from mdp_core.grid import STEPS
from mdp_core.numerics.graphs import steps_to
from mdp_ui.worlds.behaviour import Flow, TrafficHabit
from mdp_ui.worlds.routes import LONG_WAY, widest_stream


class Way(Enum):
    """How the agent gets to its likeliest ending. A world may have its own words for each."""

    DIRECT = "heads for {end}"
    RISKY = "passes close to danger on its way to {end}"
    LONG = "takes the long way round to {end}"
    #: Most moves of the stream are not in the direction that was chosen.
    DRIFTS = "lets slips carry it to {end}"
    #: These two end at a prize, though there is a larger one.
    SETTLES = "settles for {end}"
    SETTLES_FAR = "goes the long way round to settle for {end}"
    JUMPS = "steps into {end} on purpose"
    FALLS = "most often falls into {end}"
    STAYS = "tends to stay on the board for ever"


def grid_habit(grid: Grid, phrases: Mapping[Way, str]) -> TrafficHabit:
    """Its key is a `Way`, or the name of the paying cell that an endless policy uses most."""

    def words(_: MDP, key: Hashable, end: str) -> str:
        if isinstance(key, Way):
            return phrases.get(key, key.value).format(end=end)
        return f"keeps coming back to {key}"

    return TrafficHabit(_Terrain(grid).habit, words)


@dataclass(frozen=True)
class _Terrain:
    """What is true of a map at any slip and step cost."""

    grid: Grid

    def habit(self, flow: Flow) -> Hashable:
        if not flow.goal:
            return self._favourite_cell(flow) or Way.STAYS
        stream = widest_stream(flow)
        pairs = flow.model.first_outcome.searchsorted(stream, side="right") - 1
        states = flow.model.next_state[stream]
        is_intended = (self._firm.next_state[pairs] == states).tolist()
        *passed, end = states.tolist()
        if self._is_hazard(self._pays[end]):
            # Where most moves slip, aiming at a hazard can be the best way to miss it.
            is_meant = is_intended[-1] and flow.model.probability[stream[-1]] > 0.5
            return Way.JUMPS if is_meant else Way.FALLS
        is_long = len(stream) >= self._distance[end] + LONG_WAY
        if self._pays[end] < self._best_prize:
            return Way.SETTLES_FAR if is_long else Way.SETTLES
        if 2 * sum(is_intended) < len(stream):
            return Way.DRIFTS
        if is_long:
            return Way.LONG
        return Way.DIRECT if self._beside_danger.isdisjoint(passed) else Way.RISKY

    def _favourite_cell(self, flow: Flow) -> str | None:
        model = flow.model
        arrivals = np.bincount(model.next_state, flow.traffic, model.size)[self._bonuses].round(9)
        # Where episodes can end these are counts, and otherwise shares of the long run.
        if arrivals.max(initial=0) <= (1 if model.terminal.any() else 0):
            return None
        return self.grid.states[self._bonuses[arrivals.argmax()]]

    @cached_property
    def _firm(self) -> MDP:
        """With no slip each pair has one outcome: the intended one."""
        return self.grid.model()

    @cached_property
    def _distance(self) -> list[float]:
        firm = self._firm
        is_start = np.arange(firm.size) == firm.start
        return list(steps_to(is_start, firm.next_state, firm.outcome_state).tolist())

    @cached_property
    def _pays(self) -> dict[int, float]:
        """What each terminal cell pays, by its state."""
        cells = enumerate(self.grid.cells[r][c] for r, c in self.grid.places)
        return {state: cell.reward for state, cell in cells if cell.kind == "terminal"}

    @cached_property
    def _bonuses(self) -> list[int]:
        """The cells that pay, and don't end the episode."""
        cells = enumerate(self.grid.cells[r][c] for r, c in self.grid.places)
        return [state for state, cell in cells if cell.reward > 0 and cell.kind != "terminal"]

    @cached_property
    def _best_prize(self) -> float:
        return max(pays for state, pays in self._pays.items() if self._distance[state] < np.inf)

    def _is_hazard(self, pays: float) -> bool:
        return pays <= 0 and pays < self._best_prize

    @cached_property
    def _beside_danger(self) -> set[int]:
        grid = self.grid
        dangers = {grid.places[s] for s, pays in self._pays.items() if self._is_hazard(pays)}
        dangers |= {(r, c) for r, c in grid.places_of("trap") if grid.cells[r][c].reward < 0}
        return {
            state
            for state, (r, c) in enumerate(grid.places)
            if any((r + down, c + across) in dangers for down, across in STEPS)
        }
