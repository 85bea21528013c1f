"""Asking before the window closes on ticks that could not be written."""

from PySide6.QtCore import QCoreApplication, QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from companion.capture.messages import Status
from companion.ui import dialogs
from companion.ui.model.workspace import Workspace
from companion.ui.sources import Sources

ELSEWHERE, WAIT, LOSE = "Save them elsewhere…", "Keep the window open", "Close and lose them"


class UnsavedTicks(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, sources: Sources) -> None:
        super().__init__(window)
        self._window, self._workspace, self._sources = window, workspace, sources
        self._may_ask, self._close_when_saved = True, False
        workspace.status_changed.connect(self._notice_saving)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop_asking)

    def stop_asking(self) -> None:
        """Nobody may be there to answer. The sampler then puts the ticks in any folder that takes them."""
        self._may_ask = False

    def hold_up_closing(self) -> bool:
        """True if the user has to decide first. Their answer closes the window, or not."""
        self._sources.drain()
        status = self._workspace.game.status
        if not (self._may_ask and self._sources.game and status and status.unsaved_ticks):
            return False
        text = f"{status.unsaved_ticks:,} ticks of your play are not saved yet. {status.recording_problem}"
        box = dialogs.message_box(
            self._window, f"{text}\n\nIf you keep the window open, they are saved as soon as writing works again."
        )
        box.addButton(ELSEWHERE, QMessageBox.ButtonRole.AcceptRole).clicked.connect(self._save_elsewhere)
        box.addButton(LOSE, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self._lose)
        box.setDefaultButton(box.addButton(WAIT, QMessageBox.ButtonRole.RejectRole))
        box.open()
        return True

    def report(self, last: Status | None) -> None:
        """For a disk that failed in the very last moment, after it was too late to ask."""
        if self._may_ask and last and last.rescued:
            text = f"The recordings folder could not be written, so your last recording was saved as {last.rescued}"
            dialogs.message_box(None, text).exec()
        elif self._may_ask and last and last.recording_problem and last.lost_ticks:
            dialogs.message_box(None, f"{last.lost_ticks:,} ticks are lost. {last.recording_problem}").exec()

    def _save_elsewhere(self) -> None:
        if folder := dialogs.ask_for_folder(self._window, "Choose a folder for the recording"):
            self._sources.change_plan(spare_folder=folder)
            self._close_when_saved = True

    def _lose(self) -> None:
        self._sources.change_plan(give_up=True)
        self.stop_asking()
        self._window.close()

    def _notice_saving(self) -> None:
        status = self._workspace.game.status
        if self._close_when_saved and status and not status.recording_problem:
            self._close_when_saved = False
            QTimer.singleShot(0, self._window, self._window.close)
