"""Which key to hold in each tick, to do what a leg of a route says."""

from collections.abc import Callable, Iterator
from itertools import repeat

from companion.errors import CompanionError
from companion.level.model import Direction
from companion.sim.actor import Actor
from companion.sim.language import Leg
from companion.sim.state import MINI_STEPS, STANDING

FIRST_DIRECTION = Direction.EAST
"""For a route that names none."""
MAX_STEP_TICKS = 1000
COUNTED_IN_STEPS = ("flat", "climb", "blocks")


class Stalled(CompanionError):
    """The key is held for a step that never ends."""


def direction_of(leg: Leg, before: Direction) -> Direction:
    if leg.kind == "turn":
        return before.to_the_right() if leg.amount else before
    return leg.direction or before


def keys_for(leg: Leg, way: Direction, cube: Callable[[], Actor]) -> Iterator[Direction | None]:
    """A key for each tick. The caller plays each before asking for the next, and `cube` gives the result."""
    if leg.kind in ("hold", "stop"):
        yield from repeat(way if leg.kind == "hold" else None, leg.amount)
    elif leg.kind == "let go":
        yield from _until(None, lambda: cube().motion.doing is STANDING, "The cube never comes to rest.")
    elif leg.kind in COUNTED_IN_STEPS:
        for _ in range(leg.amount):
            yield from _step(way, cube)
            if leg.kind == "blocks" and cube().motion.mini:
                for _ in range(MINI_STEPS - 1):
                    yield from _step(way, cube)


def _step(way: Direction, cube: Callable[[], Actor]) -> Iterator[Direction | None]:
    complaint = f"The cube stalls in step {cube().total_steps + 1} and never lands."
    return _until(way, lambda: cube().motion.ended_a_step and cube().motion.direction is way, complaint)


def _until(key: Direction | None, done: Callable[[], bool], complaint: str) -> Iterator[Direction | None]:
    for _ in range(MAX_STEP_TICKS):
        yield key
        if done():
            return
    raise Stalled(complaint)
