"""Where each lane is, and which values it spans."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.ui.model.picture import Lane

FOOT = 7
"""Pixels left free below a lane's lowest value."""
LEAST_USUAL_HEIGHT = 44
"""When the lanes would be lower than this, they are scrolled instead."""


class Scale(NamedTuple):
    """A lane's place in pixels from the top, and the values at its two ends."""

    top: float
    bottom: float
    head: float
    """Pixels left free above the highest value, for the title."""
    low: float
    high: float

    def pixels(self, values: np.ndarray | float) -> np.ndarray:
        floor = self.bottom - FOOT
        return np.asarray(floor - (values - self.low) * ((floor - self.top - self.head) / (self.high - self.low)))

    def ticks(self) -> list[float]:
        """The values to label: round ones, about two lines of text apart or more."""
        most = max((self.bottom - self.top - self.head) / (2.0 * self.head), 1.0)
        rough = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        step = max(step, 1.0) if self.low.is_integer() and self.high.is_integer() else step
        found = [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        if len(found) == 1:  # one label does not show a scale, so the further end is labelled too
            return [found[0], max(self.low, self.high, key=lambda end: abs(end - found[0]))]
        return found or [self.low, self.high]


def value_range(lane: Lane) -> tuple[float, float]:
    """The values at the lane's foot and head."""
    values = np.concatenate([(), *[curve.y for curve in lane.curves]], axis=None)
    least_low, least_high = sorted(lane.least_range) if lane.least_range else (np.inf, -np.inf)
    low, high = float(np.fmin.reduce(values, initial=least_low)), float(np.fmax.reduce(values, initial=least_high))
    if not math.isfinite(high - low):
        return 0.0, 1.0
    if high - low <= 1e-9 * max(abs(high), 1e-20):  # a level line, which goes in the middle
        margin = max(1.0, 1e-6 * abs(high))
        return low - margin, high + margin
    if least_low < least_high:  # it grows in jumps, so that the scale does not change with every tick
        down, up = (least_high - least_low) / 8, (least_high - least_low) / 2
        low = least_low - down * math.ceil((least_low - low) / down)
        high = least_high + up * math.ceil((high - least_high) / up)
    return low, high


def heights(lanes: Sequence[Lane], room: float, line_height: float) -> list[float]:
    """Compact lanes take a line of text each, and the others share the rest by weight."""
    compact = line_height + 7
    weights = sum(lane.weight for lane in lanes if not lane.bands)
    shared = room - compact * sum(1 for lane in lanes if lane.bands)
    usual = max(shared / weights, LEAST_USUAL_HEIGHT) if weights else 0
    return [compact if lane.bands else usual * lane.weight for lane in lanes]


def scales(lanes: Sequence[Lane], heights: Sequence[float], top: float, line_height: float) -> list[Scale]:
    found = []
    for lane, height in zip(lanes, heights, strict=True):
        values = (0.0, 1.0) if lane.bands else value_range(lane)
        found.append(Scale(round(top), round(top + height), min(line_height + 4, height / 2), *values))
        top += height
    return found
