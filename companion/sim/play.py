"""Playing a level on typed keys, or playing one of its own key scripts."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.level.model import Level, Point
from companion.level.paths import FINE, fine
from companion.sim import rules
from companion.sim.language import Leg
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import rest
from companion.sim.other_cubes import world_of_script
from companion.sim.presses import FIRST_DIRECTION, direction_of, keys_for
from companion.sim.simulated_rules import check_simulable
from companion.sim.state import DEAD, FALLING, FINISHED, HANGING, STANDING
from companion.sim.step import step
from companion.sim.world import World, new_world

MAX_TICKS = 108_000
"""An hour."""
TICKS_AFTER_SCRIPT = 10
IDLE_TICKS = 300
"""A script's end may be tens of thousands of ticks after its last key, so play ends after this long at rest."""
SET_BY_THE_LEVEL = ("prism", "fall", "shrink", "grow")


class NotKnown(CompanionError):
    """Nobody knows what the game does next, so the simulation stops."""


def check_playable(level: Level, model: Model) -> None:
    """Raises CompanionError if one of the user's rules would be left out."""
    check_simulable(model, other=False)
    if level.scripted_cubes():
        check_simulable(model, other=True)


def play_script(level: Level, number: int, model: Model = DEFAULT) -> Iterator[World]:
    """The world at each tick from 0, for the other cube of that number among those that have key events."""
    scripted = level.scripted_cubes()
    if not 0 <= number < len(scripted):
        have = f"{len(scripted)}, numbered from 0" if scripted else "none"
        raise CompanionError(f"There is no cube {number}: of other cubes with key events, this level has {have}.")
    check_simulable(model, other=True)
    return _while_known(_script_worlds(level, scripted[number], model))


def _script_worlds(level: Level, index: int, model: Model) -> Iterator[World]:
    *events, end = level.other_cubes[index].script
    last_key = max((event.tick for event in events if event.tick < end.tick), default=0)
    world, idle = world_of_script(level, index, model), 0
    yield world
    while world.tick < end.tick + TICKS_AFTER_SCRIPT and idle < IDLE_TICKS and world.main_cube.motion.doing is not DEAD:
        world = step(level, world, None, model)
        yield world
        at_rest = world.main_cube.motion.doing in (STANDING, HANGING)
        idle = idle + 1 if at_rest and world.tick > last_key else 0


def play_keys(level: Level, legs: Sequence[Leg], model: Model = DEFAULT) -> Iterator[World]:
    """The world at each tick from 0. The keys begin once the cube has dropped in, and it ends at rest or the exit."""
    for leg in legs:
        if leg.kind in SET_BY_THE_LEVEL:
            raise CompanionError(f"“{leg.kind}” is a word for a route with no level: in one, that happens by itself.")
    if sum(leg.amount for leg in legs) > MAX_TICKS:
        raise _too_long()
    check_playable(level, model)
    worlds = _key_worlds(level, legs, model)
    return worlds if any(leg.kind == "ignore unknowns" for leg in legs) else _while_known(worlds)


def _key_worlds(level: Level, legs: Sequence[Leg], model: Model) -> Iterator[World]:
    start = drop_in(level, model)
    yield from start
    yield from follow(level, start[-1], [*legs, Leg("let go")], model)


def _while_known(worlds: Iterable[World]) -> Iterator[World]:
    for world in worlds:
        for cube, name in ((world.player, "the cube"), (world.other, "the other cube")):
            for rule in cube.rules if cube else ():
                if rule.grade is rules.NOT_KNOWN and rule is not rules.CARRIED:
                    raise NotKnown(f"At tick {world.tick} {name} needs what is not known: {rule.statement.lower()}.")
        yield world


def drop_in(level: Level, model: Model) -> list[World]:
    """The level's start, and the ticks of the fall from the spawn point if that is in the air."""
    worlds = [new_world(level, model)]
    while (after := step(level, worlds[-1], None, model)).main_cube.motion.doing is FALLING:
        worlds.append(after)
    return worlds


def follow(level: Level, world: World, legs: Sequence[Leg], model: Model = DEFAULT) -> Iterator[World]:
    """The worlds after this one, until the legs are done or the level is."""
    way = world.main_cube.motion.direction or FIRST_DIRECTION
    for leg in legs:
        way = direction_of(leg, way)
        for ticks_left in range(leg.amount, 0, -1) if leg.place else ():
            yield (world := _carried(level, world, leg.place or level.spawn, ticks_left, model))
        for key in keys_for(leg, way, lambda: world.main_cube):
            if world.main_cube.motion.doing is FINISHED:
                return
            if world.tick >= MAX_TICKS:
                raise _too_long()
            yield (world := step(level, world, key, model))


def _carried(level: Level, world: World, block: Point, ticks_left: int, model: Model) -> World:
    """A tick in which something that we cannot simulate takes the cube towards a block, in a straight line."""
    cube = world.main_cube
    margin = (FINE - cube.length) // 2
    target = fine(block).moved(margin, margin)
    position = Point(*(now + (end - now) // ticks_left for now, end in zip(cube.position, target, strict=True)))
    cube = replace(cube, position=position, motion=rest(cube.motion, rules.CARRIED), carrier=None, busy_ticks=0, met=())
    return replace(step(level, replace(world, player=None), None, model), player=cube)


def _too_long() -> CompanionError:
    return CompanionError(f"The keys take longer than the limit of {MAX_TICKS:,} ticks, which is an hour.")
