"""A recorded attempt as the level view shows it: the cubes, the route and the setbacks."""

from collections import Counter

import numpy as np

from companion.game.layout import BLOCK_LENGTH, MINI_SIZE, OTHER, Action
from companion.game.tick import HEADINGS, heading_of
from companion.judge.session import Session
from companion.level.model import Point
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Replay
from companion.runs.progress.budget import SLOW_ROLLING, budget_of
from companion.runs.race import Race
from companion.sim.state import Phase
from companion.text import counted
from companion.ui.level_view.scene import QUARTER_TURN, Figure, Marker, Role, Route, Sign
from companion.ui.level_view.simulated import speed_shades

DIED = "Died, or went back to the checkpoint, here"
MOST_LOST = 6
"""Ticks lost on one stretch that take the strongest colour."""
MINI_LENGTH = BLOCK_LENGTH // MINI_SIZE
LONGEST_CLIMB = 600
"""How many ticks are searched for the start of a climb."""


def route_of(run: Replay, start: int | None = None) -> Route:
    """A point for each block that the cube came to, or each third of one for a minicube. Its ticks are indexes."""
    ticks, stop = run.timeline.ticks, run.attempt.stop
    start = run.attempt.start if start is None else start
    block = np.column_stack([ticks.values(axis, start, stop) for axis in "xyz"])
    points = block + np.array((0.5, 0.5, 0))
    mini = ticks.values("size", start, stop) == MINI_SIZE
    if mini.any():
        thirds = np.column_stack([ticks.values(f"fine_{axis}", start, stop) for axis in "xyz"]) // MINI_LENGTH
        agrees = mini & (abs(thirds / MINI_SIZE - block) < 1).all(axis=1)
        points[agrees] = (thirds[agrees] + np.array((0.5, 0.5, 0))) / MINI_SIZE
    seen = np.flatnonzero(ticks.readable("x", start, stop))
    moved = seen[np.diff(points[seen], axis=0, prepend=np.nan).any(axis=1)]
    return Route(points[moved], start + moved)


def by_speed(session: Session, route: Route) -> Route:
    speeds = session.timeline.ticks["speed"][np.maximum(route.ticks[1:] - 1, 0)]
    return route._replace(shades=speed_shades(speeds, session.constants))


def by_time_lost(session: Session, attempt: Attempt, route: Route, race: Race | None) -> Route:
    """Against the ghost, or else against fullspeed."""
    start, stop = attempt.start, attempt.stop
    if race:
        total = np.nan_to_num(race.gaps(start, stop))
    else:
        budget, lost = budget_of(session, attempt), np.zeros(stop - start)
        for step in budget.steps:
            lost[step.stop - 1 - start] += step.lost
        for moment in budget.moments:
            if moment.what != SLOW_ROLLING:
                lost[moment.stop - 1 - start] += moment.lost
        total = lost.cumsum()
    return route._replace(shades=1 - np.clip(np.diff(total[route.ticks - start]) / MOST_LOST, 0, 1))


def setback_markers(attempt: Attempt) -> list[Marker]:
    return [
        marker(place, Sign.DEATH, times, f"{DIED} {counted(times, 'time')}")
        for place, times in Counter(each.place for each in attempt.setbacks).items()
    ]


def marker(block: Point, sign: Sign, times: int, text: str) -> Marker:
    x, y, z = block
    return Marker((x + 0.5, y + 0.5, z), sign, times, text)


def figure_at(timeline: Timeline, index: int, role: Role = Role.PLAYER) -> Figure | None:
    """None where there is no such cube."""
    ticks, prefix = timeline.ticks, OTHER if role is Role.OTHER else ""

    def value(name: str) -> int:
        return int(ticks[prefix + name][index])

    if not value("size"):  # as are all of its fields, where it is absent or could not be read
        return None
    length = MINI_LENGTH if value("size") == MINI_SIZE else BLOCK_LENGTH
    action, direction = value("action"), value("direction")
    turning = action in (Action.MOVING, Action.CLIMBING) and 1 <= direction <= 2 * len(HEADINGS) and value("angle") > 0
    heading = way.value if turning and (way := heading_of(direction)) else (0, 0)
    phase = _phase(timeline, prefix, index) if turning else Phase.FLAT

    position = []
    for axis, sign in zip("xyz", (*heading, int(phase != Phase.FLAT)), strict=True):
        block, fine = value(axis) * BLOCK_LENGTH, value(f"fine_{axis}")
        # The finer position is used only where it agrees with the block. It may already be part of the way.
        if abs(fine - block) >= BLOCK_LENGTH:
            fine = block
        elif sign:
            fine = sign * (sign * fine // length) * length
        position.append(fine / BLOCK_LENGTH)
    x, y, z = position
    return Figure(role, (x, y, z), length / BLOCK_LENGTH, heading, value("angle") if turning else 0, phase)


def _phase(timeline: Timeline, prefix: str, index: int) -> Phase:
    """Of a cube in mid-step. The angle starts afresh between a climb's halves, so each leap in it changes the half."""
    start = max(index - LONGEST_CLIMB, 0)
    angle, action, z = (timeline.ticks.values(prefix + name, start, index + 1) for name in ("angle", "action", "z"))
    began = ((angle == 0) | (z != z[-1])).nonzero()[0].max(initial=-1) + 1
    # The game may call the second half moving, so the whole step is looked at.
    (climbing,) = (action[began:] == Action.CLIMBING.value).nonzero()
    if not len(climbing):
        return Phase.FLAT
    leaps = np.count_nonzero(abs(np.diff(angle[began + climbing[0] :])) > QUARTER_TURN / 2)
    return Phase.SECOND_HALF if leaps % 2 else Phase.FIRST_HALF
