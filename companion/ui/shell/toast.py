"""A sentence that floats at the top of the window for a few seconds, and moves nothing."""

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.ui import icons, theme
from companion.ui.widgets import LEFT

SHOWN_FOR = 8000
"""Milliseconds."""
TOP, WIDEST = 28, 620
WRAPPED = LEFT | Qt.TextFlag.TextWordWrap


class Toast(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._text, self._icon, self._colour = window, "", "", QColor()
        self._ends = QTimer(self, singleShot=True, interval=SHOWN_FOR)
        self._ends.timeout.connect(self.hide)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._text

    def say(self, text: str, icon: str, colour: QColor) -> None:
        self._text, self._icon, self._colour = text, icon, colour
        self.setFont(theme.font(bold=bool(icon)))
        self.setAccessibleName(text)
        self.place()
        self.setVisible(bool(text))
        self.raise_()
        self.update()
        self._ends.start()

    def place(self) -> None:
        around = self._indent + theme.MARGIN
        room = QRect(0, 0, min(WIDEST, self._window.width() - 2 * theme.MARGIN) - around, 1000)
        needed = self.fontMetrics().boundingRect(room, WRAPPED, self._text)
        self.resize(needed.width() + around + 2, needed.height() + 2 * theme.GAP + 2)
        self.move((self._window.width() - self.width()) // 2, TOP)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, whole = theme.current(), QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._colour)
            painter.setBrush(colours.raised)
            painter.drawRoundedRect(whole.adjusted(0.5, 0.5, -0.5, -0.5), theme.RADIUS, theme.RADIUS)
            if self._icon:
                place = QRectF(theme.MARGIN, (self.height() - theme.ICON) / 2, theme.ICON, theme.ICON)
                icons.draw(painter, self._icon, place, self._colour)
            painter.setPen(colours.text)
            painter.drawText(whole.adjusted(self._indent, 0, -theme.MARGIN, 0), WRAPPED, self._text)

    @property
    def _indent(self) -> int:
        return theme.MARGIN + (theme.ICON + theme.GAP if self._icon else 0)
