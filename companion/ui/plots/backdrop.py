"""What stands still while ticks slide by: the legend, and each lane's stripe, title, guides and figures."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from companion.ui import theme
from companion.ui.model.picture import Ink, Mark
from companion.ui.plots.lanes import SAMPLE, Lanes
from companion.ui.plots.strokes import SMOOTH, STRIP, draw_line, draw_marks
from companion.ui.widgets import LEFT, RIGHT

INDENT = 6


def draw_backdrop(painter: QPainter, lanes: Lanes) -> None:
    """The painter is left with the plain font."""
    colours, left, right = theme.current(), lanes.left, lanes.left + lanes.width

    def write_at_the_left(text: str, y: float) -> None:
        painter.drawText(QRectF(0, y - STRIP / 2, left - INDENT, STRIP), RIGHT, text)

    _draw_legend(painter, lanes)
    painter.setFont(theme.font())
    painter.setPen(colours.faint)
    write_at_the_left(lanes.picture.axis.unit, lanes.bottom + 12)
    painter.fillRect(left, lanes.bottom, lanes.width, 1, colours.guide)
    painter.setClipRect(0, lanes.top, right, lanes.bottom - lanes.top)
    for lane, scale in lanes.in_sight:
        if lane.bands:
            write_at_the_left(lane.title, (scale.top + scale.bottom) / 2)
    for number, (lane, scale) in enumerate(each for each in lanes.in_sight if not each[0].bands):
        if number % 2 == 0:
            painter.fillRect(QRectF(left, scale.top, lanes.width, scale.bottom - scale.top), colours.stripe)
        painter.setPen(colours.guide)
        for value, _ in lane.guides:
            y = float(scale.pixels(value))
            painter.drawLine(QLineF(left, y, right, y))
        line = QRectF(left + INDENT, scale.top, lanes.width - INDENT, STRIP)
        painter.setFont(theme.font(bold=True))
        painter.setPen(colours.text)
        painter.drawText(line, LEFT, lane.title)
        line.adjust(painter.fontMetrics().horizontalAdvance(lane.title) + theme.MARGIN, 0, 0, 0)
        painter.setFont(theme.font())
        painter.setPen(colours.faint)
        caption = ", ".join(words.format(value) for value, words in lane.guides)
        if painter.fontMetrics().horizontalAdvance(caption) < line.width():
            painter.drawText(line, LEFT, caption)
        for value in scale.ticks():
            text = f"{value:.7g}" if abs(value) < 1e7 else f"{value:.2g}"
            write_at_the_left(text.replace("-", "−"), float(scale.pixels(value)))
    painter.setClipping(False)


def _draw_legend(painter: QPainter, lanes: Lanes) -> None:
    painter.setFont(theme.font(theme.SMALL))
    for (key, text), corner in zip(lanes.picture.keys, lanes.key_corners, strict=True):
        x, y = corner.x(), corner.y()
        if isinstance(key, Ink):
            painter.setRenderHint(SMOOTH)
            draw_line(painter, key, x + np.linspace(2, SAMPLE - 7, 4), np.full(4, y + STRIP / 2))
        elif key:
            ends = x + np.array([[6], [16]] if key in (Mark.GAP, Mark.APART) else [[12], [12]])
            draw_marks(painter, key, ends, QRectF(x, y - 6 if key in (Mark.STEP, Mark.APART) else y, SAMPLE, STRIP))
        painter.setPen(theme.current().faint if key else theme.current().warning)
        painter.drawText(QRectF(x + SAMPLE if key else x, y, lanes.width, STRIP), LEFT, text)
    painter.setRenderHint(SMOOTH, False)
