"""The top of a climb's first half, where the cube is at 90°: it hangs there, or sinks back through it."""

from companion.sim.actor import Actor, Doing
from companion.sim.constants import Constants
from companion.sim.rules import Rule
from companion.sim.state import Phase, State

HANGING_ANGLE_SPEED = 1
"""Not 0, with which failsafe 1 would snap the cube down instead of letting it sink."""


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
