"""Small pictures of the things in a level. Each is painted once for a zoom, then copied wherever it appears."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QGradient, QImage, QLinearGradient, QPainter, QPen, QPicture, QPolygonF

from companion.ui.level_view.camera import Projection
from companion.ui.level_view.colours import Colours
from companion.ui.level_view.scene import Place
from companion.ui.theme import translucent

Look = tuple[Any, ...]
"""A function of `looks.py`, and what it takes after the easel. Equal looks share a picture."""
Places = Sequence[Sequence[float]]


class Sprite(NamedTuple):
    image: QImage
    left: int
    top: int
    """Of the image, from the pixel of the thing's position."""


class Easel:
    """A painter that takes places in blocks, measured from the thing's own position."""

    def __init__(self, projection: Projection, colours: Colours) -> None:
        self.painter, self.projection, self.colours = QPainter(), projection, colours
        self._axes = projection.axes.T.tolist()

    def sprite(self, look: Look) -> Sprite:
        """The strokes are recorded first, to learn how large an image they need."""
        paint, *details = look
        self.painter.begin(strokes := QPicture())
        with self.painter:
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint(self, *details)
        area = strokes.boundingRect().adjusted(-1, -1, 1, 1)
        image = QImage(area.size(), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.drawPicture(-area.topLeft(), strokes)
        return Sprite(image, area.left(), area.top())

    def point(self, place: Sequence[float]) -> QPointF:
        (x, y, z), (right, down) = place, self._axes
        return QPointF(x * right[0] + y * right[1] + z * right[2], x * down[0] + y * down[1] + z * down[2])

    def fill(self, corners: Places, brush: QColor | QGradient | None, outline: QPen | None = None) -> None:
        self.painter.setPen(outline or Qt.PenStyle.NoPen)
        self.painter.setBrush(QBrush(brush) if brush else Qt.BrushStyle.NoBrush)
        self.painter.drawPolygon(QPolygonF(list(map(self.point, corners))))

    def line(self, places: Places, pen: QPen) -> None:
        self.painter.setPen(pen)
        self.painter.drawPolyline(QPolygonF(list(map(self.point, places))))

    def pen(self, colour: QColor | str, width: float, opacity: float = 1.0) -> QPen:
        """The width is a share of the scale."""
        pixels = max(width * self.projection.scale, 1)
        return QPen(translucent(colour, opacity), pixels, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)

    def fading(self, start: Place, end: Place, colour: QColor, along: Place) -> QGradient:
        """From the colour to nothing. Its bands run `along` a direction in the level."""
        first, last, band = map(self.point, (start, end, along))
        last -= band * (QPointF.dotProduct(last - first, band) / QPointF.dotProduct(band, band))
        gradient = QLinearGradient(first, last)
        gradient.setStops([(0, colour), (1, translucent(colour, 0))])
        return gradient
