import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication, QMessageBox

from companion.judge.session import Session
from companion.ui.jobs import Jobs
from companion.ui.model.models import Models
from companion.ui.request import Request
from companion.ui.window import MainWindow
from tests.support.saves import only_steam_in
from tests.support.window import finish_jobs, settle


@pytest.fixture(autouse=True)
def steam(tmp_path, monkeypatch):
    """The one folder in which a window looks for the game's save."""
    return only_steam_in(monkeypatch, tmp_path / "Steam")


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """Opens main windows, and checks that they leave no sampler or thread behind."""
    windows = []
    monkeypatch.setattr("companion.ui.window.READ_AFTER", 0)
    monkeypatch.setattr("companion.ui.model.surveyor.LONGEST_GLANCE", 900)  # most tests have no use for findings

    def open_one(request, size=(1280, 800)):
        window = MainWindow(request)
        windows.append(window)
        if size:
            window.resize(*size)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow, timeout=10_000)
        finish_jobs(window)
        return window

    yield open_one
    for window in windows:
        window.close()
        window.overlay.deleteLater()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: not {"sampler feed"} & {t.name for t in threading.enumerate()}, timeout=20_000)


@pytest.fixture
def models(qapp, home):
    """All that is under the window, with nothing to draw it. What a job could not do is in `failures`."""
    failures = []
    models = Models(QSettings(str(home / "window.ini"), QSettings.Format.IniFormat), Jobs(failures.append))
    models.failures = failures
    yield models
    models.jobs.close()
    settle()


@pytest.fixture
def replay(open_window, demo_file):
    return open_window(Request(replay=Session.open(demo_file)))


@pytest.fixture
def complaints():
    """The texts of a window's open message boxes, which are then closed."""

    def read(window):
        boxes = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
        texts = [box.text() for box in boxes]
        for box in boxes:
            box.close()
        window.activateWindow()
        settle()
        return texts

    return read
