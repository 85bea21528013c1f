"""Moving platforms. Only starting or stopping one changes the world: where it is follows from the tick."""

from functools import lru_cache

from msgspec.structs import replace

from companion.level.model import Level, Point
from companion.level.paths import FINE, PlatformPath, paths
from companion.level.places import places
from companion.sim import rules
from companion.sim.actor import Actor
from companion.sim.world import PlatformRun, Solid, World


def clock(run: PlatformRun, tick: int) -> int:
    """How far along its path the platform is, in ticks."""
    gone = max(tick - run.since, 0)
    if run.until is None:
        return run.clock + gone
    if run.until < run.clock:
        return max(run.clock - gone, run.until)
    return min(run.clock + gone, run.until)


def position(level: Level, world: World, index: int, ticks_ago: int = 0) -> Point:
    """In thirtieths of a block, of a cube that stands squarely on the platform."""
    tick = world.tick - world.platform_delay - ticks_ago
    return paths(level)[index].position(clock(world.things.platforms[index], tick))


def over(level: Level, world: World, x: int, y: int) -> list[Solid]:
    """Those that are over any part of a column of blocks."""
    if (x, y) not in places(level).platforms:
        return []
    return _over(level, world.things.platforms, world.tick - world.platform_delay, x, y)


@lru_cache(maxsize=8)
def _over(level: Level, runs: tuple[PlatformRun, ...], tick: int, x: int, y: int) -> list[Solid]:
    """A tick asks for one column several times, and a conveyor can have over a hundred platforms."""
    every, found = paths(level), []
    run, now = None, 0
    for index in places(level).platforms[x, y]:
        if runs[index] != run:  # most share their clock
            run = runs[index]
            now = clock(run, tick)
        top = every[index].position(now)
        if -FINE < top.x - x * FINE < FINE and -FINE < top.y - y * FINE < FINE:
            found.append(Solid(top, index))
    return found


def carry(level: Level, world: World, cube: Actor) -> Actor:
    """Moves the cube as far as its platform moved in this tick."""
    if cube.carrier is None:
        return cube
    now, before = position(level, world, cube.carrier), position(level, world, cube.carrier, ticks_ago=1)
    if now == before:
        return cube
    carried = cube.position.moved(now.x - before.x, now.y - before.y, now.z - before.z)
    return replace(cube, position=carried).using(rules.RIDE)


def sent_on(path: PlatformPath, run: PlatformRun, tick: int, waypoints: int) -> PlatformRun:
    """The platform goes on by so many waypoints from where it was bound, or through all of them for 0."""
    now = clock(run, tick)
    if not waypoints:
        return PlatformRun(now, tick, None if path.loop_ticks else max(now, path.end))
    bound_for = now if run.until is None else max(now, run.until)
    return PlatformRun(now, tick, path.arrival(bound_for, waypoints))


def sent_back(path: PlatformPath, run: PlatformRun, tick: int, until: int) -> PlatformRun:
    """The platform goes back the way it came, by less than a lap, to where its clock read `until`."""
    now = clock(run, tick)
    if path.loop_ticks and now > until + path.end:
        now = until + (now - until) % path.loop_ticks
    return PlatformRun(now, tick, until)
