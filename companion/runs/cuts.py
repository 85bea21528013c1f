"""Where one attempt ends and the next begins."""

import numpy as np

from companion.recording.columns import TIME_WORD
from companion.recording.timeline import Timeline
from companion.runs.screens import in_credits, outside_level

NEXT_TICK_WITHIN = 100
"""Milliseconds. A tick seen this soon after another is the next one, whatever the game's counter says."""


def find_cuts(timeline: Timeline, start: int, stop: int) -> np.ndarray:
    """The ticks that begin a new attempt: the timer has started again, or the level has changed."""
    ticks, between = timeline.ticks, timeline.between
    timer, counter = (ticks.values(name, start, stop).astype(np.int64) for name in ("timer", "tick"))
    span, elapsed = timeline.span[start + 1 : stop], np.diff(timer)
    in_step = elapsed == np.diff(counter)
    # Where the timer and the counter part ways over a gap that is longer than the timer, the level began again unseen.
    hides_restart = ~in_step & ((span == 0) | ((timer[1:] <= span) & (span > 1)))
    hides_restart &= (elapsed != 1) | (np.diff(ticks.word(TIME_WORD)[start:stop]) > NEXT_TICK_WITHIN)
    cuts = (elapsed < 0) | hides_restart
    level, known = ticks.values("level_id", start, stop), ticks.readable("level_id", start, stop)
    cuts |= (level[1:] != level[:-1]) & known[1:] & known[:-1]
    credits = in_credits(ticks.values("screen", start, stop))
    cuts |= credits[1:] != credits[:-1]

    rows = ticks.rows[start:stop]
    low, high = between.rows.searchsorted(rows[[0, -1]])
    left_level = between.rows[low:high][outside_level(between.values("screen", low, high))]
    # A menu ends an attempt, unless the timer then carries straight on, as after a visit from the pause screen.
    after_menu = rows.searchsorted(left_level) - 1
    cuts[after_menu] |= ~in_step[after_menu]
    return np.flatnonzero(cuts) + start + 1
