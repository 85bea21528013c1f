"""One attempt's splits against another's, judged as LiveSplit judges them."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from companion.runs.attempts import Attempt
from companion.runs.bests import EXIT, START, BestSegment, Segment, marks_of


class Pace(StrEnum):
    BEST_SEGMENT = "best segment"
    AHEAD_GAINING = "ahead, gaining"
    AHEAD_LOSING = "ahead, losing"
    BEHIND_GAINING = "behind, gaining"
    BEHIND_LOSING = "behind, losing"
    EVEN = "even"


class SplitRow(NamedTuple):
    mark: int
    ours: int | None
    theirs: int | None
    gap: int | None
    """Positive is behind."""
    change: int | None
    """In the gap, since the last mark that both have a time for."""
    pace: Pace | None


def pace_of(gap: int, change: int) -> Pace:
    """With no change in the gap, it keeps the strong colour of its side."""
    if gap < 0:
        return Pace.AHEAD_LOSING if change > 0 else Pace.AHEAD_GAINING
    if gap > 0:
        return Pace.BEHIND_GAINING if change < 0 else Pace.BEHIND_LOSING
    return Pace.EVEN


def compare_splits(ours: Attempt, theirs: Attempt | None, best: Mapping[Segment, BestSegment]) -> list[SplitRow]:
    """A row for each mark that either reached. `best` holds the best segments of whoever played `ours`."""
    our_times, their_times = dict(marks_of(ours)), dict(marks_of(theirs)) if theirs else {}
    marks, place = list(our_times), 0
    for mark in their_times:  # a mark that only they have goes after the last one that we share
        if mark not in our_times:
            marks.insert(len(marks) if mark == EXIT else place + 1, mark)
        place = marks.index(mark)

    rows, last_gap, last_mark = [], 0, START
    for mark in marks[1:]:
        time, their_time = our_times.get(mark), their_times.get(mark)
        gap = change = pace = None
        if time is not None and their_time is not None:
            gap = time - their_time
            change, last_gap = gap - last_gap, gap
            pace = pace_of(gap, change)
        if time is not None:
            record, taken = best.get((last_mark, mark)), time - our_times[last_mark]
            if record and (taken < record.ticks or record.entry.attempt.identity.same_play(ours.identity)):
                pace = Pace.BEST_SEGMENT
            last_mark = mark
        rows.append(SplitRow(mark, time, their_time, gap, change, pace))
    return rows
