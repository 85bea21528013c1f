"""What is written over the level: markers, the key to the route's colours, and notes."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPen, QPolygonF

from companion.ui import theme
from companion.ui.level_view.colours import RAMP, Colours
from companion.ui.level_view.scene import Marker, Sign
from companion.ui.widgets import LEFT, RIGHT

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


@lru_cache(maxsize=16)
def key_plate(ends: tuple[str, str], colours: Colours, ratio: float) -> QImage:
    """The route's shades, between the words for what the two ends mean."""
    first, last = map(QFontMetrics(theme.font(theme.SMALL)).horizontalAdvance, ends)
    image = _worded_plate(*ends, first + last + SWATCH * len(RAMP) + 2 * PADDING, colours, ratio)
    with QPainter(image) as painter:
        for number, shade in enumerate(RAMP):
            left, thickness = 2 * PADDING + first + number * SWATCH, 8 - number
            top = (image.deviceIndependentSize().height() - thickness) / 2
            painter.fillRect(QRectF(left, top, SWATCH, thickness), QColor(shade))
    return image


@lru_cache(maxsize=16)
def note_plate(note: str, room: int, colours: Colours, ratio: float) -> QImage:
    metrics = QFontMetrics(theme.font(theme.SMALL))
    text = metrics.elidedText(note, Qt.TextElideMode.ElideRight, room - 2 * (MARGIN + PADDING))
    return _worded_plate(text, "", metrics.horizontalAdvance(text) + 1, colours, ratio)


def draw_plates(painter: QPainter, size: QSize, plates: Sequence[QImage]) -> None:
    """Along the bottom, on as many lines as the width asks for."""
    left, bottom = float(MARGIN), float(size.height() - MARGIN)
    for plate in plates:
        extent = plate.deviceIndependentSize()
        if left > MARGIN and left + extent.width() > size.width() - MARGIN:
            left, bottom = MARGIN, bottom - extent.height() - 2
        painter.drawImage(QPointF(left, bottom - extent.height()), plate)
        left += extent.width() + 4


def _worded_plate(on_the_left: str, on_the_right: str, width: int, colours: Colours, ratio: float) -> QImage:
    font = theme.font(theme.SMALL)
    area = QRectF(0, 0, width + 2 * PADDING, QFontMetrics(font).height() + 6)
    image = QImage((area.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _plate(painter, area, theme.translucent(colours.sky, 0.94))
        painter.setFont(font)
        painter.setPen(QColor(colours.faint))
        painter.drawText(area.adjusted(PADDING, 0, 0, 0), LEFT, on_the_left)
        painter.drawText(area.adjusted(0, 0, -PADDING, 0), RIGHT, on_the_right)
    return image
