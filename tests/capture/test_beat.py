"""Learning the beat, holding it, and when to look."""

import pytest

from companion.capture.ticks.cruise import cruise
from companion.capture.ticks.look import counter_of
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.rhythm import Rhythm
from companion.capture.ticks.schedule import Schedule
from tests.capture.test_tearing import look, seen


def test_a_tick_seen_late_after_a_pause_does_not_skew_the_period():
    rhythm = Rhythm()
    for tick in range(60):
        if tick == 30:
            rhythm.interrupt()
        came = tick / 30 + 5 * (tick >= 30)
        rhythm.note(tick, came, came + 0.004 * (tick == 30))
        assert rhythm.period == pytest.approx(1 / 30)


@pytest.mark.parametrize(("game_late", "reader_late", "slack"), [(0.007, 0, 0.007), (0, 0.007, 0)])
def test_only_the_games_own_lateness_is_slack(game_late, reader_late, slack):
    rhythm = Rhythm()
    for tick in range(100):
        came = tick / 30 + game_late * (tick % 2)
        rhythm.note(tick, came, came + reader_late * (tick % 2))
    assert rhythm.slack == pytest.approx(slack, abs=1e-6)


def beating(period=0.03, slack=0.0):
    """The last tick was number 0, and came at time 0."""
    rhythm = Rhythm()
    for tick in range(-20, 1):
        rhythm.note(tick, tick * period, tick * period)
    rhythm.slack = slack
    return rhythm


@pytest.mark.parametrize(("period", "learnt"), [(0.001, 0.002), (0.02, 0.02), (0.5, 0.1)])
def test_the_period_is_learnt_from_four_ticks_within_limits(period, learnt):
    rhythm, known = Rhythm(), []
    for tick in range(4):
        rhythm.note(tick, tick * period, tick * period)
        known.append(rhythm.known)
    assert (known, rhythm.period) == ([False, False, False, True], pytest.approx(learnt))


@pytest.mark.parametrize(
    ("counter", "absent", "came", "due"),
    [
        (1, 34, 35, 60),
        (1, 27, 28, 58),
        (8, 244, 245, 270),
        (9, 274, 275, 305),
        (0, 9, 10, 40),
        (20, 990, 1000, 1020),
        (20, 900, 1000, 1015),
    ],
)
def test_the_earliest_tick_sets_the_beat_until_the_counter_leaps_and_a_vague_one_is_only_a_guess(
    counter, absent, came, due
):
    rhythm = beating()
    rhythm.note(counter, absent / 1000, came / 1000)
    assert rhythm.due == pytest.approx(due / 1000)


def test_a_beat_that_was_held_is_not_lost_to_a_tick_that_is_seen_late():
    rhythm = beating()
    rhythm.due = 3.0
    rhythm.assume_on_time(99)
    rhythm.note(100, 3.0, 3.01)
    assert rhythm.due == pytest.approx(3.03)


def ticks_until_cruising(schedule):
    for count in range(400):
        if schedule.cruising:
            return count
        schedule.note_tick(0.029, 0.03, trusted=True)
    return None


@pytest.mark.parametrize(
    ("absent", "came", "trusted", "timed"),
    [(25, 26, True, 0), (24, 25, True, 16), (36, 50, True, 0), (37, 38, True, 16), (29, 30, False, 1)],
)
def test_ticks_are_timed_at_first_and_after_one_that_is_off_the_beat_or_in_doubt(absent, came, trusted, timed):
    schedule = Schedule(beating(slack=0.002))
    assert ticks_until_cruising(schedule) == 60
    schedule.note_tick(absent / 1000, came / 1000, trusted=trusted)
    assert ticks_until_cruising(schedule) == timed


@pytest.mark.parametrize(("late", "timed"), [(0.008, 0), (0.01, 300)])
def test_a_late_wake_ends_the_cruise_for_ten_seconds(late, timed):
    schedule = Schedule(beating())
    ticks_until_cruising(schedule)
    schedule.note_wake(late)
    assert ticks_until_cruising(schedule) == timed


@pytest.mark.parametrize(("now", "then"), [(1, 9), (8.7, 24), (9, 24), (24, 29.4)])
def test_a_timed_tick_is_checked_twice_before_the_next_is_awaited(now, then):
    schedule = Schedule(beating())
    assert schedule.after_tick(now / 1000, 0, long_stalls=False) == pytest.approx((then - now) / 1000)
    assert schedule.after_tick(now / 1000, 0, long_stalls=True) == 0.002


@pytest.mark.parametrize(
    ("slack", "eager", "now", "wait"),
    [
        (0, True, 29, 0.18),
        (0, True, 27, 0.6),
        (0, False, 29, 0.6),
        (0, False, 59, 0.6),
        (0, True, 61, 4),
        (10, False, 29, 2),
        (10, True, 35, 0.6),
    ],
)
def test_how_often_a_tick_is_polled_for(slack, eager, now, wait):
    schedule = Schedule(beating(slack=slack / 1000))
    schedule.eager = eager
    assert (ticks_until_cruising(schedule) is None) == bool(slack)
    assert schedule.shortest_wait(now / 1000, 0) == pytest.approx(wait / 1000)


class Frames:
    """A looker and its clock. The game shows `show(tick)`, and ticks at each multiple of its period."""

    def __init__(self, show=look, period=0.03, oversleeps=0.0):
        self.now, self.looks = 0.001, []
        self._show, self._period, self._oversleeps = show, period, oversleeps

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        assert seconds >= 0
        self.now += seconds + self._oversleeps * (len(self.looks) == 2)

    def look(self):
        self.looks.append(round(self.now * 1000, 1))
        return self._show(1 + int(self.now / self._period))

    def still_shows(self, old):
        return self.look()[:3] == old[:3]

    def extras(self, _look, is_tick):
        return b""

    def cruised(self, most, rhythm=None):
        ticks = cruise(self, rhythm or beating(), Noise(), self, seen(self._show(1), 0, 1), self._show(0))
        return [tick for _, tick in zip(range(most), ticks, strict=False)]


@pytest.mark.parametrize(("slack", "times"), [(0, [9, 24, 39, 54, 69]), (0.008, [12.5, 24, 42.5, 54, 72.5])])
def test_a_cruise_looks_twice_at_every_tick_and_gives_it_the_time_when_it_was_due(slack, times):
    game = Frames()
    ticks = game.cruised(2, beating(slack=slack))
    assert game.looks == times
    assert [(counter_of(each.look), round(each.first, 3)) for each in ticks] == [(2, 0.03), (3, 0.06)]


@pytest.mark.parametrize("period", [0.02995, 0.03005])
@pytest.mark.parametrize("slack", [0, 0.004])
def test_a_cruise_holds_a_beat_that_it_measured_a_little_wrongly(period, slack):
    ticks = Frames(period=period).cruised(900, beating(slack=slack))
    errors = [each.first + slack / 2 - number * period for number, each in enumerate(ticks, 1)]
    assert (len(errors), min(errors[300:]) > -0.0005, max(errors[300:]) < 0.0025) == (900, True, True)


@pytest.mark.parametrize(("oversleeps", "taken"), [(0.014, 1), (0.016, 0)])
def test_a_cruise_ends_if_it_wakes_too_late_to_trust_its_look(oversleeps, taken):
    assert len(Frames(oversleeps=oversleeps).cruised(1)) == taken


@pytest.mark.parametrize(
    ("show", "taken"),
    [
        (lambda n: look(n, timer=min(n, 3)), 2),
        (lambda n: look(n, timer=0, screen=20), 5),
        (lambda n: look(n, screen=17 + (n > 3)), 2),
        (lambda n: look(n, level_id=n > 3), 2),
        (lambda n: look(n) if n <= 3 else look(n)._replace(world=None), 2),
        (lambda n: look(n) if n <= 3 else look(n)._replace(cube=None), 2),
        (lambda n: look(n)._replace(other=None), 5),
        (lambda n: look(n, action=1, angle=min(n, 3)), 2),
        (lambda n: look(n, other_action=2, other_angle=min(n, 3)), 2),
        (lambda n: look(n, action=n <= 3, angle=min(n, 3)), 5),
        (lambda n: look(n, action=3, angle=min(n, 3)), 5),
        (lambda n: look(n, action=1, angle=7), 5),
    ],
    ids=range(12),
)
def test_a_cruise_ends_at_a_change_of_scene_and_at_a_sign_of_an_unfinished_tick(show, taken):
    assert len(Frames(show).cruised(5)) == taken
