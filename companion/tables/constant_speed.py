"""The steps of a cube that is held at one speed, for every speed at once."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.state import Cube
from companion.tables.batch import all_at_rest, roll_all, without_acceleration
from companion.tables.pattern import Pattern, counted_as_the_wiki_does, find_cycle, shortest_pattern

# Most speeds settle within the first trial, so only the slow few are rolled for longer.
TRIAL_TICKS = (64, 192, 576, 2048, 8192)
MOST_SPEEDS = 50_000
MOST_TICKS_IN_A_TRIAL = 4_000_000


class SteadyRoll(NamedTuple):
    """A figure for each step at one speed. The first step's ticks are counted as the wiki does."""

    speed: int
    ticks: Pattern
    angle_before_tipping: Pattern
    angle_before_landing: Pattern


class _Steps(NamedTuple):
    """One cube's steps, a list for each figure."""

    ticks: list[int]
    angle_before_tipping: list[int]
    angle_before_landing: list[int]
    angle_after: list[int]
    angle_speed_after: list[int]


def steady_rolls(constants: Constants = PUBLISHED) -> list[SteadyRoll]:
    """One for each speed from the slowest that beats gravity up to the speed limit."""
    speeds = range(constants.gravity + 1, constants.speed_limit + 1)
    if not speeds:
        raise CompanionError("With these constants the cube does not move: no speed is above gravity.")
    if len(speeds) > MOST_SPEEDS:
        raise CompanionError(
            f"There are {len(speeds):,} speeds between gravity and the speed limit, "
            f"and a table holds at most {MOST_SPEEDS:,}."
        )
    settled: dict[int, SteadyRoll] = {}
    unsettled = list(speeds)
    for ticks in TRIAL_TICKS:
        if ticks * len(unsettled) > MOST_TICKS_IN_A_TRIAL:
            break
        for speed, steps in zip(unsettled, _roll_together(unsettled, ticks, constants), strict=True):
            if steady := _steady_roll(speed, steps):
                settled[speed] = steady
        unsettled = [speed for speed in unsettled if speed not in settled]
        if not unsettled:
            return [settled[speed] for speed in speeds]
    raise CompanionError(
        f"With these constants the cube stalls or takes too long to settle into repeating steps "
        f"at {len(unsettled):,} of the constant speeds, starting with {unsettled[0]}."
    )


def _roll_together(speeds: list[int], ticks: int, constants: Constants) -> Iterator[_Steps]:
    """The steps that each speed finishes in so many ticks."""
    previous_angle = before_tipping = np.full(len(speeds), constants.start_angle)
    step_began = np.zeros(len(speeds), int)
    landings = []
    start = all_at_rest(np.zeros(len(speeds), int), np.zeros(len(speeds), int), constants)._replace(
        speed=np.array(speeds)
    )
    rolling = roll_all(start, Cube.OTHER, constants=without_acceleration(constants))
    for now, (state, landed) in enumerate(islice(rolling, ticks), 1):
        cubes = np.flatnonzero(landed)
        figures = (now - step_began, before_tipping, previous_angle, state.angle, state.angle_speed)
        landings.append(np.array([cubes, *(column[cubes] for column in figures)]))
        step_began[cubes] = now
        before_tipping = np.where(landed | (state.angle < constants.tipping_angle), state.angle, before_tipping)
        previous_angle = state.angle

    by_time = np.hstack(landings)
    by_cube = by_time[:, np.argsort(by_time[0], kind="stable")]
    columns = by_cube[1:].tolist()
    for start, stop in pairwise(np.searchsorted(by_cube[0], np.arange(len(speeds) + 1)).tolist()):
        yield _Steps(*[column[start:stop] for column in columns])


def _steady_roll(speed: int, steps: _Steps) -> SteadyRoll | None:
    repeating = find_cycle(zip(steps.angle_after, steps.angle_speed_after, strict=True))
    if repeating is None:
        return None
    return SteadyRoll(
        speed,
        shortest_pattern(counted_as_the_wiki_does(steps.ticks), repeating),
        shortest_pattern(steps.angle_before_tipping, repeating),
        shortest_pattern(steps.angle_before_landing, repeating),
    )
