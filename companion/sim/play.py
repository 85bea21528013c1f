"""Playing a level on typed keys, or playing one of its own key scripts."""

from collections.abc import Iterator, Sequence

from companion.errors import CompanionError
from companion.level.model import Level
from companion.sim.actor import Actor, Doing
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.fingers import FIRST_DIRECTION, direction_of, keys_for
from companion.sim.language import Leg
from companion.sim.other_cubes import world_of_script
from companion.sim.step import step
from companion.sim.world import World, new_world

MAX_TICKS = 108_000
"""An hour."""
TICKS_AFTER_SCRIPT = 10
IDLE_TICKS = 300
"""A script's end may be tens of thousands of ticks after its last key, so play ends after this long at rest."""
SET_BY_THE_LEVEL = ("prism", "fall", "shrink", "grow")


def play_script(level: Level, number: int, constants: Constants = PUBLISHED) -> Iterator[World]:
    """The world at each tick from 0, for the other cube of that number among those that have key events."""
    scripted = level.scripted_cubes()
    if not 0 <= number < len(scripted):
        have = f"{len(scripted)}, numbered from 0" if scripted else "none"
        raise CompanionError(f"There is no cube {number}: of other cubes with key events, this level has {have}.")
    return _script_worlds(level, scripted[number], constants)


def _script_worlds(level: Level, index: int, constants: Constants) -> Iterator[World]:
    *events, end = level.other_cubes[index].script
    last_key = max((event.tick for event in events if event.tick < end.tick), default=0)
    world, idle = world_of_script(level, index), 0
    yield world
    while world.tick < end.tick + TICKS_AFTER_SCRIPT and idle < IDLE_TICKS and main_cube(world).doing is not Doing.DEAD:
        world = step(level, world, None, constants)
        yield world
        at_rest = main_cube(world).doing in (Doing.STANDING, Doing.HANGING)
        idle = idle + 1 if at_rest and world.tick > last_key else 0


def play_keys(level: Level, legs: Sequence[Leg], constants: Constants = PUBLISHED) -> Iterator[World]:
    """The world at each tick from 0. The keys begin once the cube has dropped in, and it ends at rest or the exit."""
    for leg in legs:
        if leg.kind in SET_BY_THE_LEVEL:
            raise CompanionError(f"“{leg.kind}” is a word for the calculator: in a level, that happens by itself.")
    if sum(leg.amount for leg in legs) > MAX_TICKS:
        raise _too_long()
    return _key_worlds(level, legs, constants)


def _key_worlds(level: Level, legs: Sequence[Leg], constants: Constants) -> Iterator[World]:
    world = new_world(level)
    yield world
    for world in drop_in(level, world, constants):  # noqa: B020
        yield world
    yield from follow(level, world, [*legs, Leg("let go")], constants)


def drop_in(level: Level, world: World, constants: Constants = PUBLISHED) -> Iterator[World]:
    """The ticks of the fall from the spawn point, if that is in the air."""
    while (after := step(level, world, None, constants)).player and after.player.doing is Doing.FALLING:
        yield (world := after)


def follow(level: Level, world: World, legs: Sequence[Leg], constants: Constants = PUBLISHED) -> Iterator[World]:
    """The worlds after this one, until the legs are done or the level is."""
    way = main_cube(world).direction or FIRST_DIRECTION
    for leg in legs:
        way = direction_of(leg, way)
        for key in keys_for(leg, way, lambda: main_cube(world)):  # noqa: B023 (it must see the latest world)
            if main_cube(world).doing is Doing.FINISHED:
                return
            if world.tick >= MAX_TICKS:
                raise _too_long()
            world = step(level, world, key, constants)
            yield world


def main_cube(world: World) -> Actor:
    """The player's, or else the one whose script is played alone."""
    cube = world.player or world.other
    assert cube
    return cube


def _too_long() -> CompanionError:
    return CompanionError(f"The keys take longer than the limit of {MAX_TICKS:,} ticks, which is an hour.")
