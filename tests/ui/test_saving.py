"""The window's side of losing no tick and leaking nothing."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from companion import open_recording
from companion.judge.session import Session
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry
from companion.memory.values import ValueType
from companion.recording.timeline import Timeline
from companion.ui import dialogs, unsaved
from companion.ui.discretion import without_user_name
from companion.ui.request import Request
from companion.ui.sources import Sources
from tests.export.test_export import strangers_file  # noqa: F401
from tests.paths import FIXTURES
from tests.support.window import answer_file_dialogs, finish_jobs

LONG = 30_000


@pytest.fixture
def demo_as_the_game(monkeypatch):
    usual = Sources._plan
    monkeypatch.setattr(Sources, "_plan", lambda self, **_: usual(self, simulated=True))


@pytest.fixture
def asked(demo_as_the_game, open_window, qtbot, home):
    """A window that cannot write its recording, and has been told to close. Call it to press a button."""
    (home / "recordings").touch()
    window = open_window(Request())
    qtbot.waitUntil(lambda: window.workspace.game.status.unsaved_ticks > 5, timeout=LONG)
    assert not window.close()
    (box,) = window.findChildren(QMessageBox)
    qtbot.waitUntil(lambda: "Not saving" in window.banner.text(), timeout=LONG)
    assert ("not saved yet" in box.text(), str(home) in box.text() + window.banner.text()) == (True, False)

    def answer(text):
        next(button for button in box.buttons() if button.text() == text).click()
        return window

    return answer


def test_waiting_keeps_the_ticks_until_the_folder_can_be_written(asked, qtbot, home):
    window = asked(unsaved.WAIT)
    (home / "recordings").unlink()
    qtbot.waitUntil(lambda: not window.workspace.game.status.recording_problem, timeout=LONG)
    first = window.workspace.timeline.ticks.at("tick", 0)
    assert (window.isVisible(), window.close()) == (True, True)
    assert [Timeline.open(path).ticks.at("tick", 0) for path in (home / "recordings").iterdir()] == [first]


def test_saving_elsewhere_then_closes_the_window(asked, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_for_folder", lambda *_: tmp_path)
    window = asked(unsaved.ELSEWHERE)
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=LONG)
    assert [(len(each) > 5, each.losses) for each in map(Timeline.open, tmp_path.iterdir())] == [(True, [])]


def test_the_user_may_agree_to_lose_them(asked):
    assert not asked(unsaved.LOSE).isVisible()


@pytest.mark.parametrize("keep", [False, True])
def test_text_is_shown_and_recorded_only_while_the_switch_is_on(demo_as_the_game, open_window, qtbot, keep):
    window = open_window(Request(entries=[Entry(1, "name", (), Chain(0x1F9064), ValueType("text", 4))]))
    if keep:
        window.action("keep private").trigger()
    qtbot.waitUntil(lambda: len(window.workspace.timeline) > 20 and bool(window.workspace.session.path), timeout=LONG)
    path = window.workspace.session.path
    assert window.workspace.timeline.ticks.readable("name").all()
    window.close()
    assert Timeline.open(path).ticks.readable("name").any() == keep


@pytest.mark.parametrize("agreed", [False, True])
def test_an_export_asks_about_personal_fields(open_window, strangers_file, tmp_path, monkeypatch, agreed):  # noqa: F811
    window = open_window(Request(replay=Session.open(strangers_file)))
    answer_file_dialogs(monkeypatch, tmp_path / "out.csv")
    monkeypatch.setattr(dialogs, "agrees", lambda *_: agreed)
    window.action("export all").trigger()
    finish_jobs(window)
    assert ("plain" in (tmp_path / "out.csv").read_text(encoding="utf-8")) == agreed


def test_an_attempt_is_shared_under_a_name(replay, tmp_path, monkeypatch):
    answer_file_dialogs(monkeypatch, tmp_path / "mine.edgerec")
    monkeypatch.setattr(dialogs, "ask_for_text", lambda *_: " Zoë ")
    replay.action("share attempt").trigger()
    finish_jobs(replay)
    assert Timeline.open(tmp_path / "mine.edgerec").description.player == "Zoë"
    assert len(open_recording(tmp_path / "mine.edgerec").attempts()) == 1


@pytest.mark.portability
@pytest.mark.parametrize(
    ("action", "name"),
    [
        ("export table", "mine.CT"),
        ("export table", "mine.toml"),
        ("export table", "mine.edgerec"),
        ("export all", "ghost.edgerec"),
        ("export picture", "from the command.png"),
    ],
)
def test_nothing_is_saved_over_a_file_that_is_open(open_window, tmp_path, monkeypatch, complaints, action, name):
    for each in ("mine.edgerec", "ghost.edgerec"):
        shutil.copy(FIXTURES / "version-1.edgerec", tmp_path / each)
    shutil.copy(FIXTURES / "sample.CT", tmp_path / "mine.CT")
    for each in ("mine.toml", "from the command.png"):
        (tmp_path / each).write_text("gravity = 2400\n")
    before = (tmp_path / name).read_bytes()
    request = Request(replay=Session.open(tmp_path / "mine.edgerec"), inputs=[tmp_path / "from the command.png"])
    window = open_window(request)
    window.open_file(tmp_path / "mine.CT")
    window.open_file(tmp_path / "mine.toml")
    for each, file in (("file ghost", "ghost.edgerec"), (action, name)):
        answer_file_dialogs(monkeypatch, tmp_path / file)
        window.action(each).trigger()
        finish_jobs(window)
    assert complaints(window) == [f"{name} is one of the files being read: choose another name."]
    assert (tmp_path / name).read_bytes() == before


def test_an_export_never_replaces_one_of_the_users_recordings(replay, home, monkeypatch, complaints):
    (home / "recordings").mkdir(exist_ok=True)
    mine = shutil.copy(FIXTURES / "version-1.edgerec", home / "recordings" / "mine.edgerec")
    answer_file_dialogs(monkeypatch, mine)
    replay.action("export attempt").trigger()
    finish_jobs(replay)
    assert "choose another name" in complaints(replay)[0]
    assert mine.read_bytes() == (FIXTURES / "version-1.edgerec").read_bytes()


def test_a_ghost_is_opened_in_the_background_and_can_be_cancelled(replay, monkeypatch):
    answer_file_dialogs(monkeypatch, FIXTURES / "version-1.edgerec")
    replay.action("file ghost").trigger()
    next(job for job in replay.jobs.running if job.title).cancel()
    finish_jobs(replay)
    assert replay.workspace.ghosts.choice is None
    replay.action("file ghost").trigger()
    finish_jobs(replay)
    assert replay.stage.ghost.box.currentText() == "version-1"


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
