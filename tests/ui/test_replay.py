"""Driving the window over a recording."""

import csv
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QLabel

from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.ui import theme
from companion.ui.model.picture import Ink, Mark
from companion.ui.request import Request
from tests.paths import FIXTURES
from tests.support.recordings import published_trace, rows_of, standin_fixture, timeline_of, write
from tests.support.window import (
    answer_file_dialogs,
    click_plots,
    click_row,
    drag_plots,
    finish_jobs,
    lanes,
    page,
    pixels_of,
    point_of,
    press,
    settle,
    tick_at_cursor,
    turn_wheel,
)

FAULTY, TRUTH = standin_fixture("version-1")
FAULTS = [line["tick"] for line in TRUTH if line["fault"] and not line["fault"].startswith("other")]


@pytest.fixture
def window(open_window):
    return open_window(Request(replay=Session.open(FAULTY)))


def readout(window):
    return [[cell.text() for cell in line] for line in window.panel("Values").cells]


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    finish_jobs(window)


def test_keys_step_and_jump_between_mismatches(window):
    press(window, "Right", "Right", "Left")
    assert tick_at_cursor(window) == 2
    press(window, "N", "N", "N", "P")
    assert tick_at_cursor(window) == FAULTS[1]
    press(window, "End", "N")
    assert (tick_at_cursor(window), window.banner.text()) == (950, "There is no later mismatch.")
    press(window, "Home")
    assert tick_at_cursor(window) == 1


def test_the_readout_shows_live_predicted_and_their_difference(open_window):
    ticks = published_trace()[:12]
    ticks[3]["angle"] += 40
    window = open_window(Request(replay=Session(timeline_of(rows_of(ticks)))))
    press(window, "N")
    assert readout(window)[:2] == [["4580", "4580", "0"], ["16674", "16634", "+40"]]
    assert window.panel("Values").verdict.text().startswith("Mismatch: angle is 40 too high")
    press(window, "Left")
    assert [each.text() for each in window.panel("Values").ahead] == ["8 ticks", "146 ticks", "0 ticks"]
    assert (window.stage.level.text(), window.panel("Values").clock.text()) == ("1st contact", "0.13")
    assert window.panel("Values").cube.pose[0] == pytest.approx(90 * 10340 / 126976)


def test_a_click_in_the_list_jumps_to_its_mismatch(window):
    panel = page(window, "Findings")
    assert sum(int(panel.table.text_at(row)[1]) for row in range(5)) == len(FAULTS)
    assert not panel.ticks.isVisible()
    click_row(panel.table, 0)
    settle()
    click_row(panel.ticks, 1)
    assert tick_at_cursor(window) == int(panel.ticks.text_at(1)[0]) != int(panel.ticks.text_at(0)[0])
    assert tick_at_cursor(window) in FAULTS


def test_going_to_a_mismatch_selects_its_finding_and_its_row(window):
    panel = page(window, "Findings")
    press(window, "Home")
    for fault in FAULTS[:3]:
        press(window, "N")
        settle()
        assert int(panel.ticks.text_at(panel.ticks.current)[0]) == fault


def test_the_mouse_places_both_cursors_drags_one_and_pans(window):
    click_plots(window, 100)
    click_plots(window, 70, Qt.MouseButton.RightButton)
    assert window.panel("Values").apart.text() == "30 ticks apart: 1.36 on the game's clock"
    assert readout(window)[1][:2] == [str(TRUTH[99]["angle"]), str(TRUTH[69]["angle"])]
    left = window.workspace.viewport.left
    drag_plots(window, 100, 100)
    assert (tick_at_cursor(window) > 120, window.workspace.viewport.left) == (True, left)
    drag_plots(window, 200, -200)
    assert window.workspace.viewport.left > left + 40
    press(window, "Escape")
    assert window.workspace.viewport.second is None


def test_the_wheel_zooms_about_the_pointer_and_a_drag_carries_the_ticks_with_it(window):
    stack, viewport = window.panel("Plots").stack, window.workspace.viewport
    pointer = point_of(window, 150)
    for _ in range(3):  # with no redraw between them
        turn_wheel(window, pointer)
    settle()
    assert viewport.width < 150
    assert point_of(window, 150).x() == pytest.approx(pointer.x(), abs=2)
    drag_plots(window, 150, -120)
    assert point_of(window, 150).x() == pytest.approx(pointer.x() - 120, abs=2)
    assert stack.bottom_axis.ends == (viewport.left, viewport.left + viewport.width)


def test_a_new_window_fits_a_small_screen(open_window):
    window = open_window(Request(replay=Session(timeline_of([]))), size=None)
    assert window.screen().availableGeometry().height() >= window.frameGeometry().height()


def test_it_plays_pauses_and_scrubs(window, qtbot):
    press(window, *["Up"] * 9, "Space")
    assert window.stage.transport.rate.currentText() == "16×"
    qtbot.waitUntil(lambda: tick_at_cursor(window) > 50)
    press(window, "Space")
    assert (window.workspace.viewport.playing, window.stage.transport.play.icon_name) == (False, "play")
    window.stage.transport.slider.setValue(699)
    picture = (settle(), window.panel("Plots").stack.lanes.picture)[1]
    assert (tick_at_cursor(window), picture.left < 700 < picture.left + picture.width) == (700, True)


def test_live_predicted_and_forecast_all_show_where_they_coincide(window, qtbot):
    click_plots(window, 30)
    for colours, name in ((theme.LIGHT, "Light"), (theme.DARK, "Dark")):
        theme.choose(name)
        qtbot.wait(20)
        settle()
        for colour in (colours.background, colours.live, colours.predicted, colours.forecast):
            assert pixels_of(window.panel("Plots").stack, colour) > 500
    marks = window.panel("Plots").stack.lanes.picture.marks
    assert all(marks[mark].size for mark in (Mark.STEP, Mark.PRISM, Mark.MISMATCH))


def test_the_differences_view_and_the_other_cube(window):
    press(window, "D")
    speed = lanes(window)[0].curves[0]
    assert speed.x[abs(speed.y) > 0][0] == FAULTS[0]
    press(window, "D", "O")
    assert window.panel("Values").verdict.text() == "This level has no other cube"
    at = next(at for at, line in enumerate(TRUTH) if line["other_speed"] > 4600)
    window.workspace.go_to(at)
    settle()
    assert readout(window)[0][0] == str(TRUTH[at]["other_speed"]) != str(TRUTH[at]["speed"])


def test_a_gap_is_marked_and_no_line_crosses_it(open_window):
    rows = rows_of(published_trace())
    window = open_window(Request(replay=Session(timeline_of(rows[:50] + rows[53:]))))
    live = next(curve for curve in lanes(window)[0].curves if curve.ink is Ink.LIVE)
    assert window.panel("Plots").stack.lanes.picture.marks[Mark.GAP].tolist() == [[50.5], [53.5]]
    assert (live.y[50] != live.y[50], window.status_bar.tally.text()) == (True, "168 ticks, 3 missed")


def test_zoomed_out_no_spike_or_mismatch_is_hidden(open_window):
    ticks = published_trace() * 400
    ticks[33_333] = ticks[33_333] | {"speed": 99_999}
    window = open_window(Request(replay=Session(timeline_of(rows_of(ticks)))))
    press(window, "F")
    live = lanes(window)[0].curves[1]
    assert (live.thinned, len(live.x) < 1000, live.y[1].max()) == (True, True, 99_999)
    assert 33_334 in window.panel("Plots").stack.lanes.picture.marks[Mark.MISMATCH][0]
    assert pixels_of(window.panel("Plots").stack, theme.current().bad) > 10


def test_files_open_by_drop_menu_and_recent_list(replay, demo_file, monkeypatch, complaints):
    drop(replay, FAULTY)
    assert replay.status_bar.status.text() == "Replaying version-1.edgerec"
    assert "simulated" in replay.windowTitle()
    answer_file_dialogs(monkeypatch, FIXTURES / "README.md")
    replay.action("open").trigger()
    finish_jobs(replay)
    assert complaints(replay) == ["README.md is not an EDGE Companion recording."]
    replay.menus.recent.aboutToShow.emit()
    assert [action.text() for action in replay.menus.recent.actions()] == ["version-1.edgerec", "demo.edgerec"]
    replay.menus.recent.actions()[1].trigger()
    assert replay.workspace.session.path == demo_file


def test_a_cut_or_empty_recording_says_so(replay, tmp_path):
    (tmp_path / "cut.edgerec").write_bytes(FAULTY.read_bytes()[:20_000])
    drop(replay, tmp_path / "cut.edgerec")
    assert replay.banner.words.isVisible()
    assert "The end is missing" in replay.banner.text()
    drop(replay, write(tmp_path / "empty.edgerec", []))
    assert (replay.stage.welcome.isVisible(), replay.stage.welcome.heading.text()) == (
        True,
        "This recording holds no ticks",
    )


def test_no_label_anywhere_reads_its_text_as_markup(replay):
    for name in ("Attempts", "Calculator", "Speeds", "Evidence", "Plots"):
        page(replay, name)
    for name in ("Level", "Fields", "Bytes"):
        page(replay, name)
    assert {label.textFormat() for label in replay.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_other_constants_are_tried_and_their_shared_cause_is_said_once(open_window, tmp_path):
    window = open_window(Request(replay=Session.open(standin_fixture("standin-evening")[0])))
    (tmp_path / "mine.toml").write_text("tipping_angle = 48000")
    drop(window, tmp_path / "mine.toml")
    panel = page(window, "Findings")
    assert f"{len(window.workspace.comparison.mismatches)} ticks fit a tipping angle between" in panel.summary.text()
    assert "constants from mine.toml" in window.status_bar.status.text()
    window.action("published").trigger()
    assert (len(page(window, "Findings").table), panel.summary.isVisible()) == (0, False)


def test_it_remembers_its_layout(open_window, demo_file):
    first = open_window(Request(replay=Session.open(demo_file)))
    page(first, "Fields")
    first.workspace.plots.plot("timer", shown=True)
    first.close()
    second = open_window(Request(replay=Session.open(demo_file)))
    assert (second.panel("Fields").isVisible(), lanes(second)[-1].title) == (True, "timer")


def test_exports_of_a_stretch_a_picture_and_the_fields(replay, tmp_path, monkeypatch, complaints):
    def export(name, file):
        answer_file_dialogs(monkeypatch, tmp_path / file)
        replay.action(name).trigger()
        finish_jobs(replay)
        return tmp_path / file

    def ticks(path):
        return [int(line["tick"]) for line in csv.DictReader(path.read_text().splitlines())]

    export("export between", "none.csv")
    assert "second cursor" in complaints(replay)[0]
    press(replay, "Right", "B", "Right", "Right")
    assert ticks(export("export between", "a.csv")) == [2, 3, 4]
    assert ticks(export("export attempt", "b.csv"))[-1] == replay.workspace.attempt.ticks
    assert len(ticks(export("export all", "c.csv"))) == 2000
    assert QImage(export("export picture", "plots.png")).text("Title") == "demo heights, attempt 1"
    drawing = ElementTree.parse(export("export picture", "plots.svg")).getroot()
    assert "SIMULATED" in "".join(drawing.itertext())
    live = [each for each in drawing.findall(".//{*}g") if each.get("stroke") == theme.current().live.name()]
    assert max(map(len, live)) > 100  # the curves are lines, not a bitmap
    assert "speed" in {entry.description for entry in read_table(export("export table", "ours.CT"))}
