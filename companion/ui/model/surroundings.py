"""A level's things during a recorded attempt.

The game's memory is not known to show platforms or buttons, so they are simulated: the recorded cube presses the
buttons and stands on the falling platforms of the blocks that it comes to, and the level's timer does the rest.
"""

from bisect import bisect_right

import numpy as np

from companion.level.model import Level, Point
from companion.level.paths import fine
from companion.recording.timeline import Timeline
from companion.sim import checkpoints
from companion.sim.actor import Actor
from companion.sim.constants import PUBLISHED
from companion.sim.prisms import collect_prisms
from companion.sim.watching import seen_at
from companion.sim.world import World, new_world

WATCHED = ("x", "y", "z", "other_x", "other_y", "other_z", "other_size", "deaths")


class Surroundings:
    def __init__(self, level: Level, timeline: Timeline, start: int) -> None:
        """`start` is the index of the attempt's first tick."""
        self._level, self._ticks, self._start = level, timeline.ticks, start
        self._seen = start
        self._indexes, self._worlds = [start], [new_world(level)]

    def at(self, index: int) -> World:
        if index >= self._seen:
            self._catch_up(index + 1)
        world = self._worlds[bisect_right(self._indexes, index) - 1]
        return world._replace(tick=max(int(self._ticks["timer"][index]), 0))

    def _catch_up(self, stop: int) -> None:
        first = max(self._seen - 1, self._start)
        values = np.array([self._ticks.values(name, first, stop) for name in WATCHED])
        changed = np.append(self._seen == self._start, np.diff(values).any(axis=0))
        for offset in np.flatnonzero(changed & self._ticks.readable("x", first, stop)).tolist():
            x, y, z, *other_block, has_other, deaths = values[:, offset].tolist()
            level, world, player = self._level, self._worlds[-1], Actor(fine(Point(x, y, z)))
            other = Actor(fine(Point(*other_block)), scripted=True) if has_other else None
            if deaths > world.deaths:
                world = checkpoints.respawn(level, world)._replace(deaths=deaths)
            world = collect_prisms(level, world, player, PUBLISHED)
            self._indexes.append(first + offset)
            self._worlds.append(seen_at(level, world, int(self._ticks["timer"][first + offset]), player, other))
        self._seen = stop
