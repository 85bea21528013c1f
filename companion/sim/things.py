"""Prisms, checkpoints, resizers, falling platforms and bumpers."""

from msgspec.structs import replace

from companion.level.model import Level, Point
from companion.level.paths import FINE, fine
from companion.level.places import places
from companion.sim import rules
from companion.sim.actor import Actor
from companion.sim.model import Model
from companion.sim.moves import Motion, rest
from companion.sim.state import GROWING, SHRINKING, State
from companion.sim.world import Saved, World, with_item


def collect_prisms(level: Level, world: World, player: Actor, block: Point, model: Model) -> World:
    taken, found = world.things.prisms, places(level).prisms.get(block, ())
    if taken.issuperset(found):
        return world
    player = replace(player, motion=player.motion.with_prism(model)).using(rules.PRISM)
    return replace(world, player=player, things=replace(world.things, prisms=taken.union(found)))


def is_within(block: Point, middle: Point, radius_x: int, radius_y: int) -> bool:
    return block.z == middle.z and abs(block.x - middle.x) <= radius_x and abs(block.y - middle.y) <= radius_y


def take_checkpoint(level: Level, world: World, player: Actor, block: Point) -> World:
    for index, (place, _, radius_x, radius_y) in enumerate(level.checkpoints):
        if is_within(block, place, radius_x, radius_y) and index not in world.things.checkpoints:
            return save_at(level, world, player, index)
    return world


def save_at(level: Level, world: World, player: Actor, index: int) -> World:
    place, height, _, _ = level.checkpoints[index]
    margin = (FINE - player.length) // 2
    respawned = Actor(
        position=fine(place._replace(z=max(height, place.z))).moved(margin, margin),
        motion=Motion(State(0, 0, 0, player.motion.state.steps_since_last_prism, 0), mini=player.motion.mini),
        total_steps=player.total_steps,
    )
    things = replace(world.things, checkpoints=world.things.checkpoints | {index})
    return replace(world, player=player.using(rules.CHECKPOINT), things=things, saved=Saved(index, respawned, things))


def respawn(level: Level, world: World) -> World:
    """Every falling platform comes back, or the way on might be gone for good."""
    things = replace(world.saved.things, falling_platforms=(None,) * len(level.falling_platforms))
    player = world.saved.player.using(rules.RESPAWN)
    return replace(world, player=player, things=things, other=None, script=None, deaths=world.deaths + 1)


def is_on_resizer(level: Level, cube: Actor, block: Point) -> bool:
    """Only one that would change its size counts."""
    return any(level.resizers[index].grows == cube.motion.mini for index in places(level).resizers.get(block, ()))


def resize(cube: Actor, model: Model) -> Actor:
    """One tick of changing to the other size."""
    motion = replace(rest(cube.motion, rules.RESIZE), doing=GROWING if cube.motion.mini else SHRINKING, kept_speed=0)
    if cube.busy_ticks + 1 < model.resize_ticks:
        return replace(cube, motion=motion, busy_ticks=cube.busy_ticks + 1)
    corner = fine(cube.block)._replace(z=cube.position.z)
    cube = replace(cube, motion=replace(motion, mini=not motion.mini), busy_ticks=0)
    margin = (FINE - cube.length) // 2
    return replace(cube, position=corner.moved(margin, margin))


def has_fallen(level: Level, world: World, falling_platform: int) -> bool:
    touched = world.things.falling_platforms[falling_platform]
    return touched is not None and world.tick > touched + level.falling_platforms[falling_platform].float_ticks


def stand_on(world: World, falling_platform: int) -> World:
    touched = world.things.falling_platforms
    if touched[falling_platform] is not None:
        return world
    touched = with_item(touched, falling_platform, world.tick)
    return replace(world, things=replace(world.things, falling_platforms=touched))


def is_in_a_bumpers_way(level: Level, world: World, block: Point) -> bool:
    for index, pulse in places(level).bumpers.get(block, ()):
        fired = world.things.bumpers[index]
        spent = fired is not None and pulse.rate <= 0 and world.tick > fired + pulse.delay
        if not spent and (level.bumpers[index].starts_with_level or fired is not None):
            return True
    return False
