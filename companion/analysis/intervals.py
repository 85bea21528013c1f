"""From many ticks' bounds on a constant to the interval that fits them."""

from dataclasses import dataclass

import numpy as np

UNBOUNDED = 2**50


@dataclass(frozen=True)
class Interval:
    """Bounds are inclusive; None is no bound."""

    published: int
    low: int | None = None
    high: int | None = None
    ticks: int = 0
    """How many bear on the constant."""
    dissenting: int = 0
    """How many of them fit no value in the interval."""

    @property
    def consistent(self) -> bool | None:
        """None where there is no evidence."""
        return self.nearest(self.published) == self.published if self.ticks else None

    @property
    def best(self) -> int:
        """The published value if it fits, else the middle of the interval, or its only bound."""
        if not self.consistent and self.low is not None and self.high is not None:
            return (self.low + self.high) // 2
        return self.nearest(self.published)

    def nearest(self, value: int) -> int:
        value = value if self.low is None else max(value, self.low)
        return value if self.high is None else min(value, self.high)

    def phrase(self) -> str:
        if not self.ticks:
            return "no evidence"
        if self.low is None or self.high is None:
            return f"at most {self.high}" if self.low is None else f"at least {self.low}"
        return f"exactly {self.low}" if self.low == self.high else f"between {self.low} and {self.high}"


def agreed(published: int, *bounds: tuple[np.ndarray | int, np.ndarray | int]) -> Interval:
    """The values that the most ticks agree on, so that a few faulty ones cannot empty the interval.

    Each pair holds one low and one high bound for each of some ticks. Where several stretches of
    values tie, the interval covers them all.
    """
    pairs = [np.broadcast_arrays(low, high) for low, high in bounds]
    lows, highs = (np.sort(np.concatenate(side)) for side in zip(*pairs, strict=True))
    if not len(lows):
        return Interval(published)
    candidates = lows[np.flatnonzero(np.diff(lows, prepend=lows[0] - 1))]
    support = lows.searchsorted(candidates, "right") - highs.searchsorted(candidates, "left")
    winners = candidates[support == support.max()]
    low, high = int(winners[0]), int(highs[highs.searchsorted(winners[-1])])
    return Interval(
        published,
        None if low <= -UNBOUNDED else low,
        None if high >= UNBOUNDED else high,
        len(lows),
        len(lows) - int(support.max()),
    )


def exactly(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return values, values


def at_least(values: np.ndarray) -> tuple[np.ndarray, int]:
    return values, UNBOUNDED


def at_most(values: np.ndarray) -> tuple[int, np.ndarray]:
    return -UNBOUNDED, values
