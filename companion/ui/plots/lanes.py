"""A picture laid out on a surface of some size, and the drawing of all that slides by with the ticks."""

from functools import lru_cache
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QRegion

from companion.ui import theme
from companion.ui.model.axis import Label
from companion.ui.model.picture import Bands, Ink, Key, Picture
from companion.ui.plots import strokes
from companion.ui.plots.scales import Scale, heights, scales
from companion.ui.plots.strokes import SMOOTH, STRIP, laid_out

POINTS_FROM = 8
"""Each tick gets a dot once ticks are this many pixels apart."""
CURSOR_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)
# In pixels: the width of a key's sample, the room for the scroll bar, and the least distance between the axis's labels.
SAMPLE, SCROLL_BAR, LABEL_SPACING = 24, 10, 90
Place = TypeVar("Place", float, np.ndarray)


@lru_cache(maxsize=8)
def _frame(keys: tuple[Key, ...], width: int, height: int) -> tuple[QRect, list[QPointF], int]:
    """The lanes' area, where each key goes above it, and the height of a line of text."""
    plain, small = QFontMetrics(theme.font()), QFontMetrics(theme.font(theme.SMALL))
    corners, x, y = list[QPointF](), theme.GAP, 2
    for key, text in keys:
        length = small.horizontalAdvance(text) + (SAMPLE if key else 0)
        if corners and x + length > width:
            x, y = theme.GAP, y + STRIP
        corners.append(QPointF(x, y))
        x += length + theme.MARGIN
    margins = plain.horizontalAdvance("-0000000") + 6, y + STRIP + 4, -SCROLL_BAR - 1, -plain.height() - 9
    return QRect(0, 0, width, height).adjusted(*margins), corners, plain.height()


class Lanes:
    def __init__(self, picture: Picture, size: QSize, scrolled: int = 0) -> None:
        self.picture = picture
        self.area, self.key_corners, line_height = _frame(picture.keys, size.width(), size.height())
        self.left, self.width = self.area.left(), self.area.width()
        self.top, self.bottom = self.area.top() + STRIP, self.area.bottom() + 1
        """Of the lanes themselves, below the row of marks."""
        each = heights(picture.lanes, self.bottom - self.top, line_height)
        self.overflow = max(round(sum(each) - (self.bottom - self.top)), 0)
        """How many pixels of lanes do not fit."""
        self.scales = scales(picture.lanes, each, self.top - min(scrolled, self.overflow), line_height)
        self.in_sight = [
            (lane, scale)
            for lane, scale in zip(picture.lanes, self.scales, strict=True)
            if scale.bottom > self.top and scale.top < self.bottom
        ]

    def pixel(self, place: Place) -> Place:
        pixel: Place = (place - self.picture.left) * (self.width / self.picture.width) + self.left
        return pixel

    def pixels(self, places: np.ndarray) -> np.ndarray:
        """Far places are brought nearer, since Qt is slow with them."""
        return np.asarray(np.minimum(np.maximum(self.pixel(places), -8 * self.width), 9 * self.width))

    def place_at(self, x: float) -> float:
        return self.picture.left + (x - self.left) / self.width * self.picture.width

    def labels(self) -> list[Label]:
        left, width = self.picture[:2]
        return self.picture.axis.labels(left, left + width, width * LABEL_SPACING / self.width)

    def paint(self, painter: QPainter, *, smooth: bool) -> None:
        """Over the backdrop."""
        colours, picture, area = theme.current(), self.picture, QRectF(self.area)
        painter.setPen(colours.faint)
        for place, text in self.labels():
            x, half = self.pixel(place), laid_out(text).size().width() / 2
            if half < x - self.left < self.width - half:
                painter.drawLine(QLineF(x, self.bottom, x, self.bottom + 4))
                painter.drawStaticText(QPointF(x - half, self.bottom + 5), laid_out(text))
        painter.setClipRect(self.area.adjusted(0, STRIP, 0, 0))
        for lane, scale in self.in_sight:
            if lane.bands:
                self._draw_bands(painter, lane.bands, scale)
        painter.setRenderHint(SMOOTH, smooth)
        for ink in Ink:
            self._draw_curves(painter, ink)
        painter.setClipRegion(self._clear_of_titles())
        for mark, places in picture.marks.items():
            if places.size:
                strokes.draw_marks(painter, mark, self.pixels(places), area)
        painter.setRenderHint(SMOOTH, False)
        if picture.opened:
            start, end = self.pixels(np.array(picture.opened)).clip(0, area.right()).tolist()
            for outside in (QRectF(0, 0, start, self.bottom), QRectF(end, 0, area.right(), self.bottom)):
                painter.fillRect(outside, theme.translucent(colours.background, 0.55))
        self._draw_notes(painter)
        for place, style in zip(picture.cursors, CURSOR_STYLES, strict=False):
            self.draw_upright(painter, place, QPen(colours.text, 0, style))

    def draw_upright(self, painter: QPainter, place: float, pen: QPen) -> None:
        x = self.pixel(place)
        painter.setPen(pen)
        painter.drawLine(QLineF(x, 0, x, self.bottom))

    def _clear_of_titles(self) -> QRegion:
        region = QRegion(self.area)
        for lane, scale in self.in_sight:
            if not lane.bands and scale.top >= self.top:
                width = laid_out(lane.title).size().width() * 1.2 + theme.GAP  # it is drawn bold, and indented
                region -= QRegion(self.left, int(scale.top), int(width), STRIP)
        return region

    def _draw_bands(self, painter: QPainter, bands: Bands, scale: Scale) -> None:
        """A bar for each stretch, with its word where there is room."""
        colours, top, height = theme.current(), int(scale.top) + 2, int(scale.bottom - scale.top) - 4
        painter.setPen(colours.faint if bands.excuse else colours.text)
        if bands.excuse:
            painter.drawStaticText(self.left + 6, top + 1, laid_out(bands.excuse))
        edges = self.pixels(np.array((bands.left, bands.right))).round().astype(int).tolist()
        for left, end, kind in zip(*edges, bands.kinds.tolist(), strict=True):
            start = max(left, self.left)
            length = end - start - 1 if end - start > 3 else max(end - start, 1)
            word, tones = bands.looks[kind]
            for number, tone in enumerate(tones):
                upper = height * number // len(tones)
                painter.fillRect(start, top + upper, length, height - upper, _softened(tone, colours is theme.DARK))
            if length > 12 and (spare := length - laid_out(word).size().width()) >= 4:
                painter.drawStaticText(start + int(min(spare / 2, 6)), top + 1, laid_out(word))

    def _draw_curves(self, painter: QPainter, ink: Ink) -> None:
        """The lines of all lanes are drawn as one, with a break after each: a call costs more than its points do."""
        dotted = ink is Ink.LIVE and self.width >= POINTS_FROM * self.picture.width
        xs, ys = [], []
        for lane, scale in self.in_sight:
            for curve in lane.curves:
                if curve.ink is not ink or not len(curve.x):
                    continue
                x, y = curve.x, scale.pixels(curve.y)
                if curve.thinned:
                    strokes.draw_envelope(painter, ink, self.pixels(x), y)
                    continue
                if dotted:
                    strokes.draw_points(painter, theme.current().live, self.pixels(x), y, 2.75)
                if lane.stepped:  # each value is held for the width of its tick
                    x, y = np.column_stack((x - 0.5, x + 0.5)).ravel(), y.repeat(2)
                xs += [x, x[-1:]]
                ys += [y, _BREAK]
        if xs:
            strokes.draw_line(painter, ink, self.pixels(np.concatenate(xs)), np.concatenate(ys))

    def _draw_notes(self, painter: QPainter) -> None:
        """Each bookmark's words, as far as the next bookmark."""
        right = self.left + self.width
        for place, note in reversed(self.picture.notes):
            left, metrics = int(self.pixel(place)), painter.fontMetrics()
            if note and right - left > 36:
                text = metrics.elidedText(note, Qt.TextElideMode.ElideRight, min(right - left - 20, 260))
                box = QRect(left + 7, self.area.top(), metrics.horizontalAdvance(text) + 6, STRIP)
                painter.fillRect(box, theme.current().background)
                painter.setPen(theme.current().accent)
                painter.drawText(box, strokes.CENTRED, text)
            right = left


_BREAK = np.array([np.nan])


@lru_cache
def _softened(tone: str, dark: bool) -> QColor:
    """A band is more of the background's colour than of its own, so that text can be read on it."""
    colours = theme.DARK if dark else theme.LIGHT
    return theme.mixed(colours.background, getattr(colours, tone), 0.42)
