"""A page under its title."""

from PySide6.QtWidgets import QWidget

from companion.ui import theme
from companion.ui.contents import Page
from companion.ui.panel import Context
from companion.ui.shell.holder import Holder
from companion.ui.widgets import Line, column, label, row


class TitledPage(QWidget):
    def __init__(self, entry: Page, context: Context) -> None:
        super().__init__()
        self.holder = Holder(entry, context)
        title, self._hint = label(entry.name, scale=theme.HEADING, bold=True), Line(faint=True)
        self._hint.show_text(entry.hint)
        heading = row(title, self._hint, margin=theme.TIGHT, grow=self._hint)
        heading.setSpacing(theme.MARGIN)
        self.setLayout(column(heading, self.holder, grow=self.holder))
