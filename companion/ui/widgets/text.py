"""Text. It is always plain, never markup: some of it comes from strangers' files."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from companion.ui import theme
from companion.ui.glossary import explain

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def label(text: str = "", *, scale: float = 1.0, bold: bool = False, faint: bool = False, wrap: bool = False) -> QLabel:
    """A term of the glossary gets its meaning as a tooltip."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setFont(theme.font(scale, bold=bold))
    widget.setToolTip(tooltip(explain(text)))
    if faint:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def tooltip(text: str) -> str:
    """Text made safe for a tooltip, which then also wraps."""
    return f"<p>{html.escape(text)}</p>" if text else ""


class Remark(QLabel):
    """Wrapped text that comes and goes. With nothing to say it takes no room, unless it keeps so many `lines`."""

    def __init__(self, *, scale: float = 1.0, bold: bool = False, lines: int = 0) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._stays = bool(lines)
        self.setFont(theme.font(scale, bold=bold))
        if lines:
            self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 2)
        else:
            self.hide()

    def say(self, text: str, colour: QColor | None = None) -> None:
        """It is faint unless given a colour."""
        palette = self.palette()
        palette.setColor(self.foregroundRole(), colour or theme.current().faint)
        self.setPalette(palette)
        self.setText(text)
        if self.parent():  # or it would open as a window of its own
            self.setVisible(bool(text) or self._stays)


class Line(QWidget):
    """One line of changing text. It shortens itself to fit, and never makes the window lay itself out again."""

    def __init__(
        self, *, right: bool = False, scale: float = 1.0, bold: bool = False, faint: bool = False, room_for: str = ""
    ) -> None:
        super().__init__()
        self._text, self._room_for, self._faint = "", room_for, faint
        self._colour: QColor | None = None
        self._alignment = RIGHT if right else Qt.AlignmentFlag.AlignVCenter
        self.setFont(theme.font(scale, bold=bold))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def show_text(self, text: str, colour: QColor | None = None) -> None:
        if (text, colour) != (self._text, self._colour):
            self._text, self._colour = text, colour
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._room_for) + 2, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            colours = theme.current()
            painter.setPen(self._colour or (colours.faint if self._faint else colours.text))
            text = self.fontMetrics().elidedText(self._text[:500], Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._alignment | Qt.TextFlag.TextSingleLine, text)
