"""Fewer points for a wide view, with every spike kept: each bucket gives its lowest and highest value."""

from collections.abc import Callable

import numpy as np

from companion.recording.series import Growing

Series = Callable[[int, int], np.ndarray]
"""The values from a start to a stop, as a (curves, ticks) array of floats, with NaN where there is none."""
CACHED_BUCKET = 32
"""The ticks in each bucket of the summary that is kept."""
BUCKETS_AT_ONCE = 512
"""Few enough to stay in the processor's cache."""


def _extremes(lows: np.ndarray, highs: np.ndarray, bucket: int) -> np.ndarray:
    """Each bucket's lowest and highest. Merging pairs again and again is quicker than reducing many short rows."""
    while bucket > 1:
        if lows.shape[1] % 2:  # the last value has no partner, so it is paired with itself
            lows, highs = np.hstack((lows, lows[:, -1:])), np.hstack((highs, highs[:, -1:]))
        lows, highs = np.fmin(lows[:, ::2], lows[:, 1::2]), np.fmax(highs[:, ::2], highs[:, 1::2])
        bucket //= 2
    return np.array((lows, highs))


def bucket_for(ticks: int, most: int) -> int:
    """The smallest power of two that leaves at most so many buckets."""
    return 1 << (max(ticks - 1, 0) // max(most, 1)).bit_length()


class Thinner:
    """Keeps the extremes of small buckets, so that a wide view need not read every tick again."""

    def __init__(self, series: Series) -> None:
        self._series = series
        curves = len(series(0, 1))
        self._lows, self._highs = Growing(curves, float), Growing(curves, float)

    def keep_up(self, settled: int) -> None:
        """Summarises in whole batches while the view is narrow, so that zooming out never has much to do."""
        self._summarise(settled // (CACHED_BUCKET * BUCKETS_AT_ONCE) * BUCKETS_AT_ONCE)

    def extremes(self, start: int, stop: int, bucket: int, settled: int) -> np.ndarray:
        """(2, curves, buckets). `start` is a multiple of the bucket; values before `settled` never change."""
        if bucket < CACHED_BUCKET or not settled:
            values = self._series(start, stop)
            return _extremes(values, values, bucket)
        first, whole = start // CACHED_BUCKET, min(stop, settled) // CACHED_BUCKET
        self._summarise(whole)
        tail = self._series(max(whole * CACHED_BUCKET, start), stop)
        tail_lows, tail_highs = _extremes(tail, tail, CACHED_BUCKET)
        lows = np.hstack((self._lows.data[:, first:whole], tail_lows))
        highs = np.hstack((self._highs.data[:, first:whole], tail_highs))
        return _extremes(lows, highs, bucket // CACHED_BUCKET)

    def _summarise(self, buckets: int) -> None:
        while (done := self._lows.length) < buckets:
            values = self._series(done * CACHED_BUCKET, min(buckets, done + BUCKETS_AT_ONCE) * CACHED_BUCKET)
            lows, highs = _extremes(values, values, CACHED_BUCKET)
            self._lows.append(lows)
            self._highs.append(highs)
