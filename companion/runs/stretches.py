"""An attempt as the stretches that a perfect player would have to play, leave out, or cannot be said to better."""

from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from companion.game.layout import MINI_SIZE, Action
from companion.judge.session import Session
from companion.level.model import Level, Point
from companion.runs.attempts import Attempt
from companion.runs.progress.steps import Step, landings, steps_of

NEAR = 2
"""Blocks from something that moves, within which a wait may have been for it."""
SOON = 20
"""Ticks after a wait within which being carried shows that it was for a platform."""


class Kind(Enum):
    STEP = auto()
    CLIMB = auto()
    FALL = auto()
    WASTE = auto()
    """Standing, a step given up, or what a setback undid."""
    UNKNOWN = auto()
    """Edging, riding, resizing, waiting for something that moves, or ticks with some missing."""


class Stretch(NamedTuple):
    start: int
    stop: int
    kind: Kind


def stretches_of(session: Session, attempt: Attempt, level: Level | None) -> list[Stretch]:
    start, stop, ticks = attempt.start, attempt.stop, session.timeline.ticks
    action = ticks.values("action", start, stop)
    blocks = np.column_stack([ticks.values(axis, start, stop) for axis in "xyz"]).astype(np.int64)
    steps = {step.start - start: step for step in steps_of(session, attempt)}
    in_step = np.isin(action, (Action.MOVING, Action.CLIMBING))
    changes = np.flatnonzero((np.diff(action) != 0) & ~(in_step[1:] & in_step[:-1])) + 1
    edges = sorted({0, len(action), *changes.tolist(), *steps})

    # A block may change in the tick after a step or a fall, so only a change between two standing ticks is a ride.
    standing = action == Action.STANDING.value
    carried = np.append(False, standing[1:] & standing[:-1] & np.diff(blocks, axis=0).any(axis=1))
    missing = np.append(False, session.timeline.span[start + 1 : stop] != 1) | ~ticks.readable("x", start, stop)
    undone, unmended = _undone(attempt, blocks, action)
    moving_things, last_step = _moving_things(level), max(steps, default=0)

    def kind_of(first: int, end: int) -> Kind:
        if undone[first]:
            return Kind.WASTE
        if unmended[first] or missing[first:end].any():
            return Kind.UNKNOWN
        if action[first] == Action.FALLING:
            return Kind.FALL
        before = blocks[max(first - 1, 0)]
        kind = Kind.WASTE if standing[first] else Kind.UNKNOWN
        if first in steps:
            kind = _kind_of_step(session, steps[first], blocks[end - 1] - before)
        if kind is Kind.WASTE:
            near = ((moving_things[:, 0] - NEAR <= before) & (before <= moving_things[:, 1] + NEAR)).all(axis=1).any()
            # The game takes its own time to end a level.
            if near or carried[first : end + SOON].any() or (first > last_step and attempt.completed):
                return Kind.UNKNOWN
        return kind

    return [Stretch(start + first, start + end, kind_of(first, end)) for first, end in pairwise(edges)]


def _kind_of_step(session: Session, step: Step, moved: np.ndarray) -> Kind:
    landed = bool(landings(session.player, step.stop - 1, step.stop)[0])
    climbed = bool(session.player.phase[step.start : step.stop].any())
    mini = session.timeline.ticks["size"][step.stop - 1] == MINI_SIZE
    if step.kind == "edging" or abs(moved[:2]).sum() > 1 or (mini and climbed):
        return Kind.UNKNOWN
    if landed:
        return Kind.CLIMB if climbed else Kind.STEP
    # A game may show a step's landing only as the block of the tick after.
    ticks, after = session.timeline.ticks, min(step.stop, len(session) - 1)
    stayed = all(ticks[f"fine_{axis}"][after] == ticks[f"fine_{axis}"][max(step.start - 1, 0)] for axis in "xy")
    stayed = stayed and all(ticks[axis][after] == ticks[axis][step.start] for axis in "xyz")
    return Kind.WASTE if stayed and not moved.any() else Kind.UNKNOWN


def _undone(attempt: Attempt, blocks: np.ndarray, action: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ticks that can be cut out so that the route joins up, and those of setbacks where it would not."""
    undone, unmended = np.zeros(len(action), bool), np.zeros(len(action), bool)
    since, last_respawn = 0, -1
    for setback in attempt.setbacks:
        first, respawn = setback.start - attempt.start, setback.stop - attempt.start
        since, last_respawn = since if first == last_respawn else max(first - 1, 0), respawn
        on_ground = respawn + int(np.flatnonzero(action[respawn:] != Action.FALLING.value).min(initial=len(action)))
        landing = blocks[min(on_ground, len(action) - 1)]
        there_before = np.flatnonzero((blocks[since:respawn] == landing).all(axis=1))
        if len(there_before):
            came = since + int(there_before[0])
            while came and (blocks[came - 1] == landing).all():  # a checkpoint may count a little after the arrival
                came -= 1
            undone[came + 1 : on_ground] = True
        else:
            unmended[first:on_ground] = True
    return undone, unmended


def _moving_things(level: Level | None) -> np.ndarray:
    """(n, 2, 3): the lowest and the highest corner of each leg of a platform's path, and of each bumper."""
    legs: list[tuple[Point, Point]] = []
    if level:
        for platform in level.platforms:
            places = [waypoint.position for waypoint in platform.waypoints]
            legs += pairwise([*places, *places[:1]])
        legs += [(each.position, each.position) for each in level.bumpers]
    return np.sort(np.array(legs, np.int64).reshape(-1, 2, 3), axis=1)
