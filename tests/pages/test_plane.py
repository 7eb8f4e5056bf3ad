"""The three steps on the plane of values."""

import re
from itertools import combinations, pairwise

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_plots.geometry import LETTER, MARKER, SIDES, Label, Square, clipped, place_labels
from mdp_plots.resolving import for_plotly
from mdp_ui.stage.pictures import Pictures
from tests.calculator import NUMBER, number
from tests.independent import Plain
from tests.pages.soundness import HOSTILE, assert_sound, assert_sound_text
from tests.pages.test_wandering import own_world
from tests.pages.visiting import Reader

STEPS = [
    ("value_iteration", "plane"),
    ("policy_iteration", "hops"),
    ("policy_iteration", "program"),
]
every_step = pytest.mark.parametrize(("page", "step"), STEPS)


def table(rows):
    quoted = (",".join('"' + str(cell).replace('"', '""') + '"' for cell in row) for row in rows)
    return own_world(("table", "\n".join(["s,a,s',p,r", *quoted])))


def figure_of(reader):
    (pictures,) = reader.all(Pictures)
    return pictures.frame.figures[0]


def curves(trace):
    points = np.column_stack([trace["x"], trace["y"]])
    pieces = np.split(points, np.flatnonzero(np.isnan(points[:, 0])) + 1)
    return [piece[:-1] for piece in pieces if len(piece) > 1]


def rows_of(reader):
    rows = re.findall(r"<tr[^>]*>(<td.*?)</tr>", reader.markup)
    cells = (re.findall(r"<td[^>]*>(.*?)</td>", row) for row in rows)
    return [[re.sub(r"<[^>]*>", "", cell) for cell in row] for row in cells]


@every_step
def test_another_world_gets_the_racing_car_and_is_kept_for_other_steps(page, step):
    reader = Reader(page, step=step, world="tram", stops=20)
    assert "shows the racing car" in reader.words
    assert figure_of(reader)["layout"]["xaxis"]["title"]["text"] == "V(cool)"
    assert reader.dials["gamma"].value == 0.9
    reader.do("open", page=page, step="rounds")
    assert (reader.view.world.key, reader.view.gamma) == ("tram", 1)
    assert reader.dials["stops"].value == 20
    assert "shows the racing car" not in Reader(page, step=step, world="racecar").words


def test_value_iteration_keeps_its_promise_from_any_guess():
    reader = Reader("value_iteration", step="plane", world="racecar", gamma=0.8, guess="0_0")
    assert rows_of(reader)[2] == ["2", "3.200", "2.200", "4.800", "5.120"]
    assert (
        "After round 3 it is 3.840 away, within the promised 8.000 × 0.8³ = 4.096" in reader.words
    )
    axes = figure_of(reader)["layout"]
    for guess in ("-5_20", "20_-5", "3_3.5"):
        reader.turn(guess=guess)
        assert reader.received < 25_000
        assert figure_of(reader)["layout"] == axes
        plain, values = Plain(reader.view.model, 0.8), np.array([*map(float, guess.split("_")), 0])
        for row in rows_of(reader):
            assert list(map(number, row[1:3])) == pytest.approx(values[:2], abs=5.1e-4)
            assert number(row[3]) <= number(row[4])
            values = plain.backup(values)


def test_the_boxes_are_squares_around_the_answer_that_shrink_by_gamma():
    reader = Reader("value_iteration", step="plane", world="racecar", gamma=0.8, guess="0_0")
    boxes = curves(figure_of(reader)["data"][2])
    assert len(boxes) > 8
    for k, box in enumerate(boxes):
        assert np.ptp(box, axis=0) == pytest.approx([16 * 0.8**k] * 2, abs=0.01)
        assert box[:4].mean(axis=0) == pytest.approx([8, 7], abs=0.01)


def test_a_guess_is_kept_in_the_picture_and_can_be_the_answer():
    reader = Reader("value_iteration", step="plane", guess="1e300_-1e300")
    layout = figure_of(reader)["layout"]
    corner = [layout["xaxis"]["range"][1], layout["yaxis"]["range"][0]]
    assert figure_of(reader)["handle"]["at"] == corner
    assert "This guess is V* itself" in reader.turn(guess="15.6_14.4").words
    assert "guess" not in reader.turn(guess="nan_1").address


def test_policy_iteration_hops_to_the_best_point():
    reader = Reader("policy_iteration", step="hops")
    points = {number: (x, y) for x, y, number in figure_of(reader)["targets"]}
    expected = [(10, 10), (10, -10), (15.5, 14.5), (-4.545455, -10)]
    assert np.array(list(points.values())) == pytest.approx(np.array(expected))
    captions = [re.sub("<[^>]*>", "", frame.caption) for frame in reader.frames.values()]
    assert "fast, fast is worth (−4.545, −10.000). Improving it gives slow, slow" in captions[0]
    assert "fast, slow is worth (15.500, 14.500)" in captions[2]
    assert ["V*" in str(frame.figures) for frame in reader.frames.values()] == [False, False, True]
    reader.turn(round=3).use("picture", 1)
    assert "slow, fast is worth (10.000, −10.000)" in reader.words
    assert "round" not in reader.turn(round=2).use("start", "0-2").address


def test_the_program_is_written_out_and_judges_the_readers_point():
    reader = Reader("policy_iteration", step="program", point="20_10")
    assert rows_of(reader) == [
        ["1 cool: slow", "V(cool) ≥ 1 + 0.9 V(cool)", "1.000"],
        ["2 cool: fast", "V(cool) ≥ 2 + 0.45 V(cool) + 0.45 V(warm)", "4.500"],
        ["3 warm: slow", "V(warm) ≥ 1 + 0.45 V(cool) + 0.45 V(warm)", "−4.500"],
        ["4 warm: fast", "V(warm) ≥ −10", "20.000"],
    ]
    assert "not allowed. For warm: slow, Q is more than V by 4.500" in reader.words
    assert "fast at cool 5.500 times and slow at warm 4.500 times" in reader.words
    assert "keeps every constraint, and its sum is 49.000" in reader.turn(point="25_24").words
    reader.turn(point="15.5_14.6")
    assert "(15.500, 14.500), with a sum of 30.000" in reader.words
    assert "V equals Q for cool: fast and warm: slow" in reader.words


def test_in_class_the_answers_wait_and_the_clicker_moves_the_point():
    reader = Reader("value_iteration", step="plane", present=True, guess="0_0")
    assert "11.300" not in reader.words
    assert len(curves(figure_of(reader)["data"][2])) == 1
    assert "11.300" in reader.do("forward").words

    reader = Reader("policy_iteration", step="program", present=True)
    assert "V*" not in str(figure_of(reader))
    assert "5.500" not in reader.words
    assert "This is the lowest corner" in reader.do("forward").do("forward").words


RESTING = [("x", "wait", "x", 1, 0), ("x", "go", "y", 1, -5), ("y", "out", "end", 1, 3)]


def test_at_gamma_1_the_boxes_promise_nothing_and_resting_is_a_constraint():
    reader = Reader("value_iteration", step="plane", gamma=1, guess="2_0", **table(RESTING))
    assert "do not shrink" in reader.words
    assert "After 400 rounds it is 2.000 away" in reader.words
    reader = Reader("policy_iteration", step="program", gamma=1, point="-1_3", **table(RESTING))
    assert "For x: resting, Q is more than V by 1.000" in reader.words


@st.composite
def two_state_tables(draw):
    """Few distinct numbers, so that ties and policies with the same values are common."""
    states, rows = [f"{HOSTILE} a long name {n}" for n in range(3)], []
    scale = draw(st.sampled_from([1, 1, 1e-4, 1e6]))
    for state in states[:2]:
        for action in range(draw(st.sampled_from([1, 2, 3, 9]))):
            landings = draw(st.lists(st.sampled_from(states), min_size=1, max_size=2, unique=True))
            reward = scale * draw(st.sampled_from([0, -1, 1, 2]))
            rows += [(state, f"{HOSTILE}{action}", s, 1 / len(landings), reward) for s in landings]
    return table(rows)


@settings(max_examples=40)
@given(two_state_tables(), st.sampled_from([0, 0.5, 0.99, 1]))
def test_any_world_with_two_states(world, gamma):
    readers = [Reader(page, step=step, gamma=gamma, **world) for page, step in STEPS]
    for reader in readers:
        assert_sound(reader)
        assert "shows the racing car" not in reader.markup
        assert "apology" not in [part.look.split(" ")[-1] for part in reader.parts]
    if readers[0].alerts:
        return
    assert all(go.Figure(for_plotly(figure_of(reader))).data for reader in readers)
    best = readers[0].view.setting.solution.values[:2]
    near = {"abs": 1e-3 * np.ptp(figure_of(readers[2])["layout"]["xaxis"]["range"])}

    (region,) = curves(figure_of(readers[2])["data"][1]) or [best[None]]
    assert region.min(axis=0) == pytest.approx(best, **near)

    captions = [frame.caption for frame in readers[1].frames.values()]
    assert_sound_text(" ".join(captions))
    worth = [list(map(number, re.findall(f"<b>({NUMBER})</b>", each))) for each in captions]
    assert all(np.greater_equal(after, before).all() for before, after in pairwise(worth))
    assert worth[-1] == pytest.approx(best, rel=0.06, abs=5.1e-4)


def test_a_half_plane_is_cut_from_a_square():
    square = Square(np.zeros(2), 1).corners
    assert clipped(square, np.ones(2), 1).tolist() == [[1, 0], [1, 1], [0, 1]]
    assert not len(clipped(square, np.ones(2), 3))


def test_labels_of_points_that_coincide_do_not_overlap_or_leave_the_picture():
    window, point = Square(np.full(2, 0.5), 0.5), np.array([[0.5, 0.99]])
    placed = place_labels(window, [Label("slow, slow", "", point)] * 9, point, point)
    half = LETTER * (10, 1) / 2
    centres = [
        each.point + (half + each.label.gap_on(each.side) * MARKER) * SIDES[each.side]
        for each in placed
    ]
    assert 2 <= len(centres) < 9
    assert all(((half <= centre) & (centre <= 1 - half)).all() for centre in centres)
    assert all((np.abs(a - b) >= 2 * half).any() for a, b in combinations(centres, 2))
