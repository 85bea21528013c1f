"""What is solid at the moment: the level's blocks, bumpers, and platforms of both kinds."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from companion.level.model import Direction, Level, Point
from companion.level.paths import FINE, fine
from companion.sim import falling_platforms, platforms
from companion.sim.actor import Actor
from companion.sim.moves import Around
from companion.sim.world import World


class Solid(NamedTuple):
    top: Point
    """In thirtieths of a block: where a cube is that stands squarely on it."""
    platform: int | None = None
    falling_platform: int | None = None


class _Column(NamedTuple):
    """What can ever be at one x and y."""

    fixed: list[Solid]
    platforms: list[int]


@lru_cache(maxsize=4096)
def _column(level: Level, x: int, y: int) -> _Column:
    fixed = []
    if 0 <= x < level.size.x and 0 <= y < level.size.y:
        fixed = [Solid(fine(Point(x, y, z + 1))) for z in level.solid[:, y, x].nonzero()[0].tolist()]
    fixed += [Solid(fine(each.position.moved(z=1))) for each in level.bumpers if each.position[:2] == (x, y)]
    for index, each in enumerate(level.falling_platforms):
        if each.position[:2] == (x, y):
            fixed.append(Solid(fine(each.position), falling_platform=index))
    passing = []
    for index, platform in enumerate(level.platforms):
        xs, ys = [each.position.x for each in platform.waypoints], [each.position.y for each in platform.waypoints]
        if xs and min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys):
            passing.append(index)
    return _Column(fixed, passing)


def _solids(level: Level, world: World, x: int, y: int) -> Iterator[Solid]:
    """Those in a column of blocks, and platforms that may be."""
    column = _column(level, x, y)
    for solid in column.fixed:
        if solid.falling_platform is None or not falling_platforms.is_gone(level, world, solid.falling_platform):
            yield solid
    for index in column.platforms:
        yield Solid(platforms.position(level, world, index), platform=index)


def solid_at(level: Level, world: World, point: Point) -> Solid | None:
    x, y, z = point
    for solid in _solids(level, world, x // FINE, y // FINE):
        top = solid.top
        if top.z - FINE <= z < top.z and top.x <= x < top.x + FINE and top.y <= y < top.y + FINE:
            return solid
    return None


def solid_beside(level: Level, world: World, cube: Actor, way: Direction, steps: int = 1, up: int = 0) -> Solid | None:
    """What the cube's middle would be in, so many of its own lengths along and up."""
    length = cube.length
    return solid_at(level, world, cube.middle.moved(way.dx * steps * length, way.dy * steps * length, up * length))


def around(level: Level, world: World, cube: Actor, way: Direction) -> Around:
    ahead = solid_beside(level, world, cube, way) is not None
    return Around(
        ahead=ahead,
        above_ahead=solid_beside(level, world, cube, way, up=1) is not None,
        overhead=solid_beside(level, world, cube, way, steps=0, up=1) is not None,
        behind=ahead and solid_beside(level, world, cube, way, steps=-1) is not None,
    )


def floor_below(level: Level, world: World, cube: Actor) -> Solid | None:
    """The highest solid under any part of the cube, however far down. One that rose a little into it counts."""
    (x, y, z), length = cube.position, cube.length
    best, best_rank = None, (0, 0, False)
    for column_x in range(x // FINE, (x + length - 1) // FINE + 1):
        for column_y in range(y // FINE, (y + length - 1) // FINE + 1):
            for solid in _solids(level, world, column_x, column_y):
                area = _overlap(x, length, solid.top.x) * _overlap(y, length, solid.top.y)
                # Of several at one height, the cube stands on the one that is most under it, and else stays on its own.
                rank = (solid.top.z, area, solid.platform == cube.carrier)
                if area and solid.top.z <= z + FINE // 2 and (best is None or rank > best_rank):
                    best, best_rank = solid, rank
    return best


def _overlap(start: int, length: int, block_start: int) -> int:
    return max(min(start + length, block_start + FINE) - max(start, block_start), 0)


def put_on(cube: Actor, floor: Solid) -> Point:
    """The cube's position on a floor that holds it. Only on a moving platform can it be between blocks."""
    if floor.platform is not None:
        return cube.position._replace(z=floor.top.z)

    def nearest(at: int, block_start: int) -> int:
        on_grid = (at + cube.length // 2) // cube.length * cube.length
        return min(max(on_grid, block_start), block_start + FINE - cube.length)

    return Point(nearest(cube.position.x, floor.top.x), nearest(cube.position.y, floor.top.y), floor.top.z)
