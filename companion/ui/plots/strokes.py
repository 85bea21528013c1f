"""Drawing curves and marks, in pixels.

Qt's software renderer is slow with a wide pen on a path, but quick with one on separate segments.
"""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QStaticText

from companion.ui import theme
from companion.ui.model.picture import Ink, Mark
from companion.ui.plots.shapes import LINES, POINTS, RECTANGLES

SMOOTH = QPainter.RenderHint.Antialiasing
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine
RADII = {Ink.PREDICTED: 3.0, Ink.LIVE: 1.0, Ink.GHOST: 1.0, Ink.FORECAST: 0.5}
"""Half of each ink's width."""
DASH, DASH_PERIOD = 4, 9
"""The ghost's, in pixels."""
RIBBON = QPolygonF([QPointF(-4, -6), QPointF(5, -6), QPointF(5, 7), QPointF(0.5, 3), QPointF(-4, 7)])
DOWNWARDS = QPolygonF([QPointF(-5.5, -5), QPointF(5.5, -5), QPointF(0, 6)])
DIAMOND = QPolygonF([QPointF(0, -6), QPointF(5, 0), QPointF(0, 6), QPointF(-5, 0)])
SHAPES = {Mark.PRISM: (DIAMOND, "good"), Mark.DEATH: (DOWNWARDS, "behind"), Mark.BOOKMARK: (RIBBON, "accent")}
SHAPES[Mark.GUESS] = (RIBBON, "warning")
Edge = np.ndarray | float
"""One for each box, or one for all."""
STRIP = 18
"""The height of the row of marks above the lanes."""


def colour_of(ink: Ink) -> QColor:
    colour: QColor = getattr(theme.current(), ink.name.lower())
    return colour


@lru_cache(maxsize=256)
def laid_out(text: str) -> QStaticText:
    static = QStaticText(text[:120])
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static


def draw_line(painter: QPainter, ink: Ink, x: np.ndarray, y: np.ndarray) -> None:
    """NaN in `y` breaks the line."""
    if ink is Ink.GHOST:
        x, y = _dashed(x, y)
    drawn, across, down = ~np.isnan(y), x[1:] - x[:-1], y[1:] - y[:-1]
    if ink is Ink.FORECAST:
        left, top = x[drawn] - 1.5, y[drawn] - 1.5
        draw_boxes(painter, colour_of(ink), left, top, left + 3, top + 3)
    # Points in the middle of a straight stretch add nothing. Beside a NaN the comparison fails, so ends are kept.
    keep = drawn.copy()
    keep[1:-1] &= ~(abs(across[1:] * down[:-1] - across[:-1] * down[1:]) < 1e-9)
    (kept,) = keep.nonzero()
    if not len(kept):
        return
    x, y, joined = x[kept], y[kept], drawn.take(kept + 1, mode="clip")
    joined[-1] = False
    # Each point is joined to the next, or else to itself: a line of no length, which draws a dot.
    ends = np.arange(len(x)) + joined
    cap = Qt.PenCapStyle.RoundCap if painter.testRenderHint(SMOOTH) else Qt.PenCapStyle.SquareCap
    painter.setPen(QPen(colour_of(ink), 2 * RADII[ink], c=cap))
    painter.drawLines(*LINES.of(x, y, x[ends], y[ends]))


def _dashed(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cuts a line up by its length. A pen's own dashes would start afresh at every tick."""
    along = np.append(0, np.nan_to_num(np.hypot(np.diff(x), np.diff(y)), nan=DASH_PERIOD).cumsum())
    starts = np.arange(0, along[-1], DASH_PERIOD)
    cuts = np.sort(np.concatenate((along, starts, starts + DASH, starts + DASH + 1)))
    return np.interp(cuts, along, x), np.where(cuts % DASH_PERIOD <= DASH, np.interp(cuts, along, y), np.nan)


def draw_points(painter: QPainter, colour: QColor, x: np.ndarray, y: np.ndarray, radius: float) -> None:
    drawn = ~np.isnan(y)
    if drawn.any():
        painter.setPen(QPen(colour, 2 * radius, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(*POINTS.of(x[drawn], y[drawn]))


def draw_boxes(painter: QPainter, colour: QColor, left: np.ndarray, top: Edge, right: np.ndarray, bottom: Edge) -> None:
    if len(left):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*RECTANGLES.of(left, top, right - left, bottom - top))


def draw_envelope(painter: QPainter, ink: Ink, x: np.ndarray, y: np.ndarray) -> None:
    """Each bucket as a bar from its lowest to its highest value."""
    right = np.append(x[1:], x[-1]).clip(x + 1, x + 8)  # a bucket that holds a long gap is not drawn across it
    drawn = ~np.isnan(y[0])
    bottom, top = y[:, drawn].round()
    draw_boxes(painter, colour_of(ink), x[drawn], top - RADII[ink], right[drawn], bottom + RADII[ink])


def draw_marks(painter: QPainter, mark: Mark, x: np.ndarray, area: QRectF) -> None:
    """In the strip at the top of the area; those that must not be missed run down through all of it."""
    if x.shape[1] > 100:  # one for each pixel is enough
        x = x[:, np.flatnonzero(np.diff(np.round(x), prepend=-1e9).any(axis=0))]
    (left, right), colours = x, theme.current()
    top, middle, bottom = area.top(), area.top() + STRIP / 2, area.bottom()
    painter.setRenderHint(SMOOTH, mark in SHAPES)
    if mark is Mark.GAP:
        draw_boxes(painter, theme.translucent(colours.faint, 0.3), left, top, np.maximum(right, left + 2), bottom)
    elif mark is Mark.ATTEMPT:
        draw_boxes(painter, colours.faint, left, top, left + 1, bottom)
        draw_boxes(painter, colours.faint, left, top + 1, left + 7, top + 7)
    elif mark is Mark.STEP:
        draw_boxes(painter, colours.faint, left, top + STRIP - 6, left + 1, top + STRIP)
    elif mark is Mark.APART:
        draw_boxes(painter, colours.warning, left, top + STRIP - 4, right + 1, top + STRIP)
    elif mark in SHAPES:
        shape, tone = SHAPES[mark]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(getattr(colours, tone))
        for at in left.tolist():
            painter.drawPolygon(shape.translated(at, middle))
    elif len(left) > 40:  # lines through every lane would hide the curves
        draw_boxes(painter, colours.bad, left, top + 2, left + 1, top + STRIP)
    else:
        draw_boxes(painter, colours.bad, left, top + STRIP, left + 1, bottom)
        painter.setPen(QPen(colours.bad, 2))
        for way in (-4, 4):
            painter.drawLines(*LINES.of(left - 4, middle - way, left + 4, middle + way))
