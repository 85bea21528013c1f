"""A level and the things in it. Nothing here changes during play: that is `sim.world`.

Positions are in blocks. A thing's position is the block that a cube fills when it is on the thing, so a
platform's own block is one lower.
"""

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

import numpy as np


class Point(NamedTuple):
    """It may lie outside the level's grid."""

    x: int
    y: int
    z: int

    def moved(self, x: int = 0, y: int = 0, z: int = 0) -> "Point":
        return Point(self.x + x, self.y + y, self.z + z)


class Direction(Enum):
    """In the order of the level files' numbers. North is up and to the right on the game's screen."""

    WEST = -1, 0
    EAST = 1, 0
    NORTH = 0, -1
    SOUTH = 0, 1

    __hash__ = object.__hash__  # quicker than an enum's own, and the judge hashes one for every tick

    def __init__(self, dx: int, dy: int) -> None:
        self.dx = dx
        self.dy = dy

    def opposite(self) -> "Direction":
        return _BY_STEP[-self.dx, -self.dy]

    def to_the_right(self) -> "Direction":
        return _BY_STEP[-self.dy, self.dx]


_BY_STEP = {way.value: way for way in Direction}


class Waypoint(NamedTuple):
    position: Point
    travel_ticks: int = 0
    """From the waypoint before."""
    pause_ticks: int = 0
    """On arrival."""


class Platform(NamedTuple):
    waypoints: tuple[Waypoint, ...]
    starts_with_level: bool = True
    loops_to: int | None = None
    """The index of the waypoint that follows the last. With None, the platform stops at the last."""
    full_height: bool = True
    """A half-height block is drawn thinner, and is as solid."""


class Pulse(NamedTuple):
    delay: int = -1
    rate: int = -1


class Bumper(NamedTuple):
    position: Point
    starts_with_level: bool = True
    north: Pulse = Pulse()
    east: Pulse = Pulse()
    south: Pulse = Pulse()
    west: Pulse = Pulse()


class FallingPlatform(NamedTuple):
    position: Point
    float_ticks: int = 20


class Checkpoint(NamedTuple):
    position: Point
    respawn_height: int
    radius_x: int = 0
    radius_y: int = 0


class Prism(NamedTuple):
    position: Point


class EventKind(IntEnum):
    PLATFORM = 0
    BUMPER = 1
    ACHIEVEMENT = 2
    BUTTON = 3


class Event(NamedTuple):
    kind: int
    """An EventKind, if it is one that is known."""
    target: int
    """The index of a platform, bumper or button."""
    amount: int = 0
    """A platform moves by so many waypoints, or all for 0. A button is disabled by 1; with 0 it waits to be enabled."""


class ButtonMode(IntEnum):
    UNDOES_WHEN_LEFT = 0
    POPS_UP = 1
    STAYS_DOWN = 2


class Button(NamedTuple):
    position: Point | None
    """None for a button that sits on a platform."""
    events: tuple[int, ...] = ()
    """Indices into the level's events."""
    mode: int = ButtonMode.STAYS_DOWN
    platform: int | None = None
    visibility: int = 1
    """0 is invisible, 1 solid and 2 see-through."""
    presses_allowed: int = 0
    """0 is no limit."""
    parent: int | None = None
    """The first button of the sequence that this one belongs to."""
    in_order: bool = False
    siblings: int = 0


class KeyEvent(NamedTuple):
    tick: int
    """The update that it acts in, counted from 0."""
    direction: Direction
    pressed: bool


class OtherCube(NamedTuple):
    """A holocube or darkcube, which the game drives with a script of key events."""

    trigger: Point
    start: Point
    script: tuple[KeyEvent, ...]
    dark: bool = False
    radius_x: int = 0
    radius_y: int = 0
    sync_platform: int | None = None
    """The platform that the script is timed against."""


class Resizer(NamedTuple):
    position: Point
    grows: bool


@dataclass(frozen=True, eq=False)  # arrays do not compare to one truth value
class Level:
    id: int
    name: str
    size: Point
    thresholds: tuple[int, ...]
    """S+ to C as the file has them: in-game seconds on the PC, hundredths in the mobile game."""
    solid: np.ndarray = field(repr=False)
    """Read-only booleans, indexed [z, y, x]. A cube at height z stands on layer z - 1."""
    spawn: Point
    exit: Point
    prisms: tuple[Prism, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    platforms: tuple[Platform, ...] = ()
    falling_platforms: tuple[FallingPlatform, ...] = ()
    resizers: tuple[Resizer, ...] = ()
    bumpers: tuple[Bumper, ...] = ()
    buttons: tuple[Button, ...] = ()
    events: tuple[Event, ...] = ()
    other_cubes: tuple[OtherCube, ...] = ()

    def heights(self) -> np.ndarray:
        """For each [y, x], the height of a cube that stands on the top block; 0 where there is none."""
        standing = np.arange(1, self.size.z + 1, dtype=np.int16)[:, None, None]
        heights: np.ndarray = (self.solid * standing).max(axis=0, initial=0)
        return heights

    def scripted_cubes(self) -> list[int]:
        """The indices of the other cubes that have key events."""
        return [index for index, cube in enumerate(self.other_cubes) if cube.script]
