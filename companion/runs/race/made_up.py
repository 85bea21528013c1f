"""Making the timeline of a ghost that nobody played, out of recorded ticks."""

from collections.abc import Callable, Sequence

import numpy as np

from companion.game.layout import STANDARD, Screen
from companion.game.rows import IS_TICK, WORD
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import EXIT, START, Attempt, Replay, find_attempts
from companion.runs.splits import Segment


def rows_of(timeline: Timeline, start: int, stop: int) -> np.ndarray:
    """A row of bytes for each tick, in today's layout whatever the recording's was."""
    ticks = timeline.ticks.part(start, stop, STANDARD.fields)
    rows = np.zeros((len(ticks), STANDARD.size), np.uint8)
    rows[:, 0] = IS_TICK
    for name, field in STANDARD.fields.items():
        put(rows, name, ticks[name])
        rows[:, STANDARD.marker_of(field)] |= ticks.readable(name)
    return rows


def put(rows: np.ndarray, name: str, values: np.ndarray | int) -> None:
    field = STANDARD.fields[name]
    at, size = STANDARD.place(field), field.type.size
    rows[:, at : at + size] = np.array(values, "<i8", ndmin=1).view(np.uint8).reshape(-1, 8)[:, :size]


def set_clocks(rows: np.ndarray, timer: np.ndarray, counted: np.ndarray, credited: np.ndarray) -> None:
    """Each tick of an edge is credited as it passes, since the rows may end in the middle of one."""
    clocks = {"tick": timer, "timer": timer, "total_edge_time": timer - counted, "edging": credited}
    for name, values in clocks.items():
        put(rows, name, values)
    for name in ("deaths", "total_steps"):  # they would leap at each join
        put(rows, name, 0)


def run_from(rows: np.ndarray, last_timer: int, final_ticks: int | None, *, simulated: bool) -> Replay | None:
    """With a clear screen after the rows if there is a final time. None if they do not make one attempt."""
    if final_ticks is not None:
        clear = rows[-1:].copy()
        clear[:, :WORD] = 0
        shown = {"screen": Screen.CLEAR.value, "tick": last_timer, "timer": last_timer, "final_time": final_ticks}
        for name, value in shown.items():
            put(clear, name, value)
        rows = np.concatenate((rows, clear))
    timeline = Timeline(Description(simulated=simulated))
    timeline.append(row.tobytes() for row in rows)
    attempts = find_attempts(timeline)
    return Replay(timeline, attempts[0]) if len(attempts) == 1 else None


def joined(way: Sequence[Segment], open_attempt: Callable[[Attempt], Timeline]) -> Replay | None:
    """Segments of several attempts, played one after another from the start to the exit."""
    parts, last_timer, counted = [], 0, 0
    for segment in way:
        attempt = segment.attempt
        timeline = open_attempt(attempt)
        marks = {mark.checkpoint: mark for mark in attempt.marks}
        here, there = marks[segment.here.mark], marks[segment.there.mark]
        first = here.at if here.checkpoint == START else here.at + 1
        timer, time = timeline.ticks["timer"], attempt.counted_time(timeline)
        shift = last_timer - (0 if here.checkpoint == START else int(timer[here.at]))
        within = slice(first - attempt.start, there.at + 1 - attempt.start)
        rows = rows_of(timeline, first, there.at + 1)
        set_clocks(
            rows, timer[first : there.at + 1] + shift, time.ticks[within] - here.ticks + counted, time.credited[within]
        )
        parts.append(rows[time.known[within]])
        last_timer = shift + (attempt.ticks if there.checkpoint == EXIT else int(timer[there.at]))
        counted += segment.time
    return run_from(np.concatenate(parts), last_timer, counted, simulated=way[0].attempt.simulated) if way else None
