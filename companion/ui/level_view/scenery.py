"""A level, its cubes and its routes, turned into pieces to draw."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from companion.level.model import Level
from companion.ui.level_view import looks
from companion.ui.level_view.colours import FALL, RAMP
from companion.ui.level_view.pieces import Pieces
from companion.ui.level_view.scene import Figure, Moment, Place, Role, Route
from companion.ui.level_view.sprites import Look

UP = np.array((0.0, 0.0, 1.0))
FLOOR_SHADES = 5
LONGEST_FALL = 100
MOVING_PLATFORM = "Moving platform. Its place is simulated, not read from the game"
NEAR, WAITING_NEAR = 2, 12
"""How many blocks outside the level's grid a platform may go, and may begin, and still be framed with the level."""
MOST_BLOCKS = 50_000
"""The game's own levels have a few thousand at most."""
ANGLE_STEP = 2048
"""A cube is drawn to the nearest multiple of this angle, which is 1.4 degrees."""
# Added to a piece's depth, to settle the order of things that are in one block.
ON_THE_FLOOR, ROUTE, STANDING = -0.98, -0.96, -0.02
DEPTH_OF_CUBES = {Role.SIMULATED: 0.12, Role.GHOST: 0.06, Role.OTHER: 0.08, Role.PLAYER: 0.1}


def places(points: Sequence[Sequence[float] | np.ndarray]) -> np.ndarray:
    return np.array(points, float).reshape(-1, 3)


class Thing(NamedTuple):
    position: Sequence[float]
    look: Look
    name: str = ""


def _pieces(things: Sequence[Thing], depth: float = 0) -> Pieces:
    """With no depth added, they are blocks."""
    positions, numbers = places([thing.position for thing in things]), dict[Look, int]()
    kinds = np.array([numbers.setdefault(thing.look, len(numbers)) for thing in things], int)
    return Pieces(positions, positions + depth * UP, kinds, list(numbers), solid=not depth)


def blocks(positions: np.ndarray, *, all_thin: bool = False) -> Pieces:
    """Higher floors are lighter. As in the game, the lowest layer is half as thick."""
    cells = list(map(tuple, positions.astype(int).tolist()))
    solid = set(cells)
    floors = sorted({z for x, y, z in cells if (x, y, z + 1) not in solid})

    def beside(x: int, y: int, z: int) -> int:
        return looks.WALL if (x, y, z + 1) in solid else looks.FLOOR if (x, y, z) in solid else looks.DROP

    def look(x: int, y: int, z: int) -> Look:
        height = min(max((z - floors[0]) / max(floors[-1] - floors[0], 3), 0), 1)
        sides = (looks.FLOOR, looks.FLOOR) if (x, y, z + 1) in solid else (beside(x - 1, y, z), beside(x, y - 1, z))
        return looks.block, round(height * FLOOR_SHADES) / FLOOR_SHADES, 0.5 if all_thin or z == 0 else 0, *sides

    exposed = [(x, y, z) for x, y, z in cells if not solid >= {(x + 1, y, z), (x, y + 1, z), (x, y, z + 1)}]
    return _pieces([Thing(cell, look(*cell)) for cell in exposed])


def visited(points: np.ndarray) -> Pieces:
    """A cube that goes straight down from a place, or has only got there that way, had no floor there."""
    x, y, z = np.diff(points, axis=0).T
    drops = (x == 0) & (y == 0) & (z < 0)
    in_the_air = np.append(drops, drops[-1:].any())[: len(points)] | (points[:, 2] < 0)
    return blocks(np.unique(np.floor(points[~in_the_air]) - UP, axis=0), all_thin=True)


class Scenery:
    """The pieces of one level. Those that never change are worked out once."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self.too_large = np.count_nonzero(level.solid) > MOST_BLOCKS
        self._blocks = blocks(places([]) if self.too_large else np.argwhere(level.solid)[:, ::-1])
        self._routed = [number for number, each in enumerate(level.platforms) if each.waypoints]
        self._starts = places([each.waypoints[0].position if each.waypoints else (0, 0, 0) for each in level.platforms])
        self._platforms = _pieces(
            [Thing((0, 0, 0), (looks.platform, 0 if level.platforms[n].full_height else 0.5)) for n in self._routed]
        )
        seen_buttons = [(n, each.platform) for n, each in enumerate(level.buttons) if each.visibility]
        self._carried = {number: on for number, on in seen_buttons if on in self._routed}
        self._state: object = None
        self._seldom_changed: list[Pieces] = []

    def subject(self) -> np.ndarray:
        """What framing keeps in sight. Platforms that wait or fly off far from the level are left out."""
        level = self._level

        def within(reach: int, points: np.ndarray) -> np.ndarray:
            return np.asarray(points[((points >= -reach) & (points - reach <= level.size)).all(axis=1)] - UP)

        waypoints = places([point.position for each in level.platforms for point in each.waypoints])
        platforms = within(NEAR, waypoints), within(WAITING_NEAR, self._starts[self._routed])
        return np.concatenate((self._blocks.positions, *platforms, [level.exit])) + 0.5

    def still(self, moment: Moment) -> list[Pieces]:
        """The same objects from frame to frame, until a prism, a button or a falling platform changes."""
        if (state := (moment.collected, moment.fallen, moment.pressed)) != self._state:
            self._state = state
            self._seldom_changed = list(map(_pieces, self._things(moment), (0, ON_THE_FLOOR, STANDING)))
        return [self._blocks, *self._seldom_changed]

    def moving(self, moment: Moment) -> list[Pieces]:
        at = self._platform_places(moment)
        positions = at[self._routed] - UP
        buttons = [Thing(at[on], (looks.button, True, n in moment.pressed)) for n, on in self._carried.items()]
        platforms = self._platforms._replace(positions=positions, order=positions)
        return [platforms, _pieces(buttons, ON_THE_FLOOR)] if buttons else [platforms]

    def names(self, moment: Moment) -> list[tuple[np.ndarray, str]]:
        """What to call each thing, with the place where a pointer would find it."""
        solids, flat, standing = self._things(moment)
        solids += [Thing(at - UP, (), MOVING_PLATFORM) for at in self._platform_places(moment)[self._routed]]
        return [
            (np.add(thing.position, (0.5, 0.5, height)), thing.name)
            for things, height in ((solids, 1), (flat + standing, 0.2))
            for thing in things
        ]

    def _platform_places(self, moment: Moment) -> np.ndarray:
        return self._starts if moment.platforms is None else places(moment.platforms)

    def _things(self, moment: Moment) -> tuple[list[Thing], list[Thing], list[Thing]]:
        """Those that stay in their places: blocks, what lies on a floor, and what stands on one."""
        level = self._level
        solids = [Thing(each.position, (looks.bumper,), "Bumper") for each in level.bumpers]
        for number, plank in enumerate(level.falling_platforms):
            if number not in moment.fallen:
                solids.append(Thing(plank.position.moved(z=-1), (looks.falling_platform,), "Falling platform"))
        flat = [
            Thing(each.position, (looks.resizer, each.grows), "Grows the cube" if each.grows else "Shrinks the cube")
            for each in level.resizers
        ]
        for number, button in enumerate(level.buttons):
            if button.position:
                look = looks.button, bool(button.visibility), number in moment.pressed
                flat.append(Thing(button.position, look, "Button" if button.visibility else "Hidden button"))
        standing = [Thing(level.exit, (looks.exit_pad,), "Exit")]
        standing += [
            Thing(each.position, (looks.checkpoint,), f"Checkpoint {n}") for n, each in enumerate(level.checkpoints, 1)
        ]
        standing += [
            Thing(each.position, (looks.prism, n in moment.collected), "Prism") for n, each in enumerate(level.prisms)
        ]
        return solids, flat, standing


def cubes(figures: Sequence[Figure]) -> Pieces:
    poses, order = list[Look](), []
    for figure in figures:
        angle, centre = round(figure.angle / ANGLE_STEP) * ANGLE_STEP, figure.centre()
        poses.append((looks.cube, figure._replace(position=(0, 0, 0), angle=angle)))
        # A minicube is drawn at the depth of the block that it is in.
        order.append((centre - 0.5 if figure.size == 1 else np.floor(centre)) + DEPTH_OF_CUBES[figure.role] * UP)
    return Pieces(places([figure.position for figure in figures]), places(order), np.arange(len(figures)), poses)


def strokes(route: Route, ceiling: float) -> Pieces:
    """A route as short straight pieces, so that each can be hidden by what is in front of it."""
    points = route.points.copy()
    points[:, 2] = points[:, 2].clip(-2, ceiling)
    # Rounded, so that a ride on a platform needs a few pictures and not one for every tick.
    points = np.round(points * 6) / 6
    shades = (
        [None] * len(points) if route.shades is None else np.rint(route.shades * (len(RAMP) - 1)).astype(int).tolist()
    )
    found: dict[tuple[Place, Place], Thing] = {}
    for (start, end), shade in zip(pairwise(map(tuple, points.tolist())), shades, strict=False):
        found |= _stretch(start, end, shade, route.colour, route.dashed)  # where it passes twice, the later pass shows
    pieces, ends = _pieces(list(found.values()), ROUTE), places([end for _, end in found])
    ground = np.maximum(np.floor(pieces.positions), np.floor(ends))
    ground[:, 2] = np.minimum(pieces.positions[:, 2], ends[:, 2])
    return pieces._replace(order=ground + ROUTE * UP)


@lru_cache(maxsize=4096)
def _stretch(
    start: Place, end: Place, shade: int | None, colour: str | None, dashed: bool
) -> dict[tuple[Place, Place], Thing]:
    """Kept, since a live route is made again whenever it grows."""
    style = (colour, 0.1 if dashed else 0.14, dashed) if shade is None else (RAMP[shade], 0.3 - 0.03 * shade, dashed)
    falling = (colour if shade is None else FALL, 0.07, True)
    things = {}
    for here, there in pairwise(_corners(start, end)):
        x, y, z = reach = tuple(np.subtract(there, here).round(3).tolist())
        things[here, there] = Thing(here, (looks.stroke, reach, *(falling if z < 0 and not (x or y) else style)))
    return things


def _corners(start: Place, end: Place) -> list[Place]:
    """The way from one point to the next: up a wall's face for a climb, and nothing for a respawn."""
    (x, y, z), (to_x, to_y, to_z) = start, end
    across, rise = max(abs(to_x - x), abs(to_y - y)), to_z - z
    if start == end or across > 1.5 or not -LONGEST_FALL <= rise <= 1.5:
        return []
    if across and rise >= across:
        wall_x, wall_y = (x + to_x) / 2, (y + to_y) / 2
        return [start, (wall_x, wall_y, z), (wall_x, wall_y, to_z), end]
    if rise < -1:
        return [start, *((to_x, to_y, height) for height in np.arange(z - 1, to_z, -1).tolist()), end]
    return [start, end]
