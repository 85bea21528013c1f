"""Whatever the disk does, a tick is kept until it is written, or else counted."""

import errno
import io
import random
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from companion.capture.messages import Stage, Status
from companion.capture.sampler import Plan, Sampler
from companion.capture.saving.recorder import Recorder
from companion.cli import recorder as command
from companion.errors import CompanionError
from companion.files import is_being_written
from companion.game.layout import STANDARD
from companion.game.watches import with_table
from companion.home import folders
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry
from companion.memory.values import ValueType
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter
from tests.capture.test_recorder import held, play
from tests.support.virtual_game import VirtualGame

pytestmark = pytest.mark.portability


class Disk:
    """Stands behind every recording that is opened for writing inside `folder`."""

    def __init__(self, folder):
        self.folder, self.room, self.read_only, self.broken = folder, 10**9, False, set()


@pytest.fixture
def disk(tmp_path, monkeypatch):
    disk, usual = Disk(tmp_path / "disk"), Path.open
    disk.folder.mkdir()
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))

    class File(io.FileIO):
        def write(self, data):
            if self.name in disk.broken:
                raise OSError(errno.EIO, "Input/output error")
            if not disk.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            count = super().write(data[: disk.room])
            disk.room -= count
            return count

    def opened(path, mode="r", *others, **options):
        if mode != "x+b" or not path.is_relative_to(disk.folder):
            return usual(path, mode, *others, **options)
        if disk.read_only:
            raise OSError(errno.EACCES, "Permission denied")
        return File(str(path), "x+")

    monkeypatch.setattr(Path, "open", opened)
    return disk


def whole(path, ticks):
    return (held(path), Timeline.open(path).losses) == (list(ticks), [])


@pytest.mark.parametrize("room", [0, 10, 3000, 6000])
def test_a_full_disk_loses_nothing_once_there_is_room(disk, room):
    disk.room, recorder = room, Recorder(disk.folder)
    play(recorder, range(1, 2000))
    assert "No space left on device" in recorder.problem
    assert recorder.unsaved_ticks == 1999 - (len(held(recorder.path)) if recorder.path else 0)
    recorder.end_run(70)
    disk.room = 10**9
    recorder.tend(80)
    (path,) = disk.folder.iterdir()
    assert (recorder.problem, recorder.unsaved_ticks, whole(path, range(1, 2000))) == ("", 0, True)


def test_a_read_only_folder_keeps_every_run_until_it_can_be_written(disk):
    disk.read_only, recorder = True, Recorder(disk.folder)
    play(recorder, range(1, 100))
    recorder.end_run(4)
    play(recorder, range(200, 300))
    assert recorder.unsaved_ticks == 199
    disk.read_only = False
    play(recorder, range(300, 400))
    recorder.close()
    assert sorted(map(held, disk.folder.iterdir())) == [list(range(1, 100)), list(range(200, 400))]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted")
def test_a_recording_deleted_with_its_folder_comes_back_whole(disk):
    recorder = Recorder(disk.folder)
    play(recorder, range(1, 100))
    shutil.rmtree(disk.folder)
    play(recorder, range(100, 200))
    recorder.close()
    assert [whole(path, range(1, 200)) for path in recorder.written] == [True]


def test_a_file_that_fails_for_good_is_replaced_by_a_whole_one(disk):
    recorder = Recorder(disk.folder)
    play(recorder, range(1, 100))
    disk.broken.add(str(recorder.path))
    play(recorder, range(100, 200))
    recorder.close()
    assert [whole(path, range(1, 200)) for path in recorder.written] == [True]


def test_a_file_is_known_to_be_in_use_until_it_is_closed(disk):
    recorder = Recorder(disk.folder)
    play(recorder, range(1, 50))
    assert is_being_written(recorder.path)
    recorder.close()
    assert not is_being_written(recorder.written[0])


def follow_for_a_window(disk, then):
    """The game ends while the disk is full. A second later, `then(sampler)` says what the user does."""

    class Game(VirtualGame):
        def sleep(self, seconds):
            super().sleep(seconds)
            disk.room *= self.now < 1.5 or self.now > self.ends + 1
            if self.now > self.ends + 1:
                then(sampler)
            sampler.stopping |= self.now > self.ends + 3

    game, messages = Game(120), []
    sampler = Sampler(Plan(until_exit=True), game.system(), Recorder(disk.folder), messages.append, game)
    sampler.run(keep_trying=True)
    statuses = [each for each in messages if isinstance(each, Status)]
    assert statuses[-1].stage is Stage.ENDED
    assert max(each.unsaved_ticks for each in statuses) > 60
    return game, statuses[-1]


def test_the_sampler_outlives_the_game_until_its_ticks_are_saved(disk):
    game, last = follow_for_a_window(disk, lambda sampler: setattr(disk, "room", 10**9))
    assert [whole(path, game.truth) for path in disk.folder.iterdir()] == [True]
    assert (last.unsaved_ticks, last.lost_ticks, last.rescued) == (0, 0, None)


def test_the_user_can_have_them_saved_elsewhere(disk, tmp_path):
    def choose(sampler):
        sampler.plan = replace(sampler.plan, spare_folder=tmp_path / "stick")

    game, _ = follow_for_a_window(disk, choose)
    assert [whole(path, game.truth) for path in (tmp_path / "stick").iterdir()] == [True]


def test_if_nobody_was_asked_they_are_rescued(disk):
    game, last = follow_for_a_window(disk, lambda sampler: None)
    assert (whole(last.rescued, game.truth), last.lost_ticks) == (True, 0)


def test_if_the_user_gives_them_up_they_are_counted(disk):
    game, last = follow_for_a_window(disk, lambda sampler: setattr(sampler, "plan", Plan(give_up=True)))
    (path,) = disk.folder.iterdir()
    assert (last.rescued, last.lost_ticks) == (None, len(game.truth) - len(held(path)))
    assert "No space left on device" in last.recording_problem


@pytest.fixture
def record(disk, monkeypatch):
    """Runs `record -o` on a virtual game, with the disk full until the given time."""

    def run(full_until):
        class Game(VirtualGame):
            def sleep(self, seconds):
                super().sleep(seconds)
                disk.room = 10**9 * (self.now > full_until)

        disk.room, game = 0, Game(240)
        monkeypatch.setattr(command, "time", game)
        monkeypatch.setattr(command, "system_and_clock", lambda plan: (game.system(), game))
        monkeypatch.setattr(command, "on_interrupt", lambda handler: None)
        run.game = game
        command.record_to(disk.folder / "a.edgerec", Plan(until_exit=True), None, False)

    return run


@pytest.mark.parametrize("full_until", [6, 12], ids=["while playing", "until after the game's end"])
def test_record_carries_on_through_a_full_disk(disk, record, full_until, capsys):
    record(full_until)
    assert whole(disk.folder / "a.edgerec", record.game.truth)
    assert "kept in memory" in capsys.readouterr().err


def test_record_saves_elsewhere_if_there_never_is_room(record):
    with pytest.raises(CompanionError, match=r"No space left on device, so the recording was saved as"):
        record(float("inf"))
    assert [whole(path, record.game.truth) for path in folders.recordings().iterdir()] == [True]


def test_record_counts_what_no_folder_takes(disk, record, monkeypatch):
    monkeypatch.setenv("EDGE_COMPANION_HOME", str(disk.folder))
    monkeypatch.setattr(tempfile, "tempdir", str(disk.folder))
    with pytest.raises(CompanionError) as caught:
        record(float("inf"))
    assert str(caught.value).endswith(f"so {len(record.game.truth)} ticks are lost.")


def test_names_that_no_reader_would_accept_are_refused_before_a_file_is_made(tmp_path):
    names = [random.Random(seed).randbytes(2**19).hex() for seed in range(3)]
    entries = [Entry(n, name, (), Chain(0x100 + 4 * n), ValueType()) for n, name in enumerate(names)]
    with pytest.raises(CompanionError, match="too long to fit in a recording"):
        RecordingWriter.create(tmp_path / "a.edgerec", Description(with_table(STANDARD, entries)))
    assert list(tmp_path.iterdir()) == []
