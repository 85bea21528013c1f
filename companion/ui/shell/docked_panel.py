"""A panel in its dock, under a title that is also its tabs."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QTabBar, QWidget

from companion.ui import theme
from companion.ui.contents import Dock
from companion.ui.panel import Context
from companion.ui.shell.holder import Holder
from companion.ui.widgets import STRETCH, holding, row, tool_button, tooltip

SMALL_ICON = QSize(12, 12)


class _Tabs(QTabBar):
    """The panel's own tab leaves the mouse to the dock, so that the panel can be dragged by it."""

    def __init__(self, own: "DockedPanel") -> None:
        super().__init__(expanding=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._own = own
        self.docks: Sequence[DockedPanel] = ()
        self.setFont(theme.font(theme.SMALL, bold=True))
        self.setElideMode(Qt.TextElideMode.ElideNone)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self.tabAt(event.position().toPoint())
        if number < 0 or self.docks[number] is self._own:
            event.ignore()
        else:
            self.docks[number].raise_()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class Title(QWidget):
    def __init__(self, dock: "DockedPanel") -> None:
        super().__init__()
        self._dock, self.tabs = dock, _Tabs(dock)
        self.float = tool_button("float", lambda: dock.setFloating(not dock.isFloating()), "Float or dock this panel")
        self.shut = tool_button("close", dock.close, "Close this panel. View > Panels opens it again.")
        for each in (self.float, self.shut):
            each.setIconSize(SMALL_ICON)
        layout = row(self.tabs, STRETCH, self.float, self.shut)
        layout.setContentsMargins(theme.TIGHT, 0, theme.TIGHT, 0)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.show_tabs([dock])

    def show_tabs(self, docks: Sequence["DockedPanel"]) -> None:
        if docks == self.tabs.docks:
            return
        while self.tabs.count():
            self.tabs.removeTab(0)
        self.tabs.docks = docks
        for dock in docks:
            self.tabs.setTabToolTip(self.tabs.addTab(dock.entry.name), tooltip(dock.entry.hint))
        self.tabs.setCurrentIndex(docks.index(self._dock))


class DockedPanel(QDockWidget):
    def __init__(self, entry: Dock, context: Context) -> None:
        super().__init__(entry.name)
        self.entry = entry
        self.setObjectName(entry.name)
        self.title = Title(self)
        self.setTitleBarWidget(self.title)
        self.holder = Holder(entry, context)
        frame = holding(row(self.holder))
        frame.setContentsMargins(0, 0, 0, theme.TIGHT)
        frame.setMinimumSize(160, 50)
        self.setWidget(frame)
        self.holder.hide()
        self._in_front = False
        self.visibilityChanged.connect(self._note_visibility)

    def show_if_in_front(self) -> None:
        """Qt puts a tab that is behind another out of sight without hiding it, so it would go on being redrawn."""
        self.holder.setVisible(self._in_front)

    def _note_visibility(self, in_front: bool) -> None:
        """Showing waits, since arranging a layout brings each panel forward for a moment and would build them all."""
        self._in_front = in_front
        if not in_front:
            self.holder.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.current().background)
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
