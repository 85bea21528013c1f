"""Platforms that drop away some time after a cube first stands on them."""

from companion.level.model import Level
from companion.sim.world import World, with_item


def is_gone(level: Level, world: World, index: int) -> bool:
    touched = world.things.falling_platforms[index]
    return touched is not None and world.tick > touched + level.falling_platforms[index].float_ticks


def stand_on(world: World, index: int) -> World:
    touched = world.things.falling_platforms
    if touched[index] is not None:
        return world
    return world._replace(things=world.things._replace(falling_platforms=with_item(touched, index, world.tick)))
