"""What the window shows until there is a tick to plot."""

from PySide6.QtCore import Qt

from companion.capture.messages import Stage
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, button, column, holding, label, row

WAITING = (
    "Start the game as you always do. The companion finds it by itself, plots every tick of the cube against "
    "a simulation of its rules, and records the run. It only reads the game, and never changes it."
)


class Welcome(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.heading, self.advice = label(scale=2, bold=True), label(scale=1.15, wrap=True)
        self.advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.demo = button(
            "Play the demo", context.actions["demo"].trigger, "A simulated game: no copy of EDGE is needed"
        )
        buttons = row(
            self.demo,
            button("Open a recording…", context.actions["open"].trigger),
            button("Why is it not attaching?", context.actions["doctor"].trigger),
            STRETCH,
        )
        hint = label("You can also drop a recording or a Cheat Engine table on this window.", faint=True, wrap=True)
        text = column(self.heading, self.advice, buttons, hint)
        text.setSpacing(18)
        middle = holding(text)
        middle.setMaximumWidth(self.fontMetrics().averageCharWidth() * 88)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, STRETCH))
        self.follow(self.refresh, workspace.status_changed)

    def refresh(self) -> None:
        status = self.workspace.source.status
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
