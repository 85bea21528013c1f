"""The strip at the left that leads to each layout and page."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QSizePolicy, QWidget

from companion.ui import icons, theme
from companion.ui.contents import Layout, Page
from companion.ui.widgets import STRETCH, column, tooltip

ICON, LEAST = 20, 34


class _Stop(QAbstractButton):
    def __init__(self, entry: Layout | Page, key: str) -> None:
        super().__init__()
        self._icon = entry.icon
        self.setText(entry.name)
        self.setShortcut(key)
        self.setCheckable(True)
        self.setFont(theme.font(theme.SMALL))
        self.setToolTip(tooltip(f"{entry.name}: {entry.hint}" + (f" ({key})" if key else "")))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + theme.GAP, ICON + metrics.height() + 2 * theme.GAP)

    def minimumSizeHint(self) -> QSize:
        return QSize(LEAST, ICON + theme.TIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.current(), self.fontMetrics().height()
        named = self.width() > LEAST + theme.GAP and self.height() >= ICON + line + theme.TIGHT
        top = (self.height() - ICON - (line + 2) * named) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            tabbed_to = self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            if self.isChecked() or self.underMouse() or tabbed_to:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colours.selection if self.isChecked() else colours.hover)
                painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
            ink = colours.accent if self.isChecked() else colours.faint
            icons.draw(painter, self._icon, QRectF((self.width() - ICON) / 2, top, ICON, ICON), ink)
            if named:
                painter.setPen(colours.text if self.isChecked() else colours.faint)
                painter.drawText(
                    QRectF(0, top + ICON + 2, self.width(), line), Qt.AlignmentFlag.AlignCenter, self.text()
                )


class Rail(QWidget):
    def __init__(self, groups: Sequence[Sequence[Layout | Page]], go: Callable[[str], object]) -> None:
        super().__init__()
        self.stops: dict[str, QAbstractButton] = {}
        self._group, layout = QButtonGroup(self), column()
        layout.setSpacing(2)
        for group in groups:
            for entry in group:
                number = len(self.stops) + 1
                stop = self.stops[entry.name] = _Stop(entry, f"Ctrl+{number}" if number <= 9 else "")
                self._group.addButton(stop)
                layout.addWidget(stop)
            layout.addSpacing(theme.MARGIN)
        self._group.buttonClicked.connect(lambda stop: go(stop.text()))
        self.setLayout(column(layout, STRETCH))
        self.set_narrow(False)

    def set_narrow(self, narrow: bool) -> None:
        self.setFixedWidth(LEAST if narrow else max(stop.sizeHint().width() for stop in self.stops.values()))
