"""One tick of the cogs. Divisions truncate toward zero, and y grows downward.

Each living cog in turn changes its aim, then its velocity, then moves along x and along y. Its velocity goes into a
remainder, which pays for steps of one pixel. A blocked step slides round the obstacle if it can. If not, the remainder
is lost: a wall leaves the velocity alone, and another cog bounces.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

UNITS_PER_PIXEL = 256
UNITS_PER_TURN = 256
AIM_RATE = 5
"""Counter-clockwise for `b`. The game flips the sprite for aims from 65 to 191, whichever way the cog travels."""
ACCELERATION = 76
TOP_SPEED = 704
FRICTION = (144, 256)
STOP_SPEED = 8
CARRIER_TAX = (70, 100)
TAX_FREE_RANK = 5
REBOUND = (40, 100)
HALF_SIZE = 6
OVERLAP_DISTANCE = 2 * HALF_SIZE
WIDEST_SLIDE = 3
WITHIN_REACH = OVERLAP_DISTANCE + (TOP_SPEED // UNITS_PER_PIXEL + 1) * (1 + WIDEST_SLIDE)
"""A body further off than this cannot be met in one tick."""

X = 0
Y = 1
Point = tuple[int, int]


BUTTONS = ("left", "right", "up", "down", "b", "select")


class Wall(NamedTuple):
    """A rectangle of pixels, both corners included."""

    x0: int
    y0: int
    x1: int
    y1: int


@dataclass(slots=True)
class Cog:
    position: Point
    aim: int = 0
    alive: bool = True
    carrying: bool = False
    rank: int = 0
    input: Sequence[tuple[int, set[str]]] = ()
    """For how many ticks it holds which buttons, one entry after another."""
    velocity: list[int] = field(default_factory=lambda: [0, 0])
    remainder: list[int] = field(default_factory=lambda: [0, 0])


class Arena:
    def __init__(self, walls: Sequence[Wall], cogs: Sequence[Cog]) -> None:
        self._cogs = cogs
        self._walls_near = cache(lambda x: [wall for wall in walls if wall.x0 - HALF_SIZE <= x <= wall.x1 + HALF_SIZE])

    def tick(self, buttons: Sequence[set[str]]) -> None:
        """Moves each living cog in turn, given the buttons that each cog holds. Opposite ones cancel."""
        for cog, held in zip(self._cogs, buttons, strict=True):
            if not cog.alive:
                continue
            push = ("right" in held) - ("left" in held), ("down" in held) - ("up" in held)
            cog.aim = (cog.aim + AIM_RATE * (("b" in held) - ("select" in held))) % UNITS_PER_TURN
            taxed = cog.carrying and cog.rank < TAX_FREE_RANK
            cog.velocity = [_next_velocity(cog.velocity[axis], push[axis], taxed) for axis in (X, Y)]
            bodies = [
                body
                for body in self._cogs
                if abs(body.position[X] - cog.position[X]) <= WITHIN_REACH and body.alive and body is not cog
            ]
            self._move(cog, X, push[Y], bodies)
            self._move(cog, Y, push[X], bodies)

    def _move(self, cog: Cog, axis: int, sideways_input: int, bodies: list[Cog]) -> None:
        cog.remainder[axis] += cog.velocity[axis]
        while abs(cog.remainder[axis]) >= UNITS_PER_PIXEL:
            step = 1 if cog.remainder[axis] > 0 else -1
            target = _shifted(cog.position, axis, step)
            walled = self._walled(target)
            blocker = None if walled else _blocker(cog.position, target, bodies)
            reached = self._slide(cog, axis, step, sideways_input, bodies) if walled or blocker else target
            if reached is None:
                cog.remainder[axis] = 0
                if blocker:
                    _bounce(cog, blocker, axis)
                return
            cog.position = reached
            cog.remainder[axis] -= step * UNITS_PER_PIXEL

    def _slide(self, cog: Cog, axis: int, step: int, sideways_input: int, bodies: list[Cog]) -> Point | None:
        """Where a blocked step can go instead, if anywhere."""
        sideways = Y if axis == X else X
        pixels_owed = abs(cog.remainder[axis]) // UNITS_PER_PIXEL
        pixels_a_tick = -(-abs(cog.velocity[axis]) // UNITS_PER_PIXEL)
        radius = min(max(pixels_owed, pixels_a_tick), WIDEST_SLIDE)
        preferred = sideways_input or (1 if cog.velocity[sideways] > 0 else -1)
        open_sides = [preferred, -preferred]
        for distance in range(1, radius + 1):
            for side in open_sides.copy():
                beside = _shifted(cog.position, sideways, side * distance)
                if not self._free(beside, bodies):
                    open_sides.remove(side)
                elif self._free(target := _shifted(beside, axis, step), bodies):
                    return target
        return None

    def _walled(self, point: Point) -> bool:
        x, y = point
        return any(wall.y0 - HALF_SIZE <= y <= wall.y1 + HALF_SIZE for wall in self._walls_near(x))

    def _free(self, point: Point, bodies: list[Cog]) -> bool:
        return not self._walled(point) and all(_distance(point, body.position) > OVERLAP_DISTANCE for body in bodies)


def _next_velocity(velocity: int, push: int, taxed: bool) -> int:
    if not push:
        slowed = _scaled(velocity, *FRICTION)
        return slowed if abs(slowed) >= STOP_SPEED else 0
    gain = ACCELERATION
    top = TOP_SPEED
    if taxed:
        gain = _scaled(gain, *CARRIER_TAX)
        top = _scaled(top, *CARRIER_TAX)
    return max(-top, min(velocity + push * gain, top))


def _blocker(start: Point, target: Point, bodies: list[Cog]) -> Cog | None:
    """The first body in the way. Cogs that already overlap may still move apart."""
    for body in bodies:
        distance = _distance(target, body.position)
        if distance <= OVERLAP_DISTANCE and distance <= _distance(start, body.position):
            return body
    return None


def _bounce(mover: Cog, other: Cog, axis: int) -> None:
    total = mover.velocity[axis] + other.velocity[axis]
    rebound = _scaled(mover.velocity[axis] - other.velocity[axis], *REBOUND)
    mover.velocity[axis] = _scaled(total - rebound, 1, 2)
    other.velocity[axis] = _scaled(total + rebound, 1, 2)


def _scaled(value: int, numerator: int, denominator: int) -> int:
    size = abs(value) * numerator // denominator
    return size if value >= 0 else -size


def _shifted(point: Point, axis: int, pixels: int) -> Point:
    x, y = point
    return (x + pixels, y) if axis == X else (x, y + pixels)


def _distance(one: Point, other: Point) -> int:
    return max(abs(one[X] - other[X]), abs(one[Y] - other[Y]))
