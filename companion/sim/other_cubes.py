"""Holocubes and darkcubes: their triggers and their key scripts."""

from msgspec.structs import replace

from companion.level.model import Level, OtherCube, Point
from companion.level.paths import fine, paths
from companion.sim import platforms, rules
from companion.sim.actor import Actor
from companion.sim.model import Model
from companion.sim.moves import Motion
from companion.sim.state import DEAD
from companion.sim.things import is_within
from companion.sim.world import PlatformRun, Script, World, new_world


def world_of_script(level: Level, index: int, model: Model) -> World:
    """A world in which one of the level's other cubes plays alone, as if the player had just set it off."""
    cube, runs = level.other_cubes[index], []
    for number, (platform, path) in enumerate(zip(level.platforms, paths(level), strict=True)):
        if number == cube.sync_platform or (platform.starts_with_level and path.loop_ticks):
            runs.append(PlatformRun(until=None))
        elif platform.starts_with_level:
            runs.append(PlatformRun(clock=path.end, until=path.end))
        else:
            runs.append(PlatformRun())
    world = new_world(level, model)
    things = replace(world.things, platforms=tuple(runs))
    return replace(world, player=None, things=things, other=_appear(cube), script=Script(index))


def _appear(cube: OtherCube) -> Actor:
    return Actor(fine(cube.start), Motion(scripted=True), met=(rules.OTHER_CUBE,))


def trigger(level: Level, world: World, block: Point) -> World:
    player, started = world.main_cube, world.things.darkcubes
    for index, cube in enumerate(level.other_cubes):
        if not cube.script or index in started or (world.script and world.script.cube == index):
            continue
        if is_within(block, cube.trigger, cube.radius_x, cube.radius_y):
            return replace(
                world,
                player=player.using(rules.ONE_OTHER_CUBE) if world.script else player,
                things=replace(world.things, darkcubes=started | {index} if cube.dark else started),
                other=None,
                script=Script(index),
            )
    return world


def follow_script(level: Level, world: World, script: Script) -> World:
    """Makes the cube appear when it is due, applies this tick's key events, and takes it away at the end."""
    cube, other = level.other_cubes[script.cube], world.other
    if other is None:
        if not _platform_is_ready(level, world, cube):
            return world
        other = _appear(cube)
    events, end = cube.script, cube.script[-1]
    if world.player and (script.ticks >= end.tick or other.motion.doing is DEAD):
        return replace(world, other=None, script=None)

    key, next_event = script.key, script.next_event
    while next_event < len(events) - 1 and events[next_event].tick <= script.ticks:
        event, next_event = events[next_event], next_event + 1
        if event.pressed:
            other = other.using(rules.NEWER_KEY) if key not in (None, event.direction) else other
            key = event.direction
        elif event.direction is key:
            key = None
    key = key if script.ticks < end.tick else None
    return replace(world, other=other, script=Script(script.cube, script.ticks + 1, next_event, key))


def _platform_is_ready(level: Level, world: World, cube: OtherCube) -> bool:
    """A script that is timed against a looping platform begins with that platform's lap."""
    if cube.sync_platform is None or cube.sync_platform >= len(level.platforms):
        return True
    run, path = world.things.platforms[cube.sync_platform], paths(level)[cube.sync_platform]
    if run.until is not None or not path.loop_ticks:
        return True
    return (platforms.clock(run, world.tick - world.platform_delay - 1) - path.end) % path.loop_ticks == 0


def meet(level: Level, world: World) -> World:
    """A holocube is only a picture, but a darkcube is solid."""
    player, other, script = world.player, world.other, world.script
    if player and other and script and level.other_cubes[script.cube].dark and player.block == other.block:
        return world.with_cube(player.using(rules.PUSHED))
    return world
