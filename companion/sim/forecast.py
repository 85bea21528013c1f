"""Where the cube goes from here if the key stays held."""

from functools import lru_cache
from typing import NamedTuple

from companion.sim.constants import Constants
from companion.sim.rolling import roll
from companion.sim.ruled_tick import roll_by_user_rules
from companion.sim.state import Cube, Phase, State
from companion.sim.user_rules import rules_of

SHOWN_TICKS = 45
HORIZON = 400


class Forecast(NamedTuple):
    states: tuple[State, ...]
    """The next SHOWN_TICKS."""
    ticks_to_landing: int | None
    ticks_to_fullspeed: int | None
    """None for another cube, which has no fullspeed, or beyond the HORIZON."""


@lru_cache(maxsize=256)
def forecast(state: State, cube: Cube, phase: Phase, constants: Constants) -> Forecast:
    fullspeed = {Cube.NORMAL: constants.speed_limit, Cube.MINI: constants.minicube_speed}.get(cube)
    to_fullspeed = 0 if fullspeed is not None and state.speed >= fullspeed else None
    to_landing, halves = None, 2 if phase is Phase.FIRST_HALF else 1
    states = []
    if rules_of(constants):
        future = roll_by_user_rules(state, cube, phase, constants, from_rest=False)
    else:
        future = roll(state, cube, phase, constants)
    for ticks, (after, landed) in enumerate(future, 1):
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
