"""Where a moving platform is on its path after running for some ticks."""

from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate

from companion.level.model import Level, Platform, Point

FINE = 30
"""Fine positions are in thirtieths of a block, as in the game's memory."""


def fine(block: Point) -> Point:
    return Point(block.x * FINE, block.y * FINE, block.z * FINE)


def covers(corner: Point, x: int, y: int) -> bool:
    """Whether a fine x and y lie within the block that has that fine corner."""
    return 0 <= x - corner.x < FINE and 0 <= y - corner.y < FINE


class PlatformPath:
    """A platform's waypoints laid out in time. Its `clock` is the ticks that it has been running."""

    def __init__(self, platform: Platform) -> None:
        waypoints = platform.waypoints
        loop = waypoints[platform.loops_to :] if platform.loops_to is not None else ()
        self.loop_ticks = sum(each.travel_ticks + each.pause_ticks for each in loop)
        """0 for a platform that stops at its last waypoint."""
        self._loop_stops = len(loop) if self.loop_ticks else 0
        # The first lap, then the loop once more: it is entered from the last waypoint and not from the one before it.
        self._stops = [*(each._replace(travel_ticks=0) for each in waypoints[:1]), *waypoints[1:]]
        self._stops += loop[: self._loop_stops]
        self._places = [fine(each.position) for each in self._stops]
        self._departures = list(accumulate(each.travel_ticks + each.pause_ticks for each in self._stops))
        self.end = self._departures[len(waypoints) - 1] if waypoints else 0
        """The clock when the first lap is over."""
        self._position_in_two_laps = cache(self._position)

    def position(self, clock: int) -> Point:
        """The fine position of a cube that stands on the platform, which must have a waypoint."""
        return self._position_in_two_laps(self._within_two_laps(clock) if self.loop_ticks else min(clock, self.end))

    def _position(self, clock: int) -> Point:
        index = bisect_right(self._departures, clock)
        if index == len(self._stops):
            return self._places[-1]
        target = self._places[index]
        travel = self._stops[index].travel_ticks
        gone = clock - self._departures[index - 1] if index else travel
        if gone >= travel:
            return target
        origin = self._places[index - 1]
        return Point(*(start + (end - start) * gone // travel for start, end in zip(origin, target, strict=True)))

    def arrival(self, clock: int, waypoints: int) -> int:
        """The clock at which the platform has gone on by so many waypoints."""
        laps_ago = clock - self._within_two_laps(clock)
        arrivals = [left - stop.pause_ticks for left, stop in zip(self._departures, self._stops, strict=True)]
        index = bisect_right(arrivals, clock - laps_ago) - 1 + waypoints
        if index < len(arrivals):
            return laps_ago + arrivals[index]
        if not self.loop_ticks:
            return max(clock, self.end)
        laps, place = divmod(index - len(arrivals), self._loop_stops)
        return laps_ago + (laps + 1) * self.loop_ticks + arrivals[place - self._loop_stops]

    def _within_two_laps(self, clock: int) -> int:
        if self.loop_ticks and clock > self.end:
            return self.end + (clock - self.end) % self.loop_ticks
        return clock


@lru_cache(maxsize=16)
def paths(level: Level) -> tuple[PlatformPath, ...]:
    return tuple(map(PlatformPath, level.platforms))
