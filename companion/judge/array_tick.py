"""One tick of the cube.

The rules have no branches, so the same code runs on Python integers and on numpy columns.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants

Ints: TypeAlias = Any
"""An int, or a numpy array of them."""
Flags: TypeAlias = Any
"""A bool, or a numpy array of them. `flags ^ True` negates either."""

# Failsafe 4 counts whole units past a quarter turn, whatever the guessed landing angle is.
ANGLE_UNIT = 4096
UNITS_IN_A_STEP = 31


class State(NamedTuple):
    speed: Ints
    angle: Ints
    angle_speed: Ints
    steps_since_last_prism: Ints
    prism_boost_timer: Ints


VALUES = State._fields


def select(condition: Flags, if_true: Ints, if_false: Ints) -> Ints:
    if condition is True:
        return if_true
    if condition is False:
        return if_false
    return if_false + condition * (if_true - if_false)


def select_state(condition: Flags, if_true: State, if_false: State) -> State:
    return State(*(select(condition, a, b) for a, b in zip(if_true, if_false, strict=True)))


def at_rest(steps: Ints = STALE_STEPS, boost: Ints = 0, constants: Constants = PUBLISHED) -> State:
    """The values that a movement starts from."""
    return State(constants.start_speed, constants.start_angle, 0, steps, boost)


def collect_prism(state: State, collected: Flags, constants: Constants = PUBLISHED) -> State:
    speed, angle, angle_speed, steps, boost = state
    return State(
        speed,
        angle,
        angle_speed,
        select(collected, 0, steps),
        select(collected, constants.boost_length, boost),
    )


def count_down(boost: Ints) -> Ints:
    """The boost timer a tick later. It stops at 0, but one that is already negative runs on."""
    return boost - (boost != 0)


def acceleration(steps: Ints, constants: Constants = PUBLISHED) -> Ints:
    if isinstance(steps, int):
        return constants.acceleration[max(0, min(steps, STALE_STEPS))]
    return np.array(constants.acceleration, steps.dtype).take(steps, mode="clip")


def tick(
    state: State,
    constants: Constants = PUBLISHED,
    *,
    mini: Flags = False,
    other: Flags = False,
    first_half: Flags = False,
    second_half: Flags = False,
) -> tuple[State, Flags]:
    """The state a tick later, and whether a step (or half of a climb) ended in that tick."""
    speed, angle, angle_speed, steps, boost = state
    boost = count_down(boost)

    grown = speed + acceleration(steps, constants)
    grown = select(grown > constants.speed_limit, constants.speed_limit, grown)
    player_speed = select(mini, constants.minicube_speed, select(first_half, speed, grown))
    speed = select(other, speed + constants.other_acceleration, player_speed)

    angle = select(angle_speed == 0, constants.start_angle, angle)  # failsafe 1
    tipped = (angle >= constants.tipping_angle) & (first_half ^ True)
    angle_speed = angle_speed - constants.gravity
    angle_speed = select(tipped, angle_speed + 2 * constants.gravity, angle_speed)
    pushed = angle_speed + speed
    angle_speed = select(pushed < constants.angle_speed_limit, pushed, angle_speed)  # failsafe 2
    angle = angle + angle_speed
    upright = angle >= 0  # failsafe 3
    angle, angle_speed = angle * upright, angle_speed * upright

    landed = angle > constants.landing_angle
    too_fast = angle_speed > constants.angle_speed_limit  # failsafe 4
    carried_angle = (angle // ANGLE_UNIT - UNITS_IN_A_STEP) * ANGLE_UNIT * too_fast
    damped = angle_speed // select(second_half, constants.climb_divisor, constants.landing_divisor)
    angle = select(landed, select(first_half, constants.start_angle, carried_angle), angle)
    angle_speed = select(landed, select(first_half, angle_speed, damped), angle_speed)
    steps = steps + (landed & (boost <= 0))
    return State(speed, angle, angle_speed, steps, boost), landed
