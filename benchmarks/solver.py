"""mdp_core against QuantEcon and mdpsolver: python -m benchmarks.solver"""

import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import mdpsolver
import numpy as np
from quantecon import MarkovChain
from quantecon.markov import DiscreteDP
from scipy import sparse

from benchmarks.models import open_grid, random_grid, random_model
from mdp_core import MDP, Solution, simulate, solve, sweep
from mdp_core.arrays import Floats
from mdp_core.parameter_sweep import Sweep
from mdp_core.solver import solve_exactly
from mdp_ui.worlds.builtin.grids import CLIFF

ACCURACY = 1e-6
#: A method this many times slower than the best so far on its first run is not run again.
HOPELESS = 3


def timed(work: Callable[[], Any], repeats: int = 5, give_up: float = np.inf) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
        if min(times) > max(give_up, 1):
            break
    return min(times), result


def peer_form(model: MDP) -> tuple[Floats, sparse.csr_matrix]:
    """The peers need every state to offer every action, so terminal states loop for nothing."""
    actions = len(model.actions)
    rows = (model.live[:, None] * actions + np.arange(actions)).ravel()
    ends = np.repeat(np.flatnonzero(model.terminal), actions)
    end_rows = ends * actions + np.arange(len(ends)) % actions
    reward = np.zeros(model.size * actions)
    reward[rows] = model.expected_reward
    where = np.append(rows[model.outcome_pair], end_rows), np.append(model.next_state, ends)
    chances = np.append(model.probability, np.ones(len(ends)))
    return reward, sparse.csr_matrix((chances, where), (len(reward), model.size))


def quantecon_problem(model: MDP, gamma: float, dense: bool = False) -> Any:
    reward, transition = peer_form(model)
    if dense:
        return DiscreteDP(
            reward.reshape(model.size, -1),
            transition.toarray().reshape(model.size, -1, model.size),
            gamma,
        )
    states, actions = divmod(np.arange(len(reward)), len(model.actions))
    return DiscreteDP(reward, transition, gamma, states, actions)


def mdpsolver_input(model: MDP) -> dict[str, Any]:
    reward, transition = peer_form(model)
    lists, actions = transition.tolil(), len(model.actions)
    return {
        "rewards": reward.reshape(-1, actions).tolist(),
        "tranMatProbs": lists.data.reshape(-1, actions).tolist(),
        "tranMatColumns": lists.rows.reshape(-1, actions).tolist(),
    }


def mdpsolver_time(given: dict[str, Any], gamma: float, **options: Any) -> tuple[float, Floats]:
    """It starts from its last answer, so each run needs a new model. Loading is not timed."""
    problem = mdpsolver.model()
    problem.mdp(discount=gamma, **given)
    seconds, _ = timed(lambda: problem.solve(tolerance=ACCURACY, **options), 1)
    return seconds, np.array(problem.getValueVector())


def is_accurate(values: Floats, exact: Floats) -> bool:
    return bool((np.abs(values - exact) <= ACCURACY * np.maximum(1, np.abs(exact))).all())


def best_peer(model: MDP, gamma: float, exact: Floats, can_factor: bool) -> tuple[float, str]:
    problem, given = quantecon_problem(model, gamma), mdpsolver_input(model)
    methods: dict[str, Callable[[], tuple[float, Floats]]] = {}
    # Ties can keep its policy iteration going for ever, so that gets a tight cap.
    for method, k in [("mpi", 20), ("mpi", 5), ("mpi", 50), ("vi", 0)] + [("pi", 0)] * can_factor:
        run = partial(
            problem.solve, method, epsilon=ACCURACY, max_iter=100 if method == "pi" else 10_000, k=k
        )
        methods[f"QuantEcon {method}" + f" k={k}" * bool(k)] = partial(
            timed, lambda run=run: run().v, 1
        )
    for algorithm in ("mpi", "vi", "pi")[: 2 + can_factor]:
        for update, parallel in (("standard", True), ("standard", False), ("gs", False)):
            name = f"mdpsolver {algorithm} {update}" + " parallel" * parallel
            methods[name] = partial(
                mdpsolver_time, given, gamma, algorithm=algorithm, update=update, parallel=parallel
            )
    best = np.inf, ""
    for name, measure in methods.items():
        for _ in range(5):
            seconds, values = measure()
            if is_accurate(values, exact):
                best = min(best, (seconds, name))
            if seconds > HOPELESS * best[0] + 0.5:
                break
    return best


def report(name: str, ours: float, theirs: float, peer: str) -> float:
    print(
        f"| {name} | {1000 * ours:.1f} | {1000 * theirs:.1f} ({peer}) | {theirs / ours:.1f}× |",
        flush=True,
    )
    return theirs / ours


def sweep_the_cliff() -> None:
    models = [CLIFF.build(slip, 0) for slip in np.linspace(0, 0.5, 41)]
    gammas = np.linspace(0.2, 0.99, 41)

    def with_policies() -> Sweep:
        swept = sweep(models, gammas)
        assert len(swept.policy)
        return swept

    ours, swept = timed(with_policies)
    problems, inputs = (
        [quantecon_problem(m, 0.5, dense=True) for m in models],
        list(map(mdpsolver_input, models)),
    )

    def with_quantecon() -> Floats:
        values = np.zeros(swept.values.shape)
        for g, gamma in enumerate(gammas):
            for m, problem in enumerate(problems):
                problem.beta = gamma
                values[g, m] = problem.solve("pi", v_init=values[g - 1, m]).v
        return values

    theirs, values = timed(with_quantecon)
    assert is_accurate(swept.values, values)
    rival = min(
        sum(mdpsolver_time(given, g, parallel=False)[0] for g in gammas for given in inputs)
        for _ in range(3)
    )
    report(
        "41×41 sweep of the cliff",
        ours,
        *min((theirs, "QuantEcon pi, warm-started"), (rival, "mdpsolver mpi")),
    )


def play_the_cliff() -> None:
    model = CLIFF.build(0.2, 0)
    policy = solve(model, 0.9).policy
    ours, played = timed(lambda: simulate(model, 0.9, policy, 10_000), 20)
    actions = np.where(policy < 0, 0, model.pair_action[policy])
    chain = MarkovChain(peer_form(model)[1][np.arange(model.size) * 4 + actions].toarray())
    # It can't stop an episode early, so it is told how long the longest one is. It adds up no
    # rewards.
    length = int(played.steps.max()) + 1
    theirs, _ = timed(
        lambda: chain.simulate_indices(length, model.start, 10_000, random_state=0), 20
    )
    report("10,000 episodes", ours, theirs, "QuantEcon")


def with_best_actions(model: MDP, gamma: float) -> Solution:
    solution = solve(model, gamma)
    assert len(solution.policy)  # Worked out on first use.
    return solution


def main() -> None:
    warnings.simplefilter("ignore")
    print("| Work | mdp_core, ms | Best peer, ms | Speed-up |\n|---|---|---|---|")
    sweep_the_cliff()
    play_the_cliff()
    models = {
        "100×100 grid": random_grid(100).model(0.2, 0.04),
        "130×110 open grid": open_grid(130, 110).model(0.2, 0.04),
        "300×300 grid": random_grid(300).model(0.2, 0.04),
        "Random, 10,000 states": random_model(10_000),
    }
    ratios = []
    for name, model in models.items():
        for gamma in (0.9, 0.99):
            ours, solution = timed(partial(with_best_actions, model, gamma))
            exact = solve_exactly(model, gamma, solution.values).values
            assert is_accurate(solution.values, exact)
            peer = best_peer(model, gamma, exact, can_factor=name == "100×100 grid")
            ratios.append(report(f"{name}, γ {gamma}", ours, *peer))
    print(f"\nGeometric mean for solve, with its best actions: {geometric_mean(ratios):.1f}×")


if __name__ == "__main__":
    main()
