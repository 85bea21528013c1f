"""What the game's state says about each tick, apart from whether its numbers follow the rules."""

from typing import NamedTuple

import numpy as np

from companion.game.layout import MINI_SIZE, Action, Screen
from companion.judge.verdicts import Verdict
from companion.recording.timeline import Timeline
from companion.sim.state import VALUES

LONGEST_SPAN = 6
"""The rules are run across up to five missed ticks."""
WRAP = 30000
"""An angle that falls by more than this has landed: rolling back is far slower."""
NO_INPUT_YET = 1 << 18
BALANCED = 1 << 19
"""Beside a step's input: its balance time has moved."""

# numpy is slow to convert enum members, and this runs on every live tick.
_STANDING, _CLIMBING, _IN_A_LEVEL = map(int, (Action.STANDING, Action.CLIMBING, Screen.LEVEL))
_BY_ACTION = np.full(max(Action) + 3, Verdict.UNKNOWN_ACTION, np.int8)
"""Indexed by action + 1, so that clipping sends any other number to an unknown action."""
_BY_ACTION[[Action.STANDING + 1, Action.FALLING + 1]] = Verdict.STANDING, Verdict.FALLING
_BY_ACTION[[Action.SHRINKING + 1, Action.GROWING + 1]] = Verdict.RESIZING
_BY_ACTION[[Action.MOVING + 1, Action.CLIMBING + 1]] = 0


def setting(prefix: str) -> list[str]:
    """The fields that `context` reads, besides the five values and the timer."""
    of_the_cube = ("action", "size", "balance_time", "direction", "input_axis", "input_direction")
    return [*(prefix + name for name in of_the_cube), "prisms", "deaths", "edging", "level_id", "screen"]


class Context(NamedTuple):
    """One entry for each tick, except the arrays that say they also hold the tick before the first."""

    values: np.ndarray
    """(values, ticks + 1)."""
    climbing: np.ndarray
    """Ticks + 1."""
    span: np.ndarray
    barred: np.ndarray
    """Why the rules cannot be run at all; 0 where they can."""
    excused: np.ndarray
    """Why the rules need not hold, though they may; 0 where they must."""
    was_resting: np.ndarray
    may_start: np.ndarray
    prism: np.ndarray
    mini: np.ndarray
    landed: np.ndarray
    respawned: np.ndarray
    step_input: np.ndarray
    """The input that each tick's step began with, and BALANCED."""


def carried_forward(values: np.ndarray, known: np.ndarray, initial: int) -> np.ndarray:
    """Each place's value if it is known, else the last known one before it."""
    last = np.maximum.accumulate(np.arange(1, len(known) + 1) * known)
    return np.concatenate(((initial,), values))[last]


def _first_reason(length: int, *reasons: tuple[np.ndarray, Verdict | np.ndarray]) -> np.ndarray:
    codes = np.zeros(length, np.int8)
    for applies, reason in reversed(reasons):
        np.copyto(codes, reason.value if isinstance(reason, Verdict) else reason, where=applies)
    return codes


def context(timeline: Timeline, prefix: str, start: int, stop: int, step_input: int) -> Context:
    """For ticks `start` to `stop`. `step_input` is that of the tick before them."""
    ticks, low = timeline.ticks, max(start - 1, 0)

    def with_previous(column: np.ndarray) -> np.ndarray:
        return column if start else np.concatenate((column[:1], column))

    def read(name: str) -> np.ndarray:
        return with_previous(ticks.values(name, low, stop))

    def changed(column: np.ndarray) -> np.ndarray:
        return np.asarray(column[1:] != column[:-1])

    values = np.array([read(prefix + name) for name in VALUES], np.int64)
    readable = with_previous(ticks.readable(prefix + "speed", low, stop))
    action, size, balance = (read(prefix + name) for name in ("action", "size", "balance_time"))
    timer, prisms, span = read("timer"), read("prisms"), timeline.span[start:stop]
    by_action = _BY_ACTION.take(action + 1, mode="clip")
    rolling = by_action == 0
    elapsed, collected = timer[1:] - timer[:-1], prisms[1:] - prisms[:-1]
    angle, gap = values[1], span > 1

    respawned = changed(read("deaths")) | changed(read("level_id")) | (elapsed < 0)
    frozen = (elapsed == 0) & (values[:, 1:] == values[:, :-1]).all(axis=0)
    barred = _first_reason(
        len(span),
        (~readable[1:], Verdict.UNREADABLE),
        ((size[1:] == 0) & (action[1:] == _STANDING) & bool(prefix), Verdict.NO_SUCH_CUBE),
        (~rolling[1:], by_action[1:]),
        ((span == 0) | ~readable[:-1] | ((size[:-1] == 0) & changed(size)), Verdict.FIRST_TICK_SEEN),
        (respawned, Verdict.RESPAWN),
        ((span > LONGEST_SPAN) | (gap & (collected > 1)), Verdict.LONG_GAP),
        (frozen, Verdict.NOT_IN_PLAY),
    )

    # How the input fields are coded is not known, so only a change since the step began is evidence.
    heading = (read(prefix + "direction") - 1) & 3
    pressed = read(prefix + "input_axis") & 255 | (read(prefix + "input_direction") & 255) << 8 | heading << 16
    landed = (angle[:-1] - angle[1:] > WRAP) & rolling[:-1] & rolling[1:]
    turned = changed(heading) & (landed | (angle[:-1] == 0))
    joined = barred != 0
    step_begins = ~rolling[:-1] | turned | (landed & ~gap) | joined
    joined_falling_back = joined & (values[2, 1:] < 0)
    first_input = np.where(joined_falling_back, NO_INPUT_YET, pressed[1:])
    began_with = np.append(step_input & ~BALANCED, carried_forward(first_input, step_begins, step_input & ~BALANCED))
    differs = pressed != began_with
    let_go = differs[1:] | (landed & differs[:-1])  # a landing still belongs to the step that it ends

    # Nothing says that the balance time is ever reset, so it too counts only once it has moved in this step.
    moved, had_balanced = changed(balance), bool(step_input & BALANCED)
    balanced = np.append(had_balanced, carried_forward(moved & ~joined, step_begins | moved, had_balanced))
    balancing = (balanced & (balance != 0)) | ((read("edging") != 0) & (not prefix))
    going_back = (values[2, :-1] < 0) | ((values[2, 1:] <= 0) & ~landed)
    screen = ticks.values("screen", start, stop)
    excused = _first_reason(
        len(span),
        (balancing[1:] | balancing[:-1], Verdict.BALANCING_ON_AN_EDGE),
        (let_go & going_back | gap & (values[2, :-1] < 0), Verdict.ROLLING_BACK),  # a gap can hide its end
        (let_go, Verdict.KEY_LET_GO),
        (~rolling[:-1] & (action[:-1] != _STANDING), by_action[:-1]),
        (changed(size), Verdict.RESIZING),
        (((screen != _IN_A_LEVEL) & (screen != 0) | gap) & (elapsed != span), Verdict.NOT_IN_PLAY),
    )
    return Context(
        values=values,
        climbing=action == _CLIMBING,
        span=span,
        barred=barred,
        excused=excused,
        was_resting=~rolling[:-1] & (values[0, :-1] == 0) | (action[:-1] == _STANDING),
        may_start=gap | turned | ~rolling[:-1],
        # The count is the world's: another cube took the prism only if its own timer shows it.
        prism=(collected > 0) & ((values[4, 1:] > values[4, :-1]) | (not prefix)),
        mini=size[1:] == MINI_SIZE,
        landed=landed,
        respawned=respawned,
        step_input=(began_with | balanced * BALANCED)[1:],
    )
