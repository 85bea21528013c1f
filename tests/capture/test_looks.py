"""What the settler makes of a short timetable of looks. Times are milliseconds, and a frame is 30."""

from bisect import bisect_right

import pytest

from companion.capture.ticks.look import Look
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.row_maker import RowMaker
from companion.capture.ticks.settler import Settler
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, STARTS_RUN, milliseconds_of
from companion.recording.doubts import Reason
from tests.capture.test_tearing import look, seen


class Settled:
    """It is the looker and the clock too. `sent` has the time, final ticks and tentative tick of each message."""

    def __init__(self, timetable, until, *, eager=False):
        self._timetable, self._times = {0: Look()} | timetable, sorted({0, *timetable})
        self.now, self.looked, self.rows, self.doubts, self.sent, self.missed = 100.0, [], [], [], [], 0
        settler = Settler(self, RowMaker(self.now, starts_run=True), self)
        settler.schedule.eager = eager
        while self.milliseconds < until:
            settler.advance(lambda now: False)
            self._take(settler.rows)
        settler.finish()
        self._take(settler.rows)

    def _take(self, maker):
        if maker.news:
            (final, tentative), doubts, missed = maker.take()
            self.rows += final
            self.doubts += doubts
            self.missed += missed
            self.sent.append((self.milliseconds, list(map(tick_of, final)), tentative and tick_of(tentative)))

    @property
    def milliseconds(self):
        return (self.now - 100) * 1000

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        assert seconds >= 0
        self.now += seconds + 0.00005

    def look(self):
        self.looked.append(self.milliseconds)
        return self._timetable[self._times[bisect_right(self._times, self.milliseconds) - 1]]

    def still_shows(self, old):
        return self.look()[:3] == old[:3]

    def extras(self, _look, is_tick):
        return b""

    def kinds(self, *names):
        return [(bool(row[0] & IS_TICK), *(STANDARD.value(row, name) for name in names)) for row in self.rows]

    def looks_between(self, start, stop):
        return sum(start <= at < stop for at in self.looked)


def tick_of(row):
    return STANDARD.value(row, "tick")


def ticks(last):
    return {30 * tick: look(tick) for tick in range(1, last + 1)}


@pytest.mark.parametrize(("eager", "soonest", "latest"), [(False, 0.5, 1.3), (True, 0.45, 0.8)])
def test_a_tick_is_offered_once_it_has_stayed_for_half_a_millisecond(eager, soonest, latest):
    sent = Settled(ticks(30), 910, eager=eager).sent[20:-1]
    assert [(final, tentative) for _, final, tentative in sent] == [([tick - 1], tick) for tick in range(21, 31)]
    assert all(soonest < at - 30 * tentative < latest for at, _, tentative in sent)


@pytest.mark.parametrize(("eager", "stall", "together"), [(False, 4, True), (True, 4, False), (False, 12, False)])
def test_in_a_game_that_stalls_a_tick_is_offered_later_and_a_window_gets_the_one_before_with_it(eager, stall, together):
    timetable = {30 * tick: look(tick, speed=min(tick - 1, 20)) for tick in range(1, 31)}
    timetable |= {30 * tick + stall: look(tick, speed=tick) for tick in range(1, 21)}
    sent = Settled(timetable, 910, eager=eager).sent
    ((at, final),) = [(at, final) for at, final, tentative in sent if tentative == 25]
    assert (1.4 * stall < at - 750 < 1.5 * stall + 8, final) == (True, [24] if together else [])


def test_a_tick_that_looks_unfinished_is_offered_only_once_it_is_finished():
    found = Settled(ticks(20) | {570: look(19, timer=18), 578: look(19)}, 610)
    assert [578 < at < 581 for at, _, tentative in found.sent if tentative == 19] == [True]


@pytest.mark.parametrize(("late", "kept"), [(1900, 1), (2100, 0)])
def test_the_last_tick_stays_open_to_its_timer_for_two_seconds(late, kept):
    found = Settled(ticks(9) | {300: look(10, timer=9), 300 + late: look(10)}, 3000)
    assert found.kinds("tick", "timer")[9:] == [(True, 10, 9 + kept)] + [(False, 10, 10)] * (1 - kept)


@pytest.mark.parametrize(("next_tick", "between"), [(331, []), (500, [(False, 10, 2)])])
def test_a_second_write_is_the_start_of_the_next_tick_only_if_that_comes(next_tick, between):
    changes = {300: look(10, speed=1), 328: look(10, speed=2), next_tick: look(11, speed=2)}
    found = Settled(ticks(9) | changes, 520)
    assert found.kinds("tick", "speed")[9:] == [(True, 10, 1), *between, (True, 11, 2)]
    assert [doubt.reason for doubt in found.doubts] == [Reason.START_OF_NEXT] * (not between)


@pytest.mark.parametrize(
    ("second", "is_tick"),
    [
        (look(6, timer=0, screen=2), True),
        (look(104, timer=0, screen=2), True),
        (look(105, timer=0, screen=2), False),
        (look(4, timer=0, screen=2), False),
        (look(500, timer=0), False),
        (look(500, timer=1), True),
    ],
    ids=range(6),
)
def test_outside_play_only_a_counter_that_counts_up_is_a_tick(second, is_tick):
    assert [kind for (kind,) in Settled({10: look(5, timer=0, screen=2), 50: second}, 70).kinds()] == [False, is_tick]


@pytest.mark.parametrize(("after", "screens"), [(10, [(True, 17)]), (27, [(True, 16), (False, 17)])])
def test_a_level_that_comes_up_within_half_a_frame_is_part_of_its_first_tick(after, screens):
    timetable = {10: look(0, screen=16), 50: look(1, screen=16), 50 + after: look(1)}
    assert Settled(timetable, 90).kinds("screen")[1:] == screens


@pytest.mark.parametrize(("timer", "missed"), [(1, 0), (8, 7), (500, 30)])
def test_ticks_before_the_first_one_seen_are_missed_only_since_attaching(timer, missed):
    assert Settled({1010: look(900, timer=timer)}, 1030).missed == missed


@pytest.mark.parametrize(("screen", "wait"), [(1, 4), (2, 16), (15, 16), (16, 4), (18, 4)])
def test_a_menu_is_looked_at_less_often(screen, wait):
    found = Settled({1: look(timer=0, screen=screen)}, 900)
    assert found.looks_between(100, 900) == pytest.approx(800 / wait, rel=0.03)


def test_after_200_looks_in_mid_burst_one_is_kept_every_10_seconds():
    restless = {1000 * second + step / 10: look(second, speed=step) for second in range(1, 26) for step in range(300)}
    doubts = [each.seconds for each in Settled(restless, 25_100).doubts if each.reason is Reason.STILL_CHANGING]
    assert len(doubts) == 202
    assert [round(doubts[at] - doubts[at - 1]) in (10, 11) for at in (200, 201)] == [True, True]


@pytest.mark.parametrize(("starts_run", "missed"), [(True, 4 + 2 + 1), (False, 1)])
def test_only_ticks_dropped_where_no_gap_shows_them_are_counted(starts_run, missed):
    rows = RowMaker(1.0, starts_run=starts_run)
    rows.count_missed_before_start(4)
    for keep in (False, False, True, False, True, False):
        rows.keep_tick(seen(look(), 1500)) if keep else rows.drop_tick()
    rows.keep_between(seen(look(), 1750))
    rows.doubt(look(), Reason.UNFINISHED, 3.0, 3.25)
    rows.finish()
    (final, _), (doubt,), counted = rows.take()
    assert [(row[0], milliseconds_of(row)) for row in final] == [
        (IS_TICK | STARTS_RUN * starts_run, 500),
        (IS_TICK, 500),
        (0, 750),
    ]
    assert (counted, doubt.seconds, doubt.lasted, rows.news) == (missed, 2.0, 0.25, False)


@pytest.mark.parametrize(("at", "periods", "heeded"), [(0, 0.5, 20), (0, 1, 40), (0x148, 0.1, 40)])
def test_an_unnamed_word_that_changes_more_often_than_the_game_ticks_is_noise(at, periods, heeded):
    old, noise = look(), Noise()
    new = old._replace(cube=old.cube[:at] + b"\1" + old.cube[at + 1 :])
    assert sum(noise.matters(old, new, periods) for _ in range(40)) == pytest.approx(heeded, abs=1)
    assert (noise.found, noise.differences(old, new).any()) == (heeded < 40, heeded == 40)
    assert Noise().matters(Look(), Look(level=bytes(len(old.level))), 1)
