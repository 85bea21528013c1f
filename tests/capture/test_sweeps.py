"""True rates over many random games. Seeds are whole ranges, never chosen ones: SWEEP=10 tries ten times as many."""

import os
import random

import pytest

from companion.capture.messages import Rows
from companion.capture.sampler import Plan, Sampler
from companion.capture.saving.recorder import Recorder
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, milliseconds_of
from companion.recording.timeline import Timeline
from tests.support.snapshot import Snapshot
from tests.support.virtual_game import ORDERS, VirtualGame, capture, final_rows, sample

BOTH = pytest.mark.parametrize("watched", [True, False], ids=["watched", "unwatched"])


def never_cruise(monkeypatch):
    monkeypatch.setattr("companion.capture.ticks.schedule.STEADY_ENOUGH", 10**9)


def totals(game_of, seeds):
    """Ticks played, missed and wrong. Every other game is watched."""
    games = map(game_of, range(seeds * int(os.environ.get("SWEEP", 1))))
    results = [(len(game.truth), *map(len, capture(game, watched=n % 2 == 0))) for n, game in enumerate(games)]
    return [sum(column) for column in zip(*results, strict=True)]


def test_with_stalls_of_any_length_under_one_tick_in_4000_is_wrong():
    """It is not none: a stall of about a whole frame can leave no trace. See "Capture" in docs/architecture.md."""

    def game(seed):
        """One burst in 50 stalls for up to 60 ms, and one wake in 50 is up to 20 ms late."""
        chance = random.Random(seed)
        stalls = [0.06 * chance.random() * (chance.random() < 0.02) for _ in range(300)]
        return VirtualGame(300, ORDERS[seed % 3], stall=stalls.__getitem__, late=0.02, seed=seed)

    played, missed, wrong = totals(game, 45)
    assert wrong < played / 4000
    assert missed < played / 25


def test_on_a_busy_machine_with_short_stalls_nothing_is_wrong_and_little_is_missed():
    def game(seed):
        return VirtualGame(300, ORDERS[seed % 3], stall=lambda frame: 0.004 * (frame % 11 == 0), late=0.02, seed=seed)

    played, missed, wrong = totals(game, 6)
    assert (wrong, missed < played / 500) == (0, True)


@pytest.mark.parametrize("order", [{"shuffled": True}, {"timer_first": True}], ids=str)
@pytest.mark.parametrize(("every", "stall"), [(1, 0.002), (7, 0.015), (23, 0.024)])
def test_no_tick_is_wrong_whichever_words_come_before_the_counter(every, stall, order):
    """A fall writes other words than a roll, so what one shows of their order must not decide for the other."""

    def game(seed):
        return VirtualGame(100, ORDERS[seed % 3], lambda frame: stall * (frame % every == 0), seed=seed, **order)

    played, missed, wrong = totals(game, 3)
    assert (wrong, missed < played / 200) == (0, True)


@pytest.mark.parametrize(("stall", "timer_first"), [(0.004, False), (0.012, True), (0.02, False), (0.025, True)])
def test_a_first_stall_of_up_to_three_quarters_of_a_frame_costs_a_cruised_game_nothing(stall, timer_first):
    def game(seed):
        def stalls(frame):
            return stall * (frame == 80 + seed % 8)

        return VirtualGame(92, ORDERS[seed % 3], stall=stalls, seed=seed, timer_first=timer_first)

    assert totals(game, 6)[1:] == [0, 0]


@pytest.mark.parametrize(
    ("kind", "most"),
    [
        ({}, 2.3),
        ({"screen_hz": 144, "counter": "last"}, 2.8),
        ({"drifts": True, "counter": "middle"}, 2.3),
        ({"hz": 29.8}, 2.3),
    ],
    ids=str,
)
@BOTH
def test_a_steady_game_is_held_whole_with_few_wakes_a_tick(kind, most, watched):
    game = VirtualGame(450, **kind)
    assert capture(game, watched) == ([], [])
    wakes = sum(5 < at < 15 for at in game.wakes)  # the first seconds go on learning the beat
    assert 2 < wakes / 300 < most


def test_ticks_that_were_not_timed_still_get_their_times():
    rows = final_rows(sample(VirtualGame(450), Plan(until_exit=True, watched=False)))
    ticks = [row for row in rows if row[0] & IS_TICK]
    offsets = [milliseconds_of(row) - STANDARD.value(row, "tick") * 1000 / 30 for row in ticks]
    assert max(offsets) - min(offsets) < 12


def test_an_unwatched_recording_is_never_a_second_behind(tmp_path):
    behind = []

    class Checked(VirtualGame):
        def sleep(self, seconds):
            super().sleep(seconds)
            if 4 < self.now < 6:
                behind.append(self.now - 0.1 - (len(Timeline.open(recorder.path)) + 8) / 30)

    recorder = Recorder(tmp_path)
    sample(Checked(200), Plan(until_exit=True, watched=False), recorder)
    assert 0.5 < max(behind) < 0.9


@pytest.mark.parametrize(("eager", "delay"), [(True, 0.003), (False, 0.012)], ids=["a program", "a window"])
def test_each_tick_comes_in_time_again_when_someone_watches(eager, delay):
    offered = []

    class Minimised(VirtualGame):
        def sleep(self, seconds):
            super().sleep(seconds)
            if self.now > 6 and not sampler.plan.watched:
                sampler.plan = Plan(until_exit=True, eager=eager)

    def note(message):
        if getattr(message, "tentative", None) and game.now > 6.1:
            offered.append(game.now - 0.1 - (STANDARD.value(message.tentative, "tick") + 7) / 30)

    game = Minimised(300)
    sampler = Sampler(Plan(until_exit=True, watched=False), game.system(), Recorder(), note, game)
    sampler.run()
    assert (len(offered) > 110, max(offered) < delay) == (True, True)


@pytest.mark.parametrize(("counter", "stall"), [("first", 0), ("middle", 0.002), ("last", 0.002)])
def test_a_window_is_sent_every_tick_before_it_is_final_in_one_message_each(counter, stall):
    game = VirtualGame(300, counter, lambda frame: stall * (frame % 10 == 1))
    sent = [message for message in sample(game, Plan(until_exit=True)) if isinstance(message, Rows)]
    assert {STANDARD.value(each.tentative, "tick") for each in sent if each.tentative} == game.truth.keys()
    assert len(sent) < 1.15 * len(game.truth)


@pytest.mark.parametrize("counter", ORDERS)
@pytest.mark.parametrize("share", [0, 0.5, 1], ids=["early", "midway", "last"])
def test_the_tick_in_whose_frame_play_breaks_off_is_held(counter, share):
    breaks = {frame: (18 + frame % 2, share) for frame in (*range(20, 38, 3), 80)}
    for spread, stall, watched in ((0.002, 0, False), (0.001, 0.002, True), (0.0003, 0.003, False)):
        game = VirtualGame(85, counter, lambda frame, stall=stall: stall, spread=spread, breaks=breaks)
        assert capture(game, watched) == ([], [])


def test_a_break_in_a_ticks_frame_still_has_a_row_of_its_own():
    rows = final_rows(sample(VirtualGame(60, spread=0.002, breaks={30: (18, 1)})))
    assert 18 in [STANDARD.value(row, "screen") for row in rows if not row[0] & IS_TICK]


@pytest.mark.parametrize("stall", [0, 0.002, 0.015])
def test_looking_more_eagerly_costs_no_tick(stall):
    for seed in range(3):
        game = VirtualGame(80, ORDERS[seed % 3], stall=lambda frame: stall * (frame % 7 == 3), seed=seed)
        assert capture(game, eager=True) == ([], [])


def test_a_last_write_after_a_stall_is_part_of_the_tick_before_a_pause():
    def script(image):
        frames, into = divmod(min(image.now, 0.99) * 30, 1)
        image.word(image.at["world"] + 4, int(frames))
        image.word(image.at["world"] + 0x10C, int(frames) + 1)
        image.word(image.at["world"] + 0x11C, int(frames == 29 and into > 0.15))
        image.word(image.at["interface"] + 0x50, 18 if image.now > 1 else 17)

    ticks = [row for row in final_rows(sample(Snapshot(script=script))) if row[0] & IS_TICK]
    assert [STANDARD.value(ticks[-1], name) for name in ("tick", "prisms", "screen")] == [29, 1, 17]


def test_a_first_stall_of_nearly_a_frame_gives_no_more_wrong_ticks_cruised_than_timed(monkeypatch):
    def game(seed):
        return VirtualGame(
            100, ORDERS[seed % 3], lambda frame: 0.029 * (frame == 78 + seed % 16), seed=seed, timer_first=True
        )

    cruised = totals(game, 9)
    never_cruise(monkeypatch)
    timed = totals(game, 9)
    assert (cruised[1] <= timed[1], cruised[2] <= timed[2]) == (True, True)


def test_a_game_with_a_very_uneven_beat_is_held_whole_with_fewer_wakes(monkeypatch):
    usual, timed = (VirtualGame(400, screen_hz=64) for _ in range(2))
    assert capture(usual) == ([], [])
    never_cruise(monkeypatch)
    assert capture(timed) == ([], [])
    assert len(usual.wakes) < 0.7 * len(timed.wakes)


@BOTH
@pytest.mark.parametrize("stall", [0.001, 0.005, 0.012, 0.02])
def test_a_level_clear_that_is_written_last_after_a_stall_is_in_the_levels_last_tick(stall, watched):
    def script(image):
        frames, cleared = min(int(image.now * 30), 100), 100 / 30 + stall
        image.word(image.at["world"] + 4, frames)
        image.word(image.at["world"] + 0x10C, frames + 1)
        image.word(image.at["world"] + 0xB5, int(image.now > cleared))
        image.word(image.at["interface"] + 0x50, 19 if image.now > cleared + 1 / 30 else 17)

    rows = final_rows(sample(Snapshot(script=script, ends=4), Plan(until_exit=True, watched=watched)))
    last = [row for row in rows if row[0] & IS_TICK][-1]
    assert [STANDARD.value(last, name) for name in ("tick", "level_clear")] == [100, 1]
