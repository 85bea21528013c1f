"""What a key does to a cube in one tick: resting, starting, turning, rolling, letting go, hanging.

This needs no level, so `step`, the calculator, the forecast and the judge all call it.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.level.model import Direction
from companion.sim import rules
from companion.sim.constants import STALE_STEPS
from companion.sim.model import Model
from companion.sim.rolling import Rolled, collect_prism, count_down, has_tipped, phase_after_landing, roll_tick
from companion.sim.rules import Rule
from companion.sim.state import (
    CLIMBING,
    FALLING,
    FIRST_HALF,
    FLAT,
    HANGING,
    LET_GO,
    MINICUBE,
    NORMAL_CUBE,
    OTHER_CUBE,
    ROLLING,
    SECOND_HALF,
    SINKING,
    STANDING,
    Cube,
    Doing,
    Phase,
    State,
)

HANGING_ANGLE_SPEED = 1
"""Not 0, with which failsafe 1 would snap the cube down instead of letting it sink."""
SINKING_LIMIT = 8192
"""The greatest backward angle speed. With it 8 of the 9 scripts that hang get across, and with no limit 4."""

Used = tuple[Rule[Any], ...]


class Motion(Struct, frozen=True):
    """All of a cube but its place."""

    state: State = State(0, 0, 0, STALE_STEPS, 0)
    doing: Doing = STANDING
    direction: Direction | None = None
    """Of the step under way, or else of the last one. None after a stop."""
    phase: Phase = FLAT
    """That of the next tick."""
    in_step: bool = False
    landed: bool = False
    """In the last tick a step ended, or the first half of a climb did."""
    mini: bool = False
    scripted: bool = False
    """A holocube or darkcube."""
    kept_speed: int = 0
    """The speed that it last had, while its `speed` is 0."""
    stopped_from: Direction | None = None
    """The direction that it last had, while it is at rest."""
    rules: Used = ()
    """Those that the last tick used. The first is the one that it is named after."""

    @property
    def kind(self) -> Cube:
        if self.scripted:
            return OTHER_CUBE
        return MINICUBE if self.mini else NORMAL_CUBE

    @property
    def last_direction(self) -> Direction | None:
        return self.direction or self.stopped_from

    @property
    def is_let_go(self) -> bool:
        return self.doing is LET_GO or self.doing is SINKING

    @property
    def ended_a_step(self) -> bool:
        return self.landed and not self.in_step

    def with_state(self, state: State) -> "Motion":
        return replace(self, state=state)

    def with_prism(self, model: Model) -> "Motion":
        return self.with_state(collect_prism(self.state, model.constants))


class Around(Struct, frozen=True):
    """Which places beside the cube are solid, looking the way that it wants to go."""

    ahead: bool = False
    above_ahead: bool = False
    overhead: bool = False
    behind: bool = False


OPEN, A_BLOCK_AHEAD = Around(), Around(ahead=True)


def move(cube: Motion, key: Direction | None, around: Around, model: Model) -> Motion:
    """One tick of a cube that has a floor, or is in mid-step."""
    then: Used = ()
    if key is cube.direction and cube.is_let_go:
        speed = model.chosen(rules.PRESS_AGAIN).does(cube.state.speed or cube.kept_speed, model.constants)
        cube = replace(cube, state=cube.state._replace(speed=speed), kept_speed=0)
        then = (rules.PRESS_AGAIN,)
    if cube.in_step:
        if key is cube.direction:
            return _push(cube, around, model, (), then)
        return _without_its_key(cube, key, around, model)
    if key is None:
        return rest(cube, rules.STOP)
    if around.overhead:
        return rest(cube, rules.OVERHEAD)
    if around.ahead and around.behind:
        return rest(cube, rules.BLOCK_BEHIND)
    if around.above_ahead and not around.ahead:
        return rest(cube, rules.LOW_CEILING)
    begun = begin(cube, key, around, model)
    return _push(begun, around, model, begun.rules, (*then, rules.WALL) if around.ahead else then)


def rest(cube: Motion, *used: Rule[Any]) -> Motion:
    speed, _, _, steps, boost = cube.state
    state = State(0, 0, 0, steps, count_down(boost))
    return Motion(
        state,
        mini=cube.mini,
        scripted=cube.scripted,
        kept_speed=speed or cube.kept_speed,
        stopped_from=cube.last_direction,
        rules=used,
    )


def drop(cube: Motion, *used: Rule[Any]) -> Motion:
    """One tick with no floor. The cube keeps its speed and its direction."""
    speed, _, _, steps, boost = cube.state
    state = State(speed or cube.kept_speed if cube.direction else 0, 0, 0, steps, count_down(boost))
    return Motion(state, FALLING, cube.direction, mini=cube.mini, scripted=cube.scripted, rules=used)


def begin(cube: Motion, key: Direction, around: Around, model: Model) -> Motion:
    """The cube as a step begins, before that step's first update."""
    constants = model.constants
    speed, angle, angle_speed, steps, boost = cube.state
    speed = speed or cube.kept_speed
    used: Used = ()
    if cube.direction is None:
        used = (rules.START, rules.STOP) if speed else (rules.START,)
        straight_on, another_way = model.chosen(rules.STOP).does
        after_the_stop = straight_on if key is cube.stopped_from else another_way
        speed = after_the_stop(speed or constants.start_speed, constants)
        angle, angle_speed = constants.start_angle, 0
    else:
        if cube.doing is FALLING:
            used = (rules.ROLL_ON,)
            speed = model.chosen(rules.ROLL_ON).does(speed or constants.start_speed, constants)
            angle = constants.start_angle
        if key is not cube.direction:
            used = (rules.TURN, rules.TURN_ANGLE_SPEED, *used)
            speed = model.chosen(rules.TURN).does(speed, constants)
            angle, angle_speed = model.chosen(rules.TURN_ANGLE_SPEED).does(cube.state, constants)
    state = State(speed, angle, angle_speed, steps, boost)
    doing, phase = (CLIMBING, FIRST_HALF) if around.ahead else (ROLLING, FLAT)
    return Motion(state, doing, key, phase, in_step=True, mini=cube.mini, scripted=cube.scripted, rules=used)


def _push(cube: Motion, around: Around, model: Model, first: Used, then: Used) -> Motion:
    """The published tick. `first` and `then` are further rules that it rests on."""
    rolled = roll_tick(cube.state, cube.kind, cube.phase, model.constants)
    if rolled.fell_back and not rolled.state.speed and cube.phase is FIRST_HALF:
        return rest(cube, rules.FALL_BACK)  # a climb gains no speed, so it would stay down for ever
    if cube.phase is FLAT:
        return _after(cube, rolled, ROLLING, (*first, rules.ROLL, *then))
    return _after_climbing(cube, rolled, CLIMBING, (*first, rules.CLIMB, *then), around, model)


def _without_its_key(cube: Motion, key: Direction | None, around: Around, model: Model) -> Motion:
    constants, state = model.constants, cube.state
    tipped = has_tipped(state.angle, cube.phase, constants)
    has_hung = cube.phase is FIRST_HALF and (cube.doing is HANGING or rules.SINK in cube.rules)
    used: Used = (rules.LET_GO,)
    if key is not None:
        unknown = (rules.OPPOSITE_KEY,) if key.opposite() is cube.direction else ()
        if not tipped:
            return _abandon(cube, key, around, model, (rules.ABANDON, *unknown))
        used = (rules.FINISH_STEP, rules.LET_GO, *unknown)
    elif has_hung:
        used = (rules.SINK,)
    elif not tipped and not cube.is_let_go:
        if model.chosen(rules.FALL_BACK).does:
            return rest(cube, rules.FALL_BACK)
        used = (rules.LET_GO, rules.FALL_BACK)

    at_a_high_wall = has_hung or (cube.phase is FIRST_HALF and around.above_ahead)
    if at_a_high_wall and state.angle_speed - constants.gravity < -SINKING_LIMIT:
        state = state._replace(angle_speed=constants.gravity - SINKING_LIMIT)
        used = (*used, rules.SINKING_LIMIT)
    rolled = model.chosen(rules.LET_GO).does(state, cube.kind, cube.phase, constants)
    if rolled.fell_back and cube.phase is not SECOND_HALF:
        return rest(cube, rules.SINK) if has_hung else rest(cube, rules.FALL_BACK, rules.LET_GO)
    if cube.phase is FLAT:
        return _after(cube, rolled, LET_GO, used)
    return _after_climbing(cube, rolled, SINKING, used, around, model)


def _abandon(cube: Motion, key: Direction, around: Around, model: Model, used: Used) -> Motion:
    if not model.chosen(rules.ABANDON).does:
        return rest(cube, *used)
    at_rest = Motion(cube.state._replace(speed=0), mini=cube.mini, scripted=cube.scripted)
    return replace(move(at_rest, key, around, model), rules=used)


def _after_climbing(cube: Motion, rolled: Rolled, doing: Doing, used: Used, around: Around, model: Model) -> Motion:
    if rolled.landed and cube.phase is FIRST_HALF and around.above_ahead:
        return replace(
            _at_the_top(cube, rolled, model, HANGING_ANGLE_SPEED), doing=HANGING, rules=(rules.HANG, rules.HANG_VALUES)
        )
    if rolled.fell_back and cube.phase is SECOND_HALF:
        used = (*used, rules.SLIP_BACK)
        if model.chosen(rules.SLIP_BACK).does:  # it goes on sinking as fast as it was
            at_the_top = _at_the_top(cube, rolled, model, cube.state.angle_speed - model.constants.gravity)
            return replace(at_the_top, doing=SINKING, phase=FIRST_HALF, rules=(*used, rules.HANG_VALUES))
    return _after(cube, rolled, doing, used)


def _at_the_top(cube: Motion, rolled: Rolled, model: Model, angle_speed: int) -> Motion:
    speed, _, _, _, boost = rolled.state
    state = State(speed, model.constants.landing_angle, angle_speed, cube.state.steps_since_last_prism, boost)
    return replace(cube, state=state, landed=False)


def _after(cube: Motion, rolled: Rolled, doing: Doing, used: Used) -> Motion:
    state, landed = rolled.state, rolled.landed
    phase = phase_after_landing(cube.phase) if landed else cube.phase
    return replace(
        cube,
        state=state,
        doing=doing,
        phase=phase,
        in_step=phase is SECOND_HALF or not landed,
        landed=landed,
        kept_speed=0 if state.speed else cube.kept_speed,
        rules=used,
    )


def move_word(cube: Motion) -> str:
    """What the column `move` says of the tick that left the cube so."""
    if cube.is_let_go and rules.SINK not in cube.rules:
        return "falling back" if cube.state.angle_speed < 0 else "let go"
    if cube.doing is ROLLING and rules.TURN in cube.rules:
        return "turning"
    if cube.doing is STANDING and (rules.FALL_BACK in cube.rules or rules.ABANDON in cube.rules):
        return "falling back"
    return _MOVE_WORDS.get(cube.doing) or cube.doing.value


_MOVE_WORDS = {
    Doing.DEAD: "falling",
    Doing.FINISHED: "standing",
    Doing.SHRINKING: "resizing",
    Doing.GROWING: "resizing",
}
