"""Models and scenes to draw as graphs or heatmaps."""

import numpy as np

from mdp_core import solve
from mdp_core.traffic import discounted_visits, moves_from
from mdp_plots.scene import Scene

PRIZES = {(2, "left", 1): 1, (5, "right", 6): 5}
CORRIDOR = [
    (f"s{here}", action, f"s{there}", chance, PRIZES.get((here, action, there), 0))
    for here in range(2, 6)
    for action, way in (("left", -1), ("right", 1))
    for there, chance in ((here + way, 0.8), (here - way, 0.2))
]
#: RiverSwim: drifting is certain, and swimming may go either way or nowhere.
RIVER = [(here, "drift", max(here - 1, 0), 1, int(here == 0)) for here in range(6)] + [
    (here, "swim", min(max(here + way, 0), 5), chance, 50 * (here == 5))
    for here in range(6)
    for way, chance in ((-1, 0.05), (0, 0.6), (1, 0.35))
]
#: Howard's taxicab, with chances in sixteenths.
TOWNS = [
    (here, action, there, sixteenths / 16, reward)
    for here, action, chances, rewards in [
        ("A", "cruise", (8, 4, 4), (10, 4, 8)),
        ("A", "stand", (1, 12, 3), (8, 2, 4)),
        ("A", "radio", (4, 2, 10), (4, 6, 4)),
        ("B", "cruise", (8, 0, 8), (14, 0, 18)),
        ("B", "stand", (1, 14, 1), (8, 16, 8)),
        ("C", "cruise", (4, 4, 8), (10, 2, 8)),
        ("C", "stand", (2, 12, 2), (6, 4, 2)),
        ("C", "radio", (12, 1, 3), (4, 0, 8)),
    ]
    for there, sixteenths, reward in zip("ABC", chances, rewards, strict=True)
    if sixteenths
]
MACHINE = [
    *[(0, "nothing", there, n / 16, 0) for there, n in ((1, 14), (2, 1), (3, 1))],
    *[(1, "nothing", there, n / 8, -1000) for there, n in ((1, 6), (2, 1), (3, 1))],
    *[(2, "nothing", there, 0.5, -3000) for there in (2, 3)],
    (2, "overhaul", 1, 1, -4000),
    *[(here, "replace", 0, 1, -6000) for here in (1, 2, 3)],
]


def random_rows(seed, size=None):
    """Names of several lengths, rewards of several sizes, and perhaps a terminal state."""
    rng = np.random.default_rng(seed)
    size = size or int(rng.integers(1, 15))
    name = rng.choice(["{}", "s{}", "level {}", "Waiting for part number {}", '"}} <b>{}'])
    actions = rng.choice(
        ["go", "wait", "Move west", "order a replacement"], rng.integers(1, 4), False
    )
    unit, landings = rng.choice([1, 0.25, 1000]), size + rng.integers(2)
    rows = []
    for state, action in np.ndindex(size, len(actions)):
        count = rng.integers(1, min(landings, 3) + 1)
        chances = (rng.multinomial(20 - count, np.ones(count) / count) + 1) / 20
        for there, chance in zip(rng.choice(landings, count, False), chances, strict=True):
            move = name.format(state), str(actions[action]), name.format(there)
            rows.append((*move, float(chance), float(unit * rng.integers(-9, 20))))
    return rows


def traffic_scene(model, **more):
    solution = solve(model, 0.9)
    visits = discounted_visits(model, solution.policy, np.array([model.start]), 0.9)
    flow = moves_from(model, solution.policy, visits)
    return Scene(solution.values, actions=solution.best, traffic=flow, **more)


def scenes(model):
    solution, state = solve(model, 0.9), int(model.live[-1])
    outcomes = model.outcomes(solution.policy[state])
    return [
        Scene(),
        Scene(solution.values, actions=solution.best, selected=[state], focus=state),
        Scene(solution.values, actions=solution.best, q=solution.q, focus=state),
        Scene(route=outcomes[:1]),
        Scene(route=outcomes[:1], agent=int(model.next_state[outcomes[0]])),
        traffic_scene(model),
        traffic_scene(model, compact=True),
    ]
