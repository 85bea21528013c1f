"""Using the window with keys and the mouse."""

import threading
import time

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from companion.capture.messages import Began, Rows, Stage, Status
from companion.recording.description import Description
from companion.ui import dialogs
from tests.support.plays import NOON

LEFT = Qt.MouseButton.LeftButton


def settle():
    """Lets Qt run what is waiting. Nothing is redrawn unless the product has asked for it."""
    for _ in range(4):
        QApplication.processEvents()


def finish_jobs(window):
    """Settles until no job is running and none has changed during a whole `settle`.

    A job that ends late in one `settle` leaves its redraws for the next, and those can begin more jobs.
    """
    deadline = time.monotonic() + 60
    jobs_changed = threading.Event()
    window.jobs.changed.connect(jobs_changed.set, max_args=0)
    settle()
    while window.jobs.running or jobs_changed.is_set():
        assert time.monotonic() < deadline
        jobs_changed.clear()
        time.sleep(0.002)
        settle()
    window.jobs.changed.disconnect(jobs_changed.set)


def press(window, *keys):
    """Such as "Right" or "Ctrl+2". Each goes to whatever has the keyboard, as a real one does."""
    for key in keys:
        combination = QKeySequence({"Minus": "-", "Escape": "Esc"}.get(key, key))[0]
        target = QApplication.focusWidget() or window
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        settle()


def tell(models, *messages):
    """As the game's sampler would. A window does for `models`."""
    models.workspace.receive(models.workspace.game, messages)
    finish_jobs(models)


def play(models, rows, **description):
    """A game is found at noon, and these are its first rows."""
    tell(models, Status(Stage.ATTACHED, pid=1), Began(Description(started=NOON, **description)), Rows(rows, None))


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    finish_jobs(window)


def pick(window, box, beginning):
    """Chooses from a list, as the user would."""
    box.setCurrentIndex(box.findText(beginning, Qt.MatchFlag.MatchStartsWith))
    assert box.currentIndex() >= 0
    box.activated.emit(box.currentIndex())
    finish_jobs(window)


def texts(table):
    return [table.text_at(number) for number in range(len(table.items))]


def tick_at_cursor(window):
    return int(window.workspace.timeline.ticks["tick"][window.workspace.viewport.cursor])


def point_of(window, tick):
    lanes = window.panel("Plots").stack.lanes
    return QPoint(round(float(lanes.pixels(tick))), lanes.area.center().y() + 15)


def click_plots(window, tick, button=LEFT):
    stack, point = window.panel("Plots").stack, point_of(window, tick)
    QTest.mouseMove(stack, point)
    QTest.mouseClick(stack, button, pos=point)
    settle()


def drag_plots(window, tick, pixels):
    stack, start = window.panel("Plots").stack, point_of(window, tick)
    QTest.mouseMove(stack, start)
    QTest.mousePress(stack, LEFT, pos=start)
    for share in (0.5, 1):
        QTest.mouseMove(stack, start + QPoint(int(pixels * share), 0))
    QTest.mouseRelease(stack, LEFT, pos=start + QPoint(pixels, 0))
    settle()


def turn_wheel(window, point):
    """One notch away from the user."""
    stack = window.panel("Plots").stack
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    turn = (QPoint(), QPoint(0, 120), *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(stack, QWheelEvent(point, stack.mapToGlobal(point), *turn))


def click_row(table, number, *, double=False):
    point = table.visualRect(table.model().index(table.place_of(number), 0)).center()
    QTest.mouseClick(table.viewport(), LEFT, pos=point)
    if double:
        QTest.mouseDClick(table.viewport(), LEFT, pos=point)
    settle()


def page(window, name):
    """Brings a page or a docked panel to the front, and waits until it is filled."""
    window.open(name)
    finish_jobs(window)
    return window.panel(name)


def answer_file_dialogs(monkeypatch, path):
    for name in ("ask_for_file", "ask_where_to_save", "ask_for_folder"):
        monkeypatch.setattr(dialogs, name, lambda *_: path)


def lanes(window):
    """Those with curves."""
    settle()
    return [lane for lane in window.panel("Plots").stack.lanes.picture.lanes if not lane.bands]


def pixels_of(widget, colour):
    image = widget.grab().toImage()
    return int((np.frombuffer(image.constBits(), np.uint32) | 0xFF000000 == colour.rgb()).sum())
