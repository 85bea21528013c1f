"""The window with a sampler behind it."""

import os
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from companion import open_recording
from companion.recording.timeline import Timeline
from companion.ui.panel import FIGURES_INTERVAL
from companion.ui.request import Request
from tests.paths import FIXTURES
from tests.standin.harness import StandIn, needs_standin
from tests.support.window import drag_plots, page, press

LONG = 60_000
NOT_A_GAME = Request(pid=os.getpid())
"""The window then waits, and attaches to no game that may be running on this machine."""


def wait_for_ticks(qtbot, window, more):
    target = len(window.workspace.timeline) + more
    qtbot.waitUntil(lambda: len(window.workspace.timeline) >= target, timeout=LONG)
    qtbot.wait(2 * FIGURES_INTERVAL)


@pytest.fixture
def demo(open_window, qtbot):
    window = open_window(Request(demo=True))
    wait_for_ticks(qtbot, window, 25)
    return window


def test_the_empty_window_says_what_to_do_and_offers_the_demo(open_window, qtbot, home):
    window = open_window(NOT_A_GAME)
    assert (window.stage.welcome.heading.text(), window.status_bar.status.text()) == (
        "Waiting for EDGE",
        "Waiting for EDGE to start",
    )
    qtbot.mouseClick(window.stage.welcome.demo, Qt.MouseButton.LeftButton)
    wait_for_ticks(qtbot, window, 20)
    (path,) = (home / "recordings").iterdir()
    assert window.status_bar.status.text().startswith(
        "Attached to the simulated game  ·  in a level  ·  recording to …"
    )
    assert window.status_bar.status.text().endswith(path.name)
    assert (window.panel("Plots").isVisible(), "simulated" in window.windowTitle()) == (True, True)

    shown = window.workspace.session
    window.close()
    recording = open_recording(path)
    assert (recording.simulated, recording.losses) == (True, [])
    assert (
        recording.columns()["angle"][: shown.final_length].tolist()
        == shown.timeline.ticks["angle"][: shown.final_length].tolist()
    )


def test_history_can_be_read_while_capture_goes_on_and_one_key_returns(demo, qtbot):
    viewport = demo.workspace.viewport
    press(demo, "Minus")
    assert viewport.following
    drag_plots(demo, viewport.left + 30, 60)
    left, cursor = viewport.left, viewport.cursor
    wait_for_ticks(qtbot, demo, 10)
    assert (viewport.left, viewport.cursor, demo.stage.transport.live.isEnabled()) == (left, cursor, True)
    press(demo, "L")
    assert viewport.cursor == len(demo.workspace.timeline) - 1


def test_a_recording_can_be_replayed_while_it_is_written(demo, qtbot):
    path = demo.workspace.session.path
    qtbot.waitUntil(lambda: len(open_recording(path)) > 0, timeout=LONG)
    assert "still being written" in open_recording(path).losses[0]


def test_when_the_sampler_dies_the_window_says_so_and_starts_it_again(demo, qtbot):
    link = demo.sources.demo.link
    first, session = link.pid, demo.workspace.session
    os.kill(first, 9)
    qtbot.waitUntil(lambda: "capture process stopped" in demo.banner.text(), timeout=LONG)
    qtbot.waitUntil(lambda: demo.workspace.session is not session, timeout=LONG)
    assert link.pid != first


def test_a_folder_that_cannot_be_written_is_shown_and_the_live_view_goes_on(open_window, qtbot, home):
    (home / "recordings").touch()
    window = open_window(Request(demo=True))
    wait_for_ticks(qtbot, window, 20)
    assert "Not saving. Cannot write" in window.banner.text()
    assert "NOT SAVING" in window.status_bar.status.text()


def test_a_table_opened_while_live_is_sampled_and_recorded_from_then_on(demo, qtbot):
    path = demo.workspace.session.path
    demo.open_file(FIXTURES / "sample.CT")
    qtbot.waitUntil(lambda: "Speed" in demo.workspace.timeline.description.layout.fields, timeout=LONG)
    wait_for_ticks(qtbot, demo, 5)
    assert "Unopened menu" in page(demo, "Fields").items
    demo.close()
    columns = open_recording(path).columns()
    assert columns["Speed"].tolist() == columns["speed"].tolist()
    angle = columns["Camera angle (°)"]
    assert (angle[0] != angle[0], angle[-1]) == (True, 0)


def test_a_table_closed_while_live_is_recorded_no_more_and_what_was_recorded_stays(demo, qtbot):
    path, name = demo.workspace.session.path, "Camera angle (°)"
    demo.open_file(FIXTURES / "sample.CT")
    qtbot.waitUntil(lambda: name in demo.workspace.timeline.description.layout.fields, timeout=LONG)
    wait_for_ticks(qtbot, demo, 5)
    demo.action("close table").trigger()
    wait_for_ticks(qtbot, demo, 10)
    assert name not in page(demo, "Fields").items
    demo.close()
    ticks = Timeline.open(path).ticks
    assert (ticks.readable(name).sum() >= 5, ticks.readable(name)[-1], ticks.readable("speed")[-1]) == (
        True,
        False,
        True,
    )


def test_minimised_it_catches_up_when_shown_again(demo, qtbot):
    demo.showMinimized()
    qtbot.waitUntil(demo.isMinimized)
    wait_for_ticks(qtbot, demo, 10)
    demo.showNormal()
    wait_for_ticks(qtbot, demo, 2)
    assert demo.panel("Plots").stack.lanes.picture.cursors[0] == demo.workspace.timeline.position[-1]


@needs_standin
@pytest.mark.skipif(sys.platform == "darwin", reason="cannot attach")
def test_on_the_standin_it_says_what_the_game_is_doing_and_finds_the_levels(open_window, qtbot, tmp_path):
    with StandIn(tmp_path, "--script", "level:309 roll:2 pause:90 roll:1 clear:90", "--hold", wait=True) as game:
        (game.path.parent / "levels").mkdir()
        window = open_window(Request(pid=game.pid))
        qtbot.waitUntil(lambda: "in a menu" in window.status_bar.status.text(), timeout=LONG)
        assert window.stage.welcome.advice.text() == "Enter a level, and the plots begin."
        game.go()
        for doing in ("paused", "on the clear screen"):
            qtbot.waitUntil(lambda doing=doing: doing in window.status_bar.status.text(), timeout=LONG)
        assert window.workspace.levels.folder.samefile(game.path.parent / "levels")
        assert window.workspace.attempt.completed

        window.action("doctor").trigger()
        report = window.findChild(QDialog).report
        qtbot.waitUntil(lambda: "Everything works" in report.toPlainText(), timeout=LONG)
