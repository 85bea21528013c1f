"""The five values of a cube, and what the rules need to know besides."""

from enum import IntEnum, StrEnum
from typing import NamedTuple


class State(NamedTuple):
    speed: int
    angle: int
    angle_speed: int
    steps_since_last_prism: int
    prism_boost_timer: int


VALUES = State._fields


class Cube(StrEnum):
    NORMAL = "normal"
    MINI = "mini"
    OTHER = "other"
    """A holocube or darkcube, of either size."""


class Phase(IntEnum):
    """A step is flat, or a climb in two halves: up the wall, then over its edge."""

    FLAT = 0
    FIRST_HALF = 1
    SECOND_HALF = 2


# Code that runs for every tick uses these bare names: Python 3.11 is slow to look a member up in its enum.
NORMAL_CUBE, MINICUBE, OTHER_CUBE = Cube
FLAT, FIRST_HALF, SECOND_HALF = Phase
