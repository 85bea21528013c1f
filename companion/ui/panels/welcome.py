"""What the window shows until there is a tick to plot."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from companion.capture.launch import steam_option
from companion.capture.messages import Stage, Status
from companion.ui.icons import program_icon
from companion.ui.model.discretion import without_user_name
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Flow, button, centred_card, column, holding, label

WAITING = (
    "Start the game as you always do. The companion finds it by itself, records every tick, and shows where your time "
    "goes. It only reads the game, and never changes it."
)
DROP = "You can also drop a recording, a save file or a Cheat Engine table on this window."
LINUX = "On Linux, if the running game is not found, give EDGE this launch option in Steam."
LOGO = 64


class Welcome(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        actions = context.actions
        self.heading, self.advice = label(scale=2, bold=True, wrap=True), label(scale=1.1, wrap=True)
        self.advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.demo = button("Play the demo", actions["demo"].trigger, "No copy of EDGE is needed", primary=True)
        self.check = button("Why is EDGE not found?", actions["doctor"].trigger)
        self.copy = button("Copy the launch option", self._copy_launch_option)
        self._linux = holding(column(label(LINUX, faint=True, wrap=True), Flow(self.copy)))
        logo = label()
        logo.setPixmap(program_icon().pixmap(LOGO))
        buttons = Flow(self.demo, button("Open a recording…", actions["open"].trigger), self.check)
        drop = label(DROP, faint=True, wrap=True)
        self.setLayout(column(centred_card(logo, self.heading, self.advice, buttons, drop, self._linux)))
        self.follow(self._redraw, self.workspace.status_changed)

    def _copy_launch_option(self) -> None:
        QApplication.clipboard().setText(steam_option.launch_option())
        self.context.notify(f"Copied. {steam_option.WHERE_TO_PASTE.rstrip(':')}.")

    def _redraw(self) -> None:
        status = self.workspace.source.status
        heading, advice = _words(status)
        self.heading.setText(heading)
        self.advice.setText(without_user_name(advice))
        searching = status is not None and not status.simulated and status.stage in (Stage.WAITING, Stage.REFUSED)
        self.check.setText(
            "Why is EDGE not found?" if searching and status and not status.problem else "Check the connection"
        )
        self._linux.setVisible(steam_option.NEEDED and searching)


def _words(status: Status | None) -> tuple[str, str]:
    if status is None:
        return "This recording holds no ticks", "No level was played while it was being made."
    if status.simulated:
        return "Starting the simulated game", status.problem
    if status.stage in (Stage.ATTACHED, Stage.UNCONFIRMED):
        return "Attached to EDGE", "Enter a level, and the plots begin."
    if status.stage is Stage.UNKNOWN_BUILD:
        return "This build of EDGE is not recognised", "The check below writes a report to send us."
    if status.problem:
        return "The game cannot be read", status.problem
    if status.stage is Stage.ENDED:
        return "The game has ended", "File > Watch the game waits for it again."
    return "Waiting for EDGE", WAITING
