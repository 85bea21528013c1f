"""A player's records on one level."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from companion.runs.attempts import Attempt
from companion.runs.entry import Entry

START, EXIT = -1, -2
"""A mark is a place where an attempt is timed: a checkpoint's number from 0, or one of these."""
Segment = tuple[int, int]
"""From one mark to the next that an attempt has a time for."""


class Bests(NamedTuple):
    any_percent: Entry | None
    hundred_percent: Entry | None
    sum_of_best: int | None


class BestSegment(NamedTuple):
    ticks: int
    entry: Entry


def fastest(entries: Iterable[Entry]) -> Entry | None:
    cleared = [entry for entry in entries if entry.attempt.final_ticks is not None]
    return min(cleared, key=lambda entry: (entry.attempt.final_ticks, entry.attempt.began), default=None)


def bests_among(entries: Sequence[Entry]) -> Bests:
    segments = best_segments(entries)
    way = quickest_way(segments)
    return Bests(
        fastest(entries),
        fastest(entry for entry in entries if entry.attempt.every_prism),
        sum(segments[each].ticks for each in way) if way else None,
    )


def marks_of(attempt: Attempt) -> list[tuple[int, int]]:
    """The start, each split and the exit, with their times."""
    marks = [(START, 0), *attempt.splits]
    return marks if attempt.final_ticks is None else [*marks, (EXIT, attempt.final_ticks)]


def segments_of(attempt: Attempt) -> Iterator[tuple[Segment, int]]:
    for (here, then), (there, now) in pairwise(marks_of(attempt)):
        if now >= then:
            yield (here, there), now - then


def best_segments(entries: Iterable[Entry]) -> dict[Segment, BestSegment]:
    """Of equal times, the first given holds the best."""
    best: dict[Segment, BestSegment] = {}
    for entry in entries:
        for segment, ticks in segments_of(entry.attempt):
            if segment not in best or ticks < best[segment].ticks:
                best[segment] = BestSegment(ticks, entry)
    return best


def quickest_way(segments: dict[Segment, BestSegment]) -> list[Segment]:
    """From start to exit over the best segments, whichever checkpoints each attempt touched. Empty if none leads there.

    Of equally quick ways, it is the one through most checkpoints.
    """
    onward: dict[int, list[tuple[int, int]]] = {}
    for (here, there), best in segments.items():
        onward.setdefault(here, []).append((there, best.ticks))
    queue, came_from = [(0, 0, START, START)], dict[int, int]()
    while queue and EXIT not in came_from:
        ticks, fewer_marks, mark, previous = heapq.heappop(queue)
        if mark not in came_from:
            came_from[mark] = previous
            for there, cost in onward.get(mark, ()):
                heapq.heappush(queue, (ticks + cost, fewer_marks - 1, there, mark))
    way, mark = list[Segment](), EXIT
    while mark in came_from and mark != START:
        way.append((came_from[mark], mark))
        mark = came_from[mark]
    return way[::-1]
