"""The parts of the window that need no Qt."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.ui.model.thinning import Thinner
from companion.ui.model.viewport import RATES, Viewport
from tests.support.recordings import row, timeline_of


@given(st.integers(0, 999), st.integers(1, 3000), st.sampled_from([2, 16, 32, 256]), st.floats(0, 1), st.floats(0, 1))
def test_each_bucket_keeps_its_lowest_and_highest_value(seed, length, bucket, begin, settled):
    values = np.random.default_rng(seed).normal(size=length)
    values[::7] = np.nan
    start = int(begin * (length - 1)) // bucket * bucket
    thinner = Thinner(lambda low, high: np.array((values, -values))[:, low:high])
    thinner.extremes(0, length // 2, 32, int(settled * length))
    (lows, negated_lows), (highs, _) = thinner.extremes(start, length, bucket, int(settled * length))
    parts = [values[at : at + bucket] for at in range(start, length, bucket)]
    np.testing.assert_array_equal(lows, [np.fmin.reduce(part) for part in parts])
    np.testing.assert_array_equal(highs, [np.fmax.reduce(part) for part in parts])
    np.testing.assert_array_equal(negated_lows, -highs)


def test_a_summary_that_was_kept_up_leaves_little_to_read_on_zooming_out():
    values, read = np.arange(1e6), []

    def series(start, stop):
        read.append(stop - start)
        return values[None, start:stop]

    thinner = Thinner(series)
    thinner.keep_up(len(values))
    read.clear()
    (lows,), (highs,) = thinner.extremes(0, len(values), 2**19, len(values))
    assert (lows.tolist(), highs.tolist()) == ([0, 2**19], [2**19 - 1, 999_999])
    assert sum(read) < len(values) / 25


@pytest.mark.parametrize("rate", RATES)
def test_playback_runs_at_30_ticks_a_second_times_its_rate(rate):
    viewport = Viewport(timeline_of([row(tick=tick) for tick in range(1000)]), live=False)
    viewport.rate = rate
    viewport.toggle_play()
    for _ in range(64):
        viewport.advance(1.001 / 32)
    assert viewport.cursor == int(60.06 * rate)


def test_playing_to_the_end_stops_a_replay_and_rejoins_a_live_game():
    for live in (False, True):
        viewport = Viewport(timeline_of([row(tick=tick) for tick in range(50)]), live=live)
        viewport.seek(40)
        viewport.toggle_play()
        viewport.advance(1)
        assert (viewport.cursor, viewport.playing, viewport.following) == (49, False, live)
