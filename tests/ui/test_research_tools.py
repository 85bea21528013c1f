"""The Research layout: expressions, the table of ticks, the X-Y plot, fields, bytes, and finding fields."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from companion import open_recording
from companion.judge.session import Session
from companion.ui.request import Request
from tests.paths import FIXTURES
from tests.support.recordings import standin_fixture
from tests.support.window import LEFT, click_row, drop, finish_jobs, lanes, page, press, settle, texts, tick_at_cursor

SOURCE, TRUTH = standin_fixture("version-1")
PRISM_TICKS = [now["tick"] for before, now in pairwise(TRUTH) if now["prisms"] > before["prisms"]]


@pytest.fixture
def window(open_window):
    window = open_window(Request(replay=Session.open(SOURCE)))
    window.open("Research")
    window.workspace.go_to(14)
    return window


def enter(box, text):
    box.setText(text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    settle()


def test_ticks_are_listed_and_plotted_by_expressions(window):
    ticks = page(window, "Ticks")
    box = ticks.where
    QTest.keyClicks(box, "1 + prism_b")
    QTest.keyClick(box, Qt.Key.Key_Tab)
    assert box.text() == "1 + prism_boost_timer"
    enter(box, " 1 + sped > 2")
    assert (box.fault, box.problem.text()) == (range(5, 9), "Unknown name 'sped': did you mean speed?")

    enter(box, "")
    enter(ticks.columns, "max(speed, 1), diff(angle)")
    expected = [TRUTH[14]["tick"], TRUTH[14]["speed"], TRUTH[14]["angle"] - TRUTH[13]["angle"]]
    assert ticks.table.text_at(ticks.table.current) == list(map(str, expected))
    click_row(ticks.table, 15)
    assert tick_at_cursor(window) == TRUTH[15]["tick"]
    enter(box, "diff(prisms) > 0")
    assert [int(line[0]) for line in texts(ticks.table)] == PRISM_TICKS
    window.activateWindow()
    press(window, "End", "F3", "F3")
    assert (tick_at_cursor(window), ticks.table.current) == (PRISM_TICKS[1], 1)

    plot = page(window, "X-Y")
    for box, text in ((plot.x_box, "tick"), (plot.y_box, "angle"), (plot.where, "diff(prisms) > 0")):
        enter(box, text)
    points = [(tick, TRUTH[tick - 1]["angle"]) for tick in PRISM_TICKS]
    assert list(zip(*plot.chart.getPlotItem().items[0].getData(), strict=True)) == points
    plot.chart.grab()
    point = plot.chart.mapFromScene(plot.chart.getViewBox().mapViewToScene(QPointF(*points[0])))
    QTest.mouseMove(plot.chart.viewport(), point)
    QTest.mouseClick(plot.chart.viewport(), LEFT, pos=point)
    assert tick_at_cursor(window) == PRISM_TICKS[0]
    for text in ("1.0 / 10 ** 18 / 10 ** 18 * angle", "10.0 ** 300 * angle"):  # as raw bytes can be, read as floats
        enter(plot.y_box, text)
        assert plot.chart.getAxis("left").labelText.startswith("× 1e")
        plot.chart.grab()


def test_fields_channels_and_bytes_are_read_plotted_and_named(window, complaints):
    fields = page(window, "Fields")

    def listed(words):
        fields.search.setText(words)
        return {name: rest for name, *rest in texts(fields.table)}

    assert set(listed("cube ACTION")) == {"action", "last_action", "other_action", "other_last_action"}
    assert listed("action")["action"][0] == "1 (moving)"
    assert listed("speed")["speed"] == [str(TRUTH[14]["speed"]), "+25", "Cube"]
    click_row(fields.table, 0)
    assert lanes(window)[-1].title == "speed"
    enter(fields.formula, "diff(angle)")
    gained = TRUTH[14]["angle"] - TRUTH[13]["angle"]
    assert (listed("diff")["diff(angle)"][0], lanes(window)[-1].curves[0].y[14]) == (str(gained), gained)
    drop(window, FIXTURES / "sample.CT")
    assert [listed(name)[name][0] for name in ("Unopened menu", "Freeze the timer")] == ["not recorded", "skipped"]

    view = page(window, "Bytes")
    assert (0x148 in view.grid.changed, 0x14C in view.grid.changed) == (True, False)
    QTest.mouseClick(view.grid, LEFT, pos=view.grid.cell(0x14A).center())
    assert view.selected.text() == f"+148 = {TRUTH[14]['speed']}  (speed)"
    enter(view.name, "angle")
    assert "taken" in complaints(window)[0]
    view.type.setCurrentText("byte")
    enter(view.name, "low byte")
    assert lanes(window)[-1].curves[0].y[14] == TRUTH[14]["speed"] % 256
    assert {"low byte", "diff(angle)"} <= set(open_recording(SOURCE).names)

    find = page(window, "Find")
    find.unnamed.setChecked(True)
    enter(find.box, "diff(x) != 0")
    finish_jobs(window)
    click_row(find.table, 0)
    place = find.table.item
    assert (place.field, lanes(window)[-1].title) == (None, place.name)
    assert window.panel("Plots").stack.lanes.in_sight[-1][0].title == place.name
    enter(find.name, "corner")
    assert [lane.title for lane in lanes(window)[-2:]] == ["low byte", "corner"]
    corner = open_recording(SOURCE).columns("corner")["corner"]
    assert (corner[1:] != corner[:-1]).tolist() == [now["x"] != before["x"] for before, now in pairwise(TRUTH)]
