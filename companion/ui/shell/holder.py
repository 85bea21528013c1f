"""The place of a panel that may not have been built yet."""

from functools import cached_property

from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QWidget

from companion.ui.contents import Dock, Page, build
from companion.ui.panel import Context, Panel
from companion.ui.widgets import column, scrolling


class Holder(QWidget):
    def __init__(self, entry: Dock | Page, context: Context) -> None:
        super().__init__()
        self._entry, self._context = entry, context
        self._inside = column()
        self.setLayout(column(scrolling(self._inside)))

    @cached_property
    def panel(self) -> Panel:
        panel = build(self._entry, self._context)
        if isinstance(self._entry, Dock):  # an opaque panel spares Qt from painting all that is behind it
            panel.setBackgroundRole(QPalette.ColorRole.Base)
            panel.setAutoFillBackground(True)
        self._inside.addWidget(panel)
        return panel

    def showEvent(self, event: QShowEvent) -> None:
        self.panel.show()
