"""The pairs of consecutive ticks in which a cube rolled freely: the raw material of evidence.

They are chosen by the game's state alone, so they are the same whatever the constants are.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from companion.analysis.context import NO_INPUT_YET, carried_forward, context
from companion.analysis.verdicts import Verdict
from companion.game.layout import OTHER
from companion.physics.cube import State
from companion.physics.simulate import Phase
from companion.recording.timeline import Timeline

UNKNOWN_PHASE = -1


class Transitions(NamedTuple):
    before_values: np.ndarray
    seen_values: np.ndarray
    start: np.ndarray
    """The first tick of a movement."""
    stop: np.ndarray
    """The last tick before the cube stood."""
    landed: np.ndarray
    phase: np.ndarray
    climbing: np.ndarray
    prism: np.ndarray
    mini: np.ndarray
    other: np.ndarray

    @property
    def before(self) -> State:
        return State(*self.before_values)

    @property
    def seen(self) -> State:
        return State(*self.seen_values)


def transitions(timelines: Iterable[Timeline]) -> Transitions:
    parts = [_of_cube(each, prefix) for each in timelines if len(each) for prefix in ("", OTHER)]
    if not parts:
        values, flags = np.zeros((5, 0), np.int64), np.zeros(0, bool)
        return Transitions(values, values, *[flags] * (len(Transitions._fields) - 2))
    return Transitions(*(np.concatenate(columns, axis=-1) for columns in zip(*parts, strict=True)))


def _of_cube(timeline: Timeline, prefix: str) -> Transitions:
    game = context(timeline, prefix, 0, len(timeline), NO_INPUT_YET)
    before, seen = State(*game.values[:, :-1]), State(*game.values[:, 1:])
    free = (game.barred == 0) & (game.excused == 0) & (game.span == 1)
    restarted = game.may_start & (seen.speed < before.speed)
    start = free & (game.was_resting | restarted)
    landed, climbing = game.landed & ~start, game.climbing[1:]

    # Only the first half of a climb ends without losing angle speed.
    halfway = landed & game.climbing[:-1] & (seen.angle != 0) & (4 * seen.angle_speed > 3 * before.angle_speed)
    following = np.where(free, halfway * Phase.SECOND_HALF.value, UNKNOWN_PHASE)
    following = carried_forward(following, ~free | landed | start, UNKNOWN_PHASE)
    phase = np.where(start, Phase.FLAT.value, np.roll(following, 1))
    phase[halfway | ((phase == Phase.FLAT.value) & climbing & ~landed)] = Phase.FIRST_HALF.value

    stop = np.append((game.barred[1:] == Verdict.STANDING.value) & (game.span[1:] == 1), False)
    columns = (start, stop, landed, phase, climbing, game.prism, game.mini, np.full(len(free), bool(prefix)))
    return Transitions(game.values[:, :-1][:, free], game.values[:, 1:][:, free], *(each[free] for each in columns))
