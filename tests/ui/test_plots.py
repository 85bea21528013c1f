"""The stacked plots on screen: the pointer, the lanes, attempts, bookmarks and pictures."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.ui import theme
from companion.ui.model.picture import Curve, Ink, Lane, Picture
from companion.ui.model.source import Source
from companion.ui.plots.hover import answer
from companion.ui.plots.scales import value_range
from companion.ui.plots.stack import Stack
from companion.ui.request import Request
from tests.support.recordings import standin_fixture
from tests.support.window import (
    LEFT,
    answer_file_dialogs,
    finish_jobs,
    lanes,
    pixels_of,
    point_of,
    press,
    settle,
    turn_wheel,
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


def lane_of(*values, **style):
    return Lane(
        "",
        [
            Curve(ink, np.arange(len(y), dtype=float), np.array(y, float))
            for ink, y in zip(Ink, values, strict=False)
            if y
        ],
        **style,
    )


@pytest.mark.parametrize(
    ("values", "least", "expected"),
    [
        ([3, np.nan, 7], None, (3, 7)),
        ([np.nan], None, (0, 1)),
        ([5, 5], None, (4, 6)),
        ([3, 7], (0, 80), (0, 80)),
        ([-1, 81], (0, 80), (-10, 120)),
        ([np.nan], (0, -80), (-80, 0)),  # a user's constant may be negative
    ],
)
def test_a_lane_spans_its_values_and_grows_past_its_least_range_in_jumps(values, least, expected):
    assert value_range(lane_of(values, least_range=least)) == expected


def test_the_pointer_names_only_what_differs_and_invents_nothing():
    lane, names = lane_of([5, 6, np.nan], [], [5, -7.5, np.nan]), {Ink.PREDICTED: "simulated"}
    assert [answer(lane, place, names) for place in range(4)] == ["5", "−7.5  ·  simulated 6", "", ""]
    wide = Lane("", [Curve(Ink.LIVE, np.array([0.0, 8]), np.array([[1.0, 2], [1, 9]]), thinned=True)])
    assert [answer(wide, place, {}) for place in (7, 8, 15, 16)] == ["1", "2 to 9", "2 to 9", ""]


def test_what_a_stack_paints(qtbot):
    qtbot.addWidget(plots := Stack())
    plots.resize(600, 300)
    plots.show()

    def inked(x, y):
        image, at = plots.grab().toImage(), (plots.lanes.pixels(x), plots.lanes.scales[0].pixels(y))
        column, row = (round(float(each)) for each in at)
        return sum(image.pixelColor(column, row + down) == theme.current().live for down in range(-5, 6))

    def shades():
        image = plots.grab().toImage()
        return len(np.unique(np.frombuffer(image.constBits(), np.uint32)))

    for width, dotted in ((300, False), (20, True)):
        plots.show_picture(Picture(0, width, [lane_of([], [], [4] * 300)], {}))
        assert (inked(10, 4) >= 4, inked(10.5, 4)) == (dotted, 2)
    plots.show_picture(Picture(0, 12, [lane_of([], [], [0] * 5 + [1] * 5, stepped=True)], {}))
    assert inked(4.5, 0.25) == inked(4.5, 0.75) == 11

    plots.show_picture(Picture(0, 300, [lane_of([], [], np.sin(np.arange(300)).tolist())], {}))
    plain = shades()
    qtbot.waitUntil(lambda: shades() > plain + 50)
    QTest.mouseMove(plots, QPoint(300, 150))
    assert pixels_of(plots, theme.current().raised) > 1000
    QApplication.sendEvent(plots, QEvent(QEvent.Type.Leave))
    assert pixels_of(plots, theme.current().raised) < 300


def test_the_mouse_arranges_the_lanes_and_moves_the_view(window):
    viewport = window.workspace.viewport
    drag(window, point(window, 15, scale_of(window, "Angle").top + 9), point(window, 15, scale_of(window, "Keys").top))
    drag(window, point(window, -20, scale_of(window, "Keys").top + 9), point(window, -20, 2000))
    assert titles(window) == ["Angle", "Cube", "Speed", *USUAL[4:], "Keys"]
    before, edge = height_of(window, "Speed"), point(window, 300, scale_of(window, "Speed").bottom)
    drag(window, edge, edge + QPoint(0, 25))
    assert [height_of(window, title) - before for title in ("Speed", "Angle speed")] == pytest.approx([25, -25], abs=2)
    cross = point(window, stack(window).lanes.width - 10, scale_of(window, "Cube").top + 10)
    QTest.mouseClick(stack(window), LEFT, pos=cross)
    assert ("Cube" in titles(window), viewport.cursor) == (False, 0)
    menu = window.panel("Plots").lanes_menu
    for text, expected in (("What the cube is doing", ["Angle", "Cube"]), ("Reset the lanes", USUAL)):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()
        assert titles(window)[: len(expected)] == expected

    edge = QPoint(point_of(window, 100).x(), int(scale_of(window, "Speed").bottom))
    QTest.mouseClick(stack(window), LEFT, pos=edge)
    drag(window, edge, QPoint(point_of(window, 80).x(), edge.y()))
    assert TRUTH[viewport.cursor]["tick"] == 80
    drag(window, edge + QPoint(90, 0), edge + QPoint(30, 8))
    assert (point_of(window, 100).x(), lanes(window)[0].weight) == (pytest.approx(edge.x() - 60, abs=2), 1)
    at, width = point_of(window, 150), viewport.width
    for _ in range(3):  # faster than the window is drawn
        turn_wheel(window, at)
    settle()
    assert (point_of(window, 150).x(), viewport.width) == (pytest.approx(at.x(), abs=2), pytest.approx(width / 1.35**3))


def test_an_attempt_is_fitted_and_exported_with_every_lane(window, tmp_path, monkeypatch):
    assert stack(window).lanes.labels()[1:3] == [(50, "50"), (100, "100")]
    press(window, "T")
    labels, second = dict(stack(window).lanes.labels()), TRUTH[STARTS[1]]["tick"] - 1
    assert (labels[44], labels[88], labels[second + 44]) == ("2.00", "4.00", "2.00")
    for name in FIELDS:
        window.workspace.plots.plot(name, shown=True)
    assert (titles(window), stack(window).scroll_bar.isVisible()) == ([*USUAL, *FIELDS], True)
    assert scale_of(window, FIELDS[-1]).bottom == pytest.approx(stack(window).lanes.bottom, abs=1)

    press(window, "PgDown")
    picture, first, last = stack(window).lanes.picture, TRUTH[STARTS[1]]["tick"], TRUTH[STARTS[2] - 1]["tick"]
    assert picture.left <= first < last <= picture.left + picture.width < picture.left + 1.1 * (last - first)
    for name in ("a.svg", "a.png"):
        answer_file_dialogs(monkeypatch, tmp_path / name)
        window.action("export picture").trigger()
        finish_jobs(window)
    words = [each.strip() for each in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()]
    assert {"1st contact, attempt 2", "observed", "predicted", *USUAL, *FIELDS} <= set(words)
    assert f"ticks {first} to {last}" in QImage(tmp_path / "a.png").text("Description")


@pytest.mark.portability
def test_bookmarks_are_kept_beside_the_recording_and_a_damaged_file_of_them_is_left_alone(models, recording):
    beside = recording.with_name("evening.bookmarks.json")
    beside.write_text("{")
    models.workspace.show(Source(session := Session.open(recording)))
    with pytest.raises(CompanionError, match="damaged"):
        models.bookmarks.put(session, 30, "not lost")
    assert beside.read_text() == "{"
    beside.write_text('{"bookmarks": [{"row": 10, "tick": 99999, "note": "of an older recording of this name"}]}')
    models.bookmarks.put(session, 200, "späte Kurve")
    assert [each["tick"] for each in json.loads(beside.read_bytes())["bookmarks"]] == [99999, 31, 201]
    assert ([each.row for each in models.bookmarks.all()], recording.read_bytes()) == ([30, 200], EVENING.read_bytes())
