"""A widget that lies over a part of a pyqtgraph scene."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.ui import theme


class Cover(QWidget):
    """It is opaque, so that redrawing it does not redraw the scene. The mouse goes through it to the scene."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().background)
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError
