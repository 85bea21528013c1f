"""The window with a sampler behind it."""

import os
import sys

import pytest
from PySide6.QtWidgets import QDialog, QMessageBox

from companion import open_recording
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry
from companion.memory.values import ValueType
from companion.recording.timeline import Timeline
from companion.ui import dialogs, sources, unsaved
from companion.ui.request import Request
from tests.paths import FIXTURES
from tests.standin.harness import StandIn, needs_standin
from tests.support.plays import record
from tests.support.window import drop, finish_jobs, page, press

LONG = 60_000


@pytest.fixture
def wait(qtbot):
    """For a condition, or for some more ticks in a window."""

    def until(what, ticks=5):
        if callable(what):
            qtbot.waitUntil(what, timeout=LONG)
        else:
            target = len(what.workspace.timeline) + ticks
            until(lambda: len(what.workspace.timeline) >= target)

    return until


@pytest.fixture
def demo_as_the_game(monkeypatch):
    usual = sources.Sources._plan
    monkeypatch.setattr(sources.Sources, "_plan", lambda self, **_: usual(self, simulated=True))


def test_the_demo_is_recorded_can_be_looked_back_at_and_has_a_past_that_is_not_mine(
    open_window, wait, home, monkeypatch
):
    past = []

    def record_history(folder):
        past.append(record(folder / "past.edgerec", "eX", simulated=True))
        return past

    monkeypatch.setattr(sources, "record_history", record_history)
    window = open_window(Request(demo=True))
    workspace = window.workspace
    wait(window)
    wait(lambda: "recording to" in window.status_bar.status.text())
    (path,) = (home / "recordings").iterdir()
    assert window.status_bar.status.text().startswith(
        "Attached to the simulated game  ·  in a level  ·  recording to …"
    )
    assert (window.panel("Plots").isVisible(), "simulated" in window.windowTitle()) == (True, True)

    press(window, "Left")
    cursor = workspace.viewport.cursor
    window.showMinimized()
    wait(window, 2)
    window.showNormal()
    assert (workspace.viewport.cursor, window.stage.transport.live.isEnabled()) == (cursor, True)
    window.stage.transport.live.click()
    assert workspace.viewport.cursor == len(workspace.timeline) - 1

    name = "Camera angle (°)"
    drop(window, FIXTURES / "sample.CT")
    wait(lambda: name in workspace.timeline.description.layout.fields)
    # Ticks that were already on their way lack the field, so only those that have it count. The newest may be revised.
    wait(lambda: workspace.timeline.ticks.readable(name).sum() > 5)
    window.action("close table").trigger()
    wait(window, 10)
    window.open("All levels")
    sheet = page(window, "Levels").shown
    assert (sheet.badge.text(), sheet.table.text_at(0)[7]) == ("Simulated", "0.31")
    assert not window.context.library.book.library.history(309).attempts

    shown = workspace.session
    window.close()
    recorded = Timeline.open(path)
    assert (recorded.description.simulated, recorded.losses, past[0].exists()) == (True, [], False)
    angles = [each.ticks["angle"][: shown.final_length].tolist() for each in (recorded, shown.timeline)]
    readable = recorded.ticks.readable(name)
    assert (angles[0], readable[0], readable.sum() >= 5, readable[-1]) == (angles[1], False, True, False)


def test_text_is_recorded_only_while_the_switch_is_on_and_a_dead_sampler_is_started_again(
    demo_as_the_game, open_window, wait
):
    window = open_window(Request(entries=[Entry(1, "name", (), Chain(0x1F9064), ValueType("text", 4))]))
    wait(window)
    wait(lambda: window.workspace.session.path is not None)
    session, link = window.workspace.session, window.context.sources.game.link
    window.action("keep private").trigger()
    wait(lambda: len(recorded := Timeline.open(session.path)) > 0 and bool(recorded.ticks.readable("name")[-1]))
    assert (session.timeline.ticks.readable("name")[0], Timeline.open(session.path).ticks.readable("name")[0]) == (1, 0)
    assert "still being written" in open_recording(session.path).losses[0]
    os.kill(first := link.pid, 9)
    wait(lambda: "capture process stopped" in window.banner.text() and link.pid != first)


@pytest.mark.parametrize("answer", [unsaved.ELSEWHERE, unsaved.LOSE])
def test_closing_on_ticks_that_cannot_be_written_asks_first(
    demo_as_the_game, open_window, wait, home, tmp_path, monkeypatch, answer
):
    (home / "recordings").touch()
    monkeypatch.setattr(dialogs, "ask_for_folder", lambda *_: tmp_path)
    window = open_window(Request())
    wait(lambda: window.workspace.game.status.unsaved_ticks > 0 and "Not saving" in window.banner.text())
    assert "NOT SAVING" in window.status_bar.status.text()
    for text in (unsaved.WAIT, answer):
        assert (window.isVisible(), window.close()) == (True, False)
        (box,) = (each for each in window.findChildren(QMessageBox) if each.isVisible())
        assert ("not saved yet" in box.text(), str(home) in box.text() + window.banner.text()) == (True, False)
        next(button for button in box.buttons() if button.text() == text).click()
    wait(lambda: not window.isVisible())
    saved = [Timeline.open(each) for each in (*home.rglob("*.edgerec"), *tmp_path.glob("*.edgerec"))]
    first = window.workspace.timeline.ticks.at("tick", 0)
    assert [(each.ticks.at("tick", 0), each.losses) for each in saved] == (
        [] if answer == unsaved.LOSE else [(first, [])]
    )


@needs_standin
@pytest.mark.skipif(sys.platform == "darwin", reason="cannot attach")
def test_on_the_standin_it_says_what_the_game_is_doing_and_finds_the_levels(open_window, wait, tmp_path):
    with StandIn(tmp_path, "--script", "level:309 roll:1 pause:20 roll:1 clear:90", "--hold", wait=True) as game:
        (game.path.parent / "levels").mkdir()
        window = open_window(Request(pid=game.pid))
        wait(lambda: "in a menu" in window.status_bar.status.text())
        assert window.stage.welcome.advice.text() == "Enter a level, and the plots begin."
        game.go()
        wait(lambda: "on the clear screen" in window.status_bar.status.text())
        assert window.workspace.levels.folder.samefile(game.path.parent / "levels")
        assert window.workspace.attempt.completed
        window.action("doctor").trigger()
        finish_jobs(window)
        assert "Everything works" in window.findChild(QDialog).report.toPlainText()
