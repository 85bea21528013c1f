"""Climbs that do not go straight up and over: hanging at 90°, and sinking back."""

from companion.sim.actor import Actor, Doing
from companion.sim.constants import Constants
from companion.sim.rules import Rule
from companion.sim.state import Phase, State

HANGING_ANGLE_SPEED = 1
"""Not 0, with which failsafe 1 would snap the cube down instead of letting it sink."""
SINKING_LIMIT = 8192
"""The greatest backward angle speed. With it 8 of the 9 scripts that hang get across, and with no limit 4."""


def held_back(cube: Actor, constants: Constants) -> Actor:
    """The cube before a tick of a climb without its key, slowed so that gravity does not take it past the limit."""
    slowest = constants.gravity - SINKING_LIMIT
    if cube.state.angle_speed >= slowest:
        return cube
    return cube._replace(state=cube.state._replace(angle_speed=slowest)).using(Rule.SINKING_LIMIT)


def hang(cube: Actor, rolled: State, constants: Constants) -> Actor:
    """The first half would have ended with `rolled`, but the wall goes on above."""
    state = _at_the_top(cube, rolled, HANGING_ANGLE_SPEED, constants)
    return cube._replace(state=state, doing=Doing.HANGING).using(Rule.HANG, Rule.HANG_VALUES)


def back_to_first_half(cube: Actor, rolled: State, constants: Constants) -> Actor:
    """The second half's angle went below zero. The cube goes on sinking as fast as it was."""
    state = _at_the_top(cube, rolled, cube.state.angle_speed - constants.gravity, constants)
    return cube._replace(state=state, doing=Doing.SINKING, phase=Phase.FIRST_HALF).using(Rule.HANG_VALUES)


def _at_the_top(cube: Actor, rolled: State, angle_speed: int, constants: Constants) -> State:
    return rolled._replace(
        angle=constants.landing_angle,
        angle_speed=angle_speed,
        steps_since_last_prism=cube.state.steps_since_last_prism,
    )
