"""A level's things by where they are, so that a tick need not go through them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import TypeVar

from companion.level.model import Bumper, Direction, Level, Platform, Point, Pulse

Place = TypeVar("Place")
Thing = TypeVar("Thing")
MOST_COLUMNS = 10_000
"""A platform that sweeps more than this between two waypoints is a damaged one, and is left out."""


class Places:
    """Things are given by their index in the level's lists."""

    def __init__(self, level: Level) -> None:
        self.prisms = _filed((each.position, index) for index, each in enumerate(level.prisms))
        self.resizers = _filed((each.position, index) for index, each in enumerate(level.resizers))
        self.buttons = _filed((each.position, index) for index, each in enumerate(level.buttons) if each.position)
        self.platform_buttons = _filed(
            (each.platform, index) for index, each in enumerate(level.buttons) if not each.position
        )
        """By the index of the platform that they sit on."""
        self.bumpers = _filed(
            (each.position.moved(way.dx, way.dy), (index, pulse))
            for index, each in enumerate(level.bumpers)
            for way, pulse in _sides(each)
            if pulse.delay >= 0
        )
        """By the block that a side of theirs throws from."""
        self.bumper_blocks = _filed((each.position[:2], each.position.z) for each in level.bumpers)
        """This and the next two are by x and y."""
        self.falling_platforms = _filed(
            (each.position[:2], index) for index, each in enumerate(level.falling_platforms)
        )
        self.platforms = _filed(
            (column, index) for index, each in enumerate(level.platforms) for column in _swept(each)
        )


places = lru_cache(maxsize=16)(Places)


def _filed(things: Iterable[tuple[Place, Thing]]) -> dict[Place, list[Thing]]:
    found = defaultdict(list)
    for place, thing in things:
        found[place].append(thing)
    return dict(found)


def _sides(bumper: Bumper) -> Iterator[tuple[Direction, Pulse]]:
    return ((way, getattr(bumper, way.name.lower())) for way in Direction)


def _swept(platform: Platform) -> set[tuple[int, ...]]:
    """Every x and y that the platform can be over."""
    stops: list[Point] = [each.position for each in platform.waypoints]
    stops = [*stops[:1], *stops, *stops[platform.loops_to or 0 :][:1]]
    columns: set[tuple[int, ...]] = set()
    for start, end in pairwise(stops):
        xs, ys = (range(min(ends), max(ends) + 1) for ends in ((start.x, end.x), (start.y, end.y)))
        if len(xs) * len(ys) <= MOST_COLUMNS:
            columns.update(product(xs, ys))
    return columns
