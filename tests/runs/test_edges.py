"""Each rule about attempts, on both sides of the line that it draws."""

import re
from datetime import timedelta
from itertools import pairwise

import pytest
from msgspec.structs import replace

from companion.cli.reports import best_times
from companion.game.layout import STANDARD, Action
from companion.game.rows import HEADER
from companion.level.catalogue import Levels
from companion.recording.privacy import blanked, spans_of
from companion.runs import summaries
from companion.runs.attempts import EXIT, START, find_attempts, finding
from companion.runs.attempts.identity import Identity, SeenTicks, group_copies
from companion.runs.attempts.screens import Waits
from companion.runs.attempts.timing import counted_time
from companion.runs.history import History
from companion.runs.library import ME, Library
from companion.runs.progress import LevelProgress
from companion.runs.progress.practice import advice_for
from companion.runs.splits import Pace, pace_of
from companion.runs.standing import RecordBook
from tests.support.plays import NOON, rows_playing
from tests.support.recordings import row, rows_of, timeline_of


def attempts_in(rows):
    return find_attempts(timeline_of(rows))


def progress_of(*routes):
    return LevelProgress(History(309, attempts_in(rows_playing(*routes))))


def seen_at(milliseconds, data):
    return HEADER.pack(HEADER.unpack_from(data)[0], milliseconds) + data[HEADER.size :]


@pytest.mark.parametrize(("shown", "count"), [({"level_id": -1}, 0), ({"level_id": 1}, 1), ({"timer": 0}, 0)])
def test_ticks_with_no_level_or_no_time_are_no_attempt(shown, count):
    assert len(attempts_in(rows_of([shown] * 3))) == count


def test_a_timer_that_stands_still_for_a_tick_is_no_retry():
    assert [each.ticks for each in attempts_in(rows_of({"timer": timer} for timer in (1, 2, 3, 3, 4)))] == [4]


@pytest.mark.parametrize(("timer", "count"), [(29, 2), (30, 2), (31, 1)])
def test_a_retry_hides_in_a_gap_only_if_the_new_timer_fits_into_it(timer, count):
    assert len(attempts_in([*rows_of([{}] * 10), row(tick=40, timer=timer)])) == count


@pytest.mark.parametrize(("milliseconds", "count"), [(100, 1), (101, 2)])
def test_the_next_value_of_the_timer_is_the_next_tick_only_if_it_comes_at_once(milliseconds, count):
    assert len(attempts_in([*rows_of([{}] * 10), seen_at(milliseconds, row(tick=500, timer=11))])) == count


@pytest.mark.parametrize(
    ("shown", "final"),
    [
        ({"final_time": 20}, 20),
        ({"final_time": 20, "total_edge_time": 3}, 20),
        ({"final_time": 1}, 1),
        ({"final_time": 21, "total_edge_time": 3}, 17),
        ({"total_edge_time": 0}, 20),
        ({"total_edge_time": 19}, 1),
        ({"total_edge_time": 20}, None),
        ({"total_edge_time": -1}, None),
    ],
)
def test_a_final_time_lies_between_one_tick_and_the_timer(shown, final):
    (attempt,) = attempts_in([*rows_of([{}] * 20), row(False, tick=20, timer=20, screen=19, **shown)])
    assert attempt.final_ticks == final


def test_a_final_time_seen_late_counts_only_if_the_timer_bears_it_out():
    def final(shown):
        late = row(tick=40, timer=40, level_clear=1, total_edge_time=5, final_time=shown)
        return attempts_in([*rows_of([{}] * 20), late])[0].final_ticks

    assert (final(35), final(30)) == (35, None)


@pytest.mark.parametrize("late", [0, 1, 2, 3])
def test_an_edges_credit_goes_to_its_own_ticks_whenever_the_game_adds_it(late):
    ticks = [{}] * 20 + [{"edging": 1, "edge_time": count} for count in range(1, 5)] + [{}] * 6
    ticks = [each | {"total_edge_time": 4 * (index >= 23 + late)} for index, each in enumerate(ticks)]
    timeline = timeline_of(rows_of([{}] * 2) + rows_of(ticks))
    time = counted_time(timeline, 2, 32, 30, None)
    assert time.ticks.tolist() == [*range(1, 21), 20, 20, 20, 20, *range(21, 27)]
    assert time.credited.nonzero()[0].tolist() == [20, 21, 22, 23]
    assert time.known.all()


@pytest.mark.parametrize(("apart", "respawn"), [(-4, 24), (-3, 20), (89, 109), (90, 20)])
def test_a_death_is_tied_to_a_respawn_only_if_they_are_close(apart, respawn):
    death, leap = max(20, 20 - apart), max(20, 20 + apart)
    ticks = [{"deaths": int(index >= death), "x": 5 * (index >= leap)} for index in range(120)]
    (attempt,) = attempts_in(rows_of(ticks))
    assert [(each.stop, each.lost, each.died) for each in attempt.setbacks] == [(respawn, respawn, True)]


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize(("lands", "returns"), [(3, 1), (4, 1), (5, 0)])
def test_a_leap_is_a_return_only_if_it_ends_beside_the_checkpoint(axis, lands, returns):
    (attempt,) = attempts_in(rows_of({axis: block} for block in (3, 4, 5, 6, 7, 8, lands, lands)))
    assert len(attempt.setbacks) == returns


def test_a_death_is_placed_where_the_cube_last_had_ground_under_it():
    falling = [{"x": 2, "action": Action.FALLING.value}] * 3
    _, attempt = attempts_in(rows_of([{}] * 9) + rows_of([{}, {"x": 1}, *falling, {"deaths": 1}]))
    assert [(each.start, each.stop, each.place) for each in attempt.setbacks] == [(9, 14, (1, 0, 0))]


@pytest.mark.parametrize(
    ("screen", "wait"),
    [(2, "menus"), (15, "menus"), (16, "loading"), (18, "paused"), (19, "clear_screen"), (22, "credits")],
)
def test_each_screen_is_one_kind_of_wait(screen, wait):
    rows = [*rows_of([{}] * 3), row(False, tick=3, timer=3, screen=screen), seen_at(200, row(tick=4, timer=1))]
    assert attempts_in(rows)[0].after == Waits(**{wait: 0.2})


PLAY = Identity(309, False, 50, 50, 1, 210, began=1000.0, ended=1010.0, final_ticks=None, trail="abcdefghijklm")


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ({"began": 1001.25, "ended": 1011.25}, True),
        ({"began": 1001.3}, False),
        ({"ended": 1008.7}, False),
        ({"first_origin": 7}, True),
        ({"last_origin": 7}, True),
        ({"first_origin": 7, "last_origin": 7}, False),
        ({"level_id": 300}, False),
        ({"trail": "Xbcdefghij"}, True),
        ({"trail": "Xbcdefghi"}, False),
        ({"trail": "  cde"}, True),
        ({"first_timer": 48, "began": 1002.0, "trail": "defg"}, True),
        ({"first_timer": 48, "began": 1002.0, "trail": "abcd"}, False),
        ({"first_timer": 231, "last_timer": 240, "began": 1310.6, "ended": 1311.5, "trail": ""}, True),
        ({"first_timer": 231, "last_timer": 240, "began": 1310.8, "ended": 1311.5, "trail": ""}, False),
    ],
)
def test_what_makes_two_attempts_one_play(other, same):
    other = replace(PLAY, **other)
    assert (PLAY.same_play(other), other.same_play(PLAY)) == (same, same)
    assert len(group_copies([(PLAY, 0), (other, 1)])) == (1 if same else 2)


def test_nothing_follows_on_from_a_clear():
    cleared = replace(PLAY, final_ticks=210)
    rest = replace(PLAY, first_timer=210, last_timer=220, began=1010.0, ended=1010.5, trail="")
    assert (cleared.same_play(rest), cleared.same_play(replace(rest, first_timer=211))) == (True, False)


def test_with_no_change_a_gap_keeps_the_strong_colour_of_its_side():
    assert [pace_of(gap) for gap in (-1, 0, 1)] == [Pace.AHEAD_GAINING, Pace.EVEN, Pace.BEHIND_LOSING]


def test_three_clears_give_a_usual_time_and_five_attempts_give_advice():
    three = progress_of("eX", "e.X", "e..X", "e", "e")
    assert (three.median, three.segments[0].usual.time, three.enough) == (13, 13, False)
    assert progress_of("eX", "e.X", "e..X", "e", "e", "e").enough


def test_a_segment_of_no_ticks_has_its_time():
    assert [each.best.time for each in progress_of("eeCX").segments] == [13, 0]


def test_what_costs_less_than_half_a_tick_an_attempt_is_not_advised():
    def advised(clean):
        return [each.cost for each in advice_for(progress_of("!eX", "!eX", *["eX"] * clean))]

    assert (advised(10), advised(30)) == ([1], [])


def test_marks_and_segments_are_counted_from_one_as_players_do():
    names = [summaries.segment_name(*ends) for ends in pairwise((START, 0, 1, 0, EXIT))]
    assert names == ["start to checkpoint 1", "checkpoint 1 to 2", "checkpoint 2 to 1", "checkpoint 1 to exit"]


def test_the_room_to_improve_is_the_best_less_the_sum_of_best():
    def room(*routes):
        return summaries.room_to_improve(History(309, attempts_in(rows_playing(*routes))))

    assert (room("eC"), room("eCeX")) == ("none yet", "the same as your best")
    assert room("eCe.X", ".eCeX") == "0.27 under your best"


@pytest.mark.parametrize(("timer", "partial"), [(6, False), (7, True)])
def test_an_attempt_first_seen_after_its_sixth_tick_is_partial(timer, partial):
    assert attempts_in([row(tick=timer, timer=timer)])[0].partial == partial


def test_a_checkpoint_that_only_the_other_attempt_reached_is_listed_where_they_passed_it():
    ours, theirs = attempts_in(rows_playing("e0ee2eX", "e0e1e2eX"))
    assert [split.mark for split in History(309).splits(ours, theirs)] == [0, 1, 2, EXIT]


def unread(data, *blocks):
    return blanked(data, spans_of(STANDARD, {STANDARD.fields[name].block for name in blocks}))


def test_a_tick_whose_level_was_not_read_cuts_nothing_and_the_level_is_still_known():
    rows = rows_of([{}] * 6)
    rows[2], rows[5] = unread(rows[2], "level_id"), unread(rows[5], "level_id")
    assert [(each.ticks, each.level_id) for each in attempts_in(rows)] == [(6, 309)]


@pytest.mark.parametrize(("tick", "seen"), [(21, True), (23, False)])
def test_a_clear_shown_in_a_tick_has_a_time_only_if_the_tick_before_was_seen(tick, seen):
    (attempt,) = attempts_in([*rows_of([{}] * 20), row(tick=tick, timer=tick, level_clear=1)])
    assert (attempt.final_ticks, attempt.cleared_at is not None) == (21 if seen else None, seen)


def test_a_checkpoint_late_in_a_long_attempt_has_its_split():
    (attempt,) = attempts_in(rows_of([{}, *[{"checkpoint": 0}] * 1100, *[{"checkpoint": 1}] * 2]))
    assert attempt.splits == ((0, 2), (1, 1102))


def test_a_plain_live_tick_needs_no_second_look_at_the_attempt(monkeypatch):
    timeline, looks = timeline_of([]), []
    monkeypatch.setattr(finding, "find_attempts", lambda *given: looks.append(given[2]) or find_attempts(*given))
    live = finding.LiveAttempts(timeline)
    for each in [*rows_of([{}] * 20 + [{"x": 1}] * 3), row(tick=25, timer=24)]:
        timeline.append([each])
        assert live.all(len(timeline)) == live.all(len(timeline)) == find_attempts(timeline)
    assert looks == [1, 16, 21, 24]


@pytest.mark.parametrize(("edging", "known"), [([0, 0, 0, 1, 1], 3), ([1] * 5, 0), ([0] * 5, 5)])
def test_the_time_is_unknown_from_the_start_of_an_edge_that_has_not_ended(edging, known):
    time = counted_time(timeline_of(rows_of({"edging": each} for each in edging)), 0, 5, 5, None)
    assert time.known.tolist() == [True] * known + [False] * (5 - known)


def test_an_edge_that_is_credited_tick_by_tick_is_known_at_once():
    rows = rows_of([{}] * 3 + [{"edging": 1, "total_edge_time": count} for count in (1, 2)])
    time = counted_time(timeline_of(rows), 0, 5, 5, None)
    assert (time.ticks.tolist(), time.known.all()) == ([1, 2, 3, 3, 3], True)


@pytest.mark.parametrize(("missed", "known"), [(6, True), (7, True), (9, False), (10, False)])
def test_an_edge_has_its_place_in_time_unless_a_tick_between_its_end_and_its_credit_was_missed(missed, known):
    rows = rows_of([{}] * 4 + [{"edging": 1}] * 4 + [{}] * 2 + [{"total_edge_time": 4}] * 2)
    del rows[missed - 1]
    assert counted_time(timeline_of(rows), 0, 11, 12, None).known.all() == known


@pytest.mark.parametrize(("then", "returns"), [({"x": 1}, 1), ({"action": Action.FALLING.value}, 1), ({}, 0)])
def test_steps_given_back_are_a_return_only_if_the_cube_moves_or_drops(then, returns):
    assert len(attempts_in(rows_of([{"total_steps": 5}] * 3 + [then]))[0].setbacks) == returns


def test_a_tick_whose_place_was_not_read_is_no_leap():
    rows = rows_of({"x": block} for block in (0, 1, 2, 3, 4, 5))
    rows[4] = unread(rows[4], "x")
    assert attempts_in(rows)[0].setbacks == ()


@pytest.mark.parametrize(("route", "losses"), [("eC>!eeX", 0), ("eC>s!.", 0), ("eC>ss!.", 1), ("eC>eeee!eeeeX", 1)])
def test_a_skip_is_told_from_a_loss_in_a_later_attempt_too(route, losses):
    assert len(attempts_in(rows_playing("eeee", route))[1].setbacks) == losses


def test_a_trail_has_a_letter_for_every_sixteenth_tick_that_was_seen():
    def trail(timers):
        return re.sub("[a-z]", "x", attempts_in([row(tick=timer, timer=timer) for timer in timers])[0].trail)

    assert [trail(range(1, 16)), trail(range(16, 40)), trail([*range(1, 30), *range(35, 50)])] == ["", "xx", " x x"]


def test_ticks_are_seen_again_in_a_recording_whose_clock_is_a_little_off():
    rows = [seen_at(100 * count, each) for count, each in enumerate(rows_of([{}] * 60))]

    def fresh(part, late):
        seen = SeenTicks()
        seen.fresh(timeline_of(rows[20:], started=NOON))
        return int(seen.fresh(timeline_of(rows[part], started=NOON + timedelta(seconds=late))).sum())

    assert [fresh(slice(55, 60), 1), fresh(slice(0, 22), -1), fresh(slice(55, 60), 1.3)] == [0, 20, 5]


def test_only_a_time_under_the_latest_best_is_a_new_best_and_the_first_of_equals_keeps_it():
    history = History(309, attempts_in(rows_playing("e...X", "e.X", "e..X", "e.X", "eX", "eX")))
    assert [each.final_ticks for each in history.new_bests] == [25, 13, 7]
    assert [each.attempt for each in history.best_segments.values()] == [history.attempts[4]]


def test_a_checkpoint_at_the_exit_keeps_the_sum_of_best():
    assert History(309, attempts_in(rows_playing("eeCX"))).sum_of_best == 13


def test_a_reset_counts_for_a_kind_if_any_such_clear_had_as_many_prisms_there():
    routes = ("*eC**eX", "***eCeX", "eCeX", "**eCeX", "*eCe", "e")
    history = History(309, attempts_in(rows_playing(*routes, prisms=3)))
    assert [history.attempts[4] in history.of_kind(all_prisms=kind).attempts for kind in (True, False)] == [True, True]


def test_the_segments_follow_the_way_most_often_cleared_or_else_the_furthest():
    assert [each.marks for each in progress_of("eeX", "eCeX", "eCeX").segments] == [(START, 0), (0, EXIT)]
    assert [each.marks for each in progress_of("e", "eCeCe", "eCe").segments] == [(START, 0), (0, 1)]


def test_a_spot_forms_round_the_commonest_block_and_the_costliest_spot_is_first():
    routes = ["e!X", *["eee!X"] * 2, "eeeee!X", "s" * 6 + "." * 20 + "!X"]
    assert [(spot.place, len(spot.mishaps)) for spot in progress_of(*routes).deaths] == [((0, 6, 0), 1), ((3, 0, 0), 4)]


def test_the_bests_in_words_leave_out_any_percent_for_the_hundred():
    def in_words(history):
        return best_times(RecordBook(Library({}), Levels(None, []), {}), history, ME)

    history = History(309, attempts_in(rows_playing("eX", "*eeX")))
    assert in_words(history) == "any% 0.31, 100% 0.59, sum of best 0.31"
    assert in_words(history.of_kind(all_prisms=True)) == "100% 0.59, sum of best 0.59"
