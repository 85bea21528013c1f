"""The line above the plots: how the simulation stands against the game, and the way to what that has shown."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from companion.text import counted
from companion.ui import theme
from companion.ui.model.surveyor import TAKING_UP
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Remark, button, row, tooltip

HINT = "A simulated cube plays the same level on the same keys. Click to go to where the two last parted (I)."


class InStep(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        surveyor, workspace = context.surveyor, self.workspace
        self.sentence = Remark(lines=2)
        self.sentence.setToolTip(tooltip(HINT))
        self.findings = button("", lambda: context.open("Rules"), "What the game has shown, on the Rules page")
        self.take_up = button("Take it up", surveyor.take_up, TAKING_UP, primary=True)
        self.setLayout(row(self.sentence, self.findings, self.take_up, margin=theme.TIGHT, grow=self.sentence))
        changes = (workspace.cursor_moved, workspace.verdicts_changed, workspace.levels_changed)
        self.follow(self._say, *changes, context.beside.caught_up)
        self.follow(surveyor.refresh, surveyor.changed, workspace.ticks_added)
        self.follow(self._offer, surveyor.changed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.context.actions["parting"].trigger()

    def _say(self) -> None:
        cursor, colours = self.workspace.viewport.cursor, theme.current()
        sentence, in_step, parted_at = self.context.beside.agreement(cursor or 0)
        self.sentence.say(sentence, {True: colours.good, False: colours.warning, None: colours.faint}[in_step])
        self.setCursor(Qt.CursorShape.ArrowCursor if parted_at is None else Qt.CursorShape.PointingHandCursor)

    def _offer(self) -> None:
        surveyor = self.context.surveyor
        count = len(surveyor.findings)
        self.findings.setText(counted(count, "finding"))
        self.findings.setVisible(count > 0)
        self.take_up.setVisible(surveyor.has_a_better_model)
