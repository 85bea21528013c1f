"""Many cubes at once, each from its own start with the key held, as numpy columns.

This is `sim.rolling.roll_tick` for work that is too wide for a loop. A property test holds the two equal.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from companion.sim.constants import PUBLISHED, Constants
from companion.sim.rolling import ANGLE_UNIT, UNITS_IN_A_STEP
from companion.sim.state import Cube, Phase


class States(NamedTuple):
    """The five values, with an entry for each cube."""

    speed: np.ndarray
    angle: np.ndarray
    angle_speed: np.ndarray
    steps_since_last_prism: np.ndarray
    prism_boost_timer: np.ndarray


def all_at_rest(steps: np.ndarray, boost: np.ndarray, constants: Constants = PUBLISHED) -> States:
    speed, angle = np.full_like(steps, constants.start_speed), np.full_like(steps, constants.start_angle)
    return States(speed, angle, np.zeros_like(steps), steps, boost)


def without_acceleration(constants: Constants) -> Constants:
    """With these, `Cube.OTHER` keeps any speed that it is given, since it has no speed limit."""
    return replace(constants, other_acceleration=0)


def roll_all(
    states: States, cube: Cube = Cube.NORMAL, phase: Phase = Phase.FLAT, constants: Constants = PUBLISHED
) -> Iterator[tuple[States, np.ndarray]]:
    """Every following tick, and which cubes landed in it."""
    speed, angle, angle_speed, steps, boost = states
    gains = np.array(constants.acceleration, speed.dtype)
    first_half = np.full(len(speed), phase is Phase.FIRST_HALF)
    second_half = np.full(len(speed), phase is Phase.SECOND_HALF)
    while True:
        boost = boost - (boost != 0)
        if cube is Cube.OTHER:
            speed = speed + constants.other_acceleration
        elif cube is Cube.MINI:
            speed = np.full_like(speed, constants.minicube_speed)
        else:
            grown = np.minimum(speed + gains.take(steps, mode="clip"), constants.speed_limit)
            speed = _choose(first_half, speed, grown)

        angle = _choose(angle_speed == 0, speed.dtype.type(constants.start_angle), angle)
        tipped = (angle >= constants.tipping_angle) & ~first_half
        angle_speed = angle_speed - constants.gravity + tipped * speed.dtype.type(2 * constants.gravity)
        angle_speed += speed * (angle_speed + speed < constants.angle_speed_limit)
        angle += angle_speed
        upright = angle >= 0
        angle *= upright
        angle_speed *= upright

        landed = angle > constants.landing_angle
        ends = landed & ~first_half
        carried = (angle // ANGLE_UNIT - UNITS_IN_A_STEP) * ANGLE_UNIT * (angle_speed > constants.angle_speed_limit)
        damped = angle_speed // constants.landing_divisor
        angle = _choose(ends, carried, angle)
        if phase is not Phase.FLAT:
            halfway = landed & first_half
            angle[halfway] = constants.start_angle
            damped = _choose(second_half, angle_speed // constants.climb_divisor, damped)
            first_half, second_half = first_half & ~landed, second_half & ~landed | halfway
        angle_speed = _choose(ends, damped, angle_speed)
        steps = steps + (landed & (boost <= 0))
        yield States(speed, angle, angle_speed, steps, boost), landed


def _choose(condition: np.ndarray, if_true: np.ndarray | np.integer, if_false: np.ndarray) -> np.ndarray:
    """`np.where` by arithmetic, which is several times as quick when the condition is hard to predict."""
    return np.asarray(if_false + condition * (if_true - if_false))
