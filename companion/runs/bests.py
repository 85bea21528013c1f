"""A player's records on one level."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from companion.runs.attempts import Attempt
from companion.runs.library import Entry

START, EXIT = -1, -2


class Bests(NamedTuple):
    any_percent: Entry | None
    hundred_percent: Entry | None
    sum_of_best: int | None


def fastest(entries: Iterable[Entry]) -> Entry | None:
    cleared = [entry for entry in entries if entry.attempt.final_ticks is not None]
    return min(cleared, key=lambda entry: (entry.attempt.final_ticks, entry.attempt.began), default=None)


def bests(entries: Sequence[Entry]) -> Bests:
    """Simulated attempts never count, and nor do those on a level that could not be told."""
    real = [entry for entry in entries if not entry.attempt.simulated and entry.attempt.level_id is not None]
    return Bests(
        fastest(real),
        fastest(entry for entry in real if entry.attempt.every_prism),
        sum_of_best(entry.attempt for entry in real),
    )


def sum_of_best(attempts: Iterable[Attempt]) -> int | None:
    """The quickest way from start to exit over the best segments, whichever checkpoints each run touched."""
    segments: dict[int, dict[int, int]] = {}
    for attempt in attempts:
        marks = [(START, 0), *attempt.splits]
        if attempt.final_ticks is not None:
            marks.append((EXIT, attempt.final_ticks))
        for (here, then), (there, now) in pairwise(marks):
            onward = segments.setdefault(here, {})
            onward[there] = min(onward.get(there, now - then), now - then)
    queue, reached = [(0, START)], set()
    while queue:
        ticks, mark = heapq.heappop(queue)
        if mark == EXIT:
            return ticks
        if mark not in reached:
            reached.add(mark)
            for there, cost in segments.get(mark, {}).items():
                heapq.heappush(queue, (ticks + cost, there))
    return None
