"""The plots under the pointer, their lanes, attempts, bookmarks and exports."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from companion.judge.session import Session
from companion.sim.state import VALUES
from companion.ui import dialogs, theme
from companion.ui.model.picture import Mark
from companion.ui.model.plot_options import STANDARD_LANES, PlotOptions
from companion.ui.plots.hover import answer
from companion.ui.request import Request
from tests.support.recordings import published_trace, rows_of, standin_fixture, timeline_of
from tests.support.window import (
    LEFT,
    answer_file_dialogs,
    click_row,
    finish_jobs,
    lanes,
    page,
    pixels_of,
    point_of,
    press,
    settle,
)

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
FIELDS = ("x", "y", "z", "timer", "action", "direction", "prisms", "deaths", "fine_x", "fine_y", "total_steps", "size")
USUAL = ["Keys", "Cube", "Speed", "Angle", "Angle speed", "Steps since last prism", "Prism boost timer"]


@pytest.fixture
def recording(tmp_path):
    return shutil.copy(EVENING, tmp_path / "evening.edgerec")


@pytest.fixture
def window(open_window, recording):
    return open_window(Request(replay=Session.open(recording)))


@pytest.fixture
def showing(open_window):
    return lambda rows: open_window(Request(replay=Session(timeline_of(rows))))


@pytest.fixture
def bookmark(monkeypatch):
    def make(window, index, note):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (note, True))
        window.workspace.go_to(index)
        press(window, "M")

    return make


def stack(window):
    settle()
    return window.panel("Plots").stack


def titles(window):
    return [lane.title for lane in stack(window).lanes.picture.lanes]


def scale_of(window, title):
    return stack(window).lanes.scales[titles(window).index(title)]


def height_of(window, title):
    return scale_of(window, title).bottom - scale_of(window, title).top


def point(window, x, y):
    return QPoint(stack(window).lanes.left + x, round(y))


def drag(window, start, end):
    viewport = stack(window)
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, pos=end)
    settle()


def answers_at(window, tick):
    QTest.mouseMove(stack(window), point_of(window, tick))
    shown = stack(window).lanes
    return {lane.title: answer(lane, tick, dict(shown.keys)) for lane, _ in shown.in_sight}


def bands(window, title):
    found = stack(window).lanes.picture.lanes[titles(window).index(title)].bands
    edges = zip(found.left + 0.5, found.right - 0.5, found.kinds.tolist(), strict=True)
    return [(first, last, found.looks[kind].word) for first, last, kind in edges]


def cursor(window):
    return window.workspace.viewport.cursor


def test_the_values_under_the_pointer_are_shown_until_it_leaves(showing):
    ticks = published_trace()
    right = ticks[60]["speed"]
    ticks[60] = ticks[60] | {"speed": 7}
    window = showing(rows_of(ticks))
    found = answers_at(window, 100)
    assert (found["Angle"], found["Cube"]) == (str(ticks[99]["angle"]), "rolling")
    assert answers_at(window, 61)["Speed"] == f"7  ·  predicted {right}"
    assert pixels_of(stack(window), theme.current().raised) > 2000
    assert cursor(window) == 0
    QApplication.sendEvent(stack(window), QEvent(QEvent.Type.Leave))
    assert pixels_of(stack(window), theme.current().raised) < 1000


def test_the_pointer_invents_no_value_for_a_missed_tick(showing):
    rows = rows_of(published_trace())
    window = showing(rows[:50] + rows[55:])
    assert set(answers_at(window, 53).values()) == {""}
    assert stack(window).axis.name_place(53) == "tick 53, missed"
    assert stack(window).axis.name_place(66) == "tick 66  ·  level time 3.00"


def test_zoomed_out_the_pointer_gives_the_range(showing):
    window = showing(rows_of([{"speed": 10 + number % 3} for number in range(5000)]))
    press(window, "F")
    assert answers_at(window, 2500)["Speed"].startswith("10 to 12")


def test_zoomed_in_each_tick_has_a_point(showing):
    window = showing(rows_of([{"speed": 4000}] * 300))

    def thickness(tick):
        image, y = stack(window).grab().toImage(), point(window, 0, float(scale_of(window, "Speed").pixels(4000))).y()
        x = point_of(window, tick).x()
        return sum(image.pixelColor(x, y + down) == theme.current().live for down in range(-5, 6))

    wide = thickness(100)
    window.workspace.viewport.look_at(90, 20)
    assert thickness(100) >= 4 > max(wide, thickness(100.5))


def test_lines_are_smoothed_once_the_picture_is_still(window, qtbot):
    def shades():
        image = window.panel("Plots").stack.grab().toImage()
        return len(np.unique(np.frombuffer(image.constBits(), np.uint32)))

    press(window, "Right")
    plain = shades()
    qtbot.waitUntil(lambda: shades() > plain + 100)


def test_the_keys_share_one_lane_that_never_crosses_a_gap(showing):
    held = [{}, {"key_w": 1}, {"key_w": 128}, {"key_w": 1, "key_d": 1}, {}, *[{"key_left": 1}] * 5]
    rows = rows_of(held)
    window = showing(rows[:7] + rows[8:])
    assert bands(window, "Keys") == [(2, 3, "W"), (4, 4, "W+D"), (6, 7, "←"), (9, 10, "←")]
    assert height_of(window, "Keys") < 30


def test_the_cube_lane_says_what_the_stand_in_was_doing(open_window):
    path, truth = standin_fixture("standin-free")
    window = open_window(Request(replay=Session.open(path)))
    window.workspace.viewport.look_at(0, 700)
    said = {tick: word for first, last, word in bands(window, "Cube") for tick in range(int(first), int(last) + 1)}
    for move, words in (("stand", {"standing"}), ("fall", {"falling"}), ("resize", {"resizing"})):
        assert {said[line["tick"]] for line in truth[5:690] if line["move"] == move and line["action"] != 1} >= words
    assert {said[line["tick"]] for line in truth[5:690] if line["move"] == "roll"} == {"rolling", "climbing"}


def test_a_plotted_key_has_upright_edges(showing):
    window = showing(rows_of([{"key_w": int(number >= 5)} for number in range(10)]))
    window.workspace.plots.plot("key_w", shown=True)
    window.workspace.viewport.look_at(0, 12)
    image, scale = stack(window).grab().toImage(), scale_of(window, "key_w")
    x = point_of(window, 5.5).x()
    for value in (0.25, 0.75):
        y = point(window, 0, float(scale.pixels(value))).y()
        assert theme.current().live in [image.pixelColor(x + aside, y) for aside in (-1, 0, 1)]


def test_a_derived_channel_is_plotted_and_follows_its_definition(window):
    for factor in (2, 3):
        window.context.fields.define_channel("more", f"speed * {factor}")
        assert lanes(window)[-1].curves[0].y[:50].tolist() == [factor * line["speed"] for line in TRUTH[:50]]


def test_any_number_of_fields_is_plotted_and_the_rest_are_scrolled_to(window):
    for name in FIELDS:
        window.workspace.plots.plot(name, shown=True)
    assert titles(window) == [*USUAL, *FIELDS]
    plots = stack(window)
    plots.scroll_bar.setValue(0)
    assert (plots.scroll_bar.isVisible(), plots.lanes.in_sight[0][0].title) == (True, "Keys")
    assert min(height_of(window, name) for name in FIELDS) >= 40
    plots.scroll_bar.setValue(plots.scroll_bar.maximum())
    assert scale_of(window, FIELDS[-1]).bottom == pytest.approx(plots.lanes.bottom, abs=1)


def test_lanes_are_moved_resized_and_hidden_with_the_mouse_and_remembered(window, open_window, recording):
    drag(window, point(window, 15, scale_of(window, "Angle").top + 9), point(window, 15, scale_of(window, "Keys").top))
    drag(window, point(window, -20, scale_of(window, "Keys").top + 9), point(window, -20, 2000))
    assert titles(window) == ["Angle", "Cube", "Speed", *USUAL[4:], "Keys"]

    before, edge = height_of(window, "Speed"), point(window, 300, scale_of(window, "Speed").bottom)
    drag(window, edge, edge + QPoint(0, 25))
    assert [height_of(window, title) - before for title in ("Speed", "Angle speed")] == pytest.approx([25, -25], abs=2)

    cross = point(window, stack(window).lanes.width - 10, scale_of(window, "Cube").top + 10)
    QTest.mouseClick(stack(window), LEFT, pos=cross)
    press(window, "T")
    assert ("Cube" in titles(window), cursor(window)) == (False, 0)
    arranged = titles(window), [lane.weight for lane in lanes(window)]
    window.close()

    window = open_window(Request(replay=Session.open(recording)))
    assert (titles(window), [lane.weight for lane in lanes(window)]) == arranged
    assert window.panel("Plots").axis.currentText() == "Level time"
    menu = window.panel("Plots").lanes_menu
    for text, expected in (("What the cube is doing", ["Angle", "Cube"]), ("Reset the lanes", USUAL)):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()
        assert titles(window)[: len(expected)] == expected


def test_a_click_on_an_edge_moves_the_cursor_and_a_drag_sideways_pans(window):
    edge = QPoint(point_of(window, 100).x(), point(window, 0, scale_of(window, "Speed").bottom).y())
    QTest.mouseClick(stack(window), LEFT, pos=edge)
    assert TRUTH[cursor(window)]["tick"] == 100
    height = height_of(window, "Speed")
    drag(window, edge + QPoint(90, 0), edge + QPoint(30, 8))
    assert (point_of(window, 100).x(), height_of(window, "Speed")) == (pytest.approx(edge.x() - 60, abs=2), height)


def test_with_every_lane_hidden_the_plots_still_work(window):
    for name in STANDARD_LANES:
        window.workspace.plots.plot(name, shown=False)
    assert answers_at(window, 50) == {}
    assert not stack(window).grab().isNull()


@pytest.mark.parametrize("saved", ["", "[]", "7", '{"weights": []}', '{"weights": {"a": "b"}, "level_time": 0}'])
def test_settings_that_make_no_sense_leave_the_usual_lanes(saved):
    options = PlotOptions()
    options.restore(saved)
    assert (options.lanes(), options.hidden) == (list(STANDARD_LANES), set())


def test_the_axis_shows_ticks_or_the_time_of_each_attempt(window):
    assert stack(window).lanes.labels()[1:3] == [(50, "50"), (100, "100")]
    press(window, "T")
    second = TRUTH[STARTS[1]]["tick"] - 1
    labels = dict(stack(window).lanes.labels())
    assert (labels[44], labels[88], labels[second + 44]) == ("2.00", "4.00", "2.00")


def test_keys_go_through_the_attempts_and_each_is_fitted(window):
    for start, following in zip(STARTS[1:], [*STARTS[2:], len(TRUTH)], strict=True):
        press(window, "PgDown")
        picture, first, last = stack(window).lanes.picture, TRUTH[start]["tick"], TRUTH[following - 1]["tick"]
        assert cursor(window) == start
        assert picture.left <= first < last <= picture.left + picture.width < picture.left + 1.1 * (last - first)
    press(window, "PgDown")
    assert "no later attempt" in window.banner.text()
    press(window, "Right", "PgUp", "PgUp")
    assert cursor(window) == STARTS[-2]


def test_an_attempt_that_is_replayed_stops_at_its_end_and_is_the_one_exported(window, monkeypatch):
    viewport, offered = window.workspace.viewport, []
    window.context.documents.replay(window.workspace.session, STARTS[1])
    left = viewport.left
    press(window, "Space")
    for _ in range(100):
        viewport.advance(0.1)
    assert (cursor(window), viewport.playing, viewport.left) == (STARTS[2] - 1, False, left)
    monkeypatch.setattr(dialogs, "ask_where_to_save", lambda _parent, _title, name, _kinds: offered.append(name))
    window.action("export attempt").trigger()
    assert offered[0].endswith("-1st-contact-attempt-2-simulated")
    viewport.toggle_play()
    assert (cursor(window), viewport.playing) == (STARTS[1], True)


@pytest.mark.parametrize("number", [2, 4])
def test_a_loop_shows_every_tick_of_its_attempt_and_no_other(window, number):
    viewport, seen = window.workspace.viewport, []
    window.workspace.go_to(STARTS[number] + 5)
    press(window, "R")
    viewport.toggle_play()
    for _ in range(700):
        viewport.advance(1 / 60)
        seen.append(cursor(window))
    assert set(seen) == set(range(STARTS[number], [*STARTS, len(TRUTH)][number + 1]))
    assert (viewport.playing, (np.diff(seen) < 0).sum() >= 2) == (True, True)
    press(window, "Home")
    assert (viewport.opened, viewport.looping) == (None, False)


def test_keys_go_to_each_death_and_to_the_first_tick_of_each_finding(open_window):
    path, truth = standin_fixture("standin-free")
    window = open_window(Request(replay=Session.open(path)))
    deaths = [at for at in range(1, len(truth)) if truth[at]["deaths"] > truth[at - 1]["deaths"]]
    assert [(press(window, "X"), cursor(window))[1] for _ in deaths] == deaths
    assert truth[deaths[-1]]["tick"] in stack(window).lanes.picture.marks[Mark.DEATH][0]
    press(window, "Shift+X")
    assert cursor(window) == deaths[-2]
    press(window, "Home")
    firsts = sorted([line["fault"] for line in truth].index(name) for name in VALUES)
    assert [(press(window, "J"), cursor(window))[1] for _ in range(len(firsts) + 1)] == [*firsts, firsts[-1]]


@pytest.mark.portability
def test_bookmarks_are_kept_beside_the_recording_and_never_in_it(window, recording, open_window, bookmark):
    bookmark(window, 200, "<b>späte</b> Kurve")
    bookmark(window, 30, "first")
    bookmark(window, 30, "changed")
    assert recording.read_bytes() == EVENING.read_bytes()
    beside = recording.with_name("evening.bookmarks.json")
    assert [each["tick"] for each in json.loads(beside.read_bytes())["bookmarks"]] == [31, 201]

    window = open_window(Request(replay=Session.open(recording)))
    assert stack(window).lanes.picture.notes == [(31, "changed"), (201, "<b>späte</b> Kurve")]
    window.action("next bookmark").trigger()
    assert cursor(window) == 30
    panel = page(window, "Bookmarks")
    assert panel.table.text_at(1)[1::2] == ["<b>späte</b> Kurve", "1st contact, attempt 2"]
    click_row(panel.table, 1)
    assert cursor(window) == 200
    panel.remove.click()
    assert stack(window).lanes.picture.notes == [(31, "changed")]
    assert "Kurve" not in beside.read_text("utf-8")


def test_two_windows_and_an_older_recording_of_that_name_keep_their_bookmarks(recording, open_window, bookmark):
    beside = recording.with_name("evening.bookmarks.json")
    beside.write_text('{"bookmarks": [{"row": 10, "tick": 99999, "note": "older"}]}')
    windows = []
    for _ in range(2):
        windows.append(open_window(Request(replay=Session.open(recording))))
    for window, index in zip(windows, (10, 20), strict=True):
        window.context.bookmarks.put(window.workspace.session, index, "mine")
    assert [each["tick"] for each in json.loads(beside.read_bytes())["bookmarks"]] == [99999, 11, 21]
    assert [each.row for each in windows[1].context.bookmarks.all()] == [10, 20]


@pytest.mark.parametrize("text", ["{", "[]", '{"bookmarks": [{"row": "1", "tick": 1, "note": ""}]}'])
def test_a_damaged_file_of_bookmarks_is_not_overwritten(recording, open_window, bookmark, complaints, text):
    beside = recording.with_name("evening.bookmarks.json")
    beside.write_text(text)
    window = open_window(Request(replay=Session.open(recording)))
    bookmark(window, 30, "not lost")
    assert ("damaged" in complaints(window)[0], beside.read_text()) == (True, text)
    beside.unlink()
    bookmark(window, 40, "")
    assert [each["note"] for each in json.loads(beside.read_bytes())["bookmarks"]] == ["not lost", ""]


def test_an_exported_picture_says_what_it_shows_and_has_every_lane(window, tmp_path, monkeypatch):
    for name in FIELDS:
        window.workspace.plots.plot(name, shown=True)
    press(window, "PgDown")
    for name in ("a.svg", "a.png"):
        answer_file_dialogs(monkeypatch, tmp_path / name)
        window.action("export picture").trigger()
        finish_jobs(window)
    words = [each.strip() for each in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()]
    assert {"1st contact, attempt 2", "observed", "predicted", *USUAL, *FIELDS} <= set(words)
    details = QImage(tmp_path / "a.png").text("Description")
    assert f"ticks {TRUTH[STARTS[1]]['tick']} to {TRUTH[STARTS[2] - 1]['tick']}" in details
    assert "Simulated" in details
    assert "the default model" in details
