"""One update of a level. Everything that plays a level calls `step`."""

from msgspec.structs import replace

from companion.level.model import Direction, Level
from companion.sim import buttons, other_cubes, platforms, rules, terrain, things
from companion.sim.actor import Actor
from companion.sim.falling import fall
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import OPEN, move, rest
from companion.sim.state import DEAD, FALLING, FINISHED, FIRST_HALF
from companion.sim.world import Solid, World


def step(level: Level, world: World, key: Direction | None = None, model: Model = DEFAULT) -> World:
    """The world a tick later, with the player holding that key, or none. Once the level is finished, nothing changes.

    Where nobody knows what the game would do, the cube's rules include one of the grade NOT_KNOWN.
    """
    doing = world.player.motion.doing if world.player else None
    if doing is FINISHED:
        return world
    world = replace(world, tick=world.tick + 1, key=key)
    if doing is DEAD:
        return things.respawn(level, world)

    for cube in (world.player, world.other):
        if cube and (cube.met or cube.carrier is not None):
            world = world.with_cube(platforms.carry(level, world, replace(cube, met=())))
    if world.script:
        world = other_cubes.follow_script(level, world, world.script)
    if world.player:
        world = _update(level, world, world.player, key, model)
    if world.other and world.script and world.other.motion.doing is not DEAD:
        world = other_cubes.meet(level, _update(level, world, world.other, world.script.key, model))
    return arrive(level, world, world.player, model) if world.player and _may_arrive(world.player) else world


def _may_arrive(cube: Actor) -> bool:
    """Whether it can have come into another block."""
    return cube.motion.doing is not DEAD and not (cube.motion.in_step and cube.carrier is None)


def _update(level: Level, world: World, cube: Actor, key: Direction | None, model: Model) -> World:
    """One tick of one cube."""
    before = cube.motion
    if before.in_step:
        # Only the first half of a climb can still run into something, and only another key can begin a new step.
        way = key or before.direction
        looks = way and (before.phase is FIRST_HALF or way is not before.direction)
        around = terrain.around(level, world, cube, way)[0] if way and looks else OPEN
        cube = cube.moved(move(before, key, around, model))
    elif (floor := terrain.floor_below(level, world, cube)) is None or floor.top.z < cube.position.z:
        cube = fall(cube, floor.top.z if floor else None, model)
    else:
        world, cube = _stand(level, world, cube, floor)
        cube = _from_the_floor(level, world, cube, key, model)
    if model.rules:
        if not before.scripted and _may_arrive(cube):  # a rule sees this tick's prism, as it does in the judge
            world = things.collect_prisms(level, world.with_cube(cube), cube, cube.block, model)
            cube = world.main_cube
        cube = cube.by_user_rules(before, model)
    return world.with_cube(cube)


def _stand(level: Level, world: World, cube: Actor, floor: Solid) -> tuple[World, Actor]:
    """What being on a floor between two steps does to the cube, and to the things there."""
    position = terrain.put_on(cube, floor)
    if position[:2] != cube.position[:2]:
        cube = cube.using(rules.LEAVE_PLATFORM)
    if position != cube.position or floor.platform != cube.carrier or cube.motion.doing is FALLING:
        # A rising platform can cut a fall short.
        busy_ticks = 0 if cube.motion.doing is FALLING else cube.busy_ticks
        cube = replace(cube, position=position, carrier=floor.platform, busy_ticks=busy_ticks)
    if floor.falling_platform is not None:
        world = things.stand_on(world, floor.falling_platform)
        cube = cube.using(rules.FALLING_PLATFORM)
    world, used = buttons.work_buttons(level, world, cube)
    return world, cube.using(*used)


def _from_the_floor(level: Level, world: World, cube: Actor, key: Direction | None, model: Model) -> Actor:
    block = cube.block
    if intruder := terrain.solid_at(level, world, cube.middle):
        if _crushes(level, world, cube, intruder):
            return cube.moved(rest(cube.motion)).now(DEAD, rules.CRUSH)
        cube = cube.using(rules.PUSHED)
    if things.is_in_a_bumpers_way(level, world, block):
        cube = cube.using(rules.BUMPER)
    if things.is_on_resizer(level, cube, block):
        return things.resize(cube, model)
    if key is None:
        return cube.moved(move(cube.motion, key, OPEN, model))

    around, wall = terrain.around(level, world, cube, key)
    cube = cube.moved(move(cube.motion, key, around, model))
    if wall and cube.motion.in_step:
        cube = replace(cube, carrier=wall.platform)
    return cube.using(rules.MINICUBE_CLIMB) if wall and cube.motion.mini else cube


def _crushes(level: Level, world: World, cube: Actor, intruder: Solid) -> bool:
    """Whether there is something solid on the cube's far side too, from a platform that has moved into it."""
    if intruder.platform is None:
        return False
    was = platforms.position(level, world, intruder.platform, ticks_ago=1)
    way = [(now > then) - (now < then) for now, then in zip(intruder.top, was, strict=True)]
    beyond = terrain.solid_at(level, world, cube.middle.moved(*(sign * cube.length for sign in way)))
    return beyond is not None and beyond.platform != intruder.platform


def arrive(level: Level, world: World, player: Actor, model: Model) -> World:
    """What the player's cube finds in the block that it is in now."""
    block = player.block
    world = things.collect_prisms(level, world, player, block, model)
    world = things.take_checkpoint(level, world, world.main_cube, block)
    world = other_cubes.trigger(level, world, block)
    return world.with_cube(world.main_cube.now(FINISHED, rules.EXIT)) if block == level.exit else world
