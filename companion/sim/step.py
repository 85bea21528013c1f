"""One update of a level. Everything that plays a level calls `step`, and nothing else changes a world."""

from companion.level.model import Direction, Level
from companion.sim import bumpers, buttons, checkpoints, falling_platforms, other_cubes, platforms, resizers, terrain
from companion.sim.actor import Actor, Doing
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.falling import fall
from companion.sim.moves import Around, move
from companion.sim.prisms import collect_prisms
from companion.sim.ruled_tick import with_user_rules
from companion.sim.rules import Rule
from companion.sim.state import Phase
from companion.sim.user_rules import rules_of
from companion.sim.world import NotKnown, World


def step(level: Level, world: World, keys: Direction | None = None, constants: Constants = PUBLISHED) -> World:
    """The world a tick later, with the player holding that key, or none.

    Raises NotKnown where nobody knows what the game would do. Once the level is finished, nothing changes.
    """
    if world.player and world.player.doing is Doing.FINISHED:
        return world
    before, world = world, world._replace(tick=world.tick + 1, key=keys)
    if world.player and world.player.doing is Doing.DEAD:
        return checkpoints.respawn(level, world)

    world = world._replace(player=_carried(level, world, world.player), other=_carried(level, world, world.other))
    if world.script:
        world = other_cubes.follow_script(level, world, world.script)
    if world.player:
        world = _update(level, world, world.player, keys, constants)
    if world.other and world.script and world.other.doing is not Doing.DEAD:
        world = _update(level, world, world.other, world.script.key, constants)
        other_cubes.check_apart(level, world)
    if rules_of(constants):
        for earlier, cube in ((before.player, world.player), (before.other, world.other)):
            if earlier and cube:
                world = world.with_cube(with_user_rules(earlier, cube, constants))
    return _arrive(level, world, constants)


def _carried(level: Level, world: World, cube: Actor | None) -> Actor | None:
    """The cube as the tick begins."""
    return cube and platforms.carry(level, world, cube.for_next_tick())


def _update(level: Level, world: World, cube: Actor, key: Direction | None, constants: Constants) -> World:
    """One tick of one cube."""
    if cube.in_step:
        # Only the first half of a climb can still run into something.
        climbing = cube.direction if cube.phase is Phase.FIRST_HALF else None
        around = terrain.around(level, world, cube, climbing) if climbing else Around()
        return world.with_cube(move(cube, key, around, constants))

    floor = terrain.floor_below(level, world, cube)
    if floor is None or floor.top.z < cube.position.z:
        return world.with_cube(fall(cube, floor.top.z if floor else None))
    world, cube = _stand(level, world, cube, floor)
    if resizers.is_on_resizer(level, cube):
        return world.with_cube(resizers.resize(cube))
    if key is None:
        return world.with_cube(move(cube, key, Around(), constants))

    wall = terrain.solid_beside(level, world, cube, key)
    if wall and cube.mini:
        raise NotKnown(f"At tick {world.tick} the minicube meets a wall, and how it climbs is not known.")
    cube = move(cube, key, terrain.around(level, world, cube, key), constants)
    return world.with_cube(cube._replace(carrier=wall.platform) if wall and cube.in_step else cube)


def _stand(level: Level, world: World, cube: Actor, floor: terrain.Solid) -> tuple[World, Actor]:
    """What being on a floor between two steps does to the cube, and to the things there."""
    position = terrain.put_on(cube, floor)
    if position[:2] != cube.position[:2]:
        cube = cube.using(Rule.LEAVE_PLATFORM)
    if cube.doing is Doing.FALLING:  # a rising platform can cut a fall short
        cube = cube._replace(busy_ticks=0)
    cube = cube._replace(position=position, carrier=floor.platform)
    if terrain.solid_at(level, world, cube.middle):
        raise NotKnown(f"At tick {world.tick} a block pushes or crushes {cube.name}, and what that does is not known.")
    if floor.falling_platform is not None:
        world, cube = falling_platforms.stand_on(world, floor.falling_platform), cube.using(Rule.FALLING_PLATFORM)
    world, rules = buttons.work_buttons(level, world.with_cube(cube))
    bumpers.check_not_bumped(level, world, cube)
    return world, cube.using(*rules)


def _arrive(level: Level, world: World, constants: Constants) -> World:
    """What the player's cube finds in the block that it is in now."""
    if not world.player or (world.player.in_step and world.player.carrier is None):
        return world
    world = collect_prisms(level, world, world.player, constants)
    world = checkpoints.take_checkpoint(level, world, _player(world))
    world = other_cubes.trigger(level, world, _player(world))
    if _player(world).block == level.exit:
        return world._replace(player=_player(world)._replace(doing=Doing.FINISHED).using(Rule.EXIT))
    return world


def _player(world: World) -> Actor:
    assert world.player
    return world.player
