"""What Live shows while there is no play to follow: what to do, and how the last session went."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from companion.capture.launch import steam_option
from companion.capture.messages import Stage, Status
from companion.runs.standing import Visit
from companion.times import game_time
from companion.ui import theme
from companion.ui.discretion import without_user_name
from companion.ui.panel import Context, Panel
from companion.ui.runner.practise import Practise
from companion.ui.widgets import STRETCH, Cell, Column, Flow, Remark, Split, Table, button, card, column, label

WAITING = (
    "Start the game as you always do. The companion finds it by itself, records every tick, and shows where your time "
    "goes. It only reads the game, and never changes it."
)
DROP = "You can also drop a recording, a save file or a Cheat Engine table on this window."
LINUX = "On Linux, if the running game is not found, copy the launch option and paste it into Steam."
COLUMNS = (
    Column("Level", stretch=True),
    Column("Quickest", True, "In that session. A new best has a trophy."),
    Column("Golds", True),
    Column("Attempts", True, optional=True),
    Column("Resets", True),
)


class Welcome(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        actions = context.actions
        self.heading, self.advice = label(scale=2, bold=True, wrap=True), label(scale=1.1, wrap=True)
        self.advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.demo = button("Play the demo", actions["demo"].trigger, "No copy of EDGE is needed (Ctrl+D)", primary=True)
        self.check = button("Check the connection", actions["doctor"].trigger)
        self.copy, self._more = button("Copy the launch option", self._copy_launch_option), Remark()
        buttons = Flow(self.demo, button("Open a recording…", actions["open"].trigger), self.check, self.copy)
        words = column(STRETCH, self.heading, self.advice, buttons, self._more, STRETCH, margin=2 * theme.MARGIN)
        self.visits, self.practise = Table(COLUMNS, self._cells), Practise(context)
        self.visits.chosen.connect(self._open_level)
        self.last_session = Split(card("Your last session", self.visits), card("Practise this", self.practise))
        self.last_session.hide()
        self.setLayout(column(card("", words), self.last_session, grow=self.last_session))
        self.follow(self._redraw, self.workspace.status_changed)
        self.follow(self._find_last_session, context.library.changed)

    def _copy_launch_option(self) -> None:
        QApplication.clipboard().setText(steam_option.launch_option())
        self.context.notify(f"Copied. {steam_option.WHERE_TO_PASTE.rstrip(':')}.")

    def _redraw(self) -> None:
        status = self.workspace.source.status
        heading, advice = _words(status)
        self.heading.setText(heading)
        self.advice.setText(without_user_name(advice))
        searching = status is not None and not status.simulated and status.stage in (Stage.WAITING, Stage.REFUSED)
        self.copy.setVisible(offered := steam_option.NEEDED and searching)
        self._more.say(f"{LINUX} {DROP}" if offered else DROP)

    def _find_last_session(self) -> None:
        book = self.context.library.book
        self.context.jobs.run(lambda _: book.last_session(), self._show_last_session, kind=self)

    def _show_last_session(self, visits: list[Visit]) -> None:
        self.last_session.setVisible(bool(visits))
        self.visits.show_items(visits)
        self.practise.show_across(self.context.library.book, [each.history for each in visits])

    def _cells(self, visit: Visit) -> tuple[object, ...]:
        time = game_time(visit.quickest)
        quickest = Cell(time, colour=theme.current().gold, bold=True, icon="trophy") if visit.is_new_best else time
        name = self.workspace.levels.info(visit.history.level_id).name
        return name, quickest, visit.golds or "", visit.attempts, visit.resets or ""

    def _open_level(self, visit: Visit) -> None:
        self.context.open("Attempts")
        self.context.level.set(str(visit.history.level_id))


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
