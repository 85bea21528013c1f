"""How each thing in a level is drawn. What lies or stands on a floor is drawn in the block that a cube on it fills."""

from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPolygonF, QRadialGradient

from companion.ui.level_view.scene import Figure, Place, Role
from companion.ui.level_view.sprites import Easel
from companion.ui.theme import mixed, translucent

SOUTH_SHADE, EAST_SHADE = 0.36, 0.58
"""How far the two sides that can be seen are from the top's colour towards the shadow's."""
FACES = np.array(((0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)))
"""Each face of a cube, by the numbers of its corners."""
TOWARDS_LIGHT = np.array((-0.1, 0.38, 0.92))
DETAILED = 5
"""The scale from which blocks have marks on their tops."""
FLOOR, DROP, WALL = range(3)
"""What may be next to a block's top."""


def _square(inset: float, z: float = 0) -> list[Place]:
    """A level square in the middle of a block."""
    near, far = inset, 1 - inset
    return [(near, near, z), (far, near, z), (far, far, z), (near, far, z)]


def _box(easel: Easel, colour: QColor | str, bottom: float = 0, top: float = 1, inset: float = 0) -> None:
    north_west, north_east, south_east, south_west = lid = _square(inset, top)
    _, under_north_east, under_south_east, under_south_west = _square(inset, bottom)
    # The first covers the whole outline, so that nothing shows through where two faces meet.
    outline = [north_west, north_east, under_north_east, under_south_east, under_south_west, south_west]
    easel.fill(outline, mixed(colour, easel.colours.shadow, SOUTH_SHADE))
    east = [north_east, under_north_east, under_south_east, south_east]
    easel.fill(east, mixed(colour, easel.colours.shadow, EAST_SHADE))
    easel.fill(lid, QColor(colour))


def block(easel: Easel, lightness: float, bottom: float, west: int, north: int) -> None:
    """`lightness` is from 0 for the level's lowest floor to 1 for its highest."""
    colours, top = easel.colours, _square(0, 1)
    _box(easel, mixed(colours.low_floor, colours.high_floor, lightness), bottom)
    if easel.projection.scale < DETAILED:
        return
    for beside, (x, y), inwards in ((west, (0, 1), (0.55, 0, 1)), (north, (1, 0), (0, 0.55, 1))):
        if beside == WALL:
            easel.fill(top, easel.fading(top[0], inwards, translucent(colours.shadow, 0.34), (x, y, 0)))
        elif beside == DROP:
            easel.line([top[0], (x, y, 1)], easel.pen(colours.rim, 0.03, 0.45))
        elif easel.projection.from_above:
            easel.line([top[0], (x, y, 1)], easel.pen(colours.shadow, 0.03, 0.14))


def platform(easel: Easel, bottom: float) -> None:
    _box(easel, easel.colours.platform, bottom)
    if easel.projection.scale >= DETAILED:
        easel.fill(_square(0.2, 1), None, easel.pen(easel.colours.rim, 0.04, 0.45))


def falling_platform(easel: Easel) -> None:
    _box(easel, easel.colours.falling_platform, 0.5)
    crack = [(0.1, 0.25, 1), (0.45, 0.35, 1), (0.5, 0.65, 1), (0.9, 0.75, 1)]
    easel.line(crack, easel.pen(easel.colours.shadow, 0.04, 0.45))


def bumper(easel: Easel) -> None:
    _box(easel, easel.colours.bumper)
    easel.fill([(0.5, 0.12, 1), (0.88, 0.5, 1), (0.5, 0.88, 1), (0.12, 0.5, 1)], translucent(easel.colours.rim, 0.5))


def glass(easel: Easel) -> None:
    """Stands in for a block that would hide the cube."""
    easel.fill(_square(0, 1), translucent(easel.colours.high_floor, 0.14), easel.pen(easel.colours.goal, 0.03, 0.35))


def cube(easel: Easel, figure: Figure) -> None:
    """The figure's position is the origin."""
    colour = getattr(easel.colours, figure.role.name.lower())
    opacity = {Role.GHOST: 0.22, Role.SIMULATED: 0.1}.get(figure.role)
    pen = easel.pen(colour if opacity else mixed(colour, "white", 0.6), 0.1 if figure.role is Role.SIMULATED else 0.045)
    faces = figure.corners()[FACES]
    outwards = (faces.mean(axis=1) - figure.centre()) * 2 / figure.size
    seen = easel.projection.depth(outwards) > 1e-6
    for face, light in zip(faces[seen].tolist(), (outwards[seen] @ TOWARDS_LIGHT).tolist(), strict=True):
        lit = mixed(colour, easel.colours.shadow, 0.45 * (1 - max(light, 0)))
        easel.fill(face, translucent(colour, opacity) if opacity else lit, pen)


def prism(easel: Easel, collected: bool) -> None:
    colour, shadow, painter = QColor(easel.colours.prism), easel.colours.shadow, easel.painter
    centre, radius = easel.point((0.5, 0.5, 0.55)), max(0.46 * easel.projection.scale, 3.5)
    top, right, bottom, left, front = (
        centre + QPointF(x, y) * radius for x, y in ((0, -1), (0.72, 0), (0, 1), (-0.72, 0), (0.12, 0.16))
    )
    if collected:
        painter.setPen(easel.pen(colour, 0.035, 0.7))
        painter.drawPolygon(QPolygonF([top, right, bottom, left]))
        return
    easel.fill(_square(0.34), translucent(shadow, 0.25))
    glow = QRadialGradient(centre, 1.9 * radius)
    glow.setStops([(0, translucent(colour, 0.4)), (1, translucent(colour, 0))])
    painter.setBrush(glow)
    painter.drawEllipse(centre, 1.9 * radius, 1.9 * radius)
    for corners, facet in (
        ([top, right, bottom, left], colour),
        ([top, left, front], mixed(colour, "white", 0.6)),
        ([bottom, right, front], mixed(colour, shadow, 0.45)),
    ):
        painter.setBrush(facet)
        painter.drawPolygon(QPolygonF(corners))


def checkpoint(easel: Easel) -> None:
    colour = QColor(easel.colours.goal)
    easel.fill(_square(0.14), translucent(colour, 0.12), easel.pen(colour, 0.035, 0.6))
    flag: list[Place]
    if easel.projection.from_above:
        flag = [(0.35, 0.75, 0), (0.35, 0.22, 0), (0.75, 0.38, 0), (0.35, 0.54, 0)]
    else:
        flag = [(0.14, 0.14, 0), (0.14, 0.14, 1.12), (0.42, -0.14, 0.93), (0.14, 0.14, 0.74)]
    easel.fill(flag, colour, easel.pen(colour, 0.05))


def button(easel: Easel, visible: bool, pressed: bool) -> None:
    colour = easel.colours.button
    if not visible:
        easel.fill(_square(0.32), None, easel.pen(colour, 0.03, 0.5))
    elif pressed:
        easel.fill(_square(0.24), translucent(colour, 0.45))
    else:
        _box(easel, colour, top=0.1, inset=0.24)


def resizer(easel: Easel, grows: bool) -> None:
    pen = easel.pen(easel.colours.resizer, 0.07)
    easel.fill(_square(0.1), translucent(easel.colours.resizer, 0.2), pen)
    easel.line([(0.3, 0.5, 0), (0.7, 0.5, 0)], pen)
    if grows:
        easel.line([(0.5, 0.3, 0), (0.5, 0.7, 0)], pen)


def exit_pad(easel: Easel) -> None:
    """A chequered pad in a column of light."""
    for x, y in product(range(4), repeat=2):
        tile = np.add(_square(0), (x, y, 0)) / 4
        easel.fill(tile.tolist(), QColor(easel.colours.shadow if (x + y) % 2 else "white"))
    if not easel.projection.from_above:
        light = easel.fading((1, 1, 0), (1, 1, 3.4), translucent(easel.colours.goal, 0.45), (1, -1, 0))
        easel.fill([(0, 1, 0), (1, 1, 0), (1, 0, 0), (1, 0, 3), (0, 1, 3)], light)


def stroke(easel: Easel, reach: Place, colour: str | None, width: float, dashed: bool) -> None:
    """A straight piece of a route."""
    pen = easel.pen(colour or easel.colours.ghost, width)
    pen.setWidthF(max(pen.widthF(), 1 + 5 * width))
    if dashed:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    easel.line(np.outer((0.2, 0.8) if dashed else (0, 1), reach).tolist(), pen)
