"""Every time that the cube went back to a checkpoint, by a death or from the pause menu, and lost ground by it."""

from typing import NamedTuple

import numpy as np

from companion.game.layout import Action, Screen
from companion.level.model import Point
from companion.recording.timeline import Timeline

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
    place: Point
    """Where the cube last had ground under it."""
    checkpoint: int
    """The one that it went back to; -1 for the level's start."""


def place_at(timeline: Timeline, index: int) -> Point:
    return Point(*(int(timeline.ticks[axis][index]) for axis in "xyz"))


def _airborne(timeline: Timeline, start: int, stop: int) -> np.ndarray:
    """The game may call a fall moving."""
    action, height = (timeline.ticks.values(name, start, stop) for name in ("action", "fine_z"))
    sinks = np.diff(height, prepend=height[:1]) < 0
    return np.asarray((action == Action.FALLING.value) | (action == Action.MOVING.value) & sinks)


def place_on_ground(timeline: Timeline, start: int, stop: int) -> Point:
    """The last block of a stretch where the cube was not falling."""
    grounded = ~_airborne(timeline, start, stop) & timeline.ticks.readable("x", start, stop)
    return place_at(timeline, start + int(np.flatnonzero(grounded).max(initial=0)))


def find_setbacks(timeline: Timeline, start: int, stop: int, *, cleared: bool) -> tuple[Setback, ...]:
    ticks = timeline.ticks
    timer, deaths, checkpoint = (ticks.values(name, start, stop) for name in ("timer", "deaths", "checkpoint"))
    reached = np.flatnonzero(checkpoint[1:] != checkpoint[:-1]) + 1
    moved, returned = _leaps(timeline, start, stop, reached)

    respawns = dict.fromkeys(returned[:MAX_SETBACKS].tolist(), False)
    for death in (np.flatnonzero(deaths[1:] > deaths[:-1]) + 1)[:MAX_SETBACKS].tolist():
        following = moved[moved.searchsorted(death - COUNTED_LATE) :][:2].tolist()
        near = [each for each in following if each - death < LONGEST_DEATH and not respawns.get(each)]
        respawns[near[0] if near else death] = True

    found = []
    since = 0
    for respawn, died in sorted(respawns.items()):
        passed = reached[: reached.searchsorted(respawn)]
        first = max(since, int(passed[-1]) + 1 if len(passed) else 0)
        lost = int(timer[respawn - 1]) - int(timer[first]) + 1 if first < respawn else 0
        place = place_on_ground(timeline, start + min(first, respawn - 1), start + respawn)
        setback = Setback(start + first, start + respawn, lost, died, place, int(checkpoint[respawn]))
        later = reached[reached > respawn]
        until = start + int(later[0]) if len(later) else stop
        if not _is_a_skip(timeline, setback, start, until, got_on=cleared or until < stop):
            found.append(setback)
        since = respawn
    return tuple(found)


def _is_a_skip(timeline: Timeline, setback: Setback, start: int, until: int, *, got_on: bool) -> bool:
    """Runners touch a checkpoint's area and then respawn further on. That is a route, and loses nothing.

    The cube comes down where it has never been. Up to tick `until`, the next checkpoint, it does not head back to
    where it left off. If it never `got_on` that far, it must have left off no further away than it touched the area.
    """
    ticks = timeline.ticks
    grounded = np.flatnonzero(~_airborne(timeline, setback.stop, until)) + setback.stop
    if setback.checkpoint < 0 or not len(grounded):
        return False
    blocks = np.column_stack([ticks.values(axis, start, until) for axis in "xyz"]).astype(np.int64)
    onward = blocks[grounded - start]
    # With the key held, its first tick on the ground may already show the next block, and one up in a climb.
    onward[0, :2] = blocks[setback.stop - start, :2]
    if (abs(blocks[: setback.stop - start] - onward[0]) <= (0, 0, 1)).all(axis=1).any():
        return False
    from_where_it_left_off = abs(onward - setback.place).sum(axis=1)
    from_the_touch = abs(onward[0] - blocks[max(setback.start - start - 1, 0)]).sum()
    heads_back = from_where_it_left_off.min() < from_where_it_left_off[0]
    return not heads_back and (got_on or bool(from_where_it_left_off[0] <= from_the_touch + 1))


def _leaps(timeline: Timeline, start: int, stop: int, reached: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ticks at which the cube was put somewhere else, and those of them that took it back to its checkpoint."""
    ticks = timeline.ticks
    seen = ticks.readable("x", start, stop)
    seen = seen[1:] & seen[:-1]
    x, y, steps = (ticks.values(name, start, stop).astype(np.int64) for name in ("x", "y", "total_steps"))
    distance = np.maximum(abs(np.diff(x)), abs(np.diff(y)))
    jumped = seen & (distance > timeline.span[start + 1 : stop])
    # Going back to a checkpoint sets the game's count of steps back to what it was there.
    falling = _airborne(timeline, start + 1, stop)
    rewound = seen & (np.diff(steps) < 0) & ((distance > 0) | falling)
    moved = np.flatnonzero(jumped | rewound) + 1
    if not len(moved):
        return moved, moved

    # A bumper or a platform may move the cube as far, so a jump alone is no return.
    anchor = np.append(0, reached)[reached.searchsorted(moved)]
    at_checkpoint = np.maximum(abs(x[moved] - x[anchor]), abs(y[moved] - y[anchor])) <= 1
    between = timeline.between
    rows = timeline.between_ticks(start, stop - 1)
    pauses = between.rows[rows][between["screen"][rows] == Screen.PAUSED.value]
    after_pause = np.isin(moved, ticks.rows[start:stop].searchsorted(pauses))
    after_pause |= ticks.values("screen", start, stop)[moved - 1] == Screen.PAUSED.value
    return moved, moved[rewound[moved - 1] | at_checkpoint | after_pause]
