"""From many ticks' bounds on a constant to the interval that fits them."""

from dataclasses import dataclass
from typing import NamedTuple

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


class Claim(NamedTuple):
    """Where `holds`, the constant lies from `low` to `high`."""

    holds: np.ndarray
    low: np.ndarray | int = -UNBOUNDED
    high: np.ndarray | int = UNBOUNDED


def exactly(holds: np.ndarray, values: np.ndarray) -> Claim:
    return Claim(holds, values, values)


def agreed(published: int, weight: np.ndarray, *claims: Claim) -> Interval:
    """The values that the most ticks agree on, so that a few faulty ones cannot empty the interval.

    `weight` is how many ticks each entry stands for. Where several stretches of values tie, the interval
    covers them all.
    """
    lows, highs, weights = (
        np.concatenate(
            [np.broadcast_to(side, holds.shape)[holds] for side, (holds, _, _) in zip(sides, claims, strict=True)]
        )
        for sides in ([each.low for each in claims], [each.high for each in claims], [weight] * len(claims))
    )
    if not len(lows):
        return Interval(published)
    # Each stretch between two edges has one level of support.
    edges, places = np.unique(np.concatenate((lows, highs + 1)), return_inverse=True)
    support = np.bincount(places, np.concatenate((weights, -weights))).cumsum()
    winners = np.flatnonzero(support == support.max())
    low, high = int(edges[winners[0]]), int(edges[winners[-1] + 1]) - 1
    ticks = int(weight[np.logical_or.reduce([each.holds for each in claims])].sum())
    return Interval(published, None if low <= -UNBOUNDED else low, None if high >= UNBOUNDED else high, ticks)
