"""The looks of blocks and cubes."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property

import numpy as np
from PySide6.QtGui import QColor

from companion.ui.level_view.scene import Figure, Place, Role
from companion.ui.level_view.sprites import Easel
from companion.ui.theme import mixed, translucent

SOUTH_SHADE, EAST_SHADE = 0.36, 0.58
"""How far the two sides that can be seen are from the top's colour towards the shadow's."""
FACES = np.array(((0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)))
"""Each face of a cube, by the numbers of its corners."""
TOWARDS_LIGHT = np.array((-0.1, 0.38, 0.92))


def square(inset: float, z: float) -> list[Place]:
    """A level square in the middle of a block."""
    near, far = inset, 1 - inset
    return [(near, near, z), (far, near, z), (far, far, z), (near, far, z)]


def paint_box(easel: Easel, colour: QColor, inset: float, bottom: float, top: float) -> None:
    north_west, north_east, south_east, south_west = square(inset, top)
    _, under_north_east, under_south_east, under_south_west = square(inset, bottom)
    if not easel.projection.from_above:
        # The first covers the whole outline, so that nothing shows through where two faces meet.
        outline = [north_west, north_east, under_north_east, under_south_east, under_south_west, south_west]
        easel.fill(outline, mixed(colour, easel.colours.shadow, SOUTH_SHADE))
        east = [north_east, under_north_east, under_south_east, south_east]
        easel.fill(east, mixed(colour, easel.colours.shadow, EAST_SHADE))
    easel.fill([north_west, north_east, south_east, south_west], colour)


class Beside(IntEnum):
    """What is next to a block's top."""

    FLOOR = 0
    DROP = 1
    WALL = 2


@dataclass(frozen=True)
class Block:
    lightness: float
    """From 0 for the level's lowest floor to 1 for its highest."""
    thin: bool
    west: int = Beside.DROP
    north: int = Beside.DROP

    def box(self) -> tuple[Place, Place]:
        return (0, 0, 0.5 if self.thin else 0), (1, 1, 1)

    def paint(self, easel: Easel) -> None:
        colours, top = easel.colours, square(0, 1)
        paint_box(easel, mixed(colours.low_floor, colours.high_floor, self.lightness), 0, self.box()[0][2], 1)
        if easel.scale < 5:
            return
        for beside, end, inwards in ((self.west, top[3], (0.55, 0, 1)), (self.north, top[1], (0, 0.55, 1))):
            if beside == Beside.WALL:
                along = (end[0], end[1], 0)
                easel.fill(top, easel.fading(top[0], inwards, translucent(colours.shadow, 0.34), along))
            elif beside == Beside.DROP:
                easel.line([top[0], end], easel.pen(translucent(colours.rim, 0.45), 0.03))
            elif easel.projection.from_above:
                easel.line([top[0], end], easel.pen(translucent(colours.shadow, 0.14), 0.03))


class Kind(Enum):
    PLATFORM = "Moving platform. Its place is simulated, not read from the game"
    FALLING = "Falling platform"
    BUMPER = "Bumper"


@dataclass(frozen=True)
class SpecialBlock:
    """Each kind has a mark on its top as well as a colour."""

    kind: Kind
    thin: bool = False

    def box(self) -> tuple[Place, Place]:
        return (0, 0, 0.5 if self.thin else 0), (1, 1, 1)

    def paint(self, easel: Easel) -> None:
        colours = easel.colours
        colour = {Kind.PLATFORM: colours.platform, Kind.FALLING: colours.falling_platform}.get(
            self.kind, colours.bumper
        )
        paint_box(easel, QColor(colour), 0, self.box()[0][2], 1)
        if easel.scale < 5:
            return
        pen, corners = easel.pen(translucent(colours.rim, 0.45), 0.04), square(0.2, 1)
        if self.kind is Kind.PLATFORM:
            easel.fill(corners, translucent(colours.rim, 0.1), pen)
        elif self.kind is Kind.FALLING:
            crack = [(0.1, 0.25, 1), (0.45, 0.35, 1), (0.5, 0.65, 1), (0.9, 0.75, 1)]
            easel.line(crack, easel.pen(translucent(colours.shadow, 0.45), 0.04))
        else:
            easel.fill(
                [(0.5, 0.12, 1), (0.88, 0.5, 1), (0.5, 0.88, 1), (0.12, 0.5, 1)], translucent(colours.rim, 0.4), pen
            )


@dataclass(frozen=True)
class Glass:
    """Stands in for a block that would hide the cube."""

    def box(self) -> tuple[Place, Place]:
        return (0, 0, 0), (1, 1, 1)

    def paint(self, easel: Easel) -> None:
        easel.painter.setOpacity(0.14)
        paint_box(easel, QColor(easel.colours.high_floor), 0, 0, 1)
        easel.painter.setOpacity(1)
        easel.fill(
            square(0, 1), translucent(easel.colours.rim, 0), easel.pen(translucent(easel.colours.goal, 0.35), 0.03)
        )


@dataclass(frozen=True)
class Cube:
    figure: Figure
    """With its position at the origin."""

    @cached_property
    def _corners(self) -> np.ndarray:
        return self.figure.corners()

    def box(self) -> tuple[Place, Place]:
        corners = self._corners.reshape(-1, 3)
        return tuple(corners.min(axis=0).tolist()), tuple(corners.max(axis=0).tolist())

    def paint(self, easel: Easel) -> None:
        colours, role, corners = easel.colours, self.figure.role, self._corners
        colour = getattr(colours, role.name.lower())
        opacity = {Role.GHOST: 0.22, Role.SIMULATED: 0.08}.get(role)
        edge = colour if opacity else mixed(colour, "white", 0.6)
        faces = corners.reshape(8, 3)[FACES]
        outwards = (faces.mean(axis=1) - faces.mean(axis=(0, 1))) * 2 / self.figure.size
        seen, pen = (
            outwards @ easel.projection.towards_eye > 1e-6,
            easel.pen(edge, 0.07 if role is Role.SIMULATED else 0.045),
        )
        for face, light in zip(faces[seen].tolist(), (outwards[seen] @ TOWARDS_LIGHT).tolist(), strict=True):
            lit = mixed(colour, colours.shadow, 0.45 * (1 - max(light, 0)))
            easel.fill(face, translucent(colour, opacity) if opacity else lit, pen)
