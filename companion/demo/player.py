"""The demo's player, who follows a plan for each attempt by pressing keys."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from companion.level.model import Level, Point
from companion.level.paths import fine
from companion.sim import platforms
from companion.sim.language import parse_route
from companion.sim.play import drop_in, follow, main_cube
from companion.sim.step import step
from companion.sim.world import World, new_world

STEP_TICKS = 11
"""A step from rest takes less."""


class AwaitPlatform(NamedTuple):
    """No key, until a platform is at a place and stays there for long enough to step on or off."""

    platform: int
    place: Point


class Pause(NamedTuple):
    frames: int


class Fault(NamedTuple):
    """The game gets one of the five values wrong on purpose, in the tick before."""

    value: str
    by: int


Stage = str | AwaitPlatform | Pause | Fault
"""Text is typed keys, as `play --keys` takes them."""


class Plan(NamedTuple):
    """An attempt. If its stages end before the exit, the player has given up."""

    level: Level
    stages: tuple[Stage, ...]


class Frame(NamedTuple):
    world: World
    paused: bool = False
    faulty: bool = False


def play(plan: Plan) -> list[Frame]:
    """Each thirtieth of a second, after a first frame that shows the level as it is loaded."""
    level = plan.level
    frames = [Frame(new_world(level))]
    frames += map(Frame, drop_in(level, frames[0].world))
    for stage in plan.stages:
        world = frames[-1].world
        if isinstance(stage, str):
            frames += map(Frame, follow(level, world, parse_route(stage)))
        elif isinstance(stage, AwaitPlatform):
            frames += map(Frame, _wait(level, world, stage))
        elif isinstance(stage, Pause):
            frames += repeat(Frame(world, paused=True), stage.frames)
        else:
            frames[-1] = Frame(_with_fault(world, stage), faulty=True)
    return frames


def _wait(level: Level, world: World, stage: AwaitPlatform) -> Iterator[World]:
    def is_there(in_ticks: int) -> bool:
        return platforms.position(level, world, stage.platform, ticks_ago=-in_ticks) == fine(stage.place)

    while not (is_there(0) and is_there(STEP_TICKS)):
        yield (world := step(level, world))


def _with_fault(world: World, fault: Fault) -> World:
    cube = main_cube(world)
    wrong = getattr(cube.state, fault.value) + fault.by
    return world.with_cube(cube._replace(state=cube.state._replace(**{fault.value: wrong})))
