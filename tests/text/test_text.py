import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdp_core import MDP
from mdp_plots.names import abbreviations, listed
from mdp_plots.numbers import at_most, fixed, percent, short
from mdp_ui.text.arithmetic import backup_table
from tests.calculator import number, sums, wrong_sums


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (fixed, -2.2e-16, "0.000"),
        (fixed, 0.8125, "0.813"),
        (fixed, -1.37e-6, "−1.4e−6"),
        (fixed, 2.5e12, "2.5e12"),
        (fixed, -math.inf, "−∞"),
        (short, 2 / 3, "2/3"),
        (short, float("0.333333333333"), "1/3"),
        (short, 0.1 + 0.2, "0.3"),
        (short, 0.999999, "0.999999"),
        (short, -1234567, "−1234567"),
        (at_most, 1.37e-6, "1.4e−6"),
        (at_most, 1.31e-6, "1.4e−6"),
        (at_most, 8.000000000000002, "8"),
        (at_most, 1234.1, "1235"),
        (percent, 0.0065, "0.65%"),
        (percent, 1e-7, "under 0.01%"),
        (percent, 0.99999, "over 99.99%"),
        (percent, -1e-17, "0%"),
        (percent, 1 - 1e-15, "100%"),
    ],
)
def test_numbers(write, value, text):
    assert write(value) == text


@given(st.floats(1e-12, 1e30))
def test_a_bound_is_rounded_up_but_not_far(bound):
    assert bound * (1 - 1e-11) <= number(at_most(bound)) <= bound * 1.1001


@given(st.lists(st.text("ab ", min_size=1, max_size=30), unique=True), st.integers(8, 20))
def test_shortened_names_stay_apart(names, longest):
    short_names = abbreviations(names, longest)
    assert len(set(short_names)) == len(names)
    assert all(len(name) <= longest for name in short_names)


def test_a_shortened_name_keeps_what_sets_it_apart():
    names = ["project finished on time", "project finished late", "plan"]
    assert abbreviations(names, 14) == ["projec…on time", "project f…late", "plan"]


def test_a_list_says_what_it_leaves_out():
    assert (
        listed(["stake 1", "stake 2", "stake 3"], "or", 2, "other actions")
        == "stake 1 or 2 other actions"
    )


@given(
    st.lists(
        st.tuples(st.integers(1, 999), st.floats(-1e4, 1e4), st.floats(-1e6, 1e6)),
        min_size=1,
        max_size=12,
    ),
    st.floats(0, 1),
)
def test_any_backup_holds_on_a_calculator(outcomes, gamma):
    whole = sum(weight for weight, _, _ in outcomes)
    model = MDP.from_rows(
        ("s", "go", i, weight / whole, pays) for i, (weight, pays, _) in enumerate(outcomes)
    )
    values = np.array([0, *(value for *_, value in outcomes)], float)
    table = backup_table(model, gamma, values, [0])
    assert list(sums(table))
    assert not list(wrong_sums(table))
