"""Where an attempt's ticks went, and its costliest moments."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.game.layout import MINI_SIZE, Action
from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict
from companion.level.model import Point
from companion.recording.series import earlier, true_stretches
from companion.runs.attempts import Attempt
from companion.runs.attempts.setbacks import place_at
from companion.runs.attempts.timing import CountedTime
from companion.runs.progress.steps import ON_AN_EDGE, TimedStep, steps_of
from companion.sim.language import Leg
from companion.sim.route import travel

SLOW_ROLLING = "rolled below fullspeed"
"""The one kind of moment whose loss is that of its steps."""


class Use(StrEnum):
    FULLSPEED = "rolling at fullspeed"
    SPEEDING_UP = "rolling below fullspeed"
    STANDING = "standing"
    CLIMBING = "climbing"
    FALLING = "falling"
    MINICUBE = "minicube"
    EDGING = "edging"
    ROLLING_BACK = "key let go, rolling back"
    REDONE = "redone from a checkpoint"
    OTHER = "other actions"
    NOT_CAPTURED = "not captured"


USES = list(Use)


class Moment(NamedTuple):
    start: int
    stop: int
    lost: int
    what: str
    place: Point


class Budget(NamedTuple):
    spent: dict[Use, int]
    """Adds up to the attempt's ticks."""
    fresher_prism: int
    """How many of the ticks spent getting up to speed a prism taken just before would have saved."""
    steps: list[TimedStep]
    moments: list[Moment]
    """Every loss, costliest first."""


def budget_of(session: Session, attempt: Attempt) -> Budget:
    start = attempt.start
    stop = attempt.stop
    timer = session.timeline.ticks.values("timer", start, stop)
    time = attempt.counted_time(session.timeline)
    uses = _uses(session, attempt, time)
    # A tick counts once for each value of the timer, so that the parts add up whatever was missed.
    counts = (timer > np.maximum.accumulate(np.concatenate(([0], timer[:-1])))) & (timer <= attempt.ticks)
    totals = np.bincount(uses[counts], minlength=len(USES))
    totals[USES.index(Use.NOT_CAPTURED)] += attempt.ticks - counts.sum()

    steps = steps_of(session, attempt)
    kept = [step for step in steps if uses[step.start - start] != USES.index(Use.REDONE)]
    slow = _slow_stretches(kept, session.constants.speed_limit)
    losses = [(run[0].start, run[-1].stop, sum(step.lost for step in run), SLOW_ROLLING) for run in slow]
    losses += [(step.start, step.stop, step.ticks, "rolled back") for step in kept if step.kind == "rolled back"]
    losses += [(step.start, step.stop, step.lost, "let go of the key") for step in kept if step.kind == "let go"]
    stretches = {
        "stood still": uses == USES.index(Use.STANDING),
        "edged without credit": (uses == USES.index(Use.EDGING)) & time.known & ~time.credited,
    }
    for what, applies in stretches.items():
        for first, end in true_stretches(applies & counts).tolist():
            losses.append((start + first, start + end, int(timer[end - 1]) - int(timer[first]) + 1, what))

    moments = [
        Moment(each.start, each.stop, each.lost, "died" if each.died else "went back to a checkpoint", each.place)
        for each in attempt.setbacks
    ]
    moments += [Moment(at, end, lost, what, place_at(session.timeline, at)) for at, end, lost, what in losses]
    return Budget(
        spent=dict(zip(USES, totals.tolist(), strict=True)),
        fresher_prism=min(sum(_saving(session, run) for run in slow), int(totals[USES.index(Use.SPEEDING_UP)])),
        steps=steps,
        moments=sorted((moment for moment in moments if moment.lost > 0), key=lambda moment: -moment.lost),
    )


def _uses(session: Session, attempt: Attempt, time: CountedTime) -> np.ndarray:
    start = attempt.start
    stop = attempt.stop
    ticks = session.timeline.ticks
    action, size, speed = (ticks.values(name, start, stop) for name in ("action", "size", "speed"))
    verdict = session.player.built_in.verdict[start:stop]
    move = session.player.move[start:stop]
    redone = np.zeros(stop - start, bool)
    for setback in attempt.setbacks:
        redone[setback.start - start : setback.stop - start] = True
    moving = action == Action.MOVING.value
    # The judge cannot tell what the first tick after a balance should show, but the game says that it is over.
    shows_balance = (ticks.values("edging", start, stop) != 0) | (ticks.values("balance_time", start, stop) != 0)
    rolling_on = (move == Move.BALANCING.value) & ~shows_balance
    falling = move == Move.FALLING.value
    # A fall that shows as moving with no speed passes for a stop until the cube loses height, a tick later.
    falling[:-1] |= falling[1:] & (moving & (move == Move.STANDING.value))[:-1]
    first_that_applies = {
        Use.REDONE: redone,
        Use.NOT_CAPTURED: verdict == Verdict.UNREADABLE.value,
        Use.EDGING: (np.isin(move, ON_AN_EDGE) & ~rolling_on) | (time.credited & (move != Move.CLIMBING.value)),
        Use.FALLING: falling,
        Use.STANDING: action == Action.STANDING.value,
        Use.ROLLING_BACK: np.isin(move, (Move.FALLING_BACK, Move.LET_GO)),
        Use.CLIMBING: (action == Action.CLIMBING.value) | moving & (session.player.phase[start:stop] != 0),
        Use.MINICUBE: moving & (size == MINI_SIZE) | (verdict == Verdict.RESIZING.value),
        Use.FULLSPEED: moving & (speed >= session.constants.speed_limit),
        Use.SPEEDING_UP: moving,
    }
    choices = [USES.index(use) for use in first_that_applies]
    uses = np.select(list(first_that_applies.values()), choices, USES.index(Use.OTHER))
    hidden_landing = session.player.landed[start:stop] & (uses == USES.index(Use.STANDING))
    return np.where(hidden_landing, earlier(uses), uses)


def _slow_stretches(steps: list[TimedStep], fullspeed: int) -> list[list[TimedStep]]:
    """Runs of consecutive steps that were slower than they could be."""
    runs: list[list[TimedStep]] = []
    for step in steps:
        if step.kind in ("flat", "climb") and (step.lost > 0 or step.speed < fullspeed):
            if not runs or runs[-1][-1].stop != step.start:
                runs.append([])
            runs[-1].append(step)
    return runs


def _saving(session: Session, run: list[TimedStep]) -> int:
    """The same steps from the same state, but at 0 steps since a prism, against what they took."""
    steps = [step for step in run if step.least is not None]
    if not steps:
        return 0
    before = session.player.motion_at(max(steps[0].start - 1, 0))
    try:
        journey = travel(before, [Leg("prism"), *(Leg(step.kind) for step in steps)], session.model.built_in)
    except CompanionError:
        return 0
    return max(0, min(sum(step.ticks for step in steps) - len(journey), sum(step.lost for step in steps)))
