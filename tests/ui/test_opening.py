"""A long recording shows its start at once, and is read and exported off the window's thread."""

import threading

import pytest

from companion.judge.session import Session
from companion.recording import timeline as timeline_module
from companion.recording.timeline import Timeline
from companion.ui import documents
from companion.ui.request import Request
from tests.support.recordings import row, timeline_of, write
from tests.support.window import answer_file_dialogs, finish_jobs, press, settle

TICKS = 9000


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    path = write(
        tmp_path / "long.edgerec", [row(tick=n, timer=n % 500 + 1, speed=n * 7919 % 8192) for n in range(TICKS)]
    )
    monkeypatch.setattr(timeline_module, "START_SIZE", path.stat().st_size // 9)
    return path


@pytest.fixture
def gate(monkeypatch):
    """Holds back the reading of a whole file until it is set."""
    event, read = threading.Event(), Timeline.open
    monkeypatch.setattr(Timeline, "open", lambda *arguments: event.wait(20) and read(*arguments))
    yield event
    event.set()


@pytest.fixture
def window(open_window, long_file, gate):
    window = open_window(Request(replay=Session(timeline_of([]))))
    window.open_file(long_file)
    settle()
    return window


def test_the_start_can_be_used_at_once_and_the_rest_arrives_without_moving_the_cursor(window, gate, complaints):
    assert 0 < len(window.workspace.timeline) < TICKS
    assert "being read" in window.banner.text()
    press(window, "Right", "Right", "B", "Right")
    window.action("export all").trigger()
    assert "Only the start" in complaints(window)[0]
    gate.set()
    finish_jobs(window)
    viewport = window.workspace.viewport
    assert (len(window.workspace.timeline), viewport.cursor, viewport.second) == (TICKS, 3, 2)
    assert (window.banner.text(), window.stage.attempt.text()) == ("", "attempt 1 of 18")


def test_cancelled_it_says_that_only_the_start_is_there(window, gate):
    window.status_bar.cancel.click()
    gate.set()
    finish_jobs(window)
    assert (len(window.workspace.timeline) < TICKS, "Only the first minutes" in window.banner.text()) == (True, True)


def test_what_was_opened_meanwhile_is_not_replaced(window, gate):
    other = Session(timeline_of([row(tick=1)]))
    window.replay(other, 0)
    gate.set()
    finish_jobs(window)
    assert (window.workspace.session, window.banner.text()) == (other, "")


def test_a_cancelled_export_leaves_the_old_file_alone(replay, tmp_path, monkeypatch):
    may_go_on, export, target = threading.Event(), documents.export, tmp_path / "out" / "ticks.csv"
    target.parent.mkdir()
    target.write_text("mine")
    monkeypatch.setattr(documents, "export", lambda *given, **named: may_go_on.wait(20) and export(*given, **named))
    answer_file_dialogs(monkeypatch, target)
    replay.action("export all").trigger()
    settle()
    replay.status_bar.cancel.click()
    may_go_on.set()
    finish_jobs(replay)
    assert [(path.name, path.read_text()) for path in target.parent.iterdir()] == [("ticks.csv", "mine")]
