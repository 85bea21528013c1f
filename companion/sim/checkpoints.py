"""Checkpoints, and coming back to the last one after a death."""

from companion.level.model import Level, Point
from companion.level.paths import FINE, fine
from companion.sim.actor import Actor
from companion.sim.rules import Rule
from companion.sim.state import State
from companion.sim.world import Saved, World


def is_within(block: Point, middle: Point, radius_x: int, radius_y: int) -> bool:
    return block.z == middle.z and abs(block.x - middle.x) <= radius_x and abs(block.y - middle.y) <= radius_y


def take_checkpoint(level: Level, world: World, player: Actor) -> World:
    block, taken = player.block, world.things.checkpoints
    for index, (place, height, radius_x, radius_y) in enumerate(level.checkpoints):
        if index not in taken and is_within(block, place, radius_x, radius_y):
            margin = (FINE - player.length) // 2
            respawned = Actor(
                position=fine(place._replace(z=max(height, place.z))).moved(margin, margin),
                state=State(0, 0, 0, player.state.steps_since_last_prism, 0),
                mini=player.mini,
                total_steps=player.total_steps,
            )
            things = world.things._replace(checkpoints=taken | {index})
            saved = Saved(index, respawned, things)
            return world._replace(player=player.using(Rule.CHECKPOINT), things=things, saved=saved)
    return world


def respawn(level: Level, world: World) -> World:
    """Every falling platform comes back, or the way on might be gone for good."""
    things = world.saved.things._replace(falling_platforms=(None,) * len(level.falling_platforms))
    player = world.saved.player.using(Rule.RESPAWN)
    return world._replace(player=player, things=things, other=None, script=None, deaths=world.deaths + 1)
