"""The time that counts towards a rank: the level timer less edge time.

The game adds an edge to its total only when the edge ends, and not if it was short. Here the credit is moved back to
the ticks that earned it, so a checkpoint passed in mid-edge gets its true time.
"""

from typing import NamedTuple

import numpy as np

from companion.recording.timeline import Timeline

LATEST_CREDIT = 3
"""How many ticks after the edging flag drops the game may take to add the edge to its total."""
MAX_CREDITS = 5000
"""In one attempt. Past that, no later time is known."""


class CountedTime(NamedTuple):
    ticks: np.ndarray
    """For each tick of the attempt: the timer less the edge time earned so far."""
    known: np.ndarray
    """False during an edge whose end was not seen, since it is then unknown whether the game credited it."""
    credited: np.ndarray
    """True where the tick itself came off the time."""


def steadied(values: np.ndarray) -> np.ndarray:
    """Without any value that shows for one tick and is gone again: a misreading must not make a best."""
    steady = values.astype(np.int64)
    flickers = np.flatnonzero((values[:-2] == values[2:]) & (values[1:-1] != values[2:])) + 1
    steady[flickers] = values[flickers - 1]
    return steady


def counted_time(timeline: Timeline, start: int, stop: int, last_timer: int, final_ticks: int | None) -> CountedTime:
    """The timer and final time at a clear settle an edge that lasts to the last tick."""
    ticks = timeline.ticks
    timer = ticks.values("timer", start, stop).astype(np.int64)
    total = steadied(ticks.values("total_edge_time", start, stop))
    edging = ticks.values("edging", start, stop) != 0
    length = len(timer)
    span = timeline.span[start:stop]
    if final_ticks is not None:  # as if one more tick followed the clear, and showed the credit
        edging = np.append(edging, False)
        span = np.append(span, last_timer + 1 - timer[-1])
        timer = np.append(timer, last_timer + 1)
        total = np.append(total, last_timer - final_ticks)

    earned = total.copy()
    known = np.ones(len(timer), bool)
    credits = np.diff(total, prepend=total[0])
    credited = edging & (credits == 1) & (span == 1)  # if the game credits tick by tick, nothing need be moved
    ends = np.flatnonzero((credits > 0) & ~credited)
    known[ends[MAX_CREDITS] if len(ends) > MAX_CREDITS else len(known) :] = False
    for end in ends[:MAX_CREDITS].tolist():
        credit = int(credits[end])
        flagged = [at for at in range(max(end - LATEST_CREDIT, 0), end) if edging[at]]
        last = flagged[-1] if flagged else end - 1
        if edging[end] and span[end] == 1 and ticks["edge_time"][start + end] == credit:
            last = end  # credited in its own last tick
        first = int(timer[: last + 1].searchsorted(timer[last] - credit, "right"))
        if (span[min(last + 1, end) : end + 1] == 1).all():
            earned[first:end] += np.clip(credit - (timer[last] - timer[first:end]), 0, credit)
            credited[first : last + 1] = True
        elif flagged or credit >= span[end]:
            known[first:end] = False
    if edging[-1] and not credited[-1]:
        known[np.flatnonzero(~edging).max(initial=-1) + 1 :] = False
    return CountedTime((timer - earned)[:length], known[:length], credited[:length])
