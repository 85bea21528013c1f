"""Each tearing rule alone. Times are milliseconds after the tick was due, in a frame of 30."""

import pytest

from companion.capture.ticks.look import Look
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.rhythm import Rhythm
from companion.capture.ticks.tearing import SteadyLook, Tearing, play_begins, play_breaks_off, scene_changed
from companion.game.layout import STANDARD
from companion.recording.doubts import Reason
from tests.support.recordings import row

THIS, NEXT, DROPPED = "this tick's", "the next tick's", "dropped"


def look(tick=10, **values):
    data = row(**{"tick": tick, "timer": tick} | values)
    return Look(*(STANDARD.block_bytes(data, name) for name in Look._fields))


def seen(shown, first, last=None, absent=None):
    absent = first - 0.5 if absent is None else absent
    return SteadyLook(shown, b"", absent / 1000, first / 1000, (first + 29 if last is None else last) / 1000)


def tearing(*earlier, slack=0):
    rhythm = Rhythm()
    for tick in range(-9, 1):
        rhythm.note(tick, tick * 0.03, tick * 0.03)
    rhythm.slack = slack / 1000
    made = Tearing(rhythm, Noise())
    for each in earlier or (look(8), look(9)):
        made.keep(each)
    return made


def side(rules, held, change, following):
    tick, doubted, later = rules.choose([held, change], following, play_broke_off=False)
    if tick is None:
        assert doubted == [(held, Reason.UNFINISHED), (change, Reason.CHANGE_OF_EITHER_TICK)]
        return DROPPED
    assert (tick, later) in ((change, []), (held, [change]))
    return THIS if tick is change else NEXT


@pytest.mark.parametrize(
    ("speeds", "times", "expected"),
    [
        # The speed in this tick's first look, after the change, and in the next tick. It was 0 before.
        ((1, 2, 2), (0, 29, 31), NEXT),
        ((1, 2, 2), (0, 20, 30), NEXT),
        ((1, 2, 2), (0, 24, 60), NEXT),
        ((1, 2, 2), (0, 5, 30), DROPPED),
        ((0, 1, 2), (0, 5, 30), THIS),
        ((0, 1, 2), (0, 24, 30), THIS),
        ((0, 1, 2), (0, 26, 35), THIS),
        ((0, 1, 2), (0, 26, 32), DROPPED),
        ((0, 1, 1), (0, 14, 30), THIS),
        ((1, 2, 3), (0, 14, 30), THIS),
        ((0, 1, 1), (0, 17, 30), DROPPED),
        ((0, 1, 1), (0, 24, 30), NEXT),
        ((0, 1, 1), (8, 28, 32), NEXT),
        ((0, 1, 1), (15, 28, 32), DROPPED),
        ((0, 1, 1), (10, 28, 60), DROPPED),
    ],
)
def test_a_change_goes_by_its_words_and_its_time_and_costs_the_tick_if_they_do_not_tell(speeds, times, expected):
    looks = [look(tick, speed=speed) for tick, speed in zip((10, 10, 11), speeds, strict=True)]
    assert side(tearing(), *map(seen, looks, times)) == expected


@pytest.mark.parametrize(("times", "expected"), [((0, 20, 30), THIS), ((10, 28, 60), THIS), ((0, 28, 30), NEXT)])
def test_a_change_of_unnamed_bytes_alone_costs_no_tick(times, expected):
    def marked(tick):
        return look(tick)._replace(cube=b"\1" + look(tick).cube[1:])

    rules = tearing()
    assert side(rules, *map(seen, (look(), marked(10), marked(11)), times)) == expected
    assert not rules.has_stalled_for(0)


def test_words_are_no_evidence_across_a_missed_tick():
    looks = look(speed=1), look(speed=2), look(11, speed=2)
    assert side(tearing(look(7), look(8)), *map(seen, looks, (0, 5, 30))) == THIS


@pytest.mark.parametrize(
    ("held", "change", "times", "expected"),
    [
        ({}, {"prisms": 1}, (0, 20), THIS),
        ({}, {"prisms": 1}, (15, 28), THIS),
        ({}, {"prisms": 1}, (5, 28), NEXT),
        ({"timer": 9}, {}, (0, 500), THIS),
        ({"prisms": 1}, {"prisms": 2}, (0, 5), NEXT),
    ],
)
@pytest.mark.parametrize("next_tick", [None, 900])
def test_with_no_tick_after_it_a_change_must_come_soon_or_bring_the_timer(held, change, times, expected, next_tick):
    following = next_tick and seen(look(11, **change), next_tick)
    assert side(tearing(), *map(seen, (look(**held), look(**change)), times), following) == expected


def stall(rules, length):
    rules.keep(look(9))
    assert side(rules, seen(look(), 2), seen(look(speed=1), 2 + length), seen(look(11, speed=2), 30)) == THIS


def test_stalls_are_remembered_for_90_ticks_in_what_is_shown_and_for_3000_in_what_is_kept():
    rules, waits = tearing(), []
    for length in (4, 2, 9):
        stall(rules, length)
        waits.append(rules.wait_before_showing)
    assert (waits, rules.long_stalls) == ([0, 0, pytest.approx(0.0135)], False)
    stall(rules, 12)
    assert (rules.has_stalled_for(0.011), rules.has_stalled_for(0.013)) == (True, False)
    memory = []
    for _ in range(3001):
        memory.append((rules.wait_before_showing > 0, rules.long_stalls, rules.has_stalled_for(0)))
        rules.keep(look())
    assert [sum(each) for each in zip(*memory, strict=True)] == [85, 89, 2999]


def why(rules, held, following, play_broke_off=False):
    tick, doubted, _ = rules.choose([held], following, play_broke_off=play_broke_off)
    assert (tick is None) == bool(doubted)
    assert rules.before_burst == held.look
    return doubted[0][1] if doubted else None


@pytest.mark.parametrize(
    ("absent", "last", "following", "dropped"),
    [(-20, 5, 7, True), (-1, 5, 30, True), (-1, 5, None, True), (-1, 5, 12, False), (-20, 10, 30, False)],
)
def test_once_the_game_has_stalled_a_tick_that_was_only_glimpsed_is_dropped(absent, last, following, dropped):
    held, following = seen(look(), 1, last, absent), following and seen(look(11), following)
    assert why(tearing(), held, following) is None
    for play_broke_off in (False, True):
        rules = tearing()
        stall(rules, 3)
        rules.keep(look(9))
        found = why(rules, held, following, play_broke_off)
        assert found == (Reason.SEEN_TOO_BRIEFLY if dropped and not play_broke_off else None)


@pytest.mark.parametrize(
    ("previous", "timer", "next_timer", "dropped"),
    [(9, 9, 11, True), (7, 11, 11, True), (6, 9, 11, False), (9, 11, 12, False), (9, 12, 11, False)],
)
def test_a_timer_that_is_one_off_in_one_tick_alone_is_torn(previous, timer, next_timer, dropped):
    rules = tearing(look(previous - 1), look(previous))
    found = why(rules, seen(look(timer=timer), 0), seen(look(11, timer=next_timer), 30))
    assert found == (Reason.TIMER_OUT_OF_STEP if dropped else None)


def rolling(name, values, action=1):
    prefix = "other_" * name.startswith("other_")
    steady = [{prefix + "action": action, prefix + "angle": 100 * tick} for tick in range(4)]
    return [look(8 + n, **steady[n] | {name: value}) for n, value in enumerate(values)]


@pytest.mark.parametrize(
    ("looks", "dropped"),
    [
        (rolling("angle", (1, 2, 2, 3)), True),
        (rolling("other_angle", (1, 2, 2, 3), action=2), True),
        (rolling("prism_boost_timer", (9, 8, 8, 6)), True),
        (rolling("angle_speed", (1, 2, 2, 3)), True),
        (rolling("angle_speed", (1, 100, 100, 3)), False),
        (rolling("angle", (1, 2, 2, 2)), False),
        (rolling("angle", (2, 2, 2, 3)), False),
        (rolling("angle", (1, 2, 2, 3), action=3), False),
    ],
)
def test_a_value_that_stands_still_in_mid_roll_is_torn_only_if_the_next_tick_is_late(looks, dropped):
    assert why(tearing(*looks[:2]), seen(looks[2], 0), seen(looks[3], 32)) is None
    found = why(tearing(*looks[:2]), seen(looks[2], 0), seen(looks[3], 34))
    assert found == (Reason.VALUE_STOOD_STILL if dropped else None)


@pytest.mark.parametrize(
    ("stalls", "angle", "angle_speeds", "dropped"),
    [
        (True, 9, (5, 5), True),
        (False, 9, (5, 5), False),
        (True, 0, (5, 5), False),
        (True, 9, (0, 0), False),
        (True, 9, (5, 4), False),
    ],
)
def test_in_a_game_that_stalls_a_cube_that_froze_for_a_tick_is_torn_even_if_the_next_is_on_time(
    stalls, angle, angle_speeds, dropped
):
    rules = tearing()
    if stalls:
        stall(rules, 3)
    previous, held = (look(9 + n, action=1, angle=angle, angle_speed=angle_speeds[n]) for n in range(2))
    rules.keep(look(8, action=1, angle=1))
    rules.keep(previous)
    found = why(rules, seen(held, 0), seen(look(11, action=1, angle=30), 30))
    assert found == (Reason.VALUE_STOOD_STILL if dropped else None)


@pytest.mark.parametrize(
    ("timer", "watched_until", "next_tick", "dropped"),
    [(9, 44, 39, True), (9, 44, 36, False), (9, 20, 39, False), (11, 44, 39, False)],
)
def test_once_a_stall_has_hidden_a_whole_tick_one_whose_next_is_overdue_is_dropped(
    timer, watched_until, next_tick, dropped
):
    rules = tearing(slack=5)
    assert why(rules, seen(look(timer=timer), 0, watched_until), seen(look(11), 45)) == Reason.TIMER_OUT_OF_STEP
    found = why(rules, seen(look(11), 0), seen(look(12), next_tick))
    assert found == (Reason.NEXT_TICK_OVERDUE if dropped else None)


@pytest.mark.parametrize(
    ("first", "last", "absent", "screen", "dropped"),
    [
        (28, 29, 27, 17, True),
        (28, 40, 0, 17, True),
        (28, 40, 27, 17, False),
        (20, 21, 19, 17, False),
        (28, 29, 27, 18, False),
    ],
)
def test_a_late_glimpse_that_already_has_the_next_ticks_angle_is_torn(first, last, absent, screen, dropped):
    older, previous, held, _ = rolling("angle", (1, 2, 4, 4))
    following = look(11, action=1, angle=4, screen=screen)
    found = why(tearing(older, previous), seen(held, first, last, absent), seen(following, 41))
    assert found == (Reason.HOLDS_PART_OF_NEXT if dropped else None)


@pytest.mark.parametrize(
    ("last", "finishes"), [({"screen": 18}, False), ({"screen": 18, "speed": 1}, True), ({"prisms": 1}, True)]
)
def test_when_play_breaks_off_only_changes_of_play_finish_the_tick(last, finishes):
    looks = [seen(look(), 0), seen(look(deaths=1), 1), seen(look(deaths=1, **last), 2)]
    assert tearing().choose(looks, None, play_broke_off=True).tick is looks[1 + finishes]


@pytest.mark.parametrize(
    ("old", "new", "changed", "begins", "breaks_off"),
    [
        (look(), look(11), False, False, False),
        (look(), look(screen=18), True, False, True),
        (look(), look(screen=19), True, False, True),
        (look(), look(screen=16), True, False, False),
        (look(screen=18), look(screen=19), True, False, False),
        (look(), look(screen=18, level_id=1), True, False, False),
        (look(screen=18), look(), True, True, False),
        (look(), look(timer=1), True, True, False),
        (look(), look(timer=1, screen=18), True, False, False),
        (look()._replace(interface=None), look(timer=1)._replace(interface=None), True, True, False),
        (look(), look()._replace(cube=None), True, False, False),
        (look()._replace(cube=None), look()._replace(cube=None), False, False, False),
        (look(timer=0), look()._replace(world=None), True, False, False),
    ],
    ids=range(13),
)
def test_changes_of_scene(old, new, changed, begins, breaks_off):
    assert (scene_changed(old, new), play_begins(old, new), play_breaks_off(old, new)) == (changed, begins, breaks_off)
