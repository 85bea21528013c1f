"""The pins that stand over the level: deaths, resets and notes."""

from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from companion.ui import icons, theme
from companion.ui.level_view.colours import RAMP
from companion.ui.level_view.scene import Marker, Sign

HEAD, STEM = 18, 10
"""In pixels."""
LOOKS = {Sign.DEATH: (RAMP[0], "close"), Sign.RESET: (RAMP[2], "loop"), Sign.NOTE: (RAMP[-1], "note")}
INK = QColor("#10131a")
PLACES = sorted(product(range(-4, 5), range(-4, 3)), key=lambda way: (abs(complex(*way)), way[1]))
"""Where a head may go, in heads from its usual place, the nearest first."""


def _count(marker: Marker) -> str:
    return f"{marker.times} " if marker.times > 1 else ""


def place_heads(markers: Sequence[Marker], feet: Sequence[QPointF], room: QRectF) -> list[QRectF]:
    """Each above its foot, or as near to that as it can be without hiding another or leaving the room."""
    heads: list[QRectF] = []
    for marker, foot in zip(markers, feet, strict=True):
        width = HEAD + QFontMetrics(theme.font()).horizontalAdvance(_count(marker))
        usual = QRectF(foot.x() - HEAD / 2, foot.y() - STEM - HEAD, width, HEAD)
        choices = (usual.translated(right * (HEAD + 3), down * (HEAD + 3)) for right, down in PLACES)
        free = (each for each in choices if room.contains(each) and not any(map(each.intersects, heads)))
        heads.append(next(free, usual) if room.contains(foot) else usual)
    return heads


def draw_pins(painter: QPainter, markers: Sequence[Marker], feet: Sequence[QPointF], heads: Sequence[QRectF]) -> None:
    """A head has the marker's sign, and its count if that is more than one."""
    pins = [(marker, *LOOKS[marker.sign], foot, head) for marker, foot, head in zip(markers, feet, heads, strict=True)]
    for _, colour, _, foot, head in pins:
        painter.setPen(QPen(QColor(colour), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(foot, head.topLeft() + QPointF(HEAD, HEAD) / 2)
    for marker, colour, icon, _, head in pins:
        painter.setPen(QPen(theme.current().background, 1.5))
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(head, HEAD / 2, HEAD / 2)
        icons.draw(painter, icon, QRectF(head.left() + 3, head.top() + 3, HEAD - 6, HEAD - 6), INK)
        painter.setPen(INK)
        painter.drawText(head.adjusted(HEAD - 2, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, _count(marker))
