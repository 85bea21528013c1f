"""One attempt against another, by place in the level.

Each attempt is the list of blocks that it visited, less what a setback undid. The longest sequence of
blocks that both visited in the same order is their common route; that stays right where routes part
and rejoin or cross themselves. The gap at a block is the difference between the times of arrival.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.runs.bests import EXIT, START
from companion.runs.timing import steadied

NEAREST_VISITS = 6
"""Where the ghost crossed a block more often than this, only its visits nearest our progress are tried."""


class Run(NamedTuple):
    timeline: Timeline
    attempt: Attempt


class Visits(NamedTuple):
    arrival: np.ndarray
    """The tick's index."""
    block: np.ndarray
    time: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class _Link:
    ours: int
    theirs: int
    previous: "_Link | None"


def arrival(run: Run, mark: int) -> int:
    """The index of the tick at which an attempt came to a mark that it has a time for."""
    attempt = run.attempt
    if mark in (START, EXIT):
        return attempt.start if mark == START else attempt.stop - 1
    shown = steadied(run.timeline.ticks.values("checkpoint", attempt.start, attempt.stop))
    return attempt.start + 1 + int(((shown[1:] == mark) & (shown[:-1] != mark)).argmax())


def visits(run: Run) -> Visits:
    timeline, start, stop = run.timeline, run.attempt.start, run.attempt.stop
    x, y, z = (timeline.ticks.values(axis, start, stop).astype(np.int64) & 0xFFFFF for axis in "xyz")
    block, keep = x << 40 | y << 20 | z, timeline.ticks.readable("x", start, stop)
    for setback in run.attempt.setbacks:
        keep[max(setback.start - start, 1) : setback.stop - start] = False
    kept = np.flatnonzero(keep)
    arrivals = kept[np.flatnonzero(np.diff(block[kept], prepend=-1))]
    # After a missed tick, the time of arrival is not known.
    seen = np.where(arrivals == 0, timeline.ticks["timer"][start] <= 1, timeline.span[start + arrivals] == 1)
    time = run.attempt.counted_time(timeline)
    arrivals = arrivals[seen & time.known[arrivals]]
    return Visits(arrivals + start, block[arrivals], time.ticks[arrivals])


class Race:
    """Gaps are in ticks; positive is behind the ghost."""

    def __init__(self, run: Run, ghost: Run) -> None:
        self.ghost = ghost
        self._theirs = visits(ghost)
        self._where: dict[int, list[int]] = defaultdict(list)
        for number, block in enumerate(self._theirs.block.tolist()):
            self._where[block].append(number)
        self._ours = Visits(*np.zeros((3, 0), np.int64))
        self._ends: list[int] = []
        self._links: list[_Link] = []
        self._path: list[_Link] = []
        self._pairs = np.zeros((0, 2), np.int64)
        self.update(run)

    def update(self, run: Run) -> None:
        """Takes on the same attempt as it grows."""
        self.run, done, ours = run, len(self._ours.block), visits(run)
        if not np.array_equal(ours.arrival[:done], self._ours.arrival):
            done, self._ends, self._links = 0, [], []
        self._ours, self._time = ours, run.attempt.counted_time(run.timeline)
        for number, block in enumerate(ours.block[done:].tolist(), done):
            self._match(number, self._where.get(block, []))
        self._trace()

    @property
    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """For each block of the common route: the tick of our arrival, and the gap there."""
        ours, theirs = self._pairs.T
        return self._ours.arrival[ours], self._ours.time[ours] - self._theirs.time[theirs]

    def their_ticks(self) -> np.ndarray:
        """For each block of the common route: the tick of the ghost's arrival."""
        return np.asarray(self._theirs.arrival[self._pairs[:, 1]])

    def gaps(self, start: int, stop: int) -> np.ndarray:
        """For each of our ticks; NaN before the routes first meet and outside the attempt."""
        attempt = self.run.attempt
        gaps = np.full(stop - start, np.nan)
        low, high = max(start, attempt.start), min(stop, attempt.stop)
        if low >= high or not len(self._pairs):
            return gaps
        ours, theirs, met, on_block = self._last_met(low, high)
        gap = self._ours.time[ours] - self._theirs.time[theirs]
        # While we stay on a block that the ghost has left, the gap is already growing.
        leaving = np.append(self._theirs.time[1:] - 1, 2**40)[theirs]
        time, asked = self._time, slice(low - attempt.start, high - attempt.start)
        # During an edge that may yet be credited, the gap stays as it was.
        lingering = np.maximum.accumulate(np.where(time.known, time.ticks, 0))[asked] - leaving
        gap = np.where(on_block, np.maximum(gap, lingering), gap)
        gaps[low - start : high - start] = np.where(met, gap, np.nan)
        final, their_final = attempt.final_ticks, self.ghost.attempt.final_ticks
        if high == attempt.stop and final is not None and their_final is not None:
            gaps[high - 1 - start] = final - their_final
        return gaps

    def same_place(self, start: int, stop: int) -> np.ndarray:
        """For each of our ticks, the ghost's tick as long after it reached the same block; -1 if it has none."""
        attempt = self.run.attempt
        found = np.full(stop - start, -1)
        low, high = max(start, attempt.start), min(stop, attempt.stop)
        if low < high and len(self._pairs):
            ours, theirs, _, on_block = self._last_met(low, high)
            index = self._theirs.arrival[theirs] + np.arange(low, high) - self._ours.arrival[ours]
            left = np.append(self._theirs.arrival[1:], self.ghost.attempt.stop)[theirs]
            found[low - start : high - start] = np.where(on_block & (index < left), index, -1)
        return found

    def same_time(self, index: int) -> int:
        """The ghost's tick when its timer showed what ours does."""
        timeline, attempt = self.ghost
        timer = timeline.ticks.values("timer", attempt.start, attempt.stop)
        return min(attempt.start + int(timer.searchsorted(self.run.timeline.ticks["timer"][index])), attempt.stop - 1)

    def _last_met(self, low: int, high: int) -> tuple[np.ndarray, ...]:
        """For each tick: the last common visit (ours, theirs), whether there is one, and whether we are still there."""
        indexes, ticks = np.arange(low, high), self.run.timeline.ticks
        pair = self._ours.arrival[self._pairs[:, 0]].searchsorted(indexes, "right") - 1
        ours, theirs = self._pairs[pair].T
        arrived = self._ours.arrival[ours]
        on_block = (pair >= 0) & (self._ours.arrival.searchsorted(indexes, "right") - 1 == ours)
        for axis in "xyz":
            on_block &= ticks.values(axis, low, high) == ticks[axis][arrived]
        return ours, theirs, pair >= 0, on_block

    def _match(self, ours: int, candidates: list[int]) -> None:
        """One step of the Hunt-Szymanski algorithm: `_ends[n]` is the earliest end of a common route of n + 1."""
        if len(candidates) > NEAREST_VISITS:
            middle = bisect_left(candidates, self._ends[-1] if self._ends else 0)
            first = max(middle - NEAREST_VISITS // 2, 0)
            candidates = candidates[first : first + NEAREST_VISITS]
        for theirs in reversed(candidates):
            length = bisect_left(self._ends, theirs)
            if length == len(self._ends) or theirs < self._ends[length]:
                link = _Link(ours, theirs, self._links[length - 1] if length else None)
                self._ends[length : length + 1], self._links[length : length + 1] = [theirs], [link]

    def _trace(self) -> None:
        """Follows the longest route back until it joins the one that we already had."""
        fresh: list[_Link] = []
        link, length = (self._links[-1] if self._links else None), len(self._links)
        while link is not None and not (length <= len(self._path) and self._path[length - 1] is link):
            fresh.append(link)
            link, length = link.previous, length - 1
        self._path[length:] = reversed(fresh)
        pairs = np.array([(each.ours, each.theirs) for each in self._path[length:]], np.int64).reshape(-1, 2)
        self._pairs = np.concatenate((self._pairs[:length], pairs))
