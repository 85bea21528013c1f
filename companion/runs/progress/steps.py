"""An attempt's steps, each against the fewest ticks that it could have taken."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.game.layout import MINI_SIZE, Action
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict
from companion.runs.attempts import Attempt
from companion.sim.held_key import step_states
from companion.sim.model import Model
from companion.sim.rolling import at_rest
from companion.sim.state import Cube, Phase, State

WARM_UP_STEPS = 8
ON_AN_EDGE = (Move.BALANCING, Move.HANGING, Move.SINKING)
"""The game's edging flag does not tell these apart from an ordinary climb, where it may be set too."""


class Step(NamedTuple):
    start: int
    stop: int
    """Its ticks' indexes."""
    kind: str
    """flat, climb, mini, or for a step that the rules did not govern, edging, rolled back or let go."""
    ticks: int
    least: int | None
    """At fullspeed; None if the step was not finished by the rules, or not seen whole."""
    speed: int
    boost: int
    """In its last tick."""

    @property
    def lost(self) -> int:
        return 0 if self.least is None else self.ticks - self.least


@lru_cache(maxsize=4096)
def _at_fullspeed(angle_speed: int | None, mini: bool, climb: bool, model: Model) -> int | None:
    """The ticks of a step begun with an angle speed; given None, with the one that steady rolling leaves."""
    cube = Cube.MINI if mini else Cube.NORMAL
    state = at_rest(constants=model.constants)._replace(speed=model.constants.speed_limit)
    if angle_speed is None:
        for _ in range(WARM_UP_STEPS):
            state = (step_states(state, cube, Phase.FLAT, model) or [state])[-1]
    else:
        state = State(state.speed, 0, angle_speed, *state[3:])
    states = step_states(state, cube, Phase.FIRST_HALF if climb else Phase.FLAT, model)
    return len(states) if states else None


def landings(player: Comparison, start: int, stop: int) -> np.ndarray:
    """The ticks that end a step. A climb is one step, so the end of its first half is not among them."""
    angle = player.timeline.ticks.values("angle", start, stop)
    halfway = (player.phase[start:stop] == Phase.FIRST_HALF.value) & (angle != 0)
    return np.asarray(player.landed[start:stop] & ~halfway)


def steps_of(session: Session, attempt: Attempt) -> list[Step]:
    start, stop = attempt.start, attempt.stop
    ticks, player = session.timeline.ticks, session.player
    action, verdict = ticks.values("action", start, stop), player.built_in.verdict[start:stop]
    rolling = (action == Action.MOVING.value) | (action == Action.CLIMBING.value)
    landed = landings(player, start, stop)
    ends = rolling & (landed | ~np.append(rolling[1:], False))
    firsts = np.flatnonzero(rolling & np.concatenate(([True], (~rolling | ends)[:-1])))
    lasts = np.flatnonzero(ends)
    if not len(firsts):
        return []

    def any_of(flags: np.ndarray) -> list[bool]:
        totals = np.concatenate(([0], flags.cumsum()))
        return list((totals[lasts + 1] > totals[firsts]).tolist())

    def at(name: str, indexes: np.ndarray) -> list[int]:
        return list(ticks.values(name, start, stop)[indexes].tolist())

    span = session.timeline.span[start:stop]
    # Where a tick at either end was missed, the step's length is not known.
    unsure = (span[firsts] != 1) | (span[lasts] != 1) | ((lasts == len(span) - 1) & ~landed[lasts])
    unsure |= (span[firsts - 1] > 1) & rolling[firsts - 1]
    unsure |= np.array(any_of(verdict == Verdict.LONG_GAP.value))
    position = session.timeline.position[start:stop]
    columns = zip(
        firsts.tolist(),
        lasts.tolist(),
        (position[lasts] - position[firsts] + 1).tolist(),
        unsure.tolist(),
        any_of(np.isin(player.move[start:stop], ON_AN_EDGE)),
        any_of(player.move[start:stop] == Move.FALLING_BACK.value),
        any_of(player.move[start:stop] == Move.LET_GO.value),
        any_of((action == Action.CLIMBING.value) & ~landed),
        at("size", lasts),
        at("angle_speed", np.maximum(firsts - 1, 0)),
        at("speed", lasts),
        at("prism_boost_timer", lasts),
        strict=True,
    )
    steps = []
    for first, last, length, doubtful, edged, rolled_back, let_go, climb, size, entry, speed, boost in columns:
        mini = size == MINI_SIZE
        kinds = {"edging": edged, "rolled back": rolled_back, "let go": let_go, "climb": climb, "mini": mini}
        kind = next((name for name, applies in kinds.items() if applies), "flat")
        least = None
        if not (doubtful or edged or rolled_back):
            # A step after a climb begins with more angle speed than steady rolling leaves.
            options = (_at_fullspeed(each, mini, climb, session.model.built_in) for each in (None, entry))
            least = min(length, *(each or length for each in options))
        steps.append(Step(start + first, start + last + 1, kind, length, least, speed, max(boost, 0)))
    return steps
