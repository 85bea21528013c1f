"""The looks of what lies or stands on a floor. Each is drawn in the block that a cube fills when it is on it."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPolygonF, QRadialGradient

from companion.ui.level_view.scene import Place
from companion.ui.level_view.solids import paint_box, square
from companion.ui.level_view.sprites import Easel
from companion.ui.theme import mixed, translucent


@dataclass(frozen=True)
class Prism:
    collected: bool

    def box(self) -> tuple[Place, Place]:
        return (-0.3, -0.3, -0.3), (1.3, 1.3, 1.3)

    def paint(self, easel: Easel) -> None:
        colour, painter = QColor(easel.colours.prism), easel.painter
        centre, radius = easel.point((0.5, 0.5, 0.55)), max(0.46 * easel.scale, 3.5)
        top, right, bottom, left = (
            centre + QPointF(x, y) * radius for x, y in ((0, -1), (0.72, 0), (0, 1), (-0.72, 0))
        )
        if self.collected:
            painter.setPen(easel.pen(translucent(colour, 0.7), 0.035))
            painter.drawConvexPolygon(QPolygonF([top, right, bottom, left]))
            return
        easel.fill(square(0.34, 0), translucent(easel.colours.shadow, 0.25))
        glow = QRadialGradient(centre, 1.9 * radius)
        glow.setStops([(0, translucent(colour, 0.4)), (1, translucent(colour, 0))])
        painter.setBrush(glow)
        painter.drawEllipse(centre, 1.9 * radius, 1.9 * radius)
        front = centre + QPointF(0.12, 0.16) * radius
        for corners, facet in (
            ((top, right, bottom, left), colour),
            ((top, left, front), mixed(colour, "white", 0.6)),
            ((bottom, right, front), mixed(colour, easel.colours.shadow, 0.45)),
            ((bottom, left, front), mixed(colour, easel.colours.shadow, 0.2)),
        ):
            painter.setBrush(facet)
            painter.drawConvexPolygon(QPolygonF(corners))


@dataclass(frozen=True)
class Flag:
    """A checkpoint."""

    def box(self) -> tuple[Place, Place]:
        return (0, -0.5, 0), (1, 1, 1.3)

    def paint(self, easel: Easel) -> None:
        colour = QColor(easel.colours.goal)
        easel.fill(square(0.14, 0), translucent(colour, 0.12), easel.pen(translucent(colour, 0.6), 0.035))
        if easel.projection.from_above:
            easel.line([(0.35, 0.75, 0), (0.35, 0.25, 0)], easel.pen(colour, 0.08))
            easel.fill([(0.35, 0.22, 0), (0.75, 0.38, 0), (0.35, 0.54, 0)], colour)
        else:
            easel.line([(0.14, 0.14, 0), (0.14, 0.14, 1.1)], easel.pen(colour, 0.05))
            easel.fill([(0.14, 0.14, 1.14), (0.44, -0.16, 0.93), (0.14, 0.14, 0.72)], colour)


@dataclass(frozen=True)
class Button:
    visible: bool
    pressed: bool

    def box(self) -> tuple[Place, Place]:
        return (0, 0, 0), (1, 1, 0.2)

    def paint(self, easel: Easel) -> None:
        colour = QColor(easel.colours.button)
        if self.visible and self.pressed:
            easel.fill(square(0.24, 0), translucent(colour, 0.45))
        elif self.visible:
            paint_box(easel, colour, 0.24, 0, 0.1)
        else:
            easel.fill(square(0.32, 0), translucent(colour, 0), easel.pen(translucent(colour, 0.5), 0.03))


@dataclass(frozen=True)
class Resizer:
    grows: bool

    def box(self) -> tuple[Place, Place]:
        return (0, 0, 0), (1, 1, 0)

    def paint(self, easel: Easel) -> None:
        colour = QColor(easel.colours.resizer)
        pen = easel.pen(colour, 0.07)
        easel.fill(square(0.1, 0), translucent(colour, 0.2), pen)
        easel.line([(0.3, 0.5, 0), (0.7, 0.5, 0)], pen)
        if self.grows:
            easel.line([(0.5, 0.3, 0), (0.5, 0.7, 0)], pen)


@dataclass(frozen=True)
class Exit:
    """A chequered pad in a column of light."""

    def box(self) -> tuple[Place, Place]:
        return (0, 0, 0), (1, 1, 3)

    def paint(self, easel: Easel) -> None:
        easel.fill(square(0, 0), QColor("white"))
        for x, y in ((x / 4, y / 4) for x in range(4) for y in range(4) if (x + y) % 2):
            tile = [(x, y, 0), (x + 0.25, y, 0), (x + 0.25, y + 0.25, 0), (x, y + 0.25, 0)]
            easel.fill(tile, QColor(easel.colours.shadow))
        if not easel.projection.from_above:
            light = easel.fading((1, 1, 0), (1, 1, 3.4), translucent(easel.colours.goal, 0.45))
            easel.fill([(0, 1, 0), (1, 1, 0), (1, 0, 0), (1, 0, 3), (0, 1, 3)], light)


@dataclass(frozen=True)
class Stroke:
    """A straight piece of a route."""

    reach: Place
    colour: str | None
    width: float
    dashed: bool

    def box(self) -> tuple[Place, Place]:
        x, y, z = self.reach
        room = self.width / 2
        return (min(x, 0) - room, min(y, 0) - room, min(z, 0)), (max(x, 0) + room, max(y, 0) + room, max(z, 0))

    def paint(self, easel: Easel) -> None:
        pen = easel.pen(self.colour or easel.colours.ghost, self.width, least_pixels=1 + 5 * self.width)
        if self.dashed:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            easel.line([[share * length for length in self.reach] for share in (0.2, 0.8)], pen)
        else:
            easel.line([(0, 0, 0), self.reach], pen)
