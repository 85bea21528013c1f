"""A cube that rolls on with the key held."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum, StrEnum

from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants
from companion.sim.cube import Flags, Ints, State, at_rest, tick


class Cube(StrEnum):
    NORMAL = "normal"
    MINI = "mini"
    OTHER = "other"


class Phase(IntEnum):
    FLAT = 0
    FIRST_HALF = 1
    SECOND_HALF = 2


def roll(
    state: State, cube: Cube = Cube.NORMAL, phase: Phase = Phase.FLAT, constants: Constants = PUBLISHED
) -> Iterator[tuple[State, Flags]]:
    """Every following tick and whether it landed. A climb is finished, and then the ground is flat.

    The state may hold arrays, to roll many cubes at once.
    """
    mini, other = cube is Cube.MINI, cube is Cube.OTHER
    first_half: Flags = phase is Phase.FIRST_HALF
    second_half: Flags = phase is Phase.SECOND_HALF
    while True:
        state, landed = tick(state, constants, mini=mini, other=other, first_half=first_half, second_half=second_half)
        if phase is not Phase.FLAT:
            going = landed ^ True
            first_half, second_half = first_half & going, (second_half & going) | (first_half & landed)
        yield state, landed


def roll_at_constant_speed(
    speed: Ints,
    steps: int = STALE_STEPS,
    boost: int = 0,
    phase: Phase = Phase.FLAT,
    constants: Constants = PUBLISHED,
) -> Iterator[tuple[State, Flags]]:
    """From rest with no acceleration at all. `speed` may be an array."""
    # Other cubes have no speed limit, so one that gains nothing keeps any speed.
    steady = replace(constants, other_acceleration=0)
    return roll(at_rest(steps, boost, steady)._replace(speed=speed), Cube.OTHER, phase, steady)
