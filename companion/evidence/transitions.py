"""The pairs of consecutive ticks in which a cube rolled freely: the raw material of evidence.

They are chosen by the game's state alone, so they are the same whatever the constants are. Play repeats
itself, so equal pairs are kept once with a count, and any number of recordings fits in memory.
"""

from typing import NamedTuple

import numpy as np

from companion.game.layout import OTHER
from companion.judge.array_tick import State
from companion.judge.context import NO_INPUT_YET, carried_forward, context
from companion.judge.verdicts import Verdict
from companion.recording.timeline import Timeline
from companion.sim.constants import STALE_STEPS
from companion.sim.state import VALUES, Phase

UNKNOWN_PHASE = -1
BATCH = 2**17


class Transitions(NamedTuple):
    before_values: np.ndarray
    seen_values: np.ndarray
    phase: np.ndarray
    previous_gain: np.ndarray
    """The speed gained in the tick before, where the same count of steps applied to it; else 0."""
    earlier_angle_speed: np.ndarray
    """That of two ticks ago."""
    start: np.ndarray
    """The first tick of a movement."""
    stop: np.ndarray
    """The last tick before the cube stood."""
    landed: np.ndarray
    vouched: np.ndarray
    """The angle and the count of steps before this tick follow from the tick before that."""
    climbing: np.ndarray
    prism: np.ndarray
    mini: np.ndarray
    other: np.ndarray
    weight: np.ndarray

    @property
    def before(self) -> State:
        return State(*self.before_values)

    @property
    def seen(self) -> State:
        return State(*self.seen_values)


_NO_NUMBERS, _NO_FLAGS = np.zeros(0, np.int64), np.zeros(0, bool)
_NO_VALUES = np.zeros((len(VALUES), 0), np.int64)
NO_TRANSITIONS = Transitions(_NO_VALUES, _NO_VALUES, *[_NO_NUMBERS] * 3, *[_NO_FLAGS] * 8, weight=_NO_NUMBERS)  # type: ignore[misc]


def transitions(timeline: Timeline, so_far: Transitions = NO_TRANSITIONS) -> Transitions:
    for prefix in ("", OTHER):
        step_input = NO_INPUT_YET
        for start in range(0, len(timeline), BATCH):
            found, step_input = _of_cube(timeline, prefix, start, min(start + BATCH, len(timeline)), step_input)
            so_far = _merged(so_far, found)
    return so_far


def _merged(*parts: Transitions) -> Transitions:
    *columns, weight = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    digest = np.zeros(len(weight), np.uint64)
    for line in (*columns[0], *columns[1], *columns[2:]):
        digest = (digest ^ digest >> 29 ^ line.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    _, firsts, kinds = np.unique(digest, return_index=True, return_inverse=True)
    return Transitions(*[each[..., firsts] for each in columns], weight=np.bincount(kinds, weight).astype(np.int64))  # type: ignore[misc]


def _previous(values: np.ndarray, first: int) -> np.ndarray:
    return np.concatenate((np.array([first], values.dtype), values[:-1]))


def _of_cube(timeline: Timeline, prefix: str, first: int, stop: int, step_input: int) -> tuple[Transitions, int]:
    game = context(timeline, prefix, first, stop, step_input)
    before, seen = State(*game.values[:, :-1]), State(*game.values[:, 1:])
    free = (game.barred == 0) & (game.excused == 0) & (game.span == 1)
    start = free & (game.was_resting | game.may_start & (seen.speed < before.speed))
    landed, climbing = game.landed & ~start, game.climbing[1:]

    # Only the first half of a climb ends without losing angle speed.
    halfway = landed & game.climbing[:-1] & (seen.angle != 0) & (4 * seen.angle_speed > 3 * before.angle_speed)
    following = np.where(free, halfway * Phase.SECOND_HALF.value, UNKNOWN_PHASE)
    following = carried_forward(following, ~free | landed | start, UNKNOWN_PHASE)
    phase = np.where(start, Phase.FLAT.value, _previous(following, UNKNOWN_PHASE))
    phase[halfway | ((phase == Phase.FLAT.value) & climbing & ~landed)] = Phase.FIRST_HALF.value

    angle_follows = landed | start | (seen.angle == before.angle + seen.angle_speed)
    counted = seen.steps_since_last_prism - before.steps_since_last_prism
    found = Transitions(
        before_values=game.values[:, :-1],
        seen_values=game.values[:, 1:],
        phase=phase,
        previous_gain=_previous((seen.speed - before.speed) * (free & ~start & ~landed & ~game.prism), 0),
        earlier_angle_speed=_previous(before.angle_speed, 0),
        start=start,
        stop=np.append((game.barred[1:] == Verdict.STANDING.value) & (game.span[1:] == 1) & ~game.respawned[1:], False),
        landed=landed,
        vouched=_previous(free & angle_follows & (game.prism | (counted == 0) | (counted == landed)), False),
        climbing=climbing,
        prism=game.prism,
        mini=game.mini,
        other=np.full(len(free), bool(prefix)),
        weight=np.ones(len(free), np.int64),
    )
    found = Transitions(*(each[..., free] for each in found))
    # How far a counter has run past its end tells nothing, and would make every pair different.
    steps, boost = found.before_values[3:]
    excess = np.array((np.maximum(steps - STALE_STEPS - 1, 0), np.minimum(boost + 1, 0)))
    found.before_values[3:] -= excess
    found.seen_values[3:] -= excess * ~found.prism
    return found, int(game.step_input[-1])
