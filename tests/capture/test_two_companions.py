"""A second companion on the same game does not record it again, and takes over if the first ends."""

import numpy as np
import pytest

from companion.capture.sampler import Plan
from companion.capture.saving.recorder import Recorder
from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, STARTS_RUN
from companion.game.watches import with_table
from companion.memory.cheat_table.reader import read_table
from companion.recording.columns import TIME_WORD
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter
from tests.capture.test_recorder import held
from tests.paths import FIXTURES
from tests.support.recordings import row
from tests.support.virtual_game import VirtualGame, final_rows, sample, statuses

pytestmark = pytest.mark.portability


class Companion(Recorder):
    """Its times count from when it attached."""

    def __init__(self, folder, attached=1, pid=7, layout=STANDARD, writer=None):
        super().__init__(folder, writer)
        self.attached = attached
        self.claim(pid)
        self.describe(Description(layout))

    def die(self):
        self.abandon()
        self._lock.release(game_ended=False)


def play(ticks, *companions):
    for tick in ticks:
        for each in companions:
            header = HEADER.pack(IS_TICK | STARTS_RUN * (tick == each.attached), (tick - each.attached) * 33)
            each.add([header + row(tick=tick)[HEADER.size :]], tick / 30)
            each.tend(tick / 30)


def test_the_game_is_recorded_once(tmp_path):
    first, second = Companion(tmp_path), Companion(tmp_path)
    play(range(1, 100), first, second)
    assert (first.standing_by, second.standing_by) == (False, True)
    first.close()
    second.close()
    assert list(map(held, tmp_path.iterdir())) == [list(range(1, 100))]


@pytest.mark.parametrize("ending", [Companion.close, Companion.die])
@pytest.mark.parametrize("last", [95, 400])
def test_the_second_carries_on_the_firsts_recording_with_no_seam(tmp_path, ending, last):
    first = Companion(tmp_path)
    play(range(1, 80), first)
    second = Companion(tmp_path, attached=80)
    play(range(80, 92), first, second)
    ending(first)
    play(range(92, last), second)
    second.close()
    (path,) = tmp_path.iterdir()
    timeline = Timeline.open(path)
    assert (held(path)[-(last - 80) :], timeline.losses) == (list(range(80, last)), [])
    assert len(timeline) + timeline.missed == last - 1
    assert (timeline.span[1:] > 0).all()
    if ending is Companion.close:
        assert set(np.diff(timeline.ticks.word(TIME_WORD))) == {33}


def left_by_a_dead_sampler(folder, **options):
    dead = Companion(folder, **options)
    play(range(1, 2), dead)
    path = dead.path
    dead.die()
    return path


def restarted(folder, reported):
    recorder = Companion(folder)
    recorder.resume(reported, Description())
    play(range(10, 12), recorder)
    recorder.close()


def test_a_restarted_sampler_carries_on_a_file_that_the_dead_one_had_not_yet_reported(tmp_path):
    path = left_by_a_dead_sampler(tmp_path)
    restarted(tmp_path, None)
    assert (list(tmp_path.iterdir()), held(path)) == ([path], [1, 10, 11])


def test_a_restarted_sampler_carries_on_the_newer_of_two_files(tmp_path):
    older, newer = left_by_a_dead_sampler(tmp_path), left_by_a_dead_sampler(tmp_path)
    restarted(tmp_path, older)
    assert (held(older), held(newer)) == ([1], [1, 10, 11])


def test_a_restarted_sampler_carries_on_in_the_spare_folder(tmp_path):
    path = left_by_a_dead_sampler(tmp_path / "own")
    moved = tmp_path / path.name
    moved.write_bytes(path.read_bytes())
    restarted(tmp_path / "own", moved)
    assert (held(path), held(moved)) == ([1], [1, 10, 11])


def test_a_restarted_sampler_leaves_alone_a_file_of_another_table(tmp_path):
    path = left_by_a_dead_sampler(tmp_path, layout=with_table(STANDARD, read_table(FIXTURES / "sample.CT")))
    restarted(tmp_path, None)
    assert (held(path), sorted(map(held, tmp_path.iterdir()))) == ([1], [[1], [10, 11]])


def test_with_another_table_it_goes_on_in_a_file_of_its_own(tmp_path):
    first = Companion(tmp_path, layout=with_table(STANDARD, read_table(FIXTURES / "sample.CT")))
    second = Companion(tmp_path)
    play(range(1, 100), first, second)
    first.close()
    play(range(100, 200), second)
    second.close()
    assert sorted(map(held, tmp_path.iterdir())) == [list(range(1, 100)), list(range(100, 200))]


def test_another_game_and_a_file_asked_for_by_name_are_recorded_too(tmp_path):
    writer = RecordingWriter.create(tmp_path / "asked.edgerec", Description())
    companions = Companion(tmp_path), Companion(tmp_path, pid=8), Companion(None, writer=writer)
    play(range(1, 50), *companions)
    for each in companions:
        each.close()
    assert list(map(held, tmp_path.iterdir())) == [list(range(1, 50))] * 3


def test_the_second_still_shows_the_game_and_says_why_it_does_not_record(tmp_path):
    game = VirtualGame(60)
    first = Companion(tmp_path, pid=game.pid)
    messages = sample(game, Plan(until_exit=True), Recorder(tmp_path))
    first.close()
    assert any(each.sentence().endswith("another companion is recording it") for each in statuses(messages))
    assert (len(final_rows(messages)) > len(game.truth), list(tmp_path.iterdir())) == (True, [])
