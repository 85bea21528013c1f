"""Drawing curves and marks, in pixels.

Qt's software renderer is quick only with opaque pens one pixel wide, so a thick line is drawn as several
thin ones side by side.
"""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from companion.ui.model.picture import Ink, Mark
from companion.ui.theme import Theme

RADII = {Ink.PREDICTED: 3.0, Ink.LIVE: 1.0, Ink.GHOST: 1.0, Ink.FORECAST: 0.5}
DASHES = {Ink.GHOST: [5, 3], Ink.FORECAST: [1, 2]}
DIAMOND = QPolygonF([QPointF(0, -6), QPointF(5, 0), QPointF(0, 6), QPointF(-5, 0)])
Edge = np.ndarray | float
STRIP = 18
"""The height of the row of marks above the lanes."""


def colour_of(ink: Ink, theme: Theme) -> QColor:
    return {Ink.LIVE: theme.live, Ink.PREDICTED: theme.predicted, Ink.GHOST: theme.ghost}.get(ink, theme.forecast)


def thin_pen(colour: QColor) -> QPen:
    return QPen(colour, 0)


def polygon(x: np.ndarray, y: np.ndarray) -> QPolygonF:
    points: QPolygonF = pg.functions.create_qpolygonf(len(x))
    if len(x):
        memory = pg.functions.ndarray_from_qpolygonf(points)
        memory[:, 0], memory[:, 1] = x, y
    return points


@cache
def _nudges(radius: float, scale: float) -> list[QPointF]:
    """Shifts across and down, so that lines of every slope get their width."""
    across = max(round(2 * radius * scale), 1)
    steps = np.arange(across) - (across - 1) // 2
    shifts = {(step, 0) for step in steps} | {(0, step) for step in steps}
    return [QPointF(x / scale, y / scale) for x, y in sorted(shifts)]


def draw_line(painter: QPainter, ink: Ink, x: np.ndarray, y: np.ndarray, theme: Theme) -> None:
    """NaN in `y` breaks the line."""
    colour, drawn = colour_of(ink, theme), ~np.isnan(y)
    if ink is Ink.FORECAST:
        painter.setPen(QPen(colour, 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.SquareCap))
        painter.drawPoints(polygon(x[drawn], y[drawn]))
    joined = drawn[1:] & drawn[:-1]
    alone = drawn & ~np.append(joined, False) & ~np.append(False, joined)
    # Points in the middle of a level stretch add nothing.
    level = np.concatenate(([False], (y[1:-1] == y[:-2]) & (y[1:-1] == y[2:]), [False]))[: len(y)]
    keep = ~level
    path = pg.arrayToQPath(x[keep], np.where(drawn, y, 0)[keep], np.append(joined, False)[keep], finiteCheck=False)
    for spot in np.flatnonzero(alone)[:500]:
        path.addRect(x[spot] - 0.5, y[spot] - 0.5, 1, 1)
    pen = thin_pen(colour)
    if ink in DASHES:
        pen.setDashPattern(DASHES[ink])
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for nudge in _nudges(RADII[ink], painter.device().devicePixelRatioF()):
        painter.translate(nudge)
        painter.drawPath(path)
        painter.translate(-nudge)


def draw_boxes(painter: QPainter, colour: QColor, left: np.ndarray, top: Edge, right: np.ndarray, bottom: Edge) -> None:
    boxes = pg.Qt.internals.PrimitiveArray(QRectF, 4)
    boxes.resize(len(left))
    if len(left):
        memory = boxes.ndarray()
        memory[:, 0], memory[:, 1], memory[:, 2], memory[:, 3] = left, top, right - left, bottom - top
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*boxes.drawargs())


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
    elif mark is Mark.CLIMB:
        draw_boxes(painter, theme.faint, left, middle - 5, np.maximum(right, left + 1), middle - 1)
    elif mark is Mark.PRISM:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.good)
        for at in left.tolist():
            painter.drawConvexPolygon(DIAMOND.translated(at, middle))
    else:
        crowded = len(left) > 40  # lines through every lane would then hide the curves
        draw_boxes(
            painter, theme.bad, left, top + 2 if crowded else top + STRIP, left + 1, top + STRIP if crowded else bottom
        )
        painter.setPen(QPen(theme.bad, 2))
        for at in () if crowded else left.tolist():
            painter.drawLines([QLineF(at - 4, middle - 4 * way, at + 4, middle + 4 * way) for way in (-1, 1)])
