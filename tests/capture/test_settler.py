"""Every tick once, none torn, and gaps never filled."""

import pytest

from companion.capture.messages import Rows
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK
from tests.support.virtual_game import CUBE, ORDERS, VirtualGame, capture, final_rows, objects, sample

FRAMES = 130
"""The opening fall, a stand, rolls, a prism and a climb."""
WHOLE_ATTEMPT = 760
"""With its clear screen, loading, and the start of the next."""


@pytest.mark.parametrize("counter", ORDERS)
def test_torn_ticks_are_all_held_whole(counter):
    assert capture(VirtualGame(WHOLE_ATTEMPT, counter)) == ([], [])


@pytest.mark.parametrize(("counter", "screen_hz"), [("middle", 64), ("last", 144)])
def test_an_uneven_beat_costs_no_tick_even_where_the_angle_speed_repeats(counter, screen_hz):
    game = VirtualGame(1150, counter, screen_hz=screen_hz)
    assert any(world[STANDARD.fields["edging"].offset] for world, _, _ in game.truth.values())
    assert capture(game) == ([], [])


@pytest.mark.parametrize("counter", ORDERS)
def test_short_stalls_on_an_uneven_beat_still_give_the_right_values(counter):
    assert capture(VirtualGame(FRAMES, counter, screen_hz=75, stall=lambda frame: 0.015 * (frame % 7 == 3))) == ([], [])


@pytest.mark.parametrize("screen_hz", [64, 144])
def test_after_a_long_stall_an_uneven_beat_is_not_taken_for_more_stalls(screen_hz):
    missed, wrong = capture(VirtualGame(280, screen_hz=screen_hz, stall=lambda frame: 0.045 * (frame % 97 == 50)))
    assert wrong == []
    assert len(missed) <= 3 * 3


@pytest.mark.parametrize("counter", ORDERS)
@pytest.mark.parametrize("stall", [0.002, 0.006, 0.015])
def test_a_game_descheduled_in_mid_burst_still_gets_the_right_values(counter, stall):
    assert capture(VirtualGame(FRAMES, counter, stall=lambda frame: stall * (frame % 7 == 3))) == ([], [])


@pytest.mark.parametrize("counter", ["first", "last"])
@pytest.mark.parametrize("stall", [0.025, 0.045, 0.4])
def test_a_long_stall_may_cost_ticks_but_never_gives_a_wrong_one(counter, stall):
    game = VirtualGame(180, counter, stall=lambda frame: stall * (frame % 97 == 50))
    missed, wrong = capture(game)
    assert wrong == []
    assert len(missed) <= 2 * (stall * 30 + 1.5)


@pytest.mark.parametrize("counter", ORDERS)
def test_ticks_run_back_to_back_leave_a_gap(counter):
    game = VirtualGame(300, counter, skip=lambda frame: frame in (100, 200))
    # The first eight frames are loading, so frame 100 is tick 93.
    assert capture(game) == ([93, 193], [])


def test_screens_without_ticks_are_recorded_apart():
    rows = final_rows(sample(VirtualGame(WHOLE_ATTEMPT)))
    assert [STANDARD.value(row, "screen") for row in rows if not row[0] & IS_TICK] == [16, 19, 16]
    assert {STANDARD.value(row, "screen") for row in rows if row[0] & IS_TICK} == {17}


def test_each_tick_is_offered_before_it_is_final():
    game = VirtualGame(200)
    offers = [each.tentative for each in sample(game) if isinstance(each, Rows) and each.tentative]
    assert [objects(row) for row in offers] == list(game.truth.values())


def test_a_tick_costs_few_reads():
    game = VirtualGame(300)
    sample(game)
    assert game.reads / 300 < 25


def test_bytes_that_never_rest_do_not_stop_the_capture():
    class Restless(VirtualGame):
        def sleep(self, seconds):
            super().sleep(seconds)
            self.put(0x08E20020, int(self.now * 1e6).to_bytes(4, "little"))

    game = Restless(200)
    rows = final_rows(sample(game))
    assert [STANDARD.value(row, "tick") for row in rows if row[0] & IS_TICK] == list(game.truth)
    assert len(rows) < len(game.truth) + 5


@pytest.mark.parametrize(("counter", "screen_hz"), [("first", 144), ("middle", 60), ("last", 75)])
def test_a_game_that_draws_into_the_cube_and_pauses_in_every_burst_is_held_and_shown(counter, screen_hz):
    class Drawing(VirtualGame):
        def sleep(self, seconds):
            super().sleep(seconds)
            self.put(CUBE + 0x1B0, int((self.now + 0.002) * screen_hz).to_bytes(4, "little"))

    def undrawn(world, cube, other):
        return world, cube[:0x1B0], cube[0x1B4:], other

    game = Drawing(300, counter, screen_hz=screen_hz, stall=lambda frame: 0.002)
    messages = sample(game)
    rows = final_rows(messages)
    ticks = [undrawn(*objects(row)) for row in rows if row[0] & IS_TICK]
    assert ticks == [undrawn(*each) for each in game.truth.values()]
    assert len(rows) < len(ticks) + 40
    assert sum(isinstance(each, Rows) and bool(each.tentative) for each in messages) > 0.95 * len(ticks)


@pytest.mark.parametrize("counter", ORDERS)
def test_a_slow_burst_is_held_rightly_from_a_levels_first_tick(counter):
    assert capture(VirtualGame(FRAMES, counter, screen_hz=75, stall=lambda frame: 0.005)) == ([], [])


@pytest.mark.parametrize("counter", ["first", "last"])
@pytest.mark.parametrize("drifts", [False, True])
@pytest.mark.parametrize(("every", "stall"), [(1, 0.004), (1, 0.01), (3, 0.014), (3, 0.02), (17, 0.02)])
def test_a_pause_between_the_speed_and_the_rest_lends_no_tick_anothers_speed(counter, drifts, every, stall):
    game = VirtualGame(90, counter, lambda frame: stall * (frame % every == 0), speed_first=True, drifts=drifts)
    assert capture(game) == ([], [])


@pytest.mark.parametrize("counter", ["first", "last"])
def test_a_tick_finished_after_more_than_a_period_is_held_if_it_then_stays(counter):
    game = VirtualGame(FRAMES, counter, lambda frame: 0.04 * (frame % 17 == 0), speed_first=True, drifts=True)
    assert capture(game) == ([], [])


def test_one_torn_tick_does_not_condemn_those_after_it():
    missed, wrong = capture(VirtualGame(FRAMES, "first", lambda frame: 0.014, speed_first=True))
    assert max(missed + wrong, default=0) < 10
