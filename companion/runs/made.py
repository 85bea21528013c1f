"""Making the timeline of a ghost that nobody played, out of recorded ticks."""

import numpy as np

from companion.game.layout import STANDARD, Screen
from companion.game.rows import IS_TICK, WORD
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import find_attempts
from companion.runs.race import Run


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


def run_from(rows: np.ndarray, last_timer: int, final_ticks: int | None, *, simulated: bool) -> Run | None:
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
    return Run(timeline, attempts[0]) if len(attempts) == 1 else None
