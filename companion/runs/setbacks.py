"""Every time that the cube went back to a checkpoint, by a death or from the pause menu."""

from typing import NamedTuple

import numpy as np

from companion.game.layout import Action, Screen
from companion.recording.timeline import Timeline

Place = tuple[int, int, int]

LONGEST_DEATH = 90
"""The count of deaths may rise at the death or at the respawn: at most this many ticks apart."""
COUNTED_LATE = 3
"""Or so many ticks after the respawn."""
MAX_SETBACKS = 1000
"""In one attempt; later ones are not listed."""


class Setback(NamedTuple):
    start: int
    stop: int
    """The indexes of the ticks that it undid: from the checkpoint, or the respawn before, up to the respawn."""
    lost: int
    died: bool
    place: Place
    """Where the cube last had ground under it."""
    checkpoint: int
    """The one that it went back to; -1 for the level's start."""


def place_on_ground(timeline: Timeline, start: int, stop: int) -> Place:
    """The last block of a stretch where the cube was not falling."""
    ticks = timeline.ticks
    grounded = (ticks.values("action", start, stop) != Action.FALLING.value) & ticks.readable("x", start, stop)
    at = start + int(np.flatnonzero(grounded).max(initial=0))
    return int(ticks["x"][at]), int(ticks["y"][at]), int(ticks["z"][at])


def find_setbacks(timeline: Timeline, start: int, stop: int) -> tuple[Setback, ...]:
    ticks = timeline.ticks
    timer, deaths, checkpoint = (ticks.values(name, start, stop) for name in ("timer", "deaths", "checkpoint"))
    reached = np.flatnonzero(checkpoint[1:] != checkpoint[:-1]) + 1
    moved, returned = _leaps(timeline, start, stop, reached)

    respawns = dict.fromkeys(returned[:MAX_SETBACKS].tolist(), False)
    for death in (np.flatnonzero(deaths[1:] > deaths[:-1]) + 1)[:MAX_SETBACKS].tolist():
        following = moved[moved.searchsorted(death - COUNTED_LATE) :][:2].tolist()
        near = [each for each in following if each - death < LONGEST_DEATH and not respawns.get(each)]
        respawns[near[0] if near else death] = True

    found, since = [], 0
    for respawn, died in sorted(respawns.items()):
        passed = reached[: reached.searchsorted(respawn)]
        first = max(since, int(passed[-1]) + 1 if len(passed) else 0)
        lost = int(timer[respawn - 1]) - int(timer[first]) + 1 if first < respawn else 0
        place = place_on_ground(timeline, start + min(first, respawn - 1), start + respawn)
        found.append(Setback(start + first, start + respawn, lost, died, place, int(checkpoint[respawn])))
        since = respawn
    return tuple(found)


def _leaps(timeline: Timeline, start: int, stop: int, reached: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ticks at which the cube was put somewhere else, and those of them that took it back to its checkpoint."""
    ticks = timeline.ticks
    seen = ticks.readable("x", start, stop)
    seen = seen[1:] & seen[:-1]
    x, y, steps = (ticks.values(name, start, stop).astype(np.int64) for name in ("x", "y", "total_steps"))
    distance = np.maximum(abs(np.diff(x)), abs(np.diff(y)))
    jumped = seen & (distance > timeline.span[start + 1 : stop])
    # Going back to a checkpoint sets the game's count of steps back to what it was there.
    falling = ticks.values("action", start + 1, stop) == Action.FALLING.value
    rewound = seen & (np.diff(steps) < 0) & ((distance > 0) | falling)
    moved = np.flatnonzero(jumped | rewound) + 1
    if not len(moved):
        return moved, moved

    # A bumper or a platform may move the cube as far, so a jump alone is no return.
    anchor = np.append(0, reached)[reached.searchsorted(moved)]
    at_checkpoint = np.maximum(abs(x[moved] - x[anchor]), abs(y[moved] - y[anchor])) <= 1
    between, rows = timeline.between, ticks.rows[start:stop]
    low, high = between.rows.searchsorted(rows[[0, -1]])
    pauses = between.rows[low:high][between.values("screen", low, high) == Screen.PAUSED.value]
    after_pause = np.isin(moved, rows.searchsorted(pauses))
    after_pause |= ticks.values("screen", start, stop)[moved - 1] == Screen.PAUSED.value
    return moved, moved[rewound[moved - 1] | at_checkpoint | after_pause]
