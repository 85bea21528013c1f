"""Small pictures of the things in a level. Each is painted once for a zoom, then copied wherever it appears."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QGradient, QImage, QLinearGradient, QPainter, QPen, QPolygonF

from companion.ui.level_view.colours import Colours
from companion.ui.level_view.projection import Projection
from companion.ui.level_view.scene import Place
from companion.ui.theme import translucent

MOST_BYTES = 48 * 2**20
"""A rolling cube has hundreds of poses, so a close zoom's pictures are dropped when they come to this."""


class Easel:
    """A painter that takes places in blocks, measured from the thing's own position."""

    def __init__(self, painter: QPainter, projection: Projection, colours: Colours) -> None:
        self.painter, self.projection, self.colours = painter, projection, colours
        self.scale = projection.scale
        self._axes = projection.pixels(np.eye(3)).T.tolist()
        self._polygons: dict[object, QPolygonF] = {}

    def point(self, place: Sequence[float]) -> QPointF:
        (x, y, z), (right, down) = place, self._axes
        return QPointF(x * right[0] + y * right[1] + z * right[2], x * down[0] + y * down[1] + z * down[2])

    def polygon(self, places: Sequence[Sequence[float]]) -> QPolygonF:
        """Kept, because every block is drawn from the same few polygons."""
        key = tuple(map(tuple, places))
        if key not in self._polygons:
            self._polygons[key] = QPolygonF([self.point(place) for place in places])
        return self._polygons[key]

    def fill(self, corners: Sequence[Sequence[float]], brush: QColor | QGradient, outline: QPen | None = None) -> None:
        self.painter.setPen(outline or Qt.PenStyle.NoPen)
        self.painter.setBrush(QBrush(brush))
        self.painter.drawConvexPolygon(self.polygon(corners))

    def line(self, places: Sequence[Sequence[float]], pen: QPen) -> None:
        self.painter.setPen(pen)
        self.painter.drawPolyline(self.polygon(places))

    def pen(self, colour: QColor | str, width: float, least_pixels: float = 1.0) -> QPen:
        """The width is a share of the scale."""
        pixels = max(width * self.scale, least_pixels)
        return QPen(QColor(colour), pixels, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)

    def fading(self, start: Place, end: Place, colour: QColor, along: Place | None = None) -> QGradient:
        """From the colour to nothing. Its bands run `along` a direction in the level, if one is given."""
        first, last = self.point(start), self.point(end)
        if along is not None:
            band = self.point(along)
            last -= band * (QPointF.dotProduct(last - first, band) / QPointF.dotProduct(band, band))
        gradient = QLinearGradient(first, last)
        gradient.setStops([(0, colour), (1, translucent(colour, 0))])
        return gradient


class Look(Protocol):
    """How a thing is drawn. Equal looks share a picture."""

    def box(self) -> tuple[Place, Place]:
        """The lowest and highest corner of all that it draws, but for the width of its lines."""

    def paint(self, easel: Easel) -> None: ...

    def __hash__(self) -> int: ...


class Sprite(NamedTuple):
    image: QImage
    left: int
    top: int
    """Of the image, from the pixel of the thing's position."""


class Sprites:
    def __init__(self, projection: Projection, colours: Colours) -> None:
        self._easel = Easel(QPainter(), projection, colours)
        self._painted: dict[Look, Sprite] = {}
        self._bytes = 0

    def of(self, look: Look) -> Sprite:
        sprite = self._painted.get(look)
        if sprite is None:
            if self._bytes > MOST_BYTES:
                self._painted, self._bytes = {}, 0
            sprite = self._painted[look] = self._paint(look)
            self._bytes += sprite.image.sizeInBytes()
        return sprite

    def _paint(self, look: Look) -> Sprite:
        easel, margin = self._easel, 2 + int(self._easel.scale) // 24
        corners = easel.polygon(list(product(*zip(*look.box(), strict=True))))
        area = corners.boundingRect().toAlignedRect().adjusted(-margin, -margin, margin, margin)
        image = QImage(area.size(), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        easel.painter.begin(image)
        try:
            easel.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            easel.painter.translate(-area.topLeft())
            look.paint(easel)
        finally:
            easel.painter.end()
        return Sprite(image, area.left(), area.top())
