"""Opening and saving from the window: nothing is lost, and nothing leaks."""

import csv
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.recording import timeline as timeline_module
from companion.recording.timeline import Timeline
from companion.ui import dialogs, documents
from companion.ui.discretion import without_user_name
from companion.ui.request import Request
from tests.export.test_export import strangers_file  # noqa: F401
from tests.paths import FIXTURES
from tests.support.plays import record
from tests.support.recordings import row, timeline_of, write
from tests.support.window import answer_file_dialogs, drop, finish_jobs, pick, press, settle


@pytest.fixture
def window(open_window, tmp_path):
    path = record(tmp_path / "mine.edgerec", "eeX", "eeeX")
    return open_window(Request(replay=Session.open(path), inputs=[tmp_path / "from the command.png"]))


@pytest.fixture
def answer(window, tmp_path, monkeypatch):
    """Chooses an entry of the menus, and answers its dialog with a file."""

    def choose(action, name):
        answer_file_dialogs(monkeypatch, tmp_path / name)
        window.action(action).trigger()
        finish_jobs(window)
        return tmp_path / name

    return choose


def test_files_open_by_drop_menu_and_recent_list_and_say_what_is_wrong(window, answer, tmp_path, complaints):
    (tmp_path / "cut.edgerec").write_bytes((FIXTURES / "version-1.edgerec").read_bytes()[:9000])
    drop(window, tmp_path / "cut.edgerec")
    assert (window.status_bar.status.text(), window.windowTitle()) == (
        *("Replaying cut.edgerec", "EDGE Companion – cut.edgerec – simulated"),
    )
    assert (window.banner.words.isVisible(), "The end is missing" in window.banner.text()) == (True, True)
    answer("open", FIXTURES / "README.md")
    answer("levels", "")
    not_a_recording, no_levels = complaints(window)
    assert (not_a_recording, "no level files" in no_levels) == ("README.md is not an EDGE Companion recording.", True)
    window.menus.recent.aboutToShow.emit()
    assert [action.text() for action in window.menus.recent.actions()] == ["cut.edgerec", "mine.edgerec"]
    window.menus.recent.actions()[1].trigger()
    (tmp_path / "mine.toml").write_text("tipping_angle = 48000")
    answer("model", "mine.toml")
    assert window.status_bar.status.text() == "Replaying mine.edgerec  ·  rules from mine.toml"


def test_a_long_recording_can_be_used_while_its_rest_is_read(window, tmp_path, monkeypatch, complaints, qtbot):
    path = write(tmp_path / "long.edgerec", [row(tick=n, timer=n % 500 + 1, x=n * 7919 % 8192) for n in range(2000)])
    monkeypatch.setattr(timeline_module, "START_SIZE", path.stat().st_size // 9)
    gate, read, workspace = threading.Semaphore(0), Timeline.open, window.workspace
    monkeypatch.setattr(Timeline, "open", lambda *given: gate.acquire(timeout=20) and read(*given))

    def open_and(meanwhile):
        window.context.documents.open(path)
        settle()
        meanwhile()
        gate.release()
        finish_jobs(window)
        return len(workspace.timeline), window.banner.words.text()

    def look_around():
        press(window, "Right", "Right", "B", "Right", "Ctrl+E")
        assert ("Only the start" in complaints(window)[0], window.status_bar.job.text()) == (True, "Opening…")

    assert open_and(look_around) == (2000, "")
    assert (workspace.viewport.cursor, workspace.viewport.second) == (3, 2)
    length, words = open_and(window.status_bar.cancel.click)
    assert (0 < length < 2000, "only the first minutes" in words) == (True, True)
    assert open_and(lambda: window.context.documents.replay(Session(timeline_of([row(tick=1)])))) == (1, "")


def test_exports(window, answer, complaints, strangers_file, monkeypatch):  # noqa: F811
    def ticks(path):
        return [int(line["tick"]) for line in csv.DictReader(path.read_text().splitlines())]

    answer("export between", "none.csv")
    assert "second cursor" in complaints(window)[0]
    press(window, "Right", "B", "Right", "Right")
    assert ticks(answer("export between", "a.csv")) == [2, 3, 4]
    assert ticks(answer("export attempt", "b.csv")) == list(range(1, 14))
    target = answer("export all", "c.csv")
    assert len(ticks(target)) == 32
    assert "1st contact" in QImage(answer("export picture", "plots.png")).text("Title")
    assert "speed" in {entry.description for entry in read_table(answer("export table", "ours.CT"))}

    drop(window, strangers_file)
    for agreed in (True, False):
        monkeypatch.setattr(dialogs, "agrees", lambda *_, agreed=agreed: agreed)
        assert ("plain" in answer("export all", f"{agreed}.csv").read_text(encoding="utf-8")) == agreed

    gate, export, before = threading.Event(), documents.export, sorted(target.parent.iterdir())
    monkeypatch.setattr(documents, "export", lambda *given, **named: gate.wait(20) and export(*given, **named))
    answer_file_dialogs(monkeypatch, target)
    window.action("export all").trigger()
    window.status_bar.cancel.click()
    gate.set()
    finish_jobs(window)
    assert (len(ticks(target)), sorted(target.parent.iterdir())) == (32, before)


@pytest.mark.portability
def test_nothing_is_saved_over_a_file_that_is_open_or_a_recording(
    window, answer, tmp_path, home, monkeypatch, complaints
):
    shutil.copy(FIXTURES / "sample.CT", tmp_path / "mine.CT")
    for each in ("mine.toml", "from the command.png"):
        (tmp_path / each).write_text("gravity = 2400\n")
    drop(window, tmp_path / "mine.CT")
    drop(window, tmp_path / "mine.toml")
    answer_file_dialogs(monkeypatch, record(tmp_path / "ghost.edgerec", "eX", hour=1))
    pick(window, window.stage.ghost.box, "a recording")
    assert window.stage.ghost.box.currentText() == "ghost"
    for action, name in (
        *(("export table", name) for name in ("mine.CT", "mine.toml", "mine.edgerec")),
        ("export all", "ghost.edgerec"),
        ("export picture", "from the command.png"),
        ("export attempt", record(home / "recordings" / "old.edgerec", "eX", hour=2)),
    ):
        before = (tmp_path / name).read_bytes()
        path = answer(action, name)
        assert complaints(window) == [f"{path.name} is one of the files being read: choose another name."]
        assert path.read_bytes() == before


@pytest.mark.portability
@pytest.mark.parametrize(
    "path",
    [
        "/srv/people/jo bloggs/runs/a.edgerec",
        "/mnt/backup/jo bloggs/a.edgerec",
        "/run/media/bloggs/stick/a.edgerec",
        "C:\\Users\\BLOGGS~1\\AppData\\a.edgerec",
        "Z:\\home\\bloggs\\a.edgerec",
    ],
)
def test_no_message_names_the_user(path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/srv/people/jo bloggs"))
    shown = without_user_name(f"Cannot read {path}: Permission denied.")
    assert ("bloggs" in shown.lower(), shown.endswith("a.edgerec: Permission denied.")) == (False, True)
