"""Where a cube goes on an endless floor if its key stays held: the wiki's tables, and the forecast."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from companion.level.model import Direction
from companion.sim import rules
from companion.sim.model import Model
from companion.sim.moves import OPEN, Motion, move
from companion.sim.presses import MAX_STEP_TICKS
from companion.sim.rolling import phase_after_landing, roll_tick
from companion.sim.simulated_rules import check_simulable, with_user_rules
from companion.sim.state import CLIMBING, ROLLING, Cube, Doing, Phase, State

SHOWN_TICKS = 45
HORIZON = 400


def roll(
    state: State, cube: Cube, phase: Phase, model: Model, *, from_rest: bool = False
) -> Iterator[tuple[State, bool]]:
    """Every following tick with the key held, and whether it landed. A climb is finished, then the ground is flat."""
    while not model.rules:  # the same as below, five times as quick
        rolled = roll_tick(state, cube, phase, model.constants)
        state = rolled.state
        phase = phase_after_landing(phase) if rolled.landed else phase
        yield state, rolled.landed
    check_simulable(model, other=cube is Cube.OTHER, only_rolling=True)
    doing = ROLLING if phase is Phase.FLAT else CLIMBING
    motion = Motion(state, doing, Direction.EAST, phase, True, mini=cube is Cube.MINI, scripted=cube is Cube.OTHER)
    after = move(motion, Direction.EAST, OPEN, model)
    if from_rest:
        motion = replace(motion, state=state._replace(speed=0, angle=0), doing=Doing.STANDING)
        after = replace(after, rules=(rules.START, *after.rules))
    while True:
        motion = with_user_rules(motion, after, model)
        yield motion.state, motion.landed
        after = move(motion, Direction.EAST, OPEN, model)


def step_states(state: State, cube: Cube, phase: Phase, model: Model) -> list[State] | None:
    """Each tick until the cube lands, or until the second half of a climb does; None if it never does."""
    states, halves = [], 2 if phase is Phase.FIRST_HALF else 1
    for after, landed in roll(state, cube, phase, model):
        states.append(after)
        halves -= landed
        if not halves or len(states) > MAX_STEP_TICKS:
            break
    return None if halves else states


class Forecast(NamedTuple):
    states: tuple[State, ...]
    """The next SHOWN_TICKS."""
    ticks_to_landing: int | None
    ticks_to_fullspeed: int | None
    """None for another cube, which has no fullspeed, or beyond the HORIZON."""


@lru_cache(maxsize=256)
def forecast(state: State, cube: Cube, phase: Phase, model: Model) -> Forecast:
    """Raises CompanionError for a rule of the user's that it cannot follow."""
    fullspeed = {Cube.NORMAL: model.constants.speed_limit, Cube.MINI: model.constants.minicube_speed}.get(cube)
    to_fullspeed = 0 if fullspeed is not None and state.speed >= fullspeed else None
    to_landing, halves = None, 2 if phase is Phase.FIRST_HALF else 1
    states = []
    for ticks, (after, landed) in enumerate(roll(state, cube, phase, model), 1):
        states.append(after)
        halves -= landed
        if to_landing is None and not halves:
            to_landing = ticks
        if to_fullspeed is None and fullspeed is not None and after.speed >= fullspeed:
            to_fullspeed = ticks
        answered = to_landing is not None and (to_fullspeed is not None or fullspeed is None)
        if ticks >= (SHOWN_TICKS if answered else HORIZON):
            break
    return Forecast(tuple(states[:SHOWN_TICKS]), to_landing, to_fullspeed)
