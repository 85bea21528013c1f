"""The item that draws a picture's lanes.

All lanes share one pyqtgraph view: five linked views with an axis each cost several times as much a frame.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QStaticText

from companion.ui import theme
from companion.ui.model.picture import Ink, Lane, Mark, Picture
from companion.ui.plots.strokes import STRIP, draw_envelope, draw_line, draw_marks, thin_pen

BEHIND_CURVES = (Mark.GAP, Mark.ATTEMPT)
FOOT = 7


class Scale(NamedTuple):
    """A lane's place in pixels from the top, and the values at its two ends."""

    top: float
    bottom: float
    head: float
    low: float
    high: float

    def pixels(self, values: np.ndarray | float) -> np.ndarray:
        room = self.bottom - FOOT - self.top - self.head
        return np.asarray(self.bottom - FOOT - (values - self.low) * (room / (self.high - self.low)))

    def ticks(self) -> list[float]:
        """Round values, no closer than a line of text."""
        most = max((self.bottom - self.top - self.head) / (2.4 * self.head), 1.0)
        rough = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        step = max(step, 1.0) if self.low.is_integer() and self.high.is_integer() else step
        found = [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        return found if len(found) > 1 else [self.low, self.high]


def value_range(lane: Lane) -> tuple[float, float]:
    values = np.concatenate([lane.least_range or (), *(curve.y.ravel() for curve in lane.curves)])
    low, high = float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))
    if not math.isfinite(high - low):
        return 0.0, 1.0
    if high - low <= 1e-9 * max(abs(high), 1e-20):
        margin = max(1.0, 1e-6 * abs(high))
        return low - margin, high + margin
    if lane.least_range:  # grown in jumps, so that the scale does not change with every tick
        least_low, least_high = lane.least_range
        jump = (least_high - least_low) / 2
        if jump > 0:
            low = least_low - jump / 4 * math.ceil((least_low - low) / (jump / 4))
            high = least_high + jump * math.ceil((high - least_high) / jump)
    return low, high


@lru_cache(maxsize=128)
def _laid_out(text: str) -> QStaticText:
    static = QStaticText(text[:120])
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static


class Lanes(pg.GraphicsWidget):
    """Fills its parent view, and works in that view's pixels."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view)
        self.picture = Picture(0, 1, (), {})
        self.scales: list[Scale] = []
        self._bold = QFont(self.font())
        self._bold.setBold(True)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def show_picture(self, picture: Picture, line_height: float) -> None:
        self.picture = picture
        self.resize(self.parentItem().size())
        height = (self.size().height() - STRIP) / max(len(picture.lanes), 1)
        head = min(line_height + 4, height / 2)
        self.scales = [
            Scale(STRIP + n * height, STRIP + (n + 1) * height, head, *value_range(lane))
            for n, lane in enumerate(picture.lanes)
        ]
        self.update()

    def pixels(self, x: np.ndarray) -> np.ndarray:
        width = self.size().width()
        pixels = (x - self.picture.left) * (width / self.picture.width)
        return np.asarray(np.minimum(np.maximum(pixels, -8 * width), 9 * width))

    def paint(self, painter: QPainter, *_: object) -> None:
        colours, picture, area = theme.current(), self.picture, self.rect()
        for scale in self.scales[::2]:
            painter.fillRect(QRectF(0, scale.top, area.width(), scale.bottom - scale.top), colours.stripe)
        self._draw_marks(painter, behind=True)
        painter.setPen(thin_pen(colours.guide))
        for lane, scale in zip(picture.lanes, self.scales, strict=True):
            for value, _name in lane.guides:
                y = float(scale.pixels(value))
                painter.drawLine(QLineF(0, y, area.width(), y))
        for ink in Ink:
            self._draw_curves(painter, ink)
        self._draw_marks(painter, behind=False)
        for place, style in zip(picture.cursors, (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine), strict=False):
            x = float(self.pixels(np.array(place)))
            painter.setPen(QPen(colours.text, 0, style))
            painter.drawLine(QLineF(x, 0, x, area.height()))
        self._draw_words(painter)

    def _draw_curves(self, painter: QPainter, ink: Ink) -> None:
        colours, xs, ys, gap = theme.current(), [], [], np.array([np.nan])
        for lane, scale in zip(self.picture.lanes, self.scales, strict=True):
            for curve in lane.curves:
                if curve.ink is ink and curve.thinned:
                    draw_envelope(painter, ink, self.pixels(curve.x), scale.pixels(curve.y), colours)
                elif curve.ink is ink and len(curve.x):
                    xs += [curve.x, curve.x[-1:]]
                    ys += [scale.pixels(curve.y), gap]
        if xs:
            draw_line(painter, ink, self.pixels(np.concatenate(xs)), np.concatenate(ys), colours)

    def _draw_marks(self, painter: QPainter, *, behind: bool) -> None:
        for mark in Mark:
            places = self.picture.marks.get(mark)
            if places is not None and places.size and (mark in BEHIND_CURVES) == behind:
                draw_marks(painter, mark, self.pixels(places), self.rect(), theme.current())

    def _draw_words(self, painter: QPainter) -> None:
        """On each lane's top line, where they hide no data."""
        colours, lanes = theme.current(), list(zip(self.picture.lanes, self.scales, strict=True))
        painter.setFont(self._bold)
        painter.setPen(colours.text)
        for lane, scale in lanes:
            painter.drawStaticText(QPointF(6, scale.top + 1), _laid_out(lane.title))
        painter.setFont(self.font())
        painter.setPen(colours.faint)
        for lane, scale in lanes:
            caption = _laid_out(", ".join(words.format(value) for value, words in lane.guides))
            left = _laid_out(lane.title).size().width() + 18
            if lane.guides and left + caption.size().width() < self.size().width():
                painter.drawStaticText(QPointF(left, scale.top + 1), caption)
