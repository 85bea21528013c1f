"""A level's things while a cube that we only watch goes through it. The game's memory does not show them."""

from companion.level.model import Level
from companion.sim import buttons, checkpoints, falling_platforms, terrain
from companion.sim.actor import Actor
from companion.sim.world import World


def seen_at(level: Level, world: World, tick: int, player: Actor, other: Actor | None = None) -> World:
    """The world at a later tick, in which the cubes were seen there. Ticks with no move can be left out."""
    world = world._replace(tick=tick, player=player, other=other)
    for cube in world.cubes:
        floor = terrain.floor_below(level, world, cube)
        if floor and floor.falling_platform is not None and floor.top.z >= cube.position.z:
            world = falling_platforms.stand_on(world, floor.falling_platform)
    world, _ = buttons.work_buttons(level, world)
    return checkpoints.take_checkpoint(level, world, player)
