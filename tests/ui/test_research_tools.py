"""The expression box, the table of ticks, the X-Y plot, channels, and finding fields."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from companion import open_recording
from companion.expressions.syntax import parse
from companion.judge.session import Session
from companion.ui.request import Request
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.recordings import rows_of, standin_fixture, timeline_of
from tests.support.window import LEFT, click_row, finish_jobs, lanes, page, press, settle, tick_at_cursor

SOURCE, TRUTH = standin_fixture("version-1")
PRISM_TICKS = [now["tick"] for before, now in pairwise(TRUTH) if now["prisms"] > before["prisms"]]


@pytest.fixture
def window(open_window):
    window = open_window(Request(replay=Session.open(SOURCE)))
    window.open("Research")
    window.workspace.go_to(14)
    return window


def enter(box, text):
    box.clear()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    box._popup.hide()
    settle()


def test_the_box_completes_names_and_marks_a_mistake(window):
    box = page(window, "Ticks").where
    QTest.keyClicks(box, "1 + prism_b")
    QTest.keyClick(box, Qt.Key.Key_Tab)
    assert box.text() == "1 + prism_boost_timer"
    enter(box, " 1 + sped > 2")
    assert (box.fault, box.problem.isVisible()) == (range(5, 9), True)
    assert box.problem.text() == "Unknown name 'sped': did you mean speed?"
    box.grab()


def test_with_no_condition_the_table_follows_the_cursor(window):
    ticks = page(window, "Ticks")
    enter(ticks.columns, "max(speed, 1), diff(angle)")
    expected = [TRUTH[14]["tick"], TRUTH[14]["speed"], TRUTH[14]["angle"] - TRUTH[13]["angle"]]
    assert ticks.table.text_at(ticks.table.current) == list(map(str, expected))
    click_row(ticks.table, 15)
    assert tick_at_cursor(window) == TRUTH[15]["tick"]


def test_keys_go_through_the_ticks_where_a_condition_holds(window):
    ticks = page(window, "Ticks")
    enter(ticks.where, "diff(prisms) > 0")
    assert [int(ticks.table.text_at(n)[0]) for n in range(len(ticks.table))] == PRISM_TICKS
    window.activateWindow()
    press(window, "F3", "F3")
    assert (tick_at_cursor(window), ticks.table.current) == (PRISM_TICKS[1], 1)
    window.action("previous found").trigger()
    assert tick_at_cursor(window) == PRISM_TICKS[0]


def test_the_table_keeps_up_with_new_ticks(open_window):
    rows = rows_of({"speed": number % 3} for number in range(12))
    session = Session(timeline_of(rows[:5]))
    window = open_window(Request(replay=session))
    ticks = page(window, "Ticks")
    enter(ticks.where, "diff(speed) < 0")
    session.take(rows[5:])
    window.workspace.notice_ticks()
    QTest.qWait(300)
    assert [ticks.table.text_at(n)[0] for n in range(len(ticks.table))] == ["4", "7", "10"]


def test_a_click_on_a_point_goes_to_its_tick(window):
    plot = page(window, "X-Y")
    for box, text in ((plot.x_box, "tick"), (plot.y_box, "angle"), (plot.where, "diff(prisms) > 0")):
        enter(box, text)
    angles = {line["tick"]: line["angle"] for line in TRUTH}
    assert list(zip(*plot.dots.getData(), strict=True)) == [(tick, angles[tick]) for tick in PRISM_TICKS]
    plot.chart.grab()
    point = plot.chart.mapFromScene(
        plot.chart.getViewBox().mapViewToScene(QPointF(PRISM_TICKS[1], angles[PRISM_TICKS[1]]))
    )
    QTest.mouseMove(plot.chart.viewport(), point)
    QTest.mouseClick(plot.chart.viewport(), LEFT, pos=point)
    assert tick_at_cursor(window) == PRISM_TICKS[1]


def test_a_channel_is_listed_plotted_and_remembered(window, demo_file):
    fields = page(window, "Fields")
    enter(fields.formula, "diff(angle)")
    expected = TRUTH[14]["angle"] - TRUTH[13]["angle"]
    assert fields.items["diff(angle)"].text(1) == str(expected)
    assert (lanes(window)[-1].title, lanes(window)[-1].curves[0].y[14]) == ("diff(angle)", expected)
    assert "diff(angle)" in open_recording(demo_file).names
    window.workspace.fields.forget_channel("diff(angle)")
    settle()
    assert ("diff(angle)" in fields.items, len(lanes(window))) == (False, 5)


@needs_offline
def test_a_hidden_field_is_found_plotted_and_named(open_window, tmp_path):
    path, truth = played(tmp_path, "--script", "free:2000", "--hidden-fields")
    window = open_window(Request(replay=Session.open(path)))
    window.open("Research")
    assert 0xA1 not in page(window, "Bytes").grid.names
    find = page(window, "Find")
    find.unnamed.setChecked(True)
    enter(find.box, "diff(action == 2) > 0")
    finish_jobs(window)
    assert find.table.text_at(0)[1:] == ["world+A1", "u8", "unnamed"]
    click_row(find.table, 0)
    assert lanes(window)[-1].title == "world_A1_u8"
    assert "world_A1_u8" in [lane.title for lane, _ in window.panel("Plots").stack.lanes.in_sight()]
    find.name.setText("climbing")
    find.name_button.click()
    assert [lane.title for lane in lanes(window)[5:]] == ["climbing"]
    assert open_recording(path).columns("climbing")["climbing"].tolist() == [int(line["half"] > 0) for line in truth]
    view = page(window, "Bytes")
    view.object.setCurrentText("World")
    assert (view.grid.names[0xA1], 0xA2 in view.grid.names) == ("climbing", False)


def test_the_next_tick_found_goes_round_from_the_end(replay):
    workspace = replay.workspace
    workspace.matches.look_for(parse("tick in (5, 9)"))
    workspace.go_to(len(workspace.session) - 1)
    workspace.matches.go(forward=True)
    assert tick_at_cursor(replay) == 5
    workspace.matches.go(forward=False)
    assert tick_at_cursor(replay) == 9
