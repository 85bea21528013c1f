"""One attempt against another, by place in the level.

Each attempt is the list of blocks that it visited, less what a setback undid. The longest sequence of
blocks that both visited in the same order is their common route; that stays right where routes part
and rejoin or cross themselves. The gap at a block is the difference between the times of arrival.
"""

from bisect import bisect_left
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from companion.runs.attempts import Replay

NEAREST_VISITS = 6
"""Where the ghost crossed a block more often than this, only its visits nearest our progress are tried."""


class Visits(NamedTuple):
    arrival: np.ndarray
    """The tick's index."""
    block: np.ndarray
    time: np.ndarray


def visits(replay: Replay) -> Visits:
    timeline = replay.timeline
    start = replay.attempt.start
    stop = replay.attempt.stop
    x, y, z = (replay.values(axis).astype(np.int64) & 0xFFFFF for axis in "xyz")
    block = x << 40 | y << 20 | z
    keep = timeline.ticks.readable("x", start, stop)
    for setback in replay.attempt.setbacks:
        keep[max(setback.start - start, 1) : setback.stop - start] = False
    kept = np.flatnonzero(keep)
    arrivals = kept[np.flatnonzero(np.diff(block[kept], prepend=-1))]
    # After a missed tick, the time of arrival is not known.
    seen = np.where(arrivals == 0, timeline.ticks["timer"][start] <= 1, timeline.span[start + arrivals] == 1)
    time = replay.attempt.counted_time(timeline)
    arrivals = arrivals[seen & time.known[arrivals]]
    return Visits(arrivals + start, block[arrivals], time.ticks[arrivals])


class Race:
    """Gaps are in ticks; positive is behind the ghost."""

    def __init__(self, replay: Replay, ghost: Replay) -> None:
        self.ghost = ghost
        self._theirs = visits(ghost)
        self._ours = Visits(*np.zeros((3, 0), np.int64))
        self._pairs = np.zeros((0, 2), np.int64)
        self.update(replay)

    def update(self, replay: Replay) -> None:
        """Takes on the same attempt as it grows."""
        before = self._ours.block
        self.replay = replay
        self._ours = visits(replay)
        self._time = replay.attempt.counted_time(replay.timeline)
        if not np.array_equal(before, self._ours.block):
            self._pairs = _common_route(self._ours.block.tolist(), self._theirs.block.tolist())

    @property
    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """For each block of the common route: the tick of our arrival, and the gap there."""
        ours, theirs = self._pairs.T
        return self._ours.arrival[ours], self._ours.time[ours] - self._theirs.time[theirs]

    def is_held(self, index: int) -> bool:
        """Whether the two routes are apart at that tick of ours."""
        arrivals, _ = self.places
        ticks = self.replay.timeline.ticks
        last_met = arrivals[arrivals <= index][-1:]
        return not len(last_met) or any(ticks[axis][index] != ticks[axis][last_met[0]] for axis in "xyz")

    def gaps(self, start: int, stop: int) -> np.ndarray:
        """For each of our ticks; NaN before the routes first meet and outside the attempt.

        Where the routes are apart the gap is held, and each checkpoint that both reach renews it.
        """
        attempt = self.replay.attempt
        gaps = np.full(stop - start, np.nan)
        low = max(start, attempt.start)
        high = min(stop, attempt.stop)
        if low >= high or not len(self._pairs):
            return gaps
        ours, theirs, met, on_block = self._last_met(low, high)
        gap = self._ours.time[ours] - self._theirs.time[theirs]
        # While we stay on a block that the ghost has left, the gap is already growing.
        leaving = np.append(self._theirs.time[1:] - 1, 2**40)[theirs]
        time = self._time
        asked = slice(low - attempt.start, high - attempt.start)
        # During an edge that may yet be credited, the gap stays as it was.
        lingering = np.maximum.accumulate(np.where(time.known, time.ticks, 0))[asked] - leaving
        gap = np.where(on_block, np.maximum(gap, lingering), gap)
        gaps[low - start : high - start] = np.where(met, gap, np.nan)
        arrivals, _ = self.places
        their_splits = dict(self.ghost.attempt.splits)
        for mark in attempt.checkpoints:
            if mark.checkpoint in their_splits and self.is_held(mark.at):
                met_again = arrivals[arrivals > mark.at].min(initial=high)
                gaps[max(mark.at - start, 0) : max(met_again - start, 0)] = mark.ticks - their_splits[mark.checkpoint]
        final = attempt.final_ticks
        their_final = self.ghost.attempt.final_ticks
        if high == attempt.stop and final is not None and their_final is not None:
            gaps[high - 1 - start] = final - their_final
        return gaps

    def same_place(self, start: int, stop: int) -> np.ndarray:
        """For each of our ticks, the ghost's tick as long after it reached the same block; -1 if it has none."""
        attempt = self.replay.attempt
        found = np.full(stop - start, -1)
        low = max(start, attempt.start)
        high = min(stop, attempt.stop)
        if low < high and len(self._pairs):
            ours, theirs, _, on_block = self._last_met(low, high)
            index = self._theirs.arrival[theirs] + np.arange(low, high) - self._ours.arrival[ours]
            left = np.append(self._theirs.arrival[1:], self.ghost.attempt.stop)[theirs]
            found[low - start : high - start] = np.where(on_block & (index < left), index, -1)
        return found

    def same_time(self, index: int) -> int:
        """The ghost's tick when its timer showed what ours does."""
        attempt = self.ghost.attempt
        timer = self.ghost.values("timer")
        return min(
            attempt.start + int(timer.searchsorted(self.replay.timeline.ticks["timer"][index])), attempt.stop - 1
        )

    def _last_met(self, low: int, high: int) -> tuple[np.ndarray, ...]:
        """For each tick: the last common visit (ours, theirs), whether there is one, and whether we are still there."""
        indexes = np.arange(low, high)
        ticks = self.replay.timeline.ticks
        pair = self._ours.arrival[self._pairs[:, 0]].searchsorted(indexes, "right") - 1
        ours, theirs = self._pairs[pair].T
        arrived = self._ours.arrival[ours]
        on_block = (pair >= 0) & (self._ours.arrival.searchsorted(indexes, "right") - 1 == ours)
        for axis in "xyz":
            on_block &= ticks.values(axis, low, high) == ticks[axis][arrived]
        return ours, theirs, pair >= 0, on_block


def _common_route(ours: list[int], theirs: list[int]) -> np.ndarray:
    """(n, 2): our visit and theirs, for each block of it. This is the Hunt-Szymanski algorithm."""
    where = defaultdict(list)
    for visit, block in enumerate(theirs):
        where[block].append(visit)
    ends: list[int] = []  # for each length of route, the earliest of their visits at which one can end
    routes: list[Any] = [None]  # and that route, as (our visit, their visit, the route before it)
    for our_visit, block in enumerate(ours):
        first = max(bisect_left(where[block], ends[-1] if ends else 0) - NEAREST_VISITS // 2, 0)
        first = min(first, max(len(where[block]) - NEAREST_VISITS, 0))
        for visit in reversed(where[block][first : first + NEAREST_VISITS]):
            length = bisect_left(ends, visit)
            if length == len(ends) or visit < ends[length]:
                ends[length : length + 1] = [visit]
                routes[length + 1 : length + 2] = [(our_visit, visit, routes[length])]
    pairs = []
    route = routes[-1]
    while route:
        *pair, route = route
        pairs.append(pair)
    return np.array(pairs[::-1], np.int64).reshape(-1, 2)
