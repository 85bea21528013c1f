"""An attempt's steps, each against the fewest ticks that it could have taken."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.game.layout import MINI_SIZE, Action
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict
from companion.recording.series import earlier
from companion.runs.attempts import Attempt
from companion.sim.held_key import step_states
from companion.sim.model import Model
from companion.sim.rolling import at_rest
from companion.sim.state import Cube, Phase

WARM_UP_STEPS = 8
ON_AN_EDGE = (Move.BALANCING, Move.HANGING, Move.SINKING)
"""The game's edging flag does not tell these apart from an ordinary climb, where it may be set too."""


class TimedStep(NamedTuple):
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
        state = state._replace(angle=0, angle_speed=angle_speed)
    states = step_states(state, cube, Phase.FIRST_HALF if climb else Phase.FLAT, model)
    return len(states) if states else None


def landings(player: Comparison, start: int, stop: int) -> np.ndarray:
    """The ticks that end a step. A climb is one step, so the end of its first half is not among them."""
    angle = player.timeline.ticks.values("angle", start, stop)
    halfway = (player.phase[start:stop] == Phase.FIRST_HALF.value) & (angle != 0)
    return np.asarray(player.landed[start:stop] & ~halfway)


def in_steps(player: Comparison, start: int, stop: int) -> np.ndarray:
    """The action alone does not tell, since the game may call a fall moving, and a last landing standing."""
    action, move = player.timeline.ticks.values("action", start, stop), player.move[start:stop]
    rolling = (action == Action.MOVING.value) | (action == Action.CLIMBING.value)
    return np.asarray(
        rolling & (move != Move.FALLING.value) & (move != Move.STANDING.value) | player.landed[start:stop]
    )


def steps_of(session: Session, attempt: Attempt) -> list[TimedStep]:
    rolling = in_steps(session.player, attempt.start, attempt.stop)
    landed = landings(session.player, attempt.start, attempt.stop)
    ends = rolling & (landed | ~np.append(rolling[1:], False))
    firsts = np.flatnonzero(rolling & ~earlier(rolling & ~ends))
    return [
        _step(session, attempt.start + first, attempt.start + last, attempt, landed=landed[last])
        for first, last in zip(firsts.tolist(), np.flatnonzero(ends).tolist(), strict=True)
    ]


def _step(session: Session, first: int, last: int, attempt: Attempt, *, landed: bool) -> TimedStep:
    timeline = session.timeline
    player = session.player
    ticks = timeline.ticks
    span = timeline.span
    before = max(first - 1, attempt.start)
    moves = set(player.move[first : last + 1].tolist())
    # The tick in which a step lands may already show the climb that follows it.
    climb = Action.CLIMBING in ticks.values("action", first, last if landed else last + 1).tolist()
    mini = bool(ticks["size"][last] == MINI_SIZE)
    kinds = {
        "edging": not moves.isdisjoint(ON_AN_EDGE),
        "rolled back": Move.FALLING_BACK in moves,
        "let go": Move.LET_GO in moves,
        "climb": climb,
        "mini": mini,
        "flat": True,
    }
    kind = next(name for name, applies in kinds.items() if applies)
    length = int(timeline.position[last] - timeline.position[first]) + 1
    seen_whole = (
        span[first] == span[last] == 1
        and (span[before] <= 1 or not in_steps(player, before, before + 1)[0])
        and (landed or last + 1 < attempt.stop)
        and Verdict.LONG_GAP not in player.built_in.verdict[first : last + 1].tolist()
    )
    least = None
    if seen_whole and kind not in ("edging", "rolled back"):
        # A step after a climb begins with more angle speed than steady rolling leaves.
        entries = (None, ticks.at("angle_speed", before))
        least = min(length, *(_at_fullspeed(each, mini, climb, session.model.built_in) or length for each in entries))
    boost = max(int(ticks["prism_boost_timer"][last]), 0)
    shown = last - 1 if player.move[last] == Move.STANDING else last  # a hidden landing shows no speed
    return TimedStep(first, last + 1, kind, length, least, int(ticks["speed"][shown]), boost)
