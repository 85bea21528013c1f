"""Drawing curves and marks, in pixels.

Qt's software renderer is slow with a wide pen on a path, but quick with one on separate segments.
"""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QStaticText

from companion.ui.model.picture import Ink, Mark
from companion.ui.plots.shapes import LINES, POINTS, RECTANGLES
from companion.ui.theme import Theme

TONES = {Ink.PREDICTED: "predicted", Ink.LIVE: "live", Ink.GHOST: "ghost", Ink.FORECAST: "forecast"}
"""Each ink's colour, by its name in the theme."""
RADII = {Ink.PREDICTED: 3.0, Ink.LIVE: 1.0, Ink.GHOST: 1.0, Ink.FORECAST: 0.5}
"""Half of each ink's width."""
DASHES = {Ink.GHOST: [5, 3], Ink.FORECAST: [1, 2]}
RIBBON = QPolygonF([QPointF(-4, -6), QPointF(5, -6), QPointF(5, 7), QPointF(0.5, 3), QPointF(-4, 7)])
DOWNWARDS = QPolygonF([QPointF(-5.5, -5), QPointF(5.5, -5), QPointF(0, 6)])
DIAMOND = QPolygonF([QPointF(0, -6), QPointF(5, 0), QPointF(0, 6), QPointF(-5, 0)])
SHAPES = {Mark.PRISM: (DIAMOND, "good"), Mark.DEATH: (DOWNWARDS, "behind"), Mark.BOOKMARK: (RIBBON, "accent")}
SHAPES[Mark.GUESS] = (RIBBON, "warning")
Edge = np.ndarray | float
"""One for each box, or one for all."""
STRIP = 18
"""The height of the row of marks above the lanes."""


def colour_of(ink: Ink, theme: Theme) -> QColor:
    colour: QColor = getattr(theme, TONES[ink])
    return colour


def thin_pen(colour: QColor) -> QPen:
    return QPen(colour, 0)


@lru_cache(maxsize=256)
def laid_out(text: str) -> QStaticText:
    static = QStaticText(text[:120])
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static


def draw_line(painter: QPainter, ink: Ink, x: np.ndarray, y: np.ndarray, theme: Theme) -> None:
    """NaN in `y` breaks the line."""
    colour, drawn = colour_of(ink, theme), ~np.isnan(y)
    if ink is Ink.FORECAST:
        left, top = x[drawn] - 1.5, y[drawn] - 1.5
        draw_boxes(painter, colour, left, top, left + 3, top + 3)
    # Points in the middle of a straight stretch add nothing. Beside a NaN the comparison fails, so ends are kept.
    keep, across, down = drawn.copy(), x[1:] - x[:-1], y[1:] - y[:-1]
    keep[1:-1] &= ~(abs(across[1:] * down[:-1] - across[:-1] * down[1:]) < 1e-9)
    (kept,) = keep.nonzero()
    if not len(kept):
        return
    x, y, joined = x[kept], y[kept], drawn.take(kept + 1, mode="clip")
    joined[-1] = False
    if ink in DASHES:
        _draw_dashes(painter, ink, colour, pg.arrayToQPath(x, y, joined, finiteCheck=False))
        return
    # Each point is joined to the next, or else to itself: a line of no length, which draws a dot.
    ends = np.arange(len(x)) + joined
    smooth = painter.testRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 2 * RADII[ink], c=Qt.PenCapStyle.RoundCap if smooth else Qt.PenCapStyle.SquareCap))
    painter.drawLines(*LINES.of(x, y, x[ends], y[ends]))


def draw_points(painter: QPainter, colour: QColor, x: np.ndarray, y: np.ndarray, radius: float) -> None:
    drawn = ~np.isnan(y)
    if drawn.any():
        painter.setPen(QPen(colour, 2 * radius, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(*POINTS.of(x[drawn], y[drawn]))


def as_steps(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value is held for the width of its tick."""
    return np.column_stack((x - 0.5, x + 0.5)).ravel(), y.repeat(2)


def _draw_dashes(painter: QPainter, ink: Ink, colour: QColor, path: QPainterPath) -> None:
    """A dashed line must be one path, or its dashes would start afresh at every tick.

    A wide pen on a path is slow, so a moving picture has several thin lines side by side instead.
    """
    if painter.testRenderHint(QPainter.RenderHint.Antialiasing):
        wide = QPen(colour, 1.6 * RADII[ink], c=Qt.PenCapStyle.FlatCap)
        wide.setDashPattern([length / wide.widthF() for length in DASHES[ink]])
        painter.strokePath(path, wide)
        return
    pen, scale = thin_pen(colour), painter.device().devicePixelRatioF()
    pen.setDashPattern(DASHES[ink])
    painter.strokePath(path, pen)
    for shift in range(1, round(2 * RADII[ink] * scale)):
        painter.strokePath(path.translated(shift / scale, 0), pen)
        painter.strokePath(path.translated(0, shift / scale), pen)


def draw_boxes(painter: QPainter, colour: QColor, left: np.ndarray, top: Edge, right: np.ndarray, bottom: Edge) -> None:
    if len(left):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*RECTANGLES.of(left, top, right - left, bottom - top))


def draw_envelope(painter: QPainter, ink: Ink, x: np.ndarray, y: np.ndarray, theme: Theme) -> None:
    """Each bucket as a bar from its lowest to its highest value. Equal neighbours become one bar."""
    if not len(x):
        return
    right = np.append(x[1:], x[-1] + 1)
    right = np.minimum(right, x + 8)  # a bucket that holds a long gap is not drawn across it
    bottom, top = np.round(y)
    differs = np.concatenate(([True], (top[1:] != top[:-1]) | (bottom[1:] != bottom[:-1]) | (right[:-1] < x[1:])))
    firsts = np.flatnonzero(differs)
    lasts = np.append(firsts[1:], len(x)) - 1
    drawn = ~np.isnan(top[firsts])
    firsts, lasts, reach = firsts[drawn], lasts[drawn], RADII[ink]
    edges = (x[firsts], top[firsts] - reach, np.maximum(right[lasts], x[firsts] + 1), bottom[firsts] + reach)
    draw_boxes(painter, colour_of(ink, theme), *edges)


def draw_marks(painter: QPainter, mark: Mark, x: np.ndarray, area: QRectF, theme: Theme) -> None:
    """In the strip at the top of the area; those that must not be missed run down through all of it."""
    if x.shape[1] > 100:  # one for each pixel is enough
        x = x[:, np.flatnonzero(np.diff(np.round(x), prepend=-1e9).any(axis=0))]
    left, right = x
    top, middle, bottom = area.top(), area.top() + STRIP / 2, area.bottom()
    if mark is Mark.GAP:
        draw_boxes(painter, theme.guide, left, top, np.maximum(right, left + 2), bottom)
    elif mark is Mark.ATTEMPT:
        draw_boxes(painter, theme.faint, left, top, left + 1, bottom)
        draw_boxes(painter, theme.faint, left, top + 1, left + 7, top + 7)
    elif mark is Mark.STEP:
        draw_boxes(painter, theme.faint, left, top + STRIP - 6, left + 1, top + STRIP)
    elif mark in SHAPES:
        shape, tone = SHAPES[mark]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(getattr(theme, tone))
        for at in left.tolist():
            painter.drawPolygon(shape.translated(at, middle))
    else:
        crowded = len(left) > 40  # lines through every lane would then hide the curves
        draw_boxes(
            painter, theme.bad, left, top + 2 if crowded else top + STRIP, left + 1, top + STRIP if crowded else bottom
        )
        painter.setPen(QPen(theme.bad, 2))
        for at in () if crowded else left.tolist():
            painter.drawLines([QLineF(at - 4, middle - 4 * way, at + 4, middle + 4 * way) for way in (-1, 1)])
