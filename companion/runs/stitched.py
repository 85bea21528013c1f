"""A ghost made of the best segments of several attempts, played one after another."""

from collections.abc import Callable, Iterable
from itertools import accumulate

import numpy as np

from companion.game.layout import STANDARD, Screen
from companion.game.rows import IS_TICK, WORD
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import find_attempts
from companion.runs.bests import EXIT, START, Segment, best_segments, marks_of, quickest_way
from companion.runs.entry import Entry
from companion.runs.race import Run, arrival


def sum_of_best_run(entries: Iterable[Entry], open_entry: Callable[[Entry], Timeline]) -> Run | None:
    """None if no way leads from the start to the exit. The result is only for racing: nobody played it."""
    best = best_segments(entries)
    way = quickest_way(best)
    if not way:
        return None
    parts, timer = [], 0
    for segment, counted in zip(way, accumulate((best[each].ticks for each in way), initial=0), strict=False):
        entry = best[segment].entry
        rows, timer = _rows(Run(open_entry(entry), entry.attempt), segment, timer, counted)
        parts.append(rows)
    final = sum(best[each].ticks for each in way)
    clear = np.concatenate(parts)[-1:].copy()
    clear[:, :WORD] = 0
    for name, value in {"screen": Screen.CLEAR.value, "tick": timer, "timer": timer, "final_time": final}.items():
        _put(clear, name, np.array([value]))

    timeline = Timeline(Description(simulated=entry.attempt.simulated))
    timeline.append(row.tobytes() for row in np.concatenate((*parts, clear)))
    attempts = find_attempts(timeline)
    return Run(timeline, attempts[0]) if len(attempts) == 1 else None


def _rows(run: Run, segment: Segment, timer_before: int, counted_before: int) -> tuple[np.ndarray, int]:
    """The segment's ticks with their clocks carrying on from those given, and the timer at its end."""
    timeline, attempt = run
    here, there = segment
    first = attempt.start if here == START else arrival(run, here) + 1
    stop = arrival(run, there) + 1
    shift = timer_before - (0 if here == START else int(timeline.ticks["timer"][first - 1]))
    last_timer = attempt.ticks if there == EXIT else int(timeline.ticks["timer"][stop - 1])

    ticks = timeline.ticks.part(first, stop, STANDARD.fields)
    rows = np.zeros((len(ticks), STANDARD.size), np.uint8)
    rows[:, 0] = IS_TICK
    for name, field in STANDARD.fields.items():
        _put(rows, name, ticks[name])
        rows[:, STANDARD.marker_of(field)] |= ticks.readable(name)
    time, within = attempt.counted_time(timeline), slice(first - attempt.start, stop - attempt.start)
    timer = ticks["timer"] + shift
    counted = time.ticks[within] - dict(marks_of(attempt))[here] + counted_before
    # Each tick of an edge is credited as it passes, since an edge may lie across a join.
    clocks = {"tick": timer, "timer": timer, "total_edge_time": timer - counted, "edging": time.credited[within]}
    for name, values in (clocks | {"deaths": 0 * timer, "total_steps": 0 * timer}).items():
        _put(rows, name, values)
    return rows[time.known[within]], last_timer + shift


def _put(rows: np.ndarray, name: str, values: np.ndarray) -> None:
    field = STANDARD.fields[name]
    at, size = STANDARD.place(field), field.type.size
    rows[:, at : at + size] = values.astype("<i8").view(np.uint8).reshape(-1, 8)[:, :size]
