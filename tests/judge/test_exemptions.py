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


CLIMB = published_trace(climb=1)
HALFWAY = next(at for at, tick in enumerate(CLIMB) if tick.get("angle") == 4096)


def verdicts_after(ticks, *changes):
    """Each change gives a further tick, from the one before it."""
    ticks = list(ticks)
    for change in changes:
        ticks.append(ticks[-1] | change)
    return [Verdict(code) for code in Session(timeline_of(rows_of(ticks))).player.verdict[-len(changes) :]]


@pytest.mark.parametrize("top", [122880, 126976, 131072])
def test_a_climb_that_stays_near_the_top_hangs_and_then_sinks(top):
    hang, sink = {"angle": top, "angle_speed": 0}, {"angle": 60000, "angle_speed": 5}
    assert verdicts_after(CLIMB[:HALFWAY], hang, hang, sink) == [
        *[Verdict.HANGING_ON_A_WALL] * 2,
        Verdict.SINKING_DOWN_A_WALL,
    ]


def test_a_wall_may_hold_the_cube_back_short_of_the_landing_angle():
    # A fault gives a known past. From it, the published tick leads to angle 120048 at angle speed 12048.
    ticks = [*CLIMB[:3], CLIMB[3] | {"angle": 108000, "angle_speed": 10000}]
    assert verdicts_after(ticks, {"angle": 118000, "angle_speed": 0}) == [Verdict.HANGING_ON_A_WALL]
    assert verdicts_after(ticks, {"angle": 118000, "angle_speed": 10000}) == [Verdict.MISMATCH]


def test_a_second_half_may_slip_back_to_the_top_of_the_first():
    top, lower = {"angle": 126976, "angle_speed": -500}, {"angle": 90000, "angle_speed": 7}
    assert verdicts_after(CLIMB[: HALFWAY + 1], top, lower) == [Verdict.ROLLING_BACK, Verdict.SINKING_DOWN_A_WALL]


def test_a_gap_in_a_climb_may_hide_the_top_of_a_wall():
    assert verdicts_after(CLIMB[:6], OFF_COURSE | {"tick": 11, "timer": 11}) == [Verdict.SINKING_DOWN_A_WALL]


def test_the_edging_flag_excuses_nothing_in_a_climb():
    assert verdicts_after(CLIMB[:4], OFF_COURSE | {"edging": 1}) == [Verdict.MISMATCH]


@pytest.mark.parametrize(
    ("first_tick", "verdict"),
    [
        ({"speed": 3000, "angle": 4639, "angle_speed": 543}, Verdict.TURNING),
        ({"speed": 4530, "angle": 6669, "angle_speed": 2573}, Verdict.TURNING),
        ({"speed": 3000, "angle": 4096, "angle_speed": 0}, Verdict.TURNING),
        ({"speed": 4530, "angle": 6170, "angle_speed": 2073}, Verdict.MISMATCH),
        ({"speed": 4531, "angle": 6169, "angle_speed": 2073}, Verdict.MISMATCH),
    ],
)
def test_a_turn_excuses_other_starting_values_but_no_fault_in_its_tick(first_tick, verdict):
    ticks = [tick | {"direction": 4} for tick in published_trace()[:11]]
    assert verdicts_after(ticks, first_tick | {"direction": 1}) == [verdict]


@pytest.mark.parametrize(("speed", "verdict"), [(8192, Verdict.AFTER_A_STOP), (0, Verdict.MISMATCH)])
def test_a_start_is_excused_only_if_the_stop_left_a_speed(speed, verdict):
    assert verdicts_after([{"action": 0, "speed": speed}], OFF_COURSE | {"action": 1}) == [verdict]


LET_GO = {"angle": 31061, "angle_speed": 5985}
"""Gravity alone, after the fourth tick of the wiki's trace."""


@pytest.mark.parametrize("shown", [{}, {"speed": 0}], ids=str)
def test_a_key_that_was_up_a_tick_ago_may_still_be(shown):
    odd = {"angle": 33000, "angle_speed": 1939}
    assert verdicts_after(published_trace()[:5], LET_GO | shown, odd) == [Verdict.MATCH, Verdict.KEY_LET_GO]


def test_a_fault_in_the_tick_of_a_key_pressed_again_is_found():
    pressed = {"speed": 4630, "angle_speed": 8158, "angle": 39219 + 50}
    assert verdicts_after(published_trace()[:5], LET_GO, pressed) == [Verdict.MATCH, Verdict.MISMATCH]


def test_the_older_of_two_keys_going_up_hides_no_fault_but_may_be_letting_go():
    ticks = [tick | {"key_w": 1, "key_d": 1} for tick in published_trace()[:6]]
    assert verdicts_after(ticks[:5], ticks[5] | {"key_w": 0, "speed": 1}) == [Verdict.MISMATCH]
    assert verdicts_after(ticks[:5], OFF_COURSE | {"key_w": 0}) == [Verdict.KEY_LET_GO]


def test_a_prism_that_the_world_counts_must_show_within_a_tick():
    ticks = [tick | {"prisms": int(at >= 3)} for at, tick in enumerate(published_trace()[:7])]
    assert Session(timeline_of(rows_of(ticks))).player.mismatches.tolist() == [4]


def test_a_balance_excuses_the_rest_of_its_step_and_the_tick_that_ends_it():
    wobbles = ({"balance_time": 1, "angle": 30000}, {"angle": 31000}, {"angle": 30500}, {"balance_time": 0, "angle": 9})
    assert verdicts_after(published_trace()[:5], *wobbles) == [Verdict.BALANCING_ON_AN_EDGE] * 4


def test_a_cube_that_is_going_back_may_have_been_let_go_unseen():
    back, further = {"angle": 20000, "angle_speed": -5076}, {"angle": 9000, "angle_speed": -11000}
    assert verdicts_after(published_trace()[:5], back, further) == [Verdict.MISMATCH, Verdict.ROLLING_BACK]


def test_a_cube_that_is_at_angle_0_without_standing_may_start_in_any_way():
    fallen = {"angle": 0, "angle_speed": 0}
    assert verdicts_after(published_trace()[:5], fallen | {"speed": 77}, OFF_COURSE)[1] == Verdict.KEY_LET_GO


def test_a_gap_hides_how_a_fall_ended():
    started = published_trace()[2] | {"prism_boost_timer": -9, "tick": 4, "timer": 4}
    assert verdicts_after([{"action": 3, "steps_since_last_prism": 22}], started) == [Verdict.AFTER_A_FALL]
