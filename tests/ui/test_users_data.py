"""What the window must not lose, and what the last release's window stored."""

import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from companion.judge.session import Session
from companion.runs.attempts import Note
from companion.runs.library import load_library
from companion.runs.library.notes import change_note
from companion.ui import theme
from companion.ui.request import Request
from companion.ui.widgets.cells import for_spreadsheet
from tests.paths import FIXTURES
from tests.support.saves import ACCOUNT, OTHER_ACCOUNT, steam_save
from tests.support.window import click_row, finish_jobs, page, settle


@pytest.fixture
def window(home, open_window):
    shutil.copytree(FIXTURES / "home-0.2.0", home, dirs_exist_ok=True)
    return open_window(Request(replay=Session.open(home / "recordings" / "evening.edgerec")))


def turn_wheel(widget, notches=1):
    point, keys = QPoint(9, 9), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    turn = (QPoint(), QPoint(0, 120 * notches), *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, QWheelEvent(point, widget.mapToGlobal(point), *turn))
    settle()


def test_the_window_is_as_the_last_release_left_it(window, steam):
    workspace, overlay = window.workspace, window.overlay
    assert (window.current, window.stage.docks.panels["Splits"].isVisible()) == ("Run", False)
    assert (theme.current(), workspace.ghosts.choice) == (theme.LIGHT, "my sum of best")
    assert (overlay.isVisible(), overlay.size_choice.checkedAction().text()) == (True, "Large")
    assert [name for name, each in overlay.switches.items() if each.isChecked()] == [
        "Level",
        "Timer",
        "Best",
        "Gap",
        "Run",
    ]
    assert (workspace.plots.plotted, workspace.bookmarks.note_at(9)) == (["my_timer", "Twice"], "turn here")
    assert workspace.levels.folder.as_posix() == "/games/EDGE/levels"
    steam_save(steam, ACCOUNT, {309: (189, 5, 5)})
    steam_save(steam, OTHER_ACCOUNT, {}, day=1)
    assert page(window, "Runs").clock_box.currentText() == "Game time"
    finish_jobs(window)
    assert (list(workspace.saves.save), workspace.saves.choices[-1]) == ([309], "Opened file: 1 cleared, 0 S+")


def test_the_rule_that_the_last_release_left_unsaved_is_still_there(window):
    rules = page(window, "Rules")
    rules.resume.click()
    settle()
    assert (rules.rules.name.text(), rules.constants.boxes["gravity"].value()) == ("slow landing", 2400)


def test_the_wheel_changes_no_box_that_has_no_focus(window):
    rules = page(window, "Rules")
    gravity = rules.constants.boxes["gravity"]
    for box in (gravity, rules.scope):
        turn_wheel(box, -1)
        assert box.focusPolicy() != Qt.FocusPolicy.WheelFocus
    assert (gravity.value(), rules.scope.currentIndex()) == (2457, 0)
    window.activateWindow()
    gravity.setFocus()
    settle()
    turn_wheel(gravity)
    assert gravity.value() == 2458


def test_starring_keeps_what_a_command_has_said_since(window):
    attempts = page(window, "Attempts")
    finish_jobs(window)
    click_row(attempts.attempts, 2)
    paths = [window.workspace.session.path]
    change_note(load_library(paths).attempts[2], struck=True, text="from the terminal")
    attempts.buttons["star"].click()
    assert load_library(paths).attempts[2].note == Note(True, True, "from the terminal")


def test_a_damaged_id_is_named_on_the_runners_pages(window, home):
    (home / "settings" / "owner-id.txt").write_bytes(b"")
    attempts = page(window, "Attempts")
    finish_jobs(window)
    finish_jobs(window)
    assert "owner-id.txt is damaged" in attempts.note.text()


def test_a_copied_table_keeps_text_and_loses_control_characters():
    assert for_spreadsheet("速い\u3000👩\u200d💻\x1b[2J\tb") == "速い\u3000👩\u200d💻 [2J b"
    assert for_spreadsheet("\x1b=1+1") == "'=1+1"


@pytest.mark.parametrize(
    ("expression", "scale"), [("world_0_f64", "× 1e-311"), ("tick * 100000000000", "× 1e12"), ("tick", "")]
)
def test_any_floats_can_be_plotted_and_zoomed(window, expression, scale):
    plot = page(window, "X-Y")
    for box, text in ((plot.x_box, expression), (plot.y_box, expression), (plot.where, "")):
        box.setText(text)
        box.editingFinished.emit()
    for notches in (1, *[100] * 10, *[-100] * 20):
        turn_wheel(plot.chart.viewport(), notches)
    assert (len(plot.dots.data), plot.chart.getAxis("left").labelText or "") == (93, scale)
