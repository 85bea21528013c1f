"""The published tick: what it does to a cube's five values."""

from msgspec import Struct

from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants
from companion.sim.state import FIRST_HALF, FLAT, MINICUBE, NORMAL_CUBE, OTHER_CUBE, SECOND_HALF, Cube, Phase, State

# Failsafe 4 counts whole units past a quarter turn, whatever the guessed landing angle is.
ANGLE_UNIT = 4096
UNITS_IN_A_STEP = 31


class Rolled(Struct, frozen=True):
    state: State
    landed: bool
    """The step ended, or the first half of a climb did."""
    fell_back: bool
    """The angle went below zero."""


def at_rest(steps: int = STALE_STEPS, boost: int = 0, constants: Constants = PUBLISHED) -> State:
    """The values that a movement starts from."""
    return State(constants.start_speed, constants.start_angle, 0, steps, boost)


def collect_prism(state: State, constants: Constants = PUBLISHED) -> State:
    return State(state.speed, state.angle, state.angle_speed, 0, constants.boost_length)


def count_down(boost: int) -> int:
    """The boost timer a tick later. It stops at 0, but one that is already negative runs on."""
    return boost - 1 if boost else 0


def has_tipped(angle: int, phase: Phase, constants: Constants) -> bool:
    """Whether gravity pulls the cube forward. Until it does, another key abandons the step."""
    return angle >= constants.tipping_angle and phase is not FIRST_HALF


def phase_after_landing(phase: Phase) -> Phase:
    return SECOND_HALF if phase is FIRST_HALF else FLAT


def accelerated(state: State, cube: Cube, phase: Phase, constants: Constants) -> int:
    """The speed after a tick with the key held."""
    if cube is OTHER_CUBE:
        return state.speed + constants.other_acceleration
    if cube is MINICUBE:
        return constants.minicube_speed
    if phase is FIRST_HALF:
        return state.speed
    gain = constants.acceleration[max(0, min(state.steps_since_last_prism, STALE_STEPS))]
    return min(state.speed + gain, constants.speed_limit)


def roll_tick(
    state: State,
    cube: Cube = NORMAL_CUBE,
    phase: Phase = FLAT,
    constants: Constants = PUBLISHED,
    *,
    key_held: bool = True,
) -> Rolled:
    """The published tick. Without the step's own key, speed is neither raised nor added, which is inferred."""
    speed, angle, angle_speed, steps, boost = state
    boost = count_down(boost)
    if key_held:
        speed = accelerated(state, cube, phase, constants)

    if angle_speed == 0:  # failsafe 1
        angle = constants.start_angle
    if has_tipped(angle, phase, constants):
        angle_speed += constants.gravity
    else:
        angle_speed -= constants.gravity
    if key_held and angle_speed + speed < constants.angle_speed_limit:  # failsafe 2
        angle_speed += speed
    angle += angle_speed

    if angle < 0:  # failsafe 3
        return Rolled(State(speed, 0, 0, steps, boost), False, True)
    if angle <= constants.landing_angle:
        return Rolled(State(speed, angle, angle_speed, steps, boost), False, False)

    angle, angle_speed = _landing(angle, angle_speed, phase, constants)
    if boost <= 0:
        steps += 1
    return Rolled(State(speed, angle, angle_speed, steps, boost), True, False)


def _landing(angle: int, angle_speed: int, phase: Phase, constants: Constants) -> tuple[int, int]:
    if phase is FIRST_HALF:
        return constants.start_angle, angle_speed
    carried = 0
    if angle_speed > constants.angle_speed_limit:  # failsafe 4
        carried = (angle // ANGLE_UNIT - UNITS_IN_A_STEP) * ANGLE_UNIT
    divisor = constants.climb_divisor if phase is SECOND_HALF else constants.landing_divisor
    return carried, angle_speed // divisor
