"""A page under its title."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout

from companion.ui import icons, theme
from companion.ui.contents import Page
from companion.ui.model.status import library_note
from companion.ui.panel import Context, Panel
from companion.ui.shell.holder import Holder
from companion.ui.widgets import Flow, Line, button, centred_card, column, label, row

HOW = "Play any level while the companion is open, or try the demo."


class TitledPage(Panel):
    """A page that needs attempts gives way to an invitation until there is one."""

    def __init__(self, entry: Page, context: Context) -> None:
        super().__init__(context)
        self._entry, self.holder = entry, Holder(entry, context)
        self.invitation: _Invitation | None = None
        title, hint = label(entry.name, scale=theme.HEADING, bold=True), Line(faint=True)
        hint.show_text(entry.hint)
        heading = row(title, hint, margin=theme.TIGHT, grow=hint)
        heading.setSpacing(theme.MARGIN)
        self._either = QStackedLayout()
        self.setLayout(column(heading, self._either, grow=self._either))
        self._either.addWidget(self.holder)  # only now: with no parent yet, it would be shown as a window
        if entry.promise:
            self.follow(self._choose, self.workspace.library.changed, self.workspace.library.progressed)

    def _choose(self) -> None:
        library = self.workspace.library
        if not library.loaded or library.current.levels:
            self._either.setCurrentWidget(self.holder)
            return
        if self.invitation is None:
            self.invitation = _Invitation(self._entry, self.context)
            self._either.addWidget(self.invitation)
        self._either.setCurrentWidget(self.invitation)


class _Invitation(Panel):
    def __init__(self, entry: Page, context: Context) -> None:
        super().__init__(context)
        self._icon_name, self._icon, self.note = entry.icon, label(), label(faint=True, wrap=True)
        buttons = Flow(
            button("Play the demo", context.actions["demo"].trigger, "No copy of EDGE is needed", primary=True),
            button("Open a recording…", context.actions["open"].trigger),
        )
        heading, promise = (
            label("No attempts yet", scale=2, bold=True),
            label(f"{entry.promise} {HOW}", scale=1.1, wrap=True),
        )
        self.setLayout(column(centred_card(self._icon, heading, promise, buttons, self.note)))
        self.follow(self._redraw, self.workspace.library.progressed)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.workspace.library.load()  # a recording may have been put in the folder since

    def _redraw(self) -> None:
        self._icon.setPixmap(icons.icon(self._icon_name, theme.current().accent).pixmap(2 * theme.ICON))
        self.note.setText(library_note(self.workspace))
