"""Running the rules from one held tick to the next, in every way that the game might have.

Between two ticks there are things that we are not told: which half of a climb the cube is in, when in
the tick a prism counts, what the first moving tick shows, and, across a gap, when things happened. A
script is one choice for each. All scripts run at once, as the rows of two-dimensional arrays.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from companion.judge.array_tick import State, at_rest, collect_prism, count_down, select_state, tick
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.state import Phase

NEVER = -1
IMPOSSIBLE = 100
"""A count of wrong values that no script which could have happened reaches."""


class Situation(NamedTuple):
    """What a group of ticks have in common."""

    span: int
    was_resting: bool
    may_start: bool
    prism: bool


class Scripts(NamedTuple):
    """Columns with one row for each script. Those that begin in a climb's second half come last."""

    phase: np.ndarray
    climbs_next: np.ndarray
    start_at: np.ndarray
    shows_start: np.ndarray
    prism_at: np.ndarray
    """Twice the tick's index if collected before its update, and one more if after."""


class Outcome(NamedTuple):
    """The script that came closest, for each tick."""

    predicted: np.ndarray
    wrong: np.ndarray
    phase: np.ndarray
    landed: np.ndarray
    started: np.ndarray


@cache
def scripts_for(situation: Situation) -> Scripts:
    span, was_resting, may_start, prism = situation
    starts = [] if was_resting else [(NEVER, False)]
    if was_resting or may_start:
        starts += product(range(span), (False, True))
    prisms = range(2 * span) if prism else [NEVER]
    rows = [
        (phase, climbs_next, *start, prism_at)
        for phase in Phase
        for climbs_next, start, prism_at in product((False, True) if span > 1 else (False,), starts, prisms)
    ]
    return Scripts(*(np.array(column)[:, None] for column in zip(*rows, strict=True)))


def closest(
    situation: Situation,
    before: np.ndarray,
    seen: np.ndarray,
    climbing: tuple[np.ndarray, np.ndarray],
    mini: np.ndarray,
    other: bool,
    constants: Constants,
) -> tuple[Outcome, Outcome]:
    """The best scripts that do not, and that do, begin in a climb's second half.

    `before` and `seen` are (values, ticks) arrays; `climbing` is whether each of the two showed that action.
    """
    scripts, span = scripts_for(situation), situation.span
    shape = (len(scripts.phase), before.shape[1])
    state = State(*before)
    first, second = scripts.phase == Phase.FIRST_HALF.value, scripts.phase == Phase.SECOND_HALF.value
    resting, at_boundary = np.bool_(situation.was_resting), state.angle == 0
    possible, landed = np.ones(shape, bool), np.zeros(shape, bool)

    for now in range(span):
        if now:
            climbs = at_boundary & scripts.climbs_next
            first, second = (first & ~landed) | climbs, (second & ~landed) | (first & landed)
        if situation.prism:
            state = collect_prism(state, scripts.prism_at == 2 * now, constants)
        if situation.was_resting or situation.may_start:
            starting = scripts.start_at == now
            possible &= ~starting | ((resting | at_boundary) & ~second)
            resting = (resting | (at_boundary & (scripts.start_at > now))) & ~starting
            state = select_state(starting, at_rest(*state[3:], constants), state)
            moved, landed = tick(state, constants, mini=mini, other=other, first_half=first, second_half=second)
            still = resting | (starting & scripts.shows_start)
            waited = state._replace(prism_boost_timer=count_down(state.prism_boost_timer))
            state, landed = select_state(still, waited, moved), landed & ~still
        else:
            state, landed = tick(state, constants, mini=mini, other=other, first_half=first, second_half=second)
        at_boundary = landed & ~first
        if situation.prism:
            state = collect_prism(state, scripts.prism_at == 2 * now + 1, constants)

    # A landing tick may show the action of the step that ends, or of the one that begins.
    was_climbing, is_climbing = climbing
    leeway = landed if span > 1 else landed & (first == was_climbing)
    possible &= second | (first == is_climbing) | leeway

    predicted = np.empty((len(state), *shape), np.int64)
    for line, values in zip(predicted, state, strict=True):
        line[:] = values
    _allow_alternatives(situation, scripts, predicted, State(*before), State(*seen))
    wrong = (predicted != seen[:, None]).sum(axis=0, dtype=np.int8)
    wrong[~possible] = IMPOSSIBLE

    phase = np.broadcast_to(first * Phase.FIRST_HALF.value + second * Phase.SECOND_HALF.value, shape)
    ticks, split = np.arange(shape[1]), 2 * shape[0] // len(Phase)
    flat, climbed = (
        Outcome(
            predicted[:, at, ticks],
            wrong[at, ticks],
            phase[at, ticks],
            landed[at, ticks],
            scripts.start_at[at, 0] >= 0,
        )
        for at in (wrong[:split].argmin(axis=0), wrong[split:].argmin(axis=0) + split)
    )
    return flat, climbed


def _allow_alternatives(
    situation: Situation, scripts: Scripts, predicted: np.ndarray, before: State, seen: State
) -> None:
    """Where the game shows one of the accepted behaviours of its two counters, that becomes the prediction."""
    steps, boost = predicted[3:]
    stopped_counting = (seen.steps_since_last_prism == STALE_STEPS) & (before.steps_since_last_prism <= STALE_STEPS)
    steps[stopped_counting & (steps > STALE_STEPS)] = STALE_STEPS
    if situation.prism:
        if situation.was_resting:  # whether a tick that only shows the start values counts down is not known
            np.copyto(
                boost,
                seen.prism_boost_timer,
                where=scripts.shows_start & (seen.prism_boost_timer == boost + 1),
            )
        return
    fallen = before.prism_boost_timer - seen.prism_boost_timer
    accepted = fallen == situation.span
    if situation.was_resting or situation.may_start:
        # Nor is it known whether the timer runs while the cube stands.
        least = situation.span - scripts.start_at - scripts.shows_start
        accepted = accepted | ((scripts.start_at >= 0) & (least <= fallen) & (fallen <= situation.span))
    np.copyto(boost, seen.prism_boost_timer, where=accepted)
