"""Where an attempt's ticks went, and its costliest moments."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.game.layout import MINI_SIZE, Action
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.runs.steps import Step, steps_of
from companion.sim.rolling import at_rest
from companion.sim.route import Leg, travel

COSTLIEST = 5


class Use(StrEnum):
    FULLSPEED = "rolling at fullspeed"
    SPEEDING_UP = "getting up to speed"
    STANDING = "standing"
    CLIMBING = "climbing"
    FALLING = "falling"
    MINICUBE = "minicube"
    EDGING = "edging"
    ROLLING_BACK = "key let go, rolling back"
    REDONE = "redone after a death"
    OTHER = "other actions"
    NOT_CAPTURED = "not captured"


USES = list(Use)


class Moment(NamedTuple):
    start: int
    stop: int
    lost: int
    what: str
    place: tuple[int, int, int]


@dataclass(frozen=True)
class Budget:
    spent: dict[Use, int]
    """Adds up to the attempt's ticks."""
    fresher_prism: int
    """How many of the ticks spent getting up to speed a prism taken just before would have saved."""
    steps: list[Step]
    moments: list[Moment]
    """Every loss, costliest first."""

    @property
    def costliest(self) -> list[Moment]:
        return self.moments[:COSTLIEST]


def undone(timeline: Timeline, start: int, stop: int) -> list[tuple[int, int]]:
    """For each death, the ticks that it undid: from the last checkpoint or respawn up to the next respawn."""
    ticks = timeline.ticks
    deaths, checkpoint = ticks.values("deaths", start, stop), ticks.values("checkpoint", start, stop)
    died = np.flatnonzero(deaths[1:] > deaths[:-1]) + 1
    if not len(died):
        return []
    reached = np.flatnonzero(checkpoint[1:] != checkpoint[:-1]) + 2
    # The count may rise at the death or at the respawn; the respawn is the jump nearest after it.
    places = np.array([ticks.values(axis, start, stop) for axis in "xy"], np.int64)
    jumps = np.flatnonzero(abs(np.diff(places)).sum(axis=0) > timeline.span[start + 1 : stop]) + 1
    stretches: list[tuple[int, int]] = []
    since = 0
    for death in died.tolist():
        jump = jumps[jumps.searchsorted(death) :][:1]
        respawn = int(jump[0]) if len(jump) and jump[0] - death < 90 else death
        since = max([since, *reached[: reached.searchsorted(death, "right")][-1:].tolist()])
        if since < respawn:
            stretches.append((start + since, start + respawn))
        since = max(since, respawn)
    return stretches


def budget_of(session: Session, attempt: Attempt) -> Budget:
    start, stop = attempt.start, attempt.stop
    timer = session.timeline.ticks.values("timer", start, stop)
    deaths = undone(session.timeline, start, stop)
    uses = _uses(session, attempt, deaths)
    # A tick counts once for each value of the timer, so that the parts add up whatever was missed.
    counts = (timer > np.maximum.accumulate(np.concatenate(([0], timer[:-1])))) & (timer <= attempt.ticks)
    totals = np.bincount(uses[counts], minlength=len(USES))
    totals[USES.index(Use.NOT_CAPTURED)] += attempt.ticks - counts.sum()

    steps = steps_of(session, attempt)
    kept = [step for step in steps if uses[step.start - start] != USES.index(Use.REDONE)]
    slow = _slow_stretches(kept, session.constants.speed_limit)
    losses = [(first, end, _length(timer, first - start, end - start), "died") for first, end in deaths]
    losses += [(run[0].start, run[-1].stop, sum(step.lost for step in run), "got up to speed") for run in slow]
    losses += [(step.start, step.stop, step.ticks, "rolled back") for step in kept if step.kind == "rolled back"]
    losses += [(step.start, step.stop, step.lost, "let go of the key") for step in kept if step.kind == "let go"]
    standing = np.flatnonzero(np.diff((uses == USES.index(Use.STANDING)) & counts, prepend=False, append=False))
    losses += [(start + a, start + b, _length(timer, a, b), "stood still") for a, b in standing.reshape(-1, 2).tolist()]

    x, y, z, action = (session.timeline.ticks[name] for name in ("x", "y", "z", "action"))
    moments = []
    for first, end, lost, what in losses:
        at = first
        if what == "died":  # where it last had ground under it
            at += int(np.flatnonzero(action[first:end] != Action.FALLING.value).max(initial=0))
        moments.append(Moment(first, end, lost, what, (int(x[at]), int(y[at]), int(z[at]))))
    return Budget(
        spent=dict(zip(USES, totals.tolist(), strict=True)),
        fresher_prism=min(sum(_saving(session, run) for run in slow), int(totals[USES.index(Use.SPEEDING_UP)])),
        steps=steps,
        moments=sorted((moment for moment in moments if moment.lost > 0), key=lambda moment: -moment.lost),
    )


def _length(timer: np.ndarray, first: int, end: int) -> int:
    return int(timer[end - 1]) - int(timer[first]) + 1


def _uses(session: Session, attempt: Attempt, deaths: list[tuple[int, int]]) -> np.ndarray:
    start, stop, ticks = attempt.start, attempt.stop, session.timeline.ticks
    action, size, speed, edging = (ticks.values(name, start, stop) for name in ("action", "size", "speed", "edging"))
    verdict, balance = session.player.verdict[start:stop], ticks.values("balance_time", start, stop)
    redone = np.zeros(stop - start, bool)
    for first, end in deaths:
        redone[first - start : end - start] = True
    moving = action == Action.MOVING.value
    first_that_applies = {
        Use.REDONE: redone,
        Use.NOT_CAPTURED: verdict == Verdict.UNREADABLE.value,
        Use.EDGING: (edging != 0) | moving & (balance != 0) & (np.diff(balance, prepend=balance[0]) != 0),
        Use.FALLING: action == Action.FALLING.value,
        Use.STANDING: action == Action.STANDING.value,
        Use.ROLLING_BACK: np.isin(verdict, (Verdict.ROLLING_BACK, Verdict.KEY_LET_GO, Verdict.BALANCING_ON_AN_EDGE)),
        Use.CLIMBING: (action == Action.CLIMBING.value) | moving & (session.player.phase[start:stop] != 0),
        Use.MINICUBE: moving & (size == MINI_SIZE) | (verdict == Verdict.RESIZING.value),
        Use.FULLSPEED: moving & (speed >= session.constants.speed_limit),
        Use.SPEEDING_UP: moving,
    }
    choices = [USES.index(use) for use in first_that_applies]
    return np.select(list(first_that_applies.values()), choices, USES.index(Use.OTHER))


def _slow_stretches(steps: list[Step], fullspeed: int) -> list[list[Step]]:
    """Runs of consecutive steps that were slower than they could be."""
    runs: list[list[Step]] = []
    for is_slow, group in groupby(steps, lambda s: s.kind in ("flat", "climb") and (s.lost > 0 or s.speed < fullspeed)):
        previous = None
        for step in group if is_slow else ():
            if previous is None or previous.stop != step.start:
                runs.append([])
            runs[-1].append(previous := step)
    return runs


def _saving(session: Session, run: list[Step]) -> int:
    """The same steps from the same state, but at 0 steps since a prism, against what they took."""
    steps = [step for step in run if step.least is not None]
    if not steps:
        return 0
    before = session.player.observed_at(max(steps[0].start - 1, 0))
    state = before if before.speed else at_rest(constants=session.constants)
    try:
        journey = travel(state, [Leg("prism"), *(Leg(step.kind) for step in steps)], constants=session.constants)
    except CompanionError:
        return 0
    return max(0, min(sum(step.ticks for step in steps) - len(journey.states), sum(step.lost for step in steps)))
