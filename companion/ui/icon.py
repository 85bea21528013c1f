"""The program's icon: a cube on its edge."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from companion.ui.theme import DARK, LIGHT


def icon() -> QIcon:
    picture = QPixmap(256, 256)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(DARK.background)
        painter.drawRoundedRect(QRectF(0, 0, 256, 256), 44, 44)
        painter.fillRect(QRectF(32, 204, 192, 16), LIGHT.predicted)
        painter.translate(150, 204)
        painter.rotate(30)
        painter.fillRect(QRectF(-120, -120, 120, 120), DARK.live)
    return QIcon(picture)
