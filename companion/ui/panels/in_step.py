"""The line above the plots: how the simulation stands against the game, and the way to what that has shown."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from companion.text import counted
from companion.ui import theme
from companion.ui.model.surveyor import TAKING_UP
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Line, button, column, label, row, spaced, tooltip

HINT = "A simulated cube plays the same level on the same keys. Click to go to where the two last parted (I)."


class InStep(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        surveyor, workspace = context.surveyor, self.workspace
        self.standing = Line(bold=True)
        self.detail = label(faint=True, wrap=True)
        self.setToolTip(tooltip(HINT))
        self.findings = button("", lambda: context.open("Rules"), "What the game has shown, on the Rules page")
        self.take_up = button("Take it up", context.actions["take up"].trigger, TAKING_UP, primary=True)
        self.standing.setFixedHeight(self.take_up.sizeHint().height())  # so that the buttons move nothing as they come
        self.top = row(self.standing, self.findings, self.take_up, grow=self.standing)
        self.setLayout(spaced(0, column(self.top, self.detail, margin=theme.TIGHT)))
        changes = (workspace.cursor_moved, workspace.verdicts_changed, workspace.levels_changed)
        self.follow(self._say, *changes, context.beside.behind)
        self.follow(surveyor.glance, surveyor.changed, workspace.ticks_added, context.jobs.changed)
        self.follow(self._offer, surveyor.changed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.context.actions["parting"].trigger()

    def _say(self) -> None:
        colours = theme.current()
        standing, detail, in_step, parted_at = self.context.beside.agreement(self.workspace.viewport.cursor or 0)
        colour = colours.good if in_step else colours.warning
        self.standing.show_text(standing or "No simulation here", colour if standing else colours.faint)
        self.detail.setText(detail)
        self.setCursor(Qt.CursorShape.ArrowCursor if parted_at is None else Qt.CursorShape.PointingHandCursor)

    def _offer(self) -> None:
        surveyor = self.context.surveyor
        self.findings.setText(counted(len(surveyor.findings), "finding"))
        self.findings.setVisible(bool(surveyor.findings))
        self.take_up.setVisible(surveyor.has_a_better_model)
