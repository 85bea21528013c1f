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
CAUSAL_ORDER = ("speed", "angle_speed", "angle", "steps_since_last_prism", "prism_boost_timer")
"""The order in which a tick works the values out, so a wrong one drags those after it along."""


def value_title(name: str) -> str:
    titles = {"steps_since_last_prism": "steps since a prism", "prism_boost_timer": "the boost timer"}
    return titles.get(name, name.replace("_", " "))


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


class Doing(StrEnum):
    STANDING = "standing"
    ROLLING = "rolling"
    CLIMBING = "climbing"
    LET_GO = "let go"
    """In a flat step whose key is no longer held."""
    HANGING = "hanging"
    SINKING = "sinking"
    """In a climb whose key is no longer held."""
    FALLING = "falling"
    SHRINKING = "shrinking"
    GROWING = "growing"
    DEAD = "dead"
    FINISHED = "finished"


# Code that runs for every tick uses these bare names: Python 3.11 is slow to look a member up in its enum.
NORMAL_CUBE, MINICUBE, OTHER_CUBE = Cube
FLAT, FIRST_HALF, SECOND_HALF = Phase
STANDING, ROLLING, CLIMBING, LET_GO, HANGING, SINKING, FALLING, SHRINKING, GROWING, DEAD, FINISHED = Doing

GAME_ACTIONS = {ROLLING: 1, LET_GO: 1, CLIMBING: 2, HANGING: 2, SINKING: 2, FALLING: 3, DEAD: 3}
GAME_ACTIONS |= {STANDING: 0, FINISHED: 0, SHRINKING: 6, GROWING: 7}
"""What the game's field `action` would show."""
MINI_STEPS = 3
"""A minicube's steps to a block, which is also what the game's field `size` shows of it."""
