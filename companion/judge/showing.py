"""How the game's memory may show a simulated cube. These are habits of the game, and none changes how it moves."""

from companion.game.layout import Action
from companion.game.tick import Tick
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.moves import Motion
from companion.sim.state import DEAD, FALLING, STANDING, State


def shows_the_move(cube: Motion, seen: State, action: int, constants: Constants) -> bool:
    """Whether the speed, angle and angle speed that were seen are the cube's."""
    speed, angle, angle_speed, _, _ = seen
    if angle == cube.state.angle and angle_speed == cube.state.angle_speed and speed == cube.state.speed:
        return True
    if cube.doing is STANDING:  # as the start values, or with the old speed still in place
        start_speed = constants.start_speed
        at_rest = ((start_speed, constants.start_angle), (start_speed, 0), (cube.kept_speed, 0))
        return not angle_speed and (speed, angle) in at_rest
    if action == Action.STANDING and cube.ended_a_step:  # the last landing may be hidden
        return not (angle or angle_speed)
    # Speed may show as 0 while no key pushes.
    return not speed and (cube.is_let_go or cube.doing in (FALLING, DEAD)) and (angle, angle_speed) == cube.state[1:3]


def may_be_falling(tick: Tick, before: Motion) -> bool:
    """The game may call a fall moving. The cube then does not turn at all, and is between steps."""
    return not (tick.values.angle or tick.values.angle_speed or before.in_step) and tick.action == Action.MOVING


def as_shown(cube: Motion, before: State, tick: Tick, *, prism: bool, idle_ticks: int) -> State:
    """The cube's values, but where the tick shows a possible habit of the speed or of a counter, that."""
    speed, angle, angle_speed, steps, boost = cube.state
    seen = tick.values
    if cube.is_let_go and not seen.speed:
        speed = 0
    if before.steps_since_last_prism <= seen.steps_since_last_prism == STALE_STEPS < steps:
        steps = STALE_STEPS  # it may stop counting there
    # The boost timer may go on below 0, and may wait while the cube does.
    lowest = boost if prism else before.prism_boost_timer - tick.span
    if lowest <= seen.prism_boost_timer <= lowest + idle_ticks:
        boost = seen.prism_boost_timer
    return State(speed, angle, angle_speed, steps, boost)
