"""The labels under the plots: the game's tick counter, or the level's time."""

import math
from typing import NamedTuple

import numpy as np

from companion.recording.timeline import Timeline
from companion.times import TICKS_PER_GAME_SECOND, game_time

TIME_STEPS = (1, 2, 11, *(seconds * TICKS_PER_GAME_SECOND for seconds in (1, 2, 5, 10, 15, 30, 60)))
"""In ticks. Eleven are half of the game's second."""


class Label(NamedTuple):
    place: float
    text: str


def round_labels(low: float, high: float, least_apart: float) -> list[Label]:
    power = 10 ** math.floor(math.log10(max(least_apart, 1)))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_apart)
    return [Label(n * step, str(n * step)) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def counter_at(timeline: Timeline, place: float) -> int:
    """The game's own counter, which parts from the axis once it has restarted."""
    index = timeline.index_at(place)
    return int(timeline.ticks["tick"][index]) + round(place) - int(timeline.position[index])


def tick_labels(timeline: Timeline, low: float, high: float, least_apart: float) -> list[Label]:
    places = [place for place, _ in round_labels(low, high, least_apart)] if len(timeline) else []
    return [Label(place, str(tick)) for place in places if (tick := counter_at(timeline, place)) >= 0]


def time_labels(timeline: Timeline, low: float, high: float, least_apart: float) -> list[Label]:
    """At round times, which begin again with each attempt. In a view of many attempts, at even distances."""
    start, stop = timeline.position.searchsorted((math.ceil(low), math.floor(high) + 1)).tolist()
    if start == stop:
        return []
    position, timer = timeline.position[start:stop], timeline.ticks.values("timer", start, stop)
    step = next((each for each in TIME_STEPS if each >= least_apart), None)
    if step is None:
        places = [place for place, _ in round_labels(position[0], position[-1], least_apart)]
        indexes = position.searchsorted(np.array(places, position.dtype))
    else:
        indexes = np.flatnonzero(timer % step == 0)
    labels: list[Label] = []
    for place, ticks in zip(position[indexes].tolist(), timer[indexes].tolist(), strict=True):
        if not labels or place - labels[-1].place >= 0.7 * least_apart:
            labels.append(Label(place, game_time(ticks)))
    return labels


def name_place(timeline: Timeline, place: float) -> str:
    """Both clocks, for the pointer."""
    if not len(timeline):
        return ""
    index, tick = timeline.index_at(place), f"tick {counter_at(timeline, place)}"
    if timeline.position[index] != round(place):
        return f"{tick}, missed" if timeline.position[0] < place < timeline.position[-1] else tick
    return f"{tick}  ·  level time {game_time(int(timeline.ticks['timer'][index]))}"
