"""What the window shows until there is a tick to plot."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from companion.capture.messages import Stage
from companion.ui.model.workspace import Workspace
from companion.ui.widgets import STRETCH, button, column, holding, label, row

WAITING = (
    "Start the game as you always do. The companion finds it by itself, plots every tick of the cube against "
    "a simulation of its rules, and records the run. It only reads the game, and never changes it."
)


class Welcome(QWidget):
    def __init__(self, workspace: Workspace, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self.heading, self.advice = label(scale=2, bold=True), label(scale=1.15, wrap=True)
        self.advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.demo = button("Play the demo", action("demo").trigger, "A simulated game: no copy of EDGE is needed")
        buttons = row(
            self.demo,
            button("Open a recording…", action("open").trigger),
            button("Why is it not attaching?", action("doctor").trigger),
            STRETCH,
        )
        hint = label("You can also drop a recording or a Cheat Engine table on this window.", faint=True, wrap=True)
        text = column(self.heading, self.advice, buttons, hint)
        text.setSpacing(18)
        middle = holding(text)
        middle.setFixedWidth(self.fontMetrics().averageCharWidth() * 88)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, STRETCH))

    def refresh(self) -> None:
        status = self._workspace.source.status
        if status is None:
            heading, advice = "This recording holds no ticks", "No level was played while it was being made."
        elif status.simulated:
            heading, advice = "Starting the simulated game", status.problem
        elif status.stage in (Stage.ATTACHED, Stage.UNCONFIRMED):
            heading, advice = "Attached to EDGE", "Enter a level, and the plots begin."
        elif status.stage is Stage.UNKNOWN_BUILD:
            heading, advice = "This build of EDGE is not recognised", "The check below writes a report to send us."
        elif status.stage is Stage.ENDED and not status.problem:
            heading, advice = "The game has ended", "File > Watch the game waits for it again."
        elif status.problem:
            heading, advice = "The game cannot be read", status.problem
        else:
            heading, advice = "Waiting for EDGE", WAITING
        self.heading.setText(heading)
        self.advice.setText(advice)
