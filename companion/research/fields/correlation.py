"""How well what a place in the bytes does goes with a condition, or with a known value."""

from math import inf, sqrt

import numpy as np

SAMPLE, PROMISING = 4096, 0.3
"""To save time, a long shot is tried on SAMPLE ticks first, and dropped if it scores less than PROMISING there."""


class Coincidence:
    """Holds a condition against many events, in the usable ticks."""

    def __init__(self, holds: np.ndarray, usable: np.ndarray) -> None:
        self._usable, self._ticks = usable, int(np.count_nonzero(usable))
        self._held_at = np.flatnonzero(usable & holds)

    def of(self, verb: str, happened: np.ndarray) -> tuple[float, str]:
        """Their correlation, and the counts behind it in words."""
        ticks, held = self._ticks, len(self._held_at)
        times, both = int(np.count_nonzero(happened & self._usable)), int(np.count_nonzero(happened[self._held_at]))
        spread = sqrt(times * (ticks - times) * held * (ticks - held))
        score = (ticks * both - times * held) / spread if spread else 0.0
        if held == ticks > 0:  # a condition that always holds correlates with nothing, so the share of ticks serves
            score = both / ticks
        return score, f"{verb} in {both:,} of {held:,} ticks where it holds, and in {times - both:,} others"

    def best_near_miss(self, values: np.ndarray, changed: np.ndarray) -> tuple[float, str]:
        """Of the other things that a place may do when the condition holds, the one that fits best."""
        now, before, padded = values[1:], values[:-1], np.pad(changed, 1)
        comparisons: dict[str, tuple[np.ufunc, np.ndarray, np.ndarray]] = {
            "changed one tick later": (np.logical_and, padded[2:], self._usable),
            "changed one tick earlier": (np.logical_and, padded[:-2], self._usable),
            "rose": (np.greater, now, before),
            "fell": (np.less, now, before),
            "was not 0": (np.logical_and, now, self._usable),
        }
        # Most fail in a sample of the ticks where the condition holds, which saves going through them all.
        sample = self._held_at[:: len(self._held_at) // SAMPLE + 1]
        found = [
            self.of(verb, compare(left, right))
            for verb, (compare, left, right) in comparisons.items()
            if 0 < len(self._held_at) < self._ticks and compare(left[sample], right[sample]).mean() >= PROMISING
        ]
        return max(found, key=lambda each: each[0], default=(0.0, ""))


class Correlator:
    """Holds one series against many others, in the usable ticks."""

    def __init__(self, series: np.ndarray, usable: np.ndarray) -> None:
        self._left_out, self._count = np.flatnonzero(~usable), max(int(np.count_nonzero(usable)), 1)
        self._origin = int(usable.argmax()) if len(usable) else 0
        self._centred = np.where(usable, series - series[usable].sum(dtype=float) / self._count, 0.0)
        self._spread = float(self._centred @ self._centred)

    def fit(self, series: np.ndarray) -> tuple[float, float]:
        """Pearson's correlation, and how far the given series moves for each 1 of this one."""
        # Measured from one of its values, so that a large and nearly constant series loses no precision.
        values = np.subtract(series, series[self._origin], dtype=float)
        values[self._left_out] = 0
        together, spread = values @ self._centred, values @ values - values.sum() ** 2 / self._count
        if not 0 < spread * self._spread < inf:
            return 0.0, 0.0
        return float(together / sqrt(spread * self._spread)), float(together / self._spread)
