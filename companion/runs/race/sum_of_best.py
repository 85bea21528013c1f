"""The ghost that nobody played: the ticks of several attempts' segments, one after another."""

from collections.abc import Callable, Sequence

import numpy as np

from companion.game.layout import STANDARD, Screen
from companion.game.rows import IS_TICK
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import EXIT, START, Attempt, Replay, find_attempts
from companion.runs.splits import Segment


def as_one_attempt(way: Sequence[Segment], open_attempt: Callable[[Attempt], Timeline]) -> Replay | None:
    """The way leads from the start to the exit. None if it is empty, or its ticks do not make one attempt."""
    if not way:
        return None
    parts = []
    last_timer = 0
    counted = 0
    for segment in way:
        attempt = segment.attempt
        timeline = open_attempt(attempt)
        marks = {mark.checkpoint: mark for mark in attempt.marks}
        here = marks[segment.here.mark]
        there = marks[segment.there.mark]
        first = here.at if here.checkpoint == START else here.at + 1
        timer = timeline.ticks["timer"]
        time = attempt.counted_time(timeline)
        shift = last_timer - (0 if here.checkpoint == START else int(timer[here.at]))
        within = slice(first - attempt.start, there.at + 1 - attempt.start)
        rows = _rows(timeline, first, there.at + 1)
        clock = timer[first : there.at + 1] + shift
        # Each tick of an edge is credited as it passes, since a segment may end in the middle of one.
        edge_time = clock - (time.ticks[within] - here.ticks + counted)
        _put(rows, tick=clock, timer=clock, total_edge_time=edge_time, edging=time.credited[within])
        _put(rows, deaths=0, total_steps=0)  # they would leap at each join
        parts.append(rows[time.known[within]])
        last_timer = shift + (attempt.ticks if there.checkpoint == EXIT else int(timer[there.at]))
        counted += segment.time

    rows = np.concatenate(parts)
    clear_screen = rows[-1:].copy()
    clear_screen[:, 0] = 0
    _put(clear_screen, screen=Screen.CLEAR.value, tick=last_timer, timer=last_timer, final_time=counted)
    timeline = Timeline(Description(simulated=attempt.simulated))
    timeline.append(map(bytes, (*rows, *clear_screen)))
    attempts = find_attempts(timeline)
    return Replay(timeline, attempts[0]) if len(attempts) == 1 else None


def _rows(timeline: Timeline, start: int, stop: int) -> np.ndarray:
    """A row of bytes for each tick, in today's layout whatever the recording's was."""
    ticks = timeline.ticks.part(start, stop, STANDARD.fields)
    rows = np.zeros((len(ticks), STANDARD.size), np.uint8)
    rows[:, 0] = IS_TICK
    for name, field in STANDARD.fields.items():
        _put(rows, **{name: ticks[name]})
        rows[:, STANDARD.marker_of(field)] |= ticks.readable(name)
    return rows


def _put(rows: np.ndarray, **fields: np.ndarray | int) -> None:
    for name, values in fields.items():
        field = STANDARD.fields[name]
        at = STANDARD.place(field)
        size = field.type.size
        rows[:, at : at + size] = np.array(values, "<i8", ndmin=1).view(np.uint8).reshape(-1, 8)[:, :size]
