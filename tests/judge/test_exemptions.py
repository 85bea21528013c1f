"""Each reason not to hold the rules against a tick. Every case here is a mismatch without its exemption."""

import pytest

from companion.game.layout import STANDARD
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from tests.support.recordings import published_trace, rows_of, timeline_of

OFF_COURSE = {"speed": 7001, "angle": 33333, "angle_speed": 7777}
"""No rule leads here from any tick of the wiki's trace."""


def last_verdict(rows, other=False):
    session = Session(timeline_of(rows))
    return Verdict((session.other if other else session.player).verdict[-1])


def off_course(before=None, now=None):
    ticks = published_trace()[:6]
    ticks[4] |= before or {}
    ticks[5] |= OFF_COURSE | (now or {})
    return rows_of(ticks)


def unreadable(row):
    at = STANDARD.marker["cube"]
    return row[:at] + bytes(4) + row[at + 4 :]


def of_the_other_cube(ticks):
    return [{f"other_{name}": value for name, value in tick.items() if name != "prisms"} for tick in ticks]


def test_with_no_exemption_the_tick_is_a_mismatch():
    assert last_verdict(off_course()) is Verdict.MISMATCH


def test_an_unreadable_cube():
    rows = off_course()
    assert last_verdict([*rows[:-1], unreadable(rows[-1])]) is Verdict.UNREADABLE


def test_the_first_tick_of_a_recording():
    assert last_verdict(off_course()[-1:]) is Verdict.FIRST_TICK_SEEN


def test_the_first_tick_after_an_unreadable_one():
    rows = off_course()
    assert last_verdict([*rows[:-2], unreadable(rows[-2]), rows[-1]]) is Verdict.FIRST_TICK_SEEN


def test_the_first_tick_of_a_cube_that_appears():
    ticks = [{}, *of_the_other_cube(published_trace("other")[5:6])]
    assert last_verdict(rows_of(ticks), other=True) is Verdict.FIRST_TICK_SEEN


@pytest.mark.parametrize("evidence", [{"deaths": 1}, {"level_id": 300}, {"timer": 1}], ids=str)
def test_a_respawn(evidence):
    assert last_verdict(off_course(now=evidence)) is Verdict.RESPAWN


def test_a_gap_of_six_ticks_but_not_of_five():
    assert last_verdict(off_course(now={"tick": 12, "timer": 12})) is Verdict.LONG_GAP
    assert last_verdict(off_course(now={"tick": 11, "timer": 11})) is Verdict.MISMATCH


def test_a_short_gap_with_two_prisms_in_it():
    assert last_verdict(off_course(now={"tick": 8, "timer": 8, "prisms": 2})) is Verdict.LONG_GAP


def test_a_tick_in_which_neither_the_timer_nor_the_cube_moved():
    ticks = published_trace()[:5]
    assert last_verdict(rows_of([*ticks, ticks[-1] | {"timer": 5}])) is Verdict.NOT_IN_PLAY
    assert last_verdict(rows_of([*ticks, ticks[-1]])) is Verdict.MISMATCH


@pytest.mark.parametrize("evidence", [{"screen": 18, "timer": 5}, {"tick": 8, "timer": 7}], ids=str)
def test_a_timer_that_stood_still_on_another_screen_or_in_a_gap(evidence):
    assert last_verdict(off_course(now=evidence)) is Verdict.NOT_IN_PLAY


@pytest.mark.parametrize(
    ("action", "verdict"), [(3, Verdict.AFTER_A_FALL), (7, Verdict.RESIZING), (5, Verdict.UNKNOWN_ACTION)]
)
def test_the_first_rolling_tick_after_something_else(action, verdict):
    assert last_verdict(off_course(before={"action": action})) is verdict


def test_a_change_of_size():
    assert last_verdict(off_course(now={"size": 3})) is Verdict.RESIZING


def test_a_cube_first_seen_while_it_falls_back():
    falling_back = {"action": 1, "speed": 4555, "steps_since_last_prism": 22}
    ticks = [
        falling_back | {"angle": 20000, "angle_speed": -900},
        falling_back | {"angle": 12000, "angle_speed": -8000},
    ]
    assert last_verdict(rows_of(ticks)) is Verdict.ROLLING_BACK


def test_a_turn_may_start_the_movement_again():
    ticks = published_trace()[:11]
    turned = published_trace()[1] | {"steps_since_last_prism": 23, "direction": 1}
    assert last_verdict(rows_of([tick | {"direction": 4} for tick in ticks] + [turned])) is Verdict.MATCH


def test_a_gap_may_hide_a_stop_and_a_new_start():
    ticks = published_trace()[:11]
    started = published_trace()[1] | {"steps_since_last_prism": 23, "tick": 15, "timer": 15}
    assert last_verdict(rows_of([*ticks, started])) is Verdict.MATCH


def test_the_players_prism_is_not_the_other_cubes():
    ticks = of_the_other_cube(published_trace("other")[:6])
    ticks[5]["prisms"] = 1
    assert last_verdict(rows_of(ticks), other=True) is Verdict.MATCH


def test_the_players_edging_excuses_nothing_of_the_other_cube():
    ticks = of_the_other_cube(published_trace("other")[:6])
    ticks[5] |= {"other_speed": 1, "edging": 1}
    assert last_verdict(rows_of(ticks), other=True) is Verdict.MISMATCH
