"""A ghost made of the best segments of several attempts, played one after another."""

from collections.abc import Callable, Iterable

import numpy as np

from companion.recording.timeline import Timeline
from companion.runs.bests import EXIT, START, Segment, best_segments, marks_of, quickest_way
from companion.runs.entry import Entry
from companion.runs.made import rows_of, run_from, set_clocks
from companion.runs.race import Run, arrival


def sum_of_best_run(entries: Iterable[Entry], open_entry: Callable[[Entry], Timeline]) -> Run | None:
    """None if no way leads from the start to the exit."""
    best = best_segments(entries)
    parts, timer, counted, simulated = [], 0, 0, False
    for segment in quickest_way(best):
        ticks, entry = best[segment]
        rows, timer = _rows(Run(open_entry(entry), entry.attempt), segment, timer, counted)
        parts.append(rows)
        counted, simulated = counted + ticks, entry.attempt.simulated
    return run_from(np.concatenate(parts), timer, counted, simulated=simulated) if parts else None


def _rows(run: Run, segment: Segment, timer_before: int, counted_before: int) -> tuple[np.ndarray, int]:
    """The segment's ticks with their clocks carrying on from those given, and the timer at its end."""
    timeline, attempt = run
    (here, there), timer = segment, timeline.ticks["timer"]
    first, stop = attempt.start if here == START else arrival(run, here) + 1, arrival(run, there) + 1
    shift = timer_before - (0 if here == START else int(timer[first - 1]))
    time, within = attempt.counted_time(timeline), slice(first - attempt.start, stop - attempt.start)
    counted = time.ticks[within] - dict(marks_of(attempt))[here] + counted_before
    rows = rows_of(timeline, first, stop)
    set_clocks(rows, timer[first:stop] + shift, counted, time.credited[within])
    return rows[time.known[within]], shift + (attempt.ticks if there == EXIT else int(timer[stop - 1]))
