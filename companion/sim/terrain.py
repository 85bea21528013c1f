"""What is solid at the moment: the level's blocks, bumpers, and platforms of both kinds."""

from functools import lru_cache

from companion.level.model import Direction, Level, Point
from companion.level.paths import FINE, covers, fine
from companion.level.places import places
from companion.sim import platforms, things
from companion.sim.actor import Actor
from companion.sim.moves import Around
from companion.sim.world import Solid, World


@lru_cache(maxsize=4096)
def fixed_solids(level: Level, x: int, y: int) -> list[Solid]:
    """Those in a column of blocks that are always there."""
    heights = places(level).bumper_blocks.get((x, y), [])
    if 0 <= x < level.size.x and 0 <= y < level.size.y:
        heights = level.solid[:, y, x].nonzero()[0].tolist() + heights
    return [Solid(fine(Point(x, y, z + 1))) for z in heights]


def _solids(level: Level, world: World, x: int, y: int) -> list[Solid]:
    """Those in a column of blocks, with the platforms that are over any part of it."""
    solids = fixed_solids(level, x, y)
    for index in places(level).falling_platforms.get((x, y), ()):
        if not things.has_fallen(level, world, index):
            solids = [*solids, Solid(fine(level.falling_platforms[index].position), falling_platform=index)]
    return solids + platforms.over(level, world, x, y)


def _holding(solids: list[Solid], x: int, y: int, z: int) -> Solid | None:
    for solid in solids:
        if solid.top.z - FINE <= z < solid.top.z and covers(solid.top, x, y):
            return solid
    return None


def solid_at(level: Level, world: World, point: Point) -> Solid | None:
    return _holding(_solids(level, world, point.x // FINE, point.y // FINE), *point)


def around(level: Level, world: World, cube: Actor, way: Direction) -> tuple[Around, Solid | None]:
    """Also gives the solid that is ahead. Each place is where the cube's middle would be, its own length away."""
    middle, length = cube.middle, cube.length
    x, y, z = middle.moved(way.dx * length, way.dy * length)
    column = _solids(level, world, x // FINE, y // FINE)
    wall = _holding(column, x, y, z)
    behind = wall and solid_at(level, world, middle.moved(-way.dx * length, -way.dy * length))
    overhead = solid_at(level, world, middle.moved(z=length))
    return Around(bool(wall), bool(_holding(column, x, y, z + length)), bool(overhead), bool(behind)), wall


def floor_below(level: Level, world: World, cube: Actor) -> Solid | None:
    """The highest solid under any part of the cube, however far down. One that rose a little into it counts."""
    (x, y, z), length = cube.position, cube.length
    best, best_rank = None, (0, 0, False)
    for column_x in range(x // FINE, (x + length - 1) // FINE + 1):
        for column_y in range(y // FINE, (y + length - 1) // FINE + 1):
            for solid in _solids(level, world, column_x, column_y):
                left, back, top = solid.top
                if top > z + FINE // 2 or not (-FINE < left - x < length and -FINE < back - y < length):
                    continue
                # Of several at one height, the cube stands on the one that is most under it, and else stays on its own.
                rank = (top, _overlap(x, length, left) * _overlap(y, length, back), solid.platform == cube.carrier)
                if best is None or rank > best_rank:
                    best, best_rank = solid, rank
    return best


def _overlap(start: int, length: int, block_start: int) -> int:
    return min(start + length, block_start + FINE) - max(start, block_start)


def put_on(cube: Actor, floor: Solid) -> Point:
    """The cube's position on a floor that holds it. Only on a moving platform can it be between blocks."""
    if floor.platform is not None:
        return Point(cube.position.x, cube.position.y, floor.top.z)
    length = cube.length

    def nearest(at: int, block_start: int) -> int:
        on_grid = (at + length // 2) // length * length
        return min(max(on_grid, block_start), block_start + FINE - length)

    return Point(nearest(cube.position.x, floor.top.x), nearest(cube.position.y, floor.top.y), floor.top.z)
