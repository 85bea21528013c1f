"""A disk that blocks, as a sleeping one or a network share does, holds up no look at the game."""

import threading
from dataclasses import replace

import pytest

from companion.capture import sampler as sampling
from companion.capture.messages import Status
from companion.capture.saving.recorder import Recorder
from companion.capture.saving.recorder_thread import NO_ANSWER, RecorderThread
from companion.cli import recorder as command
from companion.errors import CompanionError
from companion.recording.writer import RecordingWriter
from tests.capture.test_recorder import held
from tests.support.virtual_game import VirtualGame

pytestmark = pytest.mark.portability


@pytest.fixture(autouse=True)
def close_what_was_given_up(monkeypatch):
    """A recorder that is given up on keeps its files until the program ends, which a test's does not."""
    made, begin = [], RecorderThread.__init__

    def noted(disk, recorder, **options):
        made.append((disk, recorder))
        begin(disk, recorder, **options)

    monkeypatch.setattr(RecorderThread, "__init__", noted)
    yield
    for disk, recorder in made:
        with disk._busy:
            recorder.abandon()
            recorder.close()


@pytest.fixture
def awake(monkeypatch):
    """Every write blocks until this is set. Its `needed` is set once one does."""
    event, flush = threading.Event(), RecordingWriter.flush
    event.needed = threading.Event()

    def blocking(writer):
        event.needed.set()
        assert event.wait(20), "the sampler itself waited for the disk"
        flush(writer)

    monkeypatch.setattr(RecordingWriter, "flush", blocking)
    yield event
    event.set()


def game_of(frames, awake):
    """Its clock needs no sleeping, so it must let the recorder's thread get as far as the disk."""

    class Game(VirtualGame):
        def sleep(self, seconds):
            super().sleep(seconds)
            while self.now > 1 and not awake.needed.wait(0.01) and self.sampler._disk._busy.locked():
                pass

    return Game(frames)


def follow(game, folder, monkeypatch, on_status):
    """Returns the last status."""
    monkeypatch.setattr(sampling, "RealClock", type(game))  # so that the game counts as a real one
    statuses = []

    def note(message):
        if isinstance(message, Status):
            statuses.append(message)
            on_status(sampler, message)

    sampler = sampling.Sampler(sampling.Plan(until_exit=True), game.system(), Recorder(folder), note, game)
    game.sampler = sampler
    sampler.run(keep_trying=True)
    return statuses[-1]


def test_ticks_are_taken_and_reported_as_unsaved_until_the_disk_wakes(tmp_path, awake, monkeypatch):
    def wake(sampler, status):
        if status.recording_problem == NO_ANSWER and status.unsaved_ticks > 150:
            awake.set()

    game = game_of(300, awake)
    last = follow(game, tmp_path / "disk", monkeypatch, wake)
    assert [held(path) for path in (tmp_path / "disk").iterdir()] == [list(game.truth)]
    assert (last.recording_problem, last.unsaved_ticks, last.lost_ticks) == ("", 0, 0)


def test_the_user_can_give_up_on_it_and_the_loss_is_counted(tmp_path, awake, monkeypatch):
    def give_up(sampler, status):
        if status.unsaved_ticks > 100:
            sampler.plan, sampler.stopping = replace(sampler.plan, give_up=True), True

    assert follow(game_of(300, awake), tmp_path / "disk", monkeypatch, give_up).lost_ticks > 100


def test_a_failure_in_the_recorders_thread_is_not_swallowed(tmp_path, monkeypatch):
    monkeypatch.setattr(RecordingWriter, "pack", lambda writer: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        follow(VirtualGame(60), tmp_path / "disk", monkeypatch, lambda sampler, status: None)


def test_record_waits_for_the_disk_until_a_second_ctrl_c(tmp_path, awake, monkeypatch):
    game, handlers, said = VirtualGame(300), [], []

    def press_ctrl_c_at_each_complaint(sentence):
        said.append(sentence)
        if " disk" in sentence:
            handlers[0]()

    def sleep_once_the_disk_blocks(seconds, sleep=game.sleep):
        sleep(seconds)
        assert awake.needed.wait(20)

    game.sleep = sleep_once_the_disk_blocks
    for module, name, value in (
        (command, "time", game),
        (sampling, "RealClock", type(game)),
        (command, "system_and_clock", lambda plan: (game.system(), game)),
        (command, "on_interrupt", handlers.append),
        (command, "say", press_ctrl_c_at_each_complaint),
    ):
        monkeypatch.setattr(module, name, value)
    with pytest.raises(CompanionError, match=r"not answering, so [1-9]\d+ ticks are lost"):
        command.record_to(tmp_path / "a.edgerec", sampling.Plan(until_exit=True), None, False)
    assert "Ctrl-C again" in said[-1]
