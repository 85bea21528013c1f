"""A cube's steps: resting, starting, turning, rolling, letting go and abandoning. Climbs differ only at their ends."""

from typing import NamedTuple

from companion.level.model import Direction
from companion.sim import climbing
from companion.sim.actor import Actor, Doing
from companion.sim.constants import Constants
from companion.sim.rolling import has_tipped, restarted, roll_tick, standing
from companion.sim.rules import Rule
from companion.sim.state import Phase
from companion.sim.world import NotKnown


class Around(NamedTuple):
    """Which places beside the cube are solid, looking the way that it wants to go."""

    ahead: bool = False
    above_ahead: bool = False
    overhead: bool = False
    behind: bool = False


def move(cube: Actor, key: Direction | None, around: Around, constants: Constants) -> Actor:
    """One tick of a cube that has a floor, or is in mid-step."""
    if cube.in_step:
        return _go_on(cube, key, around, constants)
    if key is None:
        return rest(cube, Rule.STOP)
    if around.overhead:
        return rest(cube, Rule.OVERHEAD)
    if around.above_ahead and not around.ahead:
        return rest(cube, Rule.LOW_CEILING)
    return _roll(_begin(cube, key, around, constants), True, around, constants)


def rest(cube: Actor, *rules: Rule) -> Actor:
    return cube._replace(
        state=standing(cube.state),
        doing=Doing.STANDING,
        direction=None,
        in_step=False,
        phase=Phase.FLAT,
        rules=cube.rules + rules,
    )


def _begin(cube: Actor, key: Direction, around: Around, constants: Constants) -> Actor:
    state, rules = cube.state, cube.rules
    if cube.direction is None:
        state, rules = restarted(state, constants), (*rules, Rule.START)
    elif cube.direction is not key:
        state, rules = restarted(state, constants), (*rules, Rule.TURN, Rule.TURN_ANGLE_SPEED)
    elif cube.doing is Doing.FALLING:
        rules += (Rule.ROLL_ON,)
    if around.ahead:
        if around.behind:
            raise NotKnown(f"There is a block behind {cube.name}, and whether it can climb then is not known.")
        rules += (Rule.WALL,)
    phase = Phase.FIRST_HALF if around.ahead else Phase.FLAT
    return cube._replace(state=state, direction=key, in_step=True, phase=phase, rules=rules)


def _go_on(cube: Actor, key: Direction | None, around: Around, constants: Constants) -> Actor:
    if key is cube.direction:
        return _roll(cube, True, around, constants)
    if key is None and cube.phase is Phase.FLAT:
        return _roll(cube.using(Rule.LET_GO), False, around, constants)
    if key is None:
        return _roll(climbing.held_back(cube.using(Rule.SINK), constants), False, around, constants)
    if key.opposite() is cube.direction:
        raise NotKnown(
            f"What the opposite key does to {cube.name} in mid-step is not known: "
            "let the step end first, as in “east 20, let go, west 20”."
        )
    if has_tipped(cube.state.angle, cube.phase, constants):
        return _roll(cube.using(Rule.FINISH_STEP), False, around, constants)
    return rest(cube, Rule.ABANDON)


def _roll(cube: Actor, key_held: bool, around: Around, constants: Constants) -> Actor:
    state, landed, fell_back = roll_tick(cube.state, cube.kind, cube.phase, constants, key_held=key_held)
    if landed and cube.phase is Phase.FIRST_HALF and around.above_ahead:
        return climbing.hang(cube, state, constants)
    if fell_back and cube.phase is Phase.SECOND_HALF:
        return climbing.back_to_first_half(cube, state, constants)
    if fell_back and not (key_held and cube.phase is Phase.FLAT):  # with the key held, failsafe 3 keeps the speed
        return rest(cube, Rule.FALL_BACK)

    if cube.phase is Phase.FLAT:
        doing, rule = Doing.ROLLING if key_held else Doing.LET_GO, Rule.MINICUBE if cube.mini else Rule.ROLL
    else:
        doing, rule = Doing.CLIMBING if key_held else Doing.SINKING, Rule.CLIMB
    cube = cube._replace(state=state, doing=doing, rules=(*cube.rules, rule))
    return _land(cube) if landed else cube


def _land(cube: Actor) -> Actor:
    if cube.phase is Phase.FIRST_HALF:
        return cube._replace(phase=Phase.SECOND_HALF, total_steps=cube.total_steps + 1)
    assert cube.direction
    up = cube.length if cube.phase is Phase.SECOND_HALF else 0
    return cube._replace(
        position=cube.position.moved(cube.direction.dx * cube.length, cube.direction.dy * cube.length, up),
        in_step=False,
        phase=Phase.FLAT,
        landed=True,
        total_steps=cube.total_steps + 1,
    )
