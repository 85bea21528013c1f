"""A panel in its dock, under a title that is also its tabs."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QDockWidget, QTabBar

from companion.ui import theme
from companion.ui.contents import Dock
from companion.ui.panel import Context, Holder
from companion.ui.widgets import STRETCH, holding, row, spaced, tool_button, tooltip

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


class DockedPanel(QDockWidget):
    def __init__(self, entry: Dock, context: Context) -> None:
        super().__init__(entry.name)
        self.setObjectName(entry.name)
        self.entry, self.tabs = entry, _Tabs(self)
        self.float = tool_button("float", lambda: self.setFloating(not self.isFloating()), "Float or dock this panel")
        self.shut = tool_button("close", self.close, "Close this panel. View > Panels opens it again.")
        for each in (self.float, self.shut):
            each.setIconSize(SMALL_ICON)
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        title = spaced(0, row(self.tabs, STRETCH, self.float, self.shut))
        title.setContentsMargins(theme.TIGHT, 0, theme.TIGHT, 0)
        self.setTitleBarWidget(holding(title))
        self.holder = Holder(entry.maker, context)
        self.holder.setBackgroundRole(QPalette.ColorRole.Base)
        frame = holding(row(self.holder))
        frame.setContentsMargins(0, 0, 0, theme.TIGHT)
        frame.setMinimumSize(160, 50)
        self.setWidget(frame)
        self.holder.hide()
        self.is_in_front = False
        self.visibilityChanged.connect(self._note_visibility)

    def show_tabs(self, docks: Sequence["DockedPanel"]) -> None:
        if docks == self.tabs.docks:
            return
        while self.tabs.count():
            self.tabs.removeTab(0)
        self.tabs.docks = docks
        for dock in docks:
            self.tabs.setTabToolTip(self.tabs.addTab(dock.entry.name), tooltip(dock.entry.hint))
        self.tabs.setCurrentIndex(docks.index(self))

    def _note_visibility(self, in_front: bool) -> None:
        """Qt puts a tab that is behind another out of sight without hiding it, so it would go on being redrawn.

        Showing is left for later, since arranging a layout brings each panel forward and would build them all.
        """
        self.is_in_front = in_front
        if not in_front:
            self.holder.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.current().background)
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
