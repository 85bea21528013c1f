"""From the simulation's worlds to what the level view shows."""

from collections.abc import Sequence

import numpy as np

from companion.level.model import Level
from companion.level.paths import FINE
from companion.sim import platforms, things
from companion.sim.actor import Actor
from companion.sim.constants import Constants
from companion.sim.world import World
from companion.ui.level_view.scene import Figure, Moment, Place, Role, Route


def _in_blocks(fine: Sequence[int]) -> Place:
    return fine[0] / FINE, fine[1] / FINE, fine[2] / FINE


def figure_of(cube: Actor, role: Role | None = None) -> Figure:
    motion = cube.motion
    heading = motion.direction.value if motion.direction and motion.in_step else (0, 0)
    role = role or (Role.OTHER if motion.scripted else Role.PLAYER)
    return Figure(role, _in_blocks(cube.position), cube.length / FINE, heading, motion.state.angle, motion.phase)


def underside(cube: Actor) -> Place:
    x, y, z = cube.position
    return _in_blocks((x + cube.length // 2, y + cube.length // 2, z))


def beside(route: Route) -> Route:
    """As a second route is drawn: dashed, and a little to one side, so that the two do not hide each other."""
    return Route(route.points + np.array((1 / 6, 1 / 6, 0)), route.ticks, dashed=True)


def moment_of(level: Level, world: World, cubes: Sequence[Figure]) -> Moment:
    places = [
        _in_blocks(platforms.position(level, world, number)) if platform.waypoints else (0, 0, 0)
        for number, platform in enumerate(level.platforms)
    ]
    stood_on = [number for number, tick in enumerate(world.things.falling_platforms) if tick is not None]
    fallen = frozenset(number for number in stood_on if things.has_fallen(level, world, number))
    pressed = frozenset(number for number, button in enumerate(world.things.buttons) if button.down)
    return Moment(cubes, places, world.things.prisms, fallen, pressed)


def speed_shades(speeds: np.ndarray, constants: Constants) -> np.ndarray:
    """From 0 at the start speed to 1 at fullspeed."""
    share = (speeds - constants.start_speed) / max(constants.speed_limit - constants.start_speed, 1)
    return np.asarray(np.clip(share, 0, 1))


def route_through(cubes: Sequence[Actor | None], constants: Constants) -> Route:
    """`cubes` has an entry for each tick."""
    ticks, points, speeds = [], list[Place](), []
    for tick, cube in enumerate(cubes):
        if cube and (point := underside(cube)) not in points[-1:]:
            ticks.append(tick)
            points.append(point)
            speeds.append(cube.motion.state.speed)
    return Route(np.array(points).reshape(-1, 3), np.array(ticks), shades=speed_shades(np.array(speeds[1:]), constants))
