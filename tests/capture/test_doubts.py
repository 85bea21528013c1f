"""Looks that were set aside are kept, and ticks missed where no gap shows are counted."""

import pytest

from companion import open_recording
from companion.capture.live_session import LiveSession
from companion.capture.saving.recorder import Recorder
from companion.game.layout import STANDARD
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.doubts import Reason
from companion.recording.timeline import Timeline
from companion.recording.writing_habits import writing_habits
from tests.support.snapshot import Snapshot
from tests.support.virtual_game import VirtualGame, sample


def recorded(folder, game):
    """The recording, and what a window would have of it."""
    recorder, live = Recorder(folder), LiveSession(Session(Timeline(Description())))
    live.receive(sample(game, recorder=recorder))
    return recorder.written[0], live.session.timeline


def test_a_look_at_a_stalled_tick_is_kept_with_its_time_and_reason(tmp_path):
    game = VirtualGame(100, stall=lambda frame: 0.01 * (frame == 57), speed_first=True)
    path, live = recorded(tmp_path, game)
    for timeline in (Timeline.open(path), live):
        (doubt,) = [each for each in timeline.doubts() if each.reason is not Reason.STILL_CHANGING]
        assert (doubt.reason, STANDARD.value(doubt.row, "tick")) == (Reason.UNFINISHED, 50)
        assert doubt.seconds == pytest.approx(0.1 + 57 / 30, abs=0.002)
        assert 0 < doubt.lasted <= 0.01
        assert (STANDARD.value(doubt.row, "timer"), STANDARD.value(doubt.row, "key_w")) == (49, None)


def test_a_cut_out_keeps_the_doubts_of_its_stretch(tmp_path):
    path, _ = recorded(tmp_path, VirtualGame(100, stall=lambda frame: 0.01 * (frame in (27, 57, 87))))
    open_recording(path).export(tmp_path / "cut.edgerec", 40, 60)
    doubts = Timeline.open(tmp_path / "cut.edgerec").doubts()
    assert [STANDARD.value(each.row, "tick") for each in doubts if each.reason is Reason.UNFINISHED] == [50]


@pytest.mark.parametrize(("counter", "found"), [("first", "first"), ("middle", "in the middle"), ("last", "last")])
def test_the_order_of_the_games_writes_is_read_from_the_recording(tmp_path, counter, found):
    path, _ = recorded(tmp_path, VirtualGame(300, counter, stall=lambda frame: 0.004 * (frame % 3 == 0)))
    habits = writing_habits(Timeline.open(path))
    assert (habits.counter_order, habits.dropped) == (found, 0)
    assert habits.ticks_per_second == pytest.approx(30, abs=0.1)
    assert f"is written {found}" in " ".join(habits.sentences())


def test_with_no_doubted_look_the_order_is_not_guessed(demo_file):
    habits = writing_habits(Timeline.open(demo_file))
    assert (habits.counter_order, "not known" in habits.sentences()[-1]) == (None, True)


def test_every_dropped_tick_has_a_doubt_and_counts_as_missed(tmp_path):
    game = VirtualGame(300, stall=lambda frame: 0.045 * (frame % 97 == 50))
    timeline = Timeline.open(recorded(tmp_path, game)[0])
    dropped = {STANDARD.value(each.row, "tick") for each in timeline.doubts() if each.reason.cost_a_tick}
    assert dropped
    assert dropped <= game.truth.keys() - set(timeline.ticks["tick"].tolist())
    assert len(timeline) + timeline.missed == len(game.truth)


def test_a_last_tick_that_is_dropped_is_counted(tmp_path):
    game = VirtualGame(100, stall=lambda frame: 0.006 * (frame % 5 == 0))  # too long for a cruise
    game.ends = 0.1 + 99 / 30 + 0.003
    timeline = Timeline.open(recorded(tmp_path, game)[0])
    assert (len(timeline), timeline.missed) == (len(game.truth) - 1, 1)


@pytest.mark.parametrize("begins", [0.0, 0.4, 1.13])
def test_the_ticks_before_a_moved_build_is_found_are_counted(tmp_path, begins):
    def script(image):
        played = max(int((image.now - begins) * 30), 0)
        image.word(image.at["world"] + 0x34, image.at["cube"] * (played > 0))
        image.word(image.at["interface"] + 0x50, 17 if played else 16)
        image.word(image.at["world"] + 4, played)
        image.word(image.at["world"] + 0x10C, played)

    game = Snapshot(shift=0x2000, script=script, ends=3)
    script(game)
    path, live = recorded(tmp_path, game)
    for timeline in (Timeline.open(path), live):
        assert timeline.missed == timeline.ticks["tick"][0] - 1 > 0
    assert open_recording(path).compare().player.missed == live.missed
