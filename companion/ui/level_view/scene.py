"""What the level view is given to show. Positions are in blocks, as in the level's file."""

from collections.abc import Collection, Sequence
from enum import Enum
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
        """Indexed [x, y, z, axis], with 0 or 1 for each of the first three."""
        corners = np.indices((2, 2, 2)).transpose(1, 2, 3, 0) * self.size
        forward, up = np.array((*self.heading, 0)), np.array((0, 0, 1))
        # A flat step turns about the lower leading edge, and a climb about the upper one.
        pivot = (np.maximum(forward, 0) + up * (self.phase != Phase.FLAT)) * self.size
        ahead, above = (corners - pivot) @ forward, (corners - pivot) @ up
        further = ahead * (cos(self.turn) - 1) + above * sin(self.turn)
        higher = above * (cos(self.turn) - 1) - ahead * sin(self.turn)
        return np.asarray(corners + further[..., None] * forward + higher[..., None] * up + self.position)

    def centre(self) -> np.ndarray:
        return np.asarray(self.corners().mean(axis=(0, 1, 2)))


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
    DEATH = "Death"
    RESET = "Retry"
    NOTE = "Note"


class Marker(NamedTuple):
    position: Place
    """As a route's points."""
    sign: Sign
    times: int = 1
    text: str = ""
    """Its tooltip."""
