"""A chart sends only the digits that can be seen."""

import numpy as np
import pytest

from mdp_plots import charts
from mdp_plots.colours import INK


def sent(numbers):
    return charts.chart([charts.line(numbers, numbers, INK)], {}, {})["data"][0]["y"]


def test_long_lists_are_rounded_and_keep_their_gaps():
    numbers = sent([100 / 3, 2 / 3, 0, np.nan, np.inf] * 4)
    np.testing.assert_array_equal(numbers[:5], [33.333, 0.66667, 0, np.nan, np.inf])


def test_tiny_and_huge_numbers_keep_their_size():
    numbers = np.geomspace(1e-308, 1e100, 50)
    assert sent(numbers) == pytest.approx(numbers, rel=1e-4, abs=0)


def test_numbers_that_lie_close_stay_apart():
    assert np.diff(sent(1e6 + np.arange(50) / 3000)) == pytest.approx(1 / 3000, rel=1e-2)
