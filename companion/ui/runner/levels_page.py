"""The Levels page: the sheet of all levels, or one level's own view."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from companion.ui import theme
from companion.ui.panel import Context, Holder, Panel
from companion.ui.widgets import Remark, column

LOOK_LATER = 1000
"""Milliseconds."""


class RunnerPage(Panel):
    """Each time that it is opened it looks for new recordings, and it says what is wrong with them."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.note = Remark()
        self.follow(lambda: self.note.say(context.library.note, theme.current().warning), context.library.changed)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(LOOK_LATER, self, self.context.library.load)  # the page comes first


class LevelsPage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._played: int | None = None
        """The level that was under the cursor when the page last looked."""
        self._sheet, self._level = Holder("runner.sheet:Sheet", context), Holder("runner.level:Level", context)
        for each in (self._sheet, self._level):
            each.hide()
        self.setLayout(column(self.note, self._sheet, self._level))
        context.level.changed.connect(self._turn)
        self.follow(self._follow_the_game, self.workspace.attempt_changed)

    @property
    def shown(self) -> Panel:
        return self._level.panel if self.context.level.value else self._sheet.panel

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._go_to_what_was_played()
            self._turn()
        super().showEvent(event)

    def show_part(self, name: str) -> None:
        level, attempt = self.context.level, self.workspace.attempt
        played = [attempt] if attempt else self.context.library.book.library.attempts
        if name == "All levels":
            level.set("")
        elif level.value or played:
            level.set(level.value or str(played[-1].level_id))
            self.shown.show_part(name)

    def _follow_the_game(self) -> None:
        """From level to level, unless the user is looking at another one."""
        if self.context.level.value == str(self._played):
            self._go_to_what_was_played()

    def _go_to_what_was_played(self) -> None:
        attempt = self.workspace.attempt
        if attempt and attempt.level_id != self._played:
            self._played = attempt.level_id
            self.context.level.set(str(attempt.level_id))

    def _turn(self) -> None:
        self._sheet.setVisible(not self.context.level.value)
        self._level.setVisible(bool(self.context.level.value))
        self.setFocusProxy(self.shown)
        if self.isVisible():
            self.setFocus()
