"""An attempt's route seen from above."""

from typing import NamedTuple

import numpy as np

from companion.game.layout import BLOCK_LENGTH, MINI_SIZE
from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.runs.budget import budget_of
from companion.runs.race import Race, Run

MOST_LOST = 6
"""Ticks lost on one stretch that take the strongest colour."""
LONGEST_STRIDE = 3
"""In blocks. Anything longer is a respawn, and is not drawn."""


class Route(NamedTuple):
    """One point for each place that the cube came to."""

    ticks: np.ndarray
    """Their indexes."""
    x: np.ndarray
    y: np.ndarray

    @property
    def joined(self) -> np.ndarray:
        return np.asarray(np.hypot(np.diff(self.x), np.diff(self.y)) <= LONGEST_STRIDE)


def places(timeline: Timeline, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """The cube's centre in blocks. The finer position is used only where it agrees with the block."""
    ticks = timeline.ticks
    half = np.where(ticks.values("size", start, stop) == MINI_SIZE, 0.5 / MINI_SIZE, 0.5)

    def along(axis: str) -> np.ndarray:
        block, fine = ticks.values(axis, start, stop), ticks.values(f"fine_{axis}", start, stop) / BLOCK_LENGTH
        return np.asarray(np.where(abs(fine - block) < 1, fine + half, block + 0.5))

    return along("x"), along("y")


def route_of(run: Run) -> Route:
    timeline, attempt = run
    seen = np.flatnonzero(timeline.ticks.readable("x", attempt.start, attempt.stop))
    x, y = (axis[seen] for axis in places(timeline, attempt.start, attempt.stop))
    moved = np.flatnonzero((np.diff(x, prepend=np.nan) != 0) | (np.diff(y, prepend=np.nan) != 0))
    return Route(attempt.start + seen[moved], x[moved], y[moved])


def speed_shades(session: Session, route: Route) -> np.ndarray:
    """For each stretch between two points, from 0 (starting) to 1 (fullspeed)."""
    constants, speed = session.constants, session.timeline.ticks["speed"][np.maximum(route.ticks[1:] - 1, 0)]
    share = (speed - constants.start_speed) / max(constants.speed_limit - constants.start_speed, 1)
    return np.asarray(np.clip(share, 0, 1))


def loss_shades(session: Session, run: Run, route: Route, race: Race | None) -> np.ndarray:
    """For each stretch, from 1 (nothing lost) to 0: against the ghost, or else against fullspeed."""
    start, stop = run.attempt.start, run.attempt.stop
    if race:
        total = np.nan_to_num(race.gaps(start, stop))
    else:
        budget, lost = budget_of(session, run.attempt), np.zeros(stop - start)
        for step in budget.steps:
            lost[step.stop - 1 - start] += step.lost
        for moment in budget.moments:
            lost[moment.stop - 1 - start] += moment.lost * (moment.what != "got up to speed")
        total = lost.cumsum()
    return np.asarray(1 - np.clip(np.diff(total[route.ticks - start]) / MOST_LOST, 0, 1))
