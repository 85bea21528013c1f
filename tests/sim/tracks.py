"""Small levels for the tests of `step`. The cube starts on the floor of the first place of the map."""

from dataclasses import replace

from companion.demo.course import level_from_map
from companion.expressions.syntax import parse
from companion.level.model import Platform, Point, Waypoint
from companion.sim.language import parse_route
from companion.sim.model import DEFAULT, Model
from companion.sim.play import follow
from companion.sim.user_rules import UserRule
from companion.sim.world import new_world

NOWHERE = Point(-9, -9, -9)


def track(heights, *, floating=(), **things):
    """`floating` are blocks in the air, which must lie within the map's greatest height."""
    usual = {"id": 1, "name": "track", "thresholds": (), "spawn": Point(0, 0, int(heights[0])), "exit": NOWHERE}
    level = level_from_map(heights, **(usual | things))
    solid = level.solid.copy()
    for x, y, z in floating:
        solid[z, y, x] = True
    return replace(level, solid=solid)


def platform(*stops, **settings):
    """Each stop is a place, then its travel and pause ticks."""
    return Platform(tuple(Waypoint(Point(*place), *ticks) for place, *ticks in stops), **settings)


def ruled(when, **formulas):
    return Model(rules=(UserRule("mine", parse(when), tuple((name, parse(text)) for name, text in formulas.items())),))


def worlds(level, keys, model=DEFAULT):
    """The world at each tick, from 0."""
    start = new_world(level, model)
    return [start, *follow(level, start, parse_route(keys), model)]


def cubes(level, keys, model=DEFAULT):
    return [world.player for world in worlds(level, keys, model)]


def ticks_using(rule, level, keys):
    return [tick for tick, cube in enumerate(cubes(level, keys)) if rule in cube.rules]


def landings(level, keys):
    return [tick for tick, cube in enumerate(cubes(level, keys)) if cube.motion.ended_a_step]
