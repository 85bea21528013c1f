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


def test_a_cube_that_leaves_a_hang_under_gravity_alone_is_sinking_and_no_match():
    hang = {"angle": 126976, "angle_speed": 1}
    sinks = {"angle": 126976 + 1 - 2457, "angle_speed": 1 - 2457}
    assert verdicts_after(CLIMB[:HALFWAY], hang, sinks) == [Verdict.HANGING_ON_A_WALL, Verdict.SINKING_DOWN_A_WALL]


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


def test_one_prism_in_a_gap_or_two_in_one_tick_make_no_long_gap():
    assert last_verdict(off_course(now={"tick": 8, "timer": 8, "prisms": 1})) is Verdict.MISMATCH
    assert last_verdict(off_course(now={"prisms": 2})) is Verdict.MISMATCH


def test_the_edging_flag_excuses_nothing_as_a_climb_ends_or_in_a_second_half_that_shows_as_moving():
    assert verdicts_after(CLIMB[:4], OFF_COURSE | {"edging": 1, "action": 1}) == [Verdict.MISMATCH]
    second_half = [*CLIMB[: HALFWAY + 1], CLIMB[HALFWAY + 1] | {"action": 1}]
    assert verdicts_after(second_half, OFF_COURSE | {"edging": 1}) == [Verdict.MISMATCH]


@pytest.mark.parametrize("now", [0, 5])
def test_a_balance_time_that_stands_still_or_is_reset_excuses_nothing(now):
    ticks = [tick | {"balance_time": 5} for tick in published_trace()[:5]]
    assert verdicts_after(ticks, OFF_COURSE | {"balance_time": now}) == [Verdict.MISMATCH]


def test_a_stick_that_returns_to_its_middle_is_a_key_let_go():
    ticks = [tick | {"input_axis": 1} for tick in published_trace()[:6]]
    assert verdicts_after(ticks[:5], ticks[5] | {"input_axis": 0, "speed": 1}) == [Verdict.KEY_LET_GO]


def test_a_gap_may_hide_a_wall_if_either_side_of_it_is_a_climb():
    gap = OFF_COURSE | {"tick": 11, "timer": 11}
    assert verdicts_after(CLIMB[:6], gap | {"action": 1}) == [Verdict.SINKING_DOWN_A_WALL]
    assert verdicts_after(published_trace()[:6], gap | {"action": 2}) == [Verdict.SINKING_DOWN_A_WALL]


def test_a_gap_low_in_a_climb_hides_no_fault_in_one_value():
    fault = CLIMB[5] | {"angle": CLIMB[5]["angle"] + 1, "tick": 6, "timer": 6}
    assert verdicts_after(CLIMB[:4], fault) == [Verdict.MISMATCH]


@pytest.mark.parametrize(
    ("now", "verdict"),
    [
        ({"angle": 115000, "angle_speed": 0}, Verdict.HANGING_ON_A_WALL),
        ({"angle": 119000, "angle_speed": 7}, Verdict.HANGING_ON_A_WALL),
        ({"angle": 119000, "angle_speed": 7, "action": 1}, Verdict.MISMATCH),
        ({"angle": 119000, "angle_speed": 7048}, Verdict.MISMATCH),
        ({"angle": 122048, "angle_speed": 7}, Verdict.MISMATCH),
        ({"angle": 123000, "angle_speed": 0}, Verdict.MISMATCH),
        ({"angle": 114000, "angle_speed": 7}, Verdict.MISMATCH),
    ],
    ids=str,
)
def test_near_the_top_a_wall_excuses_only_a_cube_that_it_held_back(now, verdict):
    # From this past, the published tick leads to angle 122048 at angle speed 7048.
    ticks = [*CLIMB[:3], CLIMB[3] | {"angle": 115000, "angle_speed": 5000}]
    assert verdicts_after(ticks, now) == [verdict]


@pytest.mark.parametrize(
    ("ticks", "now", "verdict"),
    [
        (1, {"angle": 120000, "angle_speed": -500}, Verdict.ROLLING_BACK),
        (1, {"angle": 90000, "angle_speed": -500}, Verdict.MISMATCH),
        (1, {"angle": 120000, "angle_speed": 120000 - 4096}, Verdict.MISMATCH),
        (4, {"angle": 120000, "angle_speed": -500, "speed": 1}, Verdict.MISMATCH),
    ],
    ids=["slipped", "not at the top", "rolled there", "had tipped"],
)
def test_only_a_leap_to_the_top_from_before_tipping_is_slipping_back(ticks, now, verdict):
    assert verdicts_after(CLIMB[: HALFWAY + ticks], now) == [verdict]


def test_a_second_half_whose_angle_alone_is_wrong_has_not_slipped_back():
    assert verdicts_after(CLIMB[: HALFWAY + 1], CLIMB[HALFWAY + 1] | {"angle": 126000}) == [Verdict.MISMATCH]


@pytest.mark.parametrize(("angle_speed", "verdict"), [(0, Verdict.KEY_LET_GO), (-1, Verdict.ROLLING_BACK)])
def test_a_step_of_unknown_kind_may_have_slipped_back_only_if_it_was_going_back(angle_speed, verdict):
    first_seen = {"action": 1, "speed": 4555, "angle": 5000, "angle_speed": angle_speed}
    assert verdicts_after([first_seen], {"angle": 126976, "angle_speed": 5, "speed": 1}) == [verdict]


def test_a_timer_that_stands_still_in_a_level_excuses_nothing():
    assert last_verdict(off_course(now={"timer": 5})) is Verdict.MISMATCH


START = published_trace()[1]


@pytest.mark.parametrize(
    ("wrong", "verdict"),
    [({"speed": 1}, Verdict.RESIZING), ({"angle": 1, "angle_speed": 1}, Verdict.RESIZING)],
    ids=str,
)
def test_resizing_excuses_another_speed_or_several_wrong_values(wrong, verdict):
    assert verdicts_after([{"action": 7, "steps_since_last_prism": 22}], START | wrong) == [verdict]


@pytest.mark.parametrize(
    ("at_rest", "gain", "verdict"),
    [(0, 25, Verdict.AFTER_A_STOP), (0, 24, Verdict.MISMATCH), (4755, 1, Verdict.AFTER_A_STOP)],
)
def test_a_stop_may_leave_a_speed_that_shows_or_at_least_one_ticks_gain(at_rest, gain, verdict):
    stood = {"speed": at_rest, "angle": 0, "angle_speed": 0, "action": 0}
    faster = {name: START[name] + gain for name in ("speed", "angle", "angle_speed")} | {"action": 1}
    assert verdicts_after(published_trace()[:11], stood, faster)[-1] is verdict


def test_a_first_tick_is_not_excused_by_its_own_key_going_down():
    ticks = [*published_trace()[:11], {"action": 0, "steps_since_last_prism": 23}]
    assert verdicts_after(ticks, OFF_COURSE | {"action": 1, "speed": 4530, "key_w": 1}) == [Verdict.MISMATCH]


@pytest.mark.parametrize(
    ("ticks", "wrong", "verdict"),
    [
        (2, OFF_COURSE, Verdict.ANOTHER_KEY_PRESSED),
        (5, {"speed": 1}, Verdict.ANOTHER_KEY_PRESSED),
        (11, OFF_COURSE, Verdict.ANOTHER_KEY_PRESSED),
        (11, {"speed": 1}, Verdict.MISMATCH),
    ],
    ids=["at once", "in mid-step", "between steps", "a step of its own"],
)
def test_another_key_excuses_a_tick_unless_it_plainly_began_a_step(ticks, wrong, verdict):
    *before, now = (tick | {"key_d": 1} for tick in published_trace()[: ticks + 1])
    assert verdicts_after(before, now | wrong | {"key_w": 1}) == [verdict]


def test_a_cube_with_no_angle_speed_was_not_going_back():
    assert verdicts_after(published_trace()[:5], {"angle_speed": 0}, OFF_COURSE) == [Verdict.MISMATCH] * 2


@pytest.mark.parametrize(("size", "action", "exists"), [(0, 0, False), (1, 0, True), (0, 3, True)])
def test_another_cube_exists_once_it_has_a_size_or_an_action(size, action, exists):
    rows = rows_of([{"other_size": size, "other_action": action}] * 2)
    assert (last_verdict(rows, other=True) is not Verdict.NO_SUCH_CUBE) == exists


@pytest.mark.parametrize(
    ("updates", "timer", "keys"), [(2, 2, 2), (6, 6, 6), (1, 2, 1)], ids=["two", "six", "only the timer jumped"]
)
def test_a_timer_that_moves_further_than_the_counter_tells_of_more_updates_if_they_fit(updates, timer, keys):
    trace = published_trace()
    session = Session(timeline_of(rows_of([*trace[:3], trace[2 + updates] | {"timer": 3 + timer}])))
    judgement = session.player.judgement_at(-1)
    assert (judgement.verdict, len(judgement.keys)) == (Verdict.MATCH, keys)


def test_a_fault_after_two_updates_is_held_against_both():
    trace = published_trace()
    session = Session(timeline_of(rows_of([*trace[:3], trace[4] | {"timer": 5, "speed": 1}])))
    assert session.player.predicted_at(3).speed == trace[4]["speed"]


@pytest.mark.parametrize(
    ("now", "held"), [({}, [True]), ({"speed": 4000}, [False]), ({"speed": 0}, []), ({"deaths": 1}, [])], ids=str
)
def test_a_fall_tries_whether_speed_is_kept_if_it_shows_one(now, held):
    trace = published_trace()[:11]
    fall = trace[-1] | {"action": 3, "angle_speed": 0}
    judgement = Session(timeline_of(rows_of([*trace, fall, fall | now]))).player.judgement_at(-1)
    assert [trial.held for trial in judgement.trials] == held
    assert (judgement.errors and judgement.errors.speed) == (4000 - 4755 if held == [False] else None)
