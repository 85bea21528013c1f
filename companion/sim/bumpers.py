"""Bumpers. How far and how fast one throws a cube is not known, so a cube in its way stops the simulation."""

from companion.level.model import Bumper, Direction, Level, Pulse
from companion.sim.actor import Actor
from companion.sim.world import NotKnown, World


def check_not_bumped(level: Level, world: World, cube: Actor) -> None:
    block = cube.block
    for bumper, fired in zip(level.bumpers, world.things.bumpers, strict=True):
        if bumper.position.z != block.z or not (bumper.starts_with_level or fired is not None):
            continue
        for way, pulse in _sides(bumper):
            spent = fired is not None and pulse.rate <= 0 and world.tick > fired + pulse.delay
            if pulse.delay >= 0 and not spent and bumper.position.moved(way.dx, way.dy) == block:
                raise NotKnown(f"At tick {world.tick} {cube.name} is in a bumper's way, and its throw is not known.")


def _sides(bumper: Bumper) -> list[tuple[Direction, Pulse]]:
    return [
        (Direction.NORTH, bumper.north),
        (Direction.EAST, bumper.east),
        (Direction.SOUTH, bumper.south),
        (Direction.WEST, bumper.west),
    ]
