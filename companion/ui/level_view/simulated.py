"""From the simulation's worlds to what the level view shows."""

from collections.abc import Sequence

import numpy as np

from companion.level.model import Level
from companion.level.paths import FINE
from companion.sim import falling_platforms, platforms
from companion.sim.actor import Actor
from companion.sim.constants import Constants
from companion.sim.world import World
from companion.ui.level_view.scene import Figure, Moment, Place, Role, Route


def _in_blocks(fine: Sequence[int]) -> Place:
    return fine[0] / FINE, fine[1] / FINE, fine[2] / FINE


def figure_of(cube: Actor) -> Figure:
    heading = cube.direction.value if cube.direction and cube.in_step else (0, 0)
    role = Role.OTHER if cube.scripted else Role.PLAYER
    return Figure(role, _in_blocks(cube.position), cube.length / FINE, heading, cube.state.angle, cube.phase)


def moment_of(level: Level, world: World, cubes: Sequence[Figure]) -> Moment:
    places = [
        _in_blocks(platforms.position(level, world, number)) if platform.waypoints else (0, 0, 0)
        for number, platform in enumerate(level.platforms)
    ]
    stood_on = [number for number, tick in enumerate(world.things.falling_platforms) if tick is not None]
    fallen = frozenset(number for number in stood_on if falling_platforms.is_gone(level, world, number))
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
        if cube and (point := _in_blocks(cube.middle._replace(z=cube.position.z))) not in points[-1:]:
            ticks.append(tick)
            points.append(point)
            speeds.append(cube.state.speed)
    return Route(np.array(points).reshape(-1, 3), np.array(ticks), shades=speed_shades(np.array(speeds[1:]), constants))
