"""What the level view is given to show. Positions are in blocks, as in the level's file."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from itertools import product
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np

from companion.sim.state import Phase

QUARTER_TURN = 131072
"""In the game's units of angle."""
Place = tuple[float, float, float]


class Role(Enum):
    PLAYER = "Your cube"
    OTHER = "The other cube"
    GHOST = "The ghost"
    SIMULATED = "The simulated cube, which has parted from yours"


class Figure(NamedTuple):
    """A cube at one tick."""

    role: Role
    position: Place
    """Its lowest corner on every axis, as it stood when its step began."""
    size: float = 1.0
    heading: tuple[int, int] = (0, 0)
    """The step's direction in x and y."""
    angle: int = 0
    phase: Phase = Phase.FLAT

    @property
    def turn(self) -> float:
        """In radians since the step began. A climb is two quarter turns about the same edge."""
        if self.heading == (0, 0):
            return 0.0
        return (min(max(self.angle / QUARTER_TURN, 0), 1) + (self.phase == Phase.SECOND_HALF)) * pi / 2

    def corners(self) -> np.ndarray:
        return np.array([self._turned(*corner) for corner in product((0, self.size), repeat=3)])

    def centre(self) -> np.ndarray:
        return np.array(self._turned(self.size / 2, self.size / 2, self.size / 2))

    def _turned(self, x: float, y: float, z: float) -> Place:
        """Where a point of the cube is now. A flat step turns about the lower leading edge, a climb about the upper."""
        (east, south), turn = self.heading, self.turn
        ahead = x * east + y * south - max(east + south, 0) * self.size
        above = z if self.phase == Phase.FLAT else z - self.size
        further = ahead * (cos(turn) - 1) + above * sin(turn)
        higher = above * (cos(turn) - 1) - ahead * sin(turn)
        left, back, bottom = self.position
        return left + x + further * east, back + y + further * south, bottom + z + higher


class Moment(NamedTuple):
    """All that changes from tick to tick."""

    cubes: Sequence[Figure] = ()
    """The camera follows the first."""
    platforms: Sequence[Place] | None = None
    """Where each moving platform is simulated to be. With None, each is at its first waypoint."""
    collected: Collection[int] = ()
    """Indexes into the level's prisms."""
    fallen: Collection[int] = ()
    """Indexes into the level's falling platforms."""
    pressed: Collection[int] = ()
    """Indexes into the level's buttons."""


class Route(NamedTuple):
    points: np.ndarray
    """(n, 3): the middle of the cube's underside, at each place that it came to."""
    ticks: np.ndarray
    """What a click on each point reports."""
    colour: str | None = None
    """As `#rrggbb`. With no colour and no shades, it is the ghost's."""
    shades: np.ndarray | None = None
    """For the stretch from each point to the next: from 0 (slow or costly, drawn wide) to 1 (quick)."""
    dashed: bool = False


class Sign(Enum):
    DEATH = auto()
    RESET = auto()
    NOTE = auto()


class Marker(NamedTuple):
    position: Place
    """As a route's points."""
    sign: Sign
    times: int = 1
    text: str = ""
    """Its tooltip."""
