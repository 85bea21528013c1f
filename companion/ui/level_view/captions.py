"""What is written over the level: markers, the key to the route's colours, and notes."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from companion.ui.level_view.colours import RAMP, Colours
from companion.ui.level_view.scene import Marker, Sign
from companion.ui.theme import translucent

MARGIN, PADDING, SWATCH = 8, 7, 11
PIN_HEIGHT, PIN_RADIUS = 19, 9
CENTRED = Qt.AlignmentFlag.AlignCenter


def _plate(painter: QPainter, area: QRectF, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)


def draw_pointer(painter: QPainter, tip: QPointF, colour: str, colours: Colours) -> None:
    """Shows where a cube is when it is too small to be noticed."""
    painter.setPen(QPen(QColor(colours.sky), 1.5))
    painter.setBrush(QColor(colour))
    painter.drawConvexPolygon(QPolygonF([tip, tip + QPointF(-7, -12), tip + QPointF(7, -12)]))


def draw_marker(painter: QPainter, foot: QPointF, marker: Marker, colours: Colours) -> None:
    """A pin with a sign in its head, and beside the sign the count, if it is more than one."""
    colour = QColor({Sign.DEATH: RAMP[0], Sign.RESET: RAMP[2], Sign.NOTE: RAMP[-1]}[marker.sign])
    ink = QColor("white" if marker.sign is Sign.DEATH else "#10131a")
    head, count = foot - QPointF(0, PIN_HEIGHT), str(marker.times) if marker.times > 1 else ""
    extra = painter.fontMetrics().horizontalAdvance(count) + 5 if count else 0
    plate = QRectF(head.x() - PIN_RADIUS, head.y() - PIN_RADIUS, 2 * PIN_RADIUS + extra, 2 * PIN_RADIUS)
    _plate(painter, plate.adjusted(-1.5, -1.5, 1.5, 1.5), QColor(colours.sky))
    _plate(painter, plate, colour)
    painter.drawConvexPolygon(QPolygonF([foot, head + QPointF(-5, 6), head + QPointF(5, 6)]))
    painter.setPen(QPen(ink, 1.8, c=Qt.PenCapStyle.RoundCap))
    if marker.sign is Sign.DEATH:
        painter.drawLines([QLineF(-3.2, -3.2 * way, 3.2, 3.2 * way).translated(head) for way in (-1, 1)])
    elif marker.sign is Sign.RESET:
        painter.drawArc(QRectF(-4, -4, 8, 8).translated(head), 180 * 16, 310 * 16)
        painter.drawPolyline(QPolygonF([QPointF(-3.5, -6), QPointF(-3.5, -2.5), QPointF(0, -2)]).translated(head))
    else:
        painter.drawLines([QLineF(-3.5, y, 3.5, y).translated(head) for y in (-3, 0, 3)])
    painter.drawText(plate.adjusted(2 * PIN_RADIUS - 5, 0, -3, 0), CENTRED, count)


def draw_key(
    painter: QPainter, area: QRectF, ends: tuple[str, str] | None, notes: Sequence[str], colours: Colours
) -> None:
    """Along the bottom, on as many lines as the width asks for."""
    metrics = painter.fontMetrics()
    height = metrics.height() + 6
    corner = QPointF(MARGIN, area.bottom() - MARGIN - height)

    def next_plate(width: float) -> QRectF:
        if corner.x() > MARGIN and corner.x() + width + 2 * PADDING > area.width() - MARGIN:
            corner.setX(MARGIN)
            corner.setY(corner.y() - height - 2)
        plate = QRectF(corner.x(), corner.y(), width + 2 * PADDING, height)
        corner.setX(plate.right() + 4)
        _plate(painter, plate, translucent(colours.sky, 0.94))
        painter.setPen(QColor(colours.faint))
        return plate.adjusted(PADDING, 0, -PADDING, 0)

    if ends:
        first, last = map(metrics.horizontalAdvance, ends)
        inside = next_plate(first + last + SWATCH * len(RAMP) + 2 * PADDING)
        painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, ends[0])
        painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, ends[1])
        for number, shade in enumerate(RAMP):
            left, thickness = inside.left() + first + PADDING + number * SWATCH, 8 - number
            painter.fillRect(QRectF(left, inside.center().y() - thickness / 2, SWATCH, thickness), QColor(shade))
    for note in notes:
        text = metrics.elidedText(note, Qt.TextElideMode.ElideRight, int(area.width()) - 2 * (MARGIN + PADDING))
        painter.drawText(next_plate(metrics.horizontalAdvance(text) + 1), CENTRED, text)
