"""Graphs and heatmaps say what the model says, in text that is large enough and never overlaps."""

import html
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from mdp_core import MDP, read_table, solve
from mdp_plots import colours
from mdp_plots.graph import Graph
from mdp_plots.graph_spec import whole
from mdp_plots.graph_text import LEADING, width_of
from mdp_plots.placement import UNIT
from mdp_plots.scene import Scene
from mdp_ui.paths import example
from mdp_ui.worlds.catalogue import WORLDS
from mdp_ui.worlds.setting import Setting
from tests.core.test_textbooks import STUDENT, built_in
from tests.plots import diagrams
from tests.plots.diagrams import random_rows, scenes, traffic_scene
from tests.plots.test_resolving import accepted

GRAPHS = {
    "corridor": MDP.from_rows(diagrams.CORRIDOR),
    "river": MDP.from_rows(diagrams.RIVER),
    "student": MDP.from_rows(STUDENT),
    **{key: built_in(key) for key in ("racecar", "dice", "forest")},
    **{name: read_table(example(name)) for name in ("machine.csv", "studying.csv")},
}
TANGLES = {
    "towns": MDP.from_rows(diagrams.TOWNS),
    "costs": MDP.from_rows(diagrams.MACHINE),
    "inventory": built_in("inventory"),
    "inventory.csv": read_table(example("inventory.csv")),
}
OTHERS = {f"seed {seed}": MDP.from_rows(random_rows(seed)) for seed in range(30)}
LARGE = MDP.from_rows(random_rows(1, 300))
WIDE = MDP.from_rows(
    (state, action, (state + step) % 20, step / 10, 1000 * step)
    for state, action in np.ndindex(20, 2)
    for step in (1, 2, 3, 4)
)
MODELS = GRAPHS | TANGLES | OTHERS | {"large": LARGE, "wide": WIDE}
INVENTORY = TANGLES["inventory"]
draw = Graph().draw


def words(figure):
    """Each label's place, in the figure's units, and its lines of plain text."""
    return [
        (complex(x, y), [re.sub("<.*?>", "", line) for line in text.split("<br>")])
        for trace in figure["data"]
        if trace.get("mode") == "text"
        for x, y, text in zip(trace["x"], trace["y"], trace["text"], strict=True)
        if text
    ]


def places(figure):
    return {state: complex(x, y) for x, y, state in figure["places"]}


def points(track):
    return [complex(*point) for point in track["points"]]


def room_of(lines):
    return complex(max(map(width_of, lines)), LEADING * len(lines) - 0.3) / UNIT


@pytest.mark.parametrize("name", MODELS)
def test_text_is_apart_and_inside_and_fits_a_phone(name):
    model = MODELS[name]
    for scene in scenes(model):
        figure = draw(model, scene)
        boxes = [(at, room_of(lines), lines) for at, lines in words(figure)]
        for (one, size, text), (other, its_size, its_text) in combinations(boxes, 2):
            apart, reach = one - other, (size + its_size) / 2
            assert abs(apart.real) > reach.real or abs(apart.imag) > reach.imag, (text, its_text)
        (left, right), (bottom, top) = (figure["layout"][f"{a}axis"]["range"] for a in "xy")
        for at, size, text in boxes:
            assert left - 0.01 < at.real - size.real / 2 < at.real + size.real / 2 < right + 0.01
            assert bottom < at.imag < top, text
        assert figure["lines"] <= (24 if scene.compact else 40)  # 9 pixels to a line.
        assert len(places(figure)) == len(figure["places"])
        assert "<b><b>" not in str(figure)
        if Graph().can_pick_any_state(model) and not scene.compact:
            assert {state for *_, state in figure["targets"]} == set(model.live.tolist())


@pytest.mark.parametrize("name", ["corridor", "towns", "large"])
def test_plotly_accepts_each_kind_of_picture(name):
    for scene in scenes(MODELS[name]):
        accepted(draw(MODELS[name], replace(scene, read=[0], changed=[0])))


@pytest.mark.parametrize("name", GRAPHS)
def test_a_small_model_is_a_whole_graph_whose_arrows_end_at_their_states(name):
    model = GRAPHS[name]
    spec = whole(model, Scene())
    drawn = []
    for arrow, curve in zip(spec.arrows, spec.placement.curves, strict=True):
        assert (
            abs(spec.nodes[arrow.head].gap_to(curve[-1] - spec.placement.places[arrow.head])) < 0.3
        )
        if arrow.head < model.size:
            (outcome,) = arrow.outcomes
            assert spec.states[arrow.head] == model.next_state[outcome]
            drawn.append(outcome)
    assert drawn == list(range(len(model.reward)))


def test_a_corridor_stands_in_a_row_in_its_own_order():
    model = GRAPHS["corridor"]
    for scene in scenes(model)[:-1]:
        at = places(draw(model, scene))
        assert len({place.imag for place in at.values()}) == 1
        names = [model.states[state] for state in sorted(at, key=lambda state: at[state].real)]
        assert names == ["s1", "s2", "s3", "s4", "s5", "s6"]


def read_heatmap(model, figure):
    """Its cells as a reader finds them: by the names to their left and the state above."""
    columns = {round(at.real, 2): model.states[state] for state, at in places(figure).items()}
    body = [(at, lines[0]) for at, lines in words(figure) if at.imag < 0 and len(lines[0]) < 20]
    cells, action = {}, None
    for y in sorted({at.imag for at, _ in body}, reverse=True):
        row = sorted((round(at.real, 2), text) for at, text in body if at.imag == y)
        *heading, state = (text for x, text in row if x < 0)
        action = heading[0] if heading else action
        cells |= {(state, action, str(columns[x])): text for x, text in row if x in columns}
    return cells


@pytest.mark.parametrize("name", TANGLES)
def test_a_tangle_is_a_heatmap_with_every_probability_and_reward(name):
    model = TANGLES[name]
    assert read_heatmap(model, draw(model, Scene())) == {
        (str(state), action, str(there)): f"{chance:g} ({f'{reward:+g}' if reward else 0})".replace(
            "-", "−"
        )
        for state, action, there, chance, reward in model.rows()
    }


def test_a_wide_heatmap_gives_expected_rewards_and_says_what_it_leaves_out():
    text = [line for _, lines in words(draw(WIDE, Scene())) for line in lines]
    assert text.count("(+3000)") == text.count("0.4") == 10
    assert "Only 11 of 20 states and 10 of 40 rows are shown." in text


@pytest.mark.parametrize("name", ["corridor", "towns", "wide"])
def test_hidden_chances_leave_no_trace(name):
    model = MODELS[name]
    # The outcomes keep their order of likelihood, by which a large model's states are chosen.
    squared = model.probability**2
    totals = np.add.reduceat(squared, model.first_outcome[:-1])
    other = replace(model, probability=squared / totals[model.outcome_pair])
    scene = Scene(selected=[model.start], focus=model.start, hides_chances=True)
    assert repr(draw(model, scene)["data"]) == repr(draw(other, scene)["data"])
    assert repr(draw(model, Scene())["data"]) != repr(draw(other, Scene())["data"])


def test_a_chance_that_is_nearly_certain_is_not_drawn_as_1():
    model = MDP.from_rows([("a", "go", "a", 0.999999, 2), ("a", "go", "b", 0.000001, 0)])
    assert {arrow.chance for arrow in whole(model, Scene()).arrows} == {"0.999999", "1e−6"}


def test_a_route_hides_none_of_the_best_actions():
    model = GRAPHS["racecar"]
    staying_cool = model.outcomes(model.pair("cool", "fast"))[:1]
    text = str(draw(model, Scene(actions=solve(model, 0.9).best, route=staying_cool)))
    assert (text.count("<b>fast"), text.count("<b>slow")) == (1, 1)


def test_a_click_on_a_row_picks_the_state_that_it_is_from():
    figure = draw(INVENTORY, Scene())
    rows = {at.imag: lines[0] for at, lines in words(figure) if lines[0].startswith("stock")}
    clicks = {(y, INVENTORY.states[state]) for _, y, state in figure["targets"] if y < 0}
    assert clicks == {(y, name) for y, name in rows.items() if y < 0}
    assert len(clicks) == INVENTORY.pair_count


def test_a_large_model_shows_the_state_in_focus_and_where_its_actions_lead():
    for state in range(0, 300, 50):
        shown = places(draw(LARGE, Scene(focus=state)))
        likeliest = max(
            np.flatnonzero(LARGE.outcome_state == state), key=lambda o: LARGE.probability[o]
        )
        assert {state, LARGE.next_state[likeliest]} <= shown.keys()


@pytest.mark.parametrize(
    ("key", "dial", "values"),
    [
        ("inventory", "fee", np.arange(0, 12, 0.75)),
        ("inventory", "storage", np.arange(0, 5, 0.3)),
        ("forest", "fire", np.arange(0.01, 0.99, 0.07)),
    ],
)
def test_states_hold_still_while_a_dial_changes_the_policy(key, dial, values):
    models = [Setting.default(WORLDS[key]).but(**{dial: round(v, 2)}).model for v in values]
    assert len({tuple(solve(model, 0.9).policy) for model in models}) > 1
    for scene_of in (traffic_scene, lambda model: Scene()):
        figures = [draw(model, scene_of(model)) for model in models]
        assert len({str((figure["places"], figure["layout"])) for figure in figures}) == 1


@pytest.mark.parametrize("name", ["corridor", "student", "machine.csv", "towns", "costs"])
def test_states_hold_still_as_an_extra_cost_adds_digits(name):
    model = MODELS[name]
    models = [replace(model, reward=model.reward - cost) for cost in (0, 0.1, 1.37, 4.99)]
    for scene_of in (traffic_scene, lambda model: Scene()):
        assert len({str(draw(each, scene_of(each))["places"]) for each in models}) == 1


def test_each_link_is_as_wide_as_its_traffic():
    scene = traffic_scene(INVENTORY)
    stream = draw(INVENTORY, scene)["data"][0]
    outline = stream["x"] + 1j * stream["y"]
    ribbons = np.split(outline, np.flatnonzero(np.isnan(outline)) + 1)[:-1]
    areas = [abs((each[:-1].conj() * np.roll(each[:-1], 1)).imag.sum()) / 2 for each in ribbons]
    widths = np.array(areas) / [np.abs(np.diff(each[:-1])).sum() / 2 for each in ribbons]
    moves = scene.traffic[scene.traffic > 0]
    assert widths / widths.max() == pytest.approx(moves / moves.max(), abs=0.05)


@pytest.mark.parametrize("name", ["dice", "corridor", "inventory"])
def test_tracks_run_from_state_to_state(name):
    model = MODELS[name]
    moves = range(len(model.reward))
    for scene in (Scene(moves=moves), traffic_scene(model, moves=moves)):
        figure = draw(model, scene)
        at = places(figure)
        for outcome, track in zip(moves, figure["tracks"], strict=True):
            first, *between, last = points(track)
            assert first == pytest.approx(at[model.outcome_state[outcome]], abs=0.01)
            assert last == pytest.approx(at[model.next_state[outcome]], abs=0.01)
            assert between or (name == "inventory" and not scene.traffic[outcome])


def test_a_track_passes_its_diamond_and_is_empty_if_a_state_is_not_drawn():
    dice = GRAPHS["dice"]
    figure = draw(dice, Scene(moves=dice.outcomes(dice.pair(dice.states[0], "stay"))))
    (fork,) = (t for t in figure["data"] if t.get("marker", {}).get("symbol") == "diamond")
    for track in figure["tracks"]:
        assert min(abs(at - complex(*fork["x"], *fork["y"])) for at in points(track)) < 0.15
    figure = draw(LARGE, Scene(moves=range(len(LARGE.reward))))
    is_drawn = np.isin([LARGE.outcome_state, LARGE.next_state], list(places(figure))).all(axis=0)
    assert [bool(track["points"]) for track in figure["tracks"]] == is_drawn.tolist()


@pytest.mark.parametrize("name", GRAPHS | TANGLES)
def test_the_agent_ends_its_move_where_it_stands_and_covers_no_words(name):
    model = MODELS[name]
    for outcome, there in enumerate(model.next_state.tolist()):
        figure = draw(model, Scene(route=[outcome], moves=[outcome], agent=there))
        (agent,) = (trace for trace in figure["data"] if trace.get("meta") == "agent")
        stands, radius = complex(*agent["x"], *agent["y"]), float(agent["marker"]["size"][:-1]) / 2
        assert points(figure["tracks"][0])[-1] == pytest.approx(stands, abs=0.01)
        for at, lines in words(figure):
            apart, reach = stands - at, room_of(lines) / 2
            gap = complex(
                max(abs(apart.real) - reach.real, 0), max(abs(apart.imag) - reach.imag, 0)
            )
            assert abs(gap) > 0.9 * radius, html.unescape(lines[0])


def test_states_that_are_read_or_have_changed_are_marked():
    figure = draw(INVENTORY, Scene(selected=[0], read=[0, 2], changed=[3]))
    at = places(figure)
    (rings,) = (t for t in figure["data"] if t.get("marker", {}).get("color") is colours.VALUE)
    assert rings["x"] == [at[0].real, at[2].real]
    (corner,) = (t for t in figure["data"] if t.get("fillcolor") == colours.CELL_CHANGE)
    assert min(at, key=lambda state: abs(at[state].real - corner["x"][0])) == 3


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([-18635.2, -19453.9], ["−18635", "−19454"]),
        ([0, 2.854, 26.24, 122.4], ["0.00", "2.85", "26.2", "122"]),
        ([5, 122.1, 122.4], ["5.00", "122.1", "122.4"]),
        ([0, 0.011, 0.014], ["0.000", "0.011", "0.014"]),
        ([2.261, 2.264, 9], ["2.26", "2.26", "9.00"]),
        ([1_863_500, 1_945_400], ["1.864M", "1.945M"]),
        ([3, 3 + 1e-13, np.inf, np.nan], ["3.00", "3.00", "∞", "?"]),
    ],
)
def test_labels_tell_values_apart(values, labels):
    assert list(map(Scene(np.array(values, float)).label, values)) == labels


def test_a_films_digits_hold_still():
    frames = [Scene(np.array(values), scale=130) for values in ([100.0, 120.0], [122.1, 122.4])]
    assert [[each.label(v) for v in each.values] for each in frames] == [
        ["100.0", "120.0"],
        ["122.1", "122.4"],
    ]
