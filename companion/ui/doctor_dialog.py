"""`doctor`, in the window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPlainTextEdit, QWidget

from companion.capture.attach.doctor import diagnose
from companion.capture.launch import steam_option
from companion.game.layout import GAME
from companion.memory.system import this_system
from companion.ui.jobs import Jobs
from companion.ui.widgets import STRETCH, button, column, holding, label, row

ON_LINUX = (
    "On Linux, Steam must run the Windows build of EDGE: force the use of Proton in the game's Properties > "
    "Compatibility. Steam may also have to start the companion."
)


class DoctorDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs, pid: int | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the connection to the game")
        self.report = QPlainTextEdit(readOnly=True)
        self.report.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._jobs, self._pid = jobs, pid
        copy = button("Copy for a bug report", lambda: QApplication.clipboard().setText(self.report.toPlainText()))
        buttons = row(button("Check again", self.check), copy, STRETCH, button("Close", self.close))
        steam = [self._steam_advice()] if steam_option.NEEDED else []
        self.setLayout(column(self.report, *steam, buttons, margin=10, grow=self.report))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.finished.connect(lambda: jobs.cancel(DoctorDialog))
        self.resize(760, 480)
        self.check()

    def _steam_advice(self) -> QWidget:
        option = steam_option.launch_option()
        self.launch_option = QLineEdit(option, readOnly=True)
        self.launch_option.setCursorPosition(0)
        self.launch_option.setAccessibleName("Steam launch option")
        self.copy_option = button("Copy the launch option", lambda: QApplication.clipboard().setText(option))
        advice = label(f"{ON_LINUX} {steam_option.WHERE_TO_PASTE}", wrap=True)
        return holding(column(advice, row(self.launch_option, self.copy_option)))

    def check(self) -> None:
        self.report.setPlainText("Checking…")
        system = partial(this_system, GAME)
        self._jobs.run(lambda _: diagnose(system, self._pid).text(), self.report.setPlainText, kind=DoctorDialog)
