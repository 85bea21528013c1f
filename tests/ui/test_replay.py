"""Driving the window over a recording."""

import pytest
from PySide6.QtCore import Qt

from companion.judge.session import Session
from companion.ui import dialogs, theme
from companion.ui.request import Request
from tests.paths import FIXTURES
from tests.support.plays import record
from tests.support.recordings import published_trace, rows_of, standin_fixture, timeline_of
from tests.support.window import (
    LEFT,
    click_plots,
    click_row,
    drag_plots,
    drop,
    page,
    pixels_of,
    point_of,
    press,
    settle,
    texts,
    tick_at_cursor,
    turn_wheel,
)

FAULTY, TRUTH = standin_fixture("version-1")
FAULTS = [line["tick"] for line in TRUTH if line["fault"] and not line["fault"].startswith("other")]


def readout(window):
    return [[cell.text() for cell in line] for line in window.panel("Values").cells]


def test_keys_and_the_mouse_move_the_cursors_and_the_view(open_window, qtbot):
    window = open_window(Request(replay=Session.open(FAULTY)))
    viewport, values, transport = window.workspace.viewport, window.panel("Values"), window.stage.transport
    press(window, "Right", "Right", "Left", "Shift+Right")
    assert tick_at_cursor(window) == 32
    press(window, "N", "N", "N", "P")
    assert tick_at_cursor(window) == FAULTS[1]
    press(window, "End", "N")
    assert (tick_at_cursor(window), window.banner.text()) == (950, "There is no later mismatch.")

    press(window, "Home")
    click_plots(window, 100)
    click_plots(window, 70, Qt.MouseButton.RightButton)
    assert values.apart.text() == "30 ticks apart: 1.36 on the game's clock"
    assert readout(window)[1][:2] == [str(TRUTH[99]["angle"]), str(TRUTH[69]["angle"])]
    press(window, "Escape")
    pointer = point_of(window, 150)
    for _ in range(3):
        turn_wheel(window, pointer)
        settle()
    assert (viewport.second, viewport.width < 150) == (None, True)
    drag_plots(window, 150, -120)
    assert point_of(window, 150).x() == pytest.approx(pointer.x() - 120, abs=3)

    press(window, "Home", *["Up"] * 5, "Space")
    assert transport.rate.currentText() == "16×"
    qtbot.waitUntil(lambda: tick_at_cursor(window) > 20)
    press(window, "Space", "O")
    assert (viewport.playing, transport.play.icon_name) == (False, "play")
    window.workspace.go_to(at := next(at for at, line in enumerate(TRUTH) if line["other_speed"] > 4600))
    settle()
    assert readout(window)[0][0] == str(TRUTH[at]["other_speed"]) != str(TRUTH[at]["speed"])
    qtbot.mouseClick(transport.slider, LEFT, pos=transport.slider.rect().center())
    assert viewport.cursor == pytest.approx(475, abs=3)


def test_values_bookmarks_attempts_and_tables_follow_what_is_on_show(open_window, tmp_path, monkeypatch):
    ticks = published_trace()
    ticks[3]["angle"] += 40
    rows = rows_of(ticks)
    window = open_window(Request(replay=Session(timeline_of(rows[:50] + rows[53:]))))
    workspace, values = window.workspace, window.panel("Values")
    assert window.status_bar.tally.text() == "168 ticks, 3 missed"
    press(window, "N")
    assert readout(window)[:2] == [["4580", "4580", "0"], ["16674", "16634", "+40"]]
    assert values.verdict.text() == "Mismatch: angle was 40 higher"
    press(window, "Left")
    assert [each.text() for each in values.ahead] == ["8 ticks", "146 ticks", "0 ticks"]
    assert (window.stage.level.text(), values.clock.text()) == ("1st contact", "0.13")

    drop(window, record(tmp_path / "a.edgerec", "e!eX", "eEeX"))
    two_clears = pixels_of(window.stage.transport.slider, theme.current().good)
    press(window, "X")
    monkeypatch.setattr(dialogs, "ask_for_text", lambda *_: "died here")
    press(window, "M", "PgDown", "R", "End")
    assert (window.stage.attempt.text(), workspace.viewport.looping) == ("a friend's attempt 2", True)
    assert (values.clock.text(), values.details.text()) == ("0.59", "tick 44  ·  final time")
    bookmarks = page(window, "Bookmarks")
    assert [each[:3] for each in texts(bookmarks.table)] == [["13", "died here", "0.59"]]
    click_row(bookmarks.table, 0)
    bookmarks.remove.click()
    assert (tick_at_cursor(window), window.context.bookmarks.all()) == (13, [])
    drop(window, record(tmp_path / "b.edgerec", "eeX", "ee", "eeX", "eeX", "ee"))
    assert pixels_of(window.stage.transport.slider, theme.current().good) == 3 / 2 * two_clears > 0

    before = set(workspace.timeline.description.layout.fields)
    drop(window, FIXTURES / "sample.CT")
    assert "Speed" in set(workspace.timeline.description.layout.fields) - before
    window.action("close table").trigger()
    assert set(workspace.timeline.description.layout.fields) == before
