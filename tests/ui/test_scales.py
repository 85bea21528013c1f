"""Which values a lane spans."""

import numpy as np
import pytest

from companion.ui.model.picture import Curve, Ink, Lane
from companion.ui.plots.scales import value_range


@pytest.mark.parametrize(
    ("values", "least", "expected"),
    [
        ([3, np.nan, 7], None, (3, 7)),
        ([np.nan], None, (0, 1)),
        ([5, 5], None, (4, 6)),
        ([3, 7], (0, 80), (0, 80)),
        ([-1, 81], (0, 80), (-10, 120)),
        ([np.nan], (0, -80), (-80, 0)),  # a user's constant may be negative
    ],
)
def test_a_lane_spans_its_values_and_grows_past_its_least_range_in_jumps(values, least, expected):
    curve = Curve(Ink.LIVE, np.arange(len(values)), np.array(values, float))
    assert value_range(Lane("", [curve], least)) == expected
