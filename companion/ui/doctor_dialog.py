"""`doctor`, in the window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from companion.capture.attach.doctor import diagnose
from companion.game.layout import GAME
from companion.memory.system import this_system
from companion.ui.jobs import Jobs
from companion.ui.widgets import STRETCH, button, column, row


class DoctorDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs, pid: int | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the connection to the game")
        self.report = QPlainTextEdit(readOnly=True)
        self.report.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._jobs, self._pid = jobs, pid
        copy = button("Copy for a bug report", lambda: QApplication.clipboard().setText(self.report.toPlainText()))
        buttons = row(button("Check again", self.check), copy, STRETCH, button("Close", self.close))
        self.setLayout(column(self.report, buttons, margin=10, grow=self.report))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.finished.connect(lambda: jobs.cancel(DoctorDialog))
        self.resize(760, 480)
        self.check()

    def check(self) -> None:
        self.report.setPlainText("Checking…")
        system = partial(this_system, GAME)
        self._jobs.run(lambda _: diagnose(system, self._pid).text(), self.report.setPlainText, kind=DoctorDialog)
