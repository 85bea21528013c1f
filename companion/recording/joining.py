"""Play from several starts of the game as one timeline, so that a restart costs the guided check nothing."""

from collections.abc import Sequence
from dataclasses import replace

from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, STARTS_RUN, WORD
from companion.recording.timeline import Timeline

PAUSE_BETWEEN = 1000
"""Milliseconds. Each start of the game counts its time from 0, so it is moved to this long after the one before."""


def joined(parts: Sequence[Timeline]) -> Timeline:
    if len(parts) == 1:
        return parts[0]
    whole, shift = Timeline(replace(parts[0].description, layout=STANDARD)), 0
    for part in parts:
        rows, starts = [], STARTS_RUN
        for row in part.store.rows(0, len(part.store), STANDARD.size // WORD):
            flags, milliseconds = HEADER.unpack_from(row)
            if flags & IS_TICK:
                flags, starts = flags | starts, 0
            rows.append(HEADER.pack(flags, milliseconds + shift) + row[HEADER.size :])
        whole.append(rows)
        whole.add_doubts(each._replace(seconds=each.seconds + shift / 1000) for each in part.doubts())
        shift = HEADER.unpack_from(rows[-1])[1] + PAUSE_BETWEEN if rows else shift
    return whole
