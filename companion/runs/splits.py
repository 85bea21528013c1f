"""Splits, best segments and their colour, as LiveSplit has them, for a level's checkpoints and a run's levels alike."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from companion.level.model import Point
from companion.runs.attempts import START, Attempt


class Junction(NamedTuple):
    """Two segments join only where all of this is the same."""

    mark: int
    """START, EXIT or a checkpoint; in a run, which of its levels has been cleared, from 0."""
    place: Point = Point(0, 0, 0)
    prisms: int = 0


class Segment(NamedTuple):
    here: Junction
    there: Junction
    time: int
    attempt: Attempt
    """The one in which it ended."""


BestSegments = Mapping[tuple[Junction, Junction], Segment]


class Pace(StrEnum):
    BEST_SEGMENT = "best segment"
    AHEAD_GAINING = "ahead, gaining"
    AHEAD_LOSING = "ahead, losing"
    BEHIND_GAINING = "behind, gaining"
    BEHIND_LOSING = "behind, losing"
    EVEN = "even"


class Split(NamedTuple):
    """Each time is None where it is not known."""

    mark: int
    ours: int | None = None
    theirs: int | None = None
    gap: int | None = None
    """Positive is behind."""
    change: int | None = None
    """In the gap, since the last mark that both have a time for."""
    segment: int | None = None
    pace: Pace | None = None


def pace_of(gap: int, change: int = 0) -> Pace:
    """With no change in the gap, it keeps the strong colour of its side."""
    if gap < 0:
        return Pace.AHEAD_LOSING if change > 0 else Pace.AHEAD_GAINING
    if gap > 0:
        return Pace.BEHIND_GAINING if change < 0 else Pace.BEHIND_LOSING
    return Pace.EVEN


def best_segments(segments: Iterable[Segment]) -> BestSegments:
    """Of equal times, the first given holds the best."""
    best: dict[tuple[Junction, Junction], Segment] = {}
    for segment in segments:
        ends = segment.here, segment.there
        if ends not in best or segment.time < best[ends].time:
            best[ends] = segment
    return best


def quickest_way(best: BestSegments, end: int) -> list[Segment]:
    """From the start to that mark over the best segments, by any junctions. Empty if none leads there."""
    onward: dict[Junction, list[Segment]] = {}
    for segment in best.values():
        onward.setdefault(segment.here, []).append(segment)
    queue: list[tuple[int, Junction, list[Segment]]] = [(0, Junction(START), [])]
    while queue:
        time, junction, way = heapq.heappop(queue)
        if junction.mark == end:
            return way
        for segment in onward.pop(junction, ()):  # only the first to arrive goes on
            heapq.heappush(queue, (time + segment.time, segment.there, [*way, segment]))
    return []


def sum_of_best(best: BestSegments, end: int) -> int | None:
    way = quickest_way(best, end)
    return sum(segment.time for segment in way) if way else None


def compare_splits(
    marks: Sequence[int],
    ours: Mapping[int, int],
    theirs: Mapping[int, int],
    segments: Iterable[Segment],
    best: BestSegments,
) -> list[Split]:
    """One for each mark, from the times there. `segments` are ours, and `best` the best of whoever played them."""
    ending_at = {segment.there.mark: segment for segment in segments}
    splits = []
    last_gap = 0
    for mark in marks:
        gap = change = pace = None
        if mark in ours and mark in theirs:
            gap = ours[mark] - theirs[mark]
            change = gap - last_gap
            last_gap = gap
            pace = pace_of(gap, change)
        segment = ending_at.get(mark)
        record = segment and best.get((segment.here, segment.there))
        if segment and record and (segment.time < record.time or record.attempt.same_play(segment.attempt)):
            pace = Pace.BEST_SEGMENT
        splits.append(Split(mark, ours.get(mark), theirs.get(mark), gap, change, segment and segment.time, pace))
    return splits
