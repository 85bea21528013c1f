"""Play from several starts of the game as one timeline, so that a restart costs the guided check nothing."""

from collections.abc import Sequence
from dataclasses import replace

from companion.game.layout import STANDARD
from companion.game.rows import STARTS_RUN, WORD, milliseconds_of, moved_in_time
from companion.recording.timeline import Timeline

PAUSE_BETWEEN = 1000
"""Milliseconds. Each start of the game counts its time from 0, so it is moved to this long after the one before."""


def joined(parts: Sequence[Timeline]) -> Timeline:
    if len(parts) == 1:
        return parts[0]
    whole = Timeline(replace(parts[0].description, layout=STANDARD))
    shift = 0
    for part in parts:
        rows = [moved_in_time(row, shift) for row in part.store.rows(0, len(part.store), STANDARD.size // WORD)]
        if len(part):
            first = part.ticks.rows[0]
            rows[first] = bytes([rows[first][0] | STARTS_RUN]) + rows[first][1:]
        whole.append(rows)
        whole.add_doubts(each._replace(seconds=each.seconds + shift / 1000) for each in part.doubts())
        shift = milliseconds_of(rows[-1]) + PAUSE_BETWEEN if rows else shift
    return whole
